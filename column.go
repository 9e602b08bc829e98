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
type column struct {
	valueType
	store *store
	rowOf []int32 // by entity, plus one
	pages []*page
	// values has the first of each page's.
	values []unsafe.Pointer
	// tracked columns note which rows were edited, in dirty pages.
	tracked, shares bool
	dirty           []int32
	rows            queue.Indices
	count           int // of the rows that loops yield
	// A client's steps may change a predictable column, and it draws a viewed one.
	predictable, viewed, watched bool
	writes                       ownerWrites

	order   *order // nil until a loop needs it
	journal journal
	truthOf []int32    // by entity, plus one
	shown   []shownRow // by entity
	// scratch and later hold values that are worked out for a view, and handed a deep copy for the game.
	scratch, later, handed unsafe.Pointer
	spare                  []unsafe.Pointer

	onAdd, onRemove []func(Entity, unsafe.Pointer)
	onChange        []func(e Entity, before, after unsafe.Pointer)
	notices         []notice
}

type page struct {
	// The row of an override or a truth is not among the used, and has noEntity.
	used, overrides, dirty uint64
	entities               [pageSize]int32
}

func lowestRow(rows uint64) int32 { return int32(uint(bits.TrailingZeros64(rows)) % pageSize) }

func (c *column) row(index int32) int32 {
	if int(index) >= len(c.rowOf) {
		return -1
	}
	return c.rowOf[index] - 1
}

func (c *column) at(row int32) unsafe.Pointer {
	return c.nth(c.values[uint32(row)/pageSize], uintptr(uint32(row)%pageSize))
}

// read hands out a component, which in a step is the same on both sides.
func (c *column) read(w *World, index, row int32) unsafe.Pointer {
	if w.mirrored {
		return c.handOut(c.rounded(w, index, row))
	}
	return c.handOut(c.at(row))
}

func (c *column) isAttachment() bool { return !c.rewinds() }

func (c *column) mayChange(w *World, index int32) bool {
	return c.store.layout == nil || !w.isReplica(index) || w.mayChange(index, "A change to "+c.store.layout.Name)
}

func (c *column) edit(w *World, index, row int32) unsafe.Pointer {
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
		return c.deepCopy(c.alloc(1), value)
	}
	if c.watched && index != noEntity {
		c.lend(w, index, value)
	}
	return value
}

func (c *column) touch(row int32) {
	p := c.pages[uint32(row)/pageSize]
	if p.dirty == 0 {
		c.dirty = append(c.dirty, row/pageSize)
	}
	p.dirty |= 1 << (uint32(row) % pageSize)
}

// beginSet returns where to put an entity's new component, or nil if it may not have it. EndSet must follow.
func (c *column) beginSet(w *World, index int32) unsafe.Pointer {
	row := c.row(index)
	switch {
	case w.records[index].despawning:
		return nil
	case w.predicting && c.rewinds():
		if !c.foresee(w, index) {
			return nil
		}
	case (row < 0 || !c.ownerMayWrite(w, index)) && !c.mayChange(w, index):
		return nil
	}
	if row < 0 {
		if row = c.add(w, index); hasServer && c.tracked {
			w.server.attached(index, c.store.wire, row)
		}
	}
	return c.edit(w, index, row)
}

func (c *column) endSet(w *World, index int32, value unsafe.Pointer) {
	c.deepen(value)
	c.moved(w, index)
}

func (c *column) set(w *World, index int32, value unsafe.Pointer) {
	if to := c.beginSet(w, index); to != nil {
		c.copy(to, value)
		c.endSet(w, index, to)
	}
}

func (c *column) add(w *World, index int32) int32 {
	row := c.takeRow(index)
	c.rowOf = queue.Extend(c.rowOf, int(index)+1)
	c.rowOf[index] = row + 1
	if c.hide(index, w.hidden > 0 && w.records[index].hidden); c.order != nil {
		c.order.add(w, index, c.has)
	}
	return row
}

func (c *column) hide(index int32, hidden bool) {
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

func (c *column) takeRow(index int32) int32 {
	row := c.rows.Take()
	if int(row/pageSize) == len(c.pages) {
		c.pages, c.values = append(c.pages, new(page)), append(c.values, c.alloc(pageSize))
	}
	c.pages[row/pageSize].entities[row%pageSize] = index
	return row
}

func (c *column) freeRow(row int32) {
	c.clear(c.at(row))
	c.rows.Give(row)
	c.writes.forget(row)
}

func (c *column) remove(w *World, index int32) {
	if c.rest(index); c.row(index) < 0 {
		return
	}
	e, hooks, last := w.ids[index], c.onRemove, unsafe.Pointer(nil)
	if len(hooks) == 0 || c.store.layout != nil && w.records[index].unseen {
		hooks = nil
	} else {
		last = c.borrow(c.at(c.row(index)))
		defer c.giveBack(last)
	}
	if c.take(w, index); hasServer && c.tracked {
		w.server.detached(index, c.store.wire)
	}
	for _, removed := range hooks {
		removed(e, last)
	}
}

func (c *column) take(w *World, index int32) {
	row := c.row(index)
	c.hide(index, true)
	c.moved(w, index)
	c.rowOf[index] = 0
	c.freeRow(row)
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

func (c *column) commit(s *server) {
	out := s.committing(c.store.wire)
	for _, n := range c.dirty {
		p := c.pages[n]
		rows := p.dirty & (p.used | p.overrides)
		p.dirty = 0
		for left := rows & p.used; s.foreseen && c.predictable && left != 0; left &= left - 1 {
			if i := lowestRow(left); s.world.records[p.entities[i]].predicted {
				s.world.misfit(s.packer.Round(out.layout, c.nth(c.values[n], uintptr(i))))
				c.moved(s.world, p.entities[i])
			}
		}
		changed := out.commit(c, n, rows)
		for ; out.layout.Revision != nil && rows != 0; rows &= rows - 1 {
			if i := lowestRow(rows); c.overrodeOwner(s, n*pageSize+i, changed>>i&1 != 0) {
				s.revise(p.entities[i], c.store.wire, n*pageSize+i, false)
			}
		}
	}
	c.dirty = c.dirty[:0]
	c.forgetClaims()
}

func (c *column) audit(s *server) {
	out := s.committing(c.store.wire)
	for n, p := range c.pages {
		for left := p.used | p.overrides; left != 0; left &= left - 1 {
			i := bits.TrailingZeros64(left)
			out.audit(int32(n*pageSize+i), c.nth(c.values[n], uintptr(i)))
		}
	}
}

func (c *column) position(row int32) geom.Vec3 {
	return c.store.layout.Position(c.at(row))
}

func (c *column) rotation(row int32) geom.Quat {
	return c.store.layout.Rotation(c.at(row))
}

func (c *column) form(row int32) schema.Form {
	return new(schema.Packer).Form(c.store.layout, c.at(row))
}
