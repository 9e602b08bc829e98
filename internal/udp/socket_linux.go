package udp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// smallDatagramCost is about what the kernel charges to the receive buffer for a small datagram.
// Some network drivers charge twice as much.
const smallDatagramCost = 1024

// batchSocket owns a descriptor that Go's poller never sees, so an arriving packet wakes nobody.
type batchSocket struct {
	addr     netip.AddrPort
	family   uint16
	capacity int
	dropped  atomic.Uint64
	inbox    inbox
	descriptor
}

type descriptor struct {
	mu sync.RWMutex // read-locked across system calls, so that none meets a reused descriptor
	fd int          // -1 once closed
}

// message is a struct mmsghdr.
type message struct {
	header unix.Msghdr
	length uint32
}

// Listen binds a Socket. The address 0.0.0.0 means all of IPv4, and :: means both families.
func Listen(addr netip.AddrPort) (Socket, error) {
	if !addr.IsValid() {
		return nil, errNoAddress
	}
	addr = unmap(addr)
	family := uint16(unix.AF_INET6)
	if addr.Addr().Is4() {
		family = unix.AF_INET
	}
	s, err := listenFamily(addr, family)
	if errors.Is(err, unix.EAFNOSUPPORT) && addr.Addr() == netip.IPv6Unspecified() {
		s, err = listenFamily(netip.AddrPortFrom(netip.IPv4Unspecified(), addr.Port()), unix.AF_INET)
	}
	if err != nil {
		return nil, fmt.Errorf("listen udp %v: %w", addr, err)
	}
	return s, nil
}

func listenFamily(addr netip.AddrPort, family uint16) (*batchSocket, error) {
	fd, err := unix.Socket(int(family), unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	s := &batchSocket{descriptor: descriptor{fd: fd}, family: family}
	s.inbox.init()
	s.tune()
	if err := s.bind(addr); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	return s, nil
}

// tune sets options that the socket can do without: lacking them, buffers are small and ages are 0.
func (s *batchSocket) tune() {
	set := func(option, value int) bool { return unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, option, value) == nil }
	set(unix.SO_TIMESTAMPNS, 1)
	// The FORCE variants pass the system's limit, but need CAP_NET_ADMIN.
	if !set(unix.SO_RCVBUFFORCE, socketBuffer) {
		set(unix.SO_RCVBUF, socketBuffer)
	}
	if !set(unix.SO_SNDBUFFORCE, socketBuffer) {
		set(unix.SO_SNDBUF, socketBuffer)
	}
	granted, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
	s.capacity = max(granted/smallDatagramCost, batchSize)
}

func (s *batchSocket) bind(addr netip.AddrPort) error {
	ip, port := addr.Addr(), int(addr.Port())
	var local unix.Sockaddr
	if s.family == unix.AF_INET {
		local = &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
	} else {
		local = &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: scopeOf(ip.Zone())}
		if err := unix.SetsockoptInt(s.fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0); err != nil {
			return os.NewSyscallError("setsockopt", err)
		}
	}
	if err := unix.Bind(s.fd, local); err != nil {
		return os.NewSyscallError("bind", err)
	}
	bound, err := unix.Getsockname(s.fd)
	switch bound := bound.(type) {
	case *unix.SockaddrInet4:
		port = bound.Port
	case *unix.SockaddrInet6:
		port = bound.Port
	}
	s.addr = netip.AddrPortFrom(ip, uint16(port))
	return os.NewSyscallError("getsockname", err)
}

// transfer runs recvmmsg or sendmmsg. Neither can block, so the scheduler is not told, which saves
// it from handing this thread's processor to another in the middle of a tick.
func (s *descriptor) transfer(call uintptr, messages []message) (int, unix.Errno) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for {
		n, _, errno := unix.RawSyscall6(call, uintptr(s.fd), uintptr(unsafe.Pointer(&messages[0])), uintptr(len(messages)), 0, 0, 0)
		switch errno {
		case 0:
			return int(n), 0
		case unix.EINTR:
		default:
			return 0, errno
		}
	}
}

func (s *batchSocket) Capacity() int        { return s.capacity }
func (s *batchSocket) Addr() netip.AddrPort { return s.addr }

func (s *batchSocket) Dropped() uint64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.dropped.Load() + s.kernelDrops()
}

// kernelDrops counts datagrams that found the receive buffer full. It is 0 if the kernel won't say.
func (s *batchSocket) kernelDrops() uint64 {
	var info [unix.SK_MEMINFO_VARS]uint32
	size := uint32(unsafe.Sizeof(info))
	_, _, errno := unix.RawSyscall6(unix.SYS_GETSOCKOPT, uintptr(s.fd), unix.SOL_SOCKET, unix.SO_MEMINFO,
		uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)), 0)
	if errno != 0 {
		return 0
	}
	return uint64(info[unix.SK_MEMINFO_DROPS])
}

func (s *batchSocket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	s.dropped.Add(s.kernelDrops())
	err := unix.Close(s.fd)
	s.fd = -1
	return os.NewSyscallError("close", err)
}
