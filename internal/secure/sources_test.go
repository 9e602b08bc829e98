package secure

import (
	"net/netip"
	"testing"
	"time"
)

// badHellos sends some with a good cookie and a bad MAC, and returns how many were read.
func (r *rig) badHellos(from netip.AddrPort, count int) (read int) {
	hello := r.provenHello(r.dialer(r.mint()), from)
	hello = flip(hello, 8*len(hello)-1)
	for range count {
		if r.toGate(from, hello).Reply != nil {
			read++
		}
	}
	return read
}

func (r *rig) welcomes(from netip.AddrPort) bool {
	d := r.dialer(r.mint())
	r.toDialer(d, r.toGate(from, r.provenHello(d, from)).Reply)
	return d.Ready()
}

func TestAPortThatFloodsHellosHarmsOnlyItself(t *testing.T) {
	r := newRig(t)
	if read := r.badHellos(away, 1000); read != portHelloBurst || !r.welcomes(elsewhere) {
		t.Errorf("%d were read, and its neighbour has %+v", read, r.gate.Drops())
	}
	r.wantDrops(r.gate.Drops(), Drops{Refused: portHelloBurst, Excess: 1000 - portHelloBurst})
	if r.advance(time.Second / portHelloRate); !r.welcomes(away) {
		t.Error("it is shut out for good")
	}
}

func TestAMachineThatFloodsHellosHarmsNoOther(t *testing.T) {
	for other, next := range map[string]func(i int) netip.AddrPort{
		"127.0.0.2:1": address,
		"[2001:db8:0:1::]:1": func(i int) netip.AddrPort {
			return netip.AddrPortFrom(netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 8: byte(i)}), 1)
		},
	} {
		r, read := newRig(t), 0
		for i := range 2 * hostHelloBurst / portHelloBurst {
			read += r.badHellos(next(1+i), portHelloBurst)
		}
		if read != hostHelloBurst || !r.welcomes(netip.MustParseAddrPort(other)) {
			t.Errorf("beside %s, %d were read: %+v", other, read, r.gate.Drops())
		}
	}
}

func TestADialerStaysWithinItsPortsRate(t *testing.T) {
	r := newRig(t)
	d := r.dialer(r.mint())
	r.toGate(away, r.provenHello(d, away))
	for r.now < pendingTimeout/2 { // every welcome is lost
		if r.advance(time.Millisecond); r.gate.Drops().Excess > 0 {
			t.Fatalf("a hello was dropped after %v", r.now)
		} else if hello := d.Handshake(r.now); hello != nil && r.toGate(away, hello).Reply == nil {
			t.Fatalf("a hello had no answer after %v", r.now)
		}
	}
}

func TestSourcesAreBoundedAndForgotten(t *testing.T) {
	var s sources
	for i := range maxSources + 10 {
		s.take(0, netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 1, byte(i >> 8), byte(i)}), 1))
	}
	if len(s.ports) != 10 || len(s.hosts) != 10 {
		t.Errorf("it holds %d ports and %d hosts", len(s.ports), len(s.hosts))
	}
	if s.expire(cookieEpoch); len(s.ports)+len(s.hosts) > 0 {
		t.Error("it never forgets")
	}
}
