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
type nearby struct {
	started bool
	since   state.Tick
	tree    bvh.Tree
	spots   []spot // by entity
	sized   []sizedStorage

	// stale entities may have moved, and loose ones may yet, through a pointer from Edit.
	stale []int32
	loose []looseField
	// checked is how many were loose at the last query.
	checked int
	pass    uint32
	swept   int

	candidates []int32
	found      []Entity
}

type sizedStorage interface {
	storage
	extentIn(v View, index, row int32) float32
}

type spot struct {
	leaf  int32
	pass  uint32
	stale bool
	at    geom.Vec3
	step  float32
	// last is its latest bounds. Recent has all of its epoch's, and older the one's before.
	last, recent, older bvh.Bounds
	epoch               int64
}

// looseField is memory that places an entity, and what it last held.
type looseField struct {
	field []byte
	seen  [16]byte
	index int32
}

const (
	// watchedPointers is how many of the pointers from before the last query the next one looks at.
	watchedPointers = 256
	// sweptSpots is how many a tick looks at, to shrink the bounds of what has stopped.
	sweptSpots = 16
)

func (n *nearby) start(w *World) {
	if n.started || w.game == nil {
		return
	}
	n.started, n.since = true, w.tick()
	for _, s := range w.game.sized {
		n.sized = append(n.sized, s.storageIn(w).(sizedStorage))
		s.storageIn(w).watch(w)
	}
	for _, s := range slices.Concat(w.placing, w.turning, w.wire[childOfComponent:childOfComponent+1]) {
		s.watch(w)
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
	for range min(sweptSpots, len(n.spots)) {
		if n.swept = (n.swept + 1) % len(n.spots); n.spots[n.swept].leaf != 0 {
			n.touch(int32(n.swept))
		}
	}
	n.refresh(w)
}

func (n *nearby) refresh(w *World) {
	n.check(max(n.checked-watchedPointers, 0))
	n.pass++
	for i := 0; i < len(n.stale); i++ {
		index := n.stale[i]
		if s := &n.spots[index]; s.pass != n.pass {
			s.pass = n.pass
			n.place(w, index)
			for child := range w.childrenOf(index) {
				n.touch(child)
			}
		}
	}
	for _, index := range n.stale {
		n.spots[index].stale = false
	}
	n.stale = n.stale[:0]
}

func (n *nearby) place(w *World, index int32) {
	s, v := &n.spots[index], w.View()
	at, _, ok := v.pose(index, false)
	if !ok || index == 0 || w.ids[index] == vacant {
		if s.leaf != 0 {
			n.tree.Remove(s.leaf)
		}
		s.leaf = 0
		return
	}
	reach, step := v.extent(index), at.Dist(s.at)
	if s.leaf == 0 || !(step >= 0) {
		step = 0
	}
	// The quarter step covers the arc on which a child goes round its parent.
	now := bvh.Around(at, reach+step/4)
	wanted, shrunk := now, false
	if w.server != nil {
		wanted, shrunk = s.remember(now, w.tick()/int64(w.server.store.Ring))
	}
	if s.leaf == 0 || shrunk || !n.tree.Bounds(s.leaf).Contains(wanted) {
		if s.leaf != 0 {
			n.tree.Remove(s.leaf)
		}
		// One long step is a jump, and says nothing of the next.
		s.leaf = n.tree.Insert(wanted.Union(bvh.Around(at, 1.5*reach+4*min(step, s.step))), index)
	}
	if step > 0 {
		s.at, s.step = at, step
	} else {
		s.at = at
	}
}

// remember returns bounds that cover this epoch and the last, and whether they have lost any ground.
func (s *spot) remember(now bvh.Bounds, epoch int64) (all bvh.Bounds, shrunk bool) {
	before := s.recent.Union(s.older)
	switch {
	case s.leaf == 0:
		s.recent, s.older = now, now
	case epoch == s.epoch+1:
		s.recent, s.older = s.last, s.recent
	case epoch != s.epoch:
		s.recent, s.older = s.last, s.last
	}
	s.last, s.recent, s.epoch = now, s.recent.Union(now), epoch
	all = s.recent.Union(s.older)
	return all, !all.Contains(before)
}

func (c *column[T]) watch(w *World) {
	c.watched = true
	// Pointers to any of them may be out already.
	for index, row := range c.rowOf {
		if row != 0 {
			c.lend(w, int32(index), c.at(row-1))
			w.near.touch(int32(index))
		}
	}
}

func (c *column[T]) moved(w *World, index int32) {
	if c.watched {
		w.near.touch(index)
	}
}

// lend notes that the game has a pointer to a component.
func (c *column[T]) lend(w *World, index int32, value *T) {
	for _, role := range [...]schema.Role{schema.Position, schema.Rotation} {
		if layout := c.store.layout; layout != nil && layout.Has(role) {
			w.near.lend(index, layout.RoleBytes(role, unsafe.Pointer(value)))
		}
	}
	if c.store.extent != nil {
		w.near.lend(index, nil)
	}
}
