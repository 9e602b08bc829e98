package bench

import (
	"slices"
	"sync"
	"time"
)

// tickLog times all rooms' ticks, from their own goroutines, over a span of the first room's whole ticks.
type tickLog struct {
	rooms int

	mu   sync.Mutex
	span *tickSpan
}

type tickSpan struct {
	length   time.Duration
	start    time.Time
	startCPU time.Duration
	took     []time.Duration
	// counts has each room's ticks.
	counts []int
	done   chan usage
}

// newSpan allocates all that recording needs.
func (l *tickLog) newSpan(length time.Duration) *tickSpan {
	const fastestRate = 128
	most := l.rooms * fastestRate * int(length/time.Second+2)
	return &tickSpan{length: length, took: make([]time.Duration, 0, most), counts: make([]int, l.rooms), done: make(chan usage, 1)}
}

func (l *tickLog) record(s *tickSpan) usage {
	l.mu.Lock()
	l.span = s
	l.mu.Unlock()
	u := <-s.done
	slices.Sort(s.took)
	u.Ticks, u.FewestTicks = len(s.took), slices.Min(s.counts)
	u.TickP99 = s.took[(99*u.Ticks+99)/100-1]
	return u
}

func (l *tickLog) observer(room int) func(took time.Duration) {
	return func(took time.Duration) {
		l.mu.Lock()
		defer l.mu.Unlock()
		switch s := l.span; {
		case s == nil:
		case s.start.IsZero():
			if room == 0 {
				s.start, s.startCPU = time.Now(), processCPU()
			}
		default:
			s.took = append(s.took, took)
			if s.counts[room]++; room == 0 && time.Since(s.start) >= s.length {
				l.span = nil
				s.done <- usage{Elapsed: time.Since(s.start), CPU: processCPU() - s.startCPU}
			}
		}
	}
}
