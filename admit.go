package tickwire

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// minAwait is the least time that a seat is held for a player from a save or another room.
const minAwait = time.Minute

// seatOf is a Player as the host sees them.
type seatOf Player

// newPlayer is for someone whose seat is counted. With a host, they join once that admits them.
func (s *server) newPlayer(c *connection, id string, spectator bool) *Player {
	p := &Player{server: s, conn: c, id: id, spectator: spectator, radius: s.game.config.ViewRadius, records: make([]any, len(s.game.records))}
	if s.seats[id], c.player, p.admitted = p, p, s.options.Host == nil; !p.admitted {
		p.stay = s.options.Host.Arriving(id, (*seatOf)(p), c.held)
	}
	return p
}

func (seat *seatOf) Admit(records *snapshot.World) {
	if seat.admitted = true; records != nil {
		eachLoose(seat.server.game.records, records, func(index int, value any) { seat.records[index] = value })
	}
}

func (seat *seatOf) Dismiss(why driver.Farewell) {
	(*Player)(seat).dismiss(newDisconnect(Reason(why.Reason), why.Detail))
}

func (seat *seatOf) Stay() driver.Stay { return seat.stay }

func (s *server) Seat(player string) driver.Seat {
	if p := s.seats[player]; p != nil {
		return (*seatOf)(p)
	}
	return nil
}

func (s *server) Await(player string, spectator bool) (driver.Seat, driver.Stay) {
	if p := cmp.Or(s.seats[player], s.await(player, spectator)); p != nil && s.closed == nil {
		return (*seatOf)(p), p.stay
	}
	return nil, nil
}

// await holds a seat for a player who has none, as if their connection had just dropped.
func (s *server) await(id string, spectator bool) *Player {
	if s.seats[id] != nil {
		return nil
	}
	spectator, err := s.options.Seats.Await(id, spectator)
	if err != nil {
		return nil
	}
	c := s.newConnection(s.now, noPath{}, driver.Study{})
	c.close(s.now, newDisconnect(TimedOut, "the player did not come"))
	c.held, c.finished = true, true
	p := s.newPlayer(c, id, spectator)
	p.heldUntil, s.absent = s.now+max(s.game.config.Grace, minAwait), append(s.absent, p)
	return p
}

// noPath is that of a connection that never was.
type noPath struct{}

func (noPath) Medium() driver.Medium   { return driver.Medium{MaxPacket: 1024} }
func (noPath) Send(int, []byte)        {}
func (noPath) Bytes() (in, out uint64) { return 0, 0 }
func (noPath) Close()                  {}

// enter makes a player one of the world's, unless they are.
func (s *server) enter(p *Player) {
	if p.joined {
		return
	}
	s.taping.seat(p)
	if p.joined, s.everyone = true, append(s.everyone, p); !p.spectator {
		s.players = append(s.players, p)
	}
}

func (s *server) join(p *Player) {
	hooks := hooksOf(p, s.game.onRejoin)
	if !p.joined && p.spectator {
		hooks = s.game.onSpectate
	} else if !p.joined {
		hooks = s.game.onJoin
	}
	s.enter(p)
	s.taping.note(driver.Happening{What: driver.Joined, Player: p.id})
	s.options.Seats.Greet(p.id)
	for _, join := range hooks {
		join(&s.tick, p)
	}
}

// hooksOf returns those hooks for players that are to hear of one.
func hooksOf[F any](p *Player, hooks []F) []F {
	if p.spectator || p.server.frozen {
		return nil
	}
	return hooks
}

func (s *server) leave(p *Player, why *Disconnect) {
	if p.joined {
		s.taping.note(driver.Happening{What: driver.Left, Player: p.id, Number: int(why.Reason), Text: why.Detail})
	}
	delete(s.seats, p.id)
	s.options.Seats.Release(s.now, p.id, why.Reason == Kicked || why.Reason == Banned)
	p.keepOnly(nil)
	if p.conn = nil; p.joined {
		s.seeOff(p, why)
	}
	if p.keepRecords(); p.stay != nil {
		p.stay.Leave(why)
	}
}

func (s *server) seeOff(p *Player, why *Disconnect) {
	isThem := func(other *Player) bool { return other == p }
	s.players, s.everyone = slices.DeleteFunc(s.players, isThem), slices.DeleteFunc(s.everyone, isThem)
	s.leaver = p
	for _, leave := range hooksOf(p, s.game.onLeave) {
		leave(&s.tick, p, why)
	}
	s.leaver = nil
	if p.clearOverrides(); s.game.input != nil {
		s.game.input.withdraw(p)
	}
	for p.joined = false; len(p.owned) > 0 && !s.frozen; {
		s.world.despawn(p.owned[len(p.owned)-1])
	}
}
