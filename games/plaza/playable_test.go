package plaza_test

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

func visit(t *testing.T, conditions tickwire.Conditions) (game *plaza.Playable, network *netsim.Network, ann, bob *netsim.Client) {
	t.Helper()
	game = plaza.NewPlayable()
	network, err := netsim.New(game.Game, netsim.Options{Seed: 1, Conditions: conditions})
	if err != nil {
		t.Fatal(err)
	}
	if ann, err = network.Join("ann"); err != nil {
		t.Fatal(err)
	}
	if bob, err = network.Join("bob"); err != nil {
		t.Fatal(err)
	}
	network.Run(3 * time.Second)
	t.Cleanup(func() {
		if err := network.Err(); err != nil {
			t.Error(err)
		}
	})
	return game, network, ann, bob
}

var lossy = tickwire.Conditions{RTT: 150 * time.Millisecond, Loss: 0.1}

func TestVisitorsArriveInSightOfEachOtherAndAreCounted(t *testing.T) {
	game, network, ann, bob := visit(t, lossy)
	world := ann.World()
	if !game.Visitors.Has(world, bob.Controlled()) || game.Visitors.Len(world) != 2 {
		t.Errorf("ann sees %d visitors, want herself and bob", game.Visitors.Len(world))
	}
	if held := game.Bodies.Len(world); held < 60 || held > 200 {
		t.Errorf("ann holds %d bodies, want about a tenth of them", held)
	}
	if square := game.Square.Get(world); square.Walkers != 1000 || square.Visitors != 2 || game.Bodies.Len(network.World()) != 1002 {
		t.Errorf("the square is %+v, with %d bodies", square, game.Bodies.Len(network.World()))
	}
	bob.Close()
	if !network.RunUntil(5*time.Second, func() bool { return game.Square.Get(world).Visitors == 1 && game.Visitors.Len(world) == 1 }) {
		t.Error("bob's body stayed behind")
	}
}

func TestAVisitorRunsNoFasterDiagonallyAndStopsAtTheWall(t *testing.T) {
	game, network, ann, bob := visit(t, lossy)
	at := func(w *tickwire.World) geom.Vec2 {
		body, _ := game.Bodies.Get(w, ann.Controlled())
		return body.Pos
	}
	game.Moves.Set(ann.Client, plaza.Move{Dir: geom.V2(1, -1)})
	network.Run(time.Second)
	from := at(network.World())
	network.Run(time.Second)
	if ran := at(network.World()).Dist(from); ran < 73 || ran > 78 {
		t.Errorf("ran %v in a second, want 75", ran)
	}
	if lead := at(ann.World()).X - at(network.World()).X; lead <= 0 {
		t.Errorf("the prediction leads the server by %v", lead)
	}
	network.Run(10 * time.Second)
	if corner := geom.V2(1000, 0); at(network.World()) != corner || at(ann.World()) != corner {
		t.Errorf("ann is at %v, and thinks %v; want the corner", at(network.World()), at(ann.World()))
	}
	if bob.World().Alive(ann.Controlled()) {
		t.Error("bob still holds ann, who is far away")
	}
}

func TestABotRoamsWithoutCorrections(t *testing.T) {
	game, network, ann, _ := visit(t, tickwire.Conditions{RTT: 100 * time.Millisecond})
	from, _ := network.World().Position(ann.Controlled())
	ann.OnFrame(game.Bot(ann.Client, 1))
	network.Run(8 * time.Second)
	if to, _ := network.World().Position(ann.Controlled()); to.Dist(from) < 50 {
		t.Errorf("the bot got from %v only to %v", from, to)
	}
	if got := ann.Stats().Corrections; got != 0 {
		t.Errorf("%d corrections", got)
	}
}
