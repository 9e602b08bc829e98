package tickwire

import (
	"math"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/state"
)

// never is later than any tick.
const never = math.MaxInt64

// predictor runs a client's world ahead of the server's.
//
// Its members' components hold the predicted values, with a journal of what each
// step changed. The server's values, the truth, are kept beside them. When the
// truth of a tick differs from what was predicted for it, the journal is undone
// to that tick, the truth is put in, and the steps since are run again.
type predictor struct {
	world *World
	// tick is the last one run, and confirmed the last that will not be run again.
	// That catches up with settled in each reconcile.
	tick, confirmed, settled state.Tick
	step                     Tick
	off                      bool

	group
	columns []predictedColumn
	// journals are the columns that have ever had an entry.
	journals []journalled
	// runs counts steps, replayed ones too.
	runs  uint64
	due   []*member
	wrong difference

	corrections, replayed atomic.Uint64
}

func (p *predictor) init(w *World) {
	p.world, p.step.World = w, w
	for _, s := range w.wire {
		if c := s.(predictedColumn); c.isPredictable() {
			p.columns = append(p.columns, c)
		}
	}
}

// restart forgets the ticks of a connection that has ended. There are no members by then.
func (p *predictor) restart() {
	for _, j := range p.journals {
		j.undo(p.world, p.confirmed) // local state too, since the next connection may run those ticks again
		j.trim(never)
	}
	p.tick, p.confirmed, p.settled, p.group = 0, 0, 0, group{spells: p.spells}
}

// run corrects the prediction if there is cause, and takes it on to a tick.
func (p *predictor) run(target state.Tick) {
	keep := min(p.confirmed, p.tick-2) // the display still blends the last two
	if p.news {
		p.news = false
		p.reconcile()
	}
	for _, j := range p.journals {
		j.trim(keep)
	}
	for p.tick != 0 && p.tick < target {
		p.advance(false)
	}
	p.announce()
}

// reconcile compares the truth with the past, for the members that have news.
func (p *predictor) reconcile() {
	latest := p.settled
	for i := range p.members {
		latest = max(latest, p.members[i].pinned)
	}
	for p.tick < latest && latest-p.tick <= state.Tick(maxCatchUp(p.world.client.clock.TickRate)) && p.tick != 0 {
		p.advance(false)
	}
	// After a stall there is nothing to compare with.
	behind := latest > p.tick
	p.tick, p.confirmed = max(p.tick, latest), p.settled

	from := p.compare(behind)
	if p.wrong.tick != never && !behind {
		p.report()
	}
	for i := range p.members {
		m := &p.members[i]
		m.checked, m.fresh = m.pinned, m.fresh && m.pinned == 0
	}
	if from = min(from, p.wrong.tick); from != never {
		p.rollBack(from, latest)
	}
}

// compare finds the first mistake, and returns the first tick of a truth that has no past to compare with.
func (p *predictor) compare(behind bool) (unknown state.Tick) {
	p.wrong, p.due, unknown = difference{tick: never}, p.due[:0], never
	if p.outlived > p.settled {
		p.wrong = difference{tick: p.settled, entity: p.outliver}
	}
	p.outlived = 0
	for i := range p.members {
		m := &p.members[i]
		switch {
		case m.pinned <= m.checked:
			continue
		case m.ghost && (m.fresh || behind):
			unknown = min(unknown, m.pinned)
		case m.ghost != m.aliveAt(m.pinned):
			if m.pinned < p.wrong.tick {
				p.wrong = difference{tick: m.pinned, entity: p.world.ids[m.index]}
			}
		case m.ghost:
			p.due = append(p.due, m)
		}
		if !m.ghost {
			m.born, p.shaken = never, true
			p.hide(m.index, true)
		}
	}
	for _, c := range p.columns {
		c.compare(p.world, p.due, &p.wrong)
	}
	return unknown
}

// rollBack returns to the end of a tick and replays from there. Each member takes
// its truth at its own tick, which for a group that came whole is the first.
func (p *predictor) rollBack(from, latest state.Tick) {
	w, now := p.world, p.tick
	for i := range p.members {
		m := &p.members[i]
		if m.died > from {
			m.died = 0
		}
		if m.born > from {
			m.born, p.shaken = never, true
		}
		p.hide(m.index, !m.aliveAt(from))
		w.client.display.disturb(w, m.index)
	}
	for _, j := range p.journals {
		j.undo(w, from)
	}
	for _, log := range w.client.actions {
		log.rewind(from)
	}
	p.tick = from
	p.pin()
	p.step.Number, p.step.Replaying = from, true
	for _, restore := range w.game.onRollback {
		restore(&p.step)
	}
	for p.tick < now {
		if p.advance(true); p.tick <= latest {
			p.pin()
		}
	}
	p.replayed.Add(uint64(now - from))
}

// pin makes the members whose truth is of the current tick equal to it.
func (p *predictor) pin() {
	p.due, p.straysKnown = p.due[:0], false
	for i := range p.members {
		if m := &p.members[i]; m.ghost && m.pinned == p.tick {
			m.born, m.died, p.due = 0, 0, append(p.due, m)
			p.hide(m.index, false)
		}
	}
	for _, c := range p.columns {
		c.pin(p.world, p.due)
	}
}

// advance runs the next tick.
func (p *predictor) advance(replaying bool) {
	w, g := p.world, p.world.game
	if p.tick++; w.client.paused || g.steps == 0 && len(p.members) == 0 {
		return
	}
	p.runs++
	p.step.Number, p.step.Replaying = p.tick, replaying
	w.forgetDraws()
	w.predicting, w.stepping, w.mirrored = true, true, true
	if g.input != nil {
		g.input.predict(w.client, &p.step)
	}
	g.runSystems(InPrediction, &p.step)
	w.predicting, w.stepping, w.mirrored = false, false, false
	p.dropScratch()
	for _, j := range p.journals {
		j.round(w)
	}
}

// SetPrediction turns prediction off, or on again. Without it the player's
// own entities are shown as any others are, a round trip after their input.
func (c *Client) SetPrediction(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.predictor.off = !on; c.receiver == nil {
		return
	}
	for slot := range c.receiver.Ghosts {
		if g := &c.receiver.Ghosts[slot]; g.Apart != c.predictor.wants(g) {
			g.Stated = true
			c.receiver.MarkDirty(int32(slot))
		}
	}
}
