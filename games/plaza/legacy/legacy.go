// Package legacy lets Ryzom and Khanat clients into the playable plaza, among its
// native and browser players. A unit is a metre, and the plaza's middle is their
// origin, so all of it decodes rightly for a client that has set no reference.
package legacy

import (
	"math"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/gateway"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/geom"
)

// These are the plaza's own, and name nothing in Ryzom's data.
const walkerSheet, visitorSheet = 1, 2

// New declares the playable plaza with a rule for the moves of Ryzom clients, and
// returns its adapter for [gateway.Listen]. Clients of [plaza.NewPlayable] can join it too.
func New() (*plaza.Playable, gateway.Adapter) {
	g := plaza.NewPlayable()
	allowMoves(g)
	return g, adapter{g}
}

type adapter struct{ *plaza.Playable }

func (a adapter) Describe(s *gateway.Seat, e tickwire.Entity, look *ryzom.Entity) bool {
	w := s.Client.World()
	body, ok := a.Bodies.Get(w, e)
	if !ok {
		return false
	}
	middle := a.Square.Get(w).Side / 2
	look.X, look.Y, look.Heading = millimetres(body.Pos.X-middle), millimetres(body.Pos.Y-middle), float32(body.Heading)
	look.Sheet = walkerSheet
	if _, ok := a.Visitors.Get(w, e); ok {
		look.Sheet = visitorSheet
	}
	look.Set(ryzom.PropBars, uint64(body.Health))
	return true
}

func millimetres(metres float32) int32 { return int32(math.Round(1000 * float64(metres))) }

func (a adapter) Move(s *gateway.Seat, to ryzom.Position, heading float32, done func(error)) error {
	side := a.Square.Get(s.Client.World()).Side
	inside := func(mm int32) float32 { return min(max(float32(mm)/1000+side/2, 0), side) }
	return a.Bodies.Propose(s.Client, s.Client.Controlled(), func(body *plaza.Body) {
		body.Pos, body.Heading = geom.V2(inside(to.X), inside(to.Y)), geom.Angle(heading)
	}, done)
}
