package tickwire

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/bvh"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// nearby is a world's index of positions, kept from its first query on. On the
// server an entity's bounds cover all the past that a view can ask for.
//
// A family is one item, as large as its children can reach however it is turned.
// That holds for any mix of their pasts, which a view of a new child can be.
type nearby struct {
	started bool
	since   state.Tick
	tree    bvh.Tree
	spots   []spot // by entity
	sized   []*column

	// stale entities may have moved, and loose ones may yet, through a pointer from Edit.
	stale []int32
	loose []looseField
	// checked is how many were loose at the last query.
	checked int
	// regrouped says that entities have come or gone, which can change whom a predicted parent means.
	regrouped bool
	swept     int

	candidates []int32
	found      []Entity
}

type spot struct {
	leaf       int32 // zero unless it is a root
	generation uint32
	stale      bool
	at         geom.Vec3
	step       float32
	// below is how far its descendants reach.
	below float32
	// last is its latest extent. Recent has all of its epoch's, and older the one's before.
	last, recent, older extent
	epoch               int64
	since               state.Tick
	// parent can change twice in a tick, which since does not show.
	parent int32
}

// extent is where an entity has been, relative to its parent, and how large it has been.
type extent struct {
	bvh.Bounds
	reach float32
}

func (e extent) union(other extent) extent {
	return extent{e.Union(other.Bounds), max(e.reach, other.reach)}
}

// whole returns the extent of all its past, with its descendants.
func (s *spot) whole() extent {
	e := s.recent.union(s.older)
	e.reach = max(e.reach, s.below)
	return e
}

// span returns how far it can reach from its parent.
func (s *spot) span() float32 {
	const rounding = 1.001
	e := s.whole()
	corner := geom.V3(max(-e.Min.X, e.Max.X), max(-e.Min.Y, e.Max.Y), max(-e.Min.Z, e.Max.Z))
	return rounding * (corner.Len() + e.reach)
}

func (e extent) grown(margin float32) bvh.Bounds {
	return bvh.Around(e.Min, e.reach+margin).Union(bvh.Around(e.Max, e.reach+margin))
}

// looseField is memory that places an entity, and what it last held.
type looseField struct {
	field []byte
	seen  [unsafe.Sizeof(geom.Vec3{})]byte
	index int32
}

const (
	// watchedPointers is how many of the pointers from before the last query the next one looks at.
	watchedPointers = 256
	// sweptSpots is the most that a tick looks at, to shrink the bounds of what has stopped.
	sweptSpots = 16
	// clientEpoch is how often a client measures a family again.
	clientEpoch = 64
)

func (n *nearby) start(w *World) {
	if n.started || w.game == nil {
		return
	}
	n.started, n.since = true, w.Tick()
	for _, s := range w.game.sized {
		n.sized = append(n.sized, s.in(w))
		s.in(w).watch(w)
	}
	for _, s := range slices.Concat(w.placing, w.wire[childOfComponent:childOfComponent+1]) {
		s.watch(w)
	}
	for index := range w.records {
		if w.records[index].parent != 0 {
			n.touch(int32(index))
		}
	}
}

func (n *nearby) touch(index int32) {
	if n.spots = queue.Extend(n.spots, int(index)+1); !n.spots[index].stale {
		n.spots[index].stale, n.stale = true, append(n.stale, index)
	}
}

func (n *nearby) lend(index int32, field []byte) {
	n.loose = append(n.loose, looseField{field: field, index: index})
	copy(n.loose[len(n.loose)-1].seen[:], field)
}

// check looks for moves among the loose fields. One with no memory counts as moved if it is new.
func (n *nearby) check(from int) {
	for i := from; i < len(n.loose); i++ {
		if l := &n.loose[i]; !bytes.Equal(l.field, l.seen[:len(l.field)]) || l.field == nil && i >= n.checked-1 {
			copy(l.seen[:], l.field)
			n.touch(l.index)
		}
	}
	n.checked = len(n.loose)
}

// release ends the life of the pointers that the game has been given.
func (n *nearby) release() {
	if len(n.loose) > 0 {
		n.checked = 0
		n.check(0)
		n.loose, n.checked = n.loose[:0], 0
	}
}

// endTick adds the tick's last positions to the bounds.
func (n *nearby) endTick(w *World) {
	if !n.started {
		return
	}
	n.release()
	for range min(sweptSpots, (len(n.spots)+w.server.store.Ring-1)/w.server.store.Ring) {
		if n.swept = (n.swept + 1) % len(n.spots); w.ids[n.swept] != vacant {
			n.touch(int32(n.swept))
		}
	}
	n.refresh(w)
}

