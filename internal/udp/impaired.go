package udp

import (
	"net/netip"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/delay"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/mono"
)

const (
	// maxServerHeld bounds the datagrams in flight each way: a second's worth for 1,000 players at 60 Hz.
	maxServerHeld = 1 << 16
	// pathGeneration is how many peers a pathTable meets before it forgets those that stayed silent.
	pathGeneration = 1 << 14
)

type parcel = delay.Parcel[netip.AddrPort]

type impairedSocket struct {
	Socket
	outbound *delay.Line[netip.AddrPort]
	dropped  atomic.Uint64
	closed   atomic.Bool

	paths   pathTable // inbound
	inbound delay.Hold[netip.AddrPort]
	batch   []Datagram
}

// Impair puts s behind a bad network, with a separate path to and from each peer. c should pass
// Validate; if it is zero, s itself is returned. Closing the result sends what it still holds and
// closes s. Dropped does not count the losses that c asks for.
func Impair(s Socket, c impair.Conditions, seed uint64) Socket {
	if c == (impair.Conditions{}) {
		return s
	}
	w := s.NewWriter()
	paths := &pathTable{conditions: c, seed: seed}
	route := func(p parcel) *impair.Path { return paths.get(p.Peer) }
	deliver := func(p parcel) { w.Queue(p.Peer, copy(w.Buffer(), p.Data)) }
	return &impairedSocket{
		Socket:   s,
		outbound: delay.NewLine(maxServerHeld, route, deliver, w.Flush),
		paths:    pathTable{conditions: c, seed: ^seed},
		inbound:  delay.Hold[netip.AddrPort]{Limit: maxServerHeld},
	}
}

func (s *impairedSocket) Read() (batch []Datagram, more bool) {
	if s.closed.Load() {
		return nil, false
	}
	for _, d := range s.batch {
		s.inbound.Recycle(d.Data)
	}
	fresh, more := s.Socket.Read()
	now := mono.Now()
	for _, d := range fresh {
		s.dropped.Add(s.inbound.Admit(s.paths.get(d.From), max(0, now-d.Age), parcel{Peer: d.From, Data: d.Data}))
	}

	s.batch = s.batch[:0]
	for len(s.batch) < batchSize {
		at, ok := s.inbound.Next()
		if !ok || at > now {
			return s.batch, more
		}
		p := s.inbound.Pop()
		s.batch = append(s.batch, Datagram{From: p.Peer, Data: p.Data, Age: now - at})
	}
	return s.batch, true
}

func (s *impairedSocket) NewWriter() Writer { return &impairedWriter{socket: s} }
func (s *impairedSocket) Dropped() uint64   { return s.Socket.Dropped() + s.dropped.Load() }

func (s *impairedSocket) Close() error {
	s.closed.Store(true)
	s.outbound.Close()
	return s.Socket.Close()
}

type impairedWriter struct {
	scratch
	socket *impairedSocket
}

func (w *impairedWriter) Queue(to netip.AddrPort, n int) {
	if !sendable(to, n) {
		w.socket.dropped.Add(1)
		return
	}
	w.socket.dropped.Add(w.socket.outbound.Send(parcel{Peer: to, Data: w.scratch[:n]}))
}

func (w *impairedWriter) Flush() {}

// pathTable keeps two generations of paths, so forged addresses can neither grow it without bound
// nor easily push out a peer that keeps talking.
type pathTable struct {
	conditions    impair.Conditions
	seed          uint64
	recent, older map[netip.AddrPort]*impair.Path
}

func (t *pathTable) get(peer netip.AddrPort) *impair.Path {
	path := t.recent[peer]
	if path != nil {
		return path
	}
	if path = t.older[peer]; path == nil {
		// Seeds follow the order of meeting, as ports differ from run to run. The stride keeps them
		// apart from those of clients that count up from the same number.
		t.seed += 1 << 32
		path = impair.NewPath(t.conditions, t.seed)
	}
	if t.recent == nil || len(t.recent) == pathGeneration {
		t.recent, t.older = map[netip.AddrPort]*impair.Path{}, t.recent
	}
	t.recent[peer] = path
	return path
}
