package tickwire

import (
	"iter"
	"maps"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/clock"
)

// Near yields the entities within radius of a point, allowing for their
// [Store.Extent], in the order of their handles. The loop may change the world.
func (v View) Near(at geom.Vec3, radius float32) iter.Seq[Entity] { return v.Along(at, at, radius) }

// Along is Near for all the points on a line.
//
// Both see each change at once. The one exception is a move through a pointer
// from Edit, if 256 later Edits and then a query came before it: that shows when
// the handler or system has ended.
func (v View) Along(from, to geom.Vec3, radius float32) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { v.along(from, to, radius, yield) }
}

// Extent gives entities with the component a size in [View.Near] and
// [View.Along]: how far each reaches from its position. Reach must do nothing else.
func (s *Store[T]) Extent(reach func(value T) float32) {
	s.base.setExtent(checkHook(reach), func(value unsafe.Pointer) float32 { return reach(*(*T)(value)) })
}

func (s *store) setExtent(err error, reach func(unsafe.Pointer) float32) {
	s.game.declare(func() error {
		s.extent, s.game.sized = reach, append(s.game.sized, s)
		return err
	})
}

func (c *column) extentIn(v View, index, row int32) float32 {
	return c.store.extent(c.seen(v, index, row))
}

func (v View) extent(index int32) (reach float32) {
	for _, s := range v.world.near.sized {
		if row := s.row(index); row >= 0 {
			if own := s.extentIn(v, index, row); own > reach {
				reach = own
			}
		}
	}
	return reach
}

func (v View) along(from, to geom.Vec3, radius float32, yield func(Entity) bool) {
	w, n := v.world, &v.world.near
	n.start(w)
	n.candidates = n.candidates[:0]
	// A client looks at other times rarely, and has few entities.
	if w.game == nil || v.shown || v.at != 0 && (!w.IsServer() || v.at < float64(n.since)+clock.MaxInterval) {
		for index := 1; index < len(w.ids); index++ {
			n.candidates = append(n.candidates, int32(index))
		}
	} else {
		if v.viewer != nil {
			// They may be shown somewhere else.
			n.candidates = slices.AppendSeq(n.candidates, maps.Keys(v.viewer.overrides))
		}
		n.candidates = n.search(w, n.candidates, from, to, radius)
	}
	// Queries nest, so each takes the end of one list.
	start := len(n.found)
	defer func() { n.found = n.found[:start] }()
	for _, index := range n.candidates {
		if w.ids[index] == vacant || w.records[index].hidden || !v.has(index) {
			continue
		}
		if at, _, ok := v.pose(index, false); ok && distanceToLine(at, from, to) <= radius+v.extent(index) {
			n.found = append(n.found, w.ids[index])
		}
	}
	slices.SortFunc(n.found[start:], Entity.Compare)
	n.found = n.found[:start+len(slices.Compact(n.found[start:]))]
	for i, end := start, len(n.found); i < end; i++ {
		if e := n.found[i]; w.Alive(e) && !yield(e) {
			return
		}
	}
}

func distanceToLine(at, from, to geom.Vec3) float32 {
	if line := to.Sub(from); line.Dot(line) > 0 {
		from = from.Add(line.Scale(min(max(at.Sub(from).Dot(line)/line.Dot(line), 0), 1)))
	}
	return at.Dist(from)
}
