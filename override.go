package tickwire

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/state"
)

// EditFor returns one player's own version of an entity's component, for
// changing on the server as by Edit: a quest marker, a price, a disguise. That
// player gets it in place of the ordinary one, and no one else gets it. It starts
// as a copy of the ordinary one, or as zero if the entity has none, and lasts
// until ResetFor. It returns nil if the entity or the player is gone.
//
// Scope goes by the ordinary position. A component with fields tagged
// from=owner has no such versions.
func (s *Store[T]) EditFor(p *Player, e Entity) *T { return (*T)(s.base.editFor(p, e)) }

func (s *store) editFor(p *Player, e Entity) unsafe.Pointer {
	if p == nil {
		return nil
	}
	w := p.server.world
	c, index, ordinary := s.rowOf(w, e)
	if index == 0 || !p.joined || w.records[index].despawning {
		return nil
	}
	if s.layout == nil || s.layout.Revision != nil {
		w.problem("EditFor", "EditFor needs a replicated component with no field tagged from=owner, so it had no effect")
		return s.alloc(1)
	}
	if at := p.findOverride(index, s.wire); at >= 0 {
		return c.edit(w, noEntity, p.overrides[index][at].Row)
	}
	row := c.takeRow(noEntity)
	c.pages[row/pageSize].overrides |= 1 << (row % pageSize)
	if ordinary >= 0 {
		c.deepCopy(c.at(row), c.at(ordinary))
	}
	a := state.Attachment{Component: s.wire, Row: row}
	p.server.store.ResetRow(a, p.server.tick.Number)
	w.records[index].overridden = true
	p.setOverrides(index, append(p.overrides[index], a))
	return c.edit(w, noEntity, row)
}

// GetFor returns the version of a component that a player is given.
func (s *Store[T]) GetFor(p *Player, e Entity) (value T, ok bool) {
	if own := s.base.getFor(p, e); own != nil {
		return *(*T)(own), true
	}
	return value, false
}

func (s *store) getFor(p *Player, e Entity) unsafe.Pointer {
	if p == nil {
		return nil
	}
	w := p.server.world
	if at := p.findOverride(w.find(e), s.wire); at >= 0 {
		return s.in(w).handOut(s.in(w).at(p.overrides[w.find(e)][at].Row))
	}
	return s.get(w, e)
}

// ResetFor puts a player back on the ordinary version of a component.
func (s *Store[T]) ResetFor(p *Player, e Entity) { s.base.resetFor(p, e) }

func (s *store) resetFor(p *Player, e Entity) {
	if p == nil {
		return
	}
	index := p.server.world.find(e)
	if at := p.findOverride(index, s.wire); at >= 0 {
		p.server.freeOverride(p.overrides[index][at])
		p.setOverrides(index, slices.Delete(p.overrides[index], at, at+1))
	}
}

func (p *Player) findOverride(index, component int32) int {
	return slices.IndexFunc(p.overrides[index], func(a state.Attachment) bool { return a.Component == component })
}

func (p *Player) setOverrides(index int32, overrides []state.Attachment) {
	if p.overrides == nil {
		p.overrides = map[int32][]state.Attachment{}
	}
	if p.overrides[index] = overrides; len(overrides) == 0 {
		delete(p.overrides, index)
	}
	if c := p.conn; c != nil {
		c.sender.Overrides = p.overrides
		if slot, held := c.sender.Slot(index); held {
			c.sender.Restate(slot)
		}
	}
}

func (s *server) freeOverride(a state.Attachment) {
	s.store.ResetRow(a, s.tick.Number)
	s.world.wire[a.Component].(serverColumn).freeOverride(a.Row)
}

func (c *column) freeOverride(row int32) {
	c.pages[row/pageSize].overrides &^= 1 << (row % pageSize)
	c.freeRow(row)
}

func (p *Player) dropOverrides(index int32) {
	for _, a := range p.overrides[index] {
		p.server.freeOverride(a)
	}
	delete(p.overrides, index)
}

// dropOverrides is for an entity that is gone, and clearOverrides for a player.
func (s *server) dropOverrides(index int32) {
	if !s.world.records[index].overridden {
		return
	}
	for _, p := range s.everyone {
		p.dropOverrides(index)
	}
	if s.leaver != nil {
		s.leaver.dropOverrides(index)
	}
}

func (p *Player) clearOverrides() {
	for _, index := range slices.Sorted(maps.Keys(p.overrides)) {
		p.dropOverrides(index)
	}
}
