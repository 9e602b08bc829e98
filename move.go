package tickwire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// Move sends the player to another room of the game, on any node, with all
// that they own. It takes a few ticks, and their client follows by itself.
//
// Once they have a seat there, their entities are despawned here, and then they leave as
// [Moved]. Otherwise failed, if set, is called between two ticks, and they stay. If the
// store fails after the despawning, they first arrive here again. Where the room has
// refused them, the error is also a [*Disconnect], such as for [Full].
func (p *Player) Move(room string, failed func(t *Tick, err error)) {
	s := p.server
	if failed == nil {
		failed = func(_ *Tick, err error) { s.world.problem("move", "player %q could not move: %w", p.id, err) }
	}
	switch {
	case p.stay == nil:
		failed(&s.tick, errNoHost)
	case p.Bot():
		failed(&s.tick, errors.New("a bot belongs to its room"))
	case !p.joined || p.conn == nil:
		failed(&s.tick, errors.New("the player has left"))
	case p.moveFailed != nil:
		failed(&s.tick, errors.New("the player is moving already"))
	case room == "" || room == s.options.Room:
		failed(&s.tick, fmt.Errorf("%q is not the id of another room", room))
	default:
		p.moveFailed, p.destination, s.movers = failed, room, append(s.movers, p)
	}
}

// startMove waits for a client to have its first state, since until then it is still on its way here and cannot follow.
func (p *Player) startMove() (started bool) {
	if _, awaited := p.server.options.Seats.Status(p.id); p.conn != nil && (awaited || p.conn.why == nil && p.conn.acked() == 0) {
		return false
	}
	if p.conn != nil {
		p.stay.Move(p.destination, p.spectator)
	}
	return true
}

// Moving reports whether a move is under way. For the last part of one the player
// is still here and owns nothing, so a rule that gives such players a body should wait.
func (p *Player) Moving() bool { return p.moveFailed != nil }

// OnArrive adds a function that greets a player who has moved here, in place of OnJoin.
// It is the place to put their entities somewhere, and to rebuild [Local] components.
//
// The entities have new handles, and references to what stayed behind are none. The
// player has their team and controlled entity. Their client connects later, as OnRejoin hears.
func (g *Game) OnArrive(arrive func(t *Tick, p *Player, from string)) {
	addServerHook(g, &g.onArrive, arrive)
}

// leaving reports whether the player has gone, or is about to.
func (p *Player) leaving() bool {
	c := p.conn
	return c == nil || p.server.closed != nil || p.server.frozen || c.why != nil && (c.why.Reason != TimedOut || !c.held && p.passes[0] == nil)
}

func (seat *seatOf) Remain(err error) {
	if failed := seat.moveFailed; failed != nil && seat.conn != nil && !seat.server.frozen {
		seat.moveFailed = nil
		seat.server.taping.note(driver.Happening{What: driver.Remained, Player: seat.id, Text: err.Error()})
		failed(&seat.server.tick, err)
	}
}

func (seat *seatOf) Depart() *snapshot.World {
	p, s := (*Player)(seat), seat.server
	if p.leaving() {
		return nil
	}
	s.taping.note(driver.Happening{What: driver.Departed, Player: p.id})
	owned := slices.Sorted(slices.Values(p.owned))
	parcel := s.capture(owned, []*Player{p})
	for i := range parcel.Entities {
		e := &parcel.Entities[i]
		for _, above := range [...]*snapshot.Handle{&e.Parent, &e.Holder} {
			if s.world.Owner(entityFrom(*above)) != p {
				*above = snapshot.Handle{}
			}
		}
	}
	s.packConstants(parcel)
	s.remove(parcel)
	return parcel
}

// remove despawns a parcel's entities, and leaves behind what hangs under them and is not in it.
func (s *server) remove(parcel *snapshot.World) {
	w, leaving := s.world, map[int32]bool{}
	for _, e := range parcel.Entities {
		leaving[w.find(entityFrom(e.ID))] = true
	}
	for _, e := range parcel.Entities {
		index := w.find(entityFrom(e.ID))
		for child := range family.below(w, index) {
			if !leaving[child] {
				w.reparent(child, 0)
			}
		}
		for held := range estate.below(w, index) {
			if !leaving[held] {
				w.hand(held, 0, nil)
			}
		}
	}
	for _, e := range parcel.Entities {
		w.Despawn(entityFrom(e.ID))
	}
}

