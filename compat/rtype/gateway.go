package rtype

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// DefaultAddr has the port that the original server listens on.
const DefaultAddr = "127.0.0.1:4848"

const (
	defaultMatches     = 256
	defaultConnections = 1024
	defaultPerAddress  = 32
	// warnEvery keeps those who are refused from filling the log.
	warnEvery = 10 * time.Second
)

// Options adjusts Listen. The zero value works.
type Options struct {
	_ [0]func() // rules out ==, so that any field can be added

	// Addr is the lobby's host and TCP port. Port 0 picks a free one. The default is [DefaultAddr].
	Addr string
	// FirstPort and LastPort bound the UDP ports, of which each player takes one
	// from their hello to the end of their match. By default the system picks any.
	FirstPort, LastPort uint16
	// MaxMatches bounds the rooms that have original clients. The default is 256.
	// With 1, a hello is refused whenever the original server would refuse it.
	MaxMatches int
	// MaxConnections bounds those to the lobby. The default is 1,024.
	MaxConnections int
	// MaxPerAddress bounds those from one IPv4 address or IPv6 /64. The default is 32, with loopback exempt.
	MaxPerAddress int
	// Logger hears why players were refused. The default is [slog.Default].
	Logger *slog.Logger
}

// Gateway is a server for the original client. Each player is an ordinary
// client of one of a [host.Server]'s rooms, under the same rules as any other.
type Gateway struct {
	options  Options
	timeouts timeouts
	listener *net.TCPListener
	rooms    rooms
	ports    ports
	newPilot func(*tickwire.Client) Pilot
	stop     func()
	running  sync.WaitGroup
	warned   atomic.Pointer[time.Time]

	mu sync.Mutex
	// peers are in the order of their arrival.
	peers []*peer
}

// Listen opens a gateway to one of a server's games, and returns once players can
// join. It calls newPilot for each player, on any goroutine. Close it before the server.
func Listen(server *host.Server, game *tickwire.Game, newPilot func(*tickwire.Client) Pilot, options Options) (*Gateway, error) {
	return listen(server, game, newPilot, options, defaultTimeouts)
}

func listen(server *host.Server, game *tickwire.Game, newPilot func(*tickwire.Client) Pilot, o Options, t timeouts) (*Gateway, error) {
	if o.FirstPort > o.LastPort || o.FirstPort == 0 && o.LastPort != 0 {
		return nil, fmt.Errorf("the UDP ports %d to %d are no range", o.FirstPort, o.LastPort)
	}
	if min(o.MaxMatches, o.MaxConnections, o.MaxPerAddress) < 0 {
		return nil, errors.New("MaxMatches, MaxConnections and MaxPerAddress cannot be negative")
	}
	o.Logger, o.MaxConnections = cmp.Or(o.Logger, slog.Default()), cmp.Or(o.MaxConnections, defaultConnections)
	wanted, err := net.ResolveTCPAddr("tcp", cmp.Or(o.Addr, DefaultAddr))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q; give a host and a port, like %s: %w", o.Addr, DefaultAddr, err)
	}
	network := "tcp"
	if wanted.IP.To4() != nil {
		network = "tcp4"
	}
	listener, err := net.ListenTCP(network, wanted)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	g := &Gateway{
		options: o, timeouts: t, listener: listener, newPilot: newPilot, stop: stop,
		rooms: rooms{server: server, game: game.Name(), limit: cmp.Or(o.MaxMatches, defaultMatches), used: map[*host.Room]*use{}},
		ports: ports{first: o.FirstPort, last: o.LastPort},
	}
	g.running.Go(func() { g.accept(ctx) })
	return g, nil
}

// Addr returns the lobby's host and port.
func (g *Gateway) Addr() string { return g.listener.Addr().String() }

// Close disconnects every player, and waits until they have left their rooms.
func (g *Gateway) Close() error {
	g.stop()
	err := g.listener.Close()
	if g.running.Wait(); errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

func (g *Gateway) accept(ctx context.Context) {
	for ctx.Err() == nil {
		conn, err := g.listener.AcceptTCP()
		if err != nil {
			if ctx.Err() == nil {
				g.warn("the R-Type lobby cannot accept a connection", err)
				time.Sleep(50 * time.Millisecond) // descriptors may have run out
			}
			continue
		}
		p := newPeer(ctx, g, conn)
		if err := g.admit(p); err != nil {
			p.refuse(err)
			p.hangUp()
			continue
		}
		g.running.Go(func() {
			defer g.forget(p)
			p.run()
		})
	}
}

// admit makes room, if it must, at the cost of the oldest connection that has no seat. So idle ones keep no one out.
func (g *Gateway) admit(p *peer) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	rivals := slices.DeleteFunc(slices.Clone(g.peers), func(other *peer) bool { return network(other.addr) != network(p.addr) })
	limit := cmp.Or(g.options.MaxPerAddress, defaultPerAddress)
	if len(rivals) < limit || p.addr.IsLoopback() && g.options.MaxPerAddress == 0 {
		rivals, limit = g.peers, g.options.MaxConnections
	}
	if len(rivals) >= limit {
		i := slices.IndexFunc(rivals, func(other *peer) bool { return !other.seated.Load() })
		if i < 0 {
			return fmt.Errorf("the limit of %d connections is reached", limit)
		}
		idle := rivals[i]
		idle.hangUp()
		g.peers = slices.DeleteFunc(g.peers, func(other *peer) bool { return other == idle })
	}
	g.peers = append(g.peers, p)
	return nil
}

func (g *Gateway) forget(p *peer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.peers = slices.DeleteFunc(g.peers, func(other *peer) bool { return other == p })
}

// network is what one subscriber has.
func network(addr netip.Addr) netip.Prefix {
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64)) // the length is valid
	return prefix
}

func (g *Gateway) warn(what string, err error) {
	now, last := time.Now(), g.warned.Load()
	if (last == nil || now.Sub(*last) > warnEvery) && g.warned.CompareAndSwap(last, &now) {
		g.options.Logger.Warn(what, "error", err)
	}
}
