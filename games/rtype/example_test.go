package rtype_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/netsim"
)

// A bot that has a room to itself launches a match.
func ExampleGame_Bot() {
	g := rtype.New(rtype.Options{})
	network, err := netsim.New(g.Game, netsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c, err := network.Join("bot")
	if err != nil {
		log.Fatal(err)
	}
	c.OnFrame(g.Bot(c.Client, 1))
	network.Run(8 * time.Second)

	m := g.Match.Get(c.World())
	fmt.Println(m.Phase == rtype.Playing, m.Stage, m.Score > 0)
	// Output: true 1 true
}
