// Package rules is the game itself, which the server and the browser both run.
//
//nolint:revive // the tutorial explains each name
package rules

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const size, speed = 16, 8 // the arena's side, and how far a runner goes in a second

type Runner struct {
	Pos   geom.Vec2 `net:"range=0..16,bits=16,smooth"` // the range must hold the arena
	Score uint16
}
type Coin struct{ Pos geom.Vec2 } // not tagged smooth, so it jumps
type Move struct{ X, Y int8 }

var Game = tickwire.NewGame("coins", tickwire.Config{Prediction: tickwire.PredictedByAll})
var runners = tickwire.Component[Runner](Game)
var coin = tickwire.Global(Game, Coin{Pos: geom.V2(size/2, size/2)})
var moves = tickwire.OnInput(Game, run)

func init() {
	Game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		start := Runner{Pos: geom.V2(1+2*runners.Len(t.World)%size, 2)}
		p.Control(t.World.Spawn(runners.With(start), tickwire.PredictedByOwner))
	})
}

// run is one tick of one runner: on the server, and ahead of it in that player's browser.
func run(t *tickwire.Tick, e tickwire.Entity, in Move) {
	runner := runners.Edit(t.World, e)
	to := runner.Pos.Add(geom.V2(in.X, in.Y).Normalize().Scale(speed * t.Dt))
	runner.Pos = geom.V2(min(max(to.X, 0), size), min(max(to.Y, 0), size))
	if runner.Pos.Dist(coin.Get(t.World).Pos) < 1 {
		runner.Score++
		coin.Edit(t.World).Pos = geom.V2(t.Rand(e).IntN(size), t.Rand(e).IntN(size))
	}
}

// Bot returns one frame's play for a client that runs for the coin.
func Bot(c *tickwire.Client, _ uint64) (frame func()) {
	return func() {
		runner, _ := runners.Get(c.World(), c.Controlled())
		way := coin.Get(c.World()).Pos.Sub(runner.Pos)
		moves.Set(c, Move{X: int8(way.X * 4), Y: int8(way.Y * 4)})
	}
}
