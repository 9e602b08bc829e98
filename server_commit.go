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
	if s.source.Touch(index); s.game.schema.Components[component].Has(schema.Position) {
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

// commit writes a row of an entity, or with noEntity an override's. It reports
// whether a field that the owner writes has changed.
func (r *rowWriter) commit(index, row int32, value unsafe.Pointer) (ownersChanged bool) {
	tick := r.tick.Number
	for _, t := range r.tables {
		var changed bool
		switch {
		case t.Part.Once && t.Changed(row) != tick:
			if !r.holds(t, row, value) {
				r.world.problem(t.Part.Name(), "%s is tagged once but changed after its first tick, and clients keep "+
					"the first value; remove once, or remove and add the component", t.Part.Name())
			}
		case t.Part.IsBlob():
			changed = t.SetBlob(row, tick, r.packer.Blob(t.Part, value))
			r.world.misfits(&r.packer)
		default:
			var words schema.Words
			if misfit := t.Part.Pack(value, &words); misfit.Found() {
				r.world.misfit(misfit)
			}
			changed = t.SetWords(row, tick, &words)
		}
		if changed && index != noEntity {
			r.store.Entities[index].Changed[t.Part.Audience] = tick
			r.source.Touch(index)
			ownersChanged = ownersChanged || t.Part.FromOwner
		}
	}
	if r.placed && index != noEntity {
		r.index.Move(index, r.layout.Position(value))
	}
	return ownersChanged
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