// packConstants gives a parcel the constants that it names, since another world numbers its own.
func (s *server) packConstants(parcel *snapshot.World) {
	same := func(h snapshot.Handle) snapshot.Handle { return h }
	packed := make([][]uint16, len(s.world.constants))
	var pack func(table string, id uint16) uint16
	pack = func(table string, id uint16) uint16 {
		t := s.world.tableNamed(table)
		if t < 0 || int(id) > len(s.world.constants[t].names) {
			return 0
		}
		if at := slices.Index(packed[t], id); at >= 0 {
			return uint16(at + 1)
		}
		packed[t] = append(packed[t], id)
		own := uint16(len(packed[t]))
		s.options.Host.Remap(s.captureTable(t, []uint16{id}).Values, same, pack) // for those that it names in turn
		return own
	}
	for _, c := range parcel.Columns {
		s.options.Host.Remap(c.Values, same, pack)
	}
	for t, ids := range packed {
		if len(ids) > 0 {
			parcel.Tables = append(parcel.Tables, s.captureTable(t, ids))
			s.options.Host.Remap(parcel.Tables[len(parcel.Tables)-1].Values, same, pack)
		}
	}
}

func (seat *seatOf) Arrive(parcel *snapshot.World, from string) bool {
	p, s, w := (*Player)(seat), seat.server, seat.server.world
	if p.leaving() || !p.admitted || w.count+len(parcel.Entities) > maxEntities {
		return false
	}
	s.enter(p)
	if s.taping.carry(driver.Happening{What: driver.Arrived, Player: p.id, Text: from}, parcel); p.conn.held {
		_, _ = s.options.Seats.Await(p.id, p.spectator) // they have the seat, and this lets their client claim it
		p.heldUntil = max(p.heldUntil, s.now+minAwait)
	}
	indices, handles := make([]int32, len(parcel.Entities)), map[snapshot.Handle]snapshot.Handle{}
	for i, e := range parcel.Entities {
		indices[i] = w.create(Entity{})
		handles[e.ID] = w.ids[indices[i]].handle()
	}
	renamed := func(h snapshot.Handle) snapshot.Handle { return handles[h] }
	constant := s.unpackConstants(parcel, renamed)
	for _, c := range parcel.Columns {
		s.options.Host.Remap(c.Values, renamed, constant)
	}
	s.fill(parcel, indices, []*Player{p}, renamed)
	was := parcel.Players[0]
	p.SetTeam(Team(was.Team))
	if controlled := entityFrom(renamed(was.Controlled)); controlled != (Entity{}) {
		p.Control(controlled)
	}
	if viewpoint := entityFrom(renamed(was.Viewpoint)); was.FixedView && viewpoint != (Entity{}) {
		p.LookFrom(viewpoint)
	}
	for _, arrive := range hooksOf(p, s.game.onArrive) {
		arrive(&s.tick, p, from)
	}
	for i := 0; p.spectator && i < len(s.game.onSpectate); i++ {
		s.game.onSpectate[i](&s.tick, p)
	}
	return true
}

// unpackConstants returns what finds a parcel's constant here by its name, or else adds it.
func (s *server) unpackConstants(parcel *snapshot.World, renamed func(snapshot.Handle) snapshot.Handle) (unpack func(string, uint16) uint16) {
	type key struct {
		table string
		id    uint16
	}
	begun := map[key]bool{}
	return func(table string, id uint16) uint16 {
		t, at := s.world.tableNamed(table), slices.IndexFunc(parcel.Tables, func(t snapshot.Table) bool { return t.Name == table })
		if t < 0 || at < 0 || int(id) > len(parcel.Tables[at].Names) {
			return 0
		}
		name, list := parcel.Tables[at].Names[id-1], &s.world.constants[t]
		if list.ids[name] == 0 && !begun[key{table, id}] {
			begun[key{table, id}] = true
			value := itemOf(parcel.Tables[at].Values, int(id-1))
			s.options.Host.Remap(value, renamed, unpack)
			if err := s.game.tables[t].addStored(s.world, name, value); err != nil {
				s.world.problem("constant "+cmp.Or(name, table), "a player has brought a constant that is left out: %w", err)
			}
		}
		return list.ids[name]
	}
}
