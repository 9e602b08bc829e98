// Package dungeon is a top-down co-op game: get through the traps to the
// treasure, and build more traps on the way. Each thing in it shows one of the
// engine's rules about who sees and who writes.
//
//	blade, wipe-out  hit where the player saw them, and the hit is predicted
//	launcher         any nearby player proposes changes, field by field
//	door             its password is only a saved component, so is never sent
//	altar            events go to those in scope, and its text is state
//	plate, lever     only the server works them; doors move on a tick named ahead
//	chest            items move by request, so none is lost or doubled
//	pack             only its owner has the entity
package dungeon

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/games/internal/spotlight"
	"github.com/tickwire/tickwire/lobby"
)

// second is the tick rate. Durations are counted in ticks.
const second = 30

// Game is the dungeon's declarations.
type Game struct {
	*tickwire.Game
	Controls *tickwire.Input[Controls]

	space     *collide.Space
	party     *lobby.Lobby
	kinds     map[string]*tickwire.Kind
	quest     *tickwire.Value[Quest]
	heroes    *tickwire.Store[Hero]
	vitals    *tickwire.Store[Vitals]
	packs     *tickwire.Store[Pack]
	fixtures  *tickwire.Store[Fixture]
	signs     *tickwire.Store[Sign]
	traps     *tickwire.Store[Trap]
	rotors    *tickwire.Store[Rotor]
	parts     *tickwire.Store[Part]
	launchers *tickwire.Store[Launcher]
	fireballs *tickwire.Store[Fireball]
	doors     *tickwire.Store[Door]
	switches  *tickwire.Store[Switch]
	chests    *tickwire.Store[Chest]

	// These stay on the server, and in its saves.
	passwords *tickwire.Store[password]
	latches   *tickwire.Store[latch]
	drives    *tickwire.Store[drive]
	presets   *tickwire.Store[preset]
	flights   *tickwire.Store[flight]
	graves    *tickwire.Store[grave]

	hits      *tickwire.Actions[Hit]
	blessings *tickwire.Events[Blessing]
	placing   *tickwire.Requests[Place, struct{}]
	removing  *tickwire.Requests[Remove, struct{}]
	using     *tickwire.Requests[Use, struct{}]
	guessing  *tickwire.Requests[Guess, struct{}]
	taking    *tickwire.Requests[Take, struct{}]
	stowing   *tickwire.Requests[Stow, struct{}]
	drinking  *tickwire.Requests[Drink, struct{}]
}

// New declares the dungeon.
func New() *Game {
	g := &Game{Game: tickwire.NewGame("dungeon", tickwire.Config{
		TickRate: second, ViewRadius: 19, MaxPlayers: 64, MessageRate: 30,
		MaxRewind: linger * time.Second / second,
	})}
	g.declareState()
	g.declareMessages()
	g.declareCalls()
	g.declareParty()
	spotlight.Add(g.Game, spawnTile.centre())

	g.Controls = tickwire.OnInput(g.Game, g.walk)
	g.Controls.OnMissing(standStill)
	g.declareLevel()
	g.OnJoin(g.join)
	g.OnLeave(g.leave)
	for _, system := range []func(*tickwire.Tick){
		g.raiseDead, g.expire, g.workSwitches, g.workDoors, g.flyFireballs, g.workTraps, g.renewQuest,
	} {
		g.System(tickwire.OnServer, 0, system)
	}
	return g
}

func (g *Game) declareState() {
	g.space = collide.New(g.Game, walls()...)
	g.quest = tickwire.Global(g.Game, Quest{Round: 1})
	g.heroes = tickwire.Component[Hero](g.Game)
	g.vitals = tickwire.Component[Vitals](g.Game)
	g.packs = tickwire.Component[Pack](g.Game)
	g.fixtures = tickwire.Component[Fixture](g.Game)
	g.signs = tickwire.Component[Sign](g.Game)
	g.traps = tickwire.Component[Trap](g.Game)
	g.rotors = tickwire.Component[Rotor](g.Game)
	g.parts = tickwire.Component[Part](g.Game)
	g.launchers = tickwire.Component[Launcher](g.Game)
	g.fireballs = tickwire.Component[Fireball](g.Game)
	g.doors = tickwire.Component[Door](g.Game)
	g.switches = tickwire.Component[Switch](g.Game)
	g.chests = tickwire.Component[Chest](g.Game)

	g.passwords = tickwire.Saved[password](g.Game)
	g.latches = tickwire.Saved[latch](g.Game)
	g.drives = tickwire.Saved[drive](g.Game)
	g.presets = tickwire.Saved[preset](g.Game)
	g.flights = tickwire.Saved[flight](g.Game)
	g.graves = tickwire.Saved[grave](g.Game)

	g.kinds = map[string]*tickwire.Kind{hero: g.Kind(hero, g.defaults(hero)...)}
	for _, name := range []string{
		blade, wipeout, launcher, door, altar, plate, lever, chest,
		gate, sack, treasure, edge, rod, surfboard, fireball, pack,
	} {
		g.kinds[name] = g.Kind(name, append(g.defaults(name), tickwire.Unpredicted)...) // only the server changes them, whoever owns them
	}
}

func (g *Game) declareMessages() {
	g.hits = tickwire.Action[Hit](g.Game)
	g.blessings = tickwire.Event[Blessing](g.Game, tickwire.Reliable)

	g.placing = order(g, g.ifAlive, g.place)
	g.placing.Limit(8, 4*time.Second)
	g.removing = order(g, g.ifInReach(buildReach+slack), g.remove)
	g.using = order(g, g.ifInReach(useReach+slack), g.use)
	g.using.Limit(8, 4*time.Second)
	g.guessing = order(g, g.ifInReach(useReach+slack), g.guess)
	g.guessing.Limit(guessBurst, guessSpan)
	g.taking = order(g, g.ifInReach(useReach+slack), g.take)
	g.stowing = order(g, g.ifInReach(useReach+slack), g.stow)
	g.drinking = order(g, g.ifAlive, g.drink)

	g.launchers.AllowProposals(g.ifInReach(useReach + slack))
	g.launchers.Validate(g.noteEdit)
}

// order declares a request whose only answer is yes, or why not.
func order[T any](g *Game, rule tickwire.Rule, obey func(*tickwire.Tick, *tickwire.Message[T]) error) *tickwire.Requests[T, struct{}] {
	return tickwire.Request(g.Game, rule, func(t *tickwire.Tick, m *tickwire.Message[T]) (struct{}, error) {
		return struct{}{}, obey(t, m)
	})
}
