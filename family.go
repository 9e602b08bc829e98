package tickwire

import (
	"iter"
	"slices"

	"github.com/tickwire/tickwire/geom"
)

// childOf is every game's first component. It tells clients of a parent.
type childOf struct{ Parent Entity }

// The components that every game has.
const (
	childOfComponent = iota
	teleportedComponent
	builtinComponents
)

// ChildOf makes an entity the child of another, or of none. A child's position
// is relative to its parent's position and rotation. It enters and leaves scope
// with its parent, appears after it, and is despawned with it. Unless given
// others, it has its parent's owner and team. A client may hang its local
// entities on the server's.
func ChildOf(parent Entity) Trait {
	return traitFunc(func(w *World, index int32) {
		if w.predicting {
			w.predictParent(index, parent)
		} else if w.mayHang("ChildOf", index, parent) {
			w.reparent(index, w.find(parent))
		}
	})
}

func (w *World) reparent(index, parent int32) {
	before := w.records[index].parent
	if family.link(w, index, parent); w.near.started {
		w.near.touch(index)
	}
	if !w.IsServer() || before == parent {
		return
	}
	w.records[index].since = w.server.tick.Number
	if parent == 0 {
		w.parents.remove(w, index)
	} else {
		w.game.parents.set(w, index, childOf{w.ids[parent]})
	}
	w.server.inherit(index)
	if w.server.rescope(index); before != 0 {
		w.server.rescope(before)
	}
}

// predictParent changes only the component. The family's links stay the server's,
// since they decide when entities come and go.
func (w *World) predictParent(index int32, parent Entity) {
	above := w.find(parent)
	possible := above != 0 || parent == Entity{}
	for ancestor := range w.lineOf(above) {
		possible = possible && ancestor != index
	}
	switch w.client.predictor.straysKnown = false; {
	case !possible:
		w.misplaced++
	case above == 0:
		w.game.parents.Remove(w, w.ids[index])
	default:
		w.game.parents.set(w, index, childOf{parent})
	}
}

func (w *World) parentOf(index int32) int32 {
	if w.client == nil || w.records[index].member == 0 {
		return w.records[index].parent
	}
	if row := w.parents.row(index); row >= 0 {
		return w.find((*childOf)(w.parents.at(row)).Parent)
	}
	return 0
}

// lineOf yields an entity and its ancestors. A predicted parent and news of
// another can make a loop for a moment, so the count is bounded.
func (w *World) lineOf(index int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for left := w.count; index != 0 && left > 0 && yield(index); left-- {
			index = w.parentOf(index)
		}
	}
}

// childrenOf yields an entity's children. The loop must not move any.
func (w *World) childrenOf(index int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for child := w.records[index].firstChild; child != 0; child = w.records[child].nextSibling {
			if !w.records[child].hidden && w.parentOf(child) == index && !yield(child) {
				return
			}
		}
		if w.client == nil || index == 0 {
			return
		}
		for _, child := range w.client.predictor.strayChildren() {
			if !w.records[child].hidden && w.parentOf(child) == index && !yield(child) {
				return
			}
		}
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
func (w *World) Parent(e Entity) Entity { return w.handle(w.parentOf(w.find(e))) }

// Children yields an entity's children. The loop may despawn or move them.
func (w *World) Children(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		var few [16]Entity
		all := few[:0]
		for child := range w.childrenOf(w.find(e)) {
			all = append(all, w.ids[child])
		}
		if w.mirrored {
			slices.SortFunc(all, Entity.Compare)
		}
		for _, child := range all {
			if w.Parent(child) == e && !yield(child) {
				return
			}
		}
	}
}

// Position returns where an entity is in the world, from the fields tagged
// position and rotation on it and its ancestors. In 2D, Z is zero. It reports
// false if none of them has a position.
func (w *World) Position(e Entity) (at geom.Vec3, ok bool) {
	if !w.mirrored {
		return w.position(w.find(e))
	}
	at, _, ok = w.View().pose(w.find(e), false)
	return at, ok
}

// position is exact, where a view's is quantised.
func (w *World) position(index int32) (at geom.Vec3, ok bool) {
	for index := range w.lineOf(index) {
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
