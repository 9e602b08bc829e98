package scene_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsim"
	"github.com/tickwire/tickwire/scene"
)

func (g *testGame) start(t *testing.T) *tickwire.World {
	t.Helper()
	network, err := netsim.New(g.Game, netsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return network.World()
}

func TestEachWorldGetsItsOwnCopyOfTheLevel(t *testing.T) {
	g := newGame()
	g.OnStart(g.arm)
	data := []byte(yard)
	scene.Use(g.Game, "yard.yaml", data)
	clear(data) // it has been read, once
	g.OnStart(func(w *tickwire.World) {
		if !w.Alive(w.Named("ball")) {
			t.Error("a later hook did not find the level")
		}
	})
	for i := range 3 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			w := g.start(t)
			if got := write(t, w); got != yard {
				t.Errorf("got\n%s", got)
			}
			g.wirings.Edit(w, w.Named("switch")).Others[0] = tickwire.Entity{}
		})
	}
}

func TestABadLevelStopsTheGameWithItsCause(t *testing.T) {
	use := func(old, wrong string) func(*tickwire.Game) {
		return func(g *tickwire.Game) { scene.Use(g, "yard.yaml", []byte(strings.Replace(yard, old, wrong, 1))) }
	}
	for want, declare := range map[string]func(*tickwire.Game){
		"yard.yaml:4: this is not YAML":     use("{Wind", "[Wind"),
		"yard.yaml:16: Body has no field":   use("Solid", "Soild"),
		"has a level already":               func(g *tickwire.Game) { use("", "")(g); use("", "")(g) },
		`from scenes; did you mean "ball"?`: func(g *tickwire.Game) { scene.OmitKinds(g, "balls") },
		`did you mean "Health"?`:            func(g *tickwire.Game) { scene.OmitFields(g, "ball:Body.Helth") },
		"write Body.health as Body.Health":  func(g *tickwire.Game) { scene.OmitFields(g, "Body.health") },
	} {
		g := newGame()
		declare(g.Game)
		if _, err := netsim.New(g.Game, netsim.Options{}); !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(fmt.Sprint(g.Err()), want) {
			t.Errorf("got %v, and %v\nwant %s", err, g.Err(), want)
		}
	}

	g := newGame()
	use("", "")(g.Game)
	g.OnStart(g.arm)
	if _, err := netsim.New(g.Game, netsim.Options{}); !strings.Contains(fmt.Sprint(err), "add constants before") {
		t.Errorf("with the constants added too late, got %v", err)
	}
}

func TestReplaceSwapsTheLevelOnlyForAGoodOne(t *testing.T) {
	for _, hasLevel := range []bool{true, false} {
		g := newGame()
		if g.OnStart(g.arm); hasLevel {
			scene.Use(g.Game, "old.yaml", []byte("{version: 1, entities: [{name: old}]}"))
		}
		if err := scene.Replace(g.Game, "yard.yaml", []byte(yard)); err != nil {
			t.Fatal(err)
		}
		if err := scene.Replace(g.Game, "bad.yaml", []byte("{version: 1, entities: [{kind: bell}]}")); err == nil {
			t.Error("a bad level was taken")
		}
		if got := write(t, g.start(t)); got != yard {
			t.Errorf("got\n%s", got)
		}
	}
	g := newGame()
	if g.start(t); !strings.Contains(fmt.Sprint(scene.Replace(g.Game, "yard.yaml", []byte(yard))), "before serving") {
		t.Error("a running game with no level took one")
	}
}

func TestALevelDoesNotKeepItsGameAlive(t *testing.T) {
	g := newGame()
	g.OnStart(g.arm)
	scene.Use(g.Game, "yard.yaml", []byte(yard))
	g.start(t)
	game := weak.Make(g.Game)
	for i := 0; i < 20 && game.Value() != nil; i++ {
		runtime.GC()
	}
	if game.Value() != nil {
		t.Error("the game was not collected")
	}
}
