package rtype

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire"
)

const (
	// patience is how long a launch waits for a seat that is not ready.
	patience = 5 * second
	// warmUp lets every client have its ship before the first step.
	warmUp = second / 2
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
	if m.Phase == Playing {
		return errUnderWay
	}
	m.Phase, m.Mode, m.Begins = Launching, asked.Mode, t.Number+patience+warmUp
	m.Launches++
	return nil
}
