package tickwire

import (
	"math/bits"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	wirebits "github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
	"github.com/tickwire/tickwire/internal/warm"
)

// storage is one component type's data in one world.
type storage interface {
	// row returns where an entity's component is, or -1.
	row(index int32) int32
	remove(w *World, index int32)
	// hide takes an entity out of loops, or puts it back.
	hide(index int32, hidden bool)
	// isAttachment reports whether it is neither replicated nor rolled back.
	isAttachment() bool
	// watch has it tell the world's index of positions of its changes.
	watch(w *World)

	// The rest is for replicated components.

	position(row int32) geom.Vec3
	rotation(row int32) geom.Quat
	positionIn(v View, index, row int32) geom.Vec3
	rotationIn(v View, index, row int32) geom.Quat
	// served returns the row that has the server's values of an entity, or -1.
	served(w *World, index int32) int32
	// form returns the wire form of what the game sees.
	form(row int32) schema.Form
	// receive brings an entity's component in line with its ghost, whose view
	// was before, or zero if it is new. Drop removes it. Hooks wait for notify.
	receive(w *World, g *ghost.Replica, tables []*state.Table, row int32, before state.View) error
	drop(w *World, index int32)
	notify()
	warm() warm.Sum
}

const (
	pageSize = 64
	noEntity = -1
)

// column stores components in pages that never move, so a pointer from Edit
// survives any spawn.
type column[T any] struct {
	store *Store[T]
	rowOf []int32 // by entity, plus one
	pages []*page[T]
	// tracked columns note which rows were edited, in dirty pages.
	tracked, shares bool
	dirty           []int32
	rows            queue.Indices
	count           int // of the rows that loops yield
	// A client's steps may change a predictable column, and it draws a viewed one.
	predictable, viewed, watched bool
	writes                       ownerWrites[T]

	order   *order // nil until a loop needs it
	journal journal[T]
	truthOf []int32       // by entity, plus one
	shown   []shownRow[T] // by entity
	// scratch and later hold values that are worked out for a view.
	scratch, later T

	onAdd, onRemove []func(Entity, T)
	onChange        []func(Entity, T, T)
	notices         []notice[T]
}

type page[T any] struct {
	// The row of an override or a truth is not among the used, and has noEntity.
	used, overrides, dirty uint64
	entities               [pageSize]int32
	values                 [pageSize]T
}

func (c *column[T]) row(index int32) int32 {
	if int(index) >= len(c.rowOf) {
		return -1
	}
	return c.rowOf[index] - 1
}

func (c *column[T]) at(row int32) *T {
	return &c.pages[uint32(row)/pageSize].values[uint32(row)%pageSize]
}

func (c *column[T]) copyOf(value *T) T {
	if c.shares {
		return c.deepCopy(*value)
	}
	return *value
}

// deepCopy is apart so that only its own copy escapes to the heap.
func (c *column[T]) deepCopy(value T) T {
	c.store.unshare(unsafe.Pointer(&value))
	return value
}

// read returns a copy of a component, which in a step is the same on both sides.
func (c *column[T]) read(w *World, index, row int32) T {
	if w.mirrored {
		return c.copyOf(c.rounded(w, index, row))
	}
	return c.copyOf(c.at(row))
}

func (c *column[T]) isAttachment() bool { return !c.rewinds() }

func (c *column[T]) mayChange(w *World, index int32) bool {
	return c.store.layout == nil || !w.isReplica(index) || w.mayChange(index, "A change to "+c.store.layout.Name)
}

func (c *column[T]) edit(w *World, index, row int32) *T {
	value := c.at(row)
	switch {
	case hasServer && c.tracked:
		c.touch(row)
	case !c.rewinds():
	case w.predicting:
		if !c.foresee(w, index) {
			return c.discard(w, value)
		}
	case c.ownerMayWrite(w, index):
		c.draft(w, index, row)
	case !c.mayChange(w, index):
		return new(c.copyOf(value))
	}
	if c.watched && index != noEntity {
		c.lend(w, index, value)
	}
	return value
}

func (c *column[T]) touch(row int32) {
	p := c.pages[uint32(row)/pageSize]
	if p.dirty == 0 {
		c.dirty = append(c.dirty, row/pageSize)
	}
	p.dirty |= 1 << (uint32(row) % pageSize)
}

