package bench

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/internal/secure"
)

// tap relays one player's datagrams, and overhears them as someone on their network could.
type tap struct {
	socket *net.UDPConn

	mu sync.Mutex
	// These are the latest of each, and are never written to again.
	hello, sealed []byte
}

type taps struct {
	mu       sync.Mutex
	all      []*tap
	relaying sync.WaitGroup
}

// add returns the address that leads to the server through a new tap.
func (ts *taps) add(server netip.AddrPort) (string, error) {
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(server.Addr(), 0)))
	if err != nil {
		return "", err
	}
	t := &tap{socket: socket}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.all = append(ts.all, t)
	ts.relaying.Go(func() { t.relay(server) })
	return socket.LocalAddr().String(), nil
}

func (ts *taps) close() {
	for _, t := range ts.all {
		_ = t.socket.Close() // nothing waits in it
	}
	ts.relaying.Wait()
}

func (t *tap) relay(server netip.AddrPort) {
	var client netip.AddrPort
	for buffer := make([]byte, secure.MaxDatagram); ; {
		// Any other failure is a loss.
		switch n, from, err := t.socket.ReadFromUDPAddrPort(buffer); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil || n == 0:
		case from == server:
			_, _ = t.socket.WriteToUDPAddrPort(buffer[:n], client)
		default:
			client = from
			_, _ = t.socket.WriteToUDPAddrPort(buffer[:n], server)
			t.keep(slices.Clone(buffer[:n]))
		}
	}
}

func (t *tap) keep(datagram []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if datagram[0] == kindHello {
		t.hello = datagram
	} else {
		t.sealed = datagram
	}
}

func (t *tap) overheard() (hello, sealed []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.hello, t.sealed
}
