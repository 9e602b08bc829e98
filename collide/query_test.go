package collide_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

func somewhere(random *rand.Rand, size float32) geom.Vec3 {
	return geom.V3(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5).Scale(size)
}

func someShape(random *rand.Rand) geom.Shape {
	return geom.Shape{Half: somewhere(random, 4), Radius: random.Float32()}
}

func TestQueriesAgreeWithLookingAtEverything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var solids []geom.Solid
	for range 60 {
		solids = append(solids, geom.Solid{Shape: someShape(random), At: somewhere(random, 30), Turn: geom.AxisAngle(somewhere(random, 1), 1)})
	}
	r := newRig(t, solids...).start(tickwire.Conditions{})
	var entities []tickwire.Entity
	for range 40 {
		parent := r.spawn(somewhere(random, 30), collide.Collider{Shape: someShape(random)}, r.facings.With(Facing{1}))
		entities = append(entities, parent, r.spawn(somewhere(random, 6), collide.Collider{Shape: someShape(random)}, tickwire.ChildOf(parent)))
	}
	v, hits := r.w.View(), 0
	for range 500 {
		r.bodies.Edit(r.w, entities[2*random.IntN(40)]).Pos = somewhere(random, 30)
		all := slices.Clone(solids)
		for _, e := range entities {
			solid, _ := r.space.Solid(v, e)
			all = append(all, solid)
		}
		named := func(hit geom.Hit, i int) collide.Hit {
			if i < len(solids) {
				return collide.Hit{Hit: hit, Index: i}
			}
			return collide.Hit{Hit: hit, Entity: entities[i-len(solids)], Index: -1}
		}
		first := func(test func(geom.Solid) (geom.Hit, bool)) (best collide.Hit, found bool) {
			for i, solid := range all {
				if hit, ok := test(solid); ok && (!found || hit.Fraction < best.Fraction) {
					best, found = named(hit, i), true
				}
			}
			return best, found
		}
		probe, to := geom.Solid{Shape: someShape(random), At: somewhere(random, 30)}, somewhere(random, 30)
		want, found := first(func(s geom.Solid) (geom.Hit, bool) { return s.Ray(probe.At, to) })
		if got, ok := r.space.Ray(v, probe.At, to, collide.Filter{}); got != want || ok != found {
			t.Fatalf("a ray met %v, want %v", got, want)
		}
		if found {
			hits++
		}
		want, found = first(func(s geom.Solid) (geom.Hit, bool) { return probe.Sweep(to, s) })
		if got, ok := r.space.Sweep(v, probe, to, collide.Filter{}); got != want || ok != found {
			t.Fatalf("a sweep met %v, want %v", got, want)
		}
		var overlaps []collide.Hit
		blocked := false
		for i, solid := range all {
			if hit, ok := probe.Penetration(solid); ok {
				overlaps = append(overlaps, named(hit, i))
			}
			_, hit := solid.Ray(probe.At, to)
			blocked = blocked || hit && i < len(solids)
		}
		if got := slices.Collect(r.space.Overlaps(v, probe, collide.Filter{})); !slices.Equal(got, overlaps) {
			t.Fatalf("overlaps are %v, want %v", got, overlaps)
		}
		if r.space.Blocked(probe.At, to) != blocked {
			t.Fatalf("Blocked is not %v", blocked)
		}
	}
	if hits < 100 || hits > 400 {
		t.Errorf("%d of 500 rays hit, which tests too little of one case", hits)
	}
}

func TestTiesGoToTheMapAndThenTheLowestHandle(t *testing.T) {
	wall := rect(4, -1, 6, 1)
	r := newRig(t, rect(9, -1, 10, 1), wall, wall).start(tickwire.Conditions{})
	same := collide.Collider{Shape: wall.Shape, Layers: 2}
	first, second := r.w.Spawn(), r.spawn(wall.At, same)
	r.Step()
	r.w.Set(first, r.bodies.With(Body{Pos: wall.At}), r.space.Colliders.With(same))
	c := r.join("ann", r.w.Spawn())
	for _, v := range []tickwire.View{r.w.View(), c.World().View(), c.View()} {
		if hit, _ := r.space.Ray(v, xy(0, 0), xy(20, 0), collide.Filter{}); hit.Entity != none || hit.Index != 1 {
			t.Errorf("hit %v, want solid 1 of the map", hit)
		}
		if hit, _ := r.space.Ray(v, xy(0, 0), xy(20, 0), collide.Filter{Layers: 2}); hit.Entity != first {
			t.Errorf("hit %v, want %v before %v", hit.Entity, first, second)
		}
	}
}

