package bridge_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/bridge"
)

func echo[T any](_ *tickwire.Client, value T) (T, error) { return value, nil }

// What happens in a browser is tested in internal/browsertest.
func TestBadExportsAreMistakesOfTheGame(t *testing.T) {
	type Loose struct{ Anything any }
	for want, export := range map[string]func(*tickwire.Game){
		"not a named struct": func(g *tickwire.Game) { bridge.Export(g, "f", echo[int]) },
		"Loose.Anything":     func(g *tickwire.Game) { bridge.Export(g, "f", echo[Loose]) },
		"give it a name":     func(g *tickwire.Game) { bridge.Export(g, "", echo[Spot]) },
		"is nil":             func(g *tickwire.Game) { bridge.Export[Spot, Spot](g, "f", nil) },
		"exported twice": func(g *tickwire.Game) {
			bridge.Export(g, "f", echo[Spot])
			bridge.Export(g, "f", echo[struct{}])
		},
	} {
		game := tickwire.NewGame("test", tickwire.Config{})
		if export(game); game.Err() == nil || !strings.Contains(game.Err().Error(), want) {
			t.Errorf("got %v, want an error with %q", game.Err(), want)
		}
	}
}
