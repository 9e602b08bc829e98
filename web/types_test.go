package web

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
)

func gameOf[T any]() *tickwire.Game {
	game := tickwire.NewGame("test", tickwire.Config{})
	tickwire.Component[T](game)
	return game
}

func TestTypesAreKeptCurrent(t *testing.T) {
	type Before struct{}
	type After struct{}
	dir := t.TempDir()
	types := filepath.Join(dir, "game.d.ts")
	start := func(game *tickwire.Game) *rig { return open(t, Options{Files: os.DirFS(dir), Game: game}) }
	start(gameOf[Before]())
	contains(t, listing(dir), "game.d.ts", ".tickwire/api.ts")
	start(gameOf[After]())
	if text := string(must(os.ReadFile(types))); text != must(Types(gameOf[After]())) {
		t.Errorf("the file has %s", text)
	}

	age(t, dir)
	if start(gameOf[After]()); time.Since(must(os.Stat(types)).ModTime()) < time.Hour {
		t.Error("it was written again, with no change")
	}

	texts{"game.d.ts": "my own"}.writeTo(t, dir)
	contains(t, start(gameOf[After]()).logged(), "game.d.ts was not generated")
	contains(t, string(must(os.ReadFile(types))), "my own")
}

func TestTypesOfAMistakenGame(t *testing.T) {
	type Broken struct{ Pointer *int }
	for want, game := range map[string]*tickwire.Game{"nil": nil, "Broken.Pointer": gameOf[Broken]()} {
		_, err := Types(game)
		contains(t, fmt.Sprint(err), want)
	}
}
