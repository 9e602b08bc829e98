package enetcore

import (
	"math"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// Never is the Deadline of a Host with nothing to wait for.
const Never time.Duration = math.MaxInt64

// timers is a heap of all peers, by when each next needs attention. Every message moves one twice,
// so the times lie in the heap itself, and it is four wide to touch few peers.
type timers []timer

type timer struct {
	due  time.Duration
	peer *Peer
}

const timersWidth = 4

func (t *timers) add(p *Peer) {
	p.timer = len(*t)
	*t = append(*t, timer{Never, p})
}

func (t *timers) remove(p *Peer) {
	n := len(*t) - 1
	last := (*t)[n]
	(*t)[n], *t = timer{}, (*t)[:n]
	if last.peer != p {
		t.settle(p.timer, last)
	}
}

func (t *timers) set(p *Peer, due time.Duration) {
	if due != Never {
		due = (due + timerGrain - 1) / timerGrain * timerGrain
	}
	if due != (*t)[p.timer].due {
		t.settle(p.timer, timer{due, p})
	}
}

// settle puts an entry where it belongs, starting from a vacant place.
func (t *timers) settle(i int, entry timer) {
	heap := *t
	for {
		from := (i - 1) / timersWidth
		if i == 0 || heap[from].due <= entry.due {
			from = i
			earliest := entry.due
			for child := i*timersWidth + 1; child <= (i+1)*timersWidth && child < len(heap); child++ {
				if heap[child].due < earliest {
					from, earliest = child, heap[child].due
				}
			}
		}
		if from == i {
			heap[i], entry.peer.timer = entry, i
			return
		}
		heap[i], heap[from].peer.timer = heap[from], i
		i = from
	}
}

// Deadline is when to call Advance next. It holds once Poll has returned nil.
func (h *Host) Deadline() time.Duration {
	if len(h.timers) == 0 {
		return Never
	}
	return h.timers[0].due
}

// Advance does what has fallen due.
func (h *Host) Advance(now time.Duration) {
	for h.Deadline() <= now {
		p := h.timers[0].peer
		h.timers.set(p, Never) // until Poll comes to it
		p.wake()
		switch {
		case p.state == leaving && now >= p.closeBy:
			p.end(nil)
		case p.state == draining && now >= p.closeBy:
			p.Fail(p.farewell, ErrTimeout)
		case p.state == connected && p.quiet() && now >= p.ackedAt+pingInterval:
			p.sendControl(wire.Command{Kind: wire.Ping})
		}
	}
}

func (p *Peer) quiet() bool { return p.flying.head == nil && p.queue.head == nil }

func (p *Peer) deadline() time.Duration {
	due := p.ackedAt + pingInterval
	if k := p.flying.head; k != nil {
		due = p.resendAt(k)
	}
	if p.state == draining || p.state == leaving {
		due = min(due, p.closeBy)
	}
	return due
}

// resendAt is when a command counts as lost: soon after a later one is acknowledged, and otherwise
// after a wait that doubles for as long as the peer is silent.
func (p *Peer) resendAt(k *packet) time.Duration {
	switch {
	case k.serial <= p.lostSerial:
		return k.sentAt
	case k.serial < p.ackedSerial:
		return k.sentAt + p.roundTrip + max(p.roundTrip/4, time.Millisecond)
	}
	wait := firstResend
	if p.measured {
		wait = p.roundTrip + max(4*p.jitter, resendMargin)
	}
	wait = max(wait, min(wait<<p.backoff, maxBackoff))
	return k.sentAt + min(wait, p.host.config.Timeout/4)
}

func (p *Peer) measure(sample time.Duration) {
	if !p.measured {
		p.roundTrip, p.jitter, p.measured = sample, sample/2, true
		return
	}
	miss := sample - p.roundTrip
	p.roundTrip += miss / 8
	p.jitter += (miss.Abs() - p.jitter) / 4
}

// stamp is the clock as the wire has it.
func stamp(t time.Duration) uint16 { return uint16(t / time.Millisecond) }