func (n *nearby) refresh(w *World) {
	n.check(max(n.checked-watchedPointers, 0))
	if n.regrouped && w.client != nil && w.parents.rows.InUse() > 0 {
		for index := range w.parents.rowOf {
			if w.parents.has(int32(index)) {
				n.touch(int32(index))
			}
		}
	}
	n.regrouped = false
	for len(n.stale) > 0 {
		index := n.stale[len(n.stale)-1]
		n.stale, n.spots[index].stale = n.stale[:len(n.stale)-1], false
		n.place(w, index)
	}
}

func (n *nearby) place(w *World, index int32) {
	s := &n.spots[index]
	if index == 0 || w.ids[index] == vacant {
		n.unlist(s)
		return
	}
	at, placed := w.View().offset(index)
	step := at.Dist(s.at)
	renewed := n.remember(w, index, extent{bvh.Around(at, 0), w.View().extent(index)})
	if parent := w.parentOf(index); parent != 0 && !w.loops(index) {
		n.unlist(s)
		span := s.span()
		if n.spots = queue.Extend(n.spots, int(parent)+1); span > n.spots[parent].below || renewed {
			n.spots[parent].below = max(n.spots[parent].below, span)
			n.touch(parent)
		}
		return
	}
	whole := s.whole()
	if !placed && s.below == 0 && w.records[index].firstChild == 0 && w.IsServer() {
		n.unlist(s)
	} else if s.leaf == 0 || renewed || !n.tree.Bounds(s.leaf).Contains(whole.grown(0)) {
		n.unlist(s)
		// One long step is a jump, and says nothing of the next.
		s.leaf = n.tree.Insert(whole.grown(whole.reach/2+4*min(step, s.step)), index)
	}
	if s.at = at; step > 0 {
		s.step = step
	}
}

func (n *nearby) unlist(s *spot) {
	if s.leaf != 0 {
		n.tree.Remove(s.leaf)
	}
	s.leaf = 0
}

// remember adds to an entity's extent, and reports whether that has lost any ground.
func (n *nearby) remember(w *World, index int32, now extent) (renewed bool) {
	s, r, epoch := &n.spots[index], &w.records[index], w.Tick()/clientEpoch
	if w.IsServer() {
		epoch = w.Tick() / int64(w.server.store.Ring)
	}
	before, fresh := s.whole(), s.generation != r.generation || s.since != r.since || s.parent != r.parent
	switch {
	case fresh || !w.IsServer():
		s.recent, s.older = now, now
	case epoch == s.epoch+1:
		s.recent, s.older = s.last, s.recent
	case epoch != s.epoch:
		s.recent, s.older = s.last, s.last
	}
	if s.last, s.recent = now, s.recent.union(now); !fresh && epoch == s.epoch {
		return false
	}
	s.generation, s.since, s.parent, s.epoch, s.below = r.generation, r.since, r.parent, epoch, 0
	for child := range w.childrenOf(index) {
		if int(child) < len(n.spots) {
			if span := n.spots[child].span(); span > s.below {
				s.below = span
			}
		}
	}
	return fresh || s.whole() != before
}

// loops reports whether an entity's line of predicted parents has no end.
func (w *World) loops(index int32) bool {
	if w.IsServer() {
		return false
	}
	for ancestor := range w.lineOf(index) {
		index = ancestor
	}
	return w.parentOf(index) != 0
}

// search appends the entities that may be within radius of a line, and the descendants of all in the list.
func (n *nearby) search(w *World, found []int32, from, to geom.Vec3, radius float32) []int32 {
	n.refresh(w)
	found = n.tree.Along(found, from, to, radius)
	for i := 0; i < len(found); i++ {
		for child := range w.childrenOf(found[i]) {
			if int(child) >= len(n.spots) || n.spots[child].leaf == 0 {
				found = append(found, child)
			}
		}
	}
	return found
}

func (c *column) watch(w *World) {
	c.watched = true
	// Pointers to any of them may be out already.
	for index, row := range c.rowOf {
		if row != 0 {
			c.lend(w, int32(index), c.at(row-1))
			w.near.touch(int32(index))
		}
	}
}

func (c *column) moved(w *World, index int32) {
	if c.watched {
		w.near.touch(index)
	}
}

// lend notes that the game has a pointer to a component.
func (c *column) lend(w *World, index int32, value unsafe.Pointer) {
	w.near.lendComponent(index, c.store.layout, value, c.store.extent != nil)
}

func (n *nearby) lendComponent(index int32, layout *schema.Layout, value unsafe.Pointer, sized bool) {
	if layout != nil && layout.Has(schema.Position) {
		n.lend(index, layout.PositionBytes(value))
	}
	if sized {
		n.lend(index, nil)
	}
}
