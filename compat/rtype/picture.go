package rtype

import (
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Times are in ticks.
const (
	firstTick = 3
	// maxStride bounds the rise of the wire's tick. After one of over 20 the client would remove everything.
	maxStride = 4
	wallEvery = 16
	// removals is how often a body is sent out of the field.
	removals = 2
	// rest is how long an id is unused after that: more than the client remembers it.
	rest = 32

	firstWall = 4
	firstID   = 8
	outside   = -1000
)

var walls = [...]geom.Vec2{{X: -480, Y: 486}, {X: -480, Y: -500}, {X: -510, Y: 55}, {X: 960, Y: 55}}

// picture keeps one original client's field in step with a scene, by datagrams that it never acknowledges.
type picture struct {
	packer
	// index is the player's, and so their ship's id.
	index int32
	tick  int32

	shown map[tickwire.Entity]*sprite
	// order has them by age, so that what is sent does not depend on the map's.
	order []*sprite
	gone  []removal
	// freeFrom has, for each id from firstID, the tick from which it may be used.
	freeFrom []int32

	stage, stageDue, wallsDue int32
}

type removal struct{ id, left int32 }

// draw sends a frame, some ticks after the last.
func (p *picture) draw(scene *Scene, ticks int) {
	p.tick = max(p.tick+int32(min(ticks, maxStride)), firstTick)
	if p.shown == nil {
		p.shown, p.tick, p.stage = map[tickwire.Entity]*sprite{}, firstTick, 1
	}
	var own *sprite
	for _, b := range scene.Bodies {
		s := p.shown[b.Entity]
		if s == nil {
			s = p.add(b, scene.Slot)
		}
		if s.see(b, p.tick); b.Code == OwnShip {
			own = s
		}
	}
	beams := p.sweep()

	// After a gap, the first state to arrive removes every other body, and without its ship a client sends no input.
	if p.head = p.head[:0]; own != nil {
		p.pack(own.append(p.scratch[:0], p.tick, scene))
		p.head = own.state(p.tick).Append(p.head, FromServer)
	}
	p.drawRemovals()
	for _, s := range p.order {
		if s.Code == Boss {
			s.wear(beams, p.tick)
		}
		if s != own {
			p.pack(s.append(p.scratch[:0], p.tick, scene))
		}
	}
	p.drawBackdrop(scene.Stage)
	p.flush()
}

func (p *picture) add(b Body, ownSlot int32) *sprite {
	s := &sprite{id: b.Slot, Body: b}
	switch {
	case !b.Code.isShip():
		s.id = p.takeID()
	case b.Slot == ownSlot: // they differ if someone left after the launch
		s.id = p.index
	case b.Slot == p.index:
		s.id = ownSlot
	}
	p.shown[b.Entity], p.order = s, append(p.order, s)
	return s
}

// takeID returns the lowest that is free, since the client's time per frame grows with the highest.
func (p *picture) takeID() int32 {
	const inUse = 1<<31 - 1
	i := slices.IndexFunc(p.freeFrom, func(tick int32) bool { return tick <= p.tick })
	if i < 0 {
		i, p.freeFrom = len(p.freeFrom), append(p.freeFrom, 0)
	}
	p.freeFrom[i] = inUse
	return firstID + int32(i)
}

// sweep forgets what is no longer there, and returns the damage that the client gives the players' beams among that.
func (p *picture) sweep() (beams int32) {
	p.order = slices.DeleteFunc(p.order, func(s *sprite) bool {
		if s.seen == p.tick {
			return false
		}
		if s.Code == Beam && s.Team != enemyTeam {
			beams += 2 * s.Strength
		}
		delete(p.shown, s.Entity)
		p.gone = append(p.gone, removal{s.id, removals})
		return true
	})
	return beams
}

func (p *picture) drawRemovals() {
	kept := p.gone[:0]
	for _, r := range p.gone {
		if r.id < firstID && slices.ContainsFunc(p.order, func(s *sprite) bool { return s.id == r.id }) {
			continue // the ship is back
		}
		p.put(Message{Code: State, ID: r.id, X: outside, Y: outside, Tick: p.tick})
		if r.left--; r.left > 0 {
			kept = append(kept, r)
		} else if r.id >= firstID {
			p.freeFrom[r.id-firstID] = p.tick + rest
		}
	}
	p.gone = kept
}

func (p *picture) drawBackdrop(stage int32) {
	if stage != p.stage || p.stageDue != 0 && p.tick >= p.stageDue {
		p.stage, p.stageDue = stage, p.tick+repeatEvery
		p.put(Message{Code: Stage, ID: stage})
	}
	if p.tick >= p.wallsDue {
		p.wallsDue = p.tick + wallEvery
		for i, at := range walls {
			p.put(Message{Code: State, ID: firstWall + int32(i), X: at.X, Y: at.Y, Tick: p.tick})
		}
	}
}

// packer fills datagrams.
type packer struct {
	send func(datagram []byte)
	// head begins each datagram but the first.
	head     []byte
	datagram []byte
	scratch  [128]byte
}

// pack adds messages that must arrive together.
func (p *packer) pack(messages []byte) {
	if len(p.datagram)+len(messages) > maxDatagram {
		p.flush()
		p.datagram = append(p.datagram, p.head...)
	}
	p.datagram = append(p.datagram, messages...)
}

func (p *packer) put(m Message) { p.pack(m.Append(p.scratch[:0], FromServer)) }

func (p *packer) flush() {
	if len(p.datagram) > 0 {
		p.send(p.datagram)
	}
	p.datagram = p.datagram[:0]
}
