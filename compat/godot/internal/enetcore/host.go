// Package enetcore is ENet 1.3 without a socket, a clock or a goroutine. Datagrams go in through
// [Host.Receive] and time through [Host.Advance]; datagrams come out of [Host.Poll], and what the
// application should know out of [Host.Events]. Nothing here is safe for concurrent use.
package enetcore

import (
	"maps"
	"net/netip"
	"slices"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// Config has the meanings that package enet gives, and no defaults.
type Config struct {
	Listening           bool
	Channels            int
	UnreliableFragments bool
	Timeout             time.Duration

	MaxPeers, MaxHandshakes, MaxMessage, MaxQueue, MaxMemory int
}

// Mode is a kind of delivery.
type Mode uint8

// The modes, as in package enet.
const (
	Reliable Mode = iota
	Ordered
	Unsequenced
)

// EventKind says which fields of an Event are set.
type EventKind uint8

// The kinds of Event.
const (
	Requested EventKind = iota // Request, to be given to Accept or Refuse
	Connected                  // Peer
	Received                   // Peer, Channel, Mode and Data
	Ended                      // Peer and Err; also when Connect fails
	Warned                     // Err, which is a *Warning
)

// Event is something that the application should know.
type Event struct {
	Kind    EventKind
	Channel uint8
	Mode    Mode
	Peer    *Peer
	Request *Request
	Data    []byte
	Err     error
}

// address names a connection by both its remote end and a number, our slot or the connect id. So
// slots are not a scarce thing that forged requests could use up.
type address struct {
	remote netip.AddrPort
	number uint32
}

// reply is a datagram that is sent once and belongs to no Peer.
type reply struct {
	to   netip.AddrPort
	size int
	data [48]byte
}

// Host is one end of any number of connections.
type Host struct {
	config     Config
	peers      map[address]*Peer // by slot
	handshakes handshakes
	timers     timers
	ready      ring[*Peer] // those that may have something to send
	replies    ring[reply]
	memory     int // charged to all peers

	events, shown []Event
	lent, onLoan  []*packet // what the Data of events and of shown points into
	quietUntil    [2]time.Duration
}

// NewHost returns a Host with no connections.
func NewHost(config Config) *Host {
	return &Host{config: config, peers: map[address]*Peer{}, handshakes: newHandshakes()}
}

// Peers lists the connections, in no order.
func (h *Host) Peers() []*Peer { return slices.Collect(maps.Values(h.peers)) }

// Idle reports whether there are no connections.
func (h *Host) Idle() bool { return len(h.peers) == 0 }

// StopListening refuses all who are not yet connected.
func (h *Host) StopListening() { h.config.MaxPeers = 0 }

// Receive takes a datagram, which must stay as it is until its events have been handled.
func (h *Host) Receive(now time.Duration, from netip.AddrPort, datagram []byte) {
	header, at, err := wire.DecodeHeader(datagram)
	if err != nil {
		return
	}
	if header.Slot == wire.NoSlot {
		h.receiveRequest(now, from, header, datagram, at)
		return
	}
	slot := address{from, uint32(header.Slot)}
	p := h.peers[slot]
	if p == nil {
		if p = h.finishHandshake(now, slot, header, datagram, at); p == nil {
			return
		}
	}
	if p.state == connecting || header.Session == p.sessionIn {
		p.receive(now, header, datagram, at)
		h.shed()
	}
}

// Poll writes the next datagram to be sent into a buffer of at least [MTU] bytes. It returns nil when
// there is none.
func (h *Host) Poll(now time.Duration, buffer []byte) (datagram []byte, to netip.AddrPort) {
	if h.replies.len() > 0 {
		r := h.replies.pop()
		return append(buffer[:0], r.data[:r.size]...), r.to
	}
	for h.ready.len() > 0 {
		p := h.ready.pop()
		if p.ready = false; p.state == ended {
			continue
		}
		datagram, full := p.compose(now, buffer)
		switch {
		case p.state == ended:
			return h.Poll(now, buffer) // for its farewell
		case full:
			p.wake() // behind the others, so that a long message delays no one else
		default:
			h.timers.set(p, p.deadline())
		}
		if datagram != nil {
			return datagram, p.addr
		}
	}
	return nil, to
}

// Events returns what has happened since the last call, and takes back what that call returned.
func (h *Host) Events() []Event {
	for _, k := range h.onLoan {
		k.free()
	}
	clear(h.onLoan)
	clear(h.shown)
	h.events, h.shown = h.shown[:0], h.events
	h.lent, h.onLoan = h.onLoan[:0], h.lent
	return h.shown
}

// HasEvents reports whether Events would return any.
func (h *Host) HasEvents() bool { return len(h.events) > 0 }

func (h *Host) reply(to netip.AddrPort, header wire.Header, c wire.Command) {
	if h.replies.len() < maxReplies+h.config.MaxPeers+len(h.peers) {
		r := reply{to: to}
		r.size = len(c.Append(header.Append(r.data[:0])))
		h.replies.push(r)
	}
}

// warn limits ErrCompressed apart from the rest, so that noise cannot hide it.
func (h *Host) warn(now time.Duration, from netip.AddrPort, err error) {
	quietUntil := &h.quietUntil[0]
	if err == ErrCompressed { //nolint:errorlint // it is never wrapped here
		quietUntil = &h.quietUntil[1]
	}
	if now >= *quietUntil {
		*quietUntil = now + warningInterval
		h.events = append(h.events, Event{Kind: Warned, Err: &Warning{from, err}})
	}
}

// shed drops the peers that use the most until all fit in MaxMemory.
func (h *Host) shed() {
	for h.memory > h.config.MaxMemory {
		worst := h.timers[0].peer
		for _, t := range h.timers {
			if p := t.peer; p.queued+p.held > worst.queued+worst.held {
				worst = p
			}
		}
		worst.Fail(0, ErrMemory)
	}
}
