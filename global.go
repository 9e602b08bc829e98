package tickwire

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/schema"
)

// Value reaches one world-wide value, such as the score or the time of day.
type Value[T any] struct{ store *Store[T] }

// Global declares a struct that every world has exactly one of, starting from
// initial, and that every client gets before any entity. Its fields take the
// same tags as a component's, but for to and from.
func Global[T any](g *Game, initial T, tags ...Tags) *Value[T] {
	v := &Value[T]{Component[T](g, tags...)}
	g.declare(func() error {
		g.globals = append(g.globals, v.store.With(initial))
		if last := len(g.saved) - 1; hasServer && g.saved[last].store == component(v.store) {
			g.saved[last].global = true
		}
		for _, part := range v.store.layout.Parts {
			if part.Audience != schema.Everyone || part.FromOwner {
				return fmt.Errorf("%s: a world-wide value has no owner or team; remove to and from, or use an entity that is Always seen", part.Name())
			}
		}
		return nil
	})
	return v
}

// Get returns a copy of the value. A client has it from its first Poll.
func (v *Value[T]) Get(w *World) (value T) {
	if c := v.store.in(w); c.row(0) >= 0 {
		return c.read(w, 0, c.row(0))
	}
	return value
}

// At is Get in a view.
func (v *Value[T]) At(view View) (value T) {
	if c := v.store.in(view.world); c.row(0) >= 0 {
		return c.copyOf(c.seen(view, 0, c.row(0)))
	}
	return value
}

// Edit returns the value for changing, as [Store.Edit] does.
func (v *Value[T]) Edit(w *World) *T {
	c := v.store.in(w)
	if c.row(0) < 0 {
		c.mayChange(w, 0)
		return new(T)
	}
	return c.edit(w, 0, c.row(0))
}

// OnChange adds a function that a client's Poll calls when the value has changed.
func (v *Value[T]) OnChange(w *World, changed func(before, after T)) {
	v.store.OnChange(w, func(_ Entity, before, after T) { changed(before, after) })
}
