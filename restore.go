package tickwire

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// restore fills a new world from a save, which package save has checked. Every
// entity gets the handle that it had, so references need no mending.
func (s *server) restore(from *driver.Restore) error {
	w, saved := s.world, from.World
	w.seed, w.ownSeed = saved.Seed, saved.OwnSeed
	for _, table := range saved.Tables {
		for i, name := range table.Names {
			if err := s.game.tables[w.tableNamed(table.Name)].addStored(w, name, itemOf(table.Values, i)); err != nil {
				return fmt.Errorf("the saved table %s: %w", table.Name, err)
			}
		}
	}
	indices := s.placeEntities(saved)
	s.tidy()
	players := make([]*Player, len(saved.Players))
	for i, was := range saved.Players {
		players[i] = s.await(was.ID, was.Spectator)
		s.enter(players[i])
		players[i].restore(was)
	}
	s.fill(saved, indices, players, func(h snapshot.Handle) snapshot.Handle { return h })
	for _, parcel := range from.Departed {
		s.remove(parcel)
	}
	s.restoring = true
	for _, restore := range s.game.onRestore {
		restore(w)
	}
	s.restoring = false
	for _, parcel := range from.Departed {
		if p := s.seats[parcel.Players[0].ID]; p != nil {
			s.leave(p, &Disconnect{Reason: Moved})
		}
	}
	s.absent = slices.DeleteFunc(s.absent, s.expire)
	return nil
}

// placeEntities gives a snapshot's entities their slots, and returns those.
func (s *server) placeEntities(saved *snapshot.World) []int32 {
	w := s.world
	for slot := 1; slot < len(saved.Generations); slot++ {
		if slot == len(w.ids) {
			w.ids, w.records = append(w.ids, vacant), append(w.records, record{})
		}
		if w.ids[slot] == vacant {
			w.records[slot] = record{generation: saved.Generations[slot], rescoped: w.records[slot].rescoped}
		}
	}
	indices := make([]int32, len(saved.Entities))
	for i, e := range saved.Entities {
		if indices[i], w.ids[e.Slot] = e.Slot, entityFrom(e.ID); e.ID.Index != uint32(e.Slot) {
			w.indexOf[w.ids[e.Slot]] = e.Slot
		}
	}
	w.count = len(indices)
	return indices
}

func (p *Player) restore(was snapshot.Player) {
	p.team, p.controlled, p.viewpoint = Team(was.Team), entityFrom(was.Controlled), entityFrom(was.Viewpoint)
	p.fixedView, p.sighted, p.eye, p.zone = was.FixedView, was.Sighted, geom.V3(was.Eye[0], was.Eye[1], was.Eye[2]), Zone(was.Zone)
	p.SetViewRadius(was.Radius)
}

// fill gives entities that have their handles all that a snapshot has of them.
func (s *server) fill(from *snapshot.World, indices []int32, players []*Player, renamed func(snapshot.Handle) snapshot.Handle) {
	w, kinds := s.world, map[string]uint16{}
	for i, name := range w.schema.Kinds {
		kinds[name] = uint16(i + 1)
	}
	for i, e := range from.Entities {
		index := indices[i]
		r := &w.records[index]
		if r.kind, r.zone, r.visibility = kinds[e.Kind], Zone(e.Zone), Visibility(e.Visibility); r.born == 0 {
			s.spawned(index)
		}
		Radius(e.Radius).apply(w, index)
		Priority(e.Priority).apply(w, index)
		Team(e.Team).apply(w, index)
		Prediction(e.Prediction).apply(w, index)
	}
	for i, e := range from.Entities {
		var owner *Player
		if e.Owner != 0 {
			owner = players[e.Owner-1]
		}
		w.reparent(indices[i], w.find(entityFrom(renamed(e.Parent))))
		w.hand(indices[i], w.find(entityFrom(renamed(e.Holder))), owner)
	}
	for _, c := range from.Columns {
		column := s.game.saved[placeOf(s.game.saved, c.Name)].store.in(w)
		var viewer *Player
		if c.Viewer != 0 {
			viewer = players[c.Viewer-1]
		}
		for item, row := range c.Rows {
			if row != snapshot.Global {
				column.put(w, indices[row], viewer, c.Values, item)
			} else if from.Generations != nil && column.row(0) >= 0 {
				column.put(w, 0, nil, c.Values, item)
			}
		}
	}
	s.listNames(indices)
}
