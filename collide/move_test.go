package collide_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

func TestPredictedSlideIsNeverCorrected(t *testing.T) {
	var tiles []geom.Solid
	for x := float32(-2); x < 12; x++ {
		tiles = append(tiles, rect(x, 1, x+1, 2))
	}
	r := newRig(t, tiles...)
	controls := r.steer()
	r.start(slow)
	// Neither its place nor its angle is one that the wire can hold.
	wall := r.spawn(xy(8.00317, -3.00123), collide.Collider{Shape: geom.Box(xy(1, 30))}, r.facings.With(Facing{0.10007}))
	player := r.spawn(xy(0, 0), ball(0.5))
	c := r.join("ann", player)
	corrected := corrections(c)

	controls.Set(c.Client, Controls{Move: xy(1, 1)})
	r.Run(time.Second)
	if b := r.body(player); !near(b.Pos.Y, 0.47, grid) || b.Pos.X < 4 || b.Vel != xy(b.Vel.X, 0) || b.Vel.X < 4.9 {
		t.Errorf("along the tiles it is %+v", b)
	}
	controls.Set(c.Client, Controls{Move: xy(1, -1)})
	r.Run(2 * time.Second)
	solid, _ := r.space.Solid(r.w.View(), player)
	if hit, _ := r.space.Sweep(r.w.View(), solid, xy(0.05, 0), collide.Filter{Self: player}); hit.Entity != wall || hit.Depth > 0 || solid.At.Y > -7 {
		t.Errorf("at %v it is not sliding along the entity: %+v", solid.At, hit)
	}
	if c.World().Role(player) != tickwire.Predicted || c.World().Role(wall) != tickwire.Replica || corrected() != 0 {
		t.Errorf("a %v player had %d corrections along a %v wall", c.World().Role(player), corrected(), c.World().Role(wall))
	}
}

func TestBodiesThatAllPredictCollideAlike(t *testing.T) {
	r := newRig(t, rect(-5, -5, -4, 5), rect(4, -5, 5, 5), rect(-5, -5, 5, -4), rect(-5, 4, 5, 5))
	var a, b tickwire.Entity
	meetings := 0
	r.game.OnStep(func(t *tickwire.Tick) {
		for e, body := range r.bodies.EditAll(t.World) {
			before := body.Vel
			body.Pos, body.Vel, _ = r.space.Move(t, e, body.Pos, body.Vel, collide.Mover{Bounce: 1})
			if inside := max(body.Pos.X, -body.Pos.X, body.Pos.Y, -body.Pos.Y) < 2.9; inside && t.World.IsServer() && before != body.Vel {
				meetings++
			}
		}
	})
	r.start(slow)
	b, a = r.spawn(xy(2, 0.3), ball(1), tickwire.PredictedByAll), r.spawn(xy(-2, 0), ball(1), tickwire.PredictedByAll)
	ann, bob := r.join("ann", r.w.Spawn()), r.join("bob", r.w.Spawn())
	r.bodies.Edit(r.w, a).Vel, r.bodies.Edit(r.w, b).Vel = xy(7, 1), xy(-5, 0)
	r.Run(time.Second)
	ofAnn, ofBob := corrections(ann), corrections(bob)
	meetings = 0
	for range 640 {
		if r.Step(); r.body(a).Pos.Dist(r.body(b).Pos) < 2 {
			t.Fatalf("they overlap, at %v and %v", r.body(a).Pos, r.body(b).Pos)
		}
	}
	if meetings < 3 || ofAnn() != 0 || ofBob() != 0 || ann.World().Role(a) != tickwire.Predicted {
		t.Errorf("%d meetings gave %d and %d corrections", meetings, ofAnn(), ofBob())
	}
}

var (
	floor  = block(-50, -1, -50, 50, 0, 50)
	person = geom.Capsule(1.8, 0.4)
	crate  = geom.Box(geom.V3(0.8, 1.8, 0.8))
)

// walker is a body under gravity whose position is rounded after each step, as a predicted one's is.
type walker struct {
	*rig
	Body
	e        tickwire.Entity
	how      collide.Mover
	airborne int
}

func newWalker(t *testing.T, shape geom.Shape, step float32, solids ...geom.Solid) *walker {
	k := &walker{rig: newRig(t, append(solids, floor)...).start(tickwire.Conditions{}), how: collide.Mover{Up: up, Step: step}}
	k.Pos = xy(0, 0.925)
	k.e = k.spawn(k.Pos, collide.Collider{Shape: shape})
	return k
}

