package ryzom

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/compat/ryzom/internal/slots"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
	"github.com/tickwire/tickwire/internal/mono"
)

var errQuitting = errors.New("the client is quitting, and can send again once the server has restarted it")

// A Client is a player on any front end. It takes one socket and one goroutine.
// All its methods may be called from any goroutine.
type Client struct {
	options   ClientOptions
	socket    net.Conn
	connected chan struct{}
	done      chan struct{}

	mu       sync.Mutex // never held around a handler
	link     *conn.Client
	reorder  conn.Reorder
	visual   slots.Receiver
	values   *schema.Values
	stats    ClientStats
	arrived  []Message
	mismatch error
	quitting bool
	flushed  chan struct{} // closed when nothing is unacknowledged; nil if no one waits
}

// Dial logs in to a front end at a host and port, and returns once it is connected.
// As in the original, the first login leaves after 300 ms. The context bounds only the logging in.
func Dial(ctx context.Context, addr string, options ClientOptions) (*Client, error) {
	if err := options.settle(); err != nil {
		return nil, err
	}
	cookie, err := ryzomwire.ParseCookie(options.Cookie)
	if err != nil {
		return nil, err
	}
	server, err := resolve(ctx, addr)
	if err != nil {
		return nil, err
	}
	socket, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(server))
	if err != nil {
		return nil, err
	}
	c := newClient(options, cookie, socket)
	go c.run()
	select {
	case <-c.connected:
		return c, nil
	case <-c.done:
		select {
		case <-c.connected: // and it has ended already, which Err tells
			return c, nil
		default:
			err = c.Err()
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
		_ = c.Close() // nothing has been sent that it could report
	}
	return nil, fmt.Errorf("logging in to %s: %w", addr, err)
}

func newClient(options ClientOptions, cookie ryzomwire.Cookie, socket net.Conn) *Client {
	c := &Client{options: options, socket: socket, connected: make(chan struct{}), done: make(chan struct{})}
	c.reorder.Wait = options.Reorder
	if options.Database != nil {
		c.values = options.Database.NewValues()
	}
	c.link = conn.NewClient(conn.ClientConfig{
		Limits:         conn.Limits{MaxQueue: options.MaxQueue, MaxPartial: options.MaxPartial},
		TicksPerPacket: options.TicksPerPacket, Cookie: cookie, Language: options.Language, KeepTrying: options.KeepTrying,
	}, (*clientApp)(c), (*clientApp)(c), mono.Now())
	return c
}

// Send encodes a message by its format, and queues it as SendRaw does.
func (c *Client) Send(name string, values ...any) error {
	if c.options.Messages == nil {
		return errNoMessages
	}
	var w bitstream.Writer
	if err := c.options.Messages.Write(&w, name, values...); err != nil {
		return err
	}
	return c.queue(func() error { return c.link.Push(w.Bytes(), w.Len()) })
}

// SendRaw queues a copy of a whole message, with its header, and does not wait. Messages arrive in order.
// They leave when the next tick comes, at up to about 460 bytes for each packet from the server.
// When MaxQueue has no room, the error is an [ErrLimit] and the connection carries on.
func (c *Client) SendRaw(data []byte) error {
	return c.queue(func() error { return c.link.Push(data, 8*len(data)) })
}

// Target queues the player's choice of an entity, in order with the messages.
func (c *Client) Target(t Target) error {
	if t.Mode > 3 {
		return fmt.Errorf("a target's mode is 0 to 3, not %d", t.Mode)
	}
	return c.queue(func() error { return c.link.Target(t.Slot, t.Mode) })
}

func (c *Client) queue(push func() error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.link.Err() != nil:
		return c.link.Err()
	case c.quitting || c.link.State() == conn.Quit:
		return errQuitting
	}
	return push()
}

// Flush waits until the server has acknowledged all that was sent. A handler must not call it.
func (c *Client) Flush(ctx context.Context) error {
	c.mu.Lock()
	if c.link.Pending() == 0 {
		c.mu.Unlock()
		return nil
	}
	if c.flushed == nil {
		c.flushed = make(chan struct{})
	}
	flushed := c.flushed
	c.mu.Unlock()
	select {
	case <-flushed:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.done:
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.unacknowledged()
	}
}

func (c *Client) unacknowledged() error {
	if n := c.link.Pending(); n > 0 {
		return fmt.Errorf("%w, with unacknowledged messages: %d", c.link.Err(), n)
	}
	return nil
}

// Quit leaves the game and keeps the connection, as for choosing another character. It does not wait.
// What is queued goes first. Sends then fail until the server has something to say, which starts
// the client again with empty slots and an empty database.
func (c *Client) Quit() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.quitting = c.link.State() != conn.Quit
}

// Close tells the server, in one datagram that may be lost, and does not wait for a handler.
// It is an error if messages were unacknowledged: to avoid that, Flush first.
func (c *Client) Close() error {
	c.mu.Lock()
	c.link.Disconnect(ErrClosed)
	err := c.unacknowledged()
	c.mu.Unlock()
	_ = c.socket.Close() // the goroutine may have closed it
	return err
}

// Done is closed when the connection has ended, and the last handler has returned.
func (c *Client) Done() <-chan struct{} { return c.done }

// Err says why the connection ended, and is nil until it has.
func (c *Client) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link.Err()
}

// State is "synchronize", "connected", "probe", "stalled", "quit" or "disconnected".
// Messages move only while it is "connected", and wait through the first four.
func (c *Client) State() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link.State().String()
}

// Tick is the server's, as of its latest packet.
func (c *Client) Tick() uint32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link.Tick()
}

// RTT is the latest time from sending a packet to seeing it acknowledged, or zero before the first.
// As in the original, it includes the wait for the server's next packet.
func (c *Client) RTT() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link.Ping()
}

// Value returns a leaf of the database.
func (c *Client) Value(path string) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values == nil {
		return 0, errNoDatabase
	}
	return c.values.Get(path)
}

// Mismatch names each schema file that is not the server's, with both digests, or is nil.
// The client carries on, as the original does, but may then misread messages.
func (c *Client) Mismatch() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mismatch
}

// Stats returns the counters.
func (c *Client) Stats() ClientStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := c.stats
	stats.add(c.link.Counters)
	return stats
}
