package ghost

import "github.com/tickwire/tickwire/internal/warm"

// Warm reads what a verdict needs beyond the Sender itself.
func (s *Sender) Warm() warm.Sum {
	return warm.Slice(s.blocks) + s.inFlight.Warm(1) + s.claims.Warm(2)
}

// WarmPlan reads what a plan needs beyond that.
func (s *Sender) WarmPlan() (sum warm.Sum) {
	for n := range s.blocks {
		b := &s.blocks[n]
		if b.restless {
			sum += warm.Value(b.awake)
		}
		for left := b.active&^b.acked[reach].slots | b.special; left != 0; left &= left - 1 {
			sum += warm.Value(&b.ghosts[lowest(left)]) + warm.Value(&b.awake[lowest(left)])
		}
	}
	return sum
}

// WarmChange reads what Add and Leave are about to need. Each depth, from 0 to
// 2, follows what the one before has brought in.
func (s *Sender) WarmChange(enter, leave []int32, depth int) (sum warm.Sum) {
	const few = 8
	src := s.source
	for _, entity := range enter[:min(len(enter), few)] {
		e := &src.store.Entities[entity]
		if sum += warm.Value(e); int(entity) < len(src.entities) {
			sum += warm.Value(&src.entities[entity])
			if depth > 0 {
				sum += warm.Value(&src.watchers[src.entities[entity].firstWatcher]) + warm.Slice(e.Attached)
			}
		}
		if depth > 1 {
			sum += src.store.WarmEntity(e)
		}
	}
	for _, at := range leave[:min(len(leave), few)] {
		last := s.slots[len(s.slots)-1]
		if sum += warm.Sum(s.slots[at] + last + s.members[len(s.members)-1]); depth > 0 {
			b, i := s.locate(s.slots[at])
			moved, j := s.locate(last)
			if sum += warm.Value(&b.ghosts[i]) + warm.Value(&moved.ghosts[j]); depth > 1 {
				sum += warm.Value(&src.watchers[b.ghosts[i].watcher]) + warm.Value(&src.entities[b.ghosts[i].entity])
			}
		}
	}
	return sum
}
