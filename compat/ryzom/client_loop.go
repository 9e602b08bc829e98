package ryzom

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/internal/mono"
)

// maxFromServer is far above the 1,500 bytes that the original's most generous settings give.
const maxFromServer = 8 << 10

// clientApp is a Client as its connection sees it. The lock is held.
type clientApp Client

func (c *clientApp) Write(datagram []byte) {
	c.stats.DatagramsOut++
	c.stats.BytesOut += uint64(len(datagram))
	_, _ = c.socket.Write(datagram) // a failure is a loss
}

func (c *clientApp) Message(data []byte) {
	if c.options.OnMessage != nil || c.values != nil {
		c.arrived = append(c.arrived, newMessage(c.options.Messages, slices.Clone(data), c.link.Tick()))
	}
}

func (c *clientApp) Digests(msgMD5, databaseMD5 [16]byte) {
	c.mismatch = schema.CheckDigests(c.options.Messages, c.options.Database, msgMD5, databaseMD5)
}

func (c *clientApp) Read(r *bitstream.Reader, tick uint32) error { return c.visual.Read(r, tick) }

func (c *clientApp) Reset() {
	if c.visual.Reset(); c.values != nil {
		c.values = c.options.Database.NewValues()
	}
}

func (c *Client) run() {
	defer close(c.done)
	defer func() { _ = c.socket.Close() }() // Close may have done so
	defer c.survive()

	buffer := make([]byte, maxFromServer+1)
	var tick uint32
	var connected, warned bool
	for heard := mono.Now(); c.transmit(heard); {
		n, err := c.socket.Read(buffer)
		now := mono.Now()

		c.mu.Lock()
		switch {
		case err == nil:
			c.receive(buffer[:n], now)
		case !errors.Is(err, os.ErrDeadlineExceeded):
			c.link.End(fmt.Errorf("%w: %w", ErrServerDown, err))
		case c.options.Timeout > 0 && now-heard > c.options.Timeout:
			c.link.Disconnect(ErrTimeout)
		}
		c.reorder.Release(c.link, now)
		arrived, mismatch, latest, live := c.arrived, c.mismatch, c.link.Tick(), c.link.State() == conn.Connected
		c.arrived = arrived[:0]
		c.mu.Unlock()

		if mismatch != nil && !warned {
			warned = true
			c.options.Logger.Warn("ryzom: the server has other schema files", "error", mismatch)
		}
		if !connected && (live || len(arrived) > 0) {
			connected = true
			close(c.connected)
		}
		for _, m := range arrived {
			c.deliver(m)
		}
		clear(arrived)
		if live && latest != tick && c.options.OnTick != nil {
			tick = latest
			c.options.OnTick(c)
		}
		if err == nil {
			heard = mono.Now() // after the handlers, whose time is not the server's silence
		}
	}
}

func (c *Client) receive(datagram []byte, now time.Duration) {
	c.stats.DatagramsIn++
	c.stats.BytesIn += uint64(len(datagram))
	if len(datagram) > maxFromServer {
		c.stats.Malformed++
		return
	}
	c.reorder.Receive(c.link, datagram, now)
}

func (c *Client) deliver(m Message) {
	var changes []schema.Change
	c.mu.Lock()
	if c.values != nil && m.Name != "" {
		var err error
		if changes, err = c.values.Apply(m.Message); err != nil {
			c.stats.Malformed++
		}
	}
	c.mu.Unlock()
	if c.options.OnChange != nil {
		for _, change := range changes {
			c.options.OnChange(c, change)
		}
	}
	if c.options.OnMessage != nil {
		c.options.OnMessage(c, m)
	}
}

// transmit sends what is due and sets the time to wake. It reports whether the connection lasts.
func (c *Client) transmit(heard time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := mono.Now()
	if c.link.Pending() == 0 {
		if c.flushed != nil {
			close(c.flushed)
			c.flushed = nil
		}
		// A block that outlived the quit would be repeated until the new numbers reached its old one.
		if c.quitting && c.link.State() == conn.Connected {
			c.quitting = false
			c.link.Quit(now)
		}
	}
	c.link.Update(now)
	c.link.Pace(now)

	wait := time.Hour
	if at, ok := c.link.Due(); ok {
		wait = at - now
	}
	if at, ok := c.reorder.Due(); ok {
		wait = min(wait, at-now)
	}
	if c.options.Timeout > 0 {
		wait = min(wait, c.options.Timeout-(now-heard))
	}
	// The protocol's timers must be passed, not reached. If this fails, so will the read.
	_ = c.socket.SetReadDeadline(time.Now().Add(max(wait, 0) + time.Millisecond))
	return c.link.State() != conn.Disconnected
}

// survive confines a handler's panic to its client, of which a process may have thousands.
func (c *Client) survive() {
	if cause := recover(); cause != nil {
		c.options.Logger.Error("ryzom: a handler panicked", "panic", cause, "stack", string(debug.Stack()))
		c.mu.Lock()
		defer c.mu.Unlock()
		c.link.Disconnect(fmt.Errorf("%w: a handler panicked: %v", ErrClosed, cause))
	}
}
