package udp

import (
	"net/netip"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
)

func TestImpairDelaysAndDuplicatesBothWays(t *testing.T) {
	const oneWay = 20 * time.Millisecond
	s := open(t, listenImpaired(impair.Conditions{RTT: 2 * oneWay, Duplicate: 1}), loopback4)
	client := newPeer(t, loopback4)

	start := time.Now()
	client.send(s.Addr(), payload(1))
	if d := collect(t, s, 2)[0]; time.Since(start)-d.Age < oneWay-time.Millisecond {
		t.Errorf("arrived after %v, aged %v", time.Since(start), d.Age)
	}

	start = time.Now()
	queue(s.NewWriter(), client.addr, payload(2))
	client.expect(payload(2))
	if took := time.Since(start); took < oneWay {
		t.Errorf("left after %v", took)
	}
	client.expect(payload(2))
}

func TestImpairGivesEachPeerItsOwnBandwidth(t *testing.T) {
	s := open(t, listenImpaired(impair.Conditions{Bandwidth: 1000}), loopback4)
	w, busy, quiet := s.NewWriter(), newPeer(t, loopback4), newPeer(t, loopback4)
	for range 20 {
		queue(w, busy.addr, payload(MaxDatagram))
	}
	queue(w, quiet.addr, payload(1))
	quiet.expect(payload(1))
}

func TestClosingAnImpairedSocketSendsWhatItHolds(t *testing.T) {
	s := open(t, listenImpaired(impair.Conditions{RTT: time.Minute}), loopback4)
	client := newPeer(t, loopback4)
	queue(s.NewWriter(), client.addr, payload(3))
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	client.expect(payload(3))
}

func TestThePathTableIsBoundedAndKeepsActivePeers(t *testing.T) {
	var table pathTable
	active := table.get(loopback6)
	for port := range uint16(3 * pathGeneration) {
		table.get(netip.AddrPortFrom(loopback4.Addr(), port))
		if port%1000 == 0 && table.get(loopback6) != active {
			t.Fatal("an active peer lost its path")
		}
	}
	if size := len(table.recent) + len(table.older); size > 2*pathGeneration {
		t.Errorf("%d paths", size)
	}
}
