package tickwire_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// timeline has where the server had an entity at the end of each tick.
type timeline struct {
	entity tw.Entity
	at     map[int64]geom.Vec2
}

// track declares a timeline. Give it its entity once the game has started.
func (y *yard) track() *timeline {
	line := &timeline{at: map[int64]geom.Vec2{}}
	y.System(tw.OnServer, math.MaxInt, func(t *tw.Tick) {
		if at, _, ok := t.World.View().Pose(line.entity); ok {
			line.at[t.Number] = at.XY()
		}
	})
	return line
}

// worstMiss returns how far any frame is from where the entity was at that frame's time.
func (line *timeline) worstMiss(stills film) (worst float32) {
	for _, s := range stills {
		tick, share := math.Modf(s.Interpolated)
		worst = max(worst, s.pos.Dist(line.at[int64(tick)].Lerp(line.at[int64(tick)+1], float32(share))))
	}
	return worst
}

func TestOthersAreDrawnWhereTheyWereAtTheInterpolatedTime(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		y := newYard(t, config)
		line := y.track()
		ann := y.open(tw.Conditions{RTT: 100 * ms, Jitter: 10 * ms})
		ann.SetFrameRate(90)
		line.entity = y.drifter(geom.Vec2{}, east)
		y.Run(max(3*time.Second, y.ticks(20)))
		stills := ann.filmFor(line.entity, max(2*time.Second, y.ticks(10)))
		between(t, "the worst miss", line.worstMiss(stills), 0, 2*grain)
		stills.keepsPace(t, "x", still.x, 0.7, 1.3)
	})
}

func TestOthersMoveEvenlyOnARoughNetworkAtEveryFrameRate(t *testing.T) {
	eachOf(t, "%d frames", everyFrameRate, func(t *testing.T, fps int) {
		y := newYard(t, tw.Config{})
		ann := y.open(rough)
		ann.SetFrameRate(fps)
		other := y.drifter(geom.Vec2{}, east)
		y.Run(3 * time.Second)
		ann.filmFor(other, 5*time.Second).keepsPace(t, "x", still.x, 0.7, 1.3)
	})
}

func TestOthersAreDrawnRightAtEveryRoundTrip(t *testing.T) {
	eachOf(t, "%v", everyRoundTrip, func(t *testing.T, rtt time.Duration) {
		y := newYard(t, tw.Config{})
		line := y.track()
		ann, bob := y.open(tw.Conditions{RTT: rtt}), y.enter("bob")
		ann.SetFrameRate(144)
		line.entity = bob.pawn
		bob.roam(1)
		y.Run(3 * time.Second)
		between(t, "the worst miss", line.worstMiss(ann.filmFor(bob.pawn, 2*time.Second)), 0, grain)
	})
}

func TestWhatIsPredictedIsDrawnBetweenItsLastTwoTicks(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 8})
	line := y.track()
	ann := y.open(lagging)
	ann.SetFrameRate(100)
	line.entity = ann.pawn
	ann.roam(1)
	y.Run(3 * time.Second)
	stills := ann.filmFor(ann.pawn, 2*time.Second)
	y.Run(time.Second)
	for i := range stills {
		stills[i].Interpolated = stills[i].Predicted - 1
	}
	between(t, "the worst miss", line.worstMiss(stills), 0, grain)
}

func TestAValueAtRestIsExactlyTheServersLast(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		for _, conditions := range []tw.Conditions{{}, awful} {
			y := newYard(t, config)
			ann := y.open(conditions)
			other := y.drifter(geom.Vec2{}, geom.V2(1.37, -0.91))
			ann.SetFrameRate(50)
			ann.drawn(other)
			ann.hold(Stick{Move: geom.V2(0.3, 0.7)})
			y.Run(max(time.Second, y.ticks(7)))
			ann.hold(Stick{})
			y.pawns.Edit(y.server, other).Vel = geom.Vec2{}
			y.Run(max(4*time.Second, y.ticks(20)))
			for _, e := range []tw.Entity{other, ann.pawn} {
				want := y.pawns.Quantize(y.pawnIn(y.server, e)).Pos
				stills := ann.filmFor(e, max(time.Second, y.ticks(2)))
				equal(t, slices.IndexFunc(stills, func(s still) bool { return s.pos != want }), -1)
			}
		}
	})
}

