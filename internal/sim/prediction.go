package sim

import (
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// The rules here run on both sides. The server's own meddling, in server.go,
// keeps proving the clients wrong.

type steer struct {
	X, Y int8
	Aim  geom.Angle
	Fire bool `net:"press"`
	Warp bool `net:"press"`
	Mark tickwire.Entity
}

// gun is on what a player controls.
type gun struct {
	Heat   float32   `net:"range=0..10,bits=10,smooth"`
	Aim    geom.Quat `net:"smooth"`
	Ammo   uint8     `net:"to=owner"`
	Recent []float32 `net:"max=3,range=-4..4,bits=8"`
	Last   tickwire.Entity
}

// hot comes and goes with a gun's heat.
type hot struct{ Since uint8 }

type bullet struct {
	Pos     geom.Vec3 `net:"range=-200..300,bits=16,position,smooth"`
	Vel     geom.Vec3 `net:"range=-40..40,bits=10"`
	Life    uint8
	Shooter tickwire.Entity
}

type shot struct{ Luck uint16 }

// diaryOfTicks is a client's own, and rolls back.
type diaryOfTicks struct{ ticks []int64 }

// deed identifies an action.
type deed struct {
	entity tickwire.Entity
	tick   int64
}

// rules is the part of a game that clients predict.
type rules struct {
	steering  *tickwire.Input[steer]
	guns      *tickwire.Store[gun]
	hots      *tickwire.Store[hot]
	bullets   *tickwire.Store[bullet]
	journals  *tickwire.Store[diaryOfTicks]
	shots     *tickwire.Actions[shot]
	bulletish *tickwire.Kind
	// fired has the server's shots.
	fired map[deed]shot
}

func (g *game) declareRules() {
	g.guns, g.hots, g.bullets = tickwire.Component[gun](g.Game), tickwire.Component[hot](g.Game), tickwire.Component[bullet](g.Game)
	g.journals, g.shots, g.fired = tickwire.Rewindable[diaryOfTicks](g.Game), tickwire.Action[shot](g.Game), map[deed]shot{}
	g.bulletish = g.Kind("bullet")
	g.steering = tickwire.OnInput(g.Game, g.drive)
	if g.random.IntN(2) == 0 {
		tickwire.Broadcast(g.steering)
	}
	if g.random.IntN(2) == 0 {
		g.steering.OnMissing(func(last steer, age int) (steer, bool) { return steer{X: last.X / 2, Aim: last.Aim + 0.01}, age < 20 })
	}
	g.OnStep(g.cool)
	g.OnStep(g.fly)
	g.System(tickwire.InPrediction, 0, g.keepDiary)
}

func (g *game) drive(t *tickwire.Tick, e tickwire.Entity, in steer) {
	w := t.World
	if b := g.bodies.Edit(w, e); b != nil {
		if b.velocity = geom.V3(in.X, in.Y, 0).Scale(0.1); in.Warp {
			b.Pos = g.place(t.Rand(e))
			w.Teleport(e)
		}
	}
	weapon := g.guns.Edit(w, e)
	if weapon == nil {
		return
	}
	if weapon.Aim = geom.AxisAngle(geom.V3(1, 2, 3), in.Aim); !in.Fire || g.hots.Has(w, e) {
		return
	}
	weapon.Heat, weapon.Ammo = min(weapon.Heat+3, 10), weapon.Ammo-1
	weapon.Recent = append(weapon.Recent[max(len(weapon.Recent)-2, 0):], float32(in.Aim.Wrap()))
	weapon.Last = g.shoot(t, e, in.Aim.Dir().Vec3().Scale(20), 3+uint8(t.Rand(e).IntN(12)))
	fired := shot{uint16(t.Rand(e).Uint32())}
	if g.shots.Do(t, e, fired); w.IsServer() {
		g.fired[deed{e, t.Number}] = fired
	}
	g.checkNear(t.ViewOf(e), g.place(t.Rand(e)))
}

func (g *game) shoot(t *tickwire.Tick, from tickwire.Entity, velocity geom.Vec3, life uint8) tickwire.Entity {
	at, _ := t.World.Position(from)
	return t.World.Spawn(g.bulletish, tickwire.SpawnedBy(from), g.bullets.With(bullet{inBounds(at), velocity, life, from}))
}

func inBounds(at geom.Vec3) geom.Vec3 {
	return geom.V3(min(max(at.X, -200), 300), min(max(at.Y, -200), 300), min(max(at.Z, -200), 300))
}

func (g *game) cool(t *tickwire.Tick) {
	w := t.World
	for e, weapon := range g.guns.All(w) {
		if weapon.Heat == 0 {
			continue
		}
		g.guns.Edit(w, e).Heat = max(weapon.Heat-0.4, 0)
		if weapon.Heat < 2 {
			g.hots.Remove(w, e)
		} else if weapon.Heat > 5 && !g.hots.Has(w, e) {
			g.hots.Set(w, e, hot{uint8(t.Number)})
		}
	}
}

// fly moves bullets. Some stick to their shooter for a while, and some shed a child.
func (g *game) fly(t *tickwire.Tick) {
	w := t.World
	for e, b := range g.bullets.EditAll(w) {
		b.Pos = inBounds(b.Pos.Add(b.Vel.Scale(t.Dt)))
		switch b.Life--; {
		case b.Life == 0:
			w.Despawn(e)
		case b.Life == 12:
			w.Set(g.shoot(t, e, geom.Vec3{}, 11), tickwire.ChildOf(e))
		case b.Life == 9 && w.Alive(b.Shooter):
			w.Set(e, tickwire.ChildOf(b.Shooter))
		case b.Life == 4:
			w.Set(e, tickwire.ChildOf(tickwire.Entity{}))
		}
	}
}

// keepDiary checks that a rollback takes back each tick that is run again, and that no confirmed one is.
func (g *game) keepDiary(t *tickwire.Tick) {
	for _, d := range g.journals.EditAll(t.World) {
		if n := len(d.ticks); n > 0 && (d.ticks[n-1] >= t.Number || !slices.IsSorted(d.ticks)) {
			g.fail("tick %d was run after %v", t.Number, d.ticks)
		}
		d.ticks = append(d.ticks[:copy(d.ticks, d.ticks[max(len(d.ticks)-2, 0):])], t.Number)
	}
	if t.Number <= t.World.ConfirmedTick() {
		g.fail("tick %d was run with %d confirmed", t.Number, t.World.ConfirmedTick())
	}
}

// checkNear compares a view's index of positions with a look at every entity.
func (g *game) checkNear(v tickwire.View, at geom.Vec3) {
	const radius = side / 3
	found := slices.Collect(v.Near(at, radius))
	for e := range v.World().Entities() {
		if pose, _, placed := v.Pose(e); (placed && pose.Dist(at) <= radius) != slices.Contains(found, e) {
			g.fail("entity %v is at %v, and the search within %v of %v disagrees", e, pose, radius, at)
		}
	}
}

// predictor plays and checks the predicted part of one client.
type predictor struct {
	*game
	client *tickwire.Client
	random *rand.Rand
	last   tickwire.Clock
	// open counts the actions that have begun and not ended, and ended has those confirmed.
	open      map[tickwire.Entity]int
	ended     map[deed]bool
	confirmed int64
}

func (g *game) predict(c *tickwire.Client, random *rand.Rand) *predictor {
	p := &predictor{game: g, client: c, random: random, open: map[tickwire.Entity]int{}, ended: map[deed]bool{}}
	c.World().Spawn(g.journals.With(diaryOfTicks{}))
	g.shots.OnClient(c, func(act tickwire.Act[shot]) {
		if act.Stage == tickwire.Begun {
			p.open[act.Entity]++
			return
		}
		if p.open[act.Entity]--; p.open[act.Entity] < 0 {
			g.fail("an action of entity %v was %v without having begun", act.Entity, act.Stage)
		}
		if d := (deed{act.Entity, act.Tick}); act.Stage == tickwire.Confirmed && act.Entity != (tickwire.Entity{}) {
			if fired, known := g.fired[d]; !known || fired != act.Value || p.ended[d] {
				g.fail("the shot of entity %v in tick %d was confirmed twice, or is not the server's", act.Entity, act.Tick)
			}
			p.ended[d] = true
		}
	})
	return p
}

func (p *predictor) frame() {
	c, w, random := p.client, p.client.World(), p.random
	now := c.Clock()
	if w.ConfirmedTick() == 0 { // it has resumed
		p.confirmed = 0
	}
	if now.Predicted < p.last.Predicted || now.Interpolated < p.last.Interpolated || w.ConfirmedTick() < p.confirmed {
		p.fail("the clocks went back from %+v to %+v, or the confirmed tick from %d to %d", p.last, now, p.confirmed, w.ConfirmedTick())
	}
	p.last, p.confirmed = now, w.ConfirmedTick()
	in := p.steering.Get(c)
	in.Aim, in.Fire, in.Warp = (in.Aim + 0.05).Wrap(), random.IntN(8) == 0, random.IntN(100) == 0
	switch roll := random.IntN(400); {
	case roll < 25:
		in.X, in.Y, in.Mark = int8(random.Uint32()), int8(random.Uint32()), pick(random, p.entities...)
	case roll < 28:
		c.SetPrediction(roll != 25)
	case roll < 31:
		c.SetInterpolation(roll != 28)
	case roll < 33:
		c.SetInputDelay(random.IntN(5))
	case roll < 50:
		p.checkNear(w.View(), p.place(random))
	}
	p.steering.Set(c, in)
	for e, b := range p.bullets.AllAt(c.View()) {
		if weapon, _ := p.guns.At(c.View(), b.Shooter); b.Pos != inBounds(b.Pos) || !(weapon.Heat >= 0 && weapon.Heat <= 10) {
			p.fail("entity %v is shown as %+v, and its shooter as %+v", e, b, weapon)
		}
	}
}
