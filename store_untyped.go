package tickwire

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
)

// store is a Store of any type, and does its work. Values go by pointer.
type store struct {
	valueType
	game   *Game
	index  int            // among all of the game's stores
	wire   int32          // in the schema, or -1
	layout *schema.Layout // nil if local

	// unshare turns a plain copy into a deep one, and is nil if that is the same.
	unshare func(unsafe.Pointer)
	// A rewindable store is local but rolls back, and an unpredicted one the other way round.
	rewindable, unpredicted bool

	blend    func(value, from, to unsafe.Pointer, share float32)
	extent   func(unsafe.Pointer) float32
	validate validator
	// proposers is the rule for Propose, or nil.
	proposers Rule
}

func (s *store) declareSaved(g *Game, tags []Tags) {
	s.declareReplicated(g, tags)
	g.declare(func() error {
		if hasServer && s.layout.Name != "" && len(g.errs) == 0 {
			return errors.Join(checkNoPress(s.layout), addStored(&g.saved, s.goType, s))
		}
		return checkNoPress(s.layout)
	})
}

//go:noinline
func (s *store) declareReplicated(g *Game, tags []Tags) {
	s.game = g
	g.declare(func() (err error) {
		s.index, s.wire = g.stores, int32(len(g.components))
		g.stores++
		g.components = append(g.components, s)
		if s.layout, err = g.compileComponent(s.goType, tags); s.layout.Shares() {
			s.unshare = s.layout.Unshare
		}
		return err
	})
}

func (g *Game) compileComponent(t reflect.Type, tags []Tags) (*schema.Layout, error) {
	layout, err := compileType(t, &g.schema.Components, tags)
	if g.smooth = g.smooth || layout.Smooth(); err == nil && layout.MaxBytes(schema.FromOwner) > maxWriteBytes {
		err = fmt.Errorf("%s: its fields tagged from=owner can take %d bytes, and may take %d; lower their max, or use a request",
			layout.Name, layout.MaxBytes(schema.FromOwner), maxWriteBytes)
	}
	return layout, err
}

func (s *store) declareLocal(g *Game) {
	g.mu.Lock()
	defer g.mu.Unlock()
	s.game, s.index, s.wire = g, g.stores, -1
	g.stores++
}

func (s *store) in(w *World) *column {
	if s.index < len(w.stores) {
		if c, ok := w.stores[s.index].(*column); ok && c.store == s {
			return c
		}
	}
	return s.addColumn(w)
}

func (s *store) addColumn(w *World) *column {
	if w.game != s.game {
		panic("tickwire: " + s.goType.String() + " was declared for another Game than this world's")
	}
	c := &column{valueType: s.valueType, store: s, tracked: w.IsServer() && s.layout != nil, scratch: s.alloc(3)}
	c.later, c.handed = c.nth(c.scratch, 1), c.nth(c.scratch, 2)
	c.shares, c.predictable = s.unshare != nil, s.layout != nil && s.layout.Revision == nil && !s.unpredicted
	w.stores = queue.Extend(w.stores, s.index+1)
	w.stores[s.index] = c
	return c
}

// rowOf returns the row of an entity's component, or -1.
func (s *store) rowOf(w *World, e Entity) (c *column, index, row int32) {
	c, index = s.in(w), w.find(e)
	if index == 0 {
		return c, 0, -1
	}
	return c, index, c.row(index)
}

func (s *store) has(w *World, e Entity) bool {
	_, _, row := s.rowOf(w, e)
	return row >= 0
}

func (s *store) get(w *World, e Entity) unsafe.Pointer {
	if c, index, row := s.rowOf(w, e); row >= 0 {
		return c.read(w, index, row)
	}
	return nil
}

func (s *store) edit(w *World, e Entity) unsafe.Pointer {
	// A server's step does this for each mover, so its usual case makes no call.
	if i := uint(e.index); hasServer && s.index < len(w.stores) && i < uint(len(w.ids)) && w.ids[i] == e && w.hidden == 0 && i != 0 {
		if c, ok := w.stores[s.index].(*column); ok && c.store == s && c.tracked && !c.watched {
			if row := c.row(int32(i)); row >= 0 {
				c.touch(row)
				return c.at(row)
			}
		}
	}
	if c, index, row := s.rowOf(w, e); row >= 0 {
		return c.edit(w, index, row)
	}
	return nil
}

func (s *store) remove(w *World, e Entity) bool {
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

// with takes the value over.
func (s *store) with(value unsafe.Pointer) Trait {
	if s.layout != nil {
		s.layout.Unshare(value)
	}
	return traitFunc(func(w *World, index int32) { s.in(w).set(w, index, value) })
}

func (s *store) quantize(value unsafe.Pointer) {
	if s.layout != nil {
		// A codec that rejects its own output leaves its field zero.
		_ = s.layout.Unpack(value, new(schema.Packer).Form(s.layout, value))
	}
}

func (s *store) onAdd(w *World, added func(Entity, unsafe.Pointer)) {
	if c := s.in(w); w.onClient("OnAdd") {
		c.onAdd = append(c.onAdd, added)
	}
}

func (s *store) onChange(w *World, changed func(e Entity, before, after unsafe.Pointer)) {
	if c := s.in(w); w.onClient("OnChange") {
		c.onChange = append(c.onChange, changed)
	}
}

func (s *store) onRemove(w *World, removed func(Entity, unsafe.Pointer)) {
	c := s.in(w)
	c.onRemove = append(c.onRemove, removed)
}
