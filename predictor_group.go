package tickwire

import (
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/state"
)

// group is the entities that a client predicts, and how much the server has said of them.
type group struct {
	members []member
	order   order
	spells  uint32
	// revivals counts the spawns that replays have made again.
	revivals uint64
	// news says that some member's truth is to be compared.
	news bool
	// outlived is the latest that a former member was predicted to last.
	outlived state.Tick
	outliver Entity

	// waited counts the ticks in a row, up to lastTick, that did not come whole.
	waited   int
	lastTick state.Tick

	// shaken is set once a member has been hidden or brought back.
	shaken   bool
	changing []change
	scratch  []Entity
	// strays are the members whose predicted parent is not the server's.
	strays      []int32
	straysKnown bool
}

// member is a predicted entity.
type member struct {
	index int32
	// spell tells its journal entries from those of an earlier time in the group.
	spell uint32
	// It is alive from the end of born until that of died, if that is set.
	born, died state.Tick
	// Its truth is of the tick heard, and the prediction builds on that of taken.
	heard, taken state.Tick
	// Pinned is when that is put in, which is later only if its own tick is beyond
	// recall. Checked is the last such tick that has been compared.
	pinned, checked state.Tick
	// changed is the last tick with a journal entry, and revival its place among those.
	changed state.Tick
	revival uint64
	// A ghost is one that the server has sent. A fresh one has no past here yet.
	ghost, fresh bool
}

func (m *member) aliveAt(tick state.Tick) bool {
	return m.born <= tick && (m.died == 0 || m.died > tick)
}

func (p *predictor) wants(g *ghost.Replica) bool {
	return g.Mode&ghost.Predicted != 0 && !p.off && p.world.game.predicts()
}

func (p *predictor) isMember(index int32) bool { return p.world.records[index].member != 0 }

func (p *predictor) memberOf(index int32) *member {
	return &p.members[p.world.records[index].member-1]
}

// touch says that the current tick has changed a member.
func (p *predictor) touch(index int32) {
	p.memberOf(index).changed = max(p.memberOf(index).changed, p.tick)
	p.world.client.display.stir(p.world, index)
}

func (p *predictor) enlist(m member) {
	p.spells++
	m.spell = p.spells
	p.members = append(p.members, m)
	p.world.records[m.index].member = int32(len(p.members))
	p.order.add(p.world, m.index, p.isMember)
	p.world.client.display.disturb(p.world, m.index)
}

// join starts predicting a ghost, whose components so far are its truth.
func (p *predictor) join(index int32) {
	p.enlist(member{index: index, ghost: true, fresh: true})
	for _, c := range p.columns {
		c.split(index)
	}
}

// leave stops predicting an entity, and gives it its truth if it has any.
func (p *predictor) leave(index int32) {
	if m := p.memberOf(index); m.ghost {
		if p.outlived = max(p.outlived, m.died); m.died == 0 {
			p.outlived = never
		}
		if p.outlived > p.settled {
			p.outliver = p.world.ids[index]
		}
		for _, c := range p.columns {
			c.mirror(p.world, index)
		}
	}
	p.forget(index)
	p.world.client.display.disturb(p.world, index)
}

func (p *predictor) forget(index int32) {
	for _, c := range p.columns {
		c.freeTruth(index)
	}
	records, last := p.world.records, p.members[len(p.members)-1]
	*p.memberOf(index), records[last.index].member = last, records[index].member
	p.members, records[index].member, p.straysKnown = p.members[:len(p.members)-1], 0, false
}

// gather decides, under the lock, which ticks' truth can be used. It waits for
// a tick in which the whole group has come. A group too large for that to be
// likely is taken a member at a time, after half a second.
func (p *predictor) gather(c *Client) {
	heard, from := &c.heard, c.receiver
	if !heard.news {
		return
	}
	heard.news, p.straysKnown = false, false
	ghosts, oldest := 0, heard.tick
	for i := range p.members {
		if m := &p.members[i]; m.ghost {
			if slot := p.world.records[m.index].slot - 1; !from.Ghosts[slot].Dirty {
				m.heard = min(from.Confirmed(slot), heard.tick)
			}
			ghosts, oldest = ghosts+1, min(oldest, m.heard)
		}
	}
	complete := ghosts == heard.group || p.off || !p.world.game.predicts()
	if complete && oldest == heard.tick {
		p.waited = 0
	} else if heard.tick != p.lastTick {
		p.waited++
	}
	// After a gap, waiting would mean running all the ticks in it.
	stalled := p.tick == 0 || heard.tick-p.tick > state.Tick(maxCatchUp(c.rules.cadence.TickRate))
	if p.lastTick = heard.tick; p.waited > 0 && p.waited <= max(c.rules.cadence.SendRate/2, 4) && !stalled {
		return
	}
	horizon := heard.tick - state.Tick(from.Store.Ring)
	p.settled, p.news = max(p.settled, oldest, horizon, 1), true
	for i := range p.members {
		if m := &p.members[i]; m.ghost {
			if m.heard > m.taken {
				m.taken, m.pinned, m.checked = m.heard, max(m.heard, p.settled), 0
			}
		} else if m.born <= horizon || m.born <= p.settled && complete {
			m.pinned = p.settled // the server has made no such entity
		}
	}
}

// reflects reports whether an entity, if it is predicted, is so from the server's state of a tick or later.
func (p *predictor) reflects(e Entity, tick state.Tick) bool {
	index := p.world.lookup(e)
	return index == 0 || !p.isMember(index) || !p.memberOf(index).ghost || p.memberOf(index).taken >= tick
}
