package plaza_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/netsim"
)

// A bot joins, and is given a body among the walkers.
func Example() {
	game := plaza.NewPlayable()
	network, err := netsim.New(game.Game, netsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	client, err := network.Join("ann")
	if err != nil {
		log.Fatal(err)
	}
	client.OnFrame(game.Bot(client.Client, 1))
	network.Run(time.Second)
	fmt.Println(game.Visitors.Has(client.World(), client.Controlled()))
	// Output: true
}
