package tickwire

import (
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/queue"
)

// order lists entities by handle. That is the one order that the server and its
// clients can agree on, and entities that interact come out differently in any other.
type order struct {
	// entries are sorted up to sorted, and may include some that have gone.
	entries, spare []ordered
	sorted         int
	listed         []Entity // by index
	loops          int      // under way
	stale          bool
}

type ordered struct {
	entity Entity
	index  int32
}

func (o *order) add(w *World, index int32, belongs func(index int32) bool) {
	if o.listed = queue.Extend(o.listed, int(index)+1); o.listed[index] == w.ids[index] {
		return
	}
	if o.loops == 0 && len(o.entries) > 2*o.sorted+pageSize {
		o.tidy(w, belongs) // or a list that is no longer looped over would grow for ever
	}
	o.listed[index], o.entries = w.ids[index], append(o.entries, ordered{w.ids[index], index})
}

// each yields the entities that belong and are not hidden. Those added by an
// enclosing loop come last.
func (o *order) each(w *World, belongs, yield func(index int32) bool) {
	if o.loops == 0 && (o.stale || o.sorted < len(o.entries)) {
		o.tidy(w, belongs)
	}
	o.loops++
	defer func() { o.loops-- }()
	// A spawn that is made again is listed already, but must be left out as a new one is.
	var revivals uint64
	if w.predicting {
		revivals = w.client.predictor.revivals
	}
	for _, at := range o.entries {
		switch {
		case w.ids[at.index] != at.entity || !belongs(at.index):
			o.stale = true
		case w.hidden > 0 && w.records[at.index].hidden:
		case w.predicting && w.client.predictor.revivedSince(revivals, at.index):
		case !yield(at.index):
			return
		}
	}
}

func (o *order) tidy(w *World, belongs func(index int32) bool) {
	old, added := o.entries[:o.sorted], o.entries[o.sorted:]
	slices.SortFunc(added, func(a, b ordered) int { return a.entity.Compare(b.entity) })
	merged := o.spare[:0]
	for len(old)+len(added) > 0 {
		next := &old
		if len(old) == 0 || len(added) > 0 && added[0].entity.Compare(old[0].entity) < 0 {
			next = &added
		}
		at := (*next)[0]
		*next = (*next)[1:]
		switch {
		case len(merged) > 0 && merged[len(merged)-1] == at:
		case w.ids[at.index] == at.entity && belongs(at.index):
			merged = append(merged, at)
		case o.listed[at.index] == at.entity:
			o.listed[at.index] = Entity{}
		}
	}
	o.entries, o.spare, o.sorted, o.stale = merged, o.entries, len(merged), false
}

func (c *column) has(index int32) bool { return c.row(index) >= 0 }

// inOrder yields the entities that have the component.
func (c *column) inOrder(w *World, yield func(index int32) bool) {
	if c.order == nil {
		c.order = new(order)
		for index, row := range c.rowOf {
			if row != 0 {
				c.order.add(w, int32(index), c.has)
			}
		}
	}
	c.order.each(w, c.has, yield)
}

func (c *column) readInOrder(w *World, yield func(Entity, unsafe.Pointer) bool) {
	c.inOrder(w, func(index int32) bool { return yield(w.ids[index], c.read(w, index, c.row(index))) })
}

func (c *column) editInOrder(w *World, yield func(Entity, unsafe.Pointer) bool) {
	edit := func(index int32) bool {
		row := c.row(index)
		return row < 0 || yield(w.ids[index], c.edit(w, index, row))
	}
	if !w.predicting || c.store.layout == nil {
		c.inOrder(w, edit)
	} else if p := &w.client.predictor; c.predictable {
		p.order.each(w, p.isMember, edit)
	}
}