func TestMotionAfterALongRestStartsAtItsOwnTick(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 16}, func(t *testing.T, sends int) {
		y := newYard(t, tw.Config{SendRate: sends})
		line := y.track()
		ann := y.open(lagging)
		ann.SetFrameRate(144)
		line.entity = y.drifter(geom.V2(3, 3), geom.Vec2{})
		ann.drawn(line.entity)
		y.Run(5 * time.Second)
		stills := ann.film(line.entity, func() {
			for _, velocity := range []geom.Vec2{{}, east, {}, east, {}} {
				y.pawns.Edit(y.server, line.entity).Vel = velocity
				y.Run(1500 * ms)
			}
		})
		stills.keepsPace(t, "x", still.x, 0, 1.3)
		between(t, "the worst miss", line.worstMiss(stills), 0, float32(64/sends-1)/64/4+grain)
	})
}

func TestEachSortOfFieldBlendsInItsOwnWay(t *testing.T) {
	type Sample struct {
		Plain  float32
		Count  int32      `net:"smooth"`
		Number float64    `net:"smooth"`
		Place  geom.Vec3  `net:"smooth"`
		Tint   geom.Color `net:"smooth"`
		Yaw    geom.Angle `net:"bits=16,smooth"`
		Facing geom.Vec2  `net:"unit,bits=16,smooth"`
		Normal geom.Vec3  `net:"unit,bits=16,smooth"`
		Turn   geom.Quat  `net:"bits=16,smooth"`
	}
	y := newYard(t, tw.Config{TickRate: 2})
	samples := tw.Component[Sample](y.Game)
	ann := y.open(tw.Conditions{})
	ann.SetFrameRate(40)
	up := geom.V3(0, 0, 1)
	sample := func(share float32) Sample {
		yaw := geom.Angle(2.5 + 2*share) // through π
		return Sample{
			Plain: float32(math.Floor(float64(share))), Count: int32(1000*share) - 500, Number: float64(share), Place: geom.V3(share, 2*share, -share),
			Tint: geom.Color{R: uint8(200 * share), G: uint8(200 - 200*share), A: 255}, Yaw: yaw.Wrap(), Facing: yaw.Dir(),
			Normal: yaw.Dir().Vec3(), Turn: geom.AxisAngle(up, yaw),
		}
	}
	e := y.server.Spawn(samples.With(sample(0)))
	y.steps(10)
	changed, blended := float64(y.nextTick()), 0
	samples.Set(y.server, e, sample(1))
	ann.eachFrame(func() {
		share := float32(min(max(ann.Clock().Interpolated-changed+1, 0), 1))
		if share > 0 && share < 1 {
			blended++
		}
		got, _ := samples.At(ann.Client.View(), e)
		want := sample(share)
		equal(t, got.Plain, want.Plain)
		for what, miss := range map[string]float32{
			"Count": float32(got.Count-want.Count) / 1000, "Number": float32(got.Number - want.Number), "Place": got.Place.Dist(want.Place),
			"Tint": (float32(got.Tint.R) - float32(want.Tint.R) + float32(got.Tint.G) - float32(want.Tint.G)) / 1000,
			"Yaw":  float32((got.Yaw - want.Yaw).Wrap()), "Facing": got.Facing.Dist(want.Facing), "Normal": got.Normal.Dist(want.Normal),
			"Turn": got.Turn.Rotate(east.Vec3()).Dist(want.Turn.Rotate(east.Vec3())),
		} {
			between(t, f("at %.2f, the miss of %s", share, what), miss, -0.003, 0.003)
		}
	})
	y.steps(5)
	between(t, "the frames between the two ticks", blended, 16, 25)
}