func (k *walker) walk(velocity geom.Vec3, ticks int) {
	k.Helper()
	for range ticks {
		velocity.Y = k.Vel.Y - 20.0/64
		k.Pos, k.Vel, k.Ground = k.space.Move(k.tick(), k.e, k.Pos, velocity, k.how)
		if k.Body = k.bodies.Quantize(k.Body); !k.Ground {
			k.airborne++
		}
		solid, _ := k.space.Solid(k.w.View(), k.e)
		solid.At = k.Pos
		for hit := range k.space.Overlaps(k.w.View(), solid, collide.Filter{Self: k.e}) {
			k.Fatalf("at %v it is in %+v", k.Pos, hit)
		}
	}
}

// sole returns how high it stands.
func (k *walker) sole() float32 { return k.Pos.Y - 0.925 }

func stairs(count int, riser, tread float32) (steps []geom.Solid) {
	for i := range count {
		steps = append(steps, block(1+float32(i)*tread, float32(i)*riser, -50, 50, float32(i+1)*riser, 50))
	}
	return steps
}

func TestStairsAreWalkedBothWays(t *testing.T) {
	for name, shape := range map[string]geom.Shape{"capsule": person, "box": crate, "thin": geom.Capsule(1.8, 0.25)} {
		for _, size := range [][2]float32{{0.18, 0.28}, {0.3, 0.5}, {0.3, 0.3}, {0.05, 1}} {
			for _, velocity := range []geom.Vec3{{X: 0.5}, {X: 5}, {X: 3, Z: 4}, {X: 10}} {
				t.Run(fmt.Sprint(name, size, velocity), func(t *testing.T) {
					k := newWalker(t, shape, 0.3, stairs(5, size[0], size[1])...)
					k.how.Skin = 0.025
					ticks := int(64 * 7 / velocity.X)
					if k.walk(velocity, ticks); !near(k.sole(), 5*size[0], grid) || k.Pos.X < 6.5 || k.airborne > 0 {
						t.Fatalf("going up it got to %v, with %d ticks in the air", k.Pos, k.airborne)
					}
					if k.walk(velocity.Scale(-1), ticks); !near(k.sole(), 0, grid) || k.airborne > 0 {
						t.Errorf("going down it got to %v, with %d ticks in the air", k.Pos, k.airborne)
					}
				})
			}
		}
	}
}

func TestWalkerRestsAnywhereOnStairs(t *testing.T) {
	k := newWalker(t, person, 0.3, stairs(4, 0.25, 0.6)...)
	for k.sole() < 0.99 {
		k.walk(xy(1, 0), 1)
		k.walk(xy(0, 0), 2)
		rest := k.Body
		if k.walk(xy(0, 0), 20); k.Body != rest || !rest.Ground || k.Pos.X > 5 {
			t.Fatalf("it went from %+v to %+v", rest, k.Body)
		}
	}
}

func ramp(degrees float64) geom.Solid {
	turn := geom.AxisAngle(geom.V3(0, 0, 1), geom.Angle(degrees*math.Pi/180))
	return geom.Solid{Shape: geom.Box(geom.V3(40, 2, 40)), At: xy(1, 0).Add(turn.Rotate(xy(0, -1))), Turn: turn}
}

func TestWalkerClimbsNothingElse(t *testing.T) {
	for name, solids := range map[string][]geom.Solid{
		"a high ledge":     stairs(1, 0.33, 0),
		"a wall of blocks": stairs(20, 0.1, 0),
		"a steep ramp":     {ramp(50)},
		"a boulder":        {{Shape: geom.Capsule(100, 0.5), At: xy(2, 0.5), Turn: geom.AxisAngle(xy(1, 0), math.Pi/2)}},
		"a low gap":        append(stairs(1, 0.25, 0), block(1, 1.95, -50, 50, 3, 50)),
	} {
		for _, shape := range []geom.Shape{person, crate} {
			for _, velocity := range []geom.Vec3{{X: 1}, {X: 5, Z: 2}, {X: 30}} {
				k := newWalker(t, shape, 0.3, solids...)
				if k.walk(velocity, 200); k.sole() > 0.2 || k.Pos.X > 1.5 || k.airborne > 0 {
					t.Errorf("%v at %v on %s got to %v, with %d ticks in the air", shape, velocity, name, k.Pos, k.airborne)
				}
			}
		}
	}
	k := newWalker(t, person, 0, stairs(1, 0.25, 0)...)
	if k.walk(xy(5, 0), 64); !near(k.sole(), 0, grid) {
		t.Errorf("with no Step it got to %v", k.Pos)
	}
}

