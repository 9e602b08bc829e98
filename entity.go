package tickwire

import (
	"cmp"
	"fmt"

	"github.com/tickwire/tickwire/internal/state"
)

// Entity is a handle on a thing in a world. It is the same on the server and on
// every client, so it can be a component's field or a map's key. A handle never
// comes to mean another entity; [World.Alive] tells whether its own is there.
// The zero Entity is none.
type Entity struct{ index, generation uint32 }

// localBit marks an entity that a client spawned for itself.
const localBit = 1 << 31

// worldEntity carries the world-wide values. Games never see it.
var worldEntity = Entity{0, 1}

// String returns the handle as index.generation.
func (e Entity) String() string {
	switch {
	case e.generation == 0:
		return "none"
	case e.index&localBit != 0:
		return fmt.Sprintf("local %d.%d", e.index&^localBit, e.generation)
	}
	return fmt.Sprintf("%d.%d", e.index, e.generation)
}

// Compare orders handles in the same way on every side, as [cmp.Compare] does.
func (e Entity) Compare(other Entity) int {
	return cmp.Compare(uint64(e.index)<<32|uint64(e.generation), uint64(other.index)<<32|uint64(other.generation))
}

func entityOf(id state.ID) Entity { return Entity{id.Index, id.Generation} }

func (e Entity) id() state.ID { return state.ID{Index: e.index, Generation: e.generation} }
