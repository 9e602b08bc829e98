package collide

import (
	"iter"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Filter chooses what a query meets. The zero Filter meets all but triggers.
type Filter struct {
	// Layers are those to meet. Zero is all.
	Layers Layers
	// Self is who asks. The query passes through it and its descendants, and
	// keeps to its zone. With none, the server's query meets every zone.
	Self tickwire.Entity
	// Triggers has the query meet triggers instead of solid things.
	Triggers bool
	// Skip, if set, names more entities to pass through. It must not change the world.
	Skip func(e tickwire.Entity) bool
}

// Hit is what a query met, and where.
type Hit struct {
	geom.Hit
	// Entity has the collider, so for a hitbox it is the child. For the map it is none.
	Entity tickwire.Entity
	// Index is the solid's place in the map, or -1 for an entity.
	Index int
}

// Ray finds the first thing on the line between two points. A ray that starts
// inside something hits that at once. A tie goes to the map, in its order, and
// then to the lowest handle.
func (s *Space) Ray(v tickwire.View, from, to geom.Vec3, f Filter) (Hit, bool) {
	return s.first(v, from, to, 0, &f, func(target geom.Solid) (geom.Hit, bool) { return target.Ray(from, to) })
}

// Sweep is Ray for a solid that travels by move, without turning.
func (s *Space) Sweep(v tickwire.View, solid geom.Solid, move geom.Vec3, f Filter) (Hit, bool) {
	return s.first(v, solid.At, solid.At.Add(move), solid.Reach(), &f,
		func(target geom.Solid) (geom.Hit, bool) { return solid.Sweep(move, target) })
}

// Overlaps yields all that a solid reaches into, each with its way out: first
// the map in its order, then entities by handle. The loop may change the world.
func (s *Space) Overlaps(v tickwire.View, solid geom.Solid, f Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { s.overlaps(v, solid, &f, yield) }
}

// Blocked reports whether the map lies between two points. It reads no world,
// so it suits a line of sight in [tickwire.Game.Filter], and any goroutine.
func (s *Space) Blocked(from, to geom.Vec3) bool {
	if !finiteVec(from) || !finiteVec(to) {
		return false
	}
	mem := borrow()
	defer scratches.Put(mem)
	mem.indices = s.tree.Along(mem.indices[:0], from, to, 0)
	for _, i := range mem.indices {
		if _, hit := s.solids[i].Ray(from, to); hit {
			return true
		}
	}
	return false
}

func (s *Space) first(v tickwire.View, from, to geom.Vec3, reach float32, f *Filter,
	test func(geom.Solid) (geom.Hit, bool),
) (best Hit, found bool) {
	if !finiteVec(from) || !finiteVec(to) || !finite(reach) {
		return best, false
	}
	if f.meetsMap() {
		mem := borrow()
		for _, i := range s.mapAlong(mem, from, to, reach) {
			if hit, ok := test(s.solids[i]); ok && (!found || hit.Fraction < best.Fraction) {
				best, found = Hit{Hit: hit, Index: int(i)}, true
			}
		}
		scratches.Put(mem)
	}
	if found {
		to = from.Lerp(to, best.Fraction)
	}
	for e := range v.Along(from, to, widened(from, to, reach)) {
		if target, c, ok := s.admit(v, e, f); ok && c.Trigger == f.Triggers {
			if hit, ok := test(target); ok && (!found || hit.Fraction < best.Fraction) {
				best, found = Hit{hit, e, -1}, true
			}
		}
	}
	return best, found
}

func (s *Space) overlaps(v tickwire.View, solid geom.Solid, f *Filter, yield func(Hit) bool) {
	reach := solid.Reach()
	if !finiteVec(solid.At) || !finite(reach) {
		return
	}
	if f.meetsMap() {
		mem := borrow()
		defer scratches.Put(mem)
		for _, i := range s.mapAlong(mem, solid.At, solid.At, reach) {
			if hit, ok := solid.Penetration(s.solids[i]); ok && !yield(Hit{Hit: hit, Index: int(i)}) {
				return
			}
		}
	}
	for e := range v.Near(solid.At, widened(solid.At, solid.At, reach)) {
		if target, c, ok := s.admit(v, e, f); ok && c.Trigger == f.Triggers {
			if hit, ok := solid.Penetration(target); ok && !yield(Hit{hit, e, -1}) {
				return
			}
		}
	}
}

// widened adds a search's rounding to its radius, so that the exact test alone decides a graze.
func widened(from, to geom.Vec3, reach float32) float32 {
	return reach + noise(from, reach) + noise(to, reach)
}

func (f *Filter) meetsMap() bool { return !f.Triggers && f.Layers.meets(Default) }

// admit returns an entity's collider if it passes a filter, whether it is a trigger or not.
func (s *Space) admit(v tickwire.View, e tickwire.Entity, f *Filter) (solid geom.Solid, c Collider, ok bool) {
	if e == f.Self {
		return solid, c, false
	}
	if c, ok = s.Colliders.At(v, e); !ok || !f.Layers.meets(c.Layers) || apart(v.World(), f.Self, e) || f.Skip != nil && f.Skip(e) {
		return solid, c, false
	}
	solid, ok = place(v, e, c.Shape)
	return solid, c, ok
}

// apart reports whether e is below self, or in another zone.
func apart(w *tickwire.World, self, e tickwire.Entity) bool {
	if !w.Alive(self) {
		return false
	}
	if w.IsServer() && w.Zone(e) != w.Zone(self) {
		return true
	}
	// A client's predicted parents can form a loop for a moment.
	for left := w.Len(); left > 0 && e != self && e != (tickwire.Entity{}); left-- {
		e = w.Parent(e)
	}
	return e == self
}
