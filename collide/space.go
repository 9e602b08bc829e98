package collide

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/bvh"
)

// Layers is a set of up to 16 layers, one to a bit. Their meaning is the game's.
type Layers uint16

// Default is the layer of the map, and of a collider that names none.
const Default Layers = 1

// meets reports whether a choice of layers, where zero is all, takes in a collider's.
func (l Layers) meets(on Layers) bool { return l == 0 || l&max(on, Default) != 0 }

// Collider is the component that gives an entity a shape, centred on its
// [tickwire.View.Pose]. For an offset, or for several shapes, use children.
type Collider struct {
	Shape geom.Shape
	// Layers are those that it is on. Zero is [Default].
	Layers Layers
	// A Trigger blocks nothing, and tells of its visitors: see [Space.OnEnter].
	Trigger bool
}

// Space is a game's collision. Like the Game it holds no state, so it serves
// any number of worlds, each on its own goroutine.
type Space struct {
	// Colliders is a store like any other.
	Colliders *tickwire.Store[Collider]

	game     *tickwire.Game
	solids   []geom.Solid
	tree     bvh.Tree
	triggers triggers
}

// New declares a game's collision, once, with a copy of the solids of its map.
// The map is never sent, so every side must give the same one.
func New(game *tickwire.Game, solids ...geom.Solid) *Space {
	s := &Space{Colliders: tickwire.Component[Collider](game), game: game, solids: slices.Clone(solids)}
	s.Colliders.Extent(func(c Collider) float32 {
		if reach := c.Shape.Reach(); finite(reach) {
			return reach
		}
		return 0
	})
	s.triggers.declare(game)
	for i, solid := range s.solids {
		if extent := solid.Extent(); finiteVec(extent) && finiteVec(solid.At) {
			s.tree.Insert(bvh.Bounds{Min: solid.At.Sub(extent), Max: solid.At.Add(extent)}, int32(i))
		} else {
			game.AddError(fmt.Errorf("solid %d of the map has a NaN or an infinity: %+v", i, solid))
		}
	}
	return s
}

// Solid returns an entity's collider as it is placed in a view. It reports
// false if the entity lacks a collider or a position.
func (s *Space) Solid(v tickwire.View, e tickwire.Entity) (geom.Solid, bool) {
	c, ok := s.Colliders.At(v, e)
	if !ok {
		return geom.Solid{}, false
	}
	return place(v, e, c.Shape)
}

func place(v tickwire.View, e tickwire.Entity, shape geom.Shape) (geom.Solid, bool) {
	at, turn, ok := v.Pose(e)
	return geom.Solid{Shape: shape, At: at, Turn: turn}, ok
}

// padded returns a solid at another place, with a margin all round.
func padded(solid geom.Solid, at geom.Vec3, margin float32) geom.Solid {
	solid.At, solid.Radius = at, max(solid.Radius, 0)+margin
	return solid
}

// scratch is the memory of one call.
type scratch struct {
	indices  []int32
	around   []tickwire.Entity
	solids   []geom.Solid
	contacts [3][]geom.Contact // one for each way that a walker tries
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func borrow() *scratch { return scratches.Get().(*scratch) }

// mapAlong lists the solids of the map that may be within radius of a line, in the map's order.
func (s *Space) mapAlong(mem *scratch, from, to geom.Vec3, radius float32) []int32 {
	mem.indices = s.tree.Along(mem.indices[:0], from, to, radius)
	slices.Sort(mem.indices)
	return mem.indices
}

func finite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }

func finiteVec(v geom.Vec3) bool { return finite(v.X) && finite(v.Y) && finite(v.Z) }

// noise returns a generous bound on float32's rounding around a point. It is geom's least skin.
func noise(at geom.Vec3, reach float32) float32 {
	return float32(0x1p-19*max(at.X, -at.X)) + float32(0x1p-19*max(at.Y, -at.Y)) + float32(0x1p-19*max(at.Z, -at.Z)) +
		float32(0x1p-19*(reach+1))
}
