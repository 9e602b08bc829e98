package godot

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire/compat/godot/enet"
)

const (
	// bindAttempts is for port 0, where a number that was free for TCP may be taken for UDP.
	bindAttempts = 16
	maxHeader    = 16 << 10
	// handlerPatience is how long Close waits for handlers, one of which may be its caller.
	handlerPatience = 5 * time.Second
)

type sockets struct {
	tcp  net.Listener
	enet *enet.Server
	http *http.Server
	// serving counts the goroutine that accepts.
	serving sync.WaitGroup
}

// Listen starts to take peers, and returns: over ENet on the address's UDP port, and over WebSocket on its TCP port.
// Port 0 picks a free number, and an empty address is [DefaultAddr].
func (s *Server) Listen(addr string) error {
	s.listening.Lock()
	defer s.listening.Unlock()
	switch {
	case s.invalid != nil:
		return s.invalid
	case s.sockets.Load() != nil || s.closed:
		return errors.New("a server listens only once")
	}
	wanted, err := net.ResolveTCPAddr("tcp", cmp.Or(addr, DefaultAddr))
	if err != nil {
		return fmt.Errorf("%q is no host and port, like %s: %w", addr, DefaultAddr, err)
	}
	k, err := s.bind(wanted)
	for attempt := 1; err != nil && wanted.Port == 0 && attempt < bindAttempts; attempt++ {
		k, err = s.bind(wanted)
	}
	if err != nil {
		return err
	}
	k.http = &http.Server{
		Handler: s, ConnState: (&handshakes{limit: s.limits.MaxPending}).track, MaxHeaderBytes: maxHeader,
		ReadTimeout: s.limits.JoinTimeout, WriteTimeout: s.limits.JoinTimeout,
		ErrorLog: slog.NewLogLogger(s.logger.Handler(), slog.LevelWarn),
	}
	k.serving.Go(func() {
		if err := k.http.Serve(k.tcp); !errors.Is(err, http.ErrServerClosed) {
			s.log.Error("no more WebSocket peers can join", "error", err)
		}
	})
	s.sockets.Store(k)
	return nil
}

func (s *Server) bind(wanted *net.TCPAddr) (*sockets, error) {
	family := "tcp"
	if wanted.IP.To4() != nil {
		family = "tcp4"
	}
	tcp, err := net.ListenTCP(family, wanted)
	if err != nil {
		return nil, err
	}
	same := *wanted
	same.Port = tcp.Addr().(*net.TCPAddr).Port
	udp, err := s.listenENet(same.String())
	if err != nil {
		return nil, errors.Join(err, tcp.Close())
	}
	return &sockets{tcp: tcp, enet: udp}, nil
}

// Addr is the host and port that it listens on, or empty.
func (s *Server) Addr() string {
	if k := s.sockets.Load(); k != nil {
		return k.tcp.Addr().String()
	}
	return ""
}

// Close disconnects every peer, after a moment for what is queued, and frees the ports. It then waits up to five
// seconds for handlers, so that OnLeave has run for all.
func (s *Server) Close() (err error) {
	s.listening.Lock()
	defer s.listening.Unlock()
	s.mu.Lock()
	closed, peers := s.closed, slices.Collect(maps.Values(s.peers))
	s.closed = true
	s.mu.Unlock()
	if closed {
		return nil
	}
	for _, p := range peers {
		s.remove(p, ErrClosed)
	}
	if k := s.sockets.Load(); k != nil {
		err = errors.Join(k.http.Close(), k.enet.Close())
		k.serving.Wait()
	}
	s.webSockets.Wait()
	s.work.wait(handlerPatience)
	s.log.Close()
	return err
}
