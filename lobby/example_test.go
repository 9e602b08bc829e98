package lobby_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/lobby"
	"github.com/tickwire/tickwire/netsim"
)

func Example() {
	game := tickwire.NewGame("duel", tickwire.Config{})
	hall := lobby.New(game, lobby.Options{
		MinPlayers: 2,
		OnLaunch: func(t *tickwire.Tick) {
			for p := range t.World.Players() {
				p.Control(t.World.Spawn())
				fmt.Println(p.ID(), "enters the ring")
			}
		},
	})

	network, err := netsim.New(game, netsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"ann", "bob"} {
		c, err := network.Join(name)
		if err != nil {
			log.Fatal(err)
		}
		// Each says that they are ready, and the host launches as soon as it may.
		c.OnFrame(func() {
			state := hall.State(c.World())
			for _, m := range hall.Members(c.World()) {
				switch {
				case m.Player != c.PlayerID() || state.Phase != lobby.Gathering:
				case !m.Ready:
					_ = hall.SetReady(c.Client, true, nil)
				case m.Host && state.Ready >= state.Needed:
					_ = hall.AskLaunch(c.Client, nil)
				}
			}
		})
		network.Run(time.Second)
	}
	fmt.Println("match", hall.State(network.World()).Match)
	// Output:
	// ann enters the ring
	// bob enters the ring
	// match 1
}
