// Package delay puts package impair's bad networks on the real clock.
package delay

import (
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/mono"
)

// Parcel is a datagram on its way through an impaired network.
type Parcel[P any] struct {
	Peer    P
	Data    []byte
	Inbound bool
}

// Hold keeps copies of datagrams until they are due, and reuses their buffers.
type Hold[P any] struct {
	impair.Queue[Parcel[P]]
	Limit int
	spare [][]byte
}

// Admit sends p down path, keeps the copies that survive and returns how many found no room.
func (h *Hold[P]) Admit(path *impair.Path, now time.Duration, p Parcel[P]) (overflow uint64) {
	arrivals, copies := path.Send(now, len(p.Data))
	for _, at := range arrivals[:copies] {
		if h.Len() >= h.Limit {
			overflow++
			continue
		}
		var buffer []byte
		if last := len(h.spare) - 1; last >= 0 {
			buffer, h.spare = h.spare[last], h.spare[:last]
		}
		h.Push(at, Parcel[P]{p.Peer, append(buffer, p.Data...), p.Inbound})
	}
	return overflow
}

// Recycle takes back the buffer of a parcel that has been delivered.
func (h *Hold[P]) Recycle(buffer []byte) { h.spare = append(h.spare, buffer[:0]) }

// Line is a Hold with a goroutine that delivers each parcel when it is due.
type Line[P any] struct {
	deliver func(Parcel[P])
	idle    func()
	stop    chan struct{}
	courier sync.WaitGroup

	mu      sync.Mutex
	held    Hold[P]
	route   func(Parcel[P]) *impair.Path
	alarm   *time.Timer
	closing bool
}

// NewLine starts a line that holds so many parcels. It calls idle after each run of deliveries.
func NewLine[P any](limit int, route func(Parcel[P]) *impair.Path, deliver func(Parcel[P]), idle func()) *Line[P] {
	l := &Line[P]{
		deliver: deliver, idle: idle, stop: make(chan struct{}),
		held: Hold[P]{Limit: limit}, route: route, alarm: time.NewTimer(0),
	}
	l.courier.Go(l.run)
	return l
}

// Send copies p into the line, and returns how many copies it had to refuse.
func (l *Line[P]) Send(p Parcel[P]) (refused uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closing {
		return 1
	}
	now := mono.Now()
	earliest, waiting := l.held.Next()
	refused = l.held.Admit(l.route(p), now, p)
	if at, ok := l.held.Next(); ok && (!waiting || at < earliest) {
		l.alarm.Reset(at - now)
	}
	return refused
}

func (l *Line[P]) run() {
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

func (l *Line[P]) deliverDue() {
	l.mu.Lock()
	for l.held.Len() > 0 {
		at, _ := l.held.Next()
		if wait := at - mono.Now(); wait > 0 && !l.closing {
			l.alarm.Reset(wait)
			break
		}
		p := l.held.Pop()
		l.mu.Unlock() // deliver may call Send
		l.deliver(p)
		l.mu.Lock()
		l.held.Recycle(p.Data)
	}
	l.mu.Unlock()
	l.idle()
}

// Close delivers all that is held, due or not, and waits for the goroutine.
func (l *Line[P]) Close() {
	l.mu.Lock()
	if !l.closing {
		l.closing = true
		close(l.stop)
	}
	l.mu.Unlock()
	l.courier.Wait()
}
