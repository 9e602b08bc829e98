package tickwire

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// A snapshot is a plain copy. Encoding and writing it is for another goroutine.

// gather returns a slice of plain copies.
func (c *column) gather(rows []int32) any {
	values := reflect.MakeSlice(reflect.SliceOf(c.goType), len(rows), len(rows))
	first := values.UnsafePointer()
	for i, row := range rows {
		c.copy(c.nth(first, uintptr(i)), c.at(row))
	}
	return values.Interface()
}

// put sets an entity's component, or a player's version of it, from an item of a slice.
func (c *column) put(w *World, index int32, viewer *Player, values any, item int) {
	value := reflect.ValueOf(values).Index(item).Addr().UnsafePointer()
	if viewer == nil {
		c.set(w, index, value)
	} else if own := c.store.editFor(viewer, w.ids[index]); own != nil {
		c.copy(own, value)
	}
}

func (e Entity) handle() snapshot.Handle {
	return snapshot.Handle{Index: e.index, Generation: e.generation}
}

func entityFrom(h snapshot.Handle) Entity { return Entity{h.Index, h.Generation} }

// itemOf returns a slice of one item of another.
func itemOf(values any, i int) any { return reflect.ValueOf(values).Slice(i, i+1).Interface() }

func (s *server) Snapshot() *snapshot.World {
	w := s.world
	indices, generations := make([]int32, 1, w.count+1), make([]uint32, len(w.ids))
	for i := 1; i < len(w.ids); i++ {
		if generations[i] = w.records[i].generation; w.ids[i] != vacant {
			indices = append(indices, int32(i))
		}
	}
	saved := s.capture(indices, s.everyone)
	saved.Tick, saved.Seed, saved.OwnSeed, saved.Generations = s.tick.Number, w.seed, w.ownSeed, generations
	for i := range saved.Entities {
		saved.Entities[i].Slot = indices[i+1]
	}
	for t, list := range w.constants {
		ids := make([]uint16, len(list.names))
		for i := range ids {
			ids[i] = uint16(i + 1)
		}
		if len(ids) > 0 {
			saved.Tables = append(saved.Tables, s.captureTable(t, ids))
		}
	}
	s.keepRecords()
	return saved
}

// capture copies some players, and entities in rising order. Index zero stands for the world-wide values.
func (s *server) capture(indices []int32, players []*Player) *snapshot.World {
	w, first := s.world, int32(0)
	if len(indices) > 0 && indices[0] == 0 {
		first = snapshot.Global
	}
	saved, numbers := &snapshot.World{Entities: make([]snapshot.Entity, 0, len(indices))}, map[*Player]int32{}
	for i, p := range players {
		eye := p.eye
		if numbers[p] = int32(i + 1); !(eye.Len() <= maxLength) {
			eye = geom.Vec3{} // a game's NaN must not stop its saves
		}
		saved.Players = append(saved.Players, snapshot.Player{
			ID: p.id, Spectator: p.spectator, Team: uint16(p.team), Controlled: p.Controlled().handle(), Viewpoint: p.viewpoint.handle(),
			FixedView: p.fixedView, Sighted: p.sighted, Eye: [...]float32{eye.X, eye.Y, eye.Z}, Zone: uint32(p.zone), Radius: p.radius,
		})
	}
	for _, index := range indices[-first:] {
		r := &w.records[index]
		e := snapshot.Entity{
			ID: w.ids[index].handle(), Parent: w.handle(r.parent).handle(), Holder: w.handle(r.held.parent).handle(),
			Team: uint16(r.team), Zone: uint32(r.zone), Radius: float32(r.radius), Priority: float32(r.priority),
			Visibility: uint8(r.visibility), Prediction: uint8(r.foresight),
		}
		if r.kind != 0 {
			e.Kind = w.schema.Kinds[r.kind-1]
		}
		if r.player != nil {
			e.Owner = numbers[r.player]
		}
		saved.Entities = append(saved.Entities, e)
	}
	var rows, places []int32
	add := func(t *storedType, viewer int32) {
		if len(rows) > 0 {
			values := t.deepen(t.store.in(w).gather(rows))
			saved.Columns = append(saved.Columns, snapshot.Column{Name: t.name, Viewer: viewer, Rows: slices.Clone(places), Values: values})
		}
		rows, places = rows[:0], places[:0]
	}
	for i := range s.game.saved {
		t := &s.game.saved[i]
		column := t.store.in(w)
		for place, index := range indices {
			if row := column.row(index); row >= 0 {
				rows, places = append(rows, row), append(places, first+int32(place))
			}
		}
		add(t, 0)
		wire := int32(slices.Index(w.wire, storage(column)))
		for _, p := range players {
			for _, index := range slices.Sorted(maps.Keys(p.overrides)) {
				if place, found := slices.BinarySearch(indices, index); found && p.findOverride(index, wire) >= 0 {
					rows, places = append(rows, p.overrides[index][p.findOverride(index, wire)].Row), append(places, first+int32(place))
				}
			}
			add(t, numbers[p])
		}
	}
	return saved
}

func (s *server) captureTable(table int, ids []uint16) snapshot.Table {
	list, layout := &s.world.constants[table], s.world.schema.Tables[table]
	goType := layout.Type.GoType()
	names, values := make([]string, len(ids)), reflect.MakeSlice(reflect.SliceOf(goType), len(ids), len(ids))
	for i, id := range ids {
		names[i] = list.names[id-1]
		values.Index(i).Set(reflect.ValueOf(list.values[id-1]).Elem())
	}
	t := storedType{unshare: schema.Unsharer(goType)}
	return snapshot.Table{Name: layout.Name, Names: names, Values: t.deepen(values.Interface())}
}
