package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// The world tells its server of each change of structure as it happens. Values
// follow at the end of the step.

func (s *server) spawned(index int32) {
	s.store.Create(index, s.world.ids[index].id(), s.world.records[index].kind, s.tick.Number)
	r := &s.world.records[index]
	r.newborn, r.born, r.since = true, s.tick.Number, s.tick.Number
	s.repredict(index)
	s.rescope(index)
}

func (s *server) despawned(index int32) {
	s.outbox.address(s, index)
	s.source.Destroy(index)
	s.index.Remove(index)
	s.dropOverrides(index)
	s.setOwner(index, nil)
}

func (s *server) attached(index, component, row int32) {
	s.store.Attach(index, state.Attachment{Component: component, Row: row}, s.tick.Number)
	s.reshaped(index, component)
	s.revise(index, component, row, true)
}

func (s *server) detached(index, component int32) {
	if s.store.Detach(index, component, s.tick.Number); !s.world.records[index].despawning {
		s.reshaped(index, component)
	}
}

func (s *server) reshaped(index, component int32) {
	if s.source.Reshape(index); s.game.schema.Components[component].Has(schema.Position) {
		s.rescope(index)
	}
}

func (s *server) commit() {
	for _, column := range s.world.wire {
		column.(serverColumn).commit(s)
	}
	s.world.near.endTick(s.world)
	for i := 0; s.options.Audit && i < len(s.world.wire); i++ {
		s.world.wire[i].(serverColumn).audit(s)
	}
}

// rowWriter commits the rows of one component.
type rowWriter struct {
	*server
	layout *schema.Layout
	tables []*state.Table
	placed bool
}

func (s *server) committing(component int32) rowWriter {
	layout := s.game.schema.Components[component]
	tables := s.store.Tables[component]
	if layout.Revision != nil {
		tables = tables[:len(tables)-1] // no field stands behind it
	}
	return rowWriter{s, layout, tables, layout.Has(schema.Position)}
}

// commit writes some rows of a page, and returns those in which a field that the owner writes has changed.
func (r *rowWriter) commit(c *column, n int32, rows uint64) (ownersChanged uint64) {
	tick, indices, values := r.tick.Number, &c.pages[n].entities, c.values[n]
	owned := ^c.pages[n].overrides
	for _, t := range r.tables {
		changed := r.write(t, c, n, rows) & owned
		if t.Part.FromOwner {
			ownersChanged |= changed
		}
		for entities, audience := r.store.Entities, t.Part.Audience; changed != 0; changed &= changed - 1 {
			index := indices[lowestRow(changed)]
			entities[index].Changed[audience] = tick
			r.source.Touch(index)
		}
	}
	for left := rows & owned; r.placed && left != 0; left &= left - 1 {
		i := lowestRow(left)
		r.index.Move(indices[i], r.layout.Position(c.nth(values, uintptr(i))))
	}
	return ownersChanged
}

// write does one part of those rows, and returns the ones that have changed.
func (r *rowWriter) write(t *state.Table, c *column, n int32, rows uint64) (changed uint64) {
	tick, first, values := r.tick.Number, n*pageSize, c.values[n]
	for left := rows; t.Part.Once && left != 0; left &= left - 1 {
		i := lowestRow(left)
		if t.Changed(first+i) == tick {
			continue
		}
		if rows &^= 1 << i; !r.holds(t, first+i, c.nth(values, uintptr(i))) {
			r.world.problem(t.Part.Name(), "%s is tagged once but changed after its first tick, and clients keep "+
				"the first value; remove once, or remove and add the component", t.Part.Name())
		}
	}
	if !t.Part.IsBlob() {
		t.Part.PackRows(values, c.size, rows, &r.packed, r.world.misfit)
		return t.SetRows(first, rows, tick, &r.packed)
	}
	for ; rows != 0; rows &= rows - 1 {
		i := lowestRow(rows)
		if t.SetBlob(first+i, tick, r.packer.Blob(t.Part, c.nth(values, uintptr(i)))) {
			changed |= 1 << i
		}
		r.world.misfits(&r.packer)
	}
	return changed
}

// holds reports whether a row's wire form is that of a Go value.
func (r *rowWriter) holds(t *state.Table, row int32, value unsafe.Pointer) bool {
	if t.Part.IsBlob() {
		return t.Blob(row) == string(r.packer.Blob(t.Part, value))
	}
	var words schema.Words
	t.Part.Pack(value, &words)
	return t.Equal(row, &words)
}

func (r *rowWriter) audit(row int32, value unsafe.Pointer) {
	for _, t := range r.tables {
		if !t.Part.Once && !r.holds(t, row, value) {
			r.world.problem("audit "+t.Part.Name(), "%s changed without Edit, so clients missed it; "+
				"do not keep a pointer, slice or map from Edit beyond its tick", t.Part.Name())
		}
	}
}
