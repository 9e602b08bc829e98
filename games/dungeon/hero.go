package dungeon

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

const (
	heroRadius = 0.3
	heroSpeed  = 5
	fullHealth = 10
	// hitGuard outlasts a trap's touch, so that one touch is one hit.
	hitGuard  = 24
	knockback = 9
	// pushKept is the share of a push that is left after a tick.
	pushKept = 0.75

	useReach = 1.7
	// slack is added to a reach on the server, which handles a request as it comes, ahead
	// of the input that was made with it.
	slack = 1.3
)

// harmful is the layer of what hurts. It blocks no one.
const harmful = collide.Default << 1

var (
	heroShape = geom.Sphere(heroRadius)
	names     = []string{"Ash", "Bryn", "Cor", "Dara", "Edda", "Finn", "Greer", "Hale", "Isa", "Jory", "Kit", "Lark"}

	errDead   = errors.New("the dead can do nothing")
	errTooFar = errors.New("that is out of reach")
)

func (g *Game) join(t *tickwire.Tick, p *tickwire.Player) { g.embody(t.World, p) }

func (g *Game) embody(w *tickwire.World, p *tickwire.Player) {
	look := g.freeLook(w)
	name := names[int(look)%len(names)]
	if again := int(look) / len(names); again > 0 {
		name = fmt.Sprint(name, " ", again+1)
	}
	e := w.Spawn(g.kinds[hero],
		g.heroes.With(Hero{Pos: spawnPoint(look), Name: name, Look: look}),
		g.space.Colliders.With(collide.Collider{Shape: heroShape, Layers: harmful << 1})) // heroes pass through each other
	p.Control(e)
	g.packOf(w, e)
}

func (g *Game) freeLook(w *tickwire.World) (look uint8) {
	taken := map[uint8]bool{}
	for _, h := range g.heroes.All(w) {
		taken[h.Look] = true
	}
	for taken[look] && look < 255 {
		look++
	}
	return look
}

func spawnPoint(look uint8) geom.Vec2 {
	return spawnTile.centre().Add(geom.Angle(2.4 * float32(look)).Dir().Scale(1.2))
}

// leave saves the items from what is about to be despawned with the player.
func (g *Game) leave(t *tickwire.Tick, p *tickwire.Player, _ *tickwire.Disconnect) {
	w := t.World
	g.sendHome(w, g.packOf(w, p.Controlled()).Items[:])
	for e, c := range g.chests.EditAll(w) {
		if w.Owner(e) == p {
			g.sendHome(w, c.Items[:])
		}
	}
}

// standStill keeps the step running for a silent player, whom traps still hit.
func standStill(last Controls, age int) (Controls, bool) {
	if age > second/4 {
		return Controls{}, true
	}
	return last, true
}

// walk is the whole of what clients predict.
func (g *Game) walk(t *tickwire.Tick, e tickwire.Entity, in Controls) {
	h, v := g.heroes.Edit(t.World, e), g.vitals.Edit(t.World, e)
	if h == nil || v == nil || v.Health == 0 {
		return
	}
	move := in.Move
	if move.Len() > 1 {
		move = move.Normalize()
	}
	if move != (geom.Vec2{}) {
		h.Facing = move.Angle()
	}
	h.Pos, _, _ = g.space.Move2D(t, e, h.Pos, move.Scale(heroSpeed).Add(v.Push), collide.Mover{
		Layers: collide.Default,
		Skip: func(other tickwire.Entity) bool {
			d, ok := g.doors.Get(t.World, other)
			return ok && d.passable(t.Number)
		},
	})
	if v.Push = v.Push.Scale(pushKept); v.Push.Len() < 0.5 {
		v.Push = geom.Vec2{}
	}
	if v.Guard > 0 {
		v.Guard--
	} else if !tileAt(h.Pos).safe() {
		g.suffer(t, e, h.Pos, v)
	}
}

// suffer tests a hero against the traps as their player saw them, so the client predicts each hit.
func (g *Game) suffer(t *tickwire.Tick, e tickwire.Entity, at geom.Vec2, v *Vitals) {
	seen := t.ViewOf(e)
	for touch := range g.space.Overlaps(seen, geom.Solid{Shape: heroShape, At: at.Vec3()}, collide.Filter{Layers: harmful}) {
		if hit, ok := g.harm(seen, touch.Entity); ok {
			v.Health -= min(hit.Damage, v.Health)
			v.Guard, v.Push = hitGuard, touch.Normal.XY().Scale(knockback)
			hit.Fatal = v.Health == 0
			g.hits.Do(t, e, hit)
			return
		}
	}
}

func (g *Game) ifAlive(from *tickwire.Player, _ tickwire.Entity) error {
	if v, _ := g.vitals.Get(from.World(), from.Controlled()); v.Health == 0 {
		return errDead
	}
	return nil
}

// ifInReach is the rule that a living hero is near the target, with no wall between.
func (g *Game) ifInReach(reach float32) tickwire.Rule {
	return func(from *tickwire.Player, target tickwire.Entity) error {
		h, _ := g.heroes.Get(from.World(), from.Controlled())
		if f, ok := g.fixtures.Get(from.World(), target); !ok || !g.reaches(h.Pos, f.Pos, reach) {
			return errTooFar
		}
		return g.ifAlive(from, target)
	}
}

func (g *Game) reaches(from, to geom.Vec2, reach float32) bool {
	if from.Dist(to) > reach {
		return false
	}
	if tileAt(to).ground() == archway && from.Y > to.Y {
		to.Y += 0.6 // its sides hide its middle, but not its mouth
	}
	return !g.space.Blocked(from.Vec3(), to.Vec3())
}
