package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// predictedColumn is a replicated column as a client's predictor sees it. The
// truth of a member is a row of its own, which no loop yields.
type predictedColumn interface {
	isPredictable() bool
	// split makes a truth from the component, and mirror the component from the truth.
	split(index int32)
	mirror(w *World, index int32)
	freeTruth(index int32)
	// strip removes the component with no hooks.
	strip(w *World, index int32)
	// compare notes the earliest tick at which a member's truth differs from its past.
	compare(w *World, members []*member, first *difference)
	// differing names a field in which it does.
	differing(w *World, m *member) string
	// pin is mirror as a part of the current tick.
	pin(w *World, members []*member)
}

func (c *column) isPredictable() bool { return c.predictable }

func (c *column) truthRow(index int32) int32 {
	if int(index) >= len(c.truthOf) {
		return -1
	}
	return c.truthOf[index] - 1
}

func (c *column) addTruth(index int32) int32 {
	row := c.takeRow(noEntity)
	c.truthOf = queue.Extend(c.truthOf, int(index)+1)
	c.truthOf[index] = row + 1
	return row
}

func (c *column) freeTruth(index int32) {
	if row := c.truthRow(index); row >= 0 {
		c.truthOf[index] = 0
		c.freeRow(row)
	}
}

func (c *column) split(index int32) {
	if row := c.row(index); row >= 0 {
		c.copy(c.at(c.addTruth(index)), c.at(row))
	}
}

func (c *column) mirror(w *World, index int32) {
	truth := c.truthRow(index)
	if truth < 0 {
		c.strip(w, index)
		return
	}
	// Fields that are not replicated keep their values.
	value := c.ensure(w, index)
	for _, part := range c.store.layout.Parts {
		part.Copy(value, c.at(truth))
	}
}

// agrees reports whether a value, or the lack of one, is an entity's truth in all that a view sees.
func (c *column) agrees(w *World, index int32, value unsafe.Pointer, view state.View) bool {
	truth := c.truthRow(index)
	if truth < 0 || value == nil {
		return truth < 0 && value == nil
	}
	return w.client.identical(c.store.layout, view, value, c.at(truth))
}

func (c *Client) identical(layout *schema.Layout, view state.View, a, b unsafe.Pointer) bool {
	for _, part := range layout.Parts {
		if view.Sees(part.Audience) && !c.packer.Identical(part, a, b) {
			return false
		}
	}
	return true
}

func (c *column) compare(w *World, members []*member, first *difference) {
	for _, m := range members {
		if m.pinned < first.tick && !c.agrees(w, m.index, c.valueAt(m.index, m.spell, m.pinned), w.records[m.index].view) {
			*first = difference{m.pinned, w.ids[m.index], c}
		}
	}
}

func (c *column) differing(w *World, m *member) string {
	value, truth := c.valueAt(m.index, m.spell, m.pinned), c.truthRow(m.index)
	if value == nil || truth < 0 {
		return c.store.layout.Name
	}
	return w.client.differing(c.store.layout, w.records[m.index].view, value, c.at(truth))
}

func (c *Client) differing(layout *schema.Layout, view state.View, a, b unsafe.Pointer) string {
	for _, part := range layout.Parts {
		if view.Sees(part.Audience) {
			if path := c.packer.Differing(part, a, b); path != "" {
				return path
			}
		}
	}
	return layout.Name
}

func (c *column) pin(w *World, members []*member) {
	for _, m := range members {
		if !c.agrees(w, m.index, c.valueAt(m.index, m.spell, never), ^state.View(0)) {
			c.note(w, m.index, m.spell)
			c.mirror(w, m.index)
		}
	}
}
