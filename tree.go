package tickwire

// links places an entity in a tree. They are indices, and zero is none.
type links struct {
	parent, firstChild          int32
	nextSibling, earlierSibling int32
}

// tree is one of the two ways in which an entity hangs under another.
type tree bool

const (
	family tree = false // ChildOf
	estate tree = true  // HeldBy
)

func (t tree) of(w *World, index int32) *links {
	if t == estate {
		return &w.records[index].held
	}
	return &w.records[index].links
}

func (t tree) link(w *World, index, parent int32) {
	l := t.of(w, index)
	if l.parent == parent {
		return
	}
	if l.earlierSibling != 0 {
		t.of(w, l.earlierSibling).nextSibling = l.nextSibling
	} else if l.parent != 0 {
		t.of(w, l.parent).firstChild = l.nextSibling
	}
	if l.nextSibling != 0 {
		t.of(w, l.nextSibling).earlierSibling = l.earlierSibling
	}
	if l.parent, l.earlierSibling, l.nextSibling = parent, 0, 0; parent == 0 {
		return
	}
	if l.nextSibling = t.of(w, parent).firstChild; l.nextSibling != 0 {
		t.of(w, l.nextSibling).earlierSibling = index
	}
	t.of(w, parent).firstChild = index
}

// liesUnder reports whether an entity is top, or is below it in either tree.
func (w *World) liesUnder(index, top int32) bool {
	var forks []int32
	var seen map[int32]bool
	for index != top {
		r := &w.records[index]
		if r.parent != 0 && r.held.parent != 0 && r.parent != r.held.parent && !seen[index] {
			if seen == nil {
				seen = map[int32]bool{}
			}
			seen[index], forks = true, append(forks, r.held.parent)
		}
		if index = r.parent; index == 0 {
			index = r.held.parent
		}
		if index == 0 {
			if len(forks) == 0 {
				return false
			}
			index, forks = forks[len(forks)-1], forks[:len(forks)-1]
		}
	}
	return true
}

// below yields the entities that are directly under one, both when the loop
// starts and when their turn comes.
func (t tree) below(w *World, index int32) func(yield func(int32) bool) {
	return func(yield func(int32) bool) {
		var few [16]Entity
		all := few[:0]
		for child := t.of(w, index).firstChild; child != 0; child = t.of(w, child).nextSibling {
			all = append(all, w.ids[child])
		}
		for _, e := range all {
			if child := w.lookup(e); child != 0 && t.of(w, child).parent == index && !yield(child) {
				return
			}
		}
	}
}

// handle returns none for index zero.
func (w *World) handle(index int32) Entity {
	if index == 0 {
		return Entity{}
	}
	return w.ids[index]
}

// mayHang checks a trait that would put an entity under another, or under none.
func (w *World) mayHang(trait string, index int32, under Entity) bool {
	above := w.find(under)
	switch {
	case !w.mayChange(index, trait), w.records[index].despawning:
	case under != Entity{} && (above == 0 || w.records[above].despawning):
		w.problem(trait+" dead", "%s named entity %v, which is not alive, so it had no effect", trait, under)
	case w.liesUnder(above, index):
		w.problem(trait+" cycle", "%s would put entity %v under itself, so it had no effect", trait, w.ids[index])
	default:
		return true
	}
	w.misplaced++
	return false
}
