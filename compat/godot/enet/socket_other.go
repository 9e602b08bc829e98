//go:build !linux

package enet

import (
	"net"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// socket moves one datagram for each system call.
type socket struct {
	conn      *net.UDPConn
	connected bool
	step      func([]datagram) bool
	batch     [1]datagram
	buffer    [wire.MaxDatagram]byte
}

func newSocket(conn *net.UDPConn, _ int, step func([]datagram) bool) (*socket, error) {
	return &socket{conn: conn, connected: conn.RemoteAddr() != nil, step: step}, nil
}

func (s *socket) serve() error {
	n, from, err := s.conn.ReadFromUDPAddrPort(s.buffer[:])
	if err == nil {
		s.batch[0] = datagram{unmap(from), s.buffer[:n]}
		s.step(s.batch[:])
	}
	return err
}

// serveWaiting has no read that does not block, so it waits for a moment.
func (s *socket) serveWaiting() {
	_ = s.conn.SetReadDeadline(time.Now().Add(100 * time.Microsecond)) // the step sets it anew
	if s.serve() != nil {
		s.step(nil)
	}
}

// write counts a failure as loss.
func (s *socket) write(batch []datagram) {
	for _, d := range batch {
		if s.connected {
			_, _ = s.conn.Write(d.data)
		} else {
			_, _ = s.conn.WriteToUDPAddrPort(d.data, d.addr)
		}
	}
}
