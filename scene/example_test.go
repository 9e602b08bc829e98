package scene_test

import (
	"fmt"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
	"github.com/tickwire/tickwire/scene"
)

// A game would embed this from a file.
const level = `
version: 1
entities:
  - name: ball
    kind: ball
    Body: {pos: 358 310 220, tint: "#f80"}
`

func Example() {
	game := tickwire.NewGame("yard", tickwire.Config{})
	bodies := tickwire.Component[Body](game)
	ball := game.Kind("ball", bodies.With(Body{Health: 100}))
	scene.Use(game, "level.yaml", []byte(level))

	network, err := netsim.New(game, netsim.Options{})
	if err != nil {
		panic(err)
	}
	w := network.World()
	w.Spawn(ball, tickwire.ChildOf(w.Named("ball")), bodies.With(Body{Pos: geom.V3(0, 0, 5), Health: 50}))
	file, _ := scene.Write(w)
	fmt.Printf("%s", file)

	fmt.Println(scene.Load(w, "more.yaml", []byte("version: 1\nentities:\n  - Body: {helth: 5}")))
	// Output:
	// version: 1
	// game: yard
	// entities:
	//   - name: ball
	//     kind: ball
	//     Body: {Pos: [358, 310, 220], Tint: "#ff8800"}
	//     children:
	//       - kind: ball
	//         Body: {Pos: [0, 0, 5], Health: 50}
	// more.yaml:3: Body has no field "helth"; did you mean "Health"?
}
