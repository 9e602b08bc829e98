package main

import (
	"maps"
	"math"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/bots"
)

// sample is a game that the command can host and play.
type sample struct {
	app.Game
	// company is the most bots that the demo gives it.
	company int
}

// newSample has a standing room, and lets players create more with some seats.
func newSample(game *tickwire.Game, bot bots.Brain, seats, company int) sample {
	const spectators = 16
	return sample{app.Game{Game: game, Bot: bot, Inspect: true, Hosting: host.Hosting{
		Main:    host.RoomOptions{Spectators: spectators},
		Created: &host.RoomOptions{Capacity: seats, Spectators: spectators},
	}}, company}
}

var samples = map[string]func() sample{
	"plaza": func() sample {
		g := plaza.NewPlayable()
		return newSample(g.Game, g.Bot, 100, math.MaxInt)
	},
	"squiggle": func() sample {
		g := squiggle.New()
		return newSample(g.Game, g.Bot, 16, 5)
	},
	"dungeon": func() sample {
		g := dungeon.New()
		return newSample(g.Game, g.Bot, 8, 2)
	},
}

func sampleNames() []string { return slices.Sorted(maps.Keys(samples)) }
