package ghost

import "github.com/tickwire/tickwire/internal/state"

// Count adds the records that have been written of a plan to the worker's Tally.
func (s *Sender) Count(w *Worker) {
	src := s.source
	for _, it := range w.items[:w.next] {
		if it.record == deferred {
			continue
		}
		b, first := s.locate(it.slot)
		if it.span.age == 0 {
			w.countStatement(s, b, first)
			continue
		}
		base := state.NewBaseline(src.tick, int(it.span.age), int(it.span.gap))
		for i := first; i <= first+uint(it.more); i++ {
			// A run skips what is at rest.
			if g := &b.ghosts[i]; it.more == 0 || b.active>>i&1 != 0 && b.awake[i] != 0 {
				w.Tally.Delta(src.store, w.entityOf(s, g), g.view, &base)
			}
		}
	}
}

func (w *Worker) countStatement(s *Sender, b *block, i uint) {
	g := &b.ghosts[i]
	w.Tally.Statement(s.source.store, w.entityOf(s, g), g.view, g.known, b.confirmed(i))
}
