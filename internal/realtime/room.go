package realtime

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/timer"
)

const (
	// If draining takes over this share of a period, it starts that long before
	// the tick. That costs a wake-up, and ends the tick sooner.
	earlyShare = 16
	// maxCatchUp is how far behind the ticks may fall before some are skipped.
	maxCatchUp = 250 * time.Millisecond
	// shutdownTime bounds the ticks that tell clients of a shutdown.
	shutdownTime = 2 * time.Second
)

// Room ticks a core. Its goroutine wakes once a tick, takes what has arrived, steps and sends.
type Room struct {
	hub     *Hub
	name    string
	core    driver.Server
	inbox   inbox
	pool    *pool
	outlets []native.Outlet
	timer   *timer.Timer
	observe func(took time.Duration)
	calls   chan func()
	done    chan struct{}

	ticks, skipped, dropped uint64
	drainedAt               time.Duration
	// read is the time spent draining since the last tick, and reading its mean.
	read, reading time.Duration
	stopAt        time.Duration
}

// RoomStats is a core's counters and its driver's.
type RoomStats struct {
	driver.Stats
	Ticks, Skipped uint64
}

// Open starts ticking a core, for the tickets that name a room. It calls observe,
// if set, with how long after it was due each tick ended.
func (h *Hub) Open(name string, core driver.Server, observe func(time.Duration)) (*Room, error) {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	switch {
	case h.closed:
		return nil, ErrClosed
	case slices.ContainsFunc(h.rooms, func(r *Room) bool { return r.name == name }):
		return nil, fmt.Errorf("the server already has a room named %q", name)
	}
	t, err := timer.New()
	if err != nil {
		return nil, err
	}
	r := &Room{
		hub: h, name: name, core: core, pool: newPool(h.socket, runtime.GOMAXPROCS(0), core.Period()), timer: t, observe: observe,
		calls: make(chan func()), done: make(chan struct{}), drainedAt: mono.Now(),
	}
	for _, w := range r.pool.writers {
		r.outlets = append(r.outlets, w)
	}
	h.rooms = append(h.rooms, r)
	go r.run()
	return r, nil
}

func (r *Room) run() {
	defer close(r.done)
	period := r.core.Period()
	for due := mono.Now(); ; {
		wake := min(due, r.drainedAt+r.hub.gap())
		if r.reading > period/earlyShare && r.drainedAt < due-r.reading {
			wake = min(wake, due-r.reading)
		}
		r.timer.Sleep(wake - mono.Now())
		r.drainedAt = mono.Now()
		r.hub.drain(r.drainedAt + period/3)
		r.dropped = r.inbox.deliver(r.core)
		r.read += mono.Now() - r.drainedAt
		r.answerCalls()
		now := mono.Now()
		if now < due {
			continue
		}
		if behind := now - due; behind > max(maxCatchUp, period) {
			r.skipped += uint64(behind / period)
			due += behind / period * period
		}
		r.reading, r.read = min(r.reading+(r.read-r.reading)/8, period/3), 0
		r.core.Tick(now, r.pool)
		if r.ticks++; r.observe != nil {
			r.observe(mono.Now() - due)
		}
		if due += period; r.stopAt != 0 && (now > r.stopAt || r.core.Stats().Connections == 0) {
			return
		}
	}
}

func (r *Room) answerCalls() {
	// A bound keeps a stream of callers from holding up the tick.
	for range 256 {
		select {
		case call := <-r.calls:
			call()
		default:
			return
		}
	}
}

// Do runs a function between two ticks, and waits for it.
func (r *Room) Do(call func()) error {
	finished := make(chan struct{})
	select {
	case r.calls <- func() { defer close(finished); call() }:
		<-finished
		return nil
	case <-r.done:
		return ErrClosed
	}
}

// Stats returns the counters, also after the hub has closed.
func (r *Room) Stats() (stats RoomStats) {
	read := func() {
		stats = RoomStats{r.core.Stats(), r.ticks, r.skipped}
		stats.Excess += r.dropped
	}
	if r.Do(read) != nil {
		read()
	}
	return stats
}

// shutDown fails if the game has ended the goroutine, as a test's Fatal does.
func (r *Room) shutDown() error {
	return r.Do(func() {
		r.stopAt = mono.Now() + shutdownTime
		r.core.Shutdown(mono.Now())
	})
}

func (r *Room) wait() {
	<-r.done
	r.timer.Stop()
	r.pool.stop()
}
