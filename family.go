package tickwire

import (
	"iter"

	"github.com/tickwire/tickwire/geom"
)

// childOf is every game's first component. It tells clients of a parent.
type childOf struct{ Parent Entity }

const childOfComponent = 0

// ChildOf makes an entity the child of another, or of none. A child's position
// is relative to its parent's position and rotation. It enters and leaves scope
// with its parent, appears after it, and is despawned with it. Unless given
// others, it has its parent's owner and team. A client may hang its local
// entities on the server's.
func ChildOf(parent Entity) Trait {
	return traitFunc(func(w *World, index int32) {
		if w.mayHang("ChildOf", index, parent) {
			w.reparent(index, w.find(parent))
		}
	})
}

func (w *World) reparent(index, parent int32) {
	before := w.records[index].parent
	if family.link(w, index, parent); w.server == nil || before == parent {
		return
	}
	if parent == 0 {
		w.parents.remove(w, index)
	} else {
		w.parents.set(w, index, childOf{w.ids[parent]})
	}
	w.server.inherit(index)
	if w.server.rescope(index); before != 0 {
		w.server.rescope(before)
	}
}

// leader returns the entity whose scope another's follows, or zero: its parent,
// or its holder if it has no place of its own.
func (w *World) leader(index int32) int32 {
	r := &w.records[index]
	if r.parent != 0 || r.held.parent == 0 || r.visibility != Nearby {
		return r.parent
	}
	for _, s := range w.placing {
		if s.row(index) >= 0 {
			return 0
		}
	}
	return r.held.parent
}

func (w *World) rootOf(index int32) int32 {
	for leader := w.leader(index); leader != 0; leader = w.leader(index) {
		index = leader
	}
	return index
}

// Parent returns an entity's parent, or none.
func (w *World) Parent(e Entity) Entity { return family.above(w, e) }

// Children yields an entity's children. The loop may despawn or move them.
func (w *World) Children(e Entity) iter.Seq[Entity] { return family.below(w, e) }

// Position returns where an entity is in the world, from the fields tagged
// position and rotation on it and its ancestors. In 2D, Z is zero. It reports
// false if none of them has a position.
func (w *World) Position(e Entity) (at geom.Vec3, ok bool) { return w.position(w.find(e)) }

func (w *World) position(index int32) (at geom.Vec3, ok bool) {
	for ; index != 0; index = w.records[index].parent {
		for i := 0; ok && i < len(w.turning); i++ {
			if row := w.turning[i].row(index); row >= 0 {
				at = w.turning[i].rotation(row).Rotate(at)
				break
			}
		}
		for _, s := range w.placing {
			if row := s.row(index); row >= 0 {
				at, ok = at.Add(s.position(row)), true
				break
			}
		}
	}
	return at, ok
}