func TestBlendReplacesTheRulesForAComponent(t *testing.T) {
	type Dial struct {
		Turns float32
		Label string
	}
	y := newYard(t, tw.Config{TickRate: 8})
	dials := tw.Component[Dial](y.Game)
	dials.Blend(func(from, to Dial, share float32) Dial {
		return Dial{from.Turns + (to.Turns-from.Turns)*share*share, to.Label}
	})
	y.System(tw.OnServer, 0, func(t *tw.Tick) {
		for _, d := range dials.EditAll(t.World) {
			d.Turns = float32(t.Number)
		}
	})
	ann := y.open(lagging)
	ann.SetFrameRate(50)
	e := y.server.Spawn(dials.With(Dial{Label: "oil"}))
	y.Run(3 * time.Second)
	ann.eachFrame(func() {
		tick, share := math.Modf(ann.Clock().Interpolated)
		got, _ := dials.At(ann.Client.View(), e)
		between(t, "the miss", float64(got.Turns)-tick-share*share, -0.001, 0.001)
		equal(t, got.Label, "oil")
	})
	y.Run(time.Second)
}

func TestFieldsThatAreNotSmoothChangeAtTheirTickAndStringsAtOnce(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 32})
	y.System(tw.OnServer, 0, func(t *tw.Tick) {
		for e, note := range y.notes.EditAll(t.World) {
			note.Text, y.pawns.Edit(t.World, e).Score = f("%d", t.Number), int32(t.Number)
		}
	})
	ann := y.open(tw.Conditions{RTT: 100 * ms, Jitter: 10 * ms})
	ann.SetFrameRate(100)
	e := y.drifter(geom.Vec2{}, east, y.notes.With(Note{}))
	y.Run(3 * time.Second)
	ann.eachFrame(func() {
		pawn, _ := y.pawns.At(ann.Client.View(), e)
		note, _ := y.notes.At(ann.Client.View(), e)
		equal(t, pawn.Score, int32(ann.Clock().Interpolated))
		equal(t, note, get(t, y.notes, ann.world, e))
	})
	y.Run(time.Second)
}

func TestLateStateCarriesMotionOnForAWhileAndThenFadesTheError(t *testing.T) {
	for extrapolation, want := range map[time.Duration]float32{0: 0.1, 300 * ms: 0.3, -1: 0} {
		y := newYard(t, tw.Config{Extrapolation: extrapolation})
		ann := y.open(tw.Conditions{RTT: 100 * ms})
		ann.SetFrameRate(100)
		other := y.drifter(geom.Vec2{}, east)
		y.Run(3 * time.Second)
		ann.drawn(other)
		ann.Partition(true)
		y.pawns.Edit(y.server, other).Vel = geom.Vec2{}
		stills := ann.filmFor(other, time.Duration(want*1000)*ms+100*ms)
		stills.keepsPace(t, "x", still.x, 0, 1.1)
		between(t, "how far it carried on", stills.last().pos.X-y.pawnIn(ann.world, other).Pos.X, want-grain, want+grain)
		ann.Partition(false)
		stills = ann.filmFor(other, time.Second)
		stills.keepsPace(t, "x", still.x, -10.1*float64(want), 1.3)
		equal(t, stills.last().pos, y.pawnIn(y.server, other).Pos)
	}
}

func TestWhatIsAtRestStaysPutWhenStateIsLate(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{})
	other := y.drifter(geom.Vec2{}, east)
	ann.drawn(other)
	y.Run(time.Second)
	y.pawns.Edit(y.server, other).Vel = geom.Vec2{}
	y.steps(2)
	ann.Partition(true)
	equal(t, ann.filmFor(other, time.Second).last().pos, y.pawnIn(y.server, other).Pos)
}

// neverBetween checks that a film goes from one height to another with none in between.
func neverBetween(t *testing.T, stills film, from, to float32) {
	t.Helper()
	var heights []float32
	for _, s := range stills {
		heights = append(heights, s.pos.Y)
	}
	equal(t, slices.Compact(heights), []float32{from, to})
}

