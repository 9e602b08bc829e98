package secure

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"
)

var (
	testKey    = Key{1, 2, 3}
	testClaims = Claims{Player: "ada", Room: "plaza"}
	testStart  = time.Unix(1_800_000_000, 0)
	home       = address(0)
	away       = address(1)
	elsewhere  = address(2)
)

const testTTL = 30 * time.Second

func address(i int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(1000+i))
}

func seeded(seed byte) *rand.ChaCha8 { return rand.NewChaCha8([32]byte{seed}) }

// rig is a Gate under a virtual clock, with datagrams passed by hand.
type rig struct {
	testing.TB
	gate *Gate
	rand io.Reader
	now  time.Duration
	skew time.Duration // of the wall clock
}

func newRig(tb testing.TB) *rig {
	r := &rig{TB: tb, rand: seeded(1)}
	r.restart(0)
	return r
}

func (r *rig) wall() time.Time { return testStart.Add(r.now + r.skew) }

func (r *rig) restart(maxSessions int) {
	r.gate = must(NewGate(GateConfig{Key: testKey, Rand: r.rand, Clock: r.wall, MaxSessions: maxSessions}))
}

func (r *rig) advance(d time.Duration) {
	r.now += d
	r.gate.Expire(r.now)
}

func (r *rig) mint() Ticket { return must(Mint(testKey, testClaims, r.wall(), testTTL, r.rand)) }

func (r *rig) dialer(t Ticket) *Dialer { return must(NewDialer(t, r.rand)) }

// toGate delivers a copy, and holds every reply to the size of its request.
func (r *rig) toGate(from netip.AddrPort, datagram []byte) Result {
	r.Helper()
	if from == home { // which stands for any number of clients
		r.gate.sources = sources{}
	}
	result := r.gate.Receive(r.now, from, bytes.Clone(datagram))
	if len(result.Reply) > len(datagram) {
		r.Fatalf("%d bytes were answered with %d", len(datagram), len(result.Reply))
	}
	result.Reply = bytes.Clone(result.Reply)
	return result
}

func (r *rig) toDialer(d *Dialer, datagram []byte) (reply []byte) {
	_, reply, _ = d.Receive(r.now, bytes.Clone(datagram))
	return bytes.Clone(reply)
}

// provenHello returns d's hello with a cookie for from.
func (r *rig) provenHello(d *Dialer, from netip.AddrPort) []byte {
	r.Helper()
	hello := r.toDialer(d, r.toGate(from, d.Handshake(r.now)).Reply)
	if hello == nil {
		r.Fatalf("no answer to the cookie; Err = %v", d.Err())
	}
	return hello
}

// dial runs a handshake up to the welcome or the refusal.
func (r *rig) dial(t Ticket) *Dialer {
	r.Helper()
	d := r.dialer(t)
	r.toDialer(d, r.toGate(home, r.provenHello(d, home)).Reply)
	return d
}

func (r *rig) open(d *Dialer) *Session {
	r.Helper()
	result := r.toGate(home, clientPacket(d, "first"))
	if !result.Opened || string(result.Payload) != "first" {
		r.Fatalf("session did not open: %+v, Err = %v, drops %+v", result, d.Err(), r.gate.Drops())
	}
	return result.Session
}

func (r *rig) connect() (*Dialer, *Session) {
	r.Helper()
	d := r.dial(r.mint())
	return d, r.open(d)
}

func (r *rig) wantErr(d *Dialer, want error) {
	r.Helper()
	if !errors.Is(d.Err(), want) {
		r.Fatalf("Err = %v, want %v", d.Err(), want)
	}
}

func (r *rig) wantDrops(got, want Drops) {
	r.Helper()
	if got != want {
		r.Fatalf("drops = %+v, want %+v", got, want)
	}
}

func (r *rig) wantNoState() {
	r.Helper()
	g := r.gate
	if len(g.sessions)+len(g.pending.queue)+len(g.pending.byTicket)+len(g.spent.by)+len(g.spent.queue) != 0 {
		r.Fatalf("gate keeps %d sessions, %d attempts and %d spent tickets", len(g.sessions), len(g.pending.queue), len(g.spent.by))
	}
}

func clientPacket(d *Dialer, payload string) []byte {
	buf := make([]byte, MaxDatagram)
	return buf[:d.Seal(buf, copy(buf[ClientHeader:], payload))]
}

func serverPacket(s *Session, payload string) []byte {
	buf := make([]byte, MaxDatagram)
	size, _ := s.Seal(buf, copy(buf[ServerHeader:], payload))
	return buf[:size]
}

func flip(datagram []byte, bit int) []byte {
	datagram = bytes.Clone(datagram)
	datagram[bit/8] ^= 1 << (bit % 8)
	return datagram
}

func (d Drops) total() uint64 { return d.Malformed + d.Forged + d.Replayed + d.Excess + d.Refused }
