// Package sim makes up games that use every part of the engine, for
// netsim.Check to play. It needs only the public API.
package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsim"
)

// side is the width of the world, which is a few view radii.
const side = 100

// game is one made-up game, for one run.
type game struct {
	*tickwire.Game
	random   *rand.Rand
	failures []error
	rules

	bodies    *tickwire.Store[body]
	stamps    *tickwire.Store[stamp]
	echoes    *tickwire.Store[echo]
	scalars   *tickwire.Store[scalars]
	lists     *tickwire.Store[lists]
	cargo     *tickwire.Store[cargo]
	marks     *tickwire.Store[marker]
	secrets   *tickwire.Store[secrets]
	diaries   *tickwire.Store[diary]
	wishes    *tickwire.Store[wish]
	dials     *tickwire.Store[dials]
	cloaks    *tickwire.Store[struct{}]
	weather   *tickwire.Value[weather]
	recipes   *tickwire.Table[recipe]
	kinds     []*tickwire.Kind
	notices   []notices
	commands  []*tickwire.Command
	questions *tickwire.Requests[question, question]

	entities  []tickwire.Entity
	constants []tickwire.Const[recipe]
	crowd     int
	// pace is how many things happen in a second. Calm lets scope take its shortcuts.
	pace float32
	// depth is the world's extent in Z.
	depth float32
}

// Scenario makes up a game from a seed.
func Scenario(seed uint64) netsim.Scenario {
	g := &game{random: rand.New(rand.NewPCG(seed, 5))}
	g.crowd, g.depth = pick(g.random, 8, 20, 20, 40, 90), pick[float32](g.random, 0, side/2)
	g.pace = pick[float32](g.random, 120, 120, 120, 3)
	rate := pick(g.random, 5, 10, 20, 20, 30, 30, 64)
	g.Game = tickwire.NewGame("sim", tickwire.Config{
		TickRate: rate, SendRate: pick(g.random, rate, rate, rate/2, rate/3),
		Prediction:    pick(g.random, tickwire.PredictedByOwner, tickwire.PredictedByOwner, tickwire.PredictedByAll, tickwire.Unpredicted),
		ViewRadius:    pick[float32](g.random, 0, 25, 40, 40),
		ScopeInterval: 1 + g.random.IntN(5), Bandwidth: pick(g.random, 6<<10, 20<<10, 0, 0),
		Timeout: pick(g.random, 3*time.Second, 10*time.Second), Grace: pick(g.random, -1, 2*time.Second, 0, 0), RequestTimeout: 2 * time.Second,
	})
	g.declareState()
	g.declareMessages()
	g.declareRules()
	if g.random.IntN(2) == 0 {
		g.Filter(func(p *tickwire.Player, e tickwire.Entity) bool { return !g.cloaks.Has(p.World(), e) })
	}
	g.OnStart(g.start)
	g.OnJoin(g.join)
	g.System(tickwire.OnServer, 0, g.step)
	return netsim.Scenario{
		Game: g.Game, Play: g.play, Hide: g.hide,
		Verify: func(*tickwire.World) error { return errors.Join(g.failures...) },
	}
}

func (g *game) fail(format string, args ...any) {
	g.failures = append(g.failures, fmt.Errorf(format, args...))
}

func pick[T any](random *rand.Rand, choices ...T) (choice T) {
	if len(choices) > 0 {
		choice = choices[random.IntN(len(choices))]
	}
	return choice
}