func TestNothingBlendsAcrossATeleport(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		for _, conditions := range []tw.Conditions{lagging, awful} {
			y := newYard(t, config)
			ann := y.open(conditions)
			ann.SetFrameRate(144)
			other := y.drifter(geom.Vec2{}, east)
			y.Run(max(time.Second, y.ticks(8)))
			for _, e := range []tw.Entity{other, ann.pawn} {
				for _, to := range []float32{100, 200} {
					neverBetween(t, ann.film(e, func() {
						y.steps(2)
						y.pawns.Edit(y.server, e).Pos.Y = to
						y.server.Teleport(e)
						y.Run(max(2*time.Second, y.ticks(12)))
					}), to-100, to)
				}
			}
		}
	})
}

func TestAPredictedTeleportIsAJumpAndNeedsNoCorrection(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 16})
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire {
			y.pawns.Edit(t.World, e).Pos.Y += 100
			t.World.Teleport(e)
		}
	}
	ann := y.open(lagging)
	ann.SetFrameRate(144)
	for _, to := range []float32{100, 200} {
		neverBetween(t, ann.film(ann.pawn, func() {
			y.steps(2)
			ann.fire()
			y.Run(time.Second)
		}), to-100, to)
	}
	equal(t, ann.corrections(), 0)
}

func TestTwoTeleportsInQuickSuccessionAreBothJumps(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{RTT: 200 * ms, Jitter: 40 * ms})
	ann.SetFrameRate(240)
	other := y.drifter(geom.Vec2{}, east)
	y.Run(3 * time.Second)
	for _, s := range ann.film(other, func() {
		for range 20 {
			y.pawns.Edit(y.server, other).Pos.Y += 10
			y.server.Teleport(other)
			y.steps(2)
		}
		y.Run(time.Second)
	}) {
		equal(t, math.Mod(s.y(), 10), 0)
	}
}

func TestANewEntityWaitsAtItsFirstState(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{RTT: 200 * ms, Jitter: 40 * ms})
	ann.SetFrameRate(144)
	old := y.drifter(geom.V2(-500, -500), east)
	ann.drawn(old)
	y.Run(3 * time.Second)
	y.server.Despawn(old)
	y.Step()
	e := y.drifter(geom.V2(7, 7), east)
	stills := ann.filmFor(e, time.Second)
	// Jitter may bring its first few ticks in one frame.
	if ticks := (stills[0].pos.X - 7) * 64; ticks != float32(int(ticks)) || ticks < 1 || ticks > 6 || stills[0].pos.Y != 7 {
		t.Errorf("it was first drawn at %v", stills[0].pos)
	}
	equal(t, stills[1].pos, stills[0].pos)
	stills.keepsPace(t, "x", still.x, 0, 1.3)
	_, ok := y.pawns.At(ann.Client.View(), old)
	equal(t, ok, false)
}

func TestAComponentAddedLaterDoesNotBlendFromNothing(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{RTT: 200 * ms, Jitter: 40 * ms})
	ann.SetFrameRate(144)
	e := y.server.Spawn(y.notes.With(Note{}))
	ann.drawn(e)
	y.Run(3 * time.Second)
	for _, height := range []float32{50, -50} {
		y.pawns.Set(y.server, e, Pawn{Pos: geom.V2(0, height), Vel: east})
		for _, s := range ann.filmFor(e, 500*ms) {
			equal(t, s.pos.Y, height)
		}
		y.pawns.Remove(y.server, e)
		y.Run(200 * ms)
	}
}

func TestAnEntityThatComesBackIntoScopeDoesNotSlideIn(t *testing.T) {
	y := newYard(t, tw.Config{ViewRadius: 50})
	ann := y.open(lagging)
	ann.SetFrameRate(144)
	e := y.drifter(geom.V2(0, 40), east)
	ann.filmFor(e, time.Second)
	y.pawns.Edit(y.server, e).Pos.Y = 500
	y.until("it to leave", func() bool { return !ann.world.Alive(e) })
	y.pawns.Edit(y.server, e).Pos.Y = -40
	for _, s := range ann.filmFor(e, time.Second) {
		equal(t, s.pos.Y, -40)
	}
}

