package driver

import (
	"errors"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// Tape takes all that comes into a world from outside, so that its ticks can be run again.
type Tape interface {
	// Start comes first. A world that is recorded from its OnStart has no State.
	Start(Start)
	// Add takes charge of a tick, and reports whether more are wanted.
	Add(*Frame) bool
	// Encode is for a value that the game may yet change.
	Encode(what What, values *snapshot.World) []byte
	// End may be called on any goroutine, and more than once.
	End()
}

// Start is where a replay begins.
type Start struct {
	Room, Code    string
	Capacity      int
	Seed, OwnSeed uint64
	Tick          int64
	// A replay needs it twice, decoded apart.
	State, Again *State `cbor:"-"`
	Properties   map[string]string
}

// State is a world, and its room's properties.
type State struct {
	World      *snapshot.World
	Properties map[string]string
}

// Frame is one tick.
type Frame struct {
	// Before happened between ticks, and During in this one, before its inputs.
	Before []Happening `cbor:"1,keyasint,omitempty"`
	During []Happening `cbor:"2,keyasint,omitempty"`
	Turns  []Turn      `cbor:"3,keyasint,omitempty"`
	// Unseen has what the game asked about, and was not in a player's scope.
	Unseen []Unseen `cbor:"4,keyasint,omitempty"`
	// After, if set, is how the tick ended.
	After *State `cbor:"-"`
}

// What is the sort of a Happening. The numbers are those of the file.
type What uint8

// The sorts.
const (
	Seated What = iota + 1 // Data has their records, and Flag says that they spectate
	Joined                 // or rejoined
	Dropped
	Left    // for the reason Number and Text
	Wrote   // Data to the component Number of Entity
	Sent    // Data on the lane Number; Flag says that it was over its Limit
	Mailed  // Data from the room Text
	Arrived // with the parcel in Data, from the room Text
	Departed
	Remained // since a move failed for the reason Text
	Touched  // by code outside the game's hooks, which left the world as Data, if that differs
)

// Happening is one thing that came into a world.
type Happening struct {
	What   What            `cbor:"1,keyasint"`
	Player string          `cbor:"2,keyasint,omitempty"`
	Flag   bool            `cbor:"3,keyasint,omitempty"`
	Number int             `cbor:"4,keyasint,omitempty"`
	Text   string          `cbor:"5,keyasint,omitempty"`
	Entity snapshot.Handle `cbor:"6,keyasint,omitzero"`
	Data   []byte          `cbor:"7,keyasint,omitempty"`
	// Values is Data decoded, in a replay. Was and Is are the world around a touch.
	Values  *snapshot.World `cbor:"-"`
	Was, Is *State          `cbor:"-"`
}

// Turn is a connected player's part in a tick.
type Turn struct {
	_      struct{} `cbor:",toarray"`
	Player string
	// Unacked is how many ticks their acknowledgement trails. Their view trails by Lag, and after their input by UsedLag.
	Unacked      int64
	Lag, UsedLag float64
	// Input is nil if none was run. It is Age ticks old.
	Input []uint32
	Age   int
	// Absent says that they are not connected, and their last input is still being run.
	Absent bool
}

// Unseen is an entity that a player lacks.
type Unseen struct {
	_      struct{} `cbor:",toarray"`
	Player string
	Entity snapshot.Handle
}

// Replayer is a core that has no network.
type Replayer interface {
	// Play runs a tick. What it is given may be nonsense, and may then cause a panic.
	Play(*Frame) error
	Snapshot() *snapshot.World
	// Describe says in words what a frame brings. It is for one that has been played.
	Describe(*Frame) []string
}

// ErrReplaying is what Record gives in a replay.
var ErrReplaying = errors.New("the world is a replay")

// The root package sets these. Their untyped values are its *Game and *World.
var (
	// Record starts a tape after the next tick, or at once in OnStart. Stop ends it between ticks.
	Record    func(world any, tape Tape) (stop func(), hosted bool, err error)
	NewReplay func(game any, start Start, host Host) (core Replayer, world any, err error)
)
