package enetcore

import (
	"container/heap"
	"math"
	"time"

	wire "github.com/tickwire/tickwire/compat/godot/internal/enetwire"
)

// Never is the Deadline of a Host with nothing to wait for.
const Never time.Duration = math.MaxInt64

// timers is a heap of all peers, by when each next needs attention.
type timers []*Peer

func (t timers) Len() int           { return len(t) }
func (t timers) Less(i, j int) bool { return t[i].due < t[j].due }
func (t timers) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].timer, t[j].timer = i, j
}

func (t *timers) Push(p any) {
	p.(*Peer).timer = len(*t)
	*t = append(*t, p.(*Peer))
}

func (t *timers) Pop() any {
	last := len(*t) - 1
	(*t)[last] = nil
	*t = (*t)[:last]
	return nil
}

func (t *timers) set(p *Peer, due time.Duration) {
	if due != Never {
		due = (due + timerGrain - 1) / timerGrain * timerGrain
	}
	if due != p.due {
		p.due = due
		heap.Fix(t, p.timer)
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
		p := h.timers[0]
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
