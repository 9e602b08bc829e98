package tickwire_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsim"
)

func TestTheLastBotLeavesJustBeforeAPlayerJoins(t *testing.T) {
	game := tw.NewGame("test", tw.Config{MaxPlayers: 3})
	var log []string
	game.OnJoin(func(_ *tw.Tick, p *tw.Player) { log = append(log, fmt.Sprint("+", p.ID(), " ", p.Bot())) })
	game.OnLeave(func(_ *tw.Tick, p *tw.Player, _ *tw.Disconnect) { log = append(log, "-"+p.ID()) })
	heard := 0
	chatter := game.Command(tw.Unreliable, func(t *tw.Tick, from *tw.Player, _ []byte) {
		if heard++; t.World.Player(from.ID()) == nil {
			log = append(log, "a command from "+from.ID()+", who has left")
		}
	})
	network, err := netsim.New(game, netsim.Options{})
	must(t, err)
	clients := map[string]*netsim.Client{}
	for _, id := range []string{"bot:10", "bot:2", "ann", "bot:3", "bob", "cat", "dan"} {
		c, err := network.Join(id)
		must(t, err)
		c.OnFrame(func() { _ = chatter.Send(c.Client, nil) }) // it fails until they join, and once they have left
		clients[id] = c
		network.Run(time.Second)
	}
	if want := []string{"+bot:10 true", "+bot:2 true", "+ann false", "-bot:10", "+bob false", "-bot:2", "+cat false"}; !slices.Equal(log, want) || heard == 0 {
		t.Errorf("the game heard %q and %d commands, want %q", log, heard, want)
	}
	mentions(t, clients["bot:2"].Err(), "a player has taken the seat")
	mentions(t, clients["bot:3"].Err(), "no seat is empty")
	mentions(t, clients["dan"].Err(), "seats are taken")
}
