package ryzom

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/quiet"
	"github.com/tickwire/tickwire/internal/udp"
)

// A Server is a front end. All its methods, and those of its peers, may be called from any goroutine.
type Server struct {
	options Options
	socket  udp.Socket
	log     *quiet.Log
	now     func() time.Duration
	stop    chan struct{}
	running sync.WaitGroup
	closing sync.Once

	events []event // only the goroutine that ticks touches them

	mu         sync.Mutex // never held around a handler
	config     conn.ServerConfig
	stats      ServerStats
	tick       uint32
	tickedAt   time.Duration
	stalledAt  time.Duration // of the latest STALLED
	peers      []*Peer       // in order of login
	byAddr     map[netip.AddrPort]*Peer
	byUser     map[uint32]*Peer
	perNetwork map[netip.Prefix]int
	cookies    cookieJar
	nextGuest  uint32
	in         conn.Inbound
	out        bitstream.Writer
	writer     udp.Writer
}

// Listen starts a server, and returns once clients can log in.
func Listen(options Options) (*Server, error) {
	if err := options.settle(); err != nil {
		return nil, err
	}
	addr, err := resolve(context.Background(), options.Addr)
	if err != nil {
		return nil, err
	}
	socket, err := udp.Listen(addr)
	if err != nil {
		return nil, fmt.Errorf("listening on %s: %w", options.Addr, err)
	}
	s := newServer(options, socket, mono.Now)
	s.start()
	return s, nil
}

// resolve prefers IPv4, as the original does, so that both ends agree on what "localhost" is.
func resolve(ctx context.Context, addr string) (netip.AddrPort, error) {
	host, service, err := net.SplitHostPort(addr)
	if err != nil {
		return netip.AddrPort{}, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "udp", service)
	if err != nil {
		return netip.AddrPort{}, err
	}
	if host == "" {
		host = "0.0.0.0"
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.AddrPort{}, err
	}
	first4 := slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() })
	return netip.AddrPortFrom(ips[max(first4, 0)].Unmap(), uint16(port)), nil
}

func newServer(options Options, socket udp.Socket, now func() time.Duration) *Server {
	s := &Server{
		options: options, socket: socket, writer: socket.NewWriter(), now: now, stop: make(chan struct{}),
		log:  quiet.New(options.Logger.Handler(), time.Now),
		tick: options.FirstTick - 1, tickedAt: now(), nextGuest: firstGuest,
		byAddr: map[netip.AddrPort]*Peer{}, byUser: map[uint32]*Peer{}, perNetwork: map[netip.Prefix]int{},
		config: conn.ServerConfig{
			Limits:         conn.Limits{MaxQueue: options.MaxQueue, MaxPartial: options.MaxPartial},
			TicksPerPacket: options.TicksPerPacket, Timeout: options.Timeout,
		},
	}
	if options.Messages != nil {
		s.config.MsgMD5 = options.Messages.Digest()
	}
	if options.Database != nil {
		s.config.DatabaseMD5 = options.Database.Digest()
	}
	return s
}

// Addr returns the host and port that the server is bound to.
func (s *Server) Addr() string { return s.socket.Addr().String() }

// Tick returns the current one.
func (s *Server) Tick() uint32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tick
}

// Peers returns those who have joined and not left, in order of login.
func (s *Server) Peers() []*Peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.peers), func(p *Peer) bool { return !p.joined })
}

// Stats returns the counters.
func (s *Server) Stats() ServerStats {
	dropped := s.socket.Dropped()
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := s.stats
	stats.add(s.config.Counters)
	stats.Peers, stats.Dropped = len(s.peers)-stats.Pending, dropped
	return stats
}

// Close tells every client that the server is down, and waits until OnLeave has heard
// of each, with [ErrClosed]. A handler must therefore call it on another goroutine.
func (s *Server) Close() (err error) {
	s.closing.Do(func() {
		close(s.stop)
		s.running.Wait()
		s.dismissAll()
		err = s.socket.Close()
		s.log.Close()
	})
	return err
}
