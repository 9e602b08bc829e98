package udp

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// inbox is the memory that recvmmsg fills.
type inbox struct {
	messages [batchSize]message
	slots    [batchSize]slot
	batch    [batchSize]Datagram
	drained  time.Time // when the socket was last found empty
}

// slot keeps all that belongs to one datagram together, so a small one touches few cache lines.
type slot struct {
	vector unix.Iovec
	stamp  timestamp
	from   sockaddr
	data   [MaxDatagram]byte
}

// timestamp is the control message that SO_TIMESTAMPNS adds.
type timestamp struct {
	header  unix.Cmsghdr
	arrival unix.Timespec
}

const timestampSize = int(unsafe.Sizeof(timestamp{}))

func (in *inbox) init() {
	in.drained = time.Now()
	for i := range in.slots {
		slot, header := &in.slots[i], &in.messages[i].header
		slot.vector = unix.Iovec{Base: &slot.data[0], Len: MaxDatagram}
		*header = unix.Msghdr{
			Name: (*byte)(unsafe.Pointer(&slot.from)), Namelen: sockaddrSize,
			Iov: &slot.vector, Iovlen: 1,
			Control: (*byte)(unsafe.Pointer(&slot.stamp)),
		}
		header.SetControllen(timestampSize)
	}
}

func (s *batchSocket) Read() (batch []Datagram, more bool) {
	batch, more, truncated := s.inbox.read(&s.descriptor)
	s.dropped.Add(truncated)
	return batch, more
}

func (in *inbox) read(s *descriptor) (batch []Datagram, more bool, truncated uint64) {
	before := time.Now()
	n, _ := s.transfer(unix.SYS_RECVMMSG, in.messages[:])
	now := time.Now()
	// Timestamps follow the wall clock, which can jump. This bound does not.
	oldest := now.Sub(in.drained)
	if n < batchSize {
		in.drained = before
	}

	batch = in.batch[:0]
	for i := range n {
		slot, m := &in.slots[i], &in.messages[i]
		var age time.Duration
		if int(m.header.Controllen) == timestampSize && slot.stamp.header.Type == unix.SCM_TIMESTAMPNS {
			age = max(0, min(time.Duration(now.UnixNano()-slot.stamp.arrival.Nano()), oldest))
		}
		// The kernel overwrote these with what it used.
		m.header.Namelen = sockaddrSize
		m.header.SetControllen(timestampSize)
		if m.header.Flags&unix.MSG_TRUNC != 0 {
			truncated++
			continue
		}
		batch = append(batch, Datagram{From: slot.from.get(), Data: slot.data[:m.length:m.length], Age: age})
	}
	return batch, n == batchSize, truncated
}
