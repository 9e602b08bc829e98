package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// journal has what a client's steps overwrote in one column, oldest first. So
// history costs what changes, however much is predicted.
type journal struct {
	entries queue.Ring[entry]
	// Entries are numbered from one, and trimmed counts those dropped.
	trimmed uint64
	newest  []uint64 // by entity
	listed  bool

	// discards take the changes that a step makes to what is not predicted.
	discards   []unsafe.Pointer
	discarded  int
	discardRun uint64
}

// entry is a component as it was before a tick first changed it.
type entry struct {
	tick    state.Tick
	earlier uint64 // the entity's entry before it
	index   int32
	stamp   uint32
	had     bool
	// value stays with its place in the ring.
	value unsafe.Pointer
}

// journalled is a column with a journal.
type journalled interface {
	// round ends a step, undo takes back those after a tick, and trim forgets those up to one.
	round(w *World)
	undo(w *World, tick state.Tick)
	trim(tick state.Tick)
}

// rewinds reports whether a step's changes to the column are a client's guess.
func (c *column) rewinds() bool { return c.store.layout != nil || c.store.rewindable }

// stamp tells an entity's entries from those of an earlier holder of its index. It is zero if it can have none.
func (c *column) stamp(w *World, index int32) uint32 {
	switch r := &w.records[index]; {
	case c.store.rewindable && w.ids[index] != vacant:
		return r.generation
	case c.predictable && r.member != 0:
		return w.client.predictor.members[r.member-1].spell
	}
	return 0
}

// foresee readies an entity's component for a change by a step, and reports whether it may have one.
func (c *column) foresee(w *World, index int32) bool {
	if stamp := c.stamp(w, index); stamp != 0 {
		c.note(w, index, stamp)
		return true
	}
	return w.mayGuess(index, c.store.layout)
}

// mayGuess reports whether a step may change a component that keeps no journal.
func (w *World) mayGuess(index int32, layout *schema.Layout) bool {
	r := &w.records[index]
	if r.member != 0 && r.slot != 0 && layout.Revision != nil {
		w.problem("predict "+layout.Name, "a step changed %s, which has fields tagged from=owner and so is not predicted; "+
			"move those to a component of their own", layout.Name)
	}
	return r.member != 0 && r.slot == 0
}

func (c *column) note(w *World, index int32, stamp uint32) {
	j, p := &c.journal, &w.client.predictor
	j.newest = queue.Extend(j.newest, int(index)+1)
	if last := j.entry(j.newest[index]); last != nil && last.tick == p.tick && last.stamp == stamp {
		return
	}
	e := j.entries.Push()
	e.tick, e.earlier, e.index, e.stamp = p.tick, j.newest[index], index, stamp
	j.newest[index] = j.trimmed + uint64(j.entries.Len())
	row := c.row(index)
	if e.had = row >= 0; e.had {
		if e.value == nil {
			e.value = c.alloc(1)
		}
		// The entry keeps the slices and maps, which the truth may share.
		c.copy(e.value, c.at(row))
		c.deepen(c.at(row))
	}
	if c.predictable {
		p.touch(index)
	}
	if !j.listed {
		j.listed, p.journals = true, append(p.journals, c)
	}
}

func (j *journal) entry(number uint64) *entry {
	if number <= j.trimmed {
		return nil
	}
	return j.entries.At(int(number - j.trimmed - 1))
}

// discard returns a copy of a value that lasts for the step.
func (c *column) discard(w *World, value unsafe.Pointer) unsafe.Pointer {
	j := &c.journal
	if run := w.client.predictor.runs; j.discardRun != run {
		j.discarded, j.discardRun = 0, run
	}
	if j.discarded++; j.discarded > len(j.discards) {
		j.discards = append(j.discards, c.alloc(1))
	}
	return c.deepCopy(j.discards[j.discarded-1], value)
}

// valueAt returns a member's component as of the end of a tick, or nil.
func (c *column) valueAt(index int32, stamp uint32, tick state.Tick) (value unsafe.Pointer) {
	if row := c.row(index); row >= 0 {
		value = c.at(row)
	}
	j := &c.journal
	if int(index) >= len(j.newest) {
		return value
	}
	for e := j.entry(j.newest[index]); e != nil && e.tick > tick && e.stamp == stamp; e = j.entry(e.earlier) {
		if value = e.value; !e.had {
			value = nil
		}
	}
	return value
}

func (c *column) round(w *World) {
	entries, layout, tick := &c.journal.entries, c.store.layout, w.client.predictor.tick
	for i := entries.Len() - 1; layout != nil && i >= 0 && entries.At(i).tick == tick; i-- {
		index := entries.At(i).index
		if row := c.row(index); row >= 0 {
			// The server reports what does not fit.
			w.client.packer.Round(layout, c.at(row))
			c.moved(w, index)
		}
	}
}

func (c *column) undo(w *World, tick state.Tick) {
	for j := &c.journal; j.entries.Len() > 0 && j.entries.At(j.entries.Len()-1).tick > tick; {
		e := j.entries.PopBack()
		switch j.newest[e.index] = e.earlier; {
		case e.stamp != c.stamp(w, e.index):
		case e.had:
			c.copy(c.ensure(w, e.index), e.value)
		case c.store.rewindable || !w.records[e.index].hidden: // a spawn that is undone can still be read as it disappears
			c.strip(w, e.index)
		}
		c.release(e)
	}
}

func (c *column) trim(tick state.Tick) {
	for j := &c.journal; j.entries.Len() > 0 && j.entries.At(0).tick <= tick; j.trimmed++ {
		c.release(j.entries.Pop())
	}
}

// release lets go of what an entry's value points to.
func (c *column) release(e *entry) {
	if e.had {
		c.clear(e.value)
	}
}

func (c *column) strip(w *World, index int32) {
	if c.row(index) >= 0 {
		c.take(w, index)
	}
}

// ensure returns an entity's component for overwriting, which it adds if need be.
func (c *column) ensure(w *World, index int32) unsafe.Pointer {
	row := c.row(index)
	if row < 0 {
		row = c.add(w, index)
	}
	c.moved(w, index)
	return c.at(row)
}
