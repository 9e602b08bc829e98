package enetcore

import (
	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// The reliable numbers are split into 16 blocks. Seen from the current one, the first few are
// accepted, the next two are too far ahead to be acknowledged, and the rest lie behind.
const (
	blockSize      = 4096
	acceptedBlocks = 7
	ignoredBlocks  = 2
)

// blocksAhead is 16 for a number just behind the current one.
func blocksAhead(current, seq uint16) int {
	return (int(current%blockSize) + int(seq-current)) / blockSize
}

// reserve is the room that the first piece of a message claims for all of it.
func reserve(c *wire.Command) int {
	if c.Kind == wire.Fragment && c.Number == 0 {
		return int(c.Total)
	}
	return 0
}

// receiveReliable reports whether to acknowledge. What finds no room is not, and so comes again.
func (p *Peer) receiveReliable(c *wire.Command) bool {
	ch := p.channel(c.Channel)
	if ahead := blocksAhead(ch.taken, c.Seq); ahead >= acceptedBlocks || c.Seq == ch.taken {
		return c.Seq == ch.taken || ahead >= acceptedBlocks+ignoredBlocks
	}
	if uint64(c.Total) > uint64(p.host.config.MaxMessage) {
		p.Fail(0, p.host.tooLarge(uint64(c.Total)))
		return false
	}
	if c.Seq != ch.taken+1 {
		return p.holdEarly(c)
	}
	if room := reserve(c); room > 0 {
		if !p.canHold(room - p.host.config.MaxMessage) {
			return false
		}
		p.hold(room)
	}
	p.take(ch, c, nil)
	for len(p.early) > 0 {
		next := placeOf(c.Channel, ch.taken+1)
		k := p.early[next]
		if k == nil {
			break
		}
		delete(p.early, next)
		p.hold(-cost(&k.Command))
		p.take(ch, &k.Command, k)
	}
	if len(p.early) == 0 && p.earlyPeak > keptEarly {
		p.early, p.earlyPeak = nil, 0 // a map never shrinks
	}
	return true
}

func (p *Peer) holdEarly(c *wire.Command) bool {
	at := placeOf(c.Channel, c.Seq)
	if p.early[at] != nil {
		return true
	}
	if !p.canHold(cost(c) + reserve(c)) {
		return false
	}
	if p.early == nil {
		p.early = map[place]*packet{}
	}
	p.early[at] = clonePacket(c)
	p.earlyPeak = max(p.earlyPeak, len(p.early))
	p.hold(cost(c) + reserve(c))
	return true
}

// take handles the command that is next in line.
func (p *Peer) take(ch *channel, c *wire.Command, owner *packet) {
	ch.taken = c.Seq
	if c.Kind == wire.Fragment || ch.assembly != nil {
		whole, fits := ch.assemble(c)
		if owner != nil {
			owner.free()
		}
		if !fits {
			p.Fail(0, errPieces) // a reliable message cannot just be dropped
		}
		if whole == nil {
			return
		}
		p.hold(-int(whole.Total))
		c, owner = &whole.Command, whole
	}
	ch.delivered, ch.deliveredOrdered = ch.taken, 0
	p.deliver(c, Reliable, owner)
	if len(p.waiting) > 0 {
		p.releaseWaiting(c.Channel)
	}
}

// assemble adds the next piece of a reliable message, and returns the message after its last.
func (ch *channel) assemble(c *wire.Command) (whole *packet, fits bool) {
	k := ch.assembly
	switch {
	case c.Kind != wire.Fragment || c.Seq != c.Sub+uint16(c.Number):
		return nil, false
	case k == nil && c.Number == 0 && c.Offset == 0:
		k = newPacket(c, int(c.Total))
	case k != nil && k.continuedBy(c):
		k.Number, k.Payload = c.Number, append(k.Payload, c.Payload...)
	default:
		return nil, false
	}
	if k.Number+1 < k.Count {
		ch.assembly = k
		return nil, true
	}
	if ch.assembly = nil; len(k.Payload) != int(k.Total) {
		return nil, false
	}
	return k, true
}

// continuedBy wants pieces to lie end to end, so that no byte of a reused buffer is delivered.
func (k *packet) continuedBy(c *wire.Command) bool {
	return c.Number == k.Number+1 && c.Count == k.Count && c.Total == k.Total && int(c.Offset) == len(k.Payload)
}
