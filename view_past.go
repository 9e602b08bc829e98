package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/state"
)

// The past comes from the history that deltas build on. The server and a client
// blend the same two ticks of it in the same way, so they see the same.

// moment is a time between two ticks, or with a share above 1 beyond them.
type moment struct {
	from, to state.Tick
	share    float32
}

func between(from, to state.Tick, at float64) moment {
	if from == to {
		return moment{from: from, to: to}
	}
	return moment{from, to, float32((at - float64(from)) / float64(to-from))}
}

// across keeps a moment from blending across a teleport.
func (m moment) across(jump teleported) moment {
	switch {
	case !jump.jumped(m.from, m.to):
		return m
	case m.share < 1:
		return moment{from: m.from, to: m.from}
	}
	return moment{from: m.to, to: m.to}
}

func lastJump(store *state.Store, row int32, tick state.Tick) teleported {
	if row < 0 {
		return teleported{}
	}
	return teleported{store.Tables[teleportedComponent][0].WordsAt(row, tick)[0]}
}

// moment places a time among the ticks that were sent of an entity. It fails if there is none yet.
func (s *server) moment(index int32, at float64) (m moment, ok bool) {
	since := s.world.records[index].since
	from, to := s.rules.cadence.Around(max(state.Tick(at), since))
	if from < since {
		from = to
	} else if to >= s.tick.Number || at < float64(from) {
		to = from
	}
	jump := lastJump(s.store, s.world.wire[teleportedComponent].row(index), to)
	return between(from, to, at).across(jump), from < s.tick.Number
}

// ghostOf returns an entity's ghost, under the lock, or nil if that has gone since the last Poll.
func (c *Client) ghostOf(index int32) *ghost.Replica {
	if slot := c.world.records[index].slot - 1; slot >= 0 && c.receiver.Ghosts[slot].Local == index+1 {
		return &c.receiver.Ghosts[slot]
	}
	return nil
}

// moment places a time among the ticks at which a ghost is known.
func (c *Client) moment(g *ghost.Replica, at float64) moment {
	r, from := &c.world.records[g.Local-1], c.receiver
	slot, oldest := r.slot-1, max(r.since, from.Tick-state.Tick(from.Store.Ring)+1)
	newest := max(from.Confirmed(slot), r.since)
	var before state.Tick
	after := newest
	if at >= float64(newest) {
		at = min(at, float64(newest)+c.rules.ticks(c.rules.extrapolation))
		before = from.Known(slot, newest-1, oldest, -1)
	} else {
		before = from.Known(slot, state.Tick(at), oldest, -1)
		if next := from.Known(slot, max(state.Tick(at)+1, oldest), newest, 1); next != 0 {
			after = next
		}
	}
	if before == 0 {
		before = after
	}
	return between(before, after, at).across(lastJump(from.Store, g.Row(teleportedComponent), after))
}

// sample gives a copy of a component its fixed-size fields of a moment.
func (c *column) sample(value unsafe.Pointer, tables []*state.Table, row int32, view state.View, m moment) {
	layout, differs := c.store.layout, unpackAt(value, tables, row, view, m.from)
	if differs && m.share > 0 && (layout.Smooth() || c.store.blend != nil) {
		c.copy(c.later, value)
		unpackAt(c.later, tables, row, view, m.to)
		if m.share < 1 {
			c.mix(value, value, c.later, m.share)
		} else {
			c.mix(c.later, value, c.later, m.share)
			c.copy(value, c.later)
		}
	}
}

func unpackAt(value unsafe.Pointer, tables []*state.Table, row int32, view state.View, tick state.Tick) (changedSince bool) {
	for _, t := range tables {
		if changedSince = changedSince || t.Changed(row) > tick; !t.Part.IsBlob() && view.Sees(t.Part.Audience) {
			t.Part.Unpack(value, t.WordsAt(row, tick))
		}
	}
	return changedSince
}

func (c *column) mix(value, from, to unsafe.Pointer, share float32) {
	if c.store.blend != nil {
		c.store.blend(value, from, to, share)
	} else {
		c.store.layout.Blend(value, from, to, share)
	}
}

// seen returns a component as it is in a view, until the next call.
func (c *column) seen(v View, index, row int32) unsafe.Pointer {
	w := v.world
	switch {
	case c.store.layout == nil:
	case w.IsServer():
		return c.seenOnServer(v, index, row)
	case v.shown:
		return c.shownValue(w, index, row)
	case v.at != 0 && c.interpolated(w, index):
		client := w.client
		client.mu.Lock()
		defer client.mu.Unlock()
		if g := client.ghostOf(index); g != nil {
			c.copy(c.scratch, c.at(row))
			c.sampleGhost(w, c.scratch, g, client.moment(g, v.at))
			return c.scratch
		}
	}
	return c.at(row)
}

// interpolated reports whether a client shows an entity's component from the server's history.
func (c *column) interpolated(w *World, index int32) bool {
	r := &w.records[index]
	return r.slot != 0 && (r.member == 0 || !c.predictable) && !c.ownerMayWrite(w, index)
}

func (c *column) sampleGhost(w *World, value unsafe.Pointer, g *ghost.Replica, m moment) {
	if row := g.Row(c.store.wire); row >= 0 {
		c.sample(value, w.client.receiver.Store.Tables[c.store.wire], row, g.View&w.records[g.Local-1].view, m)
	}
}

func (c *column) seenOnServer(v View, index, row int32) unsafe.Pointer {
	s, r, p := v.world.server, &v.world.records[index], v.viewer
	if p == nil {
		return c.rounded(v.world, index, row)
	}
	if r.overridden {
		if at := p.findOverride(index, c.store.wire); at >= 0 {
			row = p.overrides[index][at].Row
		}
	}
	tables := s.store.Tables[c.store.wire]
	present := c.predictable && s.predicts(p, index) || r.owner == p && c.store.layout.Revision != nil
	if m, ok := s.moment(index, v.at); ok && !present && len(tables) > 0 && !tables[0].Born(row, s.tick.Number) {
		c.copy(c.scratch, c.at(row))
		c.sample(c.scratch, tables, row, ^state.View(0), m)
		return c.scratch
	}
	return c.rounded(v.world, index, row)
}

// rounded returns a component on the server as a client's step would read it, until the next call.
func (c *column) rounded(w *World, index, row int32) unsafe.Pointer {
	if !hasServer || !c.tracked || !c.store.layout.Lossy() || w.records[index].predicted && c.predictable {
		return c.at(row)
	}
	c.copy(c.scratch, c.at(row))
	c.store.layout.RoundWords(c.scratch)
	return c.scratch
}

func (c *column) positionIn(v View, index, row int32) geom.Vec3 {
	return c.store.layout.Position(c.seen(v, index, row))
}

func (c *column) rotationIn(v View, index, row int32) geom.Quat {
	return c.store.layout.Rotation(c.seen(v, index, row))
}
