package tickwire

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/internal/ghost"
)

// Departure says why an entity disappeared from a client.
type Departure uint8

// The departures.
const (
	Destroyed     Departure = iota + 1 // the server despawned it
	OutOfScope                         // it may appear again, under the same handle
	Disconnected                       // the connection ended
	PredictedGone                      // the client predicts its despawn; it appears again if that was wrong
	Mispredicted                       // the client predicted its spawn, wrongly
)

func (d Departure) String() string {
	return [...]string{"no departure", "destroyed", "out of scope", "disconnected", "predicted gone", "mispredicted"}[d%6]
}

// OnAppear adds a function that a client's Poll calls once when an entity
// comes into scope, with its whole state, its parent and the world-wide values
// in place.
func (w *World) OnAppear(appear func(e Entity)) {
	if w.onClient("OnAppear") {
		w.onAppear = append(w.onAppear, appear)
	}
}

// OnDisappear adds a function that a client's Poll calls once for each
// appearance, while the entity can still be read. Children go before their parent.
func (w *World) OnDisappear(disappear func(e Entity, why Departure)) {
	if w.onClient("OnDisappear") {
		w.onDisappear = append(w.onDisappear, disappear)
	}
}

func (w *World) announceArrival(index int32) {
	if r := &w.records[index]; index != 0 && !r.announced {
		r.announced, r.unseen = true, false
		for _, appear := range w.onAppear {
			appear(w.ids[index])
		}
	}
}

func (w *World) announceDeparture(index int32, why Departure) {
	if r := &w.records[index]; r.announced {
		r.announced = false
		for _, disappear := range w.onDisappear {
			disappear(w.ids[index], why)
		}
	}
}

type leaver struct {
	entity    Entity
	lastEvent uint64
}

type departure struct {
	entity Entity
	why    Departure
}

// noSlot is the slot of an entity whose ghost has gone.
const noSlot = -1

// noteGone marks the entities whose ghosts have gone. It reports whether any
// must depart at once, to make way for its own return.
func (r *replicator) noteGone(w *World, from *ghost.Receiver) bool {
	for _, d := range from.Gone {
		if index := w.lookup(entityOf(d.ID)); index != 0 {
			record := &w.records[index]
			if record.member != 0 {
				w.client.predictor.leave(index)
			}
			if record.slot, record.leaving = noSlot, OutOfScope; d.Destroyed {
				record.leaving = Destroyed
			}
			r.leaving = append(r.leaving, leaver{entityOf(d.ID), d.LastEvent})
		}
	}
	from.Gone = from.Gone[:0]
	return len(r.leaving) > 0 && r.collect(w, from, func(l leaver) bool { return from.Has(l.entity.id()) })
}

// dismiss lets go of the entities that have no event still to come.
func (c *Client) dismiss() {
	r, w := &c.replicator, c.world
	if len(r.leaving) == 0 || r.broken {
		return
	}
	// A parent waits with its child.
	var kept map[int32]bool
	for _, l := range r.leaving {
		for index := w.lookup(l.entity); index != 0 && l.lastEvent > c.sorter.handled; index = w.records[index].parent {
			if kept == nil {
				kept = map[int32]bool{}
			}
			kept[index] = true
		}
	}
	c.mu.Lock()
	r.collect(w, c.receiver, func(l leaver) bool { return !kept[w.lookup(l.entity)] })
	c.mu.Unlock()
	r.depart(w)
}

// collect lists the departures of the leavers that are ready, and reports whether there are any.
func (r *replicator) collect(w *World, from *ghost.Receiver, ready func(leaver) bool) bool {
	r.leaving = slices.DeleteFunc(r.leaving, func(l leaver) bool {
		index := w.lookup(l.entity)
		if w.records[index].leaving != 0 && ready(l) {
			r.collectFamily(w, from, index)
		}
		return w.records[index].leaving == 0
	})
	if len(r.departures) > 0 {
		r.leaving = slices.DeleteFunc(r.leaving, func(l leaver) bool { return w.records[w.lookup(l.entity)].leaving == 0 })
	}
	return len(r.departures) > 0
}

// collectFamily lists an entity after its descendants.
func (r *replicator) collectFamily(w *World, from *ghost.Receiver, index int32) {
	for child := w.records[index].firstChild; child != 0; child = w.records[child].nextSibling {
		record := &w.records[child]
		if record.slot > 0 {
			// News of it is late. It waits outside the world until that comes.
			if g := &from.Ghosts[record.slot-1]; g.Local == child+1 {
				g.Local, g.Synced = 0, 0
				from.MarkDirty(record.slot - 1)
			}
			record.slot, record.leaving = noSlot, OutOfScope
		}
		if record.leaving != 0 {
			r.collectFamily(w, from, child)
		}
	}
	r.departures = append(r.departures, departure{w.ids[index], w.records[index].leaving})
	w.records[index].leaving = 0
}

func (r *replicator) depart(w *World) {
	for _, d := range r.departures {
		w.client.predictor.orphan(w.lookup(d.entity))
		w.announceDeparture(w.lookup(d.entity), d.why)
		w.despawn(w.lookup(d.entity))
	}
	r.departures = r.departures[:0]
}

// disconnect makes all of the server's entities disappear, for good.
func (r *replicator) disconnect(w *World) {
	r.broken, r.leaving = true, nil
	var roots []int32
	for index := int32(1); len(w.indexOf) > 0 && int(index) < len(w.ids); index++ {
		if record := &w.records[index]; w.ids[index] != vacant && record.slot != 0 {
			if record.slot, record.leaving = noSlot, cmp.Or(record.leaving, Disconnected); record.parent == 0 {
				roots = append(roots, index)
			}
		}
	}
	for _, root := range roots {
		r.collectFamily(w, nil, root)
	}
	r.depart(w)
}
