package clustertest

import (
	"math/rand/v2"

	"github.com/tickwire/tickwire"
)

const sheepPerRoom = 20

type Pawn struct {
	Serial uint32 // random, so that a new pawn cannot pass for an old one
	Steps  uint32
}

type Sheep struct{ X uint16 }

type Walk struct{ Walking bool }

// Runner is who steps the world.
type Runner struct {
	Node string `net:"max=16"`
}

// Count is what the saver raises between saves.
type Count struct{ N int64 }

// pasture is a game in which everything moves in every tick.
type pasture struct {
	*tickwire.Game
	pawns  *tickwire.Store[Pawn]
	walks  *tickwire.Input[Walk]
	runner *tickwire.Value[Runner]
}

func newPasture(node string) *pasture {
	// Unpredicted, so that what a client shows has been to the server.
	g := &pasture{Game: tickwire.NewGame("pasture", tickwire.Config{Prediction: tickwire.Unpredicted})}
	g.pawns, g.runner = tickwire.Component[Pawn](g.Game), tickwire.Global(g.Game, Runner{})
	sheep := tickwire.Component[Sheep](g.Game)
	g.walks = tickwire.OnInput(g.Game, func(t *tickwire.Tick, e tickwire.Entity, in Walk) {
		if in.Walking {
			g.pawns.Edit(t.World, e).Steps++
		}
	})
	g.OnStart(func(w *tickwire.World) {
		for i := range uint16(sheepPerRoom) {
			w.Spawn(sheep.With(Sheep{i}))
		}
	})
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(g.pawns.With(Pawn{Serial: rand.Uint32() | 1})))
	})
	g.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		g.runner.Edit(t.World).Node = node
		for _, s := range sheep.EditAll(t.World) {
			s.X++
		}
	})
	return g
}
