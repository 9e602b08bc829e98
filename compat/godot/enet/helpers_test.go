package enet_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire/compat/godot/enet"
)

const patience = time.Minute

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// message is the same as in testdata/peer.c. About one in twenty needs fragments.
func message(number int) []byte {
	data := make([]byte, 1+number*13%200)
	if number%20 == 0 {
		data = make([]byte, 1300+number*7%9000)
	}
	for i := range data {
		data[i] = byte(number>>(i%2*8) + i/2 + i/512)
	}
	return data
}

func receive[T any](t testing.TB, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(patience):
		t.Fatalf("no %T came", v)
	}
	return v
}

func listen(t testing.TB, options enet.Options) *enet.Server {
	t.Helper()
	s, err := enet.Listen("127.0.0.1:0", options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func dial(t testing.TB, addr netip.AddrPort, data uint32, options enet.Options) *enet.Peer {
	t.Helper()
	p, err := enet.Dial(t.Context(), addr.String(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Abort(0); <-p.Done() })
	return p
}

func send(t testing.TB, p *enet.Peer, channel uint8, mode enet.Mode, data []byte) {
	if err := p.Send(channel, mode, data); err != nil {
		t.Helper()
		t.Error(err)
	}
}

func echo(t testing.TB) func(*enet.Peer, enet.Message) {
	return func(p *enet.Peer, m enet.Message) { send(t, p, m.Channel, m.Mode, m.Data) }
}

func collect(into chan<- enet.Message) func(*enet.Peer, enet.Message) {
	return func(_ *enet.Peer, m enet.Message) {
		m.Data = bytes.Clone(m.Data)
		into <- m
	}
}

func leftWith(err error, data uint32) bool {
	left, ok := errors.AsType[*enet.DisconnectError](err)
	return ok && left.Data == data
}

func bind(t testing.TB) (*net.UDPConn, netip.AddrPort) {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn, conn.LocalAddr().(*net.UDPAddr).AddrPort()
}

// lossyRelay stands between one client and a server, and loses a tenth of the datagrams each way.
// It also loses the third, which ends the handshake.
type lossyRelay struct {
	addr netip.AddrPort
	lost [2]atomic.Int64 // toward the server, and from it
}

func newLossyRelay(t testing.TB, server netip.AddrPort) *lossyRelay {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	conn, addr := bind(t)
	_ = conn.SetReadBuffer(1 << 20) // with less, there is just more loss
	r := &lossyRelay{addr: addr}
	running.Go(func() {
		var client netip.AddrPort
		random, buffer := rand.New(rand.NewPCG(1, 2)), make([]byte, 4096)
		for count := 1; ; count++ {
			n, from, err := conn.ReadFromUDPAddrPort(buffer)
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				continue
			}
			to, way := client, 1
			if from != server {
				client, to, way = from, server, 0
			}
			if random.IntN(10) == 0 || count == 3 {
				r.lost[way].Add(1)
			} else {
				_, _ = conn.WriteToUDPAddrPort(buffer[:n], to)
			}
		}
	})
	return r
}

func (r *lossyRelay) checkLoss(t testing.TB) {
	t.Helper()
	up, down := r.lost[0].Load(), r.lost[1].Load()
	if t.Logf("%d datagrams were lost toward the server, and %d from it", up, down); up < 100 || down < 100 {
		t.Error("that is too few")
	}
}

func addrOf(s *enet.Server) netip.AddrPort { return netip.MustParseAddrPort(s.Addr()) }
