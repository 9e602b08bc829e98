package ghost

import (
	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/link"
)

// The state section is a tick, a preface, removals, a first slot, and then operations
// that move through the slots. Each operation is some zeros and a one.
const (
	opDelta, opDeltaWidth         = 1, 1      // the slot's delta against the current baseline
	opSkip, opSkipWidth           = 1 << 1, 2 // a count of slots that are unchanged or empty
	opRebase, opRebaseWidth       = 1 << 2, 3 // a new current baseline
	opDefer, opDeferWidth         = 1 << 3, 4 // a count of slots that the packet does not vouch for
	opStatement, opStatementWidth = 1 << 4, 5
	opEnd, opEndWidth             = 0, 5 // then one bit: whether all further slots are unchanged

	tickWidth = 16
	// recordOverhead bounds the bits of a skip, a rebase, a defer and the end.
	recordOverhead = 128
	// maxPreface bounds the bits of the preface.
	maxPreface = 128
	// sectionOverhead bounds all that goes with a packet's only record.
	sectionOverhead = 2*recordOverhead + tickWidth + maxPreface
)

// Write adds as much of the plan as fits to a packet, and reports whether
// that was the last of it, or none of it. The packet needs room for one bit.
// The preface is the caller's.
func (s *Sender) Write(w *Worker, p *link.Packet, preface *bits.Writer) (done, stuck bool) {
	needed := sectionOverhead
	if !w.started {
		needed += w.removals.Len()
	}
	if p.Room() < needed {
		p.Bool(false)
		return false, true
	}
	p.Write(uint64(uint16(s.source.tick))<<1|1, 1+tickWidth)
	p.Bits(preface.Bytes(), preface.Len())
	removed := w.removed
	if w.started {
		removed = nil
		p.Bool(false)
	} else {
		p.Bits(w.removals.Bytes(), w.removals.Len())
	}
	w.started = true

	first := w.slot
	p.Count(uint32(first))
	s.writeItems(w, p)
	done = w.next == len(w.items)
	p.Write(opEnd, opEndWidth)
	if p.Bool(done); done {
		w.slot = MaxGhosts
	}
	s.remember(p.Number, first, w.slot, removed)
	return done, w.slot == first && len(removed) == 0
}

func (s *Sender) writeItems(w *Worker, p *link.Packet) {
	var current span
	items, slot := w.items[w.next:], w.slot
	limit := p.Len() + p.Room() - recordOverhead
	for len(items) > 0 {
		it := &items[0]
		width := it.record.width()
		if it.more > 0 && p.Len()+width+recordOverhead > limit {
			w.next = len(w.items) - len(items)
			w.split(s)
			items = w.items[w.next:]
			continue
		}
		if p.Len()+width > limit {
			break
		}
		if it.slot > slot {
			writeOp(p, opSkip, opSkipWidth, it.slot-slot-1)
		}
		if it.record == deferred {
			n := 1
			for n < len(items) && items[n].record == deferred && items[n].slot == it.slot+int32(n) {
				n++
			}
			writeOp(p, opDefer, opDeferWidth, int32(n-1))
			items, slot = items[n:], it.slot+int32(n)
			continue
		}
		if it.span != current && it.span.age != 0 {
			current = it.span
			writeOp(p, opRebase, opRebaseWidth, int32(current.age-1))
			p.Count(uint32(current.gap))
		}
		switch it.record.mark() {
		case inArena:
			size := (width + 7) / 8 // other workers are writing what follows
			p.Bits(s.source.cache.arena[it.record.offset():][:size:size], width)
		case inScratch:
			p.Bits(w.scratch[it.record.offset():], width)
		default:
			p.Write(uint64(it.record>>8), uint(width))
		}
		if it.noted {
			b, i := s.locate(it.slot)
			if b.ghosts[i].sent = true; b.ghosts[i].sendsOnce(it) {
				b.ghosts[i].heavySent = s.source.tick
			}
		}
		items, slot = items[1:], it.slot+int32(it.more)+1
	}
	w.next, w.slot = len(w.items)-len(items), slot
}

func writeOp(p *link.Packet, op uint64, opWidth uint, count int32) {
	code, width := bits.Golomb(uint64(count))
	p.Write(op|code<<opWidth, opWidth+width)
}

// remember notes what a packet vouched for and removed, for its verdict.
func (s *Sender) remember(number uint64, first, end int32, removed []uint64) {
	before := s.claims.Len()
	for n := range s.blocks {
		b := &s.blocks[n]
		if b.withheld == 0 {
			continue
		}
		covered := within(n, first, end)
		c := claim{block: n, vouched: b.live &^ b.withheld & covered}
		if n < len(removed) {
			c.removed = removed[n]
		}
		if covered|c.removed != 0 {
			*s.claims.Push() = c
		}
	}
	*s.inFlight.Push() = sentPacket{number, s.source.tick, first, end, int32(s.claims.Len() - before), int32(len(s.blocks))}
}
