// Package host serves a game on real sockets: encrypted UDP for play, and HTTP
// on the same port number for tickets.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/net/netutil"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/udp"
)

// DefaultAddr is where a server listens unless told otherwise.
const DefaultAddr = "127.0.0.1:7777"

// ErrClosed means that the server has stopped.
var ErrClosed = realtime.ErrClosed

// Options adjusts [Listen]. The zero value serves guests at [DefaultAddr].
type Options struct {
	// Addr is a host and port. Port 0 picks a free one, and no host means every
	// interface, over IPv4 and IPv6. A machine with several addresses on one
	// network should name the one that players use.
	Addr string
	// Key is the secret behind the server's identity and its tickets. The
	// default is a random one, which no backend can mint for.
	Key Key
	// Authenticate names the player who asks for a ticket, or refuses with an
	// error that they are shown. It is called on many goroutines. Without it,
	// anyone joins as a new guest, unless Key is set: then only tickets minted
	// with the key are admitted.
	Authenticate func(r *http.Request) (player string, err error)
	// Conditions makes every remote client's network worse, for trying a game out.
	Conditions tickwire.Conditions
	// OnTick hears how long after it was due each tick had been sent. It runs
	// on the tick's goroutine.
	OnTick func(took time.Duration)
}

// Server is a running world. Its methods are safe for concurrent use, but must
// not be called from the game's hooks.
type Server struct {
	game    *tickwire.Game
	world   *tickwire.World
	loop    *realtime.Server
	http    *http.Server
	addr    netip.AddrPort
	serving sync.WaitGroup
	close   func() error
}

// Listen starts a world of the game, in a room named as the game is, and
// returns once players can join.
func Listen(game *tickwire.Game, options Options) (*Server, error) {
	if game == nil {
		return nil, errors.New("a server needs a game, and this one is nil")
	}
	conditions := impair.Conditions(options.Conditions)
	if err := conditions.Validate(); err != nil {
		return nil, err
	}
	core, world, err := driver.NewServer(game, driver.ServerOptions{Room: game.Name(), Seed: rand.Uint64(), OwnSeed: rand.Uint64()})
	if err != nil {
		return nil, err
	}
	listener, socket, err := bind(cmp.Or(options.Addr, DefaultAddr))
	if err != nil {
		return nil, err
	}
	if conditions != (impair.Conditions{}) {
		socket = udp.Impair(socket, conditions, rand.Uint64())
	}
	desk := &ticketDesk{key: options.Key, room: game.Name(), authenticate: options.Authenticate}
	if desk.key == (Key{}) {
		if desk.key = NewKey(); desk.authenticate == nil {
			desk.authenticate = admitGuest
		}
	}
	s := &Server{game: game, world: world.(*tickwire.World), http: newHTTPServer(desk), addr: socket.Addr()}
	if s.loop, err = realtime.Serve(core, socket, secure.Key(desk.key.secret), options.OnTick); err != nil {
		return nil, errors.Join(err, listener.Close(), socket.Close())
	}
	// Serve returns only when the server is closed.
	s.serving.Go(func() { _ = s.http.Serve(netutil.LimitListener(listener, maxHTTPConnections)) })
	s.close = sync.OnceValue(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
		defer cancel()
		_ = s.http.Shutdown(ctx) // Close ends what this leaves
		defer s.serving.Wait()
		return errors.Join(s.http.Close(), s.loop.Close())
	})
	return s, nil
}

// bind opens TCP and UDP on one port number.
func bind(addr string) (net.Listener, udp.Socket, error) {
	wanted, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot listen on %q; give a host and a port, like %s: %w", addr, DefaultAddr, err)
	}
	network := "tcp"
	if wanted.IP.To4() != nil {
		network = "tcp4"
	}
	for attempt := 1; ; attempt++ {
		listener, err := net.ListenTCP(network, wanted)
		if err != nil {
			return nil, nil, err
		}
		bound := listener.Addr().(*net.TCPAddr).AddrPort()
		socket, err := udp.Listen(netip.AddrPortFrom(bound.Addr().Unmap(), bound.Port()))
		if err == nil {
			return listener, socket, nil
		}
		// A number that was free for TCP may be taken for UDP.
		if err = errors.Join(err, listener.Close()); wanted.Port != 0 || attempt == 16 {
			return nil, nil, err
		}
	}
}

// Addr returns the address to dial.
func (s *Server) Addr() string { return s.addr.String() }

// Do runs a function on the world between two ticks, and waits for it. It is
// how other goroutines reach the game. After Close it returns [ErrClosed].
func (s *Server) Do(run func(w *tickwire.World)) error {
	return s.loop.Do(func() { run(s.world) })
}

// Join connects a player in this process, which makes it a listen server. The
// client skips the sockets and the ticket and nothing else: it has its own
// world, and sees and may do just what a remote client would.
func (s *Server) Join(ctx context.Context, player string) (*tickwire.Client, error) {
	if player == "" || len(player) > secure.MaxName || !utf8.ValidString(player) {
		return nil, fmt.Errorf("a player's name is 1 to %d bytes of UTF-8", secure.MaxName)
	}
	// Connecting would replace a player of the same name.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pipe := s.loop.NewPipe()
	core, client, err := driver.NewClient(s.game, driver.ClientOptions{Now: realtime.Now, Wait: pipe.Wait})
	if err == nil {
		err = pipe.Join(ctx, core, player, s.game.Name())
	}
	if err != nil {
		return nil, err
	}
	return client.(*tickwire.Client), nil
}

// Close tells the players, sees them off, and stops. It takes at most about two seconds.
func (s *Server) Close() error { return s.close() }

// Stats counts what a server has done since it started.
type Stats struct {
	Players, Entities int
	// Ticks were run, and Skipped ones were given up after a stall.
	Ticks, Skipped uint64
	// These count the UDP payload of connections, with headers and tags.
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
	// Deferred counts the times that an update waited for a client's budget.
	Deferred uint64
	// Refused counts clients' messages and writes that broke a rule of the game.
	Refused uint64
	Dropped Drops
}

// Drops counts the packets that were thrown away, by cause.
type Drops struct {
	// Malformed ones broke the wire format, and Forged ones failed their check
	// or were for no connection.
	Malformed, Forged uint64
	// Replayed ones had been seen before.
	Replayed uint64
	// Excess ones were over a rate limit.
	Excess uint64
	// Refused ones were attempts to join, with a bad ticket or version.
	Refused uint64
	// Overflowed ones were too long, or found the socket's buffer full.
	Overflowed uint64
}

// Stats returns the counters. It waits for the tick in progress.
func (s *Server) Stats() Stats {
	all := s.loop.Stats()
	return Stats{
		Players: all.Players, Entities: all.Entities, Ticks: all.Ticks, Skipped: all.Skipped,
		PacketsIn: all.PacketsIn, PacketsOut: all.PacketsOut, BytesIn: all.BytesIn, BytesOut: all.BytesOut,
		Deferred: all.Deferred, Refused: all.Refused,
		Dropped: Drops{
			Malformed: all.Malformed + all.Drops.Malformed, Forged: all.Drops.Forged, Replayed: all.Drops.Replayed,
			Excess: all.Excess + all.Drops.Excess, Refused: all.Drops.Refused, Overflowed: all.Overflowed,
		},
	}
}