func TestWalkerTakesRampsDoorsAndJumps(t *testing.T) {
	k := newWalker(t, person, 0.3, ramp(30))
	if k.walk(xy(4, 0), 64); !near(k.Pos.X, 4, 0.05) || k.sole() < 1.6 || k.airborne > 0 {
		t.Errorf("up a ramp it got to %v, with %d ticks in the air", k.Pos, k.airborne)
	}
	k = newWalker(t, person, 0.3, block(1, 1.9, -5, 2, 3, 5), block(-5, 0, 0.5, 5, 3, 1))
	if k.walk(geom.V3(1, 0, 1), 200); k.Pos.X < 3 {
		t.Errorf("along a wall and under a lintel it got to %v", k.Pos)
	}
	k = newWalker(t, person, 0.3, block(1, 0, -5, 3, 1, 5))
	k.Vel.Y = 7
	if k.walk(xy(2, 0), 1); k.Ground {
		t.Error("it is grounded as it jumps")
	}
	if k.walk(xy(2, 0), 63); !near(k.sole(), 1, grid) || !k.Ground || k.Vel.Y != 0 {
		t.Errorf("after a jump at a crate it is %+v", k.Body)
	}
	k.airborne = 0
	if k.walk(xy(2, 0), 100); !near(k.sole(), 0, grid) || k.airborne < 10 {
		t.Errorf("off the crate it got to %v, with %d ticks in the air", k.Pos, k.airborne)
	}
}

func TestWalkerAmongRubbleStaysOutsideAndComesToRest(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20 {
		var rubble []geom.Solid
		for range 60 {
			at := somewhere(random, 14)
			if at.Y = 0; at.Len() > 2.5 {
				turn := geom.AxisAngle(up.Add(somewhere(random, float32(random.IntN(3)))), geom.Angle(6*random.Float32()))
				rubble = append(rubble, geom.Solid{Shape: geom.Box(geom.V3(2, 1.5*random.Float32(), 1)), At: at, Turn: turn})
			}
		}
		k := newWalker(t, person, 0.3, rubble...)
		for range 20 {
			k.walk(somewhere(random, 12).Sub(k.Pos.Scale(0.5)), 30)
			k.walk(geom.Vec3{}, 64)
			rest := k.Body
			if k.walk(geom.Vec3{}, 8); k.Body != rest || !k.Ground {
				t.Fatalf("it went from %+v to %+v", rest, k.Body)
			}
		}
	}
}

func TestPredictedWalkerIsNeverCorrected(t *testing.T) {
	r := newRig(t, append(stairs(8, 0.2, 0.3), floor)...)
	controls := tickwire.OnInput(r.game, func(t *tickwire.Tick, e tickwire.Entity, in Controls) {
		b := r.bodies.Edit(t.World, e)
		if b.Vel = in.Move.Scale(4).Add(xy(0, b.Vel.Y-20*t.Dt)); in.Fire && b.Ground {
			b.Vel.Y = 6
		}
		b.Pos, b.Vel, b.Ground = r.space.Move(t, e, b.Pos, b.Vel, collide.Mover{Up: up, Step: 0.3})
	})
	r.start(slow)
	player := r.spawn(xy(0, 2), collide.Collider{Shape: person})
	c := r.join("ann", player)
	corrected, highest := corrections(c), float32(0)
	for i := range 640 {
		controls.Set(c.Client, Controls{Move: geom.V3(1-float32(i/80%2*2), 0, 0.3), Fire: i%150 == 149})
		r.Step()
		highest = max(highest, r.body(player).Pos.Y)
	}
	if corrected() != 0 || highest < 2.5 {
		t.Errorf("it rose to %v with %d corrections", highest, corrected())
	}
}

func TestBounce(t *testing.T) {
	r := newRig(t, floor).start(tickwire.Conditions{})
	e := r.spawn(xy(0, 0), ball(0.1))
	at, velocity, _ := r.space.Move(r.tick(), e, xy(0, 0.2), xy(3, -60), collide.Mover{Bounce: 0.5})
	if at.Y < 0.1 || velocity != xy(3, 30) {
		t.Errorf("it is at %v, going %v", at, velocity)
	}
}

