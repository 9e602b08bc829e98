// Package poll lets a tick read and write TCP connections itself. Otherwise each
// packet wakes a goroutine, in each direction, which costs more than the rest of
// its journey. Only Linux has it: elsewhere a Set takes no connection.
package poll

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/mono"
)

const (
	// Read gives pieceSize at a time, and looks at the clock between pieces.
	pieceSize = 1024
	// maxUnsent bounds what the caller cannot: TLS answers a key update by itself.
	maxUnsent = 512 << 10
)

var errBacklog = errors.New("the peer has stopped reading")

// ErrDrained is what Read returns in a set once it has given all that has come, or the turn is over.
// It counts as a time-out, which is the one error that TLS can carry on after.
var ErrDrained = os.ErrDeadlineExceeded

// Handler reads a connection until it fails or is drained. What it finds arrived at
// the given time or earlier. It returns a time before which it wants no more.
type Handler interface {
	Readable(at time.Duration, scratch []byte) (resume time.Duration)
}

// Conn is an ordinary connection until a Set takes it. From then on it never waits,
// only its handler may read, and only the Set closes it.
type Conn struct {
	net.Conn

	mu     sync.Mutex
	polled bool
	fd     int // negative once it is removed
	unsent []byte
	broken error

	// The set's lock guards the rest.
	handler Handler
	unread  []byte
	ended   error
	// fed says that this turn has had a piece. It gets no other after turnEnd.
	fed     bool
	turnEnd time.Duration
	// A listed connection has something to read, from resume on. One that has hung up has its end to read too.
	listed, hungUp bool
	resume         time.Duration
}

func (c *Conn) Read(p []byte) (int, error) {
	switch {
	case !c.polled:
		return c.Conn.Read(p)
	case len(c.unread) > 0 && (!c.fed || mono.Now() < c.turnEnd):
		n := copy(p, c.unread[:min(len(c.unread), pieceSize)])
		c.unread, c.fed = c.unread[n:], true
		return n, nil
	case c.ended != nil:
		return 0, c.ended
	}
	return 0, ErrDrained
}

// Write in a set keeps what the kernel has no room for. The caller holds back, by Unsent, or else it breaks for good.
func (c *Conn) Write(p []byte) (int, error) {
	if !c.polled {
		return c.Conn.Write(p)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	rest := p
	if len(c.unsent) == 0 {
		rest = c.send(p)
	}
	if c.unsent = append(c.unsent, rest...); len(c.unsent) > maxUnsent {
		c.unsent, c.broken = nil, errBacklog
	}
	return len(p), c.broken
}

func (c *Conn) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unsent) == 0 {
		return
	}
	if c.unsent = c.send(c.unsent); len(c.unsent) == 0 {
		c.unsent = nil
	}
}

// Unsent returns how many bytes wait for room in the kernel.
func (c *Conn) Unsent() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.unsent)
}
