package plaza

import (
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/internal/spotlight"
	"github.com/tickwire/tickwire/geom"
)

const (
	// runSpeed is a player's, in units a second.
	runSpeed = 75
	// gate is how far from the middle players arrive, which is near enough to see each other.
	gate = 50
)

// Move is a player's input in the playable plaza. Beyond a length of 1 it goes no faster.
type Move struct {
	Dir geom.Vec2 `net:"range=-1..1,bits=6"`
}

// Visitor marks the body of a player.
type Visitor struct {
	Hue geom.Angle `net:"once,bits=8"`
}

// Square tells clients about the whole plaza, of which they see a part.
type Square struct {
	Side, ViewRadius, ViewMargin, RunSpeed float32
	Walkers, Visitors                      uint16
}

// Playable is the Standard plaza for people. Each has a body of their own
// among the walkers, which they move directly and their client predicts.
type Playable struct {
	*tickwire.Game
	Bodies   *tickwire.Store[Body]
	Visitors *tickwire.Store[Visitor]
	Square   *tickwire.Value[Square]
	Moves    *tickwire.Input[Move]

	visitor *tickwire.Kind
}

// NewPlayable declares the plaza that the demo serves.
func NewPlayable() *Playable {
	config := Standard()
	config.Players = 0
	square := Square{
		Side: config.Side, ViewRadius: config.ViewRadius, ViewMargin: config.ViewRadius / 10,
		RunSpeed: runSpeed, Walkers: uint16(config.Walkers),
	}
	g := &Playable{Game: tickwire.NewGame("plaza", tickwire.Config{
		TickRate: config.TickRate, ViewRadius: square.ViewRadius, ViewMargin: square.ViewMargin,
	})}
	g.Bodies = tickwire.Component[Body](g.Game, tickwire.Tags{
		"Pos": positionTag(config.Side) + ",smooth", "Heading": "bits=8,smooth",
	})
	g.Visitors = tickwire.Component[Visitor](g.Game)
	g.Square = tickwire.Global(g.Game, square)
	g.Moves = tickwire.OnInput(g.Game, g.move)
	g.visitor = g.Kind("visitor")
	spotlight.Add(g.Game, geom.V2(config.Side, config.Side).Scale(0.5))

	walkers := &Game{
		Game: g.Game, Config: config, Bodies: g.Bodies,
		gaits: tickwire.Saved[gait](g.Game), crowds: tickwire.Saved[crowd](g.Game),
	}
	g.OnStart(walkers.populate)
	g.OnJoin(g.join)
	g.System(tickwire.OnServer, 0, walkers.step)
	g.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		g.Square.Edit(t.World).Visitors = uint16(g.Visitors.Len(t.World))
	})
	return g
}

func (g *Playable) join(t *tickwire.Tick, p *tickwire.Player) {
	middle := g.Square.Get(t.World).Side / 2
	hue := geom.Angle(math.Pi * (2*t.Rand(tickwire.Entity{}).Float32() - 1))
	at := geom.V2(middle, middle).Add(hue.Dir().Scale(gate))
	p.Control(t.World.Spawn(g.visitor, g.Bodies.With(Body{Pos: at, Heading: hue, Health: 127}), g.Visitors.With(Visitor{Hue: hue})))
}

// move has a twin in games/site/page/kit/run.ts, which must come to the same result.
func (g *Playable) move(t *tickwire.Tick, e tickwire.Entity, in Move) {
	if in.Dir == (geom.Vec2{}) {
		return
	}
	square, body := g.Square.Get(t.World), g.Bodies.Edit(t.World, e)
	to := body.Pos.Add(in.Dir.Scale(square.RunSpeed * t.Dt / max(1, in.Dir.Len())))
	body.Pos = geom.V2(min(max(to.X, 0), square.Side), min(max(to.Y, 0), square.Side))
	body.Heading = in.Dir.Angle()
}

// Bot returns a function that plays one frame for a client: it strolls from one spot to another.
func (g *Playable) Bot(c *tickwire.Client, seed uint64) (frame func()) {
	random := rand.New(rand.NewPCG(seed, 3))
	pace := 0.2 + 0.2*random.Float32()
	spot := func() geom.Vec2 { return geom.V2(random.Float32(), random.Float32()) }
	goal := spot()
	return func() {
		body, ok := g.Bodies.Get(c.World(), c.Controlled())
		if !ok {
			return
		}
		way := goal.Scale(g.Square.Get(c.World()).Side).Sub(body.Pos)
		if way.Len() < 20 {
			goal = spot()
		}
		g.Moves.Set(c, Move{Dir: way.Normalize().Scale(pace)})
	}
}
