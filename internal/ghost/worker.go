package ghost

import (
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/state"
)

// Worker is scratch space, and holds one sender's plan until it is written.
// The zero value is ready to use.
type Worker struct {
	// unshared stands in for a cell of the cache when that has no lane left.
	unshared uint64
	// Encoded counts the records that this worker had to encode.
	Encoded uint64
	// Tally, if set, counts bulk statements, and what Count is asked to.
	Tally *state.Tally

	items []item
	// width is that of the items' records, and unfinished how many have none yet.
	width, unfinished int
	lane              openLane
	next              int   // the first item not yet written
	slot              int32 // the first slot not yet covered
	// removals is the encoded list, and removed its slots by block.
	removals bits.Writer
	removed  []uint64
	started  bool

	encoder bits.Writer
	scratch []byte
	merged  state.Entity
	ranked  []rankedItem
	waiting []uint64 // by block
}

// item is a slot that has something to say.
type item struct {
	record record
	slot   int32
	span   span // zero for a statement
	// more is how many further slots a run of deltas covers.
	more uint8
	// noted items have their sending noted in the ghost.
	noted bool
}

// share encodes a view of an entity's delta for all senders. It returns unencoded,
// with the delta in the encoder, if the arena is full.
func (w *Worker) share(src *Source, entity int32, view state.View, base *state.Baseline) record {
	e := &src.store.Entities[entity]
	switch {
	case e.Shaped > base.Older():
		return individual
	case e.ChangedIn(view) <= base.Newer():
		return unchanged
	}
	w.encodeDelta(src, e, view, base)
	switch width := w.encoder.Len(); {
	case width <= bits.MaxWidth:
		return inline(w.encoder.Bytes(), width)
	case width <= maxShared:
		return src.cache.keep(w.encoder.Bytes(), width)
	}
	return individual
}

// fill is share for a cell that others may be reading.
func (w *Worker) fill(src *Source, entity int32, view state.View, base *state.Baseline, cell *uint64) record {
	r := w.share(src, entity, view, base)
	if r == unencoded {
		return w.stash()
	}
	atomic.StoreUint64(cell, uint64(r))
	return r
}

func (w *Worker) encodeDelta(src *Source, e *state.Entity, view state.View, base *state.Baseline) {
	w.Encoded++
	w.encoder.Reset()
	w.encoder.Write(opDelta, opDeltaWidth)
	src.store.WriteDelta(&w.encoder, e, view, base)
}

// encodeStatement appends to the encoder.
func (w *Worker) encodeStatement(s *Sender, b *block, i uint) {
	w.Encoded++
	g, confirmed := &b.ghosts[i], b.confirmed(i)
	e := w.entityOf(s, g)
	if w.encoder.Bool(confirmed == 0); confirmed == 0 {
		state.WriteIdentity(&w.encoder, e)
	}
	w.encoder.Count(uint32(g.mode))
	s.source.store.WriteStatement(&w.encoder, e, g.view, g.known, confirmed)
}

// entityOf returns a ghost's entity as its client sees it, until the next call.
func (w *Worker) entityOf(s *Sender, g *ghost) *state.Entity {
	e := &s.source.store.Entities[g.entity]
	if !g.overridden {
		return e
	}
	s.source.store.Merge(&w.merged, e, s.Overrides[g.entity])
	return &w.merged
}

// stash keeps what the encoder holds until the plan is written.
func (w *Worker) stash() record {
	width := w.encoder.Len()
	if width <= bits.MaxWidth {
		return inline(w.encoder.Bytes(), width)
	}
	r := stored(inScratch, len(w.scratch), width)
	w.scratch = append(w.scratch, w.encoder.Bytes()...)
	return r
}

// encode gives an item its record, or defers it if it must go in bulk.
func (w *Worker) encode(s *Sender, it *item) {
	b, i := s.locate(it.slot)
	g, src := &b.ghosts[i], s.source
	if it.span.age == 0 {
		w.encoder.Reset()
		w.encoder.Write(opStatement, opStatementWidth)
		w.encodeStatement(s, b, i)
	} else {
		e, base := w.entityOf(s, g), state.NewBaseline(src.tick, int(it.span.age), int(it.span.gap))
		if cell, view := w.cellFor(src, it.span, e, g, b.awake[i]); cell != nil {
			if it.record = record(atomic.LoadUint64(cell)); it.record == unencoded {
				it.record = w.fill(src, g.entity, view, &base, cell)
			}
			if it.record != individual && it.record.width() <= s.maxRecord {
				return
			}
		}
		w.encodeDelta(src, e, g.view, &base)
	}
	if w.encoder.Len() <= s.maxRecord {
		it.record = w.stash()
		return
	}
	it.record = deferred
	b.withheld |= 1 << i
	s.wantBulk(it.slot)
}

// cellFor finds where an exception's delta may be shared with others.
func (w *Worker) cellFor(src *Source, s span, e *state.Entity, g *ghost, awake int32) (*uint64, state.View) {
	for _, view := range [...]state.View{state.Public, state.Friend} {
		if awake != 0 && !g.overridden && e.SameDelta(g.view, view) {
			if lane := src.cache.lane(s, view, view == state.Friend && s == w.lane.span); lane != nil {
				return &lane[awake], view
			}
		}
	}
	return nil, 0
}
