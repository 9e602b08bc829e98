// Package plaza is a square full of walkers. [New] declares the workload of the
// engine's benchmarks, in which clients steer some of them. [NewPlayable]
// declares the same square for people, as the demo serves it.
package plaza

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	// walkSpeed is a walker's, in units a second.
	walkSpeed = 5
	// maxTurn is the quickest that a walker turns, in radians a second.
	maxTurn = 0.5

	// healShare of the walkers get a new health in each tick.
	healShare = 0.01
	// playerInset keeps a player's first view inside the walls.
	playerInset = 180
)

// Body is all that clients know of a walker.
type Body struct {
	Pos     geom.Vec2  `net:"range=0..1000,bits=16,position"`
	Heading geom.Angle `net:"bits=8"`
	Health  uint8      `net:"bits=7"`
}

// Landmark stands outside the walls.
type Landmark struct {
	Pos    geom.Vec2 `net:"position"`
	Health uint8     `net:"bits=7"`
}

// Steer is a player's input.
type Steer struct {
	Turn float32 `net:"range=-0.5..0.5,bits=16"`
}

// gait stays on the server.
type gait struct{ Turn float32 }

// crowd is the server's own state of a world.
type crowd struct {
	Source rand.PCG
	// Walkers are all who move, and Idle those whom a player may take over.
	Walkers, Idle []tickwire.Entity
	Frozen        bool
}

func (c *crowd) random() *rand.Rand { return rand.New(&c.Source) }

// Config sizes a plaza.
type Config struct {
	// Side is the length of a wall.
	Side float32
	// Walkers is how many move, of whom Players can be taken over.
	Walkers, Players int
	// Statues stand still among them, and Landmarks far outside.
	Statues, Landmarks int
	// Whim is the chance that a walker takes a new heading in a tick.
	Whim float64
	// ViewRadius is how far a player sees. At zero they see everyone.
	ViewRadius float32
	TickRate   int
	Seed       uint64
}

// Standard is the plaza that most figures use.
func Standard() Config {
	return Config{Side: 1000, Walkers: 1000, Players: 100, ViewRadius: 180, TickRate: 30}
}

// Game is the plaza's declarations.
type Game struct {
	*tickwire.Game
	Config   Config
	Bodies   *tickwire.Store[Body]
	Steering *tickwire.Input[Steer]

	landmarks *tickwire.Store[Landmark]
	gaits     *tickwire.Store[gait]
	crowds    *tickwire.Store[crowd]
}

// New declares a plaza. Its server and its clients need the same Side.
func New(config Config) *Game {
	g := &Game{Config: config}
	g.Game = tickwire.NewGame("plaza", tickwire.Config{
		TickRate: config.TickRate, ViewRadius: config.ViewRadius,
		Prediction: tickwire.Unpredicted, // a turn is finer than a heading's steps, so it needs full precision
	})
	g.Bodies = tickwire.Component[Body](g.Game, tickwire.Tags{"Pos": positionTag(config.Side)})
	g.landmarks = tickwire.Component[Landmark](g.Game)
	g.gaits = tickwire.Saved[gait](g.Game)
	g.crowds = tickwire.Saved[crowd](g.Game)
	g.Steering = tickwire.OnInput(g.Game, func(t *tickwire.Tick, e tickwire.Entity, in Steer) {
		g.gaits.Edit(t.World, e).Turn = in.Turn
	})
	g.OnStart(g.populate)
	g.OnJoin(g.join)
	g.OnLeave(g.leave)
	g.System(tickwire.OnServer, 0, g.step)
	return g
}

func positionTag(side float32) string { return fmt.Sprintf("range=0..%v,bits=16,position", side) }

func (g *Game) crowd(w *tickwire.World) *crowd {
	for _, c := range g.crowds.EditAll(w) {
		return c
	}
	return nil
}

