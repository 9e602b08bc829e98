// Package udp moves datagrams. A server drains its [Socket] from the tick loop and never waits on
// it; a client's [Conn] calls back as datagrams arrive. Either can be put behind a bad network.
package udp

import (
	"errors"
	"net/netip"
	"time"
)

// MaxDatagram is the largest payload sent or received. Longer ones are dropped.
const MaxDatagram = 1200

const (
	batchSize    = 64      // datagrams per Read, and per system call on Linux
	bufferSlack  = 16      // capacity beyond MaxDatagram that Writer.Buffer promises
	socketBuffer = 4 << 20 // bytes asked of the kernel, each way
)

var errNoAddress = errors.New("udp: no IP address given")

// Datagram is one received payload.
type Datagram struct {
	From netip.AddrPort // never an IPv4-mapped IPv6 address
	Data []byte
	Age  time.Duration // how long it waited to be read; never negative
}

// Socket is the server's end. One goroutine at a time may Read; the rest is safe from any.
type Socket interface {
	// Read never blocks. The batch is valid until the next Read. If more is false, calling again at
	// once would probably find nothing. Under a flood it stays true, so callers bound their loop.
	Read() (batch []Datagram, more bool)
	// NewWriter returns a Writer for one worker. Different Writers may be used concurrently.
	NewWriter() Writer
	// Capacity is about how many small datagrams can wait unread.
	Capacity() int
	// Dropped counts datagrams, in either direction, that were too long, found a queue full or
	// could not be sent. It may cost a system call.
	Dropped() uint64
	// Addr is the address that the socket is bound to.
	Addr() netip.AddrPort
	// Close releases the socket. After it, Read finds nothing and Writers drop what they are given.
	Close() error
}

// Writer sends datagrams in batches. It is not safe for concurrent use.
type Writer interface {
	// Buffer returns MaxDatagram bytes for the next datagram, with at least 16 more of capacity.
	Buffer() []byte
	// Queue commits Buffer()[:n], and sends the batch if that fills it.
	Queue(to netip.AddrPort, n int)
	// Flush sends what is queued.
	Flush()
}

// scratch is the Buffer of a Writer that deals with each datagram as it is queued.
type scratch [MaxDatagram + bufferSlack]byte

func (s *scratch) Buffer() []byte { return s[:MaxDatagram] }

func sendable(to netip.AddrPort, n int) bool { return to.IsValid() && n >= 0 && n <= MaxDatagram }

func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}
