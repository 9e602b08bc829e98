// Package realtime runs cores on real sockets and the real clock. It holds all
// of the engine's goroutines.
package realtime

import (
	"crypto/rand"
	"errors"
	"runtime"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/timer"
	"github.com/tickwire/tickwire/internal/udp"
)

const (
	// The socket is drained at each tick, and between ticks only if they are
	// over maxDrainGap apart or its buffer might overflow.
	maxDrainGap = 40 * time.Millisecond
	minDrainGap = time.Millisecond
	// If draining takes over this share of a period, it starts that long before
	// the tick. That costs a wake-up, and ends the tick sooner.
	earlyShare = 16
	// maxCatchUp is how far behind the ticks may fall before some are skipped.
	maxCatchUp = 250 * time.Millisecond
	// shutdownTime bounds the ticks that tell clients of a shutdown.
	shutdownTime = 2 * time.Second
)

var epoch = time.Now()

// Now returns the monotonic time that cores are given.
func Now() time.Duration { return time.Since(epoch) + time.Second }

// Server ticks a core behind a UDP socket. One goroutine wakes once a tick,
// drains the socket, steps and sends; nothing wakes for a packet.
type Server struct {
	core     driver.Server
	socket   udp.Socket
	acceptor native.Acceptor
	pool     *pool
	timer    *timer.Timer
	observe  func(took time.Duration)
	calls    chan func()
	local    chan localPacket
	done     chan struct{}

	ticks, skipped uint64
	drainedAt      time.Duration
	drainGap       time.Duration
	// read is the time spent draining since the last tick, and reading its mean.
	read, reading time.Duration
	stopAt        time.Duration
}

// Stats is a core's counters and its transport's.
type Stats struct {
	driver.Stats
	native.Traffic
	Drops          secure.Drops
	Overflowed     uint64
	Ticks, Skipped uint64
}

// Serve starts ticking, and takes charge of the socket unless it fails. It calls
// observe, if set, with how long after it was due each tick ended.
func Serve(core driver.Server, socket udp.Socket, key secure.Key, observe func(time.Duration)) (*Server, error) {
	gate, gateErr := secure.NewGate(secure.GateConfig{Key: key, Rand: rand.Reader, Clock: time.Now})
	if gateErr != nil {
		return nil, gateErr
	}
	t, err := timer.New()
	if err != nil {
		return nil, err
	}
	s := &Server{
		core: core, socket: socket, acceptor: native.Acceptor{Gate: gate, Core: core},
		pool: newPool(socket, runtime.GOMAXPROCS(0), core.Period()), timer: t, observe: observe,
		calls: make(chan func()), local: make(chan localPacket, maxLocalPackets),
		done: make(chan struct{}), drainedAt: Now(), drainGap: maxDrainGap,
	}
	for _, w := range s.pool.writers {
		s.acceptor.Outlets = append(s.acceptor.Outlets, w)
	}
	go s.run()
	return s, nil
}

func (s *Server) run() {
	defer close(s.done)
	period := s.core.Period()
	for due := Now(); ; {
		wake := min(due, s.drainedAt+s.drainGap)
		if s.reading > period/earlyShare && s.drainedAt < due-s.reading {
			wake = min(wake, due-s.reading)
		}
		s.timer.Sleep(wake - Now())
		s.drain(period)
		s.answerCalls()
		now := Now()
		if now < due {
			continue
		}
		if behind := now - due; behind > max(maxCatchUp, period) {
			s.skipped += uint64(behind / period)
			due += behind / period * period
		}
		s.reading, s.read = min(s.reading+(s.read-s.reading)/8, period/3), 0
		s.acceptor.Gate.Expire(now)
		s.core.Tick(now, s.pool)
		if s.ticks++; s.observe != nil {
			s.observe(Now() - due)
		}
		if due += period; s.stopAt != 0 && (now > s.stopAt || s.core.Stats().Connections == 0) {
			return
		}
	}
}

// drain reads what has arrived. Under a flood it stops after a share of the
// period, so that the tick still runs.
func (s *Server) drain(period time.Duration) {
	start, count := Now(), 0
	for now, more := start, true; more && now-start < period/3; {
		var batch []udp.Datagram
		batch, more = s.socket.Read()
		now = Now()
		for i := range batch {
			s.acceptor.Receive(max(now-batch[i].Age, 0), batch[i].From, batch[i].Data)
		}
		count += len(batch)
	}
	s.pool.writers[0].Flush()
	for range len(s.local) {
		p := <-s.local
		s.core.Receive(p.conn, p.at, p.data)
	}
	// Aim to find the buffer a quarter full, and relax slowly after a burst.
	wanted := (start - s.drainedAt) * time.Duration(s.socket.Capacity()) / time.Duration(4*count+1)
	s.drainGap = min(max(wanted, minDrainGap), s.drainGap+s.drainGap/8, maxDrainGap)
	s.drainedAt, s.read = start, s.read+Now()-start
}

func (s *Server) answerCalls() {
	// A bound keeps a stream of callers from holding up the tick.
	for range 256 {
		select {
		case call := <-s.calls:
			call()
		default:
			return
		}
	}
}

// ErrClosed means that the server has stopped.
var ErrClosed = errors.New("the server is closed")

// Do runs a function between two ticks, and waits for it.
func (s *Server) Do(call func()) error {
	finished := make(chan struct{})
	select {
	case s.calls <- func() { defer close(finished); call() }:
		<-finished
		return nil
	case <-s.done:
		return ErrClosed
	}
}

// Stats returns the counters, also after Close.
func (s *Server) Stats() (stats Stats) {
	read := func() {
		stats = Stats{s.core.Stats(), s.acceptor.Traffic(), s.acceptor.Gate.Drops(), s.socket.Dropped(), s.ticks, s.skipped}
	}
	if s.Do(read) != nil {
		read()
	}
	return stats
}

// Close tells the clients, and then stops. Call it once.
func (s *Server) Close() error {
	// If the game has ended the goroutine, as a test's Fatal does, the rest is still to release.
	err := s.Do(func() {
		s.stopAt = Now() + shutdownTime
		s.core.Shutdown(Now())
	})
	<-s.done
	s.timer.Stop()
	s.pool.stop()
	return errors.Join(err, s.socket.Close())
}
