package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/state"
)

// View returns what to draw, as of the last Poll. What the client predicts lies
// between its last two ticks, and a correction fades in over Config.Smoothing.
// The rest is shown a little in the past, by as much as the network needs for
// it to move evenly.
//
// Lag compensation goes by this view while it is being asked for, and otherwise by the newest state.
func (c *Client) View() View {
	c.display.on, c.display.askedAt = true, c.clock.Predicted
	return View{world: c.world, shown: true}
}

// SetInterpolation turns interpolation off, or on again. Without it, View has
// the newest values of what is not predicted.
func (c *Client) SetInterpolation(on bool) { c.display.raw = !on }

// display works out in each Poll how the entities in motion look. It costs
// nothing until a component is first read from the view.
type display struct {
	on, raw bool
	askedAt float64
	columns []shownColumn
	moving  []motion
	// now and before are the clocks of this Poll and the last.
	now, before Clock
	// current and earlier are scratch space.
	current, earlier look
}

type motion struct {
	index      int32
	generation uint32
	jump       teleported
	parent     int32
	// guessed is set while it is extrapolated.
	guessed bool
}

// current reports whether its entity is still there. The world's own always is.
func (m *motion) current(w *World) bool {
	return m.index == 0 || w.ids[m.index] != vacant && w.records[m.index].generation == m.generation
}

// look is when an entity is shown, for its predicted components and its others.
type look struct {
	ghost                   *ghost.Replica
	spell                   uint32
	predicted, interpolated moment
	jump                    teleported
}

// shownColumn is a column that is drawn.
type shownColumn interface {
	// show works out an entity's component, and reports whether a correction is
	// still fading. With before, it looks for one. Fade is the share of one that has passed.
	show(w *World, index int32, now, before *look, fade float32) (fading bool)
	// seed takes how an entity at rest looks, and rest forgets that.
	seed(index int32)
	rest(index int32)
}

// stir says that an entity may be in motion.
func (d *display) stir(w *World, index int32) {
	if r := &w.records[index]; !r.moving && len(d.columns) > 0 {
		m := motion{index: index, generation: r.generation, parent: w.parentOf(index)}
		if jump := (*teleported)(w.game.teleports.base.in(w).valueAt(index, 0, never)); jump != nil {
			m.jump = *jump
		}
		r.moving, d.moving = true, append(d.moving, m)
	}
}

// disturb says that an entity's past is about to differ from what was shown.
func (d *display) disturb(w *World, index int32) {
	for i := 0; !w.records[index].moving && i < len(d.columns); i++ {
		d.columns[i].seed(index)
	}
	w.records[index].disturbed = true
	d.stir(w, index)
}

// restart forgets the clocks, and how the world-wide values looked by them.
func (d *display) restart() {
	d.askedAt, d.now = 0, Clock{}
	for _, column := range d.columns {
		column.rest(0)
	}
}

func (c *Client) refreshDisplay() {
	d := &c.display
	if d.before, d.now = d.now, c.clock; len(d.columns) > 0 {
		c.mu.Lock()
		defer c.mu.Unlock()
		d.refresh(c)
	}
}

func (d *display) refresh(c *Client) {
	w, fade := c.world, float32(1)
	if c.receiver == nil || c.replicator.broken {
		return
	}
	c.receiver.Remember()
	if smoothing := c.rules.ticks(c.rules.smoothing); smoothing > 0 {
		_, elapsed := c.sync.Local()
		fade = float32(elapsed / smoothing)
	}
	kept := d.moving[:0]
	for _, m := range d.moving {
		r := &w.records[m.index]
		switch {
		case !m.current(w):
		case d.move(c, &m, fade):
			kept = append(kept, m)
		default:
			r.moving = false
			for _, column := range d.columns {
				column.rest(m.index)
			}
		}
	}
	d.moving = kept
}

// move shows one entity, and reports whether it is still in motion.
func (d *display) move(c *Client, m *motion, fade float32) bool {
	w := c.world
	r, now := &w.records[m.index], d.look(c, m.index, &d.now)
	if now.ghost == nil && r.member == 0 {
		return r.slot != 0 // it stays as last shown until it disappears
	}
	before, parent := &d.earlier, w.parentOf(m.index)
	switch {
	case now.jump != m.jump || parent != m.parent:
		before, fade = nil, 1
	case r.disturbed || m.guessed:
		*before = d.look(c, m.index, &d.before)
	default:
		before = nil
	}
	m.jump, m.parent, m.guessed, r.disturbed = now.jump, parent, now.interpolated.share > 1, false
	moving := now.ghost != nil && now.interpolated.from < now.ghost.Updated ||
		r.member != 0 && c.predictor.memberOf(m.index).changed >= now.predicted.from
	d.current = now
	for _, column := range d.columns {
		moving = column.show(w, m.index, &d.current, before, fade) || moving
	}
	return moving
}