func (g *Game) populate(w *tickwire.World) {
	c := g.crowds.Edit(w, w.Spawn(g.crowds.With(crowd{}), tickwire.OwnerOnly))
	c.Source.Seed(g.Config.Seed, g.stream(w.Room().ID()))
	for i := range g.Config.Walkers {
		if i < g.Config.Players {
			c.Idle = append(c.Idle, g.addWalker(w, c, playerInset))
		} else {
			g.addWalker(w, c, 0)
		}
	}
	for range g.Config.Statues {
		g.Bodies.Set(w, w.Spawn(), g.randomBody(c, 0))
	}
	for range g.Config.Landmarks {
		at := geom.V2(2+14*c.random().Float32(), 14*c.random().Float32()).Scale(g.Config.Side)
		g.landmarks.Set(w, w.Spawn(), Landmark{Pos: at, Health: c.health()})
	}
}

// stream gives each room but the main one a crowd of its own.
func (g *Game) stream(room string) uint64 {
	if room == "" || room == g.Name() {
		return 1
	}
	return uint64(crc32.ChecksumIEEE([]byte(room)))
}

func (g *Game) addWalker(w *tickwire.World, c *crowd, inset float32) tickwire.Entity {
	e := w.Spawn(g.Bodies.With(g.randomBody(c, inset)), g.gaits.With(gait{maxTurn * (2*c.random().Float32() - 1)}))
	c.Walkers = append(c.Walkers, e)
	return e
}

func (g *Game) randomBody(c *crowd, inset float32) Body {
	inset = min(inset, g.Config.Side/2)
	at := geom.V2(c.random().Float32(), c.random().Float32()).Scale(g.Config.Side - 2*inset)
	return Body{Pos: at.Add(geom.V2(inset, inset)), Heading: c.heading(), Health: c.health()}
}

func (c *crowd) heading() geom.Angle { return geom.Angle(math.Pi * (2*c.random().Float32() - 1)) }
func (c *crowd) health() uint8       { return uint8(c.random().UintN(128)) }

// join hands over a walker, and makes one if all are taken.
func (g *Game) join(t *tickwire.Tick, p *tickwire.Player) {
	c := g.crowd(t.World)
	if len(c.Idle) == 0 {
		c.Idle = append(c.Idle, g.addWalker(t.World, c, playerInset))
	}
	p.Control(c.Idle[len(c.Idle)-1])
	c.Idle = c.Idle[:len(c.Idle)-1]
}

// leave lets the player's walker go on alone.
func (g *Game) leave(t *tickwire.Tick, p *tickwire.Player, _ *tickwire.Disconnect) {
	c, e := g.crowd(t.World), p.Controlled()
	t.World.Set(e, tickwire.OwnedBy(nil))
	c.Idle = append(c.Idle, e)
}

func (g *Game) step(t *tickwire.Tick) {
	w, c := t.World, g.crowd(t.World)
	if c.Frozen {
		return
	}
	for e, gait := range g.gaits.All(w) {
		b := g.Bodies.Edit(w, e)
		if g.Config.Whim > 0 && c.random().Float64() < g.Config.Whim {
			b.Heading = c.heading()
		}
		b.walk(gait.Turn, t.Dt, g.Config.Side)
	}
	for range int(healShare*float64(len(c.Walkers)) + c.random().Float64()) {
		g.Bodies.Edit(w, c.Walkers[c.random().IntN(len(c.Walkers))]).Health = c.health()
	}
}

func (b *Body) walk(turn, dt, side float32) {
	b.Heading = (b.Heading + geom.Angle(turn*dt)).Wrap()
	b.Pos = b.Pos.Add(b.Heading.Dir().Scale(walkSpeed * dt))
	if x := min(max(b.Pos.X, 0), side); x != b.Pos.X {
		b.Pos.X, b.Heading = 2*x-b.Pos.X, math.Pi-b.Heading
	}
	if y := min(max(b.Pos.Y, 0), side); y != b.Pos.Y {
		b.Pos.Y, b.Heading = 2*y-b.Pos.Y, -b.Heading
	}
}

// Freeze stops the server's world, so that clients can be compared with it.
func (g *Game) Freeze(w *tickwire.World) { g.crowd(w).Frozen = true }
