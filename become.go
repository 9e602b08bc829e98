package tickwire

import (
	"encoding"
	"reflect"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// become makes a replay's world what a snapshot says. Unlike restoring, it leaves alone all that is not saved.
func (s *server) become(state *driver.State) {
	w, to := s.world, state.World
	s.options.Properties = state.Properties
	for _, table := range to.Tables {
		t := w.tableNamed(table.Name)
		for i := len(w.constants[t].names); i < len(table.Names); i++ {
			_ = s.game.tables[t].addStored(w, table.Names[i], itemOf(table.Values, i)) // one that is missing shows in the comparison
		}
	}
	s.removeAllBut(to)
	indices := s.placeEntities(to)
	players := make([]*Player, len(to.Players))
	for i, was := range to.Players {
		players[i] = s.seats[was.ID]
		players[i].SetTeam(Team(was.Team))
		players[i].restore(was)
		players[i].clearOverrides()
	}
	for i := range s.game.saved {
		s.prepareColumn(&s.game.saved[i], to, indices)
	}
	s.fill(to, indices, players, func(h snapshot.Handle) snapshot.Handle { return h })
}

// removeAllBut despawns what a snapshot lacks, and takes from their places the entities that it has elsewhere.
func (s *server) removeAllBut(to *snapshot.World) {
	w, kept := s.world, map[Entity]bool{}
	for _, e := range to.Entities {
		index := w.find(entityFrom(e.ID))
		if kept[entityFrom(e.ID)] = true; index != 0 && w.Parent(w.ids[index]) != entityFrom(e.Parent) {
			w.reparent(index, 0)
		}
		if index != 0 && w.Holder(w.ids[index]) != entityFrom(e.Holder) {
			w.hand(index, 0, nil)
		}
	}
	for e := range w.Entities() {
		if !kept[e] {
			w.Despawn(e)
		}
	}
}

// prepareColumn removes the components that a snapshot lacks, and gives the snapshot the unsaved fields of the rest.
func (s *server) prepareColumn(t *storedType, to *snapshot.World, indices []int32) {
	w, kept := s.world, map[int32]bool{}
	column := t.store.in(w)
	for _, c := range to.Columns {
		for item := 0; c.Name == t.name && c.Viewer == 0 && item < len(c.Rows); item++ {
			var index int32
			if c.Rows[item] != snapshot.Global {
				index = indices[c.Rows[item]]
			}
			if kept[index] = true; column.row(index) >= 0 {
				copyUnsaved(reflect.ValueOf(c.Values).Index(item), reflect.ValueOf(column.gather([]int32{column.row(index)})).Index(0))
			}
		}
	}
	for _, index := range indices {
		if !kept[index] && column.row(index) >= 0 {
			column.remove(w, index)
		}
	}
}

func copyUnsaved(to, from reflect.Value) {
	for i := 0; to.Kind() == reflect.Struct && i < to.NumField(); i++ {
		f := to.Type().Field(i)
		own, other := reflect.NewAt(f.Type, to.Field(i).Addr().UnsafePointer()).Elem(), reflect.NewAt(f.Type, from.Field(i).Addr().UnsafePointer()).Elem()
		switch _, _, isHandle := recogniseHandle(f.Type); {
		case f.Tag.Get("save") == "-" || !f.IsExported() && !f.Anonymous:
			own.Set(other)
		case !isHandle && !reflect.PointerTo(f.Type).Implements(reflect.TypeFor[encoding.BinaryUnmarshaler]()):
			copyUnsaved(own, other)
		}
	}
}
