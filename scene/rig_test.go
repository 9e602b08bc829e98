package scene_test

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/scene"
)

type (
	Body struct {
		Pos     geom.Vec3 `net:"range=0..1000,bits=16,position"`
		Heading geom.Angle
		Tint    geom.Color
		Health  uint8 `net:"range=0..100"`
		Solid   bool
		Label   string `net:"max=1200"`
	}
	Wiring struct {
		Target  tickwire.Entity
		Others  []tickwire.Entity
		Grudges map[tickwire.Entity]int64
		Notes   map[string]Slot `net:"key.max=1200,max=8"`
		Slots   [3]Slot
		Delay   time.Duration
		Exact   float64 `net:"-"`
		Cache   int     `net:"-" save:"-"`
	}
	Slot struct {
		Weapon tickwire.Const[Weapon]
		Count  uint64
	}
	Weapon  struct{ Damage uint8 }
	Weather struct {
		Wind float32
		Sun  tickwire.Entity
		Seed uint8 `net:"once"`
	}
	// zone is no struct, and is named like a trait.
	zone string
)

type testGame struct {
	*tickwire.Game
	bodies  *tickwire.Store[Body]
	wirings *tickwire.Store[Wiring]
	zones   *tickwire.Store[zone]
	weapons *tickwire.Table[Weapon]
	weather *tickwire.Value[Weather]
	kinds   []*tickwire.Kind
}

var plainBall = Body{Health: 100, Solid: true, Label: "plain"}

func newGame() *testGame {
	g := &testGame{Game: tickwire.NewGame("yard", tickwire.Config{})}
	g.bodies, g.wirings, g.zones = tickwire.Component[Body](g.Game), tickwire.Component[Wiring](g.Game), tickwire.Saved[zone](g.Game)
	g.weapons, g.weather = tickwire.Constants[Weapon](g.Game), tickwire.Global(g.Game, Weather{Wind: 1})
	g.kinds = []*tickwire.Kind{
		g.Kind("ball", g.bodies.With(plainBall), tickwire.Radius(2)),
		g.Kind("lever", g.wirings.With(Wiring{Slots: [3]Slot{{Count: 1}}}), tickwire.Always, tickwire.Team(3)),
	}
	return g
}

func (g *testGame) arm(w *tickwire.World) {
	for _, name := range []string{"sword", "null"} {
		if _, err := g.weapons.Add(w, name, Weapon{1}); err != nil {
			panic(err)
		}
	}
}

// world returns one that has only constants.
func (g *testGame) world(t testing.TB) *tickwire.World {
	w, err := edit.Scratch(g.Game)
	if err != nil {
		t.Fatal(err)
	}
	g.arm(w)
	return w
}

func (g *testGame) load(t testing.TB, text string) *tickwire.World {
	t.Helper()
	w := g.world(t)
	if err := scene.Load(w, "yard.yaml", []byte(text)); err != nil {
		t.Fatalf("%v\nin\n%.3000s", err, text)
	}
	return w
}

func write(t testing.TB, w *tickwire.World) string {
	t.Helper()
	data, err := scene.Write(w)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// yard is as Write would have it.
const yard = `version: 1
game: yard
world:
  Weather: {Wind: 2.5, Sun: ball}
entities:
  - name: switch
    kind: lever
    team: 0
    visibility: owner-only
    Wiring: {Target: ball, Others: [ball-1, null], Slots: [{}, {Weapon: sword}], Delay: 1.5s}
  - name: ball
    kind: ball
    zone: 4
    priority: 2
    prediction: by-all
    Body: {Pos: [358, 310, 220], Heading: 90deg, Tint: "#ff8800", Solid: false, Label: "é😀"}
    children:
      - id: ball-1
        kind: ball
        holder: switch
        radius: 0.1
        Body: null
        components:
          zone: "007"
`
