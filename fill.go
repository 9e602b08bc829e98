package tickwire

import (
	"cmp"
	"slices"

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

// makeRoom has the newest bots leave, so that some players can join.
func (s *server) makeRoom(joining int) {
	for s.surplus(joining) > 0 {
		var newest *Player
		for _, p := range slices.Backward(s.players) {
			if p.Bot() {
				newest = p
				break
			}
		}
		if newest == nil {
			return
		}
		why := newDisconnect(Kicked, "a player has taken the seat")
		newest.dismiss(why)
		s.leave(newest, why)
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
