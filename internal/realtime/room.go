package realtime

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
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
	// maxPosted bounds the bytes behind the calls that wait for a room.
	maxPosted = 4 << 20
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

	// wakes tells the hub's watch that it is not stuck, and missed counts the looks at which it has stayed at seen.
	wakes  atomic.Uint64
	seen   uint64
	missed int
	done   chan struct{}
	err    error

	mu          sync.Mutex
	posted      []func()
	postedBytes int
	stats       RoomStats // as last read

	ticks, skipped, dropped uint64
	firstDue, drainedAt     time.Duration
	// read is the time spent draining since the last tick, and reading its mean.
	read, reading time.Duration
	stopAt        time.Duration
}

// Open starts ticking a core, for the tickets that name a room. It calls observe,
// if set, with how long after it was due each tick ended.
func (h *Hub) Open(name string, core driver.Server, observe func(time.Duration)) (*Room, error) {
	h.acceptor.Lock()
	defer h.acceptor.Unlock()
	switch {
	case h.closed:
		return nil, ErrClosed
	case h.rooms[name] != nil:
		return nil, fmt.Errorf("the server already has a room named %q", name)
	}
	t, err := timer.New()
	if err != nil {
		return nil, err
	}
	r := &Room{
		hub: h, name: name, core: core, pool: newPool(&h.writers, runtime.GOMAXPROCS(0), core.Period()), timer: t, observe: observe,
		calls: make(chan func()), done: make(chan struct{}), drainedAt: mono.Now(),
	}
	for i := range r.pool.outlets {
		r.outlets = append(r.outlets, &r.pool.outlets[i])
	}
	// Rooms that tick at once would wait for each other. Steps of the golden ratio spread any number evenly.
	const golden = 0.618033988749895
	period := core.Period()
	h.phase = math.Mod(h.phase+golden, 1)
	if r.firstDue = r.drainedAt; len(h.rooms) > 0 {
		r.firstDue += (time.Duration(h.phase*float64(period)) + period - r.drainedAt%period) % period
	}
	h.rooms[name] = r
	h.ticking.Store(int32(len(h.rooms)))
	go r.guard()
	return r, nil
}

func (r *Room) run() {
	period := r.core.Period()
	for due := r.firstDue; !r.pool.abandoned(); r.wakes.Add(1) {
		wake := min(due, r.drainedAt+r.hub.roomGap(period))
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
		r.ticks++
		took := mono.Now() - due
		if r.hub.tickTimes.add(took); r.observe != nil {
			r.observe(took)
		}
		if due += period; r.stopAt != 0 && (now > r.stopAt || r.core.Stats().Connections == 0) {
			r.readStats()
			return
		}
	}
}

func (r *Room) answerCalls() {
	r.mu.Lock()
	posted := r.posted
	r.posted, r.postedBytes = nil, 0
	r.mu.Unlock()
	for _, call := range posted {
		call()
	}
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

// Do runs a function between two ticks, and waits for it. The context bounds only the wait
// for its turn. After an error it may be running still, in a room that has been abandoned.
func (r *Room) Do(ctx context.Context, call func()) error {
	finished := make(chan struct{})
	select {
	case r.calls <- func() { call(); close(finished) }:
	case <-r.done:
		return r.closedError()
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-finished:
	case <-r.done:
	}
	select {
	case <-finished:
		return nil
	default:
		return r.closedError()
	}
}

func (r *Room) closedError() error { return errors.Join(ErrClosed, r.err) }

// Post is Do that does not wait. It reports false if calls that hold too many bytes are waiting.
func (r *Room) Post(bytes int, call func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.postedBytes > maxPosted {
		return false
	}
	r.posted, r.postedBytes = append(r.posted, call), r.postedBytes+bytes+packetCost
	return true
}

// Stop tells the clients why, sees them off, and returns once the room has left the hub.
func (r *Room) Stop(why driver.Farewell) {
	// It fails only if the room has stopped.
	_ = r.Do(context.Background(), func() {
		r.stopAt = mono.Now() + shutdownTime
		r.core.Shutdown(mono.Now(), why)
	})
	<-r.done
}

// Done is closed once the room has left the hub.
func (r *Room) Done() <-chan struct{} { return r.done }

// Err returns, after Done, a [*Panic] or [ErrStuck] if that was the cause.
func (r *Room) Err() error { return r.err }
