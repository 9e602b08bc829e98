// Package rtype is a side-scrolling shooter for one to four players, with the
// rules of the R-Type clone whose protocol package compat/rtype speaks.
//
// A room holds a lobby and one match at a time. The server steps the whole
// field in the original's arithmetic. A client runs the same step on its own
// ship and shots, and interpolates the rest.
package rtype

import (
	"time"

	"github.com/tickwire/tickwire"
)

const (
	// second is the tick rate: the nearest to the original's 16 ms.
	second = 62
	seats  = 4
)

// Options adjusts New. Only the server's count.
type Options struct {
	// Original selects the original's exact rules, faults included: input has no
	// limit, Endless is Classic, the pod cannot be dropped, and a beam is a missile.
	Original bool
}

// Game is the shooter's declarations.
type Game struct {
	*tickwire.Game
	Match    *tickwire.Value[Match]
	Bodies   *tickwire.Store[Body]
	Ships    *tickwire.Store[Ship]
	Controls *tickwire.Input[Controls]
	Spawns   *tickwire.Events[Spawn]

	Launches      *tickwire.Requests[Launch, struct{}]
	Readies       *tickwire.Requests[Ready, struct{}]
	Introductions *tickwire.Requests[Introduce, struct{}]

	things *tickwire.Store[thing]
}

// New declares the game.
func New(options Options) *Game {
	g := &Game{Game: tickwire.NewGame("rtype", tickwire.Config{
		TickRate: second, MaxPlayers: seats, MessageRate: 20, MaxRewind: -1, Grace: 10 * time.Second,
	})}
	g.Match = tickwire.Global(g.Game, Match{Original: options.Original})
	g.Bodies = tickwire.Component[Body](g.Game)
	g.Ships = tickwire.Component[Ship](g.Game)
	g.things = tickwire.Saved[thing](g.Game)
	g.Spawns = tickwire.Event[Spawn](g.Game, tickwire.Ordered)
	g.Controls = tickwire.OnInput(g.Game, g.steer)
	g.OnStep(g.step)
	g.declareLobby()
	return g
}
