// Package native is the UDP transport without its socket: it joins the secure
// layer's sessions to a core's connections. Real sockets and the simulator
// both run it.
package native

import (
	"net/netip"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/secure"
)

// networkOverhead is the size of an IPv4 and a UDP header.
const networkOverhead = 28

// Outlet takes one worker's datagrams.
type Outlet interface {
	// Buffer returns room for a datagram, and Queue sends the first n bytes of it.
	Buffer() []byte
	Queue(to netip.AddrPort, n int)
}

// Acceptor is the server's end. One goroutine at a time uses it, and never
// while the core is sending.
type Acceptor struct {
	Gate *secure.Gate
	Core driver.Server
	// Outlets has one for each worker.
	Outlets []Outlet
	// Tap, if set, sees each packet for a player before it is encrypted.
	Tap func(player string, packet []byte)

	closed Traffic
	paths  map[*serverPath]struct{}
}

// Traffic counts datagrams and their bytes.
type Traffic struct{ PacketsIn, PacketsOut, BytesIn, BytesOut uint64 }

func (t *Traffic) add(other Traffic) {
	t.PacketsIn += other.PacketsIn
	t.PacketsOut += other.PacketsOut
	t.BytesIn += other.BytesIn
	t.BytesOut += other.BytesOut
}

// Traffic returns the totals of all connections, past and present.
func (a *Acceptor) Traffic() Traffic {
	total := a.closed
	for p := range a.paths {
		total.add(p.traffic)
	}
	return total
}

// Receive takes a datagram that arrived at the given time, and decrypts it in place.
func (a *Acceptor) Receive(at time.Duration, from netip.AddrPort, datagram []byte) {
	result := a.Gate.Receive(at, from, datagram)
	if result.Reply != nil {
		out := a.Outlets[0]
		out.Queue(from, copy(out.Buffer(), result.Reply))
	}
	session := result.Session
	if session == nil {
		return
	}
	if result.Opened {
		p := &serverPath{acceptor: a, session: session}
		if a.paths == nil {
			a.paths = map[*serverPath]struct{}{}
		}
		session.User, a.paths[p] = p, struct{}{}
		p.conn = a.Core.Connect(at, session.Claims.Player, session.Claims.Room, p)
	}
	p := session.User.(*serverPath)
	p.traffic.PacketsIn++
	p.traffic.BytesIn += uint64(len(datagram))
	a.Core.Receive(p.conn, at, result.Payload)
}

type serverPath struct {
	acceptor *Acceptor
	session  *secure.Session
	conn     driver.Conn
	traffic  Traffic
}

func (p *serverPath) Size() (maxPacket, overhead int) {
	return secure.MaxPayload, networkOverhead + secure.ServerHeader + secure.TagSize
}

func (p *serverPath) Send(worker int, packet []byte) {
	if p.acceptor.Tap != nil {
		p.acceptor.Tap(p.session.Claims.Player, packet)
	}
	out := p.acceptor.Outlets[worker]
	buf := out.Buffer()
	// A session that has used all its nonces goes silent, and so times out.
	if n := p.session.Seal(buf, copy(buf[secure.ServerHeader:], packet)); n > 0 {
		out.Queue(p.session.Addr(), n)
		p.traffic.PacketsOut++
		p.traffic.BytesOut += uint64(n)
	}
}

// Addr returns where the client is.
func (p *serverPath) Addr() netip.AddrPort { return p.session.Addr() }

func (p *serverPath) Bytes() (in, out uint64) { return p.traffic.BytesIn, p.traffic.BytesOut }

func (p *serverPath) Close() {
	p.acceptor.Gate.Close(p.session)
	p.acceptor.closed.add(p.traffic)
	delete(p.acceptor.paths, p)
}
