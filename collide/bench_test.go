package collide_test

import (
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

// crowd starts a game of 100 movers among 500 boxes and 50 triggers, in a square of side 100.
func crowd(tb testing.TB, walking bool) *rig {
	random, how, shape := rand.New(rand.NewPCG(7, 8)), collide.Mover{}, geom.Sphere(0.4)
	solids := []geom.Solid{rect(-52, -52, -50, 52), rect(50, -52, 52, 52), rect(-52, -52, 52, -50), rect(-52, 50, 52, 52)}
	lay := func(v geom.Vec3) geom.Vec3 { return xy(v.X, v.Y) }
	if walking {
		how, shape = collide.Mover{Up: up, Step: 0.3}, person
		lay = func(v geom.Vec3) geom.Vec3 { return geom.V3(v.X, v.Z, v.Y) }
		for i, wall := range solids {
			solids[i] = geom.Solid{Shape: geom.Shape{Half: lay(wall.Half).Add(xy(0, 9))}, At: lay(wall.At)}
		}
		solids = append(solids, floor)
	}
	spot := func(size float32) geom.Vec3 { return lay(somewhere(random, size).XY().Vec3()) }
	for len(solids) < 500 {
		solids = append(solids, geom.Solid{Shape: geom.Box(lay(geom.V3(2, 2, 2*random.Float32()))), At: spot(100)})
	}
	r, headings := newRig(tb, solids...), [64]geom.Vec3{}
	for i := range headings {
		headings[i] = spot(1).Normalize().Scale(5)
	}
	r.space.OnEnter(func(*tickwire.Tick, tickwire.Entity, tickwire.Entity) {})
	brains := tickwire.Local[int64](r.game)
	r.game.OnStep(func(t *tickwire.Tick) {
		for e, n := range brains.All(t.World) {
			b := r.bodies.Edit(t.World, e)
			velocity := headings[(n+t.Number/64)%64].Add(how.Up.Scale(b.Vel.Y - 20*t.Dt))
			b.Pos, b.Vel, b.Ground = r.space.Move(t, e, b.Pos, velocity, how)
		}
	})
	r.start(tickwire.Conditions{})
	for i := range int64(100) {
		r.spawn(spot(96).Add(how.Up.Scale(2)), collide.Collider{Shape: shape}, brains.With(i), r.space.Visitor(0), tickwire.PredictedByAll)
		if i%2 == 0 {
			r.spawn(spot(96), collide.Collider{Shape: geom.Sphere(2), Trigger: true})
		}
	}
	for range 256 {
		r.Step()
	}
	return r
}

func BenchmarkTickOf100Movers(b *testing.B) {
	for _, name := range []string{"2D", "3D"} {
		b.Run(name, func(b *testing.B) {
			r := crowd(b, name == "3D")
			for b.ReportAllocs(); b.Loop(); {
				r.Step()
			}
		})
	}
}

type query struct {
	name string
	run  func()
}

// queries returns each kind of query among 500 boxes and some entities, in a cube of side 200. Lines are 50 long.
func queries(tb testing.TB, entities int) []query {
	random := rand.New(rand.NewPCG(9, 10))
	var solids []geom.Solid
	for range 500 {
		solids = append(solids, geom.Solid{Shape: geom.Box(geom.V3(8, 8, 8)), At: somewhere(random, 200)})
	}
	r := newRig(tb, solids...).start(tickwire.Conditions{})
	var self tickwire.Entity
	for range entities {
		self = r.spawn(somewhere(random, 200), collide.Collider{Shape: person})
	}
	v := r.w.View()
	r.space.Ray(v, xy(0, 0), xy(1, 0), collide.Filter{}) // which starts the index
	r.join("ann", self)
	seen := r.w.Player("ann").View()
	ray := func(v tickwire.View) func() {
		return func() {
			from, skipped := somewhere(random, 150), 0
			skip := func(tickwire.Entity) bool { skipped++; return false }
			r.space.Ray(v, from, from.Add(somewhere(random, 1).Normalize().Scale(50)), collide.Filter{Self: self, Skip: skip})
		}
	}
	return []query{
		{"Ray", ray(v)},
		{"RewoundRay", ray(seen)},
		{"Sweep", func() {
			r.space.Sweep(v, geom.Solid{Shape: person, At: somewhere(random, 150)}, somewhere(random, 1).Normalize().Scale(50), collide.Filter{})
		}},
		{"Overlaps", func() {
			for hit := range r.space.Overlaps(v, geom.Solid{Shape: geom.Sphere(5), At: somewhere(random, 150)}, collide.Filter{}) {
				r.w.Alive(hit.Entity)
			}
		}},
		{"Blocked", func() {
			from := somewhere(random, 150)
			r.space.Blocked(from, from.Add(somewhere(random, 1).Normalize().Scale(50)))
		}},
	}
}

func BenchmarkAmong10000(b *testing.B) {
	for _, q := range queries(b, 10_000) {
		b.Run(q.name, func(b *testing.B) {
			for b.ReportAllocs(); b.Loop(); {
				q.run()
			}
		})
	}
}

func TestNothingAllocates(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	for _, q := range queries(t, 1000) {
		if allocations := testing.AllocsPerRun(200, q.run); allocations > 0 {
			t.Errorf("%s allocates %v times", q.name, allocations)
		}
	}
	idle := testing.AllocsPerRun(200, newRig(t).start(tickwire.Conditions{}).Step) // netsim's own
	for _, walking := range []bool{false, true} {
		if allocations := testing.AllocsPerRun(200, crowd(t, walking).Step); allocations > idle {
			t.Errorf("a tick of movers allocates %v times, and an empty one %v", allocations, idle)
		}
	}
}