func TestWhatBlocksAMover(t *testing.T) {
	r := newRig(t, rect(10, -5, 11, 5)).start(tickwire.Conditions{})
	e := r.spawn(xy(0, 0), ball(0.5))
	r.spawn(xy(0.5, 0), ball(0.5), tickwire.ChildOf(e))
	r.spawn(xy(2, 0), zone(1, 1))
	r.spawn(xy(3, 0), ball(0.5), tickwire.Zone(1))
	other := r.spawn(xy(5, 0), collide.Collider{Shape: geom.Sphere(0.5), Layers: 2})
	for want, how := range map[float32]collide.Mover{
		3.9: {Skin: 0.1},
		9.4: {Skin: 0.1, Layers: collide.Default},
		9.3: {Skin: 0.2, Skip: func(e tickwire.Entity) bool { return e == other }},
		20:  {Layers: 4},
	} {
		if at, _, _ := r.space.Move2D(r.tick(), e, geom.Vec2{}, geom.V2(20*64, 0), how); !near(at.X, want, 0.001) {
			t.Errorf("it got to %v, want %v", at, want)
		}
	}
}

func TestChildMovesInItsParentsFrame(t *testing.T) {
	r := newRig(t, rect(0, 13, 20, 14)).start(tickwire.Conditions{})
	ship := r.w.Spawn(r.bodies.With(Body{Pos: xy(10, 10)}), r.facings.With(Facing{math.Pi / 2}))
	e := r.spawn(xy(1, 0), ball(0.5), tickwire.ChildOf(ship))
	at, velocity, _ := r.space.Move(r.tick(), e, xy(1, 0), xy(640, 64), collide.Mover{Skin: 0.1})
	if at.Dist(xy(2.4, 1)) > 0.01 || velocity.Dist(xy(0, 64)) > 0.5 {
		t.Errorf("it is at %v, going %v", at, velocity)
	}
}

func TestBuriedMoverComesOutIntoTheOpen(t *testing.T) {
	r := newRig(t, rect(-5, -50, 6, 50), rect(-7, -50, -5, 50)).start(tickwire.Conditions{})
	e := r.spawn(xy(0, 0), ball(0.5))
	at, _, _ := r.space.Move(r.tick(), e, xy(0, 0), xy(0, 0), collide.Mover{})
	for hit := range r.space.Overlaps(r.w.View(), geom.Solid{Shape: geom.Sphere(0.5), At: at}, collide.Filter{Self: e}) {
		t.Errorf("at %v it is in solid %d", at, hit.Index)
	}
}

func TestBadMoves(t *testing.T) {
	r := newRig(t, rect(1, -5, 2, 5)).start(tickwire.Conditions{})
	dead := r.spawn(xy(0, 0), ball(0.5))
	r.w.Despawn(dead)
	for _, e := range []tickwire.Entity{none, dead, r.w.Spawn(), r.spawn(xy(0, 9), ball(nan))} {
		if at, velocity, _ := r.space.Move(r.tick(), e, xy(0, 0), xy(320, 0), collide.Mover{}); at != xy(5, 0) || velocity != xy(320, 0) {
			t.Errorf("%v has no shape, and is at %v, going %v", e, at, velocity)
		}
	}
	point := r.spawn(xy(0, 9), ball(-1))
	if at, _, _ := r.space.Move(r.tick(), point, xy(0, 0), xy(320, 0), collide.Mover{}); at.X >= 1 || at.X < 0.999 {
		t.Errorf("a point got to %v", at)
	}
	e := r.spawn(xy(0, 0), ball(0.5))
	for _, bad := range []float32{nan, inf} {
		if at, velocity, _ := r.space.Move(r.tick(), e, xy(0, 0), xy(bad, 1), collide.Mover{}); at != xy(0, 0) || velocity != at {
			t.Errorf("a velocity of %v left it at %v, going %v", bad, at, velocity)
		}
		if at, velocity, _ := r.space.Move(r.tick(), e, xy(bad, 3), xy(1, 1), collide.Mover{}); at.Y != 3 || velocity != xy(0, 0) {
			t.Errorf("a position of %v left it at %v, going %v", bad, at, velocity)
		}
	}
	for _, bad := range []float32{nan, inf, -1} {
		for _, way := range []geom.Vec3{up, xy(bad, 0)} {
			how := collide.Mover{Skin: bad, Bounce: bad, Up: way, Slope: geom.Angle(bad), Step: bad}
			if at, velocity, _ := r.space.Move(r.tick(), e, xy(0, 0), xy(320, 0), how); !near(at.X, 0.47, 0.01) || !near(velocity.X, 0, 320) {
				t.Errorf("%+v left it at %v, going %v", how, at, velocity)
			}
		}
	}
	if at, _, _ := r.space.Move(r.tick(), e, xy(0, 0), xy(3e38, 0), collide.Mover{}); !near(at.X, 0.47, 0.01) {
		t.Errorf("the greatest speed took it to %v", at)
	}
}
