package machine_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/machine"
	"github.com/tickwire/tickwire/netsim"
)

type Gun uint8

const (
	Ready Gun = iota
	Reloading
)

func (g Gun) String() string { return [...]string{"ready", "reloading"}[g] }

// A reload begins on the player's screen a round trip before the server could say so.
func Example() {
	type Controls struct {
		Reload bool `net:"press"`
	}
	game := tickwire.NewGame("range", tickwire.Config{TickRate: 30})

	var guns *machine.Machine[Gun]
	guns = machine.New(game, machine.Rules[Gun]{States: map[Gun]machine.State[Gun]{
		Ready: {},
		Reloading: {Step: func(t *tickwire.Tick, e tickwire.Entity, ticks int64) {
			if ticks >= 20 {
				guns.Go(t, e, Ready)
			}
		}},
	}})
	controls := tickwire.OnInput(game, func(t *tickwire.Tick, e tickwire.Entity, in Controls) {
		if in.Reload {
			guns.Go(t, e, Reloading)
		}
	})
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { p.Control(t.World.Spawn(guns.With(Ready))) })

	network, err := netsim.New(game, netsim.Options{Conditions: tickwire.Conditions{RTT: 200 * time.Millisecond}})
	if err != nil {
		log.Fatal(err)
	}
	client, err := network.Join("ann")
	if err != nil {
		log.Fatal(err)
	}
	guns.OnDisplay(client.Client, func(e tickwire.Entity, state Gun) {
		fmt.Printf("show %v; the server agrees: %v\n", state, guns.In(network.World(), e, state))
	}, nil)

	network.Run(2 * time.Second)
	controls.Set(client.Client, Controls{Reload: true})
	network.Run(2 * time.Second)
	fmt.Println("corrections:", client.Stats().Corrections)
	// Output:
	// show ready; the server agrees: true
	// show reloading; the server agrees: false
	// show ready; the server agrees: false
	// corrections: 0
}
