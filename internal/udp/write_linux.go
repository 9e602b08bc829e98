package udp

import (
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// batchWriter packs datagrams back to back, so a batch of small ones stays in the nearest cache.
type batchWriter struct {
	socket   *batchSocket
	count    int // datagrams queued
	used     int // bytes of data that they fill
	messages [batchSize]message
	vectors  [batchSize]unix.Iovec
	to       [batchSize]sockaddr
	data     [batchSize*MaxDatagram + bufferSlack]byte
}

func (s *batchSocket) NewWriter() Writer {
	w := &batchWriter{socket: s}
	for i := range w.messages {
		w.messages[i].header = unix.Msghdr{
			Name: (*byte)(unsafe.Pointer(&w.to[i])), Namelen: sockaddrSize,
			Iov: &w.vectors[i], Iovlen: 1,
		}
	}
	return w
}

func (w *batchWriter) Buffer() []byte { return w.data[w.used : w.used+MaxDatagram] }

func (w *batchWriter) Queue(to netip.AddrPort, n int) {
	if !sendable(to, n) || !w.to[w.count].set(to, w.socket.family) {
		w.socket.dropped.Add(1)
		return
	}
	w.vectors[w.count].Base = &w.data[w.used]
	w.vectors[w.count].SetLen(n)
	w.count++
	w.used += n
	if w.count == batchSize {
		w.Flush()
	}
}

func (w *batchWriter) Flush() {
	for rest := w.messages[:w.count]; len(rest) > 0; {
		// sendmmsg stops short at a failure, and reports it only when that datagram comes first.
		done, errno := w.socket.transfer(unix.SYS_SENDMMSG, rest)
		if done == 0 {
			done = 1
			if errno == unix.EAGAIN { // the send buffer is full for every destination
				done = len(rest)
			}
			w.socket.dropped.Add(uint64(done))
		}
		rest = rest[done:]
	}
	w.count, w.used = 0, 0
}
