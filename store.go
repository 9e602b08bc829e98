package tickwire

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
)

// Store reaches the components of one type, in any world of its game.
type Store[T any] struct {
	game   *Game
	index  int            // among all of the game's stores
	wire   int32          // in the schema, or -1
	layout *schema.Layout // nil if local

	// unshare turns a plain copy into a deep one, and is nil if that is the same.
	unshare func(unsafe.Pointer)
	// A rewindable store is local but rolls back, and an unpredicted one the other way round.
	rewindable, unpredicted bool

	blend    func(from, to T, share float32) T
	extent   func(T) float32
	validate func(t *Tick, from *Player, e Entity, before T, after *T) error
	// proposers is the rule for Propose, or nil.
	proposers Rule
}

// component is a Store of any type.
type component interface{ storageIn(w *World) storage }

// Component declares a struct whose exported fields are replicated, as their
// net tags say. docs/tags.md lists the options. A mistake shows in [Game.Err].
func Component[T any](g *Game, tags ...Tags) *Store[T] {
	s := declareComponent[T](g, tags...)
	g.declare(func() error {
		if hasServer && s.layout.Name != "" && len(g.errs) == 0 {
			return errors.Join(checkNoPress(s.layout), addStored(&g.saved, reflect.TypeFor[T](), s))
		}
		return checkNoPress(s.layout)
	})
	return s
}

func declareComponent[T any](g *Game, tags ...Tags) *Store[T] {
	s := &Store[T]{game: g}
	g.declare(func() (err error) {
		s.index, s.wire = g.stores, int32(len(g.components))
		g.stores++
		g.components = append(g.components, s)
		if s.layout, err = g.compileComponent(reflect.TypeFor[T](), tags); s.layout.Shares() {
			s.unshare = s.layout.Unshare
		}
		return err
	})
	return s
}

func (g *Game) compileComponent(t reflect.Type, tags []Tags) (*schema.Layout, error) {
	layout, err := compileType(t, &g.schema.Components, tags)
	if g.smooth = g.smooth || layout.Smooth(); err == nil && layout.MaxBytes(schema.FromOwner) > maxWriteBytes {
		err = fmt.Errorf("%s: its fields tagged from=owner can take %d bytes, and may take %d; lower their max, or use a request",
			layout.Name, layout.MaxBytes(schema.FromOwner), maxWriteBytes)
	}
	return layout, err
}

// Local declares a component of any type that stays on the side that sets it:
// a brain on the server, a mesh on a client. It goes when its entity goes.
func Local[T any](g *Game) *Store[T] {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.stores++
	return &Store[T]{game: g, index: g.stores - 1, wire: -1}
}

func (s *Store[T]) storageIn(w *World) storage { return s.in(w) }

func (s *Store[T]) in(w *World) *column[T] {
	if s.index < len(w.stores) {
		if c, ok := w.stores[s.index].(*column[T]); ok && c.store == s {
			return c
		}
	}
	return s.addColumn(w)
}

func (s *Store[T]) addColumn(w *World) *column[T] {
	w.makeRoom(s.game, reflect.TypeFor[T](), s.index)
	c := &column[T]{store: s, tracked: w.IsServer() && s.layout != nil}
	c.shares, c.predictable = s.unshare != nil, s.layout != nil && s.layout.Revision == nil && !s.unpredicted
	w.stores[s.index] = c
	return c
}

func (w *World) makeRoom(g *Game, t reflect.Type, store int) {
	if w.game != g {
		panic("tickwire: " + t.String() + " was declared for another Game than this world's")
	}
	w.stores = queue.Extend(w.stores, store+1)
}

// rowOf returns the row of an entity's component, or -1.
func (s *Store[T]) rowOf(w *World, e Entity) (c *column[T], index, row int32) {
	c, index = s.in(w), w.find(e)
	if index == 0 {
		return c, 0, -1
	}
	return c, index, c.row(index)
}

// Has reports whether an entity is alive and has the component.
func (s *Store[T]) Has(w *World, e Entity) bool {
	_, _, row := s.rowOf(w, e)
	return row >= 0
}

// Get returns a copy of an entity's component. The copy of a replicated
// component shares none of its slices and maps.
func (s *Store[T]) Get(w *World, e Entity) (value T, ok bool) {
	if c, index, row := s.rowOf(w, e); row >= 0 {
		return c.read(w, index, row), true
	}
	return value, false
}

