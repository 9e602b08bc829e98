package netsim_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsim"
)

func Example() {
	type Lamp struct{ Lit bool }
	game := tickwire.NewGame("lamps", tickwire.Config{})
	lamps := tickwire.Component[Lamp](game)

	network, err := netsim.New(game, netsim.Options{
		Seed: 1, Conditions: tickwire.Conditions{RTT: 150 * time.Millisecond, Loss: 0.2},
	})
	if err != nil {
		log.Fatal(err)
	}
	client, err := network.Join("ann")
	if err != nil {
		log.Fatal(err)
	}
	lamp := network.World().Spawn(lamps.With(Lamp{Lit: true}))
	fmt.Println(network.Settle(10 * time.Second))
	fmt.Println(lamps.Get(client.World(), lamp))
	// Output:
	// <nil>
	// {true} true
}

func ExampleCheck() {
	type Hand struct {
		Card  uint8 `net:"to=owner"`
		Knock uint8
	}
	type Knock struct{}

	_, err := netsim.Check(netsim.CheckOptions{Runs: 5}, func(uint64) netsim.Scenario {
		game := tickwire.NewGame("cards", tickwire.Config{})
		hands, knocks := tickwire.Component[Hand](game), tickwire.Event[Knock](game, tickwire.Reliable)
		game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn(hands.With(Hand{}))) })
		knocks.Allow(tickwire.Anyone)
		knocks.OnServer(0, func(t *tickwire.Tick, m *tickwire.Message[Knock]) {
			hands.Edit(t.World, m.From.Controlled()).Knock++
		})
		return netsim.Scenario{
			Game: game,
			Play: func(c *tickwire.Client, random *rand.Rand) func() {
				return func() {
					if random.IntN(10) == 0 {
						_ = knocks.Send(c, tickwire.Entity{}, Knock{}) // it may not have joined yet
					}
				}
			},
			Hide: func(w *tickwire.World, spy *tickwire.Player, random *rand.Rand) {
				for e, hand := range hands.EditAll(w) {
					if w.Owner(e) != spy {
						hand.Card = uint8(random.IntN(52))
					}
				}
			},
		}
	})
	fmt.Println(err)
	// Output: <nil>
}
