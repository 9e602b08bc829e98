// Package snapshot is a world, or a part of one, copied out of its server. It shares
// no memory with that, so it can be encoded while the game goes on.
package snapshot

import "reflect"

// Handle is the root package's Entity. The zero Handle is none.
type Handle struct{ Index, Generation uint32 }

// World is a whole world, what a player carries to another, or only some loose
// values, such as a player's records. Those are columns of [Global] rows.
type World struct {
	Tick          int64
	Seed, OwnSeed uint64
	// Generations has the last one of each slot, vacant or not. Only a whole world has them.
	Generations []uint32
	Entities    []Entity
	Players     []Player
	Columns     []Column
	Tables      []Table
}

// Entity has the traits that it was given, not those that it inherits.
type Entity struct {
	ID Handle
	// Slot is its place in Generations, or zero if there are none.
	Slot           int32
	Kind           string
	Parent, Holder Handle
	// Owner is a place in Players plus one, or zero.
	Owner                  int32
	Team                   uint16
	Zone                   uint32
	Radius, Priority       float32
	Visibility, Prediction uint8
}

// Player is someone who has a seat.
type Player struct {
	ID                    string
	Spectator             bool
	Team                  uint16
	Controlled, Viewpoint Handle
	FixedView, Sighted    bool
	Eye                   [3]float32
	Zone                  uint32
	Radius                float32
}

// Global is the row of a value that belongs to no entity.
const Global = -1

// Column has values of one type. No two have the same Name and Viewer.
type Column struct {
	Name string
	// Viewer is zero, or for one player's own versions their place in Players plus one.
	Viewer int32
	// Rows has each value's place in Entities, or Global. None is there twice.
	Rows []int32
	// Values is a slice of the Go type.
	Values any
}

// Table has constants in the order of their ids, which start at one.
type Table struct {
	Name  string
	Names []string
	// Values is a slice of the Go type.
	Values any
}

// Shape is what a game has declared.
type Shape struct {
	// Columns and Tables have the Go types by name.
	Columns, Tables map[string]reflect.Type
	Kinds           []string
	// Handle recognises the root package's Entity and the types defined from it, which are laid out
	// as a [Handle], and its Consts, which are one uint16 and have a table.
	Handle func(reflect.Type) (table string, ok bool)
	// Entity gives a migration a handle as the root package's type, and HandleOf takes one back.
	Entity   func(Handle) any
	HandleOf func(any) (Handle, bool)
	// Migrations are in order. What is stored knows how many there were, and only later ones run.
	Migrations []func(*Stored) error
}

// Stored is the root package's.
type Stored struct {
	Kind   string
	Values map[string]map[string]any
}
