package ghost

import (
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/state"
)

// A record too large for a packet goes as a statement on the link's bulk lane,
// which splits it and completes it under loss. Packets defer the ghost
// meanwhile, and afterwards carry only the parts that have changed since.

// bulkBacklog is the queued size from which further statements wait, so that
// they are as fresh as can be when their turn comes.
const bulkBacklog = 64 << 10

type bulkState uint8

const (
	bulkNone bulkState = iota
	bulkWanted
	bulkSent
)

type bulkQueue struct {
	wanted queue.Ring[int32] // slots
	sent   queue.Ring[bulkStatement]
	// tooLarge is one more than the last entity that the lane could not take.
	tooLarge int32
}

type bulkStatement struct {
	message uint64
	tick    state.Tick
	slot    int32
}

func (s *Sender) wantBulk(slot int32) {
	if b, i := s.locate(slot); s.bulk.wanted.Len() < MaxGhosts {
		b.ghosts[i].bulk = bulkWanted
		*s.bulk.wanted.Push() = slot
	}
}

func (s *Sender) sendBulk(w *Worker) {
	for s.bulk.wanted.Len() > 0 && s.link.Backlog(link.Bulk) < bulkBacklog {
		slot := *s.bulk.wanted.Pop()
		b, i := s.locate(slot)
		g := &b.ghosts[i]
		if g.bulk != bulkWanted {
			continue
		}
		w.encoder.Reset()
		w.encoder.Uint64(uint64(s.source.tick))
		w.encoder.Count(uint32(slot))
		w.encodeStatement(s, b, i)
		message, err := s.link.Send(0, link.Bulk, w.encoder.Bytes())
		if err != nil {
			g.bulk, s.bulk.tooLarge = bulkNone, g.entity+1
			return
		}
		if g.bulk, g.sent = bulkSent, true; w.Tally != nil {
			w.countStatement(s, b, i)
		}
		b.special |= b.live & (1 << i)
		*s.bulk.sent.Push() = bulkStatement{message, s.source.tick, slot}
	}
}

func (s *Sender) settleBulk() {
	for s.bulk.sent.Len() > 0 && s.bulk.sent.At(0).message <= s.link.Delivered(link.Bulk) {
		done := s.bulk.sent.Pop()
		b, i := s.locate(done.slot)
		g := &b.ghosts[i]
		// The client had moved on when it arrived, so it is no baseline.
		g.bulk, g.confirmed, g.trusted = bulkNone, done.tick, max(g.trusted, done.tick+1)
	}
}

// TooLarge returns an entity that cannot be sent even in bulk, once.
func (s *Sender) TooLarge() (entity int32, found bool) {
	entity, s.bulk.tooLarge = s.bulk.tooLarge-1, 0
	return entity, entity >= 0
}
