package scope

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/geom"
)

const (
	roots = 300
	// Entity roots+i is the child of entity i, if that is judged.
	entities = 2 * roots
)

// model drives an index as the server does, and knows the answers by brute force.
type model struct {
	*testing.T
	random   *rand.Rand
	index    *Index
	search   Search
	placed   [roots]Placement
	hidden   [entities]bool // from every judge
	watchers []*watcher
	changed  []int32
	// crossings counts the changes found without a full search.
	crossings int
}

type watcher struct {
	Viewer
	border  Border
	members []int32
	due     bool
	heading geom.Vec3
}

func (m *model) Family(dst []int32, root int32) []int32 {
	if m.hidden[root] {
		return dst
	}
	if dst = append(dst, root); m.placed[root].Judged && !m.hidden[roots+root] {
		dst = append(dst, roots+root)
	}
	return dst
}

// despawn takes a family from the index and from the members, with no search.
func (m *model) despawn(root int32) {
	m.index.Remove(root)
	m.placed[root] = Placement{}
	for _, w := range m.watchers {
		w.members = slices.DeleteFunc(w.members, func(e int32) bool { return e%roots == root })
		w.Pinned = slices.DeleteFunc(w.Pinned, func(e int32) bool { return e == root })
	}
}

func (m *model) put(root int32, p Placement) {
	m.placed[root], m.changed = p, append(m.changed, root)
	m.hidden[root], m.hidden[roots+root] = m.random.IntN(8) == 0, m.random.IntN(4) == 0
	m.index.Put(roots+root, Placement{})
	m.index.Put(root, p)
	for _, w := range m.watchers {
		w.due = w.due || slices.Contains(w.members, root) || slices.Contains(w.Pinned, root)
	}
}

func (m *model) move(root int32, to geom.Vec3) {
	m.placed[root].At = to
	m.index.Move(root, to)
}

func (m *model) inReach(v *Viewer, root int32, member bool) bool {
	p, limit := m.placed[root], v.Radius
	switch {
	case p.Reach == Everywhere:
		return true
	case p.Reach == Nowhere || p.Zone != v.Zone:
		return false
	case p.Reach == WholeZone || v.Radius == 0:
		return true
	case member:
		limit += v.Margin
	}
	apart := p.At.Sub(v.At)
	return !v.Blind && apart.Dot(apart) <= (limit+p.Radius)*(limit+p.Radius)
}

func (m *model) expected(w *watcher) (want [entities]bool) {
	var member [entities]bool
	for _, e := range w.members {
		member[e] = true
	}
	for root := range int32(roots) {
		switch inReach := m.inReach(&w.Viewer, root, member[root]); {
		case inReach && !w.JudgeAll && !m.placed[root].Judged:
			want[root] = true
		case inReach || slices.Contains(w.Pinned, root):
			for _, e := range m.Family(nil, root) {
				want[e] = true
			}
		}
	}
	return want
}

// endTick searches for some watchers, and all that are due.
func (m *model) endTick(tick int, incremental bool) {
	m.index.EndTick()
	for n, w := range m.watchers {
		for _, root := range m.changed {
			reaches := m.index.Reaches(&w.Viewer, root)
			if w.due = w.due || reaches; reaches != m.inReach(&w.Viewer, root, true) {
				m.Fatalf("tick %d, viewer %d: Reaches is %v for %+v", tick, n, reaches, m.placed[root])
			}
		}
		if !w.due && m.random.IntN(3) == 0 {
			continue
		}
		want, epoch := m.expected(w), m.search.epoch
		var change Change
		if w.due || !incremental {
			w.border.Forget()
			m.search.Diff(m.index, &w.Viewer, w.members, &change)
		} else {
			m.search.Update(m.index, &w.Viewer, w.members, &w.border, &change)
		}
		if w.due = false; m.search.epoch == epoch {
			m.crossings += len(change.Enter) + len(change.Leave)
		}
		m.apply(w, change)
		var got [entities]bool
		for _, e := range w.members {
			if got[e] {
				m.Fatalf("tick %d, viewer %d: entity %d entered twice", tick, n, e)
			}
			got[e] = true
		}
		for e := range got {
			if got[e] != want[e] {
				m.Fatalf("tick %d: %+v has entity %d: %v, at %+v", tick, w.Viewer, e, got[e], m.placed[e%roots])
			}
		}
	}
	m.changed = m.changed[:0]
}

// apply reorders the members as ghost.Sender does.
func (m *model) apply(w *watcher, change Change) {
	if !slices.IsSorted(change.Leave) {
		m.Fatalf("positions %v do not rise", change.Leave)
	}
	for _, at := range slices.Backward(change.Leave) {
		last := len(w.members) - 1
		w.members[at] = w.members[last]
		w.members = w.members[:last]
	}
	w.members = append(w.members, change.Enter...)
}
