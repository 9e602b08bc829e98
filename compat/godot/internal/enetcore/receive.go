package enetcore

import (
	"fmt"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// receiver is a Peer's incoming half.
type receiver struct {
	acks      ring[ack]
	early     map[place]*packet // reliable commands that came before their turn
	earlyPeak int
	waiting   []*packet // ordered messages that came before the reliable one they follow
	partials  []partial
	held      int // the cost of early, waiting, partials and the channels' assemblies
	groups    groupWindow
}

// place is a channel and a seq.
type place uint32

func placeOf(channel uint8, seq uint16) place { return place(channel)<<16 | place(seq) }

type ack struct {
	channel   uint8
	seq, time uint16
}

func (a ack) command() wire.Command {
	return wire.Command{Kind: wire.Ack, Channel: a.channel, Seq: a.seq, Sub: a.seq, Time: a.time}
}

// receive stops at the first bad command. Those before it stand.
func (p *Peer) receive(now time.Duration, header wire.Header, datagram []byte, at int) {
	if header.Compressed {
		p.Fail(0, ErrCompressed)
		return
	}
	var c wire.Command
	for at < len(datagram) && p.state != ended {
		var err error
		if at, err = c.Decode(datagram, at); err == nil {
			err = p.handle(now, header, &c)
		}
		if err != nil {
			p.host.warn(now, p.addr, err)
			return
		}
	}
}

func (p *Peer) handle(now time.Duration, header wire.Header, c *wire.Command) error {
	wantsAck, answer := c.Flags&wire.WantsAck != 0, ack{c.Channel, c.Seq, header.Time}
	if wantsAck && !header.Timed {
		return errUntimed
	}
	if c.Kind == wire.Disconnect {
		p.receiveDisconnect(c, answer)
		return nil
	}
	if p.state == connecting && c.Kind == wire.Verify {
		p.receiveVerify(now, c.Offer())
	}
	if p.state == connecting || p.state == ended || wantsAck && p.acks.len() >= maxAcks {
		return nil
	}
	if c.Kind.CarriesMessage() && int(c.Channel) >= p.channelCount {
		return fmt.Errorf("%w: %d, where the connection has %d", ErrChannel, c.Channel, p.channelCount)
	}
	switch c.Kind {
	case wire.Ack:
		p.receiveAck(now, c)
	case wire.Reliable, wire.Fragment:
		wantsAck = p.receiveReliable(c) && wantsAck
	case wire.Unreliable:
		p.receiveOrdered(c, nil)
	case wire.UnreliableFragment:
		if err := p.receivePiece(now, c); err != nil {
			return err
		}
	case wire.Unsequenced:
		if p.groups.admit(c.Sub) {
			p.deliver(c, Unsequenced, nil)
		}
	}
	if wantsAck && p.state != ended {
		p.acks.push(answer)
		p.wake()
	}
	return nil
}

func (p *Peer) receiveDisconnect(c *wire.Command, answer ack) {
	if p.state != connecting && c.Flags&wire.WantsAck != 0 {
		p.host.reply(p.addr, p.header(), answer.command())
	}
	if p.state == leaving {
		p.end(nil)
	} else {
		p.end(&DisconnectError{Data: c.Data, refused: p.state == connecting})
	}
}

// deliver makes the event of a message. Its payload lies in the datagram, or else in owner.
func (p *Peer) deliver(c *wire.Command, mode Mode, owner *packet) {
	h := p.host
	if owner != nil {
		h.lent = append(h.lent, owner)
	}
	if p.state == connected {
		data := c.Payload[:len(c.Payload):len(c.Payload)] // what lies beyond is someone else's
		h.events = append(h.events, Event{Kind: Received, Peer: p, Channel: c.Channel, Mode: mode, Data: data})
	}
}

// hold charges for memory, or with a negative amount gives it back.
func (p *Peer) hold(amount int) {
	p.held += amount
	p.host.memory += amount
}

func (p *Peer) canHold(amount int) bool { return p.held+amount <= p.host.maxHeld() }
