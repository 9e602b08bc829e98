package tickwire

import (
	"cmp"

	"github.com/tickwire/tickwire/internal/seats"
)

// Bot reports whether the player is one that the host has put in an empty seat.
// Their id starts with "bot:", which a host lets no one else's do. To the game
// they are a player like any other, who leaves just before someone joins in their place.
func (p *Player) Bot() bool { return seats.IsBot(p.id) }

// surplus is how many more players there would be than bots may make up, if some joined.
func (s *server) surplus(joining int) int {
	capacity := s.options.Seats.Capacity()
	return len(s.players) + joining - min(cmp.Or(s.options.Fill, capacity), capacity)
}

// makeRoom has bots leave, so that some players can join. The highest number goes
// first, and a host starts the lowest, so that it finds those of a save again.
func (s *server) makeRoom(joining int) {
	for s.surplus(joining) > 0 {
		var last *Player
		for _, p := range s.players {
			if p.Bot() && (last == nil || cmp.Or(len(p.id)-len(last.id), cmp.Compare(p.id, last.id)) > 0) {
				last = p
			}
		}
		if last == nil {
			return
		}
		why := newDisconnect(Kicked, "a player has taken the seat")
		last.dismiss(why)
		s.leave(last, why)
	}
}

// findRoom reports whether a player who has connected may join.
func (s *server) findRoom(p *Player) bool {
	switch {
	case p.joined || p.spectator:
	case !p.Bot():
		s.makeRoom(1)
	case s.surplus(1) > 0:
		p.dismiss(newDisconnect(Full, "no seat is empty"))
		return false
	}
	return true
}
