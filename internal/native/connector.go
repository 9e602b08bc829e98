package native

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/secure"
)

// Wire is what a Connector needs of its socket.
type Wire interface {
	// Write sends a datagram, which is valid during the call.
	Write(datagram []byte)
	// Done says that nothing more will be written.
	Done()
}

// Connector is the client's end. It is safe for concurrent use.
type Connector struct {
	core driver.Client
	wire Wire

	// mu is never held while calling the core, which calls back with its own lock held.
	mu      sync.Mutex
	dialer  *secure.Dialer
	traffic driver.Traffic
	buf     [secure.MaxDatagram]byte
}

// NewConnector prepares to join with a ticket.
func NewConnector(core driver.Client, ticket secure.Ticket, rand io.Reader, wire Wire) (*Connector, error) {
	dialer, err := secure.NewDialer(ticket, rand)
	if err != nil {
		return nil, err
	}
	return &Connector{core: core, wire: wire, dialer: dialer}, nil
}

// Handshake sends what is due, and reports whether it needs calling again.
func (c *Connector) Handshake(now time.Duration) (pending bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if hello := c.dialer.Handshake(now); hello != nil {
		c.wire.Write(hello)
	}
	return !c.dialer.Ready() && c.dialer.Err() == nil
}

// Receive takes a datagram and decrypts it in place, one call at a time. It
// reports whether that was an authentic packet.
func (c *Connector) Receive(at time.Duration, datagram []byte) bool {
	c.mu.Lock()
	wasReady := c.dialer.Ready()
	payload, reply, ok := c.dialer.Receive(at, datagram)
	if reply != nil {
		c.wire.Write(reply)
	}
	if ok {
		c.traffic.BytesIn += uint64(len(datagram))
	}
	ready, err := c.dialer.Ready(), c.dialer.Err()
	c.mu.Unlock()

	switch {
	case err != nil:
		c.core.Fail(refusal{err})
	case ok:
		c.core.Receive(at, payload)
	case ready && !wasReady:
		c.core.Start((*clientPath)(c))
	}
	return ok
}

// refusal sorts the secure layer's errors into the driver's.
type refusal struct{ error }

func (r refusal) Is(target error) bool {
	return target == driver.ErrIncompatible && errors.Is(r.error, secure.ErrVersion) ||
		target == driver.ErrFull && errors.Is(r.error, secure.ErrFull)
}

// NoAnswer is the failure of a handshake that ran out of time.
type NoAnswer struct{ Addr fmt.Stringer }

func (n NoAnswer) Error() string {
	return fmt.Sprintf("no answer over UDP from %v; is that port open?", n.Addr)
}

// Is makes it a driver.ErrTimeout.
func (NoAnswer) Is(target error) bool { return target == driver.ErrTimeout }

type clientPath Connector

func (p *clientPath) Medium() driver.Medium {
	return driver.Medium{Transport: driver.UDP, MaxPacket: secure.MaxPayload, Overhead: networkOverhead + secure.ClientHeader + secure.TagSize}
}

func (p *clientPath) Send(_ int, packet []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := p.dialer.Seal(p.buf[:], copy(p.buf[secure.ClientHeader:], packet)); n > 0 {
		p.traffic.BytesOut += uint64(n)
		p.wire.Write(p.buf[:n])
	}
}

func (p *clientPath) Bytes() (in, out uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.traffic.BytesIn, p.traffic.BytesOut
}

func (p *clientPath) Close() { p.wire.Done() }
