package legacy

import (
	"errors"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/geom"
)

const (
	// saved is the most seconds of running that a player can save up, for moves that arrive together.
	saved = 0.5
	// patience is the seconds of refusals after which a player is taken towards where they claim to be.
	patience = 1
)

var errTooFar = errors.New("no one runs that fast")

// stride is what the rule remembers of a player.
type stride struct {
	// at is where the latest move left them, in tick, with allowance left to run.
	at        geom.Vec2
	tick      int64
	allowance float32
	// refused is the tick of the first refusal since a move passed, or 0.
	refused int64
}

// allowMoves lets players propose a place for their own body, which changes nothing on the wire.
// The walls need no check: Pos cannot be sent with a value beyond them.
func allowMoves(g *plaza.Playable) {
	strides := tickwire.Local[stride](g.Game)
	g.Bodies.AllowProposals(tickwire.IfOwner)
	g.Bodies.Validate(func(t *tickwire.Tick, _ *tickwire.Player, e tickwire.Entity, before plaza.Body, after *plaza.Body) error {
		speed := g.Square.Get(t.World).RunSpeed
		s, known := strides.Get(t.World, e)
		if !known {
			s = stride{at: before.Pos, tick: t.Number, allowance: saved * speed}
		}
		// What they have run by input counts too, so using both is no faster.
		s.allowance += speed*t.Dt*float32(t.Number-s.tick) - before.Pos.Sub(s.at).Len()
		s.at, s.tick, s.allowance = before.Pos, t.Number, min(max(s.allowance, 0), saved*speed)
		err := s.run(after.Pos, t)
		strides.Set(t.World, e, s)
		after.Pos, after.Health = s.at, before.Health
		return err
	})
}

func (s *stride) run(to geom.Vec2, t *tickwire.Tick) error {
	way := to.Sub(s.at)
	switch length := way.Len(); {
	case length <= s.allowance:
		s.at, s.allowance, s.refused = to, s.allowance-length, 0
	case s.refused == 0:
		s.refused = t.Number
		return errTooFar
	case t.Dt*float32(t.Number-s.refused) < patience:
		return errTooFar
	default: // a client that heeds no correction would otherwise be stuck for good
		s.at, s.allowance = s.at.Add(way.Scale(s.allowance/length)), 0
	}
	return nil
}
