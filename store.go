package tickwire

import (
	"iter"
	"math/bits"
	"unsafe"
)

// Store reaches the components of one type, in any world of its game.
type Store[T any] struct{ base store }

// Component declares a struct whose exported fields are replicated, as their
// net tags say. docs/tags.md lists the options. A mistake shows in [Game.Err].
func Component[T any](g *Game, tags ...Tags) *Store[T] {
	s := newStore[T]()
	s.base.declareSaved(g, tags)
	return s
}

func declareComponent[T any](g *Game, tags ...Tags) *Store[T] {
	s := newStore[T]()
	s.base.declareReplicated(g, tags)
	return s
}

func newStore[T any]() *Store[T] { return &Store[T]{store{valueType: valueTypeOf[T]()}} }

// Local declares a component of any type that stays on the side that sets it:
// a brain on the server, a mesh on a client. It goes when its entity goes.
func Local[T any](g *Game) *Store[T] {
	s := newStore[T]()
	s.base.declareLocal(g)
	return s
}

// Has reports whether an entity is alive and has the component.
func (s *Store[T]) Has(w *World, e Entity) bool { return s.base.has(w, e) }

// Get returns a copy of an entity's component. The copy of a replicated
// component shares none of its slices and maps.
func (s *Store[T]) Get(w *World, e Entity) (value T, ok bool) {
	if p := s.base.get(w, e); p != nil {
		return *(*T)(p), true
	}
	return value, false
}

// Edit returns an entity's component for changing, or nil if there is none.
// Whatever differs at the end of the tick is replicated. Do not keep the
// pointer beyond the tick, or beyond the component's removal.
//
// A client may change the fields tagged from=owner of what it owns, and in a step
// what it predicts. Outside a step, any other change to the server's entities is reported, and does not last.
func (s *Store[T]) Edit(w *World, e Entity) *T { return (*T)(s.base.edit(w, e)) }

// Set adds or replaces an entity's component, and reports whether it could.
func (s *Store[T]) Set(w *World, e Entity, value T) bool {
	index := w.find(e)
	return index != 0 && s.set(w, index, value)
}

func (s *Store[T]) set(w *World, index int32, value T) bool {
	c := s.base.in(w)
	to := c.beginSet(w, index)
	if to != nil {
		*(*T)(to) = value
		c.endSet(w, index, to)
	}
	return to != nil
}

// Remove takes the component off an entity, and reports whether it had one.
func (s *Store[T]) Remove(w *World, e Entity) bool { return s.base.remove(w, e) }

// Len returns how many entities have the component.
func (s *Store[T]) Len(w *World) int { return s.base.in(w).count }

// All yields a copy of each component, with its entity. The loop may add and
// remove components; as with a map, those added may or may not be yielded.
func (s *Store[T]) All(w *World) iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		c := s.base.in(w)
		if w.mirrored || hasServer && w.ordered {
			c.readInOrder(w, func(e Entity, value unsafe.Pointer) bool { return yield(e, *(*T)(value)) })
			return
		}
		for n, p := range c.pages {
			for left := p.used; left != 0; left = left & (left - 1) & p.used {
				i := bits.TrailingZeros64(left) % pageSize
				if !yield(w.ids[p.entities[i]], *(*T)(c.handOut(c.nth(c.values[n], uintptr(i))))) {
					return
				}
			}
		}
	}
}

// EditAll is All for changing: each component is yielded as by Edit. In a
// client's step it yields only what that predicts.
func (s *Store[T]) EditAll(w *World) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		c := s.base.in(w)
		if w.mirrored || hasServer && w.ordered {
			c.editInOrder(w, func(e Entity, value unsafe.Pointer) bool { return yield(e, (*T)(value)) })
			return
		}
		for n, p := range c.pages {
			for left := p.used; left != 0; left = left & (left - 1) & p.used {
				i := bits.TrailingZeros64(left) % pageSize
				value := c.nth(c.values[n], uintptr(i))
				if s.base.layout != nil || c.watched {
					value = c.edit(w, p.entities[i], int32(n*pageSize+i))
				}
				if !yield(w.ids[p.entities[i]], (*T)(value)) {
					return
				}
			}
		}
	}
}

// With returns a trait that sets the component.
func (s *Store[T]) With(value T) Trait { return s.base.with(unsafe.Pointer(&value)) }

// Quantize returns a value as a client would receive it.
func (s *Store[T]) Quantize(value T) T {
	s.base.quantize(unsafe.Pointer(&value))
	return value
}

// OnAdd adds a function that a client's Poll calls when the server has added
// the component to an entity that was already here.
func (s *Store[T]) OnAdd(w *World, added func(e Entity, value T)) {
	s.base.onAdd(w, func(e Entity, value unsafe.Pointer) { added(e, *(*T)(value)) })
}

// OnChange adds a function that a client's Poll calls when the server has
// changed the component. Values in between two Polls are not seen.
func (s *Store[T]) OnChange(w *World, changed func(e Entity, before, after T)) {
	s.base.onChange(w, func(e Entity, before, after unsafe.Pointer) { changed(e, *(*T)(before), *(*T)(after)) })
}

// OnRemove adds a function that gets each component of this world as it is
// removed, alone or with its entity. It is the place to free a mesh. In a
// despawn, the entity's children, holdings and other components may be gone already.
// It does not hear of what a client's step or a rollback removes, since that may come back.
func (s *Store[T]) OnRemove(w *World, removed func(e Entity, last T)) {
	s.base.onRemove(w, func(e Entity, last unsafe.Pointer) { removed(e, *(*T)(last)) })
}
