package plaza

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire"
)

// Bot returns a function that plays one frame for a client: it holds a turn
// for a few seconds, and then picks another.
func (g *Game) Bot(c *tickwire.Client, seed uint64) (frame func()) {
	random := rand.New(rand.NewPCG(seed, 2))
	framesLeft := 0
	return func() {
		if framesLeft--; framesLeft < 0 {
			framesLeft = g.Config.TickRate * (1 + random.IntN(4))
			g.Steering.Set(c, Steer{Turn: maxTurn * (2*random.Float32() - 1)})
		}
	}
}
