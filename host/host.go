// Package host serves games on real sockets: HTTP and WebSocket on a TCP port,
// encrypted UDP on the same number, and WebTransport on the next. It runs their rooms, saves
// them, and shares them with the other nodes of a cluster.
package host

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/carrier/wt"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/quiet"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/udp"
)

// ErrClosed means that the server, or a room, has stopped.
var ErrClosed = realtime.ErrClosed

const (
	// storePatience bounds a few small reads and writes, and savePatience those of a world.
	storePatience, savePatience = 5 * time.Second, time.Minute
	// alone is the id of a node that has no cluster. It shares its store with no other.
	alone = "alone"
)

// Server is a set of listeners and the rooms behind them. Its methods are
// safe for concurrent use, but must not be called from a game's hooks.
type Server struct {
	key          Key
	authenticate func(*http.Request) (string, error)
	origins      origins
	certificates certificates
	conditions   impair.Conditions
	publicName   string
	publicPort   int
	adminToken   string

	maxRooms              int
	stallLimit, saveEvery time.Duration
	log                   *quiet.Log
	counts                counts
	joins                 throttle

	// mesh is nil without a cluster.
	mesh                mesh.Mesh
	id, name, publicURL string
	ledger              ledger.Ledger
	saves               bool
	secret              []byte
	// turns keeps two goroutines from opening, or creating, the same room at once.
	turns  turns
	newest newestRooms

	addr   netip.AddrPort
	scheme string
	hub    *realtime.Hub
	http   *http.Server
	routes *http.ServeMux
	quic   *wt.Server

	// life ends when the server stops waiting for its work.
	life    context.Context
	endLife context.CancelFunc
	serving sync.WaitGroup
	work    work
	results atomic.Int32
	// changed hurries the janitor when a room leaves the directory.
	changed, drainBegun chan struct{}
	// swept is closed once the janitor has first looked for saved rooms to open.
	swept chan struct{}
	close func() error
	done  chan struct{}

	mu       sync.Mutex
	games    []*hosted
	rooms    map[string]*Room
	opening  int
	peers    map[string]*peer
	siblings map[string]bool
	stays    map[string]*stay
	// banning has the bans that are on their way to the store.
	banning  map[string]*ledger.Ban
	draining bool
	// err is why it stops by itself, and closeErr what went wrong as its rooms closed.
	err, closeErr error
}

