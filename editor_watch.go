//go:build !js

package tickwire

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// maxFollowers bounds the players who are followed at once.
const maxFollowers = 8

func (s *server) watchedUntil() state.Tick {
	return s.tick.Number + int64(watchSeconds*s.game.config.TickRate)
}

func (ed editor) Watch(clock func() time.Duration) driver.Readings {
	s := ed.s
	if s.meter == nil {
		s.meter = &meter{from: s.tick.Number, words: map[*state.Table][]uint64{}, messages: map[driver.Cost]uint64{}}
		s.meter.pace(s)
	}
	m := s.meter
	m.clock, m.until = clock, s.watchedUntil()
	readings := driver.Readings{From: m.from, Tick: s.tick.Number - 1, Sampled: m.sampled, Costs: m.costs(s)}
	for i := range m.ticks.Len() {
		readings.Ticks = append(readings.Ticks, *m.ticks.At(i))
	}
	return readings
}

// costs has the dearest first.
func (m *meter) costs(s *server) (costs []driver.Cost) {
	sums := maps.Clone(m.messages)
	for component, tables := range s.store.Tables {
		layout := s.game.schema.Components[component]
		for _, table := range tables {
			for i, path := range table.Part.Fields() {
				if words := m.words[table]; words != nil {
					_, field, _ := strings.Cut(fieldOf(layout, path), ".")
					sums[driver.Cost{Sort: "field", Name: layout.Name, Field: field}] += words[i]
				}
			}
		}
	}
	rest := m.total
	for cost, width := range sums {
		if cost.Bits, rest = width, rest-min(rest, width); width > 0 {
			costs = append(costs, cost)
		}
	}
	costs = append(costs, driver.Cost{Sort: "overhead", Name: "acknowledgements, addressing, resends and encryption", Bits: rest})
	slices.SortFunc(costs, func(a, b driver.Cost) int {
		return cmp.Or(cmp.Compare(b.Bits, a.Bits), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Field, b.Field))
	})
	return costs
}

// fieldOf cuts a path short at the vector, colour or array that it leads into.
func fieldOf(layout *schema.Layout, path string) string {
	rest, _, _ := strings.Cut(path[len(layout.Name):], "[")
	field, t := layout.Name, layout.Type
	for name := range strings.SplitSeq(rest[1:], ".") {
		if t.Kind == schema.Struct {
			field, t = field+"."+name, t.Fields[slices.IndexFunc(t.Fields, func(f schema.Field) bool { return f.Name == name })].Type
		}
	}
	return field
}

func (ed editor) Follow(p *Player) driver.Sight[Entity] {
	s := ed.s
	at := slices.IndexFunc(s.followers, func(f *follower) bool { return f.player == p })
	if at < 0 {
		s.followers = append(s.followers[max(len(s.followers)-maxFollowers+1, 0):], &follower{player: p})
		at = len(s.followers) - 1
	}
	f := s.followers[at]
	f.until = s.watchedUntil()
	sight := driver.Sight[Entity]{Eye: p.eye, Sighted: p.sighted, Zone: uint32(p.zone), Radius: p.radius, Queued: map[string]int{}}
	for i := range f.notes.Len() {
		sight.Notes = append(sight.Notes, *f.notes.At(i))
	}
	if !p.Connected() {
		return sight
	}
	sender := &p.conn.sender
	for i, index := range sender.Members() {
		if confirmed, waiting := sender.Status(sender.Slots()[i]); index != 0 {
			sight.Ghosts = append(sight.Ghosts, driver.Ghost[Entity]{Entity: s.world.ids[index], Confirmed: confirmed, Waiting: waiting})
		}
	}
	for name, lane := range map[string]link.Lane{
		"unreliable": link.Unreliable, "sequenced": link.Sequenced, "reliable": link.Reliable, "ordered": link.Ordered,
		"constants": link.Control, "large entities": link.Bulk,
	} {
		sight.Queued[name] = p.conn.link.Backlog(lane)
	}
	sight.Removals = sender.Unsettled()
	return sight
}