func (c *column[T]) set(w *World, index int32, value T) bool {
	row := c.row(index)
	switch {
	case w.records[index].despawning:
		return false
	case w.predicting && c.rewinds():
		if !c.foresee(w, index) {
			return false
		}
	case (row < 0 || !c.ownerMayWrite(w, index)) && !c.mayChange(w, index):
		return false
	}
	if row < 0 {
		if row = c.add(w, index); hasServer && c.tracked {
			w.server.attached(index, c.store.wire, row)
		}
	}
	if c.shares {
		value = c.deepCopy(value)
	}
	*c.edit(w, index, row) = value
	c.moved(w, index)
	return true
}

func (c *column[T]) add(w *World, index int32) int32 {
	row := c.takeRow(index)
	c.rowOf = queue.Extend(c.rowOf, int(index)+1)
	c.rowOf[index] = row + 1
	if c.hide(index, w.hidden > 0 && w.records[index].hidden); c.order != nil {
		c.order.add(w, index, c.has)
	}
	return row
}

func (c *column[T]) hide(index int32, hidden bool) {
	row := c.row(index)
	if row < 0 {
		return
	}
	p, bit := c.pages[row/pageSize], uint64(1)<<(row%pageSize)
	c.count -= bits.OnesCount64(p.used & bit)
	if p.used &^= bit; !hidden {
		p.used, c.count = p.used|bit, c.count+1
	}
}

func (c *column[T]) takeRow(index int32) int32 {
	row := c.rows.Take()
	if int(row/pageSize) == len(c.pages) {
		c.pages = append(c.pages, new(page[T]))
	}
	c.pages[row/pageSize].entities[row%pageSize] = index
	return row
}

func (c *column[T]) freeRow(row int32) (last T) {
	p, i := c.pages[row/pageSize], row%pageSize
	last, p.values[i] = p.values[i], last
	c.rows.Give(row)
	c.writes.forget(row)
	return last
}

func (c *column[T]) remove(w *World, index int32) {
	if c.rest(index); c.row(index) < 0 {
		return
	}
	e, last := w.ids[index], c.take(w, index)
	if hasServer && c.tracked {
		w.server.detached(index, c.store.wire)
	}
	if len(c.onRemove) == 0 || c.store.layout != nil && w.records[index].unseen {
		return
	}
	for _, removed := range c.onRemove {
		removed(e, last)
	}
}

func (c *column[T]) take(w *World, index int32) T {
	row := c.row(index)
	c.hide(index, true)
	c.moved(w, index)
	c.rowOf[index] = 0
	return c.freeRow(row)
}

// serverColumn is a replicated column on the server.
type serverColumn interface {
	// commit quantises the rows that were edited, and audit checks all rows.
	commit(s *server)
	audit(s *server)
	touch(row int32)
	freeOverride(row int32)
	rowsInUse() int
	// acceptWrite applies an owner's write, and acceptProposal another's.
	acceptWrite(from *connection, index int32, r *wirebits.Reader)
	acceptProposal(from *connection, target Entity, r *wirebits.Reader) error
}

func (c *column[T]) commit(s *server) {
	out := s.committing(c.store.wire)
	for _, n := range c.dirty {
		p := c.pages[n]
		left := p.dirty & (p.used | p.overrides)
		for p.dirty = 0; left != 0; left &= left - 1 {
			i := int32(bits.TrailingZeros64(left) % pageSize)
			row := n*pageSize + i
			if index := p.entities[i]; s.foreseen && c.predictable && index != noEntity && s.world.records[index].predicted {
				s.world.misfit(s.packer.Round(out.layout, unsafe.Pointer(&p.values[i])))
				c.moved(s.world, index)
			}
			changed := out.commit(p.entities[i], row, unsafe.Pointer(&p.values[i]))
			if out.layout.Revision != nil && c.overrodeOwner(s, row, changed) {
				s.revise(p.entities[i], c.store.wire, row, false)
			}
		}
	}
	c.dirty = c.dirty[:0]
	c.writes.endTick()
}

func (c *column[T]) audit(s *server) {
	out := s.committing(c.store.wire)
	for n, p := range c.pages {
		for left := p.used | p.overrides; left != 0; left &= left - 1 {
			i := bits.TrailingZeros64(left)
			out.audit(int32(n*pageSize+i), unsafe.Pointer(&p.values[i]))
		}
	}
}

func (c *column[T]) position(row int32) geom.Vec3 {
	return c.store.layout.Position(unsafe.Pointer(c.at(row)))
}

func (c *column[T]) rotation(row int32) geom.Quat {
	return c.store.layout.Rotation(unsafe.Pointer(c.at(row)))
}

func (c *column[T]) form(row int32) schema.Form {
	return new(schema.Packer).Form(c.store.layout, unsafe.Pointer(c.at(row)))
}
