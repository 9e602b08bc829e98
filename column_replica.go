package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/state"
	"github.com/tickwire/tickwire/internal/warm"
)

// notice is a hook that waits until the whole world is up to date.
type notice struct {
	entity         Entity
	before, after  unsafe.Pointer
	added, removed bool
}

func (c *column) notice(e Entity, before unsafe.Pointer) *notice {
	c.notices = append(c.notices, notice{entity: e, before: c.borrow(before), after: c.borrow(before)})
	return &c.notices[len(c.notices)-1]
}

func (c *column) receive(w *World, g *ghost.Replica, tables []*state.Table, from int32, before state.View) error {
	index := g.Local - 1
	row, apart := c.row(index), g.Apart && c.predictable
	if apart {
		row = c.truthRow(index)
	}
	added := row < 0
	if added && apart {
		row = c.addTruth(index)
	} else if added {
		row = c.add(w, index)
	}
	c.moved(w, index)
	value := c.at(row)
	noted := added && before != 0 && len(c.onAdd) > 0
	if noted {
		c.notice(w.ids[index], value).added = true
	}
	// An owner who has written goes by the server only when that overrides them.
	var wrote, overridden bool
	if c.store.layout.Revision != nil {
		wrote, overridden = c.writes.revise(row, tables[len(tables)-1].Words(from)[0], g.View == state.Owned)
		tables = tables[:len(tables)-1]
	}
	for _, t := range tables {
		sees := g.View.Sees(t.Part.Audience)
		stale := added || before == 0 || sees != before.Sees(t.Part.Audience) || sees && t.Changed(from) > g.Synced
		if wrote && t.Part.FromOwner {
			stale = overridden
		}
		if !stale {
			continue
		}
		if len(c.onChange) > 0 && !added && before != 0 && !noted {
			c.notice(w.ids[index], value)
			noted = true
		}
		switch {
		case !sees:
			t.Part.Zero(value)
		case !t.Part.IsBlob():
			t.Part.Unpack(value, t.Words(from))
		default:
			if err := t.Part.UnpackBlob(value, t.Blob(from)); err != nil {
				return err
			}
		}
	}
	if noted {
		c.copy(c.notices[len(c.notices)-1].after, value)
	}
	return nil
}

func (c *column) warm() warm.Sum {
	const small = 4 << 10
	sum := warm.Slice(c.rowOf)
	for i := 0; pageSize*c.size < small && i < len(c.pages); i++ {
		sum += warm.Value(c.pages[i]) + warm.Slice(unsafe.Slice((*byte)(c.values[i]), pageSize*c.size))
	}
	return sum
}

func (c *column) served(w *World, index int32) int32 {
	if c.predictable && w.records[index].member != 0 {
		return c.truthRow(index)
	}
	return c.row(index)
}

func (c *column) drop(w *World, index int32) {
	row := c.served(w, index)
	if len(c.onRemove) > 0 {
		c.notice(w.ids[index], c.at(row)).removed = true
	}
	if row == c.row(index) {
		c.take(w, index)
	} else {
		c.freeTruth(index)
	}
}

func (c *column) notify() {
	for i := range c.notices {
		switch n := &c.notices[i]; {
		case n.removed:
			for _, removed := range c.onRemove {
				removed(n.entity, n.before)
			}
		case n.added:
			for _, added := range c.onAdd {
				added(n.entity, c.handOut(n.after))
			}
		default:
			for _, changed := range c.onChange {
				changed(n.entity, c.deepCopy(c.later, n.before), c.handOut(n.after))
			}
		}
	}
	for _, n := range c.notices {
		c.giveBack(n.before)
		c.giveBack(n.after)
	}
	c.notices = c.notices[:0]
}
