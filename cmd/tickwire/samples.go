package main

import (
	"math"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/internal/bots"
)

// sample is a game that the command can host and play.
type sample struct {
	game  *tickwire.Game
	brain bots.Brain
	// company is the most bots that the demo gives it.
	company int
}

func (s sample) period() time.Duration { return time.Second / time.Duration(s.game.TickRate()) }

var samples = map[string]func() sample{
	"plaza": func() sample {
		g := plaza.NewPlayable()
		return sample{g.Game, g.Bot, math.MaxInt}
	},
	"squiggle": func() sample {
		g := squiggle.New()
		return sample{g.Game, g.Bot, 5}
	},
	"dungeon": func() sample {
		g := dungeon.New()
		return sample{g.Game, g.Bot, 2}
	},
}
