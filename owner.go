package tickwire

import (
	"cmp"
	"iter"

	"github.com/tickwire/tickwire/internal/state"
)

// OwnedBy gives an entity, and all that it holds, to a player, or with nil to
// no one. It replaces [HeldBy]. The owner gets its fields tagged to=owner, writes
// those tagged from=owner, and has it in scope wherever it is, unless it is the
// child of what they do not see.
func OwnedBy(p *Player) Trait {
	return traitFunc(func(w *World, index int32) {
		switch {
		case w.records[index].despawning, w.predicting:
		case !w.IsServer() || p != nil && (p.server != w.server || !p.joined):
			w.misplaced++
			w.problem("owner", "OwnedBy needs a player who is in this world, on the server, so it had no effect")
		default:
			w.hand(index, 0, p)
		}
	})
}

// HeldBy makes an entity the property of another, as an item is a character's,
// or of none. It replaces [OwnedBy]. The entity has its holder's owner and
// team, and is despawned with it. With no position, parent or Visibility of its
// own, it is in scope when its holder is. Clients are not told who holds what.
func HeldBy(holder Entity) Trait {
	return traitFunc(func(w *World, index int32) {
		if !w.predicting && w.mayHang("HeldBy", index, holder) {
			w.hand(index, w.find(holder), nil)
		}
	})
}

func (w *World) hand(index, holder int32, p *Player) {
	before := w.records[index].held.parent
	estate.link(w, index, holder)
	if w.records[index].player = p; !w.IsServer() {
		return
	}
	if w.server.inherit(index); before == holder {
		return
	}
	for _, changed := range [...]int32{index, before, holder} {
		if changed != 0 {
			w.server.rescope(changed)
		}
	}
}

// Team is a side. Players of an entity's team get its fields tagged to=team,
// and everyone else those tagged to=others. An entity whose Team is zero, the
// default, is on that of its owner, holder or parent.
type Team uint16

func (t Team) apply(w *World, index int32) {
	if w.mayChange(index, "A Team") && w.IsServer() {
		w.records[index].team = t
		w.server.inherit(index)
	}
}

// SetTeam moves the player, and what they own, to a team, or with zero to none.
func (p *Player) SetTeam(team Team) {
	if p.team == team {
		return
	}
	p.team = team
	for _, index := range p.owned {
		p.server.inherit(index)
	}
	if c := p.conn; c != nil {
		c.scopeDue = true
		for i, index := range c.sender.Members() {
			c.sender.SetView(c.sender.Slots()[i], p.server.world.viewFor(index, p), p.server.modeFor(index, p))
		}
	}
}

// Team returns the player's team.
func (p *Player) Team() Team { return p.team }

// Owner returns the player at the top of an entity's chain on the server, or nil.
func (w *World) Owner(e Entity) *Player { return w.records[w.find(e)].owner }

// Holder returns the entity that holds another, or none.
func (w *World) Holder(e Entity) Entity { return w.handle(w.records[w.find(e)].held.parent) }

// Held yields what an entity holds directly. The loop may despawn or move them.
func (w *World) Held(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		estate.below(w, w.find(e))(func(index int32) bool { return yield(w.ids[index]) })
	}
}

// Team returns the team that an entity is on, on the server.
func (w *World) Team(e Entity) Team { return w.records[w.find(e)].side }

// Owned reports whether this client's player owns an entity.
func (w *World) Owned(e Entity) bool { return w.records[w.find(e)].view == state.Owned }

// Friendly reports whether this client's player owns an entity or is on its team.
func (w *World) Friendly(e Entity) bool {
	return w.records[w.find(e)].view&state.Friend == state.Friend
}

// inherit works out an entity's owner, team and prediction again, and passes them down.
func (s *server) inherit(index int32) {
	w := s.world
	r := &w.records[index]
	above := &w.records[cmp.Or(r.held.parent, r.parent)]
	owner, side := above.owner, above.side
	if r.player != nil {
		owner, side = r.player, r.player.team
	}
	side, prediction := cmp.Or(r.team, side), cmp.Or(r.foresight, above.prediction)
	if owner == r.owner && side == r.side && prediction == r.prediction || r.despawning {
		return
	}
	r.side, r.prediction = side, prediction
	s.setOwner(index, owner)
	s.repredict(index)
	s.review(index)
	for _, tree := range [...]tree{family, estate} {
		for below := tree.of(w, index).firstChild; below != 0; below = tree.of(w, below).nextSibling {
			s.inherit(below)
		}
	}
}

// review brings each client's view of an entity up to date.
func (s *server) review(index int32) {
	for sender, slot := range s.source.Watchers(index) {
		p := sender.Ranker.(*connection).player
		sender.SetView(slot, s.world.viewFor(index, p), s.modeFor(index, p))
	}
}

func (s *server) setOwner(index int32, to *Player) {
	w := s.world
	r := &w.records[index]
	if r.owner == to {
		return
	}
	if from := r.owner; from != nil {
		last := from.owned[len(from.owned)-1]
		from.owned[r.ownedAt], w.records[last].ownedAt = last, r.ownedAt
		if from.owned = from.owned[:len(from.owned)-1]; from.conn != nil {
			from.conn.scopeDue = true
		}
	}
	if r.owner = to; to == nil {
		return
	}
	r.ownedAt, to.owned = int32(len(to.owned)), append(to.owned, index)
	s.rescope(index)
	// Writes from an earlier spell of ownership must not count.
	for _, a := range s.store.Entities[index].Attached {
		s.revise(index, a.Component, a.Row, true)
	}
}

// viewFor returns what a player may see of an entity.
func (w *World) viewFor(index int32, p *Player) state.View {
	switch r := &w.records[index]; {
	case r.owner == p:
		return state.Owned
	case r.side != 0 && r.side == p.team:
		return state.Friend
	}
	return state.Public
}