func TestPoseGoesThroughParentsAtTheTimeOfTheView(t *testing.T) {
	type Arm struct {
		Pos  geom.Vec2  `net:"position,smooth"`
		Turn geom.Angle `net:"rotation,bits=16,smooth"`
	}
	y := newYard(t, tw.Config{TickRate: 8})
	arms := tw.Component[Arm](y.Game)
	var hub tw.Entity
	y.System(tw.OnServer, 0, func(t *tw.Tick) {
		arms.Set(t.World, hub, Arm{geom.V2(t.Number, 0), geom.Angle(t.Number).Wrap()})
	})
	ann := y.open(lagging)
	ann.SetFrameRate(50)
	hub = y.server.Spawn()
	tip := y.server.Spawn(tw.ChildOf(y.server.Spawn(tw.ChildOf(hub))), arms.With(Arm{Pos: geom.V2(3, 0)}))
	placeless := y.server.Spawn(y.notes.With(Note{}))
	y.Run(3 * time.Second)
	for _, s := range ann.filmFor(tip, 2*time.Second) {
		want := geom.V2(s.Interpolated, 0).Add(geom.Angle(s.Interpolated).Dir().Scale(3))
		between(t, "the miss", s.pos.Dist(want), 0, 0.002)
	}
	_, turn, _ := ann.Client.View().Pose(tip)
	between(t, "the miss of the turn", turn.Rotate(east.Vec3()).XY().Dist(geom.Angle(ann.Clock().Interpolated).Dir()), 0, 0.002)
	for _, e := range []tw.Entity{placeless, {}} {
		_, _, ok := ann.Client.View().Pose(e)
		equal(t, ok, false)
	}
}

func TestANewParentTakesEffectWithNoSweepAcrossTheWorld(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		y := newYard(t, tw.Config{SendRate: sends})
		ann := y.open(tw.Conditions{RTT: 200 * ms, Jitter: 30 * ms})
		ann.SetFrameRate(144)
		raft, crate := y.drifter(geom.V2(0, 100), geom.Vec2{}), y.drifter(geom.V2(0, 101), east)
		y.Run(3 * time.Second)
		stills := ann.film(crate, func() {
			for _, parent := range []tw.Entity{raft, {}, raft} {
				y.server.Set(crate, tw.ChildOf(parent))
				y.pawns.Edit(y.server, crate).Pos.Y = map[tw.Entity]float32{raft: 1, {}: 101}[parent]
				y.Run(500 * ms)
			}
		})
		stills.keepsPace(t, "y", still.y, 0, 0)
	})
}

func TestInterpolationTurnsOffAndOnInPlay(t *testing.T) {
	y := newYard(t, tw.Config{})
	line := y.track()
	ann := y.open(rough)
	line.entity = y.drifter(geom.Vec2{}, east)
	y.Run(time.Second)
	for range 2 {
		ann.SetInterpolation(false)
		for range 30 {
			y.Step()
			equal(t, ann.drawn(line.entity), y.pawnIn(ann.world, line.entity).Pos)
		}
		ann.SetInterpolation(true)
		y.Run(250 * ms)
		stills := ann.filmFor(line.entity, time.Second)
		between(t, "the worst miss", line.worstMiss(stills), 0, grain)
	}
}

func TestAViewReadForTheFirstTimeInMidPlayIsRight(t *testing.T) {
	y := newYard(t, tw.Config{})
	line := y.track()
	ann := y.open(rough)
	line.entity = y.drifter(geom.Vec2{}, east)
	y.Run(3 * time.Second)
	first := still{Clock: ann.Clock(), pos: ann.drawn(line.entity)}
	between(t, "the miss", line.worstMiss(film{first}), 0, grain)
}

