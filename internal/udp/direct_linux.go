package udp

import (
	"net"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// directSocket is a client's socket that Go's poller no longer sees.
type directSocket struct {
	descriptor
	drained time.Time
}

var inboxes = sync.Pool{New: func() any {
	in := new(inbox)
	in.init()
	return in
}}

// takeOver returns a second descriptor of a socket, or nil.
func takeOver(socket *net.UDPConn) *directSocket {
	raw, err := socket.SyscallConn()
	if err != nil {
		return nil
	}
	fd := -1
	if raw.Control(func(own uintptr) { fd, err = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) }) != nil || err != nil {
		return nil
	}
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) // without it, ages are 0
	return &directSocket{descriptor{fd: fd}, time.Now()}
}

// pull reads at most a few batches, so that a flood cannot hold up the caller. Calls must not overlap.
func (s *directSocket) pull(receive func(age time.Duration, data []byte)) {
	const maxBatches = 8
	in := inboxes.Get().(*inbox)
	defer inboxes.Put(in)
	in.drained = s.drained
	for i, more := 0, true; more && i < maxBatches; i++ {
		var batch []Datagram
		batch, more, _ = in.read(&s.descriptor)
		for _, d := range batch {
			receive(d.Age, d.Data)
		}
	}
	s.drained = in.drained
}

func (s *directSocket) write(data []byte) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), 0, 0, 0)
}

func (s *directSocket) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = unix.Close(s.fd) // nothing is buffered
	s.fd = -1
}