func (d *display) look(c *Client, index int32, clock *Clock) (l look) {
	w := c.world
	if l.ghost = c.ghostOf(index); l.ghost != nil {
		if l.interpolated = (moment{from: l.ghost.Synced, to: l.ghost.Synced}); !d.raw {
			l.interpolated = c.moment(l.ghost, clock.Interpolated)
		}
		l.jump = lastJump(c.receiver.Store, l.ghost.Row(teleportedComponent), l.interpolated.shownTick())
	}
	if w.records[index].member != 0 {
		tick := state.Tick(clock.Predicted)
		l.spell, l.jump = c.predictor.memberOf(index).spell, teleported{}
		if jump := (*teleported)(w.game.teleports.base.in(w).valueAt(index, l.spell, tick)); jump != nil {
			l.jump = *jump
		}
		from, to := (*childOf)(w.parents.valueAt(index, l.spell, tick-1)), (*childOf)(w.parents.valueAt(index, l.spell, tick))
		reparented := from != to && (from == nil || to == nil || *from != *to)
		if l.predicted = between(tick-1, tick, clock.Predicted-1); reparented || l.jump.jumped(tick-1, tick) {
			l.predicted.from = tick
		}
	}
	return l
}

// shownTick returns the tick whose values are shown for the fields that are not smooth.
func (m moment) shownTick() state.Tick {
	if m.share < 1 {
		return m.from
	}
	return m.to
}

// shownRow is how a component in motion looks.
type shownRow struct {
	// value is plain, shifted by what is left of the way from one value to another.
	value, plain, from, to unsafe.Pointer
	left                   float32
	valid                  bool
}

func (c *column) shownValue(w *World, index, row int32) unsafe.Pointer {
	if !c.viewed {
		c.startShowing(w)
	}
	if w.records[index].moving && int(index) < len(c.shown) && c.shown[index].valid && !c.ownerMayWrite(w, index) {
		return c.shown[index].value
	}
	return c.at(row)
}

func (c *column) startShowing(w *World) {
	c.viewed = true
	w.client.display.add(w, c, c.rowOf)
}

// add starts drawing a column, given its rows by entity.
func (d *display) add(w *World, c shownColumn, rowOf []int32) {
	client := w.client
	d.columns = append(d.columns, c)
	for index, row := range rowOf {
		if row != 0 && w.isReplica(int32(index)) {
			d.stir(w, int32(index))
		}
	}
	client.mu.Lock()
	defer client.mu.Unlock()
	if client.receiver == nil || client.replicator.broken {
		return
	}
	for _, m := range d.moving {
		if m.current(w) {
			l := d.look(client, m.index, &d.now)
			c.show(w, m.index, &l, nil, 0)
		}
	}
}

func (c *column) shownRow(index int32) *shownRow {
	c.shown = queue.Extend(c.shown, int(index)+1)
	s := &c.shown[index]
	if s.value == nil {
		s.value = c.alloc(4)
		s.plain, s.from, s.to = c.nth(s.value, 1), c.nth(s.value, 2), c.nth(s.value, 3)
	}
	return s
}

func (c *column) seed(index int32) {
	if row := c.row(index); row >= 0 {
		s := c.shownRow(index)
		c.copy(s.value, c.at(row))
		c.copy(s.plain, c.at(row))
		s.left, s.valid = 0, true
	}
}

func (c *column) rest(index int32) {
	if int(index) < len(c.shown) && c.shown[index].valid {
		s := &c.shown[index]
		for i := range uintptr(4) {
			c.clear(c.nth(s.value, i))
		}
		s.left, s.valid = 0, false
	}
}

func (c *column) show(w *World, index int32, now, before *look, fade float32) (fading bool) {
	if !c.has(index) {
		c.rest(index)
		return false
	}
	s, layout := c.shownRow(index), c.store.layout
	if before != nil && s.valid && layout.Smooth() {
		// The last frame would now look otherwise. The difference is the error to hide.
		if c.evaluate(w, c.scratch, index, before); !layout.SameSmooth(c.scratch, s.plain) {
			c.copy(s.from, c.scratch)
			c.copy(s.to, s.value)
			s.left = 1
		}
	}
	c.evaluate(w, s.plain, index, now)
	c.copy(s.value, s.plain)
	if s.valid, s.left = true, max(s.left-fade, 0); s.left > 0 {
		layout.Shift(s.value, s.from, s.to, s.left*s.left)
	}
	return s.left > 0
}

func (c *column) evaluate(w *World, value unsafe.Pointer, index int32, l *look) {
	c.copy(value, c.at(c.row(index)))
	if l.spell != 0 && c.predictable {
		m := l.predicted
		from, to := c.valueAt(index, l.spell, m.from), c.valueAt(index, l.spell, m.to)
		if from == nil {
			from = to
		}
		if to != nil {
			c.mix(value, from, to, m.share)
		}
	} else if l.ghost != nil && c.interpolated(w, index) {
		c.sampleGhost(w, value, l.ghost, l.interpolated)
	}
}