func TestTheDrawnViewHoldsStillBetweenPolls(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(lagging)
	y.drifter(geom.Vec2{}, east)
	doomed := y.drifter(geom.Vec2{}, east)
	ann.roam(1)
	ann.filmFor(doomed, time.Second)
	before := maps.Collect(y.pawns.AllAt(ann.Client.View()))
	ann.Stall(true)
	y.server.Despawn(doomed)
	y.Run(3 * time.Second)
	equal(t, len(before), 3)
	equal(t, maps.Collect(y.pawns.AllAt(ann.Client.View())), before)
}

func TestThePresentViewIsQuantisedAndInTheOrderOfHandles(t *testing.T) {
	y := newYard(t, tw.Config{})
	brains := tw.Local[float32](y.Game)
	ann := y.open(lagging)
	entities := []tw.Entity{ann.pawn, y.server.Spawn(), y.server.Spawn(), y.server.Spawn()}
	for _, e := range slices.Backward(entities) {
		y.pawns.Set(y.server, e, Pawn{Pos: geom.V2(1.00031, 0)})
	}
	brains.Set(y.server, entities[1], 1.00031)
	y.settle()
	y.Run(time.Second)
	for _, view := range []tw.View{y.server.View(), ann.rewound(), ann.world.View(), ann.Client.View()} {
		var order []tw.Entity
		for e, p := range y.pawns.AllAt(view) {
			order = append(order, e)
			equal(t, p.Pos, east)
		}
		equal(t, order, entities)
		brain, has := brains.At(view, entities[1])
		equal(t, has && brain == 1.00031, view.World().IsServer())
	}
}

func TestAViewInMidStepIsTheSameOnBothSides(t *testing.T) {
	y := newYard(t, tw.Config{})
	seen := map[bool][]geom.Vec2{}
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire {
			y.pawns.Edit(t.World, e).Pos.X = 1.00031
			p, _ := y.pawns.At(t.ViewOf(e), e)
			seen[onServer(t)] = append(seen[onServer(t)], p.Pos)
		}
	}
	y.open(lagging).fire()
	y.Run(time.Second)
	equal(t, len(seen[true]), 1)
	equal(t, seen[false], seen[true])
}

func TestAFieldThatBecomesVisibleDoesNotBlendFromZero(t *testing.T) {
	type Gauge struct {
		Fuel float32 `net:"to=owner,smooth"`
	}
	y := newYard(t, tw.Config{Prediction: tw.Unpredicted})
	gauges := tw.Component[Gauge](y.Game)
	ann := y.open(tw.Conditions{RTT: 200 * ms, Jitter: 30 * ms})
	ann.SetFrameRate(144)
	car := y.drifter(geom.Vec2{}, east, gauges.With(Gauge{100}))
	y.Run(2 * time.Second)
	var shown []float32
	ann.eachFrame(func() {
		gauge, _ := gauges.At(ann.Client.View(), car)
		shown = append(shown, gauge.Fuel)
	})
	for _, owner := range []*tw.Player{ann.Player, nil} {
		y.server.Set(car, tw.OwnedBy(owner))
		y.Run(time.Second)
	}
	equal(t, slices.Compact(shown), []float32{0, 100, 0})
}

func TestAMispredictedTeleportJumpsBack(t *testing.T) {
	y := newYard(t, tw.Config{})
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire && !onServer(t) {
			y.pawns.Edit(t.World, e).Pos.Y = 100
			t.World.Teleport(e)
		}
	}
	ann := y.open(lagging)
	ann.SetFrameRate(144)
	ann.drawn(ann.pawn)
	ann.fire()
	y.steps(3)
	neverBetween(t, ann.filmFor(ann.pawn, time.Second), 100, 0)
}

func TestWhatAnOwnerWritesIsDrawnAtOnceByThemAndEvenlyByOthers(t *testing.T) {
	type Cursor struct {
		Pos geom.Vec2 `net:"from=owner,position,smooth"`
	}
	y := newYard(t, tw.Config{})
	cursors := tw.Component[Cursor](y.Game)
	ann, bob := y.open(lagging), y.enter("bob")
	bob.SetFrameRate(144)
	e := y.server.Spawn(cursors.With(Cursor{}), tw.OwnedBy(ann.Player))
	y.settle()
	ann.eachFrame(func() {
		cursor := cursors.Edit(ann.world, e)
		cursor.Pos.X += 1.0 / 64
		shown, _ := cursors.At(ann.Client.View(), e)
		equal(t, shown, *cursor)
	})
	y.Run(2 * time.Second)
	bob.filmFor(e, time.Second).keepsPace(t, "x", still.x, 0.9, 1.1)
}