// Listen hosts a game, and returns once players can join.
func Listen(game *tickwire.Game, options Options) (*Server, error) {
	s := &Server{
		rooms: map[string]*Room{}, peers: map[string]*peer{}, siblings: map[string]bool{}, stays: map[string]*stay{}, banning: map[string]*ledger.Ban{},
		changed: make(chan struct{}, 1), swept: make(chan struct{}),
		drainBegun: make(chan struct{}), done: make(chan struct{}), log: quiet.New(cmp.Or(options.Logger, slog.Default()).Handler(), time.Now),
	}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.close = sync.OnceValue(s.stop)
	if err := s.start(game, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) start(game *tickwire.Game, options Options) error {
	if err := s.configure(options); err != nil {
		return err
	}
	listener, err := s.listen(options)
	if err != nil {
		return err
	}
	s.publicURL, s.name = cmp.Or(s.publicURL, s.URL()), cmp.Or(options.Node, s.Addr())
	if err = s.joinCluster(); err == nil {
		err = s.Add(game, options.Hosting)
	}
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	s.http = s.newHTTPServer(options.Handler, options.CertFile != "")
	if s.http.TLSConfig != nil {
		listener = tls.NewListener(listener, s.http.TLSConfig)
	}
	// Serve returns only when the server is closed.
	s.serving.Go(func() { _ = s.http.Serve(listener) })
	s.serving.Go(s.janitor)
	return nil
}

// listen opens the sockets, and returns that of HTTP.
func (s *Server) listen(options Options) (net.Listener, error) {
	open, err := bind(cmp.Or(options.Addr, DefaultAddr), !options.NoWebTransport)
	if err != nil {
		return nil, err
	}
	open.udp = udp.Impair(open.udp, s.conditions, rand.Uint64())
	s.addr = open.udp.Addr()
	s.publicPort = cmp.Or(s.publicPort, int(s.addr.Port()))
	if s.hub, err = realtime.NewHub(open.udp, secure.Key(s.key.secret), s.stallLimit); err != nil {
		return nil, errors.Join(err, open.close())
	}
	if open.udp = nil; open.quic != nil {
		s.quic, err = wt.Serve(open.quic, s.certificates.get, s.allowWebTransport, func(conn carrier.ServerConn, admitted func()) {
			s.hub.Serve(conn, s.conditions, admitted)
		})
	}
	if err != nil {
		return nil, errors.Join(err, open.close())
	}
	return &lobby{Listener: open.tcp, limit: maxStrangers}, nil
}

func (s *Server) configure(options Options) (err error) {
	s.id, s.ledger.Store, s.saves = alone, options.Store, options.Store != nil || options.Cluster != nil
	if options.Cluster != nil {
		s.mesh = mesh.Of(options.Cluster)
		s.id, s.ledger.Store = s.mesh.ID(), s.mesh.Store()
	} else if options.Store == nil {
		s.ledger.Store = store.Memory()
	}
	s.key, s.authenticate, s.conditions = options.Key, options.Authenticate, impair.Conditions(options.Conditions)
	if s.key == (Key{}) {
		if s.key = NewKey(); s.authenticate == nil {
			s.authenticate = admitGuest
		}
	}
	s.adminToken, s.maxRooms = cmp.Or(options.AdminToken, cryptorand.Text()), cmp.Or(options.MaxRooms, 1000)
	s.joins.perMinute = cmp.Or(options.JoinRate, defaultJoinRate)
	s.stallLimit, s.saveEvery = cmp.Or(options.StallLimit, 5*time.Second), cmp.Or(options.SaveEvery, 30*time.Second)
	switch {
	case options.Cluster != nil && options.Store != nil:
		return errors.New("a Cluster has its own store; leave out Store")
	case s.maxRooms < 0 || s.saveEvery < 0:
		return errors.New("MaxRooms and SaveEvery must not be negative")
	case len(options.Node) > secure.MaxName || !driver.IsLine(options.Node):
		return fmt.Errorf("the Node is %.140q; it must be up to %d bytes of printable text", options.Node, secure.MaxName)
	}
	if err := s.configureAddresses(options); err != nil {
		return err
	}
	if s.scheme, s.certificates = "http", (&pinned{now: time.Now}); options.CertFile != "" || options.KeyFile != "" {
		s.scheme = "https"
		s.certificates, err = loadCertificate(options.CertFile, options.KeyFile, time.Now)
	}
	return cmp.Or(err, s.conditions.Validate())
}

func (s *Server) configureAddresses(options Options) (err error) {
	if options.PublicAddr != "" {
		name, port, _ := net.SplitHostPort(options.PublicAddr)
		number, err := strconv.ParseUint(port, 10, 16)
		if s.publicName, s.publicPort = name, int(number); err != nil || number == 0 {
			return fmt.Errorf("PublicAddr is %q; give a host and a port, like play.example.com:7777", options.PublicAddr)
		}
	}
	if options.PublicURL != "" {
		u, err := url.Parse(options.PublicURL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.RawQuery+u.Fragment != "" || u.User != nil {
			return fmt.Errorf("PublicURL is %q; write it like https://node1.example.com/", options.PublicURL)
		}
		s.publicURL = strings.TrimSuffix(u.String(), "/") + "/"
	}
	s.origins, err = parseOrigins(options.Origins)
	return err
}

// Do is [Room.Do] for the first game's main room, if that is on this node.
func (s *Server) Do(run func(w *tickwire.World)) error {
	room, err := s.mainRoom()
	if err != nil {
		return err
	}
	return room.Do(run)
}

// Join is [Room.Join] for that room.
func (s *Server) Join(ctx context.Context, player string) (*tickwire.Client, error) {
	room, err := s.mainRoom()
	if err != nil {
		return nil, err
	}
	return room.Join(ctx, player)
}

func (s *Server) mainRoom() (*Room, error) {
	name := s.game("").Name()
	if room := s.Room(name); room != nil {
		return room, nil
	}
	return nil, fmt.Errorf("the room %q is not open on this node: %w", name, ErrClosed)
}

// AdminToken returns Options.AdminToken, or the random one that stands in for it.
func (s *Server) AdminToken() string { return s.adminToken }

// Addr returns the host and port that the server listens on.
func (s *Server) Addr() string { return s.addr.String() }

// URL returns the address to open or dial from this machine.
func (s *Server) URL() string {
	if s.addr.Addr().IsUnspecified() {
		return fmt.Sprintf("%s://localhost:%d/", s.scheme, s.addr.Port())
	}
	return s.scheme + "://" + s.Addr() + "/"
}
