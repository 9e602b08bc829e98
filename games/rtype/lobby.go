package rtype

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	// patience is how long a launch waits for a seat that is not ready.
	patience = 5 * second
	// warmUp lets every client have its ship before the first step.
	warmUp = second / 2
	// revivalShield is the seconds for which a ship that returns cannot be hurt.
	revivalShield = 2
)

var (
	errUnderWay     = errors.New("a match is under way")
	errNotLaunching = errors.New("no match is being launched")
	errNoSeat       = errors.New("you have no seat")
)

// SeatOf returns the index in Seats of a player's, or -1.
func (m Match) SeatOf(player string) int {
	return slices.IndexFunc(m.Seats, func(s Seat) bool { return s.Player == player })
}

func (g *Game) declareLobby() {
	g.Launches = seated(g, g.launch)
	g.Readies = seated(g, func(_ *tickwire.Tick, m *Match, s *Seat, _ Ready) error {
		if m.Phase != Launching {
			return errNotLaunching
		}
		s.Ready = true
		return nil
	})
	g.Introductions = seated(g, func(_ *tickwire.Tick, _ *Match, s *Seat, in Introduce) error {
		s.Name, s.Bot = printable(in.Name), in.Bot
		return nil
	})
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		m := g.Match.Edit(t.World)
		m.Seats = append(m.Seats, Seat{Player: p.ID()})
	})
	g.OnLeave(g.leave)
	g.System(tickwire.OnServer, 1, g.host)
}

// seated declares a request about the sender's seat, whose only answer is yes, or why not.
func seated[T any](g *Game, obey func(*tickwire.Tick, *Match, *Seat, T) error) *tickwire.Requests[T, struct{}] {
	return tickwire.Request(g.Game, tickwire.Anyone, func(t *tickwire.Tick, asked *tickwire.Message[T]) (struct{}, error) {
		m := g.Match.Edit(t.World)
		i := m.SeatOf(asked.From.ID())
		if i < 0 {
			return struct{}{}, errNoSeat
		}
		return struct{}{}, obey(t, m, &m.Seats[i], asked.Value)
	})
}

func printable(name string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, name))
}

func (g *Game) launch(t *tickwire.Tick, m *Match, _ *Seat, asked Launch) error {
	w := t.World
	if m.Phase == Playing && slices.ContainsFunc(m.Seats, func(s Seat) bool { return !s.Bot && w.Alive(s.Ship) }) {
		return errUnderWay
	}
	if m.Phase != Launching { // changing the mode does not put off the start
		g.reset(w, m)
		m.Phase, m.Begins = Launching, t.Number+patience
	}
	m.Mode = asked.Mode
	m.Launches++
	return nil
}

// reset clears the last match away.
func (g *Game) reset(w *tickwire.World, m *Match) {
	for e := range g.Bodies.All(w) {
		w.Despawn(e)
	}
	*m = Match{Original: m.Original, Seats: m.Seats, Mode: m.Mode, Launches: m.Launches}
	for i, s := range m.Seats {
		m.Seats[i] = Seat{Player: s.Player, Name: s.Name, Bot: s.Bot}
	}
}

// host starts a launched match, and keeps the room locked while people are in one.
func (g *Game) host(t *tickwire.Tick) {
	w := t.World
	m := g.Match.Edit(w)
	if m.Phase == Launching && (t.Number >= m.Begins || !slices.ContainsFunc(m.Seats, func(s Seat) bool { return !s.Ready })) {
		m.Phase, m.Stage, m.Begins = Playing, 1, t.Number+warmUp
		for i := range m.Seats {
			m.Seats[i].Flying, m.Seats[i].Slot = true, uint8(i)
			g.board(w, m, i, 0)
		}
	}
	locked := (m.Phase == Launching || m.Phase == Playing) &&
		slices.ContainsFunc(m.Seats, func(s Seat) bool { return !s.Bot && (s.Flying || m.Phase == Launching) })
	w.Room().Lock(locked)
}

// board gives a seat its ship.
func (g *Game) board(w *tickwire.World, m *Match, seat int, shield float64) {
	s := &m.Seats[seat]
	b := Body{
		Kind: Fighter, Team: Ally, Slot: s.Slot, Health: traits[Fighter].health, Shielded: shield > 0,
		Pos: geom.V2(192, float32(fieldHeight/(len(m.Seats)+1)*(seat+1))),
	}
	switch {
	case m.Mode == FriendlyFire:
		b.Team = Team(s.Slot)
	case m.Mode == PvP && s.Slot%2 == 1:
		b.Team, b.Pos.X = Enemy, 685
	}
	th := newThing(b, m.Original)
	th.ID, th.Shield = uint32(s.Slot), shield
	s.Ship = w.Spawn(g.Bodies.With(b), g.Ships.With(Ship{Helm: helm{At: b.Pos}}), g.things.With(th))
	w.Player(s.Player).Control(s.Ship)
}

func (g *Game) reviveFallen(w *tickwire.World, m *Match) {
	for i, s := range m.Seats {
		if s.Flying && !w.Alive(s.Ship) {
			g.board(w, m, i, revivalShield)
		}
	}
}

// leave frees a seat. The leaver's ship and shots go too, but in the original, where they stay in play.
func (g *Game) leave(t *tickwire.Tick, p *tickwire.Player, _ *tickwire.Disconnect) {
	w := t.World
	m := g.Match.Edit(w)
	m.Seats = slices.DeleteFunc(m.Seats, func(s Seat) bool { return s.Player == p.ID() })
	if len(m.Seats) == 0 {
		g.reset(w, m)
	}
	for e := range g.Bodies.All(w) {
		if m.Original && w.Owner(e) == p {
			w.Set(e, tickwire.OwnedBy(nil))
		}
	}
}
