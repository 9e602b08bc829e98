// Package rules has strike's state and rules, which run on the server and, as wasm, in the browser.
//
//	moving, firing, reloading  predicted in the input handler
//	grenades                   predicted spawns, which fly in the step
//	hits                       judged in the view that the shooter had
//	enemies                    sent only to who could see or hear them, or soon will
//	money, health              sent only to the team
//
// The rules and their numbers follow naxIO's netfox-cs-sample. docs/strike.md is the manual.
package rules

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
)

// second is the tick rate. Durations are counted in ticks.
const second = 64

// MaxPlayers is the seats of a match.
const MaxPlayers = 10

// Game is strike's declarations.
type Game struct {
	*tickwire.Game
	// Settings may be changed until the game is served. Only the server's count.
	Settings Settings

	Match    *tickwire.Value[Match]
	Seats    *tickwire.Store[Seat]
	Bodies   *tickwire.Store[Body]
	Gears    *tickwire.Store[Gear]
	Grenades *tickwire.Store[Grenade]
	Clouds   *tickwire.Store[Cloud]
	Bombs    *tickwire.Store[Bomb]
	Space    *collide.Space

	Controls *tickwire.Input[Controls]
	Buying   *tickwire.Requests[Buy, struct{}]
	Watching *tickwire.Requests[Watch, struct{}]
	Renaming *tickwire.Requests[Rename, struct{}]
	Shots    *tickwire.Actions[Shot]
	Hurts    *tickwire.Events[Hurt]
	Kills    *tickwire.Events[Kill]
	Flashes  *tickwire.Events[Flash]

	careers   *tickwire.Store[career]
	exposures *tickwire.Store[exposure]
}

// New declares strike, with the default settings.
func New() *Game {
	g := &Game{Settings: defaultSettings, Game: tickwire.NewGame("strike", tickwire.Config{
		TickRate: second, MaxPlayers: MaxPlayers, MessageRate: 20, ScopeInterval: 1,
		// This also bounds how far round a corner a client gets to see by claiming to lag.
		MaxRewind: 400 * time.Millisecond,
		Smoothing: 100 * time.Millisecond,
	})}
	g.Space = collide.New(g.Game, solids()...)
	g.Match = tickwire.Global(g.Game, Match{})
	g.Seats = tickwire.Component[Seat](g.Game)
	g.Bodies = tickwire.Component[Body](g.Game)
	g.Gears = tickwire.Component[Gear](g.Game)
	g.Grenades = tickwire.Component[Grenade](g.Game)
	g.Clouds = tickwire.Component[Cloud](g.Game)
	g.Bombs = tickwire.Component[Bomb](g.Game)
	g.careers = tickwire.Saved[career](g.Game)
	g.exposures = tickwire.Saved[exposure](g.Game)

	g.Shots = tickwire.Action[Shot](g.Game)
	g.Hurts = tickwire.Event[Hurt](g.Game, tickwire.Reliable)
	g.Kills = tickwire.Event[Kill](g.Game, tickwire.Ordered)
	g.Flashes = tickwire.Event[Flash](g.Game, tickwire.Reliable)
	g.Buying = order(g, g.buy)
	g.Watching = order(g, g.watch)
	g.Renaming = order(g, g.rename)
	g.Renaming.Limit(3, 10*time.Second)
	g.declareCalls()

	g.Controls = tickwire.OnInput(g.Game, g.play)
	g.Controls.OnMissing(standStill)
	g.OnStep(g.flyGrenades)

	g.OnJoin(g.join)
	g.OnLeave(g.leave)
	g.System(tickwire.OnServer, 1, g.referee)
	g.Filter(g.mayHave)
	return g
}

// order declares a request whose only answer is yes, or why not.
func order[T any](g *Game, obey func(*tickwire.Tick, fighter, T) error) *tickwire.Requests[T, struct{}] {
	return tickwire.Request(g.Game, tickwire.Anyone, func(t *tickwire.Tick, m *tickwire.Message[T]) (struct{}, error) {
		f, ok := g.fighter(m.From)
		if !ok {
			return struct{}{}, errNoSeat
		}
		return struct{}{}, obey(t, f, m.Value)
	})
}

// referee is all that only the server does in a tick.
func (g *Game) referee(t *tickwire.Tick) {
	var room [MaxPlayers]fighter
	g.clearVacancies(t.World)
	all := g.roster(t, room[:0])
	g.applyHits(t, all)
	g.clearClouds(t)
	g.runMatch(t, all)
	g.chooseViews(t, all)
	g.expose(t, all)
}
