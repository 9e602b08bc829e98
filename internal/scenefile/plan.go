package scenefile

import (
	"reflect"

	"github.com/tickwire/tickwire"
)

// Plan is a scene that has been checked against a game. Worlds may share one, on any goroutines.
type Plan struct {
	file     string
	entities []entity
	globals  []part
	// labels has the entities' names and ids.
	labels map[string]int
	// order lists the entities so that each comes after its parent and its holder.
	order []int
	// open lets references name entities that are in the world already.
	open bool
}

type entity struct {
	line       int
	kind, name string
	// above has its parent and its holder.
	above  [2]link
	traits []tickwire.Trait
	parts  []part
}

// link is an entity of the scene, by its place plus one, or one of the world.
type link struct {
	place   int
	outside tickwire.Entity
	line    int
}

// part is a component or a world-wide value.
type part struct {
	typ int
	// value is the zero Value for a component that is removed.
	value reflect.Value
	// late is set if it names entities or constants, which differ by world. It has yet to be read over value.
	late member
}
