// Package host serves games on real sockets: HTTP and WebSocket on a TCP port,
// encrypted UDP on the same number, and WebTransport on the next.
package host

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/carrier/wt"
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
	// Handler serves the routes that the server does not, such as a page from package web.
	Handler http.Handler
	// Origins are the sites whose pages may connect, besides the server's own:
	// "https://example.com", "https://*.example.com", or "*" for all.
	Origins []string
	// CertFile and KeyFile hold a certificate in PEM, for HTTPS and WebTransport. New
	// files are picked up without a restart. Without them the TCP port is plain HTTP,
	// and WebTransport uses short-lived certificates of its own, which clients pin.
	CertFile, KeyFile string
	// PublicAddr is the host and port at which players reach the UDP port, with
	// WebTransport's after it. The default is the host that they asked for over HTTP, and Addr's port.
	PublicAddr string
	// NoWebTransport leaves the next port alone, so browsers use WebSocket.
	NoWebTransport bool
	// Conditions makes every remote client's network worse, for trying a game out.
	Conditions tickwire.Conditions
	// OnTick hears how long after it was due each tick of the first room had been sent.
	// It runs on the tick's goroutine.
	OnTick func(took time.Duration)
}

// Server is a set of listeners and the rooms behind them. Its
// methods are safe for concurrent use, but must not be called from a game's hooks.
type Server struct {
	first *Room

	key          Key
	authenticate func(*http.Request) (string, error)
	origins      origins
	certificates certificates
	conditions   impair.Conditions
	publicName   string
	publicPort   int

	addr    netip.AddrPort
	scheme  string
	hub     *realtime.Hub
	http    *http.Server
	quic    *wt.Server
	serving sync.WaitGroup
	close   func() error

	mu    sync.Mutex
	rooms []*Room
}

// Listen starts a world of the game, in a room named as the game is, and
// returns once players can join.
func Listen(game *tickwire.Game, options Options) (*Server, error) {
	s := new(Server)
	if err := s.configure(options); err != nil {
		return nil, err
	}
	open, err := bind(cmp.Or(options.Addr, DefaultAddr), !options.NoWebTransport)
	if err != nil {
		return nil, err
	}
	open.udp = udp.Impair(open.udp, s.conditions, rand.Uint64())
	s.addr = open.udp.Addr()
	s.publicPort = cmp.Or(s.publicPort, int(s.addr.Port()))
	if s.hub, err = realtime.NewHub(open.udp, secure.Key(s.key.secret)); err != nil {
		return nil, errors.Join(err, open.close())
	}
	open.udp = nil
	if s.first, err = s.open(game, options.OnTick); err == nil && open.quic != nil {
		s.quic, err = wt.Serve(open.quic, s.certificates.get, s.origins.allowWebTransport, func(conn carrier.ServerConn, admitted func()) {
			s.hub.Serve(conn, s.conditions, admitted)
		})
	}
	if err != nil {
		return nil, errors.Join(err, s.hub.Close(), open.close())
	}
	s.http = s.newHTTPServer(options.Handler, options.CertFile != "")
	var listener net.Listener = &lobby{Listener: open.tcp, limit: maxStrangers}
	if s.scheme = "http"; s.http.TLSConfig != nil {
		s.scheme, listener = "https", tls.NewListener(listener, s.http.TLSConfig)
	}
	// Serve returns only when the server is closed.
	s.serving.Go(func() { _ = s.http.Serve(listener) })
	s.close = sync.OnceValue(s.stop)
	return s, nil
}

func (s *Server) configure(options Options) (err error) {
	s.key, s.authenticate, s.conditions = options.Key, options.Authenticate, impair.Conditions(options.Conditions)
	if s.key == (Key{}) {
		if s.key = NewKey(); s.authenticate == nil {
			s.authenticate = admitGuest
		}
	}
	if options.PublicAddr != "" {
		name, port, _ := net.SplitHostPort(options.PublicAddr)
		number, err := strconv.ParseUint(port, 10, 16)
		if s.publicName, s.publicPort = name, int(number); err != nil || number == 0 {
			return fmt.Errorf("PublicAddr is %q; give a host and a port, like play.example.com:7777", options.PublicAddr)
		}
	}
	if s.origins, err = parseOrigins(options.Origins); err != nil {
		return err
	}
	if s.certificates = (&pinned{now: time.Now}); options.CertFile != "" || options.KeyFile != "" {
		s.certificates, err = loadCertificate(options.CertFile, options.KeyFile, time.Now)
	}
	return cmp.Or(err, s.conditions.Validate())
}

func (s *Server) stop() error {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	_ = s.http.Shutdown(ctx) // Close ends what this leaves
	defer s.serving.Wait()
	err := errors.Join(s.http.Close(), s.hub.Close())
	if s.quic != nil {
		err = errors.Join(err, s.quic.Close())
	}
	return err
}

// Do is [Room.Do] for the game that Listen was given.
func (s *Server) Do(run func(w *tickwire.World)) error { return s.first.Do(run) }

// Join is [Room.Join] for that game.
func (s *Server) Join(ctx context.Context, player string) (*tickwire.Client, error) {
	return s.first.Join(ctx, player)
}

// Addr returns the host and port that the server listens on.
func (s *Server) Addr() string { return s.addr.String() }

// URL returns the address to open or dial from this machine.
func (s *Server) URL() string {
	if s.addr.Addr().IsUnspecified() {
		return fmt.Sprintf("%s://localhost:%d/", s.scheme, s.addr.Port())
	}
	return s.scheme + "://" + s.Addr() + "/"
}

// Close tells the players, sees them off, and stops. It takes at most about three seconds.
func (s *Server) Close() error { return s.close() }
