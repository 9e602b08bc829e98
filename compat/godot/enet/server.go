package enet

import (
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire/internal/mono"
)

// closeWait is how long a closing server waits for its peers to acknowledge.
const closeWait = time.Second

// Server accepts connections on one socket.
type Server struct {
	host *host
	addr netip.AddrPort
}

// Listen serves on a UDP address such as "127.0.0.1:7777". With no host, as in ":7777", it serves
// on every interface.
func Listen(addr string, options Options) (*Server, error) {
	resolved, err := options.resolve(true)
	if err != nil {
		return nil, err
	}
	local, err := net.ResolveUDPAddr("udp", addr)
	if err != nil {
		return nil, fmt.Errorf("enet: %w", err)
	}
	network := "udp"
	if local.IP.To4() != nil {
		network = "udp4" // or 0.0.0.0 would take IPv6 too
	}
	conn, err := net.ListenUDP(network, local)
	if err != nil {
		return nil, fmt.Errorf("enet: %w", err)
	}
	h, err := newHost(conn, options, resolved)
	if err != nil {
		return nil, err
	}
	h.start()
	return &Server{h, unmap(conn.LocalAddr().(*net.UDPAddr).AddrPort())}, nil
}

// Addr is the host and port that the server listens on.
func (s *Server) Addr() string { return s.addr.String() }

// Close closes every peer, aborts those that take more than a second, and frees the socket. It
// waits for the last callback, so it must not be called from one. It may be called again.
func (s *Server) Close() error {
	h := s.host
	h.mu.Lock()
	h.closing = true
	h.core.StopListening()
	for _, p := range h.core.Peers() {
		p.Close(mono.Now(), 0)
	}
	h.unlockAndFlush()
	select {
	case <-h.stopped:
	case <-time.After(closeWait):
		h.mu.Lock()
		for _, p := range h.core.Peers() {
			p.Fail(0, nil)
		}
		h.unlockAndFlush()
		<-h.stopped
	}
	return h.closeErr
}

func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}
