package tickwire

import (
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/state"
)

// replicator carries what the receiver has learnt over to the world.
type replicator struct {
	// arrived awaits its hooks. Leaving lists the entities whose ghosts have
	// gone, which stay until their events are handled.
	arrived    []Entity
	leaving    []leaver
	departures []departure
	// hasGlobals is set once the world's own entity has come.
	hasGlobals bool
	broken     bool
}

// replicate updates the world. It holds c.mu, except while hooks run.
func (c *Client) replicate() {
	r, w := &c.replicator, c.world
	// After a protocol error the receiver may hold half a packet.
	if r.broken = r.broken || c.why != nil && c.why.Reason == ProtocolError; c.receiver == nil || r.broken {
		return
	}
	if w.game == nil && w.wire == nil {
		c.adoptGeneric(w, c.schema)
	}
	if c.step.Dt == 0 {
		c.step.Dt = 1 / float32(c.rules.cadence.TickRate)
		c.predictor.step.Dt, w.seed = c.step.Dt, c.seed
	}
	for r.noteGone(w, c.receiver) {
		c.unlocked(func() {
			r.depart(w)
			c.collectWrites()
		})
	}
	var err error
	for i := 0; i < len(c.constants) && err == nil; i++ {
		err = w.addConstant(c.constants[i])
	}
	if c.constants = nil; err == nil {
		err = r.applyDirty(w, c.receiver)
	}
	if r.broken = err != nil; r.broken {
		(*clientCore)(c).abort(ProtocolError, err.Error())
	}
}

func (c *Client) unlocked(run func()) {
	c.mu.Unlock()
	defer c.mu.Lock()
	run()
}

func parentOnWire(from *ghost.Receiver, slot int32) Entity {
	g := &from.Ghosts[slot]
	if !isChild(g) {
		return Entity{}
	}
	words := from.Store.Tables[childOfComponent][0].Words(g.Attached[0].Row)
	return Entity{words[0], words[1]}
}

// applyDirty applies each ghost whose parent is here. The others stay dirty.
func (r *replicator) applyDirty(w *World, from *ghost.Receiver) (err error) {
	if from.Busy(len(from.Dirty)) {
		sum := from.Warm()
		for _, column := range w.wire {
			sum += column.warm()
		}
		sum.Keep()
	}
	for before := -1; before != len(from.Dirty); {
		dirty := from.Dirty
		before, from.Dirty = len(dirty), dirty[:0]
		for _, slot := range dirty {
			g := &from.Ghosts[slot]
			switch {
			case g.View == 0:
			case g.Local != 0 && !g.Stated && !isChild(g):
				err = applyValues(w, from.Store, g, g.View)
			default:
				parent, ready := r.parentFor(w, from, slot)
				if !ready {
					from.Dirty = append(from.Dirty, slot)
					continue
				}
				err = r.apply(w, from, slot, parent)
			}
			if g.Dirty = false; err != nil {
				return err
			}
		}
	}
	return nil
}

func isChild(g *ghost.Replica) bool {
	return len(g.Attached) > 0 && g.Attached[0].Component == childOfComponent
}

func applyValues(w *World, store *state.Store, g *ghost.Replica, before state.View) error {
	if d := &w.client.display; d.on && g.Synced != 0 && 2*(g.Updated-g.Synced) >= state.Tick(store.Ring) {
		d.disturb(w, g.Local-1) // history may not reach back to what is shown
	}
	for _, a := range g.Attached {
		if err := w.wire[a.Component].receive(w, g, store.Tables[a.Component], a.Row, before); err != nil {
			return err
		}
	}
	if g.Synced = g.Updated; w.client.display.on {
		w.client.display.stir(w, g.Local-1)
	}
	return nil
}

func (r *replicator) parentFor(w *World, from *ghost.Receiver, slot int32) (parent int32, ready bool) {
	if entityOf(from.Store.Entities[slot].ID) == worldEntity {
		return 0, true
	}
	wanted := parentOnWire(from, slot)
	if wanted == (Entity{}) {
		return 0, r.hasGlobals
	}
	// Two updates that swap a parent and child may arrive apart.
	parent = w.lookup(wanted)
	local := from.Ghosts[slot].Local
	return parent, parent != 0 && w.records[parent].slot != 0 && (local == 0 || !w.liesUnder(parent, local-1))
}

func (r *replicator) apply(w *World, from *ghost.Receiver, slot, parent int32) error {
	g, e, p := &from.Ghosts[slot], &from.Store.Entities[slot], &w.client.predictor
	var before state.View
	if g.Local == 0 {
		// The world's own entity outlasts a connection, so its hooks hear what has changed.
		if g.Local = r.admit(w, e, slot) + 1; g.Local == 1 {
			before = w.records[0].view
		}
	} else {
		before = w.records[g.Local-1].view
	}
	index := g.Local - 1
	record := &w.records[index]
	foreseen := record.member != 0
	if before != g.View || record.parent != parent {
		record.since = max(g.Updated, 1)
	}
	if record.view = g.View; index != 0 {
		family.link(w, index, parent)
	}
	w.near.regrouped = true
	if id := entityOf(e.ID); g.Mode&ghost.Controlled != 0 {
		w.controlled = id
	} else if w.controlled == id {
		w.controlled = Entity{}
	}
	switch g.Apart, g.Stated = p.wants(g), false; {
	case g.Apart && foreseen:
		p.memberOf(index).ghost = true
	case g.Apart:
		p.join(index)
	case foreseen:
		p.leave(index)
		w.hide(index, false)
		r.arrived = append(r.arrived, w.ids[index])
	}
	for component := 0; (before != 0 || foreseen) && e.Shaped > g.Synced && component < len(w.wire); component++ {
		if _, kept := e.Find(int32(component)); !kept && w.wire[component].served(w, index) >= 0 {
			w.wire[component].drop(w, index)
		}
	}
	err := applyValues(w, from.Store, g, before)
	for i := 0; g.Apart && !foreseen && i < len(p.columns); i++ {
		p.columns[i].mirror(w, index)
	}
	return err
}

// admit finds a new ghost its entity, which the client may have predicted.
func (r *replicator) admit(w *World, e *state.Entity, slot int32) (index int32) {
	id := entityOf(e.ID)
	if id == worldEntity {
		r.hasGlobals, w.records[0].slot = true, slot+1
		return 0
	}
	if index = w.indexOf[id]; index == 0 {
		index = w.create(id)
		r.arrived = append(r.arrived, id)
	}
	w.records[index].kind, w.records[index].slot = e.Kind, slot+1
	return index
}

func (r *replicator) announce(w *World) {
	for _, e := range r.arrived {
		w.announceArrival(w.find(e))
	}
	r.arrived = r.arrived[:0]
}
