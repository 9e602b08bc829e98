package dungeon_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/netsim"
)

// A bot joins, and is given a hero.
func Example() {
	game := dungeon.New()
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
	fmt.Println(client.World().Kind(client.Controlled()))
	// Output: hero
}
