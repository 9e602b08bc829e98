package enetcore

import (
	"cmp"
	"slices"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// stale reports whether an ordered message has been overtaken, or lies outside the window.
func (p *Peer) stale(c *wire.Command) bool {
	ch := p.channel(c.Channel)
	if c.Seq == ch.delivered {
		return c.Sub <= ch.deliveredOrdered
	}
	return blocksAhead(ch.delivered, c.Seq) >= acceptedBlocks
}

// receiveOrdered takes a whole message, whose payload lies in the datagram or else in owner.
func (p *Peer) receiveOrdered(c *wire.Command, owner *packet) {
	switch ch := p.channel(c.Channel); {
	case p.stale(c):
	case c.Seq == ch.delivered:
		ch.deliveredOrdered = c.Sub
		p.deliver(c, Ordered, owner)
		return
	case len(p.waiting) < maxWaiting && p.canHold(cost(c)):
		i, repeated := slices.BinarySearchFunc(p.waiting, rank(c), func(k *packet, r uint64) int { return cmp.Compare(rank(&k.Command), r) })
		if repeated {
			break
		}
		if owner == nil {
			owner = clonePacket(c)
		}
		p.waiting = slices.Insert(p.waiting, i, owner)
		p.hold(cost(c))
		return
	}
	if owner != nil {
		owner.free()
	}
}

// rank names an ordered message, and sorts those that follow the same reliable one.
func rank(c *wire.Command) uint64 { return uint64(placeOf(c.Channel, c.Seq))<<16 | uint64(c.Sub) }

// releaseWaiting follows the delivery of a reliable message.
func (p *Peer) releaseWaiting(channel uint8) {
	delivered := p.channel(channel).delivered
	p.waiting = slices.DeleteFunc(p.waiting, func(k *packet) bool {
		if k.Channel != channel || k.Seq != delivered && !p.stale(&k.Command) {
			return false
		}
		p.hold(-cost(&k.Command))
		p.receiveOrdered(&k.Command, k)
		return true
	})
}

// partial is an unreliable message that lacks pieces. Only those that came take up memory.
type partial struct {
	pieces []*packet // by number; never empty
	since  time.Duration
}

func (p *Peer) receivePiece(now time.Duration, c *wire.Command) error {
	if uint64(c.Total) > uint64(p.host.config.MaxMessage) {
		return p.host.tooLarge(uint64(c.Total))
	}
	if uint64(c.Count) > uint64(p.host.maxPieces()) {
		return errPieces
	}
	for i := len(p.partials) - 1; i >= 0; i-- {
		if m := p.partials[i]; now-m.since > partialLife || p.stale(&m.pieces[0].Command) {
			p.dropPartial(i)
		}
	}
	if p.stale(c) {
		return nil
	}
	for len(p.partials) > 0 && !p.canHold(cost(c)) {
		p.dropPartial(0)
	}
	if !p.canHold(cost(c)) {
		return nil
	}
	i := p.partialOf(now, c)
	m := &p.partials[i]
	at, repeated := slices.BinarySearchFunc(m.pieces, c.Number, func(k *packet, n uint32) int { return cmp.Compare(k.Number, n) })
	if repeated {
		return nil
	}
	m.pieces = slices.Insert(m.pieces, at, clonePacket(c))
	p.hold(cost(c))
	if len(m.pieces) < int(c.Count) {
		return nil
	}
	whole := join(m.pieces)
	p.dropPartial(i)
	if whole == nil {
		return errPieces
	}
	p.receiveOrdered(&whole.Command, whole)
	return nil
}

// partialOf finds the message of a piece, or begins it in place of the oldest.
func (p *Peer) partialOf(now time.Duration, c *wire.Command) int {
	for i, m := range p.partials {
		if rank(&m.pieces[0].Command) == rank(c) {
			return i
		}
	}
	if len(p.partials) == maxPartials {
		p.dropPartial(0)
	}
	i := len(p.partials)
	p.partials = slices.Grow(p.partials, 1)[:i+1]
	p.partials[i].since = now
	return i
}

// dropPartial leaves the empty list of pieces beyond the end, for partialOf to use again.
func (p *Peer) dropPartial(i int) {
	pieces := p.partials[i].pieces
	for _, k := range pieces {
		p.hold(-cost(&k.Command))
		k.free()
	}
	clear(pieces)
	last := len(p.partials) - 1
	copy(p.partials[i:], p.partials[i+1:])
	if p.partials[last].pieces = pieces[:0]; cap(pieces) > maxWaiting {
		p.partials[last].pieces = nil
	}
	p.partials = p.partials[:last]
}

// join returns nil unless the pieces make up their message exactly.
func join(pieces []*packet) *packet {
	size := 0
	for _, k := range pieces {
		size += len(k.Payload)
	}
	if first := pieces[0]; first.Number != 0 || first.Offset != 0 || size != int(first.Total) {
		return nil
	}
	whole := newPacket(&pieces[0].Command, size)
	for _, k := range pieces[1:] {
		if !whole.continuedBy(&k.Command) {
			whole.free()
			return nil
		}
		whole.Number, whole.Payload = k.Number, append(whole.Payload, k.Payload...)
	}
	return whole
}

// groupSpan is how far behind the newest an unsequenced message may come.
const groupSpan = 1024

// groupWindow finds repeated unsequenced messages. It slides, so a straggler is not lost just
// because a block of groups has ended.
type groupWindow struct {
	newest uint16
	seen   [groupSpan / 64]uint64
}

func (w *groupWindow) admit(group uint16) bool {
	switch ahead := int(int16(group - w.newest)); {
	case ahead <= -groupSpan:
		return false
	case ahead >= groupSpan:
		*w = groupWindow{newest: group}
	case ahead > 0:
		for w.newest != group {
			w.newest++
			w.seen[w.newest%groupSpan/64] &^= 1 << (w.newest % 64)
		}
	}
	word, bit := &w.seen[group%groupSpan/64], uint64(1)<<(group%64)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}
