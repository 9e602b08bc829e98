package bridge_test

import (
	"fmt"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/web"
)

type Spot struct{ X, Y int8 }

type Verdict struct{ Free bool }

// The page calls it as client.call("canBuild", { X: 3, Y: 4 }).Free.
func ExampleExport() {
	game := tickwire.NewGame("towers", tickwire.Config{})
	towers := tickwire.Component[Spot](game)
	bridge.Export(game, "canBuild", func(c *tickwire.Client, at Spot) (Verdict, error) {
		for _, taken := range towers.All(c.World()) {
			if taken == at {
				return Verdict{}, nil
			}
		}
		return Verdict{Free: true}, nil
	})

	types, err := web.Types(game)
	fmt.Println(strings.Contains(types, "canBuild: { args: Spot; result: Verdict }"), err)
	// Output: true <nil>
}

func ExampleRun() {
	game := tickwire.NewGame("towers", tickwire.Config{})
	// This is the main of a program built for js/wasm.
	bridge.Run(game, func(c *tickwire.Client) {
		c.OnCorrection(func(why tickwire.Correction) { fmt.Println("mispredicted", why.Field) })
	})
}
