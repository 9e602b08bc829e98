package udp

import (
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
)

func eachNetwork(t *testing.T, test func(*testing.T, impair.Conditions)) {
	t.Run("perfect", func(t *testing.T) { test(t, impair.Conditions{}) })
	t.Run("impaired", func(t *testing.T) { test(t, impair.Conditions{RTT: time.Microsecond}) })
}

// dial returns a Conn that passes itself to receive.
func dial(t *testing.T, addr netip.AddrPort, c impair.Conditions, receive func(*Conn, []byte)) *Conn {
	t.Helper()
	var self atomic.Pointer[Conn]
	conn, err := Dial(addr, c, 1, func(data []byte) { receive(self.Load(), data) })
	if err != nil {
		t.Fatal(err)
	}
	self.Store(conn)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestConnEchoesAllButOversizeDatagrams(t *testing.T) {
	eachNetwork(t, func(t *testing.T, c impair.Conditions) {
		server := newPeer(t, loopback4)
		echo := func(conn *Conn, data []byte) { conn.Write(data[:min(len(data), MaxDatagram)]) }
		conn := dial(t, server.addr, c, echo)
		conn.Write(payload(MaxDatagram + 1))
		conn.Write(payload(1))
		client := server.expect(payload(1))
		for _, size := range []int{MaxDatagram + 1, 8000, 0, MaxDatagram} {
			server.send(client, payload(size))
		}
		server.expect(nil)
		server.expect(payload(MaxDatagram))
	})
}

func TestConnDelaysBothWays(t *testing.T) {
	const rtt = 40 * time.Millisecond
	server := newPeer(t, loopback4)
	dial(t, server.addr, impair.Conditions{RTT: rtt}, (*Conn).Write).Write(nil)
	client := server.expect(nil)
	start := time.Now()
	server.send(client, payload(1))
	server.expect(payload(1))
	if took := time.Since(start); took < rtt {
		t.Errorf("the round trip took %v", took)
	}
}

func TestConnOutlivesRefusals(t *testing.T) {
	server := newPeer(t, loopback4)
	var received atomic.Bool
	conn := dial(t, server.addr, impair.Conditions{}, func(*Conn, []byte) { received.Store(true) })
	conn.Write(nil)
	client := server.expect(nil)
	_ = server.conn.Close()
	for range 5 {
		conn.Write(nil)
		time.Sleep(time.Millisecond) // so that the reader meets the error, not the next Write
	}
	newPeer(t, server.addr).send(client, nil)
	eventually(t, "a datagram from the restarted server", received.Load)
}

func TestRebindMovesWithoutWaitingOrOverlappingReceives(t *testing.T) {
	server := newPeer(t, loopback4)
	var calls atomic.Int32
	release := make(chan struct{})
	conn := dial(t, server.addr, impair.Conditions{}, func(*Conn, []byte) {
		calls.Add(1)
		<-release
	})
	defer close(release)
	conn.Write(nil)
	before := server.expect(nil)
	server.send(before, nil)
	eventually(t, "the first call", func() bool { return calls.Load() == 1 })

	if err := conn.Rebind(); err != nil {
		t.Fatal(err)
	}
	conn.Write(nil)
	after := server.expect(nil)
	server.send(after, nil)
	time.Sleep(10 * time.Millisecond)
	if after == before || calls.Load() != 1 {
		t.Errorf("moved from %v to %v with %d calls under way", before, after, calls.Load())
	}
	release <- struct{}{}
	eventually(t, "the second call", func() bool { return calls.Load() == 2 })
}

func TestClosingAConnSendsWhatItHolds(t *testing.T) {
	server := newPeer(t, loopback4)
	conn := dial(t, server.addr, impair.Conditions{RTT: time.Minute}, (*Conn).Write)
	conn.Write(payload(3))
	if err := conn.Close(); err != nil {
		t.Fatal(err)
	}
	server.expect(payload(3))
	for _, err := range []error{conn.Rebind(), conn.Close()} {
		if !errors.Is(err, net.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	}
}

func TestDialSaysWhyItFailed(t *testing.T) {
	if _, err := Dial(netip.AddrPort{}, impair.Conditions{}, 1, nil); !errors.Is(err, errNoAddress) {
		t.Errorf("no address: %v", err)
	}
	if _, err := Dial(loopback4, impair.Conditions{Loss: 2}, 1, nil); err == nil || !strings.Contains(err.Error(), "Loss") {
		t.Errorf("bad conditions: %v", err)
	}
}

func TestConnDoesNotAllocate(t *testing.T) {
	eachNetwork(t, func(t *testing.T, c impair.Conditions) {
		server, data := newPeer(t, loopback4), payload(100)
		received := make(chan struct{}, 1)
		conn := dial(t, server.addr, c, func(*Conn, []byte) { received <- struct{}{} })
		allocs := testing.AllocsPerRun(100, func() {
			conn.Write(data)
			_, client, _ := server.conn.ReadFromUDPAddrPort(data)
			server.send(client, data)
			<-received
		})
		if allocs != 0 {
			t.Errorf("%v allocations a round trip", allocs)
		}
	})
}
