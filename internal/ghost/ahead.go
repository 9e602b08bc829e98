package ghost

import "github.com/tickwire/tickwire/internal/state"

const (
	// A lane is filled ahead if its senders want a delta for one awake entity
	// in aheadShare. Filled on demand, each costs several trips to main memory.
	aheadShare = 6
	// encodeBatch is the awake entities in one item of Encode.
	encodeBatch = 64
)

// demand is how many deltas senders expect to want against one baseline.
type demand struct {
	span   span
	deltas int
}

type aheadLane struct {
	base    state.Baseline
	records []uint64
}

// Forecast tells the source what this tick's plan is likely to ask of it.
func (s *Sender) Forecast() {
	src := s.source
	older := s.acked[reach]
	if s.busy == 0 || older == 0 || older < src.tick-state.Tick(src.store.Ring) {
		return
	}
	wanted := spanOf(src.tick, s.acked[0], older)
	for i := range src.demand {
		if src.demand[i].span == wanted {
			src.demand[i].deltas += s.busy
			return
		}
	}
	if len(src.demand) < maxLanes {
		src.demand = append(src.demand, demand{wanted, s.busy})
	}
}

// Seal ends the serial stage, and returns how many items Encode has to do.
func (s *Source) Seal() int {
	s.cache.reset(len(s.sleepless))
	s.ahead = s.ahead[:0]
	for _, d := range s.demand {
		if d.deltas*aheadShare >= len(s.sleepless) {
			base := state.NewBaseline(s.tick, int(d.span.age), int(d.span.gap))
			s.ahead = append(s.ahead, aheadLane{base, s.cache.lane(d.span, state.Public, true)})
		}
	}
	if s.demand = s.demand[:0]; len(s.ahead) == 0 {
		return 0
	}
	return (len(s.sleepless) + encodeBatch - 1) / encodeBatch
}

// Encode does some of the items that Seal counted. Calls may run at once, and
// must all end before any sender plans.
func (s *Source) Encode(w *Worker, first, end int) {
	first, end = first*encodeBatch, min(end*encodeBatch, len(s.sleepless))
	plain, sleepless := s.plain[first:end], s.sleepless[first:end]
	for i, entity := range sleepless {
		if !plain[i].Found() && entity >= 0 {
			plain[i] = s.store.Plain(&s.store.Entities[entity])
		}
	}
	for n := range s.ahead {
		base, records := &s.ahead[n].base, s.ahead[n].records[first:end]
		w.Encoded += uint64(state.PlainDeltas(plain, base, records))
		for i, r := range records {
			if entity := sleepless[i]; record(r) == unencoded && entity >= 0 && s.entities[entity].firstWatcher != 0 {
				records[i] = uint64(w.share(s, entity, state.Public, base))
			}
		}
	}
}
