package main

import (
	"flag"
	"io"
	"log/slog"
	"maps"
	"math"
	"net"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app"
	compat "github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/games/strike"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/bots"
)

// sample is a game that the command can host and play.
type sample struct {
	app.Game
	// company is the most bots that the demo gives it.
	company int
	// gateway, if set, lets a foreign protocol's clients into the demo, and says where.
	gateway func(server *host.Server, log *slog.Logger) (note string, closer io.Closer, err error)
}

// newSample has a standing room, and lets players create more with some seats.
func newSample(game *tickwire.Game, bot bots.Brain, seats, company int) sample {
	const spectators = 16
	return sample{company: company, Game: app.Game{Game: game, Bot: bot, Inspect: true, Hosting: host.Hosting{
		Main:    host.RoomOptions{Spectators: spectators},
		Created: &host.RoomOptions{Capacity: seats, Spectators: spectators},
	}}}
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
	"strike": newStrike,
	"rtype": func() sample {
		g := rtype.New(rtype.Options{})
		s := newSample(g.Game, g.Bot, 4, 1)
		s.gateway = func(server *host.Server, log *slog.Logger) (string, io.Closer, error) {
			name, _, _ := net.SplitHostPort(server.Addr())
			gateway, err := legacy.Listen(server, g, compat.Options{Addr: net.JoinHostPort(name, "0"), Logger: log})
			if err != nil {
				return "", nil, err
			}
			return "The original R-Type client can join at " + gateway.Addr(), gateway, nil
		}
		return s
	},
}

// newStrike takes no spectators, who could tell a player where the enemy is. Its bots come with the first player.
func newStrike() sample {
	g, match := strike.New(), host.RoomOptions{Transient: true}
	return sample{Game: app.Game{
		Game: g.Game, Bot: g.Bot, Inspect: true, Flags: g.Flags(),
		Hosting: host.Hosting{Main: match, Created: &match, Fill: strike.MaxPlayers, Bot: g.Bot},
	}}
}

// addOwnFlags declares those that only some sample has, and returns the game that they set.
func addOwnFlags(flags *pflag.FlagSet) sample {
	s := newStrike()
	s.Flags.VisitAll(func(f *flag.Flag) { f.Usage = "strike: " + f.Usage })
	flags.AddGoFlagSet(s.Flags)
	return s
}

func sampleNames() []string { return slices.Sorted(maps.Keys(samples)) }
