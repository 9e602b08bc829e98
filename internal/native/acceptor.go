// Package native is the UDP transport without its socket: it joins the secure
// layer's sessions to a core's connections. Real sockets and the simulator
// both run it.
package native

import (
	"net/netip"
	"sync"
	"sync/atomic"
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

// Room is a core, or a queue that leads to one.
type Room interface {
	Connect(now time.Duration, claim driver.Claim, path driver.Path) driver.Conn
	Receive(from driver.Conn, at time.Duration, packet []byte)
}

// Acceptor is the server's end. Its paths and passes may be used while it receives.
type Acceptor struct {
	// Route finds a room, and its outlet for each worker, or returns nil.
	Route func(room string) (Room, []Outlet)
	// Replies takes the datagrams of handshakes.
	Replies Outlet
	// Tap, if set, sees each packet for a player before it is encrypted.
	Tap func(player string, packet []byte)

	// Mutex guards the rest. A driver whose rooms run on their own holds it to call
	// Receive or use the Gate.
	sync.Mutex
	Gate   *secure.Gate
	closed driver.Traffic
	paths  map[*serverPath]struct{}
}

// Traffic returns the totals of all connections, past and present.
func (a *Acceptor) Traffic() driver.Traffic {
	a.Lock()
	defer a.Unlock()
	total := a.closed
	for p := range a.paths {
		total.Add(p.traffic())
	}
	return total
}

// Receive takes a datagram that arrived at the given time, and decrypts it in place.
func (a *Acceptor) Receive(at time.Duration, from netip.AddrPort, datagram []byte) {
	result := a.Gate.Receive(at, from, datagram)
	if result.Reply != nil {
		a.Replies.Queue(from, copy(a.Replies.Buffer(), result.Reply))
	}
	session := result.Session
	if session == nil {
		return
	}
	if result.Opened {
		p := &serverPath{acceptor: a, session: session}
		if p.room, p.outlets = a.Route(session.Claims.Room); p.room == nil {
			a.Gate.Close(session) // it has closed during the handshake
			return
		}
		if a.paths == nil {
			a.paths = map[*serverPath]struct{}{}
		}
		session.User, a.paths[p] = p, struct{}{}
		p.conn = p.room.Connect(at, a.Claim(session.Claims, session.Resumes), p)
	}
	p := session.User.(*serverPath)
	p.in.add(len(datagram))
	p.room.Receive(p.conn, at, result.Payload)
}

// Claim is what a core is told of a connection that the Gate has admitted.
func (a *Acceptor) Claim(claims secure.Claims, resumes *secure.Pass) driver.Claim {
	claim := driver.Claim{Player: claims.Player, Room: claims.Room, Issue: func() driver.Pass {
		a.Lock()
		defer a.Unlock()
		issued, err := a.Gate.Issue(claims)
		if err != nil {
			return nil
		}
		return pass{a, issued}
	}}
	if resumes != nil {
		claim.Resumes = pass{a, resumes}
	}
	return claim
}

type pass struct {
	acceptor *Acceptor
	issued   *secure.Pass
}

func (p pass) Text() string { return p.issued.Ticket.String() }

func (p pass) Revoke() {
	p.acceptor.Lock()
	defer p.acceptor.Unlock()
	p.acceptor.Gate.Revoke(p.issued)
}

// flow counts one direction.
type flow struct{ packets, bytes atomic.Uint64 }

func (f *flow) add(bytes int) {
	f.packets.Add(1)
	f.bytes.Add(uint64(bytes))
}

type serverPath struct {
	acceptor *Acceptor
	session  *secure.Session
	room     Room
	conn     driver.Conn
	outlets  []Outlet
	in, out  flow
}

func (p *serverPath) traffic() driver.Traffic {
	return driver.Traffic{
		PacketsIn: p.in.packets.Load(), BytesIn: p.in.bytes.Load(), PacketsOut: p.out.packets.Load(), BytesOut: p.out.bytes.Load(),
	}
}

func (p *serverPath) Medium() driver.Medium {
	return driver.Medium{Transport: driver.UDP, MaxPacket: secure.MaxPayload, Overhead: networkOverhead + secure.ServerHeader + secure.TagSize}
}

func (p *serverPath) Send(worker int, packet []byte) {
	if p.acceptor.Tap != nil {
		p.acceptor.Tap(p.session.Claims.Player, packet)
	}
	out := p.outlets[worker]
	buf := out.Buffer()
	// A session that has used all its nonces goes silent, and so times out.
	if n, to := p.session.Seal(buf, copy(buf[secure.ServerHeader:], packet)); n > 0 {
		out.Queue(to, n)
		p.out.add(n)
	}
}

// Addr returns where the client is.
func (p *serverPath) Addr() netip.AddrPort { return p.session.Addr() }

func (p *serverPath) Bytes() (in, out uint64) { return p.in.bytes.Load(), p.out.bytes.Load() }

func (p *serverPath) Close() {
	a := p.acceptor
	a.Lock()
	defer a.Unlock()
	a.Gate.Close(p.session)
	a.closed.Add(p.traffic())
	delete(a.paths, p)
}
