package spotlight

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

func TestASpectatorSeesFromTheEarliestPlayerOrFromHome(t *testing.T) {
	type Body struct {
		Pos geom.Vec2 `net:"position"`
	}
	game := tickwire.NewGame("field", tickwire.Config{ViewRadius: 10})
	bodies := tickwire.Component[Body](game)
	Add(game, geom.V2(50, 0))
	game.OnStart(func(w *tickwire.World) { w.Spawn(bodies.With(Body{geom.V2(50, 0)})) })
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(bodies.With(Body{geom.V2(100*bodies.Len(t.World), 0)})))
	})
	network, err := netsim.New(game, netsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	enter := func(c *netsim.Client, err error) *netsim.Client {
		if err != nil {
			t.Fatal(err)
		}
		network.Run(time.Second)
		return c
	}
	spectator := enter(network.Spectate("eve"))
	seesOnly := func(x float32) {
		t.Helper()
		network.Run(time.Second)
		var seen []float32
		for _, body := range bodies.All(spectator.World()) {
			seen = append(seen, body.Pos.X)
		}
		if len(seen) != 1 || seen[0] != x {
			t.Errorf("the spectator sees bodies at %v, want %v", seen, x)
		}
	}
	seesOnly(50)
	ann, bob := enter(network.Join("ann")), enter(network.Join("bob"))
	seesOnly(100)
	ann.Close()
	seesOnly(200)
	bob.Close()
	seesOnly(50)
}
