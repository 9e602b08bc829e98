package collide_test

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// grid is the step of a Body's position.
const grid = 1.0 / 128

type Body struct {
	Pos    geom.Vec3 `net:"range=-256..256,step=0.0078125,position,smooth"`
	Vel    geom.Vec3 `net:"range=-64..64,bits=16"`
	Ground bool
}

type Facing struct {
	Angle geom.Angle `net:"bits=14,rotation,smooth"`
}

type Controls struct {
	Move geom.Vec3 `net:"range=-1..1,bits=8"`
	Aim  geom.Vec3
	Fire bool `net:"press"`
}

var (
	up   = geom.V3(0, 1, 0)
	none tickwire.Entity
	slow = tickwire.Conditions{RTT: 150 * time.Millisecond}
)

// rig is a game at 64 ticks a second, and once started its network.
type rig struct {
	testing.TB
	*netsim.Network
	game    *tickwire.Game
	bodies  *tickwire.Store[Body]
	facings *tickwire.Store[Facing]
	space   *collide.Space
	w       *tickwire.World
}

func newRig(t testing.TB, solids ...geom.Solid) *rig {
	game := tickwire.NewGame("test", tickwire.Config{TickRate: 64})
	return &rig{
		TB: t, game: game, bodies: tickwire.Component[Body](game), facings: tickwire.Component[Facing](game),
		space: collide.New(game, solids...),
	}
}

func (r *rig) start(conditions tickwire.Conditions) *rig {
	r.Helper()
	var err error
	if r.Network, err = netsim.New(r.game, netsim.Options{Seed: 1, Conditions: conditions}); err != nil {
		r.Fatal(err)
	}
	r.w = r.World()
	r.Cleanup(func() {
		if err := r.Err(); err != nil {
			r.Error(err)
		}
	})
	return r
}

// join gives a new player an entity, and waits for their clock to settle.
func (r *rig) join(name string, e tickwire.Entity) *netsim.Client {
	r.Helper()
	c, err := r.Join(name)
	if err != nil || !r.RunUntil(5*time.Second, c.Joined) {
		r.Fatalf("%s did not join: %v", name, err)
	}
	r.w.Player(name).Control(e)
	r.Run(2 * time.Second)
	return c
}

func (r *rig) spawn(at geom.Vec3, c collide.Collider, traits ...tickwire.Trait) tickwire.Entity {
	return r.w.Spawn(append(traits, r.bodies.With(Body{Pos: at}), r.space.Colliders.With(c))...)
}

func (r *rig) body(e tickwire.Entity) Body {
	b, _ := r.bodies.Get(r.w, e)
	return b
}

// tick is for a Move outside any step.
func (r *rig) tick() *tickwire.Tick { return &tickwire.Tick{World: r.w, Dt: 1.0 / 64} }

// steer declares input that moves a body at a speed of 5.
func (r *rig) steer() *tickwire.Input[Controls] {
	return tickwire.OnInput(r.game, func(t *tickwire.Tick, e tickwire.Entity, in Controls) {
		b := r.bodies.Edit(t.World, e)
		b.Pos, b.Vel, _ = r.space.Move(t, e, b.Pos, in.Move.Scale(5), collide.Mover{})
	})
}

// corrections returns how many a client has had since the call.
func corrections(c *netsim.Client) func() uint64 {
	before := c.Stats().Corrections
	return func() uint64 { return c.Stats().Corrections - before }
}

func block(x0, y0, z0, x1, y1, z1 float32) geom.Solid {
	low, high := geom.V3(x0, y0, z0), geom.V3(x1, y1, z1)
	return geom.Solid{Shape: geom.Box(high.Sub(low)), At: low.Lerp(high, 0.5)}
}

func rect(x0, y0, x1, y1 float32) geom.Solid { return block(x0, y0, 0, x1, y1, 0) }

func ball(radius float32) collide.Collider { return collide.Collider{Shape: geom.Sphere(radius)} }

func zone(width, height float32) collide.Collider {
	return collide.Collider{Shape: geom.Box(geom.V3(width, height, 0)), Trigger: true}
}

func xy(x, y float32) geom.Vec3 { return geom.V3(x, y, 0) }

func near(got, want, within float32) bool { return got >= want-within && got <= want+within }
