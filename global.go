package tickwire

import (
	"fmt"
	"unsafe"

	"github.com/tickwire/tickwire/internal/schema"
)

// Value reaches one world-wide value, such as the score or the time of day.
type Value[T any] struct{ store store }

// Global declares a struct that every world has exactly one of, starting from
// initial, and that every client gets before any entity. Its fields take the
// same tags as a component's, but for to and from.
func Global[T any](g *Game, initial T, tags ...Tags) *Value[T] {
	v := &Value[T]{store{valueType: valueTypeOf[T]()}}
	v.store.declareGlobal(g, unsafe.Pointer(&initial), tags)
	return v
}

func (s *store) declareGlobal(g *Game, initial unsafe.Pointer, tags []Tags) {
	s.declareSaved(g, tags)
	g.declare(func() error {
		g.globals = append(g.globals, s.with(initial))
		if last := len(g.saved) - 1; hasServer && g.saved[last].store == s {
			g.saved[last].global = true
		}
		for _, part := range s.layout.Parts {
			if part.Audience != schema.Everyone || part.FromOwner {
				return fmt.Errorf("%s: a world-wide value has no owner or team; remove to and from, or use an entity that is Always seen", part.Name())
			}
		}
		return nil
	})
}

// Get returns a copy of the value. A client has it from its first Poll.
func (v *Value[T]) Get(w *World) T { return *(*T)(v.store.getGlobal(w)) }

func (s *store) getGlobal(w *World) unsafe.Pointer {
	if c := s.in(w); c.row(0) >= 0 {
		return c.read(w, 0, c.row(0))
	}
	return s.alloc(1)
}

// At is Get in a view.
func (v *Value[T]) At(view View) T { return *(*T)(v.store.globalAt(view)) }

func (s *store) globalAt(v View) unsafe.Pointer {
	if c := s.in(v.world); c.row(0) >= 0 {
		return c.handOut(c.seen(v, 0, c.row(0)))
	}
	return s.alloc(1)
}

// Edit returns the value for changing, as [Store.Edit] does.
func (v *Value[T]) Edit(w *World) *T { return (*T)(v.store.editGlobal(w)) }

func (s *store) editGlobal(w *World) unsafe.Pointer {
	c := s.in(w)
	if c.row(0) < 0 {
		c.mayChange(w, 0)
		return s.alloc(1)
	}
	return c.edit(w, 0, c.row(0))
}

// OnChange adds a function that a client's Poll calls when the value has changed.
func (v *Value[T]) OnChange(w *World, changed func(before, after T)) {
	v.store.onChange(w, func(_ Entity, before, after unsafe.Pointer) { changed(*(*T)(before), *(*T)(after)) })
}
