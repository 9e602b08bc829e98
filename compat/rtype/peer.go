package rtype

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxLobbyBytes bounds all that a connection may send. A player needs 24.
	maxLobbyBytes = 4096
	// socketBuffer bounds what the kernel holds of a connection, each way.
	socketBuffer = 8 << 10

	// The ending is sent this often, since it may be lost, and so that a late Claim still gets it.
	farewells   = 30
	farewellGap = 100 * time.Millisecond
)

type timeouts struct {
	// idle is for a connection without a match: in the menu, in a lobby, or at the end screen.
	idle time.Duration
	// partial is for a hello that has begun, and write for a client that does not read.
	partial, write time.Duration
	// claim is for a player who is not heard after the launch. Closing tells them to join again.
	claim time.Duration
}

var defaultTimeouts = timeouts{idle: 30 * time.Minute, partial: 10 * time.Second, write: 5 * time.Second, claim: 30 * time.Second}

// peer is a connection to the lobby. Whatever it waits for, no room and no other peer does.
type peer struct {
	gateway *Gateway
	conn    *net.TCPConn
	addr    netip.Addr
	seated  atomic.Bool
	ctx     context.Context
	cancel  func()

	reads    chan []byte
	requests requests
}

func newPeer(ctx context.Context, g *Gateway, conn *net.TCPConn) *peer {
	p := &peer{gateway: g, conn: conn, addr: addrOf(conn.RemoteAddr()), reads: make(chan []byte)}
	p.ctx, p.cancel = context.WithCancel(ctx)
	_ = errors.Join(conn.SetReadBuffer(socketBuffer), conn.SetWriteBuffer(socketBuffer)) // the system's own bounds remain
	return p
}

func addrOf(addr net.Addr) netip.Addr {
	tcp, _ := addr.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap()
}

func (p *peer) hangUp() {
	p.cancel()
	_ = p.conn.Close() // it may be closed already
}

func (p *peer) run() {
	var reading sync.WaitGroup
	defer reading.Wait()
	defer p.hangUp()
	context.AfterFunc(p.ctx, p.hangUp)
	reading.Go(p.read)
	for {
		kind, ok := p.awaitHello()
		if !ok {
			return
		}
		ended, err := p.play(kind == Solo)
		if err != nil {
			p.refuse(err)
			continue
		}
		if ended { // closing would put "connection lost" over the end screen
			for idle := time.After(p.gateway.timeouts.idle); p.await(idle); {
				p.requests = requests{}
			}
		}
		return
	}
}

func (p *peer) read() {
	defer close(p.reads)
	for total := 0; ; {
		data := make([]byte, 512)
		n, err := p.conn.Read(data)
		if total += n; err != nil || total > maxLobbyBytes {
			return
		}
		select {
		case p.reads <- data[:n]:
		case <-p.ctx.Done():
			return
		}
	}
}

// await reports whether more has come.
func (p *peer) await(deadline <-chan time.Time) bool {
	select {
	case data, open := <-p.reads:
		p.requests.add(data)
		return open
	case <-deadline:
		return false
	}
}

func (p *peer) write(messages []byte) {
	if len(messages) == 0 {
		return
	}
	err := p.conn.SetWriteDeadline(time.Now().Add(p.gateway.timeouts.write))
	if err == nil {
		_, err = p.conn.Write(messages)
	}
	if err != nil {
		p.hangUp()
	}
}

func (p *peer) refuse(why error) {
	if why != nil && p.ctx.Err() == nil {
		p.gateway.warn("an R-Type client was refused", why)
	}
	p.write(Message{Code: Refused, ID: -1}.Append(nil, FromServer))
}

func (p *peer) awaitHello() (kind Code, ok bool) {
	var begun time.Time
	for idle := time.Now().Add(p.gateway.timeouts.idle); p.ctx.Err() == nil; {
		if kind, ok = p.requests.hello(); kind == Refused {
			p.refuse(nil)
			begun = time.Time{}
			continue
		} else if ok {
			return kind, true
		}
		deadline := idle
		if p.requests.partial() {
			if begun.IsZero() {
				begun = time.Now()
			}
			deadline = begun.Add(p.gateway.timeouts.partial)
		}
		if !p.await(time.After(time.Until(deadline))) {
			break
		}
	}
	return 0, false
}

// play reports whether the player has seen their match end. With an error they got no seat.
func (p *peer) play(solo bool) (ended bool, err error) {
	g := p.gateway
	p.seated.Store(true)
	defer p.seated.Store(false)
	// On the address that the client has reached, so that replies come from it on a machine that has several.
	socket, err := g.ports.open(addrOf(p.conn.LocalAddr()))
	if err != nil {
		return false, err
	}
	keys := &keyboard{peer: p.addr, former: g.ports.former(socket)}
	var reading sync.WaitGroup
	defer reading.Wait()
	defer func() { g.ports.close(socket, keys.player()) }()
	reading.Go(func() { readKeys(socket, keys) })

	seat, err := g.rooms.join(p.ctx, solo)
	if err != nil {
		return false, err
	}
	s := newSession(seat.Client, g.newPilot(seat.Client), keys, portOf(socket), func(datagram []byte, to netip.AddrPort) {
		_, _ = socket.WriteToUDPAddrPort(datagram, to) // a failure is a loss like any other
	})
	if ended = p.fly(s, seat); ended {
		s.farewell()
	}
	g.rooms.leave(seat)
	return ended && p.seeOff(s), nil
}

func readKeys(socket *net.UDPConn, keys *keyboard) {
	data := make([]byte, 2048) // on Windows, a datagram that does not fit is an error
	for {
		n, from, err := socket.ReadFromUDPAddrPort(data)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			keys.hear(from, data[:n])
		}
	}
}

// fly runs a session in step with its room, and reports whether the match has ended.
func (p *peer) fly(s *session, seat *seat) bool {
	idle := time.After(p.gateway.timeouts.idle)
	var stream []byte
	if seat.solo {
		s.wish(Classic)
	}
	for {
		for mode, ok := p.requests.launch(); ok; mode, ok = p.requests.launch() {
			s.wish(mode)
		}
		if s.steer(); seat.Poll() != nil {
			return false
		}
		if stream = s.step(stream[:0]); s.launches != 0 && !seat.launched {
			p.gateway.rooms.launch(seat)
			idle = time.After(p.gateway.timeouts.claim)
		}
		if p.write(stream); s.ending != nil {
			return true
		}
		select {
		case <-seat.Ready():
		case <-idle:
			if !s.keys.player().IsValid() {
				return false
			}
		case data, open := <-p.reads:
			if p.requests.add(data); !open {
				return false
			}
		}
	}
}

// seeOff repeats the ending, and reports whether the player has been sent it and is still there.
func (p *peer) seeOff(s *session) (told bool) {
	ticker := time.NewTicker(farewellGap)
	defer ticker.Stop()
	for sent := 0; sent < farewells; {
		select {
		case <-ticker.C:
			told, sent = s.farewell(), sent+1
		case _, open := <-p.reads:
			if !open {
				return false
			}
		}
	}
	return told
}
