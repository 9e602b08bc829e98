package ryzom

import (
	"log/slog"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
	"github.com/tickwire/tickwire/internal/udp"
)

var silent = slog.New(slog.DiscardHandler)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A rig steps a server in virtual time. It is also the server's socket, so no datagram leaves the process.
type rig struct {
	*Server
	t       testing.TB
	time    time.Duration
	waiting []udp.Datagram
	players map[netip.AddrPort]*player
	order   []*player
	buffer  [udp.MaxDatagram]byte
	sent    int  // bytes
	flood   bool // Read never runs dry
}

// A player is the client's machine on a rig.
type player struct {
	*conn.Client
	rig        *rig
	addr       netip.AddrPort
	mute, deaf bool
	inbox      []byte // the latest datagram
	messages   [][]byte
}

func newRig(t testing.TB, options Options) *rig {
	options.Logger = silent
	check(t, options.settle())
	r := &rig{t: t, time: time.Second, players: map[netip.AddrPort]*player{}}
	r.Server = newServer(options, rigSocket{r}, func() time.Duration { return r.time })
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

func (r *rig) dial(ip, cookieText string) *player {
	cookie, err := ryzomwire.ParseCookie(cookieText)
	check(r.t, err)
	p := &player{rig: r, addr: netip.AddrPortFrom(netip.MustParseAddr(ip), uint16(len(r.order)+1))}
	limits := conn.Limits{MaxQueue: 1 << 20, MaxPartial: 1 << 20}
	p.Client = conn.NewClient(conn.ClientConfig{Limits: limits, TicksPerPacket: 1, Cookie: cookie, Language: "fr"}, p, p, r.time)
	r.players[p.addr], r.order = p, append(r.order, p)
	return p
}

// join takes any cookie's way in, and returns both ends.
func (r *rig) join() (*player, *Peer) {
	p := r.dial("127.0.0.1", "")
	r.step(8)
	return p, r.byAddr[p.addr]
}

func (r *rig) cookie(user uint32) string {
	cookie, err := r.IssueCookie(user)
	check(r.t, err)
	return cookie
}

func (r *rig) step(ticks int) {
	for range ticks {
		r.runTick()
		r.stepPlayers()
	}
}

func (r *rig) stepPlayers() {
	r.time += 100 * time.Millisecond
	for _, p := range r.order {
		if len(p.inbox) > 0 && !p.deaf {
			p.Receive(p.inbox, r.time)
		}
		p.inbox = p.inbox[:0]
		p.Update(r.time)
		p.Pace(r.time)
	}
}

func (p *player) Write(datagram []byte) {
	if !p.mute {
		p.rig.waiting = append(p.rig.waiting, udp.Datagram{From: p.addr, Data: slices.Clone(datagram)})
	}
}

func (p *player) Message(data []byte)                { p.messages = append(p.messages, slices.Clone(data)) }
func (*player) Digests(_, _ [16]byte)                {}
func (*player) Read(*bitstream.Reader, uint32) error { return nil }
func (*player) Reset()                               {}

type rigSocket struct{ r *rig }

func (s rigSocket) Read() (batch []udp.Datagram, more bool) {
	if batch = s.r.waiting; !s.r.flood {
		s.r.waiting = batch[:0]
	}
	return batch, s.r.flood
}

func (s rigSocket) Queue(to netip.AddrPort, n int) {
	s.r.sent += n
	p := s.r.players[to]
	p.inbox = append(p.inbox[:0], s.r.buffer[:n]...)
}

func (s rigSocket) NewWriter() udp.Writer { return s }
func (s rigSocket) Buffer() []byte        { return s.r.buffer[:] }
func (rigSocket) Flush()                  {}
func (rigSocket) Capacity() int           { return 1000 }
func (rigSocket) Dropped() uint64         { return 0 }
func (rigSocket) Addr() netip.AddrPort    { return netip.AddrPort{} }
func (rigSocket) Close() error            { return nil }
