package enet

import (
	"cmp"
	"errors"
	"net/netip"
	"time"

	core "github.com/tickwire/tickwire/compat/godot/internal/enetcore"
	"github.com/tickwire/tickwire/internal/mono"
)

// Mode is a kind of delivery.
type Mode uint8

const (
	// Reliable messages arrive once each, in the order of their channel.
	Reliable = Mode(core.Reliable)
	// Sequenced messages may be lost, but never arrive after a later ordered or reliable one of their
	// channel. When 65,535 have gone in a row, the next goes reliably.
	Sequenced = Mode(core.Ordered)
	// Unsequenced messages may be lost or overtaken, but never arrive twice.
	Unsequenced = Mode(core.Unsequenced)
)

// Message is what a peer sent.
type Message struct {
	Channel uint8
	Mode    Mode   // as it travelled, which can be stricter than its sender asked
	Data    []byte // valid until the callback returns
}

// Errors, to be tested for with errors.Is.
var (
	// ErrClosed is Send's answer once either end has begun to leave.
	ErrClosed = core.ErrClosed
	// ErrChannel is Send's answer for a channel that was not agreed on.
	ErrChannel = core.ErrChannel
	// ErrQueueFull is Send's answer beyond MaxQueue. Nothing was sent, and the connection stays up.
	ErrQueueFull = core.ErrQueueFull
	// ErrTooLarge is Send's answer beyond MaxMessage. It also ends a peer that sends such a message reliably.
	ErrTooLarge = core.ErrTooLarge
	// ErrTimeout ends a peer that does not acknowledge.
	ErrTimeout = core.ErrTimeout
	// ErrMemory ends the peer that uses the most of MaxMemory.
	ErrMemory = core.ErrMemory
	// ErrCompressed ends or refuses a peer that compresses. Its text says how to turn that off.
	ErrCompressed = core.ErrCompressed
)

// DisconnectError says that the other end left, or refused a Dial.
type DisconnectError struct {
	// Data is what it gave.
	Data uint32
	text string
}

func (e *DisconnectError) Error() string { return cmp.Or(e.text, "enet: the peer disconnected") }

// exported replaces the core's type of error with the one that users can name.
func exported(err error) error {
	if left, ok := errors.AsType[*core.DisconnectError](err); ok {
		return &DisconnectError{Data: left.Data, text: err.Error()}
	}
	return err
}

// Stats is the figures of a connection.
type Stats struct {
	RTT    time.Duration // a moving mean; 0 until one has been measured
	Jitter time.Duration // the mean deviation from RTT
	Queued int           // bytes unsent or unacknowledged, with 128 more for each message or piece
	Resent uint64        // how many times a reliable command was sent again
}

// Peer is the other end of a connection.
type Peer struct {
	// Value is the application's. Set it in OnConnect.
	Value any

	host *host
	core *core.Peer
	done chan struct{}
	err  error
	// joined says that OnConnect was called. Only the socket's goroutine uses it.
	joined bool
}

// Send queues a copy of a message. Those queued together for a peer share datagrams.
func (p *Peer) Send(channel uint8, mode Mode, data []byte) error {
	p.host.mu.Lock()
	defer p.host.unlockAndFlush()
	return p.core.Send(channel, core.Mode(mode), data)
}

// Close leaves gracefully: what was sent is delivered first, for at most Timeout, and then the peer
// is told data. Nothing more is received. Done says when it is over.
func (p *Peer) Close(data uint32) {
	p.host.mu.Lock()
	defer p.host.unlockAndFlush()
	p.core.Close(mono.Now(), data)
}

// Abort leaves at once and discards what is queued. The peer is told data in one datagram, and if
// that is lost it times out.
func (p *Peer) Abort(data uint32) { p.fail(data, nil) }

func (p *Peer) fail(data uint32, err error) {
	p.host.mu.Lock()
	defer p.host.unlockAndFlush()
	p.core.Fail(data, err)
}

// Done is closed when the connection has ended, OnDisconnect has returned and the last datagram has
// been sent.
func (p *Peer) Done() <-chan struct{} { return p.done }

// Err says why the connection ended. It is nil until then, and after a Close or Abort that went well.
func (p *Peer) Err() error {
	p.host.mu.Lock()
	defer p.host.mu.Unlock()
	return p.err
}

// Stats returns the figures as they stand.
func (p *Peer) Stats() Stats {
	p.host.mu.Lock()
	defer p.host.mu.Unlock()
	return Stats(p.core.Stats())
}

// Addr is the peer's address.
func (p *Peer) Addr() netip.AddrPort { return p.core.Addr() }

// Data is what the client gave when it connected.
func (p *Peer) Data() uint32 { return p.core.Data() }

// Channels is how many channels were agreed on.
func (p *Peer) Channels() int { return p.core.Channels() }