// Edit returns an entity's component for changing, or nil if there is none.
// Whatever differs at the end of the tick is replicated. Do not keep the
// pointer beyond the tick, or beyond the component's removal.
//
// A client may change the fields tagged from=owner of what it owns, and in a step
// what it predicts. Outside a step, any other change to the server's entities is reported, and does not last.
func (s *Store[T]) Edit(w *World, e Entity) *T {
	if c, index, row := s.rowOf(w, e); row >= 0 {
		return c.edit(w, index, row)
	}
	return nil
}

// Set adds or replaces an entity's component, and reports whether it could.
func (s *Store[T]) Set(w *World, e Entity, value T) bool {
	index := w.find(e)
	return index != 0 && s.in(w).set(w, index, value)
}

// Remove takes the component off an entity, and reports whether it had one.
func (s *Store[T]) Remove(w *World, e Entity) bool {
	c, index, row := s.rowOf(w, e)
	switch {
	case row < 0:
		return false
	case w.predicting && c.rewinds():
		if !c.foresee(w, index) {
			return false
		}
		c.take(w, index)
	case !c.mayChange(w, index):
		return false
	default:
		c.remove(w, index)
	}
	return true
}

// Len returns how many entities have the component.
func (s *Store[T]) Len(w *World) int { return s.in(w).count }

// All yields a copy of each component, with its entity. The loop may add and
// remove components; as with a map, those added may or may not be yielded.
func (s *Store[T]) All(w *World) iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		c := s.in(w)
		if w.mirrored || hasServer && w.ordered {
			c.inOrder(w, func(index int32) bool { return yield(w.ids[index], c.read(w, index, c.row(index))) })
			return
		}
		for _, p := range c.pages {
			for left := p.used; left != 0; left = left & (left - 1) & p.used {
				i := bits.TrailingZeros64(left) % pageSize
				if !yield(w.ids[p.entities[i]], c.copyOf(&p.values[i])) {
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
		c := s.in(w)
		if w.mirrored || hasServer && w.ordered {
			c.editInOrder(w, yield)
			return
		}
		for n, p := range c.pages {
			for left := p.used; left != 0; left = left & (left - 1) & p.used {
				i := bits.TrailingZeros64(left) % pageSize
				value := &p.values[i]
				if s.layout != nil || c.watched {
					value = c.edit(w, p.entities[i], int32(n*pageSize+i))
				}
				if !yield(w.ids[p.entities[i]], value) {
					return
				}
			}
		}
	}
}

// With returns a trait that sets the component.
func (s *Store[T]) With(value T) Trait {
	if s.layout != nil {
		s.layout.Unshare(unsafe.Pointer(&value))
	}
	return traitFunc(func(w *World, index int32) { s.in(w).set(w, index, value) })
}

// Quantize returns a value as a client would receive it.
func (s *Store[T]) Quantize(value T) T {
	if s.layout != nil {
		form := new(schema.Packer).Form(s.layout, unsafe.Pointer(&value))
		// A codec that rejects its own output leaves its field zero.
		_ = s.layout.Unpack(unsafe.Pointer(&value), form)
	}
	return value
}

// OnAdd adds a function that a client's Poll calls when the server has added
// the component to an entity that was already here.
func (s *Store[T]) OnAdd(w *World, added func(e Entity, value T)) {
	if c := s.in(w); w.onClient("OnAdd") {
		c.onAdd = append(c.onAdd, added)
	}
}

// OnChange adds a function that a client's Poll calls when the server has
// changed the component. Values in between two Polls are not seen.
func (s *Store[T]) OnChange(w *World, changed func(e Entity, before, after T)) {
	if c := s.in(w); w.onClient("OnChange") {
		c.onChange = append(c.onChange, changed)
	}
}

// OnRemove adds a function that gets each component of this world as it is
// removed, alone or with its entity. It is the place to free a mesh. In a
// despawn, the entity's children, holdings and other components may be gone already.
// It does not hear of what a client's step or a rollback removes, since that may come back.
func (s *Store[T]) OnRemove(w *World, removed func(e Entity, last T)) {
	c := s.in(w)
	c.onRemove = append(c.onRemove, removed)
}
