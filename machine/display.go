package machine

import (
	"runtime"
	"slices"
	"strings"
	"weak"

	"github.com/tickwire/tickwire"
)

// A screen is one client's displays. Its world's hooks keep it alive.
type screen[S integer] struct {
	client   *tickwire.Client
	displays []*display[S]
}

type display[S integer] struct {
	show, hide func(e tickwire.Entity, state S)
	shown      map[tickwire.Entity]S
}

// OnDisplay adds functions that a client's Poll calls as states come onto its
// screen and leave it. Either may be nil.
//
// Each show is followed by one hide of the same state: before the entity's next
// show, or when it disappears or leaves the machine. They follow
// [tickwire.Client.View], looked at on an entity's appearance and once a tick, so
// a state that is not predicted changes in step with what is drawn. A replay calls
// neither unless it ends in another state than the one shown, and a state that
// comes and goes between two looks is not shown.
func (m *Machine[S]) OnDisplay(c *tickwire.Client, show, hide func(e tickwire.Entity, state S)) {
	w := c.World()
	s := m.screenOf(w)
	if s == nil {
		s = &screen[S]{client: c}
		key := weak.Make(w)
		m.screens.Store(key, weak.Make(s))
		runtime.AddCleanup(w, m.screens.Delete, any(key))
		w.OnAppear(func(e tickwire.Entity) {
			if m.current.Has(w, e) {
				now, _ := m.current.At(c.View(), e)
				for _, d := range s.displays {
					d.set(e, now.State)
				}
			}
		})
		w.OnDisappear(func(e tickwire.Entity, _ tickwire.Departure) {
			for _, d := range s.displays {
				d.clear(e)
			}
		})
	}
	s.displays = append(s.displays, &display[S]{show, hide, map[tickwire.Entity]S{}})
}

func (m *Machine[S]) screenOf(w *tickwire.World) *screen[S] {
	if s, ok := m.screens.Load(weak.Make(w)); ok {
		return s.(weak.Pointer[screen[S]]).Value()
	}
	return nil
}

func (m *Machine[S]) refreshScreen(t *tickwire.Tick) {
	s := m.screenOf(t.World)
	if s == nil {
		return
	}
	for _, d := range s.displays {
		var gone []tickwire.Entity
		for e := range d.shown {
			if !m.current.Has(t.World, e) {
				gone = append(gone, e)
			}
		}
		// A map's order would keep a seed from replaying the run.
		slices.SortFunc(gone, func(a, b tickwire.Entity) int { return strings.Compare(a.String(), b.String()) })
		for _, e := range gone {
			d.clear(e)
		}
		for e, now := range m.current.AllAt(s.client.View()) {
			d.set(e, now.State)
		}
	}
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
