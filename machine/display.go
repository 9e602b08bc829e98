package machine

import (
	"slices"

	"github.com/tickwire/tickwire"
)

type display[S integer] struct {
	show, hide func(e tickwire.Entity, state S)
	shown      map[tickwire.Entity]S
}

// OnDisplay adds functions that a client's Poll calls as states come onto its
// screen and leave it. Either may be nil.
//
// Each show is followed by one hide of the same state: before the entity's next
// show, or when it disappears or leaves the machine. They follow
// [tickwire.Client.View], looked at on an entity's appearance and in each Poll, so
// a state that is not predicted changes in step with what is drawn. A replay calls
// neither unless it ends in another state than the one shown, and a state that
// comes and goes between two looks is not shown.
func (m *Machine[S]) OnDisplay(c *tickwire.Client, show, hide func(e tickwire.Entity, state S)) {
	w, d := c.World(), &display[S]{show, hide, map[tickwire.Entity]S{}}
	w.OnAppear(func(e tickwire.Entity) {
		if now, ok := m.current.At(c.View(), e); ok {
			d.set(e, now.State)
		}
	})
	w.OnDisappear(func(e tickwire.Entity, _ tickwire.Departure) { d.clear(e) })
	c.OnPoll(func() {
		var gone []tickwire.Entity
		for e := range d.shown {
			if !m.current.Has(w, e) {
				gone = append(gone, e)
			}
		}
		// A map's order would keep a seed from replaying the run.
		slices.SortFunc(gone, tickwire.Entity.Compare)
		for _, e := range gone {
			d.clear(e)
		}
		for e, now := range m.current.AllAt(c.View()) {
			d.set(e, now.State)
		}
	})
}

func (d *display[S]) set(e tickwire.Entity, state S) {
	if last, ok := d.shown[e]; ok && last == state {
		return
	}
	d.clear(e)
	if d.shown[e] = state; d.show != nil {
		d.show(e, state)
	}
}

func (d *display[S]) clear(e tickwire.Entity) {
	if last, ok := d.shown[e]; ok {
		if delete(d.shown, e); d.hide != nil {
			d.hide(e, last)
		}
	}
}
