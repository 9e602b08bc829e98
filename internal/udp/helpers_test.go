package udp

import (
	"bytes"
	"net"
	"net/netip"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire/internal/impair"
)

// patience only ends a test that has already failed.
const patience = 10 * time.Second

var (
	loopback4 = netip.MustParseAddrPort("127.0.0.1:0")
	loopback6 = netip.MustParseAddrPort("[::1]:0")
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type listenFunc func(netip.AddrPort) (Socket, error)

func listenImpaired(c impair.Conditions) listenFunc {
	return func(addr netip.AddrPort) (Socket, error) {
		s, err := Listen(addr)
		if err != nil {
			return nil, err
		}
		return Impair(s, c, 1), nil
	}
}

func eachKind(t *testing.T, test func(*testing.T, listenFunc)) {
	t.Run("native", func(t *testing.T) { test(t, Listen) })
	t.Run("portable", func(t *testing.T) { test(t, ListenPortable) })
	t.Run("impaired", func(t *testing.T) { test(t, listenImpaired(impair.Conditions{RTT: time.Microsecond})) })
}

func open(t testing.TB, listen listenFunc, addr netip.AddrPort) Socket {
	t.Helper()
	s, err := listen(addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// peer is a plain socket for the other end of a test.
type peer struct {
	t    *testing.T
	conn *net.UDPConn
	addr netip.AddrPort
}

func newPeer(t *testing.T, addr netip.AddrPort) peer {
	t.Helper()
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(addr))
	if err != nil && addr == loopback6 {
		t.Skipf("no IPv6 loopback: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	growBuffer(conn.SetReadBuffer)
	return peer{t, conn, unmap(conn.LocalAddr().(*net.UDPAddr).AddrPort())}
}

func (p peer) send(to netip.AddrPort, data []byte) {
	p.t.Helper()
	if _, err := p.conn.WriteToUDPAddrPort(data, to); err != nil {
		p.t.Fatal(err)
	}
}

func (p peer) expect(want []byte) (from netip.AddrPort) {
	p.t.Helper()
	buffer := make([]byte, 2*MaxDatagram)
	_ = p.conn.SetReadDeadline(time.Now().Add(patience))
	n, from, err := p.conn.ReadFromUDPAddrPort(buffer)
	if err != nil || !bytes.Equal(buffer[:n], want) {
		p.t.Fatalf("received %q, %v; want %q", buffer[:n], err, want)
	}
	return from
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// collect reads until it has exactly count datagrams.
func collect(t *testing.T, s Socket, count int) (all []Datagram) {
	t.Helper()
	eventually(t, "datagrams", func() bool {
		for more := true; more; {
			var batch []Datagram
			batch, more = s.Read()
			for _, d := range batch {
				all = append(all, Datagram{d.From, bytes.Clone(d.Data), d.Age})
			}
		}
		return len(all) >= count
	})
	if len(all) != count {
		t.Fatalf("read %d datagrams, want %d", len(all), count)
	}
	return all
}

func queue(w Writer, to netip.AddrPort, data []byte) { w.Queue(to, copy(w.Buffer(), data)) }

// payload returns size bytes that tell datagrams of different sizes apart.
func payload(size int) []byte { return bytes.Repeat([]byte{byte(size)}, size) }
