package squiggle

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Bot returns a function that plays one frame for a client: it strolls to one of
// the other team's balls, and then to another. With none in sight it heads for the middle.
func (g *Game) Bot(c *tickwire.Client, seed uint64) (frame func()) {
	random := rand.New(rand.NewPCG(seed, 4))
	pace := 0.3 + 0.2*random.Float32()
	var goal tickwire.Entity
	return func() {
		w := c.World()
		avatar, ok := g.avatars.Get(w, c.Controlled())
		if !ok {
			return
		}
		if !w.Alive(goal) || w.Friendly(goal) {
			goal = g.pickBall(w, random)
		}
		place, _ := g.transforms.Get(w, goal)
		way := place.Pos.XY().Sub(avatar.Pos)
		if way.Len() < 0.5 { // it is under a ball that floats too high
			goal, way = tickwire.Entity{}, geom.Vec2{}
		}
		g.moves.Set(c, Move{Dir: way.Normalize().Scale(pace)})
	}
}

// pickBall returns any of the other team's balls, or none.
func (g *Game) pickBall(w *tickwire.World, random *rand.Rand) (picked tickwire.Entity) {
	seen := 0
	for e := range g.claims.All(w) {
		if !w.Friendly(e) {
			if seen++; random.IntN(seen) == 0 {
				picked = e
			}
		}
	}
	return picked
}
