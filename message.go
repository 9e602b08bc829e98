package tickwire

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/state"
)

// Delivery is the guarantee that a message travels under, within one
// connection. A loss under one never delays another.
type Delivery uint8

const (
	// Unreliable messages arrive at most once, in any order.
	Unreliable = Delivery(link.Unreliable)
	// Sequenced messages arrive at most once, and never after a later one.
	Sequenced = Delivery(link.Sequenced)
	// Reliable messages arrive exactly once, in any order.
	Reliable = Delivery(link.Reliable)
	// Ordered messages arrive exactly once, in the order they were sent:
	// commands among commands, and events among events, requests and replies.
	Ordered = Delivery(link.Ordered)
)

// tagged returns the lane for the engine's own messages.
func (d Delivery) tagged() link.Lane { return link.Lane(d) | link.Tagged }

func deliveryOf(lane link.Lane) Delivery { return Delivery(lane &^ link.Tagged) }

// MaxMessage is the most bytes in a command or event. Large ones are split and joined.
const MaxMessage = 256 << 10

const (
	// maxEnvelope bounds what the engine puts around a message.
	maxEnvelope = 256
	// messageBurst is how many seconds of its message rate a client may use at once.
	messageBurst = 4
)

// Errors from sending. After any of them, nothing was sent and later messages still flow.
var (
	ErrTooLarge = fmt.Errorf("a message may have at most %d bytes", MaxMessage)
	// ErrBacklog means that 4 MiB, or 32,768 messages, of one Delivery are
	// waiting for the other side.
	ErrBacklog = link.ErrBacklog
	// ErrTooFast means that the client has used up Config.MessageRate.
	ErrTooFast = errors.New("too many messages in a second")
	// ErrNotConnected means that the connection has ended or is not yet ready.
	ErrNotConnected = errors.New("not connected")
)

// A tagged message starts with one of these.
const (
	messageEvent    = iota
	messageRequest  // from a client; from the server, the answer to one or to a proposal
	messageRelay    // a command, with whom it is for or from
	messageProposal // from a client; from the server, the refusal of an event or relay
	messageKinds

	messageReply   = messageRequest
	messageRefusal = messageProposal
)

func writeTarget(w *bits.Writer, e Entity) {
	if w.Bool(e != Entity{}); e != (Entity{}) {
		e.id().Write(w)
	}
}

func readTarget(r *bits.Reader) Entity {
	if !r.Bool() {
		return Entity{}
	}
	return entityOf(state.ReadID(r))
}

// bucket limits a rate. The zero value is full.
type bucket struct {
	// paidUntil is when all that was taken would have been, at the rate allowed.
	paidUntil time.Duration
}

func (b *bucket) take(now, gap time.Duration, burst int) bool {
	if b.paidUntil-now > gap*time.Duration(burst-1) {
		return false
	}
	b.paidUntil = max(b.paidUntil, now) + gap
	return true
}

// post queues a client's message.
func (c *Client) post(lane link.Lane, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now()
	switch {
	case c.world.predicting:
		return errors.New("a step cannot send, since a replay would send again; put it in the input")
	case len(data) > MaxMessage+maxEnvelope:
		return ErrTooLarge
	case c.receiver == nil || c.why != nil:
		return ErrNotConnected
	case !c.messages.take(now, c.messageGap, int(messageBurst*time.Second/c.messageGap)):
		return ErrTooFast
	}
	return c.queue(now, lane, data)
}

// compose starts a tagged message about a target, in the client's scratch space.
func (c *Client) compose(kind, index int, target Entity) (*bits.Writer, error) {
	if target.index&localBit != 0 {
		return nil, fmt.Errorf("entity %v is local, so the server does not know it", target)
	}
	c.message.Reset()
	c.message.Count(uint32(kind))
	c.message.Count(uint32(index))
	writeTarget(&c.message, target)
	if kind != messageProposal {
		c.writeView(&c.message)
	}
	return &c.message, nil
}

// incoming is an event or request of any type.
type incoming interface {
	// accept handles what a client sent, and for a request writes the reply.
	accept(from *connection, target Entity, r *bits.Reader, reply *bits.Writer) error
}

// dispatch hands a client's message to the game.
func (s *server) dispatch(from *connection, lane link.Lane, data []byte) {
	if !from.player.joined || from.dismissed() {
		return
	}
	from.handled(lane, data)
	s.taping.note(driver.Happening{What: driver.Sent, Player: from.player.id, Number: int(lane), Data: data})
	from.player.speaker = from
	defer func() { from.player.speaker, from.messageView = nil, 0 }()
	if lane&link.Tagged == 0 {
		s.dispatchCommand(from, lane, data)
		return
	}
	from.reader = bits.NewReader(data)
	r, g, delivery := &from.reader, s.game, deliveryOf(lane)
	kind, index := r.Count(messageKinds-1), int(r.Count(1<<16))
	target := readTarget(r)
	if kind == messageEvent || kind == messageRequest {
		from.messageView = max(readView(r, s.tick.Number), 1)
	}
	switch {
	case r.Failed():
		s.counts.Malformed++
	case kind == messageEvent && index < len(g.events) && delivery == Delivery(g.schema.EventLanes[index]):
		s.refuse(from, delivery, g.schema.Events[index].Name, target, g.events[index].accept(from, target, r, nil))
	case kind == messageRelay && index < maxCommands && g.commands[index] != nil && delivery == g.commands[index].delivery:
		s.refuse(from, delivery, fmt.Sprint("command ", index), Entity{}, g.commands[index].relayFrom(from, r))
	case kind == messageRequest && index < len(g.requests) && delivery == Ordered:
		s.answer(from, g.schema.Requests[index].Name, target, func(reply *bits.Writer) error { return g.requests[index].accept(from, target, r, reply) })
	case kind == messageProposal && index < len(s.world.wire) && delivery == Ordered:
		s.answer(from, g.schema.Components[index].Name, target, func(*bits.Writer) error {
			return s.world.wire[index].(serverColumn).acceptProposal(from, target, r)
		})
	default:
		s.counts.Malformed++
	}
}
