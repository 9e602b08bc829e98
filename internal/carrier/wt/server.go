package wt

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/tickwire/tickwire/internal/carrier"
)

const (
	// maxStrangers bounds the connections that have shown no ticket. Beyond
	// calmStrangers, a new one must first prove its address, at the cost of a round trip.
	maxStrangers, calmStrangers = 4096, 64
	// strangerTimeout runs from a connection's first packet to its ticket.
	strangerTimeout = 3 * carrier.HelloTimeout
	maxHeader       = 16 << 10
)

// Server accepts sessions.
type Server struct {
	socket    *net.UDPConn
	transport quic.Transport
	sessions  webtransport.Server
	serve     func(conn carrier.ServerConn, admitted func())
	strangers atomic.Int32
	running   sync.WaitGroup
}

// visit is what is known of one QUIC connection.
type visit struct {
	conn     *quic.Conn
	upgraded atomic.Bool
	admitted func()
}

type visitKey struct{}

// Serve takes charge of a socket unless it fails. It calls serve for each session, on a
// goroutine of its own; one that is not said to be admitted soon is closed.
func Serve(socket *net.UDPConn, certificate func(*tls.ClientHelloInfo) (*tls.Certificate, error),
	allowOrigin func(*http.Request) bool, serve func(conn carrier.ServerConn, admitted func()),
) (*Server, error) {
	s := &Server{socket: socket, serve: serve}
	s.transport = quic.Transport{
		Conn: socket, ConnContext: s.receive,
		VerifySourceAddress: func(net.Addr) bool { return s.strangers.Load() >= calmStrangers },
	}
	s.sessions = webtransport.Server{
		H3: &http3.Server{Handler: http.HandlerFunc(s.upgrade), MaxHeaderBytes: maxHeader}, CheckOrigin: allowOrigin,
	}
	listener, err := s.transport.Listen(http3.ConfigureTLSConfig(&tls.Config{GetCertificate: certificate, MinVersion: tls.VersionTLS13}), quicConfig())
	if err != nil {
		return nil, err
	}
	s.running.Go(func() {
		for {
			conn, err := listener.Accept(context.Background())
			if err != nil {
				return
			}
			s.running.Go(func() { s.host(conn) })
		}
	})
	return s, nil
}

// receive counts a connection from its first packet.
func (s *Server) receive(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
	if s.strangers.Add(1) > maxStrangers {
		s.strangers.Add(-1)
		return nil, errors.New("too many connections without a ticket")
	}
	known := sync.OnceFunc(func() { s.strangers.Add(-1) })
	context.AfterFunc(ctx, known)
	return context.WithValue(ctx, visitKey{}, &visit{admitted: known}), nil
}

func (s *Server) host(conn *quic.Conn) {
	v, hangUp := conn.Context().Value(visitKey{}).(*visit), func() { _ = conn.CloseWithError(0, "") }
	defer hangUp()
	timeout, known := time.AfterFunc(strangerTimeout, hangUp), v.admitted
	defer timeout.Stop()
	v.conn, v.admitted = conn, func() {
		timeout.Stop()
		known()
	}
	_ = s.sessions.ServeQUICConn(conn) // a peer's failure is its own affair
}

func (s *Server) upgrade(w http.ResponseWriter, r *http.Request) {
	v := r.Context().Value(visitKey{}).(*visit)
	switch {
	case r.URL.Path != "/"+carrier.Route:
		w.WriteHeader(http.StatusNotFound)
	case !s.sessions.CheckOrigin(r):
		w.WriteHeader(http.StatusForbidden)
	case v.upgraded.Swap(true):
		w.WriteHeader(http.StatusTooManyRequests)
	default:
		session, err := s.sessions.Upgrade(w, r)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		s.serve(&conn{session: session, quic: v.conn}, v.admitted)
	}
}

// Close ends every session, and waits for the calls of serve.
func (s *Server) Close() error {
	err := errors.Join(s.sessions.Close(), s.transport.Close(), s.socket.Close())
	s.running.Wait()
	return err
}
