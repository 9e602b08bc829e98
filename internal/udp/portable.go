package udp

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// portableCapacity bounds the datagrams that wait for Read.
	portableCapacity = 8192
	// maxUDPPayload makes room for any datagram, since Windows reports a truncated one as an error.
	maxUDPPayload = 1 << 16
	// errorsBeforePause is how many reads may fail in a row before a reader stops spinning.
	errorsBeforePause = 64
)

// portableSocket has a goroutine fill one backlog while Read empties another.
type portableSocket struct {
	conn    *net.UDPConn
	reader  sync.WaitGroup
	dropped atomic.Uint64
	closed  atomic.Bool

	mu      sync.Mutex
	filling backlog

	draining backlog
	next     int // first arrival in draining that Read has not returned
	batch    [batchSize]Datagram
}

type backlog struct {
	arrivals []arrival
	data     []byte
}

type arrival struct {
	from       netip.AddrPort
	at         time.Time
	start, end int // in the backlog's data
}

// ListenPortable is Listen on the standard library alone, as used on systems other than Linux.
func ListenPortable(addr netip.AddrPort) (Socket, error) {
	if !addr.IsValid() {
		return nil, errNoAddress
	}
	addr = unmap(addr)
	network := "udp"
	if addr.Addr().Is4() {
		network = "udp4" // or 0.0.0.0 would take IPv6 too
	}
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(addr))
	if err != nil {
		return nil, err
	}
	growBuffer(conn.SetReadBuffer)
	growBuffer(conn.SetWriteBuffer)
	s := &portableSocket{conn: conn}
	s.reader.Go(func() { readUntilClosed(conn, make([]byte, maxUDPPayload), s.hold) })
	return s, nil
}

// growBuffer asks for less and less, because the BSDs refuse a size above their limit.
func growBuffer(set func(bytes int) error) {
	size := socketBuffer
	for size > maxUDPPayload && set(size) != nil {
		size /= 2
	}
}

// readUntilClosed outlasts every other error, as a peer can cause them: ICMP refusals on a connected
// socket, and on Windows also resets and oversize datagrams.
func readUntilClosed(conn *net.UDPConn, buffer []byte, receive func(from netip.AddrPort, data []byte)) {
	for failures := 0; ; {
		n, from, err := conn.ReadFromUDPAddrPort(buffer)
		switch {
		case err == nil:
			failures = 0
			receive(from, buffer[:n])
		case errors.Is(err, net.ErrClosed):
			return
		case failures < errorsBeforePause:
			failures++
		default:
			failures = 0
			time.Sleep(time.Millisecond)
		}
	}
}

func (s *portableSocket) hold(from netip.AddrPort, data []byte) {
	now := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &s.filling
	if len(data) > MaxDatagram || len(b.arrivals) == portableCapacity {
		s.dropped.Add(1)
		return
	}
	b.arrivals = append(b.arrivals, arrival{unmap(from), now, len(b.data), len(b.data) + len(data)})
	b.data = append(b.data, data...)
}

func (s *portableSocket) Read() (batch []Datagram, more bool) {
	if s.closed.Load() {
		return nil, false
	}
	b := &s.draining
	s.mu.Lock()
	if s.next == len(b.arrivals) {
		*b, s.filling, s.next = s.filling, backlog{b.arrivals[:0], b.data[:0]}, 0
	}
	more = len(s.filling.arrivals) > 0
	s.mu.Unlock()

	now := time.Now()
	batch = s.batch[:0]
	for ; s.next < len(b.arrivals) && len(batch) < batchSize; s.next++ {
		a := &b.arrivals[s.next]
		batch = append(batch, Datagram{From: a.from, Data: b.data[a.start:a.end:a.end], Age: now.Sub(a.at)})
	}
	return batch, more || s.next < len(b.arrivals)
}

func (s *portableSocket) NewWriter() Writer { return &portableWriter{socket: s} }
func (s *portableSocket) Capacity() int     { return portableCapacity }
func (s *portableSocket) Dropped() uint64   { return s.dropped.Load() }

func (s *portableSocket) Addr() netip.AddrPort {
	return unmap(s.conn.LocalAddr().(*net.UDPAddr).AddrPort())
}

func (s *portableSocket) Close() error {
	s.closed.Store(true)
	err := s.conn.Close()
	s.reader.Wait()
	return err
}

// portableWriter sends each datagram as it is queued: without sendmmsg a batch would save nothing.
type portableWriter struct {
	scratch
	socket *portableSocket
}

func (w *portableWriter) Queue(to netip.AddrPort, n int) {
	if !sendable(to, n) {
		w.socket.dropped.Add(1)
	} else if _, err := w.socket.conn.WriteToUDPAddrPort(w.scratch[:n], unmap(to)); err != nil {
		w.socket.dropped.Add(1)
	}
}

func (w *portableWriter) Flush() {}
