package slots

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const (
	// DefaultBudget is the original server's average.
	DefaultBudget = 290
	// maxUnreported is the number of packets after which one counts as lost, so that a
	// client that acknowledges nothing cannot grow the ledger.
	maxUnreported = 128
	// nearby is the distance in metres below which entities are about equally urgent.
	nearby = 10
)

// Sender is the server's end, for one client. The zero value shows nothing.
type Sender struct {
	// Budget is the size of a packet, in bytes, at which records stop. One record always goes.
	Budget int

	slots     []slot // all None of them, from the first Show
	byID      map[uint64]uint8
	lastTaken uint8
	// ledger has the records that await a report, oldest first.
	ledger []entry
	// The latest packet took written entities, and left backlog waiting.
	written, backlog int

	candidates []candidate
	ranking    ranking
}

type entry struct {
	slot         *slot
	counter      uint64
	packet, mask uint32
}

// Write ends a packet with as many records as fit: removals, and then by nearness and time waited.
func (s *Sender) Write(w *bitstream.Writer, number, tick uint32) {
	if s.slots == nil {
		return
	}
	if number > maxUnreported {
		s.Report(number-maxUnreported, false)
	}
	var record ryzomwire.Record
	start, limit := w.Len(), 8*cmp.Or(s.Budget, DefaultBudget)
	write := func(slot *slot, mask uint32) bool {
		if slot.record(&record, mask, tick); w.Len() > start && w.Len()+record.Bits() > limit {
			return false
		}
		record.Write(w)
		slot.sent(mask)
		s.ledger = append(s.ledger, entry{slot: slot, counter: slot.counter, packet: number, mask: mask})
		return true
	}
	s.ranking = s.ranking[:0]
	for n := range s.slots {
		slot := &s.slots[n]
		if slot.undated {
			slot.changed, slot.undated = tick, false
		}
		if slot.removalDue {
			write(slot, 0)
		}
		if slot.occupied {
			slot.waited++
		}
		if slot.sendable() != 0 {
			s.ranking.add(slot.urgency(slot.waited), n)
		}
	}
	s.ranking.order()
	for s.written, s.backlog = 0, len(s.ranking); s.backlog > 0; s.written, s.backlog = s.written+1, s.backlog-1 {
		if slot := &s.slots[s.ranking.pop()]; !write(slot, slot.sendable()) {
			break // or small records could keep a large one out for good
		}
	}
}

// urgency has no ceiling, so nothing starves.
func (s *slot) urgency(waited uint32) float32 { return float32(waited) / (s.distance + nearby) }

// Report takes the fate of a packet. Earlier ones that had no report count as lost.
func (s *Sender) Report(number uint32, delivered bool) {
	settled := 0
	for _, e := range s.ledger {
		if e.packet > number {
			break
		}
		if settled++; delivered && e.packet == number {
			e.slot.delivered(e.counter, e.mask)
		} else {
			e.slot.lost(e.counter, e.mask)
		}
	}
	s.ledger = slices.Delete(s.ledger, 0, settled)
}

// Reset is for a client that has emptied its slots. It shows nothing until the next Show.
func (s *Sender) Reset() { *s = Sender{Budget: s.Budget} }
