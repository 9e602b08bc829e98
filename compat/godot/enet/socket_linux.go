package enet

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// socket moves batches of datagrams with recvmmsg and sendmmsg. Neither can block, so the scheduler
// is not told of them.
type socket struct {
	raw     syscall.RawConn
	step    func([]datagram) bool
	ipv6    bool
	remote  netip.AddrPort // if the socket is connected
	in, out mailbox
	buffers [][wire.MaxDatagram]byte
	batch   []datagram
	readErr error
	unsent  []message

	// These are bound once, so that using them does not allocate.
	onReadable, onWritable func(fd uintptr) bool
	onDeadline             func(fd uintptr)
}

// message is a struct mmsghdr.
type message struct {
	header unix.Msghdr
	length uint32
}

type mailbox struct {
	messages []message
	vectors  []unix.Iovec
	names    []name
}

// name is a struct sockaddr_in or sockaddr_in6.
type name [unix.SizeofSockaddrInet6]byte

func newMailbox(size int, named bool) mailbox {
	m := mailbox{make([]message, size), make([]unix.Iovec, size), make([]name, size)}
	for i := range size {
		header := &m.messages[i].header
		if header.Iov, header.Iovlen = &m.vectors[i], 1; named {
			header.Name, header.Namelen = &m.names[i][0], unix.SizeofSockaddrInet6
		}
	}
	return m
}

func (m *mailbox) point(i int, data []byte) {
	m.vectors[i].Base = &data[0]
	m.vectors[i].SetLen(len(data))
}

func newSocket(conn *net.UDPConn, size int, step func([]datagram) bool) (*socket, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	s := &socket{raw: raw, step: step, buffers: make([][wire.MaxDatagram]byte, size)}
	s.ipv6 = conn.LocalAddr().(*net.UDPAddr).IP.To4() == nil
	if remote, ok := conn.RemoteAddr().(*net.UDPAddr); ok {
		s.remote = unmap(remote.AddrPort())
	}
	s.in, s.out = newMailbox(size, !s.remote.IsValid()), newMailbox(size, !s.remote.IsValid())
	for i := range size {
		s.in.point(i, s.buffers[i][:])
	}
	s.onReadable, s.onWritable, s.onDeadline = s.receive, s.transmit, func(fd uintptr) {
		s.fill(fd)
		s.step(s.batch)
	}
	return s, nil
}

func transfer(call, fd uintptr, messages []message) (int, unix.Errno) {
	for {
		n, _, errno := unix.RawSyscall6(call, fd, uintptr(unsafe.Pointer(&messages[0])), uintptr(len(messages)), 0, 0, 0)
		if errno == 0 {
			return int(n), 0
		} else if errno != unix.EINTR {
			return 0, errno
		}
	}
}

// serve steps through batches until the deadline, an error or the host's end, or for a while.
func (s *socket) serve() error {
	err := s.raw.Read(s.onReadable)
	if s.readErr != nil {
		err, s.readErr = s.readErr, nil
	}
	return err
}

// serveWaiting steps once, with whatever can be read at once.
func (s *socket) serveWaiting() {
	_ = s.raw.Control(s.onDeadline) // it fails only once the socket is closed
}

// receive returns false to wait for more. A short batch emptied the socket, and staying within one
// Read keeps the poller's note of any later arrival, which saves the call that would find nothing.
func (s *socket) receive(fd uintptr) bool {
	s.fill(fd)
	return len(s.batch) > 0 && s.step(s.batch) || len(s.batch) == len(s.buffers) || s.readErr != nil
}

func (s *socket) fill(fd uintptr) {
	n, errno := transfer(unix.SYS_RECVMMSG, fd, s.in.messages)
	if errno != 0 && errno != unix.EAGAIN {
		s.readErr = errno
	}
	s.batch = s.batch[:0]
	for i := range n {
		from := s.remote
		if !from.IsValid() {
			from = s.in.names[i].get(s.ipv6)
		}
		s.batch = append(s.batch, datagram{from, s.buffers[i][:s.in.messages[i].length]})
	}
}

// write counts a failure as loss.
func (s *socket) write(batch []datagram) {
	if len(batch) == 0 {
		return
	}
	for i, d := range batch {
		if s.out.point(i, d.data); !s.remote.IsValid() {
			s.out.names[i].set(d.addr, s.ipv6)
		}
	}
	s.unsent = s.out.messages[:len(batch)]
	_ = s.raw.Write(s.onWritable)
}

func (s *socket) transmit(fd uintptr) bool {
	for len(s.unsent) > 0 {
		// sendmmsg stops short at a failure, and reports it only when that datagram comes first.
		n, errno := transfer(unix.SYS_SENDMMSG, fd, s.unsent)
		if errno == unix.EAGAIN {
			break
		}
		s.unsent = s.unsent[max(n, 1):]
	}
	return true
}

func (n *name) get(ipv6 bool) netip.AddrPort {
	port := binary.BigEndian.Uint16(n[2:])
	if !ipv6 {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(n[4:])), port)
	}
	ip := netip.AddrFrom16([16]byte(n[8:])).Unmap()
	if scope := binary.NativeEndian.Uint32(n[24:]); scope != 0 {
		ip = ip.WithZone(strconv.FormatUint(uint64(scope), 10))
	}
	return netip.AddrPortFrom(ip, port)
}

// set takes an address that get gave.
func (n *name) set(addr netip.AddrPort, ipv6 bool) {
	binary.BigEndian.PutUint16(n[2:], addr.Port())
	if !ipv6 {
		binary.NativeEndian.PutUint16(n[:], unix.AF_INET)
		*(*[4]byte)(n[4:]) = addr.Addr().As4()
		return
	}
	binary.NativeEndian.PutUint16(n[:], unix.AF_INET6)
	*(*[16]byte)(n[8:]) = addr.Addr().As16()
	var scope uint64
	if zone := addr.Addr().Zone(); zone != "" {
		scope, _ = strconv.ParseUint(zone, 10, 32)
	}
	binary.NativeEndian.PutUint32(n[24:], uint32(scope))
}
