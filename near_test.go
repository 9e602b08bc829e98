package tickwire_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

type Girth struct {
	Reach float32 `net:"range=0..16,step=0.25,smooth"`
}

// Swivel turns an entity that has its position elsewhere.
type Swivel struct {
	Turn geom.Angle `net:"rotation,smooth"`
}

// field is a yard whose queries are checked against a look at every entity.
type field struct {
	*yard
	girths  *tw.Store[Girth]
	swivels *tw.Store[Swivel]
	random  *rand.Rand
	found   int
}

func newField(t *testing.T, config tw.Config) *field {
	d := &field{yard: newYard(t, config), random: rand.New(rand.NewPCG(1, 2))}
	d.girths, d.swivels = tw.Component[Girth](d.Game), tw.Component[Swivel](d.Game)
	d.girths.Extent(func(g Girth) float32 { return g.Reach })
	t.Cleanup(func() {
		if !t.Failed() && d.found == 0 {
			t.Error("no query found anything")
		}
	})
	return d
}

func scatter(random *rand.Rand, reach float32) geom.Vec2 {
	return geom.V2(2*random.Float32()-1, 2*random.Float32()-1).Scale(reach)
}

// agrees checks one query. It lets rounding decide about what is on the very edge.
func (d *field) agrees(view tw.View, from, to geom.Vec3, radius float32) {
	d.t.Helper()
	got, w := slices.Collect(view.Along(from, to, radius)), view.World()
	if from == to {
		equal(d.t, slices.Collect(view.Near(from, radius)), got)
	}
	d.found += len(got)
	listed := 0
	for e := range w.Entities() {
		at, _, placed := view.Pose(e)
		girth, _ := d.girths.At(view, e)
		line := to.Sub(from)
		share := min(max(at.Sub(from).Dot(line)/max(line.Dot(line), 1e-9), 0), 1)
		gap, found := at.Dist(from.Lerp(to, share))-radius-girth.Reach, slices.Contains(got, e)
		if found {
			listed++
		}
		if found != (placed && gap <= 0) && math.Abs(float64(gap)) > 1e-3 {
			d.t.Fatalf("found is %v for entity %v at %v, child of %v, whose gap to the query is %v", found, e, at, w.Parent(e), gap)
		}
	}
	equal(d.t, len(got), listed)
}

// probe checks some queries at random, and one right at some entities.
func (d *field) probe(view tw.View) {
	d.t.Helper()
	from := scatter(d.random, 40).Vec3()
	d.agrees(view, from, from, 15*d.random.Float32())
	d.agrees(view, from, scatter(d.random, 40).Vec3(), 3*d.random.Float32())
	for e := range view.World().Entities() {
		if at, _, ok := view.Pose(e); ok && d.random.IntN(12) == 0 {
			d.agrees(view, at, at, 0.01)
		}
	}
}

// churn makes one change at random to the entities with a Girth.
func (d *field) churn(w *tw.World, random *rand.Rand, families bool, birth ...tw.Trait) {
	var all []tw.Entity
	for e := range d.girths.AllAt(w.View()) {
		all = append(all, e)
	}
	fresh := Pawn{Pos: scatter(random, 40), Vel: scatter(random, 12)}
	if len(all) < 20 {
		w.Spawn(append(birth, d.pawns.With(fresh), d.girths.With(Girth{}))...)
		return
	}
	e, other := all[random.IntN(len(all))], all[random.IntN(len(all))]
	switch random.IntN(9) {
	case 0:
		w.Despawn(e)
	case 1:
		d.pawns.Set(w, e, fresh)
	case 2:
		d.pawns.Set(w, e, fresh)
		w.Teleport(e)
	case 3:
		d.pawns.Remove(w, e)
	case 4:
		d.girths.Edit(w, e).Reach = 8 * random.Float32() * random.Float32()
	case 5:
		if p := d.pawns.Edit(w, e); p != nil {
			p.Vel = geom.Vec2{}
		}
	case 6:
		if families {
			d.swivels.Set(w, e, Swivel{geom.Angle(6 * random.Float32())})
		}
	default:
		for above := other; above != (tw.Entity{}); above = w.Parent(above) {
			if above == e {
				other = tw.Entity{}
			}
		}
		if families {
			w.Set(e, tw.ChildOf(other))
		}
	}
}

