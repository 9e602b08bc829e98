package host

import (
	"container/list"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/poll"
	"github.com/tickwire/tickwire/internal/udp"
)

const (
	// maxStrangers bounds the TCP connections that are not a player's.
	maxStrangers = 4096
	// Go gives a room no priority, so it would wait behind the goroutines of a crowd that connects
	// at once. Beyond acceptBurst, such a crowd waits in the kernel instead, for one in each acceptGap.
	acceptGap, acceptBurst = 400 * time.Microsecond, 32
)

// sockets are TCP and UDP on one port number, and QUIC's on the next.
type sockets struct {
	tcp  *net.TCPListener
	udp  udp.Socket
	quic *net.UDPConn
}

func bind(addr string, quic bool) (*sockets, error) {
	wanted, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q; give a host and a port, like %s: %w", addr, DefaultAddr, err)
	}
	for attempt := 1; ; attempt++ {
		s := new(sockets)
		if err = s.open(wanted, quic); err == nil {
			return s, nil
		}
		// A number that was free for TCP may be taken for UDP.
		if err = errors.Join(err, s.close()); wanted.Port != 0 || attempt == 16 {
			return nil, err
		}
	}
}

func (s *sockets) open(wanted *net.TCPAddr, quic bool) (err error) {
	family := ""
	if wanted.IP.To4() != nil {
		family = "4"
	}
	if s.tcp, err = net.ListenTCP("tcp"+family, wanted); err != nil {
		return err
	}
	bound := s.tcp.Addr().(*net.TCPAddr).AddrPort()
	if s.udp, err = udp.Listen(netip.AddrPortFrom(bound.Addr().Unmap(), bound.Port())); err != nil || !quic {
		return err
	}
	if bound.Port() == math.MaxUint16 {
		return errors.New("WebTransport takes the next port, and there is none after 65535")
	}
	if s.quic, err = net.ListenUDP("udp"+family, &net.UDPAddr{IP: wanted.IP, Zone: wanted.Zone, Port: int(bound.Port()) + 1}); err != nil {
		return fmt.Errorf("WebTransport takes the next port: %w", err)
	}
	return nil
}

func (s *sockets) close() (err error) {
	if s.tcp != nil {
		err = s.tcp.Close()
	}
	if s.udp != nil {
		err = errors.Join(err, s.udp.Close())
	}
	if s.quic != nil {
		err = errors.Join(err, s.quic.Close())
	}
	return err
}

// lobby is a listener that keeps a bounded number of strangers. A new one displaces
// the one that has been there longest, so idle connections cannot keep players out.
type lobby struct {
	net.Listener
	limit int
	// paidUntil belongs to the one goroutine that accepts.
	paidUntil time.Duration

	mu        sync.Mutex
	strangers list.List
}

// visitor is a TCP connection.
type visitor struct {
	poll.Conn
	lobby *lobby
	place *list.Element
}

func (l *lobby) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	time.Sleep(l.charge(mono.Now()))
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.strangers.Len() >= l.limit {
		_ = l.strangers.Remove(l.strangers.Front()).(net.Conn).Close() // it may have closed already
	}
	return &visitor{poll.Conn{Conn: conn}, l, l.strangers.PushBack(conn)}, nil
}

// charge counts a new connection, and returns how long it must wait.
func (l *lobby) charge(now time.Duration) time.Duration {
	l.paidUntil = max(l.paidUntil, now) + acceptGap
	return max(l.paidUntil-now-acceptBurst*acceptGap, 0)
}

// admit says that it is a stranger no more.
func (v *visitor) admit() {
	v.lobby.mu.Lock()
	defer v.lobby.mu.Unlock()
	v.lobby.strangers.Remove(v.place)
}

func (v *visitor) Close() error {
	v.admit()
	return v.Conn.Close()
}

type visitorKey struct{}

func withVisitor(ctx context.Context, conn net.Conn) context.Context {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	return context.WithValue(ctx, visitorKey{}, conn)
}
