package plaza_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/netsim"
)

func start(t testing.TB, config plaza.Config, conditions tickwire.Conditions, players int) (*plaza.Game, *netsim.Network, []*netsim.Client) {
	t.Helper()
	game := plaza.New(config)
	network, err := netsim.New(game.Game, netsim.Options{Seed: 1, Conditions: conditions})
	if err != nil {
		t.Fatal(err)
	}
	var clients []*netsim.Client
	for i := range players {
		c, err := network.Join(fmt.Sprint("bot", i))
		if err != nil {
			t.Fatal(err)
		}
		c.OnFrame(game.Bot(c.Client, uint64(i)))
		clients = append(clients, c)
	}
	network.Run(3 * time.Second)
	return game, network, clients
}

// Byte counts do not depend on the machine, so the targets can be held here.
func TestBitsPerUpdate(t *testing.T) {
	erratic, quiet := plaza.Standard(), plaza.Standard()
	erratic.Whim, quiet.Statues = 0.1, 9000
	bad := tickwire.Conditions{RTT: 100 * time.Millisecond, Loss: 0.02}
	for _, test := range []struct {
		name       string
		config     plaza.Config
		conditions tickwire.Conditions
		most       float64
	}{
		{"plaza", plaza.Standard(), tickwire.Conditions{}, 14},
		{"plaza on a bad network", plaza.Standard(), bad, 19},
		{"erratic on a bad network", erratic, bad, 26},
		{"quiet", quiet, tickwire.Conditions{}, 18},
	} {
		t.Run(test.name, func(t *testing.T) {
			game, network, clients := start(t, test.config, test.conditions, 8)
			count := func() (bytes, updates float64) {
				for _, c := range clients {
					bytes, updates = bytes+float64(c.Stats().BytesIn), updates+float64(c.Stats().Updates)
				}
				return bytes, updates
			}
			bytesBefore, updatesBefore := count()
			network.Run(4 * time.Second)
			bytes, updates := count()
			bits := 8 * (bytes - bytesBefore) / (updates - updatesBefore)
			if t.Logf("%.2f bits per update", bits); !(bits <= test.most) {
				t.Errorf("want at most %v", test.most)
			}
			game.Freeze(network.World())
			if err := network.Settle(2 * time.Second); err != nil {
				t.Error(err)
			}
		})
	}
}

// The benchmarks' figures count only if the scope is the one that they describe.
func TestEveryClientHasItsSurroundingsInEveryTick(t *testing.T) {
	game, network, clients := start(t, plaza.Standard(), tickwire.Conditions{}, 5)
	server := network.World()
	distance := func(c *netsim.Client, e tickwire.Entity) float32 {
		eye, _ := server.Position(server.Player(c.PlayerID()).Controlled())
		at, _ := server.Position(e)
		return eye.Dist(at)
	}
	type pair struct {
		client *netsim.Client
		entity tickwire.Entity
	}
	overdue, entered, left := map[pair]int{}, 0, 0
	for _, c := range clients {
		c.World().OnAppear(func(e tickwire.Entity) {
			if entered++; distance(c, e) > 180.001 {
				t.Errorf("%v entered from %v away", e, distance(c, e))
			}
		})
		c.World().OnDisappear(func(tickwire.Entity, tickwire.Departure) { left++ })
	}
	for range 240 {
		network.Step()
		for _, c := range clients {
			for e, body := range game.Bodies.All(server) {
				got, held := game.Bodies.Get(c.World(), e)
				if held && got != game.Bodies.Quantize(body) {
					t.Fatalf("%v is %+v on a client, and %+v on the server", e, got, body)
				}
				if d := distance(c, e); held && d <= 200 || !held && d > 179.999 {
					delete(overdue, pair{c, e})
				} else if overdue[pair{c, e}]++; overdue[pair{c, e}] >= 4 {
					t.Fatalf("%v is %v away, and held is %v", e, d, held)
				}
			}
		}
	}
	if entered == 0 || left == 0 {
		t.Errorf("%d entered and %d left, so the border was not tried", entered, left)
	}
}

func TestPlayersTakeOverWalkersAndHandThemBack(t *testing.T) {
	config := plaza.Standard()
	config.Walkers, config.Players = 10, 1
	game, network, clients := start(t, config, tickwire.Conditions{}, 2)
	server := network.World()
	if got := game.Bodies.Len(server); got != 11 {
		t.Fatalf("%d walkers, want one more for the second player", got)
	}
	walker := server.Player("bot0").Controlled()
	clients[0].OnFrame(func() { game.Steering.Set(clients[0].Client, plaza.Steer{Turn: 0.5}) })
	network.Step()
	before, _ := game.Bodies.Get(server, walker)
	network.Run(time.Second)
	after, _ := game.Bodies.Get(server, walker)
	if turned := (after.Heading - before.Heading).Wrap(); turned < 0.49 || turned > 0.51 {
		t.Errorf("turned %v in a second, want %v", turned, 0.5)
	}
	clients[0].Close()
	network.Run(time.Second)
	if !server.Alive(walker) || server.Owner(walker) != nil {
		t.Error("the walker did not go on alone")
	}
}
