package driver

import (
	"reflect"
	"time"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/schema"
)

// Package edit gives these their use. Their E is the root package's Entity.

// Catalog is what a game has declared that can be edited.
type Catalog struct {
	Game    string
	Types   []Type
	Kinds   []string
	Methods []Method
	// Handle recognises the types of entities and constants, and names the table of the second.
	Handle func(reflect.Type) (kind schema.Kind, table string, ok bool)
}

// Type is a component, or a world-wide value.
type Type struct {
	Name   string
	GoType reflect.Type
	// Layout has the tags of its replicated fields. It is nil for a Saved one.
	Layout *schema.Layout
	Global bool
}

// Method is a function that takes a *Tick, then an entity with a component if On is set, then its arguments.
type Method struct {
	Name, Help string
	On         reflect.Type
	Func       reflect.Value
}

// Traits are those that an entity was given, not those that it inherits.
type Traits[E any] struct {
	Kind, Name             string
	Parent, Holder         E
	Owner                  string
	Team                   uint16
	Zone                   uint32
	Radius, Priority       float32
	Visibility, Prediction uint8
}

// Row is an entity in a list or on a map.
type Row[E any] struct {
	Entity     E
	Kind, Name string
	// Owner and Zone are what holds for it, and At is in the world.
	Owner  string
	Zone   uint32
	At     geom.Vec3
	Placed bool
}

// Phases names the parts of a tick, in order.
var Phases = [...]string{"receive", "messages", "input", "systems", "commit", "scope", "events", "encode", "send"}

// TickTime is how long one took, by phase.
type TickTime struct {
	Tick   int64
	Phases [len(Phases)]time.Duration
}

// Cost is the bits that went to all clients for one thing.
type Cost struct {
	// Sort is "field", "event", "reply", "command" or "overhead". A field's Name is its component's.
	Sort, Name, Field string
	Bits              uint64
}

// Readings are a world's since watching began. Subtract earlier ones of the same From for a rate.
type Readings struct {
	// From is the first tick that was counted, and Tick the last.
	From, Tick int64
	// Ticks has the last few hundred, the oldest first.
	Ticks []TickTime
	Costs []Cost
	// Sampled says that fields were counted for some clients in each tick, and scaled up.
	Sampled bool
}

// Sight is what the server knows of a client.
type Sight[E any] struct {
	Eye     geom.Vec3
	Sighted bool
	Zone    uint32
	Radius  float32
	// Ghosts is its scope.
	Ghosts []Ghost[E]
	// Removals counts the entities that it has yet to confirm as gone, and Queued has the bytes that wait, by lane.
	Removals int
	Queued   map[string]int
	// Notes has the last few hundred since it was first followed, the oldest first.
	Notes []Note[E]
}

// Ghost is an entity in a client's scope.
type Ghost[E any] struct {
	Entity E
	// Confirmed is the tick through which the client has it, or zero. Waiting says that an update is over budget.
	Confirmed int64
	Waiting   bool
}

// Note says what became of an event for a client, or of a message or write from it.
type Note[E any] struct {
	Tick int64
	// Sort is "event" or "refusal".
	Sort, Name string
	Target     E
	Sent       bool
	Why        string
}

// The root package sets these. Their untyped values are its *Game and *World, and an edit.Editor.
var (
	CatalogOf func(game any) (*Catalog, error)
	EditorOf  func(world any) any
	// AddCheck adds what looks for mistakes once the declarations have ended. It may use the game.
	AddCheck func(game any, check func() error)
	// AddStart is OnStart for a function whose error keeps the world from starting.
	AddStart func(game any, start func(world any) error)
)
