package godot

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/coder/websocket"
)

// ServeHTTP takes a WebSocket peer at any path and from any origin. Listen serves it; mount it in a server of your
// own for wss://, or to check the origin first.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		if r.URL.Path != "/healthz" {
			w.WriteHeader(http.StatusUpgradeRequired)
		}
		fmt.Fprintln(w, "This is a server for Godot games, over ENet and WebSocket.")
		return
	}
	addr, _ := netip.ParseAddrPort(r.RemoteAddr) // what has no address counts as one
	s.mu.Lock()
	err := s.refused(addr, s.refusal(addr))
	if err == nil {
		s.webSockets.Add(1)
		defer s.webSockets.Done()
	}
	s.mu.Unlock()
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	// A game that names subprotocols fails unless one is chosen.
	first, _, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ",")
	taken := &corkingWriter{ResponseWriter: w}
	socket, err := websocket.Accept(taken, r, &websocket.AcceptOptions{InsecureSkipVerify: true, Subprotocols: []string{strings.TrimSpace(first)}})
	if err != nil {
		return
	}
	l := newSocketLink(context.Background(), socket, &s.limits, func() { _ = taken.conn.Close() })
	l.stream = taken.conn
	p, err := s.connect(l, addr, true, 0)
	if err != nil {
		l.close(err)
		l.run(func([]byte) {}, func(error) {})
		return
	}
	l.run(func(message []byte) { s.receive(p, mainLane(s.codec.Godot3), message) }, func(reason error) { s.remove(p, reason) })
}

// corkingWriter hands the WebSocket library a corkedConn.
type corkingWriter struct {
	http.ResponseWriter
	conn *corkedConn
}

func (w *corkingWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	w.conn = &corkedConn{Conn: conn}
	if err = buffered.Flush(); err == nil {
		buffered.Writer.Reset(w.conn)
	}
	return w.conn, buffered, err
}

// corkedConn joins the writes of a batch of messages into one system call.
type corkedConn struct {
	net.Conn
	mu     sync.Mutex
	corked bool
	held   []byte
}

func (c *corkedConn) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.corked && len(c.held)+len(data) <= keptBuffer/4 {
		c.held = append(c.held, data...)
		return len(data), nil
	}
	if err := c.flush(); err != nil {
		return 0, err
	}
	return c.Conn.Write(data)
}

func (c *corkedConn) flush() (err error) {
	if len(c.held) > 0 {
		_, err = c.Conn.Write(c.held)
		c.held = c.held[:0]
	}
	return err
}

func (c *corkedConn) cork() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.corked = true
}

func (c *corkedConn) uncork() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.corked = false
	return c.flush()
}

// handshakes are the TCP connections that are not WebSockets yet. One too many displaces the oldest, so that idle
// connections keep no player out.
type handshakes struct {
	limit int
	mu    sync.Mutex
	conns []net.Conn
}

func (h *handshakes) track(conn net.Conn, state http.ConnState) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch state {
	case http.StateNew:
		if h.conns = append(h.conns, conn); len(h.conns) > h.limit {
			_ = h.conns[0].Close() // it may have closed already
			h.conns = slices.Delete(h.conns, 0, 1)
		}
	case http.StateHijacked, http.StateClosed:
		h.conns = slices.DeleteFunc(h.conns, func(other net.Conn) bool { return other == conn })
	}
}
