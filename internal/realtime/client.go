package realtime

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/udp"
)

const (
	// joinPoll is how often a join looks at its timers.
	joinPoll = 20 * time.Millisecond
	// rebindAfter is the silence after which a client tries a fresh socket, in
	// case its own address has changed.
	rebindAfter = 2500 * time.Millisecond
	// maxReaders is how many of a process's clients get a goroutine that reads at once,
	// so that no datagram waits in the kernel's small buffer. Any more are a load test,
	// where a wake-up for each datagram is a large share of the work, so they read as they poll.
	maxReaders = 128
)

var clients atomic.Int32

// Client runs a client's core on a UDP socket.
type Client struct {
	core      driver.Client
	conn      *udp.Conn
	connector *native.Connector
	// idle fires when nothing has been sent for a keep-alive's time, which a
	// game that polls never lets happen.
	idle     *time.Timer
	heardAt  atomic.Int64
	joining  atomic.Bool
	progress chan struct{}
	finish   sync.Once
	finished chan struct{}
	stopped  chan struct{}
}

// Dial returns once the core has joined. It gives up with [native.NoAnswer] if
// the handshake outlasts patience, and the core can then be dialled elsewhere.
func Dial(ctx context.Context, core driver.Client, addr netip.AddrPort, ticket secure.Ticket,
	conditions impair.Conditions, patience time.Duration,
) (*Client, error) {
	c := &Client{
		core: core, idle: time.NewTimer(link.KeepAlive),
		progress: make(chan struct{}, 1), finished: make(chan struct{}), stopped: make(chan struct{}),
	}
	c.joining.Store(true)
	var err error
	if c.connector, err = native.NewConnector(core, ticket, rand.Reader, c); err != nil {
		return nil, err
	}
	// The lock holds back any datagram that comes before conn is set.
	var ready sync.RWMutex
	ready.Lock()
	c.conn, err = udp.Dial(addr, conditions, mathrand.Uint64(), func(datagram []byte) {
		if c.joining.Load() {
			ready.RLock()
			defer ready.RUnlock()
		}
		c.receive(0, datagram)
	})
	ready.Unlock()
	if err != nil {
		return nil, err
	}
	crowded := clients.Add(1) > maxReaders
	go c.keepAlive()
	if err := c.join(ctx, addr, mono.Now()+patience); err != nil {
		c.Done()
		c.Wait()
		return nil, err
	}
	if crowded {
		c.conn.Detach()
	}
	return c, nil
}

func (c *Client) join(ctx context.Context, addr netip.AddrPort, deadline time.Duration) error {
	defer c.joining.Store(false)
	poll := time.NewTicker(joinPoll)
	defer poll.Stop()
	for {
		unanswered := c.connector.Handshake(mono.Now())
		if unanswered && mono.Now() > deadline {
			return native.NoAnswer{Addr: addr}
		}
		if joined, err := c.core.Progress(); joined {
			return nil
		} else if err != nil {
			c.awaitFarewell(ctx)
			return err
		}
		select {
		case <-ctx.Done():
			if c.core.Abandon(); unanswered {
				return fmt.Errorf("%w before %v answered over UDP", ctx.Err(), addr)
			}
			return ctx.Err()
		case <-c.progress:
		case <-poll.C:
		}
	}
}

// awaitFarewell gives a connection that has opened a moment to close, which frees its seat.
func (c *Client) awaitFarewell(ctx context.Context) {
	if c.heardAt.Load() == 0 {
		return
	}
	select {
	case <-c.finished:
	case <-ctx.Done():
	case <-time.After(link.KeepAlive):
	}
}

// Pull takes in the datagrams that wait for it. Call it before each poll of the core.
func (c *Client) Pull() { c.conn.Pull(c.receive) }

func (c *Client) receive(age time.Duration, datagram []byte) {
	now := max(mono.Now()-age, 1)
	if c.connector.Receive(now, datagram) {
		c.heardAt.Store(int64(now))
	}
	if c.joining.Load() {
		select {
		case c.progress <- struct{}{}:
		default:
		}
	}
}

func (c *Client) keepAlive() {
	defer close(c.stopped)
	defer clients.Add(-1)
	for {
		select {
		case <-c.idle.C:
			c.idle.Reset(link.KeepAlive)
			c.Pull()
			c.core.Upkeep()
		case <-c.finished:
			c.idle.Stop()
			_ = c.conn.Close() // there is nothing left to lose
			return
		}
	}
}

// Write sends a datagram for the connector.
func (c *Client) Write(datagram []byte) {
	if now, heard := mono.Now(), time.Duration(c.heardAt.Load()); heard != 0 && now-heard > rebindAfter {
		c.heardAt.Store(int64(now))
		_ = c.conn.Rebind() // failing that, the old socket stays
	}
	c.conn.Write(datagram)
	c.idle.Reset(link.KeepAlive)
}

// SetConditions replaces those of Dial.
func (c *Client) SetConditions(conditions impair.Conditions) { c.conn.SetConditions(conditions) }

// Done has the socket closed.
func (c *Client) Done() { c.finish.Do(func() { close(c.finished) }) }

// Wait blocks until the core has closed its path and the goroutines are gone.
func (c *Client) Wait() { <-c.stopped }