func TestQueriesOfThePresentSeeEveryChangeAtOnce(t *testing.T) {
	d := newField(t, tw.Config{})
	d.System(tw.OnServer, 0, func(t *tw.Tick) {
		for range 2 {
			d.churn(t.World, d.random, true)
			d.probe(t.World.View())
		}
	})
	d.start(tw.Conditions{})
	for range 300 {
		d.Step()
		d.churn(d.server, d.random, true)
		d.probe(d.server.View())
	}
}

func queryThePast(t *testing.T, families bool) {
	eachOf(t, "%d sends", []int{64, 8}, func(t *testing.T, sends int) {
		d := newField(t, tw.Config{SendRate: sends, MaxRewind: time.Second})
		d.System(tw.OnServer, 0, func(t *tw.Tick) { d.churn(t.World, d.random, families) })
		ann := d.open(tw.Conditions{RTT: 600 * ms})
		ann.SetFrameRate(50)
		ann.drawn(ann.pawn)
		for range 400 {
			d.Step()
			d.probe(ann.rewound())
		}
	})
}

func TestQueriesOfThePastAgreeWithItsPoses(t *testing.T)           { queryThePast(t, false) }
func TestQueriesOfThePastAgreeWithThePosesOfChildren(t *testing.T) { queryThePast(t, true) }

func TestAQueryOfThePastFindsAPlayerWhoWalksOnAMovingParent(t *testing.T) {
	d := newField(t, tw.Config{})
	ann := d.open(tw.Conditions{RTT: 400 * ms})
	belt := d.drifter(geom.Vec2{}, geom.V2(-pawnSpeed, 0))
	d.server.Set(ann.pawn, tw.ChildOf(belt))
	ann.hold(Stick{Move: east})
	for range 300 {
		d.Step()
		at, _, _ := ann.rewound().Pose(ann.pawn)
		d.agrees(ann.rewound(), at, at, 0.01)
	}
}

func TestAQueryFindsWhatAPlayerAloneIsShownWhereTheySeeIt(t *testing.T) {
	d := newField(t, tw.Config{})
	ann := d.open(lagging)
	mirage := d.drifter(geom.Vec2{}, geom.Vec2{})
	d.pawns.EditFor(ann.Player, mirage).Pos = geom.V2(30, 0)
	for range 100 {
		d.Step()
		d.agrees(ann.rewound(), geom.V3(30, 0, 0), geom.V3(30, 0, 0), 1)
	}
}

func TestQueriesOnAClientFollowStateAndWhatIsDrawn(t *testing.T) {
	d := newField(t, tw.Config{ViewRadius: 45})
	d.System(tw.OnServer, 0, func(t *tw.Tick) { d.churn(t.World, d.random, true) })
	ann := d.open(awful)
	marker := ann.world.Spawn(d.pawns.With(Pawn{}))
	for range 300 {
		d.Step()
		d.pawns.Edit(ann.world, marker).Pos = scatter(d.random, 40)
		d.probe(ann.world.View())
		d.probe(ann.Client.View())
	}
}

func TestQueriesOnAClientFollowRollbacks(t *testing.T) {
	eachOf(t, "families %v", []bool{false, true}, func(t *testing.T, families bool) {
		d := newField(t, tw.Config{TickRate: 30, Prediction: tw.PredictedByAll})
		d.onInput = func(t *tw.Tick, e tw.Entity, _ Stick) {
			// A change of score changes all that follows.
			random := rand.New(rand.NewPCG(t.Rand(e).Uint64(), uint64(d.pawnIn(t.World, e).Score)))
			if d.churn(t.World, random, families, tw.SpawnedBy(e)); !onServer(t) {
				d.probe(t.World.View())
			}
		}
		d.OnRollback(func(t *tw.Tick) { d.probe(t.World.View()) })
		ann := d.open(tw.Conditions{RTT: 200 * ms, Loss: 0.1})
		ann.eachFrame(func() { d.probe(ann.world.View()) })
		d.upsetOften(ann.pawn, 5, 10*time.Second)
		between(t, "the corrections", ann.corrections(), 40, 300)
	})
}

