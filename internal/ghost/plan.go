package ghost

import (
	mathbits "math/bits"

	"github.com/tickwire/tickwire/internal/state"
)

// heavyRecord is the width above which a record is sent once and then only
// after a loss. Lighter deltas are repeated until acknowledged, which hides a
// loss at little cost.
const heavyRecord = 256

// maxRemoval bounds the bits of one removal.
const maxRemoval = 128

// Plan works out what the client is sent in this tick, within about budget
// bytes, and returns about how many that takes. Write must follow.
func (s *Sender) Plan(w *Worker, budget int) int {
	w.next, w.slot, w.started = 0, 0, false
	s.settleBulk()
	s.planRemovals(w)
	room := 8*budget - w.removals.Len()

	// Records are joined into runs in the hope that all fit. Choosing needs them apart.
	width := room + 1
	if !s.crowded {
		width = s.gatherAll(w, true, room)
	}
	if s.crowded = width > room; s.crowded {
		width = s.gatherAll(w, false, room)
	}
	if s.crowded = width > room; s.crowded {
		width = s.choose(w, room)
	} else {
		for n := range s.blocks {
			s.blocks[n].waiting = 0
		}
	}
	s.sendBulk(w)
	return (width + w.removals.Len() + 7) / 8
}

// gatherAll lists the slots that have something to say, and returns their
// width. Once that passes room, it leaves the rest unencoded.
func (s *Sender) gatherAll(w *Worker, join bool, room int) int {
	w.items, w.scratch, w.width, w.unfinished, s.busy = w.items[:0], w.scratch[:0], 0, 0, 0
	w.lane.span = span{}
	oldest := max(1, s.source.tick-state.Tick(s.source.store.Ring))
	for n := range s.blocks {
		if b := &s.blocks[n]; b.active|b.dying != 0 {
			s.gather(w, n, oldest, join)
		} else {
			b.withheld = 0
		}
	}
	for n := 0; w.unfinished > 0 && w.width <= room; n++ {
		if it := &w.items[n]; it.record == unencoded {
			w.encode(s, it)
			w.width += it.record.width()
			w.unfinished--
		}
	}
	return w.width
}

func (s *Sender) gather(w *Worker, n int, oldest state.Tick, join bool) {
	src, b, first := s.source, &s.blocks[n], int32(n*blockSize)
	// A dying slot is deferred, since its removal may be in another packet, or wait.
	left := b.active | b.dying
	b.withheld = 0
	shared, sharing := b.shared(src.tick, oldest)
	if sharing &= b.active; shared.age != 0 && shared != w.lane.span {
		w.lane.open(src, shared)
	}
	s.busy += mathbits.OnesCount64(sharing)
	for left != 0 {
		if exceptions := left &^ sharing; join {
			if left &^= w.join(src, b.awake, first, left&(exceptions&-exceptions-1)); left == 0 {
				break
			}
		}
		i := lowest(left)
		left &= left - 1
		r := individual
		if awake := b.awake[i]; sharing>>i&1 != 0 && awake != 0 {
			r = w.lookUp(src, awake)
		}
		it := item{record: r, span: shared}
		if r == individual || r.width() > heavyRecord {
			it = s.examine(w, b, i, oldest)
		}
		if it.record == unencoded {
			w.unfinished++
		}
		if it.record != unchanged {
			it.slot = first + int32(i)
			w.items, w.width = append(w.items, it), w.width+it.record.width()
		}
	}
}

// examine decides for a ghost that cannot take the block's shared delta.
func (s *Sender) examine(w *Worker, b *block, i uint, oldest state.Tick) item {
	g, bit := &b.ghosts[i], uint64(1)<<i
	if b.dying&bit != 0 || g.bulk != bulkNone {
		b.withheld |= bit
		return item{record: deferred}
	}
	e, confirmed := w.entityOf(s, g), b.confirmed(i)
	if confirmed >= g.restated {
		g.known = g.view
	}
	if b.special &^= bit; g.overridden || g.trusted > oldest || confirmed < g.restated && confirmed != 0 || !e.SameDelta(g.view, state.Public) {
		b.special |= bit
	}
	changed := max(e.ChangedIn(g.view), g.restated)
	switch {
	case confirmed >= changed:
		if b.awake[i] == 0 && !g.overridden {
			b.active &^= bit
		}
		return item{record: unchanged}
	case g.heavySent >= changed && s.inFlight.Len() > 0 && g.heavySent >= s.inFlight.At(0).tick:
		b.withheld |= bit
		return item{record: deferred}
	}
	return item{span: b.own(i, s.source.tick, max(oldest, e.Shaped, g.trusted)), noted: true}
}

// planRemovals lists the dying slots, as many as fit in a record. They are
// repeated until acknowledged, and a family that goes together arrives together.
func (s *Sender) planRemovals(w *Worker) {
	w.removals.Reset()
	w.removed = w.removed[:0]
	next := int32(0)
	for n := 0; s.dying > 0 && n < len(s.blocks); n++ {
		b, listed := &s.blocks[n], uint64(0)
		for left := b.dying; left != 0; left &= left - 1 {
			i := lowest(left)
			slot := int32(n*blockSize) + int32(i)
			// A removal that overtook a bulk statement would be undone by it.
			if b.ghosts[i].bulk == bulkSent || w.removals.Len()+maxRemoval > s.maxRecord {
				continue
			}
			w.removals.Write(1|b.destroyed>>i&1<<1, 2)
			w.removals.Count(uint32(slot - next))
			last := b.note(i).lastEvent
			if w.removals.Bool(last != 0); last != 0 {
				w.removals.Count(uint32(last >> EventBits))
				w.removals.Write(last%(1<<EventBits), EventBits)
			}
			next = slot + 1
			listed |= 1 << i
		}
		w.removed = append(w.removed, listed)
	}
	w.removals.Bool(false)
}