func TestWhatTheBudgetPutsOffIsCarriedOnBrieflyAndWithoutJumps(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 30, Bandwidth: 8 << 10})
	y.System(tw.OnServer, 0, func(t *tw.Tick) {
		for e, b := range y.bodies.EditAll(t.World) {
			b.Pos.X = t.Rand(e).Float32()
		}
	})
	ann := y.open(tw.Conditions{RTT: 100 * ms})
	ann.SetFrameRate(120)
	for range 300 {
		y.spawn(at(0, 10))
	}
	other := y.drifter(geom.V2(0, 10), east)
	y.Run(3 * time.Second)
	var furthest float32
	ann.eachFrame(func() { furthest = max(furthest, ann.drawn(other).X-y.pawnIn(ann.world, other).Pos.X) })
	ann.filmFor(other, 3*time.Second).keepsPace(t, "x", still.x, -0.01, 4)
	between(t, "how far it is carried beyond its last news", furthest, 0.09, 0.11)
	between(t, "the updates that were put off", ann.Client.Stats().Missed, 1000, math.MaxUint64)
}

func TestAWorldWideValueIsBlendedLikeAComponent(t *testing.T) {
	type Sky struct {
		Hour float64 `net:"smooth"`
	}
	y := newYard(t, tw.Config{TickRate: 8})
	sky := tw.Global(y.Game, Sky{})
	y.System(tw.OnServer, 0, func(t *tw.Tick) { sky.Edit(t.World).Hour = float64(t.Number) })
	ann := y.open(lagging)
	ann.SetFrameRate(50)
	ann.eachFrame(func() { between(t, "the miss", sky.At(ann.Client.View()).Hour-ann.Clock().Interpolated, -0.001, 0.001) })
	y.Run(time.Second)
	between(t, "the ticks that the server looks back", sky.Get(y.server).Hour-sky.At(ann.rewound()).Hour, 1, 4)
}

func TestWhatIsUpdatedLessThanOnceASecondIsDrawnWithoutJumps(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 30, Bandwidth: 8 << 10})
	y.System(tw.OnServer, 0, func(t *tw.Tick) {
		for e, b := range y.bodies.EditAll(t.World) {
			b.Pos.X = t.Rand(e).Float32()
		}
	})
	ann := y.open(tw.Conditions{RTT: 100 * ms})
	ann.SetFrameRate(120)
	for range 450 {
		y.spawn(at(0, 10))
	}
	other := y.drifter(geom.V2(0, 10), east)
	y.Run(3 * time.Second)
	ann.filmFor(other, 3*time.Second).keepsPace(t, "x", still.x, -0.01, 20)
	between(t, "the updates that were put off", ann.Client.Stats().Missed, 1000, math.MaxUint64)
}

func TestAViewsTimeIsThatOfWhatItShows(t *testing.T) {
	y := newYard(t, tw.Config{})
	line := y.track()
	ann := y.open(tw.Conditions{RTT: 100 * ms})
	ann.OnFrame(func() { ann.View() })
	line.entity = y.drifter(geom.Vec2{}, east)
	y.Run(3 * time.Second)
	for name, view := range map[string]tw.View{"drawn": ann.View(), "rewound": y.World().Player(ann.PlayerID()).View()} {
		at, _, _ := view.Pose(line.entity)
		between(t, name+" view's miss", line.worstMiss(film{{Clock: tw.Clock{Interpolated: view.Time()}, pos: at.XY()}}), 0, 2*grain)
		between(t, name+" view's lag", float64(y.World().Tick())-view.Time(), 2, 15)
	}
	between(t, "the present", y.World().View().Time(), float64(y.nextTick()), float64(y.nextTick()))
}
