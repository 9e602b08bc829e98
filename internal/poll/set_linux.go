package poll

import (
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/queue"
)

const (
	// readSize is the most that a connection gives in one Drain.
	readSize  = 16 << 10
	batchSize = 128
	// Bytes differ in cost: TLS derives keys for a record of 27. So a turn with more than lightRead is
	// timed. It ends after longTurn, and then its connection rests for restFactor times as long, up to maxRest.
	lightRead           = 256
	longTurn            = 500 * time.Microsecond
	restFactor, maxRest = 32, 100 * time.Millisecond
)

// Set is the connections that Drain reads. The zero value is empty, and an empty one holds nothing.
type Set struct {
	size atomic.Int32
	mu   sync.Mutex
	*poller
}

type poller struct {
	epoll     int
	conns     map[int32]*Conn // by descriptor
	ready     queue.Ring[*Conn]
	drainedAt time.Duration

	events  [batchSize]unix.EpollEvent
	message unix.Msghdr
	vector  unix.Iovec
	stamp   struct {
		header  unix.Cmsghdr
		arrival unix.Timespec
	}
	data, scratch [readSize]byte
}

// Empty reports whether it has no connection.
func (s *Set) Empty() bool { return s.size.Load() == 0 }

// Add takes a connection that nothing else is using, or reports that it cannot.
// It calls taken before the handler's first turn.
func (s *Set) Add(c *Conn, h Handler, taken func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.poller == nil {
		epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		if err != nil {
			return false
		}
		s.poller = &poller{epoll: epoll, conns: map[int32]*Conn{}, drainedAt: mono.Now()}
	}
	defer s.resize()
	fd := duplicate(c.Conn)
	if fd < 0 {
		return false
	}
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLET, Fd: int32(fd)}
	if unix.EpollCtl(s.epoll, unix.EPOLL_CTL_ADD, fd, &event) != nil {
		_ = unix.Close(fd) // the original stays open
		return false
	}
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) // without it, a packet arrives when it is read
	// Go's own poller would go on waking a thread for each packet.
	_ = c.Close()
	c.polled, c.fd, c.handler, s.conns[int32(fd)] = true, fd, h, c
	s.list(c) // TLS may hold bytes already
	taken()
	return true
}

func duplicate(conn net.Conn) (fd int) {
	fd = -1
	if socket, ok := conn.(syscall.Conn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			// A failure leaves it negative.
			_ = raw.Control(func(own uintptr) { fd, _ = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) })
		}
	}
	return fd
}

// Remove closes a connection that Add took. Its handler is not running when it returns.
func (s *Set) Remove(c *Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	// Neither can fail for a descriptor that is open. A child between fork and exec would keep it in the epoll.
	_ = unix.EpollCtl(s.epoll, unix.EPOLL_CTL_DEL, c.fd, nil)
	_ = unix.Close(c.fd)
	delete(s.conns, int32(c.fd))
	c.fd, c.ended, c.broken, c.unsent, c.unread = -1, net.ErrClosed, net.ErrClosed, nil, nil
	s.resize()
}

func (s *Set) resize() {
	if s.size.Store(int32(len(s.conns))); len(s.conns) == 0 {
		_ = unix.Close(s.epoll)
		s.poller = nil
	}
}

// Drain gives each connection with something to read one turn. Those that the deadline cuts off come first next time.
func (s *Set) Drain(deadline time.Duration) {
	if s.Empty() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.poller == nil {
		return
	}
	start := mono.Now()
	for left := len(s.conns); left > 0; left -= batchSize {
		if s.listReady() < batchSize {
			break
		}
	}
	clock := clock{oldest: s.drainedAt, mono: start, wall: time.Now().UnixNano()}
	for now, turns := start, s.ready.Len(); turns > 0 && now < deadline; turns-- {
		front := s.ready.Pop()
		c := *front
		if *front, c.listed = nil, false; c.ended != nil {
			continue
		}
		if c.resume > now {
			s.list(c)
			continue
		}
		now = s.turn(c, clock)
	}
	s.drainedAt = start
}

func (p *poller) listReady() int {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.epoll), uintptr(unsafe.Pointer(&p.events)), batchSize, 0, 0, 0)
	if errno != 0 {
		return 0
	}
	for _, event := range p.events[:n] {
		c := p.conns[event.Fd]
		if c.flush(); event.Events&^unix.EPOLLOUT != 0 {
			c.hungUp = c.hungUp || event.Events&^(unix.EPOLLIN|unix.EPOLLOUT) != 0
			p.list(c)
		}
	}
	return int(n)
}

func (p *poller) list(c *Conn) {
	if !c.listed {
		c.listed, *p.ready.Push() = true, c
	}
}

// clock turns the kernel's timestamps, which follow the wall clock and so can jump, into times from oldest on.
type clock struct {
	oldest, mono time.Duration
	wall         int64
}

// turn returns the time when it last looked.
func (p *poller) turn(c *Conn, clock clock) (now time.Duration) {
	at := clock.oldest
	if len(c.unread) == 0 {
		at, now = p.read(c, clock)
	} else {
		now = mono.Now()
		p.list(c) // the kernel may have more
	}
	heavy := len(c.unread) > lightRead
	c.fed, c.turnEnd = false, now+longTurn
	c.resume = c.handler.Readable(at, p.scratch[:])
	if len(c.unread) == 0 {
		c.unread = nil
	} else {
		c.unread = slices.Clone(c.unread)
		p.list(c)
	}
	if heavy {
		took := mono.Now() - now
		if now += took; took >= longTurn {
			c.resume = max(c.resume, now+min(restFactor*took, maxRest))
		}
	}
	return now
}

// read returns when its data arrived, and the time after its system call.
func (p *poller) read(c *Conn, clock clock) (at, now time.Duration) {
	p.vector = unix.Iovec{Base: &p.data[0], Len: readSize}
	p.message = unix.Msghdr{Iov: &p.vector, Iovlen: 1, Control: (*byte)(unsafe.Pointer(&p.stamp))}
	p.message.SetControllen(int(unsafe.Sizeof(p.stamp)))
	n, _, errno := unix.RawSyscall(unix.SYS_RECVMSG, uintptr(c.fd), uintptr(unsafe.Pointer(&p.message)), unix.MSG_DONTWAIT)
	now = mono.Now()
	at = now
	switch {
	case errno == unix.EAGAIN:
	case errno == unix.EINTR:
		p.list(c)
	case errno != 0:
		c.ended = errno
	case n == 0:
		c.ended = io.EOF
	default:
		if c.unread = p.data[:n]; n == readSize || c.hungUp {
			p.list(c) // no further event will say so
		}
		if p.message.Controllen > 0 && p.stamp.header.Type == unix.SCM_TIMESTAMPNS {
			at = min(max(clock.mono+time.Duration(p.stamp.arrival.Nano()-clock.wall), clock.oldest), now)
		}
	}
	return at, now
}

// send returns what there was no room for.
func (c *Conn) send(p []byte) (rest []byte) {
	for len(p) > 0 && c.broken == nil {
		n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(c.fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
		switch errno {
		case 0:
			p = p[n:]
		case unix.EAGAIN:
			return p
		case unix.EINTR:
		default:
			c.broken = errno
		}
	}
	return nil
}