func TestFilter(t *testing.T) {
	r := newRig(t, rect(20, -1, 21, 1)).start(tickwire.Conditions{})
	shooter := r.spawn(xy(0, 0), ball(0.4))
	arm := r.spawn(xy(1, 0), ball(0.4), tickwire.ChildOf(shooter))
	r.spawn(xy(1, 0), ball(0.4), tickwire.ChildOf(arm))
	r.spawn(xy(3, 0), ball(0.4), tickwire.Zone(7))
	plate := r.spawn(xy(4, 0), zone(1, 1))
	friend := r.spawn(xy(5, 0), ball(0.4))
	ghost := r.spawn(xy(6, 0), collide.Collider{Shape: geom.Sphere(0.4), Layers: 2 | 4})
	skip := func(e tickwire.Entity) bool { return e == friend }
	for name, test := range map[string]struct {
		filter collide.Filter
		want   tickwire.Entity
		found  bool
	}{
		"none":     {collide.Filter{}, shooter, true},
		"self":     {collide.Filter{Self: shooter}, friend, true},
		"skip":     {collide.Filter{Self: shooter, Skip: skip}, ghost, true},
		"layer":    {collide.Filter{Layers: 4}, ghost, true},
		"map":      {collide.Filter{Self: shooter, Skip: skip, Layers: collide.Default}, none, true},
		"empty":    {collide.Filter{Layers: 8}, none, false},
		"triggers": {collide.Filter{Triggers: true}, plate, true},
	} {
		if hit, found := r.space.Ray(r.w.View(), xy(0, 0), xy(30, 0), test.filter); hit.Entity != test.want || found != test.found {
			t.Errorf("%s: hit %v, %v; want %v, %v", name, hit.Entity, found, test.want, test.found)
		}
	}
}

func TestOverlapsMayNestAndDespawn(t *testing.T) {
	r := newRig(t, rect(-1, -1, 0, 1), rect(0, -1, 1, 1), rect(9, -1, 10, 1)).start(tickwire.Conditions{})
	a, b := r.spawn(xy(0, 0), ball(1)), r.spawn(xy(0, 0), ball(1))
	var got []int
	for hit := range r.space.Overlaps(r.w.View(), geom.Solid{Shape: geom.Sphere(1)}, collide.Filter{}) {
		r.space.Ray(r.w.View(), xy(12, 0), xy(8, 0), collide.Filter{})
		if got = append(got, hit.Index); hit.Entity == a {
			r.w.Despawn(b)
		}
	}
	if !slices.Equal(got, []int{0, 1, -1}) {
		t.Errorf("met %v", got)
	}
}

func TestRewoundRayHitsTheHitboxThatWasDrawn(t *testing.T) {
	r := newRig(t)
	type shot struct{ rewound, present collide.Hit }
	var served, predicted []shot
	controls := tickwire.OnInput(r.game, func(t *tickwire.Tick, e tickwire.Entity, in Controls) {
		if !in.Fire {
			return
		}
		var s shot
		s.rewound, _ = r.space.Ray(t.ViewOf(e), xy(0, 0), in.Aim.Scale(2), collide.Filter{Self: e})
		s.present, _ = r.space.Ray(t.World.View(), xy(0, 0), in.Aim.Scale(2), collide.Filter{Self: e})
		if t.World.IsServer() {
			served = append(served, s)
		} else if !t.Replaying {
			predicted = append(predicted, s)
		}
	})
	var runner tickwire.Entity
	r.game.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		r.bodies.Edit(t.World, runner).Pos.Y += 8 * t.Dt
		r.facings.Edit(t.World, runner).Angle += geom.Angle(2 * t.Dt)
	})
	r.start(slow)
	runner = r.w.Spawn(r.bodies.With(Body{Pos: xy(30, -35)}), r.facings.With(Facing{}))
	head := r.spawn(xy(1, 0), ball(0.1), tickwire.ChildOf(runner))
	shooter := r.spawn(xy(0, 0), ball(0.5))
	r.spawn(xy(0.5, 0), ball(0.5), tickwire.ChildOf(shooter))
	c := r.join("ann", shooter)
	c.SetFrameRate(144)
	const shots = 12
	for range shots {
		drawn, _ := r.space.Solid(c.View(), head)
		controls.Set(c.Client, Controls{Aim: drawn.At, Fire: true})
		r.Run(100 * time.Millisecond)
		controls.Set(c.Client, Controls{})
		r.Run(200 * time.Millisecond)
	}
	if len(served) != shots || len(predicted) != shots {
		t.Fatalf("the server ran %d shots and the client %d", len(served), len(predicted))
	}
	for i, s := range served {
		if s.rewound.Entity != head || s.present.Entity == head {
			t.Errorf("shot %d met %v as seen and %v in the present; want only the first to be %v", i, s.rewound.Entity, s.present.Entity, head)
		}
		if predicted[i].rewound != s.rewound {
			t.Errorf("shot %d was predicted as %v, and was %v", i, predicted[i].rewound, s.rewound)
		}
	}
}

