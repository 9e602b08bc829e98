package realtime

import (
	"context"
	"maps"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/secure"
)

// statsPatience is how long a room has to answer, before its last counters stand in.
const statsPatience = time.Second

// RoomStats is a core's counters and its driver's.
type RoomStats struct {
	driver.Stats
	Ticks, Skipped uint64
}

// add leaves out what is no running total.
func (s *RoomStats) add(other RoomStats) {
	s.Ticks += other.Ticks
	s.Skipped += other.Skipped
	s.Deferred += other.Deferred
	s.Refused += other.Refused
	s.Malformed += other.Malformed
	s.Excess += other.Excess
	s.Lost += other.Lost
}

func (r *Room) readStats() {
	stats := RoomStats{r.core.Stats(), r.ticks, r.skipped}
	stats.Excess += r.dropped
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stats = stats
}

func (r *Room) lastStats() RoomStats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stats
}

// HubStats counts what all transports and rooms have done, closed ones too.
type HubStats struct {
	driver.Traffic
	RoomStats
	Rooms      int
	Drops      secure.Drops
	Overflowed uint64
}

// Stats returns the counters, also after Close.
func (h *Hub) Stats() HubStats {
	ctx, cancel := context.WithTimeout(context.Background(), statsPatience)
	defer cancel()
	var asking sync.WaitGroup
	for _, r := range h.openRooms() {
		asking.Go(func() { _ = r.Do(ctx, r.readStats) })
	}
	asking.Wait()
	stats := HubStats{Traffic: h.acceptor.Traffic(), Overflowed: h.socket.Dropped()}
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	stats.Drops, stats.RoomStats, stats.Rooms = h.acceptor.Gate.Drops(), h.retired, len(h.rooms)
	for _, r := range slices.AppendSeq(slices.Collect(maps.Keys(h.ending)), maps.Values(h.rooms)) {
		own := r.lastStats()
		stats.add(own)
		stats.Connections += own.Connections
		stats.Players += own.Players
		stats.Entities += own.Entities
	}
	stats.Add(h.departed)
	for _, path := range h.conns {
		if path != nil {
			stats.Add(path.Traffic())
		}
	}
	return stats
}

// tickBounds are those of a histogram's buckets, in seconds.
var tickBounds = [...]float64{0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.066, 0.125, 0.25, 1}

type histogram struct {
	counts [len(tickBounds) + 1]atomic.Uint64
	sum    atomic.Int64
}

func (h *histogram) add(took time.Duration) {
	h.counts[sort.SearchFloat64s(tickBounds[:], took.Seconds())].Add(1)
	h.sum.Add(int64(took))
}

// TickTimes says how long after they were due ticks have ended: how many, the sum in seconds, and how many within each bound.
func (h *Hub) TickTimes() (count uint64, sum float64, within map[float64]uint64) {
	within = map[float64]uint64{}
	for i := range h.tickTimes.counts {
		if count += h.tickTimes.counts[i].Load(); i < len(tickBounds) {
			within[tickBounds[i]] = count
		}
	}
	return count, time.Duration(h.tickTimes.sum.Load()).Seconds(), within
}
