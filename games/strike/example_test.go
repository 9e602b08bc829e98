package strike_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire/games/strike"
	"github.com/tickwire/tickwire/netsim"
)

// A bot takes a seat in a match that was set up by flags.
func Example() {
	game := strike.New()
	if err := game.Flags().Parse([]string{"--start-money", "4000", "--skill", "hard"}); err != nil {
		log.Fatal(err)
	}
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
	for e := range client.World().Entities() {
		if seat, ok := client.World().Inspect(e)["Seat"]; ok {
			fmt.Println(seat["Money"])
		}
	}
	// Output: 4000
}