func TestLineOfSightScopes(t *testing.T) {
	r := newRig(t, rect(4, -2, 5, 2))
	r.game.Filter(func(p *tickwire.Player, e tickwire.Entity) bool {
		eye, _ := p.World().Position(p.Controlled())
		at, _ := p.World().Position(e)
		return !r.space.Blocked(eye, at)
	})
	r.start(tickwire.Conditions{})
	hidden, open := r.spawn(xy(9, 0), ball(1)), r.spawn(xy(9, 9), ball(1))
	if w := r.join("ann", r.spawn(xy(0, 0), ball(1))).World(); w.Alive(hidden) || !w.Alive(open) {
		t.Errorf("the client has the hidden one: %v; the other: %v", w.Alive(hidden), w.Alive(open))
	}
}

func TestWorldsShareASpace(t *testing.T) {
	shared := newRig(t, rect(4, -50, 5, 50))
	var wait sync.WaitGroup
	for i := range 4 {
		r := *shared
		r.start(tickwire.Conditions{})
		y := float32(10 * i)
		e := r.spawn(xy(0, y), ball(0.5))
		wait.Go(func() {
			for range 200 {
				at, _, _ := r.space.Move(r.tick(), e, xy(3, y), xy(64, 0), collide.Mover{})
				if hit, _ := r.space.Ray(r.w.View(), xy(3, y), xy(-3, y), collide.Filter{}); hit.Entity != e || !near(at.X, 3.47, 0.01) {
					t.Errorf("world %d: hit %v, and moved to %v", i, hit, at)
					return
				}
			}
		})
	}
	wait.Wait()
}

func TestBadQueriesMeetNothing(t *testing.T) {
	for _, bad := range []geom.Solid{{Shape: geom.Sphere(nan)}, {Shape: geom.Sphere(1), At: xy(inf, 0)}} {
		game := tickwire.NewGame("bad", tickwire.Config{})
		if collide.New(game, rect(0, 0, 1, 1), bad); game.Err() == nil || !strings.Contains(game.Err().Error(), "solid 1 of the map") {
			t.Errorf("got the error %v for %+v", game.Err(), bad)
		}
	}
	r := newRig(t, rect(8, -1, 9, 1)).start(tickwire.Conditions{})
	r.spawn(xy(2, 0), ball(nan))
	r.spawn(xy(3, 0), ball(inf))
	r.spawn(xy(4, 0.1), ball(-5))
	placeless, dead := r.w.Spawn(r.space.Colliders.With(ball(9))), r.spawn(xy(5, 0), ball(1))
	r.w.Despawn(dead)
	v := r.w.View()
	if hit, _ := r.space.Ray(v, xy(0, 0), xy(20, 0), collide.Filter{Self: dead}); hit.Index != 0 {
		t.Errorf("hit %v, want the one sound solid", hit)
	}
	for _, e := range []tickwire.Entity{placeless, dead, none} {
		if solid, ok := r.space.Solid(v, e); ok {
			t.Errorf("%v is placed as %v", e, solid)
		}
	}
	for _, bad := range []float32{nan, inf} {
		_, ray := r.space.Ray(v, xy(0, 0), xy(bad, 0), collide.Filter{})
		_, sweep := r.space.Sweep(v, geom.Solid{Shape: geom.Sphere(bad)}, xy(20, 0), collide.Filter{})
		overlaps := slices.Collect(r.space.Overlaps(v, geom.Solid{Shape: geom.Sphere(9), At: xy(bad, 0)}, collide.Filter{}))
		if blocked := r.space.Blocked(xy(0, 0), xy(bad, 0)); ray || sweep || blocked || len(overlaps) > 0 {
			t.Errorf("with %v: ray %v, sweep %v, blocked %v, overlaps %v", bad, ray, sweep, blocked, overlaps)
		}
	}
}

func TestMistakesInDeclarations(t *testing.T) {
	r := newRig(t)
	if r.space.OnEnter(nil); r.game.Err() == nil || !strings.Contains(r.game.Err().Error(), "is nil") {
		t.Errorf("a nil handler gave %v", r.game.Err())
	}
	r = newRig(t)
	if collide.New(r.game); r.game.Err() == nil || !strings.Contains(r.game.Err().Error(), "Collider is declared twice") {
		t.Errorf("a second Space gave %v", r.game.Err())
	}
}
