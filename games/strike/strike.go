// Package strike is a round-based tactical shooter at 64 ticks a second: five
// against five, with an economy, a bomb and grenades.
//
// This package is what it takes to host the game. The rules are in internal/rules and the
// bots in internal/bot, and both use only the engine's public API. docs/strike.md is the manual.
package strike

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/bot"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
)

// MaxPlayers is the seats of a match.
const MaxPlayers = rules.MaxPlayers

// Game is strike's declarations.
type Game struct {
	*tickwire.Game
	rules *rules.Game
	skill bot.Skill
}

// New declares strike, with the default settings.
func New() *Game {
	r := rules.New()
	return &Game{Game: r.Game, rules: r}
}

// Bot returns a function that plays one frame for a client. The bot buys, fights, plants and defuses.
func (g *Game) Bot(c *tickwire.Client, seed uint64) (frame func()) {
	return bot.New(g.rules, g.skill)(c, seed)
}