func TestAQueryYieldsInTheOrderOfHandlesAndMayChangeTheWorld(t *testing.T) {
	y := newYard(t, tw.Config{})
	y.start(tw.Conditions{})
	var all []tw.Entity
	for i := range 40 {
		all = append(all, y.drifter(geom.V2(i*7%40, 0), geom.Vec2{}))
	}
	view := y.server.View()
	equal(t, slices.Collect(view.Near(geom.Vec3{}, 100)), all)
	var visited []tw.Entity
	for e := range view.Near(geom.Vec3{}, 100) {
		if visited = append(visited, e); len(visited) == 4 {
			break
		}
		y.server.Despawn(all[slices.Index(all, e)+1])
		y.pawns.Edit(y.server, e).Pos = geom.V2(0, 500)
		equal(t, slices.Collect(view.Near(geom.V3(0, 500, 0), 1)), visited)
	}
	equal(t, visited, []tw.Entity{all[0], all[2], all[4], all[6]})
}

func TestAMoveThroughAnOldPointerShowsAtTheLatestWhenItsSystemEnds(t *testing.T) {
	for _, edits := range []int{0, 200, 1000} {
		y := newYard(t, tw.Config{})
		var e tw.Entity
		var others []tw.Entity
		there := geom.V3(0, 500, 0)
		y.System(tw.OnServer, 1, func(tick *tw.Tick) {
			w := tick.World
			equal(t, slices.Collect(w.View().Near(there, 1)), nil)
			pointer := y.pawns.Edit(w, e)
			for _, other := range others {
				y.bodies.Edit(w, other)
			}
			equal(t, slices.Collect(w.View().Near(there, 1)), nil)
			if pointer.Pos = there.XY(); edits < 256 {
				equal(t, slices.Collect(w.View().Near(there, 1)), []tw.Entity{e})
			}
		})
		var found []tw.Entity
		y.System(tw.OnServer, 2, func(t *tw.Tick) { found = slices.Collect(t.World.View().Near(there, 1)) })
		y.start(tw.Conditions{})
		e = y.drifter(geom.Vec2{}, geom.Vec2{})
		for range edits {
			others = append(others, y.spawn(at(0, 0)))
		}
		y.Step()
		equal(t, found, []tw.Entity{e})
	}
}

func TestOddNumbersSpoilNoQuery(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	view := r.server.View()
	var sane, odd []tw.Entity
	for i, x := range []float32{nan, inf, -inf, math.MaxFloat32, nan, -math.MaxFloat32} {
		sane, odd = append(sane, r.spawn(at(float32(i), 0))), append(odd, r.spawn(at(x, x)))
	}
	for range 3 {
		equal(t, slices.Collect(view.Near(geom.Vec3{}, 10)), sane)
		equal(t, slices.Collect(view.Near(geom.V3(nan, 0, 0), 10)), nil)
		equal(t, slices.Collect(view.Near(geom.Vec3{}, nan)), nil)
		equal(t, slices.Collect(view.Near(geom.Vec3{}, -1)), nil)
		r.Step()
	}
	for _, e := range odd {
		r.bodies.Edit(r.server, e).Pos = geom.V3(0, 50, 0)
	}
	equal(t, slices.Collect(view.Near(geom.V3(0, 50, 0), 1)), odd)
}

// The second parent has the index of an entity that had a larger family.
func TestNearFollowsTwoChangesOfParentInATick(t *testing.T) {
	d := newField(t, tw.Config{})
	w := d.start(tw.Conditions{}).server
	d.probe(w.View())
	old := w.Spawn()
	oldChild := w.Spawn(d.pawns.With(Pawn{Pos: geom.V2(9, 0)}), tw.ChildOf(old))
	first := w.Spawn(d.pawns.With(Pawn{Pos: geom.V2(30, 30)}))
	d.Step()
	w.Set(oldChild, tw.ChildOf(first))
	w.Despawn(old)
	d.Step()
	second, child := w.Spawn(), w.Spawn(d.pawns.With(Pawn{Pos: geom.V2(1, 0)}), tw.ChildOf(first))
	d.probe(w.View())
	w.Set(child, tw.ChildOf(second))
	d.agrees(w.View(), geom.V3(1, 0, 0), geom.V3(1, 0, 0), 0.5)
}
