package udp

import (
	"net/netip"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
)

var epoch = time.Now()

// clock is the time that Paths and Queues count in.
func clock() time.Duration { return time.Since(epoch) }

// parcel is a datagram on its way through an impaired network.
type parcel struct {
	peer    netip.AddrPort
	data    []byte
	inbound bool
}

// hold keeps copies of datagrams until they are due, and reuses their buffers.
type hold struct {
	impair.Queue[parcel]
	limit int
	spare [][]byte
}

// admit sends p down path, keeps the copies that survive and returns how many found no room.
func (h *hold) admit(path *impair.Path, now time.Duration, p parcel) (overflow uint64) {
	arrivals, copies := path.Send(now, len(p.data))
	for _, at := range arrivals[:copies] {
		if h.Len() >= h.limit {
			overflow++
			continue
		}
		var buffer []byte
		if last := len(h.spare) - 1; last >= 0 {
			buffer, h.spare = h.spare[last], h.spare[:last]
		}
		h.Push(at, parcel{p.peer, append(buffer, p.data...), p.inbound})
	}
	return overflow
}

func (h *hold) recycle(buffer []byte) { h.spare = append(h.spare, buffer[:0]) }

// delayLine is a hold with a goroutine that delivers each parcel when it is due.
type delayLine struct {
	deliver func(parcel)
	idle    func() // called after a run of deliveries
	stop    chan struct{}
	courier sync.WaitGroup

	mu      sync.Mutex
	held    hold
	route   func(parcel) *impair.Path
	alarm   *time.Timer
	closing bool
}

func newDelayLine(limit int, route func(parcel) *impair.Path, deliver func(parcel), idle func()) *delayLine {
	l := &delayLine{
		deliver: deliver, idle: idle, stop: make(chan struct{}),
		held: hold{limit: limit}, route: route, alarm: time.NewTimer(0),
	}
	l.courier.Go(l.run)
	return l
}

// send copies p into the line, and returns how many copies it had to refuse.
func (l *delayLine) send(p parcel) (refused uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closing {
		return 1
	}
	now := clock()
	earliest, waiting := l.held.Next()
	refused = l.held.admit(l.route(p), now, p)
	if at, ok := l.held.Next(); ok && (!waiting || at < earliest) {
		l.alarm.Reset(at - now)
	}
	return refused
}

func (l *delayLine) run() {
	defer l.alarm.Stop()
	for {
		select {
		case <-l.alarm.C:
			l.deliverDue()
		case <-l.stop:
			l.deliverDue()
			return
		}
	}
}

func (l *delayLine) deliverDue() {
	l.mu.Lock()
	for l.held.Len() > 0 {
		at, _ := l.held.Next()
		if wait := at - clock(); wait > 0 && !l.closing {
			l.alarm.Reset(wait)
			break
		}
		p := l.held.Pop()
		l.mu.Unlock() // deliver may call send
		l.deliver(p)
		l.mu.Lock()
		l.held.recycle(p.data)
	}
	l.mu.Unlock()
	l.idle()
}

// close delivers all that is held, due or not, and waits for the goroutine.
func (l *delayLine) close() {
	l.mu.Lock()
	if !l.closing {
		l.closing = true
		close(l.stop)
	}
	l.mu.Unlock()
	l.courier.Wait()
}
