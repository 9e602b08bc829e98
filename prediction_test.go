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

func TestWhoPredictsWhat(t *testing.T) {
	const p, r = tw.Predicted, tw.Replica
	for config, want := range map[tw.Prediction][][2]tw.Role{
		tw.PredictedByOwner: {{p, r}, {r, r}, {p, p}, {r, r}, {p, r}, {p, p}, {r, r}, {p, r}, {p, r}},
		tw.PredictedByAll:   {{p, p}, {p, p}, {p, p}, {r, r}, {p, p}, {p, p}, {r, r}, {p, p}, {p, r}},
		tw.Unpredicted:      {{r, r}, {r, r}, {p, p}, {r, r}, {r, r}, {p, p}, {r, r}, {r, r}, {p, r}},
	} {
		y := newYard(t, tw.Config{Prediction: config})
		ann, bob := y.open(lagging), y.enter("bob")
		ball, turret := y.spawn(at(0, 0), tw.PredictedByAll), y.spawn(at(0, 0), tw.OwnedBy(ann.Player), tw.Unpredicted)
		entities := []tw.Entity{
			ann.pawn, y.spawn(at(0, 0)), ball, turret,
			y.spawn(at(0, 0), tw.ChildOf(ann.pawn)), y.spawn(at(0, 0), tw.ChildOf(ball)), y.spawn(at(0, 0), tw.HeldBy(turret)),
			y.spawn(at(0, 0), tw.HeldBy(ann.pawn)), y.spawn(at(0, 0), tw.ChildOf(turret), tw.PredictedByOwner),
		}
		y.settle()
		var got [][2]tw.Role
		for _, e := range entities {
			got = append(got, [2]tw.Role{ann.world.Role(e), bob.world.Role(e)})
		}
		equal(t, got, want)
	}
}

func TestAPredictionTraitCanChangeInPlay(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(lagging)
	ball := y.drifter(geom.Vec2{}, east)
	rider := y.spawn(at(0, 0), tw.ChildOf(ball))
	y.Run(time.Second)
	stills := ann.film(ball, func() {
		for _, trait := range []tw.Prediction{tw.PredictedByAll, tw.Unpredicted, tw.PredictedByAll, tw.PredictedByOwner} {
			y.server.Set(ball, trait)
			y.Run(time.Second)
			ahead := y.pawnIn(ann.world, ball).Pos.X > y.pawnIn(y.server, ball).Pos.X
			equal(t, ahead, trait == tw.PredictedByAll)
			equal(t, ann.world.Role(rider) == tw.Predicted, ahead)
		}
	})
	// A quarter of a metre is made up over a fifth of a second.
	stills.keepsPace(t, "x", still.x, -2.5, 4.5)
	equal(t, ann.tell(), f("%v appeared, %v appeared", ball, rider))
}

func TestWorldWideValuesArePredictedOnlyWithTheWholeWorld(t *testing.T) {
	type Timer struct{ Ticks int64 }
	for _, prediction := range []tw.Prediction{tw.PredictedByOwner, tw.PredictedByAll} {
		y := newYard(t, tw.Config{Prediction: prediction})
		timer := tw.Global(y.Game, Timer{})
		y.OnStep(func(t *tw.Tick) { timer.Edit(t.World).Ticks = t.Number })
		ann := y.open(lagging)
		want := ann.Client.Stats().Tick
		if prediction == tw.PredictedByAll {
			want = int64(ann.Clock().Predicted)
		}
		equal(t, timer.Get(ann.world).Ticks, want)
		equal(t, ann.corrections(), 0)
	}
}

func TestSystemsRunOnTheirSidesInOrder(t *testing.T) {
	y := newYard(t, tw.Config{})
	order := map[bool]string{}
	say := func(word string) func(*tw.Tick) {
		return func(t *tw.Tick) { order[t.World.IsServer()] += word + " " }
	}
	y.onInput = func(t *tw.Tick, _ tw.Entity, _ Stick) { say("input")(t) }
	y.System(tw.OnClients, -9, say("draw"))
	y.System(tw.InPrediction, 2, say("local"))
	y.System(tw.OnServer, 1, say("score"))
	y.OnStep(say("step"))
	y.System(tw.OnServer|tw.InPrediction, -1, say("early"))
	y.open(lagging)
	clear(order)
	y.Step()
	equal(t, order, map[bool]string{true: "input early step score ", false: "input early step local draw "})
}

func TestAStepChangesOnlyWhatTheClientPredicts(t *testing.T) {
	y := newYard(t, tw.Config{})
	pings := tw.Event[Ping](y.Game, tw.Reliable)
	var inStep func(w *tw.World)
	y.System(tw.InPrediction, 0, func(t *tw.Tick) {
		if inStep != nil {
			inStep(t.World)
			inStep = nil
		}
	})
	ann := y.open(lagging)
	ann.hear(pings)
	other := y.drifter(geom.V2(5, 0), geom.Vec2{})
	y.settle()
	ann.tell()
	var scratch tw.Entity
	inStep = func(w *tw.World) {
		y.pawns.Edit(w, other).Score = 1
		equal(t, y.pawns.Set(w, other, Pawn{}), false)
		equal(t, y.notes.Set(w, other, Note{}), false)
		equal(t, y.pawns.Remove(w, other), false)
		equal(t, w.Despawn(other), false)
		w.Teleport(other)
		w.Set(other, tw.ChildOf(ann.pawn))
		w.Set(ann.pawn, tw.Zone(3), tw.Team(2), tw.Unpredicted, tw.HeldBy(other), tw.OwnedBy(nil))
		pings.ToViewers(w, ann.pawn, Ping{})
		pings.ToAll(w, Ping{})
		equal(t, y.pawnIn(w, other), Pawn{Pos: geom.V2(5, 0)})
		equal(t, w.Parent(other), tw.Entity{})
		equal(t, slices.Collect(maps.Keys(maps.Collect(y.pawns.EditAll(w)))), []tw.Entity{ann.pawn})
		equal(t, len(maps.Collect(y.pawns.All(w))), 2)
		scratch = w.Spawn(tw.SpawnedBy(other), y.pawns.With(Pawn{Score: 3}))
		equal(t, y.pawnIn(w, scratch).Score, 3)
		w.Spawn(y.pawns.With(Pawn{}), tw.ChildOf(ann.pawn))
	}
	equal(t, ann.correctionsIn(time.Second), 0)
	equal(t, scratch != tw.Entity{} && !ann.world.Alive(scratch), true)
	equal(t, ann.world.Len(), 2)
	equal(t, ann.world.Role(ann.pawn), tw.Predicted)
	equal(t, ann.tell(), "")
}

type Badge struct{ Rank uint8 }

func TestEveryChangeThatTheServerDoesNotMakeIsRolledBack(t *testing.T) {
	var badges *tw.Store[Badge]
	for name, change := range map[string]func(y *yard, w *tw.World, e, other tw.Entity){
		"edit":   func(y *yard, w *tw.World, e, _ tw.Entity) { y.pawns.Edit(w, e).Score = 5 },
		"set":    func(_ *yard, w *tw.World, e, _ tw.Entity) { badges.Set(w, e, Badge{9}) },
		"add":    func(y *yard, w *tw.World, e, _ tw.Entity) { y.notes.Set(w, e, Note{Text: "guess"}) },
		"remove": func(_ *yard, w *tw.World, e, _ tw.Entity) { badges.Remove(w, e) },
		"parent": func(_ *yard, w *tw.World, e, other tw.Entity) { w.Set(e, tw.ChildOf(other)) },
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, tw.Config{})
			badges = tw.Component[Badge](y.Game)
			var other tw.Entity
			y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
				if in.Fire && !t.World.IsServer() {
					change(y, t.World, e, other)
				}
			}
			ann := y.open(lagging)
			other = y.spawn(at(5, 0))
			badges.Set(y.server, ann.pawn, Badge{1})
			y.settle()
			describe := func() string {
				badge, has := badges.Get(ann.world, ann.pawn)
				return f("%v %v %v %v %v %v", y.pawnIn(ann.world, ann.pawn), badge, has, y.notes.Len(ann.world),
					ann.world.Parent(ann.pawn), slices.Collect(ann.world.Children(other)))
			}
			before := describe()
			ann.fire()
			if y.steps(3); describe() == before {
				t.Error("the change was not predicted")
			}
			equal(t, ann.correctionsIn(time.Second), 1)
			equal(t, describe(), before)
		})
	}
}

func TestChangesOfShapeThatBothSidesMakeNeedNoCorrection(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		y := newYard(t, tw.Config{SendRate: sends})
		y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
			if in.Fire && !y.notes.Remove(t.World, e) {
				y.notes.Set(t.World, e, Note{Text: f("%d", t.Number), Friend: e})
			}
		}
		ann := y.open(tw.Conditions{RTT: 150 * ms, Loss: 0.05})
		y.Run(3 * time.Second)
		for i := range 61 {
			ann.fire()
			y.steps(1 + i%7)
		}
		y.settle()
		equal(t, y.notes.Has(ann.world, ann.pawn), true)
		between(t, "the corrections", ann.corrections(), 0, 2*ann.InputStats().Missed)
	})
}

func TestACorrectionReplaysTheInputSinceItsTick(t *testing.T) {
	y := newYard(t, tw.Config{})
	past := map[bool]map[int64]Pawn{true: {}, false: {}}
	var replayed []int64
	var pawn tw.Entity
	y.OnStep(func(t *tw.Tick) {
		if past[t.World.IsServer()][t.Number], _ = y.pawns.Get(t.World, pawn); t.Replaying {
			replayed = append(replayed, t.Number)
		}
	})
	ann := y.open(lagging)
	pawn = ann.pawn
	ann.roam(1)
	y.Run(time.Second)
	shoved, before := y.nextTick(), ann.Client.Stats()
	y.pawns.Edit(y.server, pawn).Pos.Y += 3
	replayed = nil
	y.Run(time.Second)
	equal(t, ann.corrections()-before.Corrections, 1)
	equal(t, ann.Client.Stats().Replayed-before.Replayed, uint64(len(replayed)))
	between(t, "the ticks replayed", len(replayed), 12, 17)
	for i, tick := range replayed {
		equal(t, tick, shoved+1+int64(i))
	}
	for tick := shoved + 1; tick < y.nextTick(); tick++ {
		equal(t, past[false][tick], past[true][tick])
	}
}

func TestRoundingCausesNoCorrection(t *testing.T) {
	type Top struct {
		Pos   geom.Vec3  `net:"range=-77..77,bits=11"`
		Spin  geom.Quat  `net:"smooth"`
		Axis  geom.Vec3  `net:"unit"`
		Dir   geom.Vec2  `net:"unit"`
		Turn  geom.Angle `net:"bits=9"`
		Heat  float64    `net:"range=0..10,step=0.03"`
		Trail []float32  `net:"range=-1..1,bits=7,max=4"`
		Exact float32
	}
	y := newYard(t, tw.Config{})
	tops := tw.Component[Top](y.Game)
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		top := tops.Edit(t.World, e)
		if top == nil {
			return
		}
		top.Pos = top.Pos.Scale(0.97).Add(in.Move.Vec3().Scale(0.71))
		top.Spin = top.Spin.Mul(geom.AxisAngle(geom.V3(1, 1, 1).Normalize(), 0.11)).Normalize()
		top.Axis, top.Dir = top.Spin.Rotate(top.Axis), top.Dir.Rotate(0.3)
		top.Turn += top.Dir.Angle()
		top.Heat = float64(top.Heat/2) + float64(in.Move.Len())
		top.Trail = append(top.Trail[max(len(top.Trail)-3, 0):], top.Axis.X/2)
		top.Exact += top.Pos.X + top.Trail[0]
	}
	ann := y.open(lagging)
	tops.Set(y.server, ann.pawn, Top{Spin: geom.Quat{W: 1}, Axis: geom.V3(0, 1, 0), Dir: east, Heat: 1.2345})
	ann.roam(1)
	equal(t, ann.correctionsIn(time.Second), 1)
	equal(t, ann.correctionsIn(20*time.Second), 0)
	for range 20 { // what a rollback restores is exact too
		y.upset(ann.pawn)
		equal(t, ann.correctionsIn(400*ms), 1)
	}
}

func TestOnlyPredictedEntitiesAreRoundedOnTheServer(t *testing.T) {
	y := newYard(t, tw.Config{})
	var post tw.Entity
	var read []geom.Vec2
	y.OnStep(func(t *tw.Tick) {
		if p, ok := y.pawns.Get(t.World, post); ok {
			at, _ := t.World.Position(post)
			read = append(read, p.Pos, at.XY(), maps.Collect(y.pawns.All(t.World))[post].Pos)
		}
	})
	ann := y.open(lagging)
	exact := geom.V2(1.00031, 2)
	post = y.drifter(exact, geom.Vec2{})
	y.pawns.Edit(y.server, ann.pawn).Pos = exact
	y.Run(time.Second)
	equal(t, y.pawnIn(y.server, post).Pos, exact)
	equal(t, y.pawnIn(y.server, ann.pawn).Pos, geom.V2(1, 2))
	equal(t, slices.Compact(read), []geom.Vec2{geom.V2(1, 2)})
}

func TestLoopsInAStepGoInTheSameOrderOnBothSides(t *testing.T) {
	y := newYard(t, tw.Config{})
	y.onInput = func(t *tw.Tick, e tw.Entity, _ Stick) {
		var sum int32
		for _, b := range y.bodies.All(t.World) {
			sum = sum*31 + int32(b.Health)
		}
		for _, b := range y.bodies.EditAll(t.World) {
			sum = sum*31 + int32(b.Health)
		}
		for child := range t.World.Children(e) {
			sum = sum*31 + int32(y.bodies.Edit(t.World, child).Health)
		}
		y.pawns.Edit(t.World, e).Score = sum
	}
	ann := y.open(lagging)
	var parts []tw.Entity
	for range 8 {
		parts = append(parts, y.server.Spawn(tw.OwnerOnly))
	}
	for _, i := range []int{5, 2, 7, 0, 3, 6, 1, 4} {
		y.server.Set(parts[i], y.bodies.With(Body{Health: uint8(i + 1)}))
	}
	for _, i := range []int{3, 7, 1, 4, 0, 6, 2, 5} {
		y.server.Set(parts[i], tw.ChildOf(ann.pawn))
		y.steps(2)
	}
	y.Run(time.Second)
	equal(t, ann.correctionsIn(time.Second), 0)
	ann.Partition(true)
	ann = y.enter("ann") // who is sent them all at once
	equal(t, y.bodies.Len(ann.world), 8)
	equal(t, ann.correctionsIn(time.Second), 0)
}

func TestRandGivesAStepTheSameNumbersEverywhere(t *testing.T) {
	y := newYard(t, tw.Config{})
	type draw struct {
		tick int64
		nth  int
	}
	var pawn tw.Entity
	drawn, distinct, compared := map[draw]uint64{}, map[uint64]bool{}, 0
	y.System(tw.OnBoth, -1, func(t *tw.Tick) { t.Rand(pawn).Uint64() })
	y.onInput = func(tick *tw.Tick, e tw.Entity, _ Stick) {
		first, second, none := tick.Rand(e), tick.Rand(e), tick.Rand(tw.Entity{})
		for nth, n := range []uint64{first.Uint64(), second.Uint64(), first.Uint64(), none.Uint64()} {
			if before, again := drawn[draw{tick.Number, nth}]; again {
				compared++
				equal(t, n, before)
			}
			drawn[draw{tick.Number, nth}], distinct[n] = n, true
		}
	}
	y.OnStep(func(t *tw.Tick) {
		if p := y.pawns.Edit(t.World, pawn); p != nil {
			p.Score += t.Rand(pawn).Int32N(100)
		}
	})
	ann := y.open(lagging)
	pawn = ann.pawn
	y.upsetOften(pawn, 20, time.Second)
	y.Run(time.Second)
	equal(t, ann.correctionsIn(time.Second), 0)
	between(t, "the draws compared", compared, 1000, math.MaxInt)
	equal(t, len(distinct), len(drawn))
}

func TestAPrivateFieldCausesNoCorrectionForOthersWhoPredict(t *testing.T) {
	type Tank struct {
		Fuel  uint32 `net:"to=owner"`
		Miles uint32
		cache int
	}
	y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
	tanks := tw.Component[Tank](y.Game)
	y.OnStep(func(t *tw.Tick) {
		for _, tank := range tanks.EditAll(t.World) {
			tank.Fuel, tank.Miles, tank.cache = tank.Fuel-1, tank.Miles+1, tank.cache+1
		}
	})
	ann, bob := y.open(lagging), y.enter("bob")
	tanks.Set(y.server, ann.pawn, Tank{Fuel: 5000})
	y.Run(time.Second)
	equal(t, ann.correctionsIn(time.Second)+bob.correctionsIn(time.Second), 0)
	own := get(t, tanks, ann.world, ann.pawn)
	equal(t, own.Fuel+own.Miles, 5000)
}

func TestAStepThatChangesAnOwnersComponentIsReported(t *testing.T) {
	type Look struct {
		Yaw   uint8 `net:"from=owner"`
		Blink uint8
	}
	y := newYard(t, tw.Config{})
	looks := tw.Component[Look](y.Game)
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire {
			looks.Edit(t.World, e).Blink++
		}
	}
	ann := y.open(lagging)
	looks.Set(y.server, ann.pawn, Look{})
	y.settle()
	looks.Edit(ann.world, ann.pawn).Yaw = 9
	ann.fire()
	y.steps(2)
	equal(t, get(t, looks, ann.world, ann.pawn), Look{Yaw: 9})
	y.expectProblem("from=owner")
	y.upset(ann.pawn)
	y.Run(time.Second)
	equal(t, get(t, looks, ann.world, ann.pawn), Look{Yaw: 9, Blink: 1})
}

func TestSlicesAndMapsRollBack(t *testing.T) {
	type Bag struct {
		Slots []uint32
		Rows  [][]uint8 `net:"max=4,elem.max=4"`
		Count map[uint8]uint32
	}
	y := newYard(t, tw.Config{})
	bags := tw.Component[Bag](y.Game)
	y.onInput = func(t *tw.Tick, e tw.Entity, _ Stick) {
		if bag := bags.Edit(t.World, e); bag != nil {
			bag.Slots[t.Number%3]++
			bag.Rows[0][1]++
			bag.Count[uint8(t.Number%5)]++
			delete(bag.Count, uint8(t.Number%7))
		}
	}
	ann := y.open(lagging)
	bags.Set(y.server, ann.pawn, Bag{make([]uint32, 3), [][]uint8{{0, 0}}, map[uint8]uint32{9: 9}})
	equal(t, ann.correctionsIn(time.Second), 1)
	for range 5 {
		y.upset(ann.pawn)
		shown, _ := bags.At(ann.Client.View(), ann.pawn)
		shown.Slots[0], get(t, bags, ann.world, ann.pawn).Count[9] = 0, 0 // these are copies
		equal(t, ann.correctionsIn(500*ms), 1)
	}
	bags.Edit(y.server, ann.pawn).Count[9] = 10
	equal(t, ann.correctionsIn(time.Second), 1)
	predicted := get(t, bags, ann.world, ann.pawn)
	y.steps(int(ann.Clock().Predicted) - int(y.nextTick()) + 1)
	equal(t, predicted, get(t, bags, y.server, ann.pawn))
}

func TestACorrectionFadesInOverTheSmoothingTime(t *testing.T) {
	for smoothing, frames := range map[time.Duration]int{0: 20, 500 * ms: 50, -1: 1} {
		y := newYard(t, tw.Config{Smoothing: smoothing})
		ann := y.open(lagging)
		ann.SetFrameRate(100)
		stills := ann.film(ann.pawn, func() {
			y.Run(100 * ms)
			*y.pawns.Edit(y.server, ann.pawn) = Pawn{Pos: geom.V2(0, 2), Score: 7}
			y.until("the correction", func() bool { return ann.corrections() > 0 })
			equal(t, y.pawnIn(ann.world, ann.pawn).Pos.Y, 2)
			y.steps(2)
			shown, _ := y.pawns.At(ann.Client.View(), ann.pawn)
			equal(t, shown.Score, 7)
			y.Run(time.Second)
		})
		stills.keepsPace(t, "y", still.y, 0, 2*2*100/float64(frames))
		fading := slices.DeleteFunc(slices.Clone(stills), func(s still) bool { return s.pos.Y == 0 || s.pos.Y == 2 })
		between(t, "the frames of the fade", len(fading), frames-2, frames)
		equal(t, stills.last().pos, geom.V2(0, 2))
	}
}

func TestCorrectionsInQuickSuccessionNeverJerk(t *testing.T) {
	eachOf(t, "%d frames", everyFrameRate, func(t *testing.T, fps int) {
		y := newYard(t, tw.Config{})
		ann := y.open(lagging)
		ann.SetFrameRate(fps)
		ann.hold(Stick{Move: east})
		y.Run(3 * time.Second)
		stills := ann.film(ann.pawn, func() {
			for range 20 {
				y.pawns.Edit(y.server, ann.pawn).Pos.Y += 0.125
				y.steps(4)
			}
			y.Run(time.Second)
		})
		stills.keepsPace(t, "x", still.x, 0.8*pawnSpeed, 1.2*pawnSpeed)
		stills.keepsPace(t, "y", still.y, -0.001, 3.5) // it is pushed at 2
		equal(t, stills.last().pos.Y, 2.5)
	})
}

func TestComponentHooksTellOfTheServersValuesOnly(t *testing.T) {
	y := newYard(t, tw.Config{})
	badges := tw.Component[Badge](y.Game)
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if !in.Fire {
			return
		}
		if y.pawns.Edit(t.World, e).Score++; !t.World.IsServer() {
			y.pawns.Edit(t.World, e).Score += 100
			y.notes.Set(t.World, e, Note{})
			badges.Remove(t.World, e)
		}
	}
	ann := y.open(lagging)
	badges.Set(y.server, ann.pawn, Badge{})
	y.settle()
	y.pawns.OnChange(ann.world, func(_ tw.Entity, before, after Pawn) { ann.say("%d to %d", before.Score, after.Score) })
	y.notes.OnAdd(ann.world, func(tw.Entity, Note) { ann.say("note added") })
	y.notes.OnRemove(ann.world, func(tw.Entity, Note) { ann.say("note removed") })
	badges.OnAdd(ann.world, func(tw.Entity, Badge) { ann.say("badge added") })
	badges.OnRemove(ann.world, func(tw.Entity, Badge) { ann.say("badge removed") })
	ann.fire()
	y.steps(5)
	equal(t, ann.tell(), "")
	y.Run(time.Second)
	equal(t, ann.tell(), "0 to 1")
	badges.Remove(y.server, ann.pawn)
	y.Run(time.Second)
	equal(t, ann.tell(), "badge removed")
}

// crowdRig gives a player 80 predicted entities, and deals each a new hand in every
// so many ticks. Torn counts the client's steps that see hands of different rounds.
func crowdRig(t *testing.T, config tw.Config, conditions tw.Conditions, every int) (y *yard, ann *seat, torn *int, stop func()) {
	type Hand struct {
		Round int64
		Cards [8]uint32 `net:"delta=none"`
	}
	y, torn = newYard(t, config), new(int)
	hands, dealing := tw.Component[Hand](y.Game), true
	y.System(tw.OnServer, 0, func(t *tw.Tick) {
		for e, hand := range hands.EditAll(t.World) {
			if random := t.Rand(e); dealing && t.Number%int64(every) == 0 {
				hand.Round = t.Number
				for i := range hand.Cards {
					hand.Cards[i] = random.Uint32()
				}
			}
		}
	})
	y.System(tw.InPrediction, 0, func(t *tw.Tick) {
		rounds := map[int64]bool{}
		for _, hand := range hands.All(t.World) {
			rounds[hand.Round] = true
		}
		if len(rounds) > 1 {
			*torn++
		}
	})
	ann = y.open(conditions)
	for range 80 {
		y.server.Spawn(hands.With(Hand{}), tw.OwnedBy(ann.Player))
	}
	y.Run(2 * time.Second)
	*torn = 0
	return y, ann, torn, func() { dealing = false }
}

func TestAGroupOfSeveralPacketsIsAppliedWholeUnderLoss(t *testing.T) {
	eachOf(t, "every %d ticks", []int{1, 5}, func(t *testing.T, every int) {
		y, ann, torn, stop := crowdRig(t, tw.Config{TickRate: 30}, tw.Conditions{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.1}, every)
		packets := len(y.sent["ann"])
		between(t, "the corrections", ann.correctionsIn(5*time.Second), 20, 150)
		between(t, "the packets", len(y.sent["ann"])-packets, 150+2*150/every, 1000)
		equal(t, *torn, 0)
		stop()
		y.settle()
	})
}

func TestAGroupOverTheBudgetConvergesAndStarvesNothing(t *testing.T) {
	y, ann, _, stop := crowdRig(t, tw.Config{TickRate: 30, Bandwidth: 16 << 10}, tw.Conditions{RTT: 100 * ms, Loss: 0.05}, 1)
	other := y.drifter(geom.Vec2{}, east)
	ann.hold(Stick{Move: east})
	y.upset(ann.pawn)
	y.Run(time.Second)
	var oldest, unsettled int64
	stills := ann.film(ann.pawn, func() {
		for range 120 {
			y.Step()
			unsettled = max(unsettled, y.nextTick()-ann.world.ConfirmedTick())
			for e := range y.server.Entities() {
				oldest = max(oldest, y.nextTick()-ann.KnownThrough(e))
			}
		}
	})
	between(t, "the age of the stalest entity", oldest, 5, 60)
	between(t, "the age of the confirmed tick", unsettled, 5, 60)
	stills.keepsPace(t, "own x", still.x, 0.7*pawnSpeed, 1.3*pawnSpeed)
	equal(t, y.pawnIn(ann.world, ann.pawn).Score, 1)
	stop()
	ann.hold(Stick{})
	y.server.Despawn(other)
	y.settle()
	y.Run(time.Second)
	equal(t, ann.correctionsIn(time.Second), 0)
}

func TestTheGroupIsSentBeforeACrowdThatIsNotPredicted(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 30, Bandwidth: 8 << 10})
	y.System(tw.OnServer, 0, func(t *tw.Tick) {
		for e, b := range y.bodies.EditAll(t.World) {
			b.Pos.X = t.Rand(e).Float32()
		}
	})
	ann := y.open(tw.Conditions{RTT: 100 * ms})
	y.server.Set(ann.pawn, tw.Priority(0))
	for range 300 {
		y.spawn(at(0, 0), tw.Priority(16))
	}
	ann.roam(1)
	y.Run(2 * time.Second)
	late := 0
	for range 90 {
		if y.Step(); ann.world.ConfirmedTick() < y.nextTick()-3 {
			late++
		}
	}
	between(t, "the ticks without the group", late, 0, 3)
	between(t, "the crowd's updates that were put off", ann.Client.Stats().Missed, 1000, math.MaxUint64)
}

func TestControlMovesToAnotherEntityInPlay(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(lagging)
	car := y.drifter(geom.V2(0, 5), geom.Vec2{})
	ann.hold(Stick{Move: east})
	y.Run(time.Second)
	ann.tell()
	stills := ann.film(car, func() {
		y.Run(100 * ms)
		ann.Control(car)
		y.pawns.Edit(y.server, ann.pawn).Vel = geom.Vec2{}
		y.Run(time.Second)
	})
	equal(t, ann.Client.Controlled(), car)
	stills.keepsPace(t, "the car's x", still.x, 0, 4*pawnSpeed)
	ann.roam(1)
	equal(t, ann.correctionsIn(time.Second), 0)
	equal(t, y.pawnIn(ann.world, ann.pawn), y.pawnIn(y.server, ann.pawn))
	equal(t, ann.tell(), "")
}

func TestAnEntityChangesHandsInPlay(t *testing.T) {
	for name, conditions := range map[string]tw.Conditions{"lagging": lagging, "awful": awful} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, tw.Config{})
			ann, bob := y.open(conditions), y.enter("bob")
			ann.hold(Stick{Move: east})
			bob.hold(Stick{Move: geom.V2(0, 1)})
			car := ann.pawn
			y.Run(time.Second)
			ann.tell()
			for _, turn := range [][2]*seat{{ann, bob}, {bob, ann}, {ann, bob}} {
				from, to := turn[0], turn[1]
				stills := from.film(car, func() {
					y.Run(100 * ms)
					to.Control(car)
					y.Step()
					equal(t, y.pawnIn(y.server, car).Vel, to.held().Move.Scale(pawnSpeed))
					y.Run(2 * time.Second)
				})
				stills.keepsPace(t, "x", still.x, -5*pawnSpeed, 5*pawnSpeed)
				stills.keepsPace(t, "y", still.y, -5*pawnSpeed, 5*pawnSpeed)
				equal(t, []tw.Role{from.world.Role(car), to.world.Role(car)}, []tw.Role{tw.Replica, tw.Predicted})
				equal(t, []tw.Entity{from.Client.Controlled(), to.Client.Controlled()}, []tw.Entity{{}, car})
				equal(t, to.correctionsIn(time.Second), 0)
			}
			equal(t, ann.tell()+bob.tell(), "")
		})
	}
}

func TestAReconnectedPlayerPredictsAgain(t *testing.T) {
	y := newYard(t, tw.Config{})
	old := y.open(lagging)
	old.roam(1)
	y.Run(time.Second)
	old.Partition(true)
	ann := y.enter("ann")
	equal(t, ann.Client.Controlled(), old.pawn)
	ann.roam(2)
	equal(t, ann.correctionsIn(2*time.Second), 0)
	equal(t, ann.InputStats().Missed, 0)
}

func TestPredictionTurnsOffAndOnInPlay(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(lagging)
	ann.hold(Stick{Move: east})
	y.Run(time.Second)
	stills := ann.film(ann.pawn, func() {
		for _, on := range []bool{false, true, false, true} {
			y.Run(100 * ms)
			ann.SetPrediction(on)
			y.Run(time.Second)
			equal(t, ann.world.Role(ann.pawn) == tw.Predicted, on)
			equal(t, ann.drawn(ann.pawn).X > y.pawnIn(y.server, ann.pawn).Pos.X, on)
			equal(t, ann.Client.Controlled(), ann.pawn)
			equal(t, ann.correctionsIn(500*ms), 0)
		}
	})
	stills.keepsPace(t, "x", still.x, -3*pawnSpeed, 5*pawnSpeed)
	equal(t, ann.InputStats().Missed, 0)
	equal(t, ann.tell(), "")
}

func TestPredictionCanBeOffFromTheStartOrFlicker(t *testing.T) {
	y := newYard(t, tw.Config{})
	y.start(awful)
	g := y.dial(y.Game, "ann")
	g.SetPrediction(false)
	y.await(g)
	y.sticks.Set(g.Client.Client, Stick{Move: east})
	y.Run(time.Second)
	pawn := g.Client.Controlled()
	equal(t, g.world.Role(pawn), tw.Replica)
	equal(t, g.Client.Stats().Replayed, 0)
	for i := range 100 {
		g.SetPrediction(i%2 == 1)
		y.steps(i % 3)
	}
	y.sticks.Set(g.Client.Client, Stick{})
	y.Run(time.Second)
	y.settle()
	equal(t, g.world.Role(pawn), tw.Predicted)
	equal(t, y.pawnIn(g.world, pawn), y.pawnIn(y.server, pawn))
	equal(t, g.tell(), f("%v appeared", pawn))
}

func TestBoardingAParentIsPredicted(t *testing.T) {
	y := newYard(t, tw.Config{})
	var raft tw.Entity
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if !in.Fire {
			return
		}
		here, _ := t.World.Position(e)
		origin, _ := t.World.Position(raft)
		if t.World.Parent(e) == raft {
			t.World.Set(e, tw.ChildOf(tw.Entity{}))
			y.pawns.Edit(t.World, e).Pos = here.XY()
		} else {
			t.World.Set(e, tw.ChildOf(raft))
			y.pawns.Edit(t.World, e).Pos = here.Sub(origin).XY()
		}
	}
	ann := y.open(lagging)
	ann.SetFrameRate(144)
	raft = y.drifter(geom.V2(50, 0), east, tw.PredictedByAll)
	y.server.Set(ann.pawn, tw.OwnedBy(ann.Player), tw.PredictedByOwner)
	y.Run(2 * time.Second)
	ann.tell()
	stills := ann.film(ann.pawn, func() {
		for _, want := range [][]tw.Entity{{ann.pawn}, nil, {ann.pawn}} {
			y.Run(100 * ms)
			ann.fire()
			y.steps(2)
			equal(t, slices.Collect(ann.world.Children(raft)), want)
			equal(t, ann.correctionsIn(time.Second), 0)
			equal(t, slices.Collect(ann.world.Children(raft)), want)
		}
	})
	equal(t, ann.tell(), "")
	// It stays where it is in the world, and then drifts with the raft.
	stills.keepsPace(t, "x", still.x, -3, 4)
}

func TestAPredictedParentCannotMakeALoop(t *testing.T) {
	y := newYard(t, tw.Config{})
	var hat tw.Entity
	y.onInput = func(tick *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire && !tick.World.IsServer() {
			equal(t, tick.World.Set(e, tw.ChildOf(hat)), false)
			y.pawns.Edit(tick.World, e).Score++
		}
	}
	ann := y.open(lagging)
	hat = y.spawn(at(0, 1), tw.ChildOf(ann.pawn))
	y.settle()
	ann.fire()
	y.steps(2)
	equal(t, y.pawnIn(ann.world, ann.pawn).Score, 1)
	equal(t, ann.world.Parent(ann.pawn), tw.Entity{})
}

func TestRewindableStateCountsEachTickOnce(t *testing.T) {
	type Trail struct {
		First, Count int64
		Ticks        []int64
		Parity       map[int64]int64
	}
	y := newYard(t, tw.Config{})
	trails, plain := tw.Rewindable[Trail](y.Game), tw.Local[int64](y.Game)
	var marked []tw.Entity
	y.System(tw.InPrediction, 0, func(t *tw.Tick) {
		for _, e := range marked {
			if !trails.Has(t.World, e) {
				trails.Set(t.World, e, Trail{First: t.Number, Ticks: make([]int64, 1), Parity: map[int64]int64{}})
			}
			trail := trails.Edit(t.World, e)
			trail.Count++
			trail.Ticks[0]++
			trail.Parity[t.Number%2]++
			*plain.Edit(t.World, e)++
		}
	})
	ann := y.open(awful)
	other := y.spawn(at(0, 0))
	y.settle()
	marked = []tw.Entity{ann.pawn, other, ann.world.Spawn()}
	for _, e := range marked {
		plain.Set(ann.world, e, 0)
	}
	y.upsetOften(ann.pawn, 7, 3*time.Second)
	for _, e := range marked {
		trail := get(t, trails, ann.world, e)
		want := int64(ann.Clock().Predicted) - trail.First + 1
		equal(t, []int64{trail.Count, trail.Ticks[0], trail.Parity[0] + trail.Parity[1]}, []int64{want, want, want})
		between(t, "a count that does not roll back", get(t, plain, ann.world, e), 2*want, 20*want)
	}
	equal(t, trails.Len(y.server), 0)
}

func TestOnRollbackRestoresAnOutsideEngine(t *testing.T) {
	y := newYard(t, tw.Config{})
	var ann *seat
	var engine int64 // the tick that it has been stepped to
	served, rollbacks, confirmed := map[int64]Pawn{}, 0, int64(0)
	y.OnStep(func(tick *tw.Tick) {
		switch {
		case ann == nil:
		case onServer(tick):
			served[tick.Number] = y.pawns.Quantize(y.pawnIn(tick.World, ann.pawn))
		case engine != 0 && tick.Number != engine+1:
			t.Errorf("tick %d ran with the engine at %d", tick.Number, engine)
		default:
			engine = tick.Number
		}
	})
	y.OnRollback(func(tick *tw.Tick) {
		if ann == nil {
			return
		}
		rollbacks, engine = rollbacks+1, tick.Number
		between(t, "the tick restored", tick.Number, confirmed, tick.World.ConfirmedTick())
		if want, known := served[tick.Number]; known {
			equal(t, y.pawnIn(tick.World, ann.pawn), want)
		}
	})
	ann = y.open(awful)
	ann.roam(1)
	ann.eachFrame(func() { confirmed = ann.world.ConfirmedTick() })
	y.upsetOften(ann.pawn, 9, 2*time.Second)
	ann.Stall(true)
	y.Run(time.Second)
	ann.Stall(false)
	y.upsetOften(ann.pawn, 9, time.Second)
	between(t, "the rollbacks", rollbacks, 15, 60)
}

func TestAParentThatOnlyOneSideGivesCausesNoSweepAcrossTheWorld(t *testing.T) {
	eachOf(t, "server %v", []bool{true, false}, func(t *testing.T, served bool) {
		y := newYard(t, tw.Config{})
		var raft tw.Entity
		y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
			if in.Fire && onServer(t) == served {
				t.World.Set(e, tw.ChildOf(raft))
				y.pawns.Edit(t.World, e).Pos.Y -= 100
			}
		}
		ann := y.open(lagging)
		ann.SetFrameRate(144)
		raft = y.drifter(geom.V2(0, 100), geom.Vec2{})
		y.Run(time.Second)
		ann.fire()
		ann.filmFor(ann.pawn, time.Second).keepsPace(t, "y", still.y, 0, 0)
		equal(t, ann.world.Parent(ann.pawn) == raft, served)
	})
}

func TestAPredictedEntityLeavesScopeAndComesBack(t *testing.T) {
	y := newYard(t, tw.Config{ViewRadius: 10, Prediction: tw.PredictedByAll})
	ann := y.open(awful)
	ball := y.drifter(geom.Vec2{}, geom.V2(20, 0))
	y.Run(1500 * ms)
	equal(t, ann.tell(), f("%v appeared, %[1]v out of scope", ball))
	y.pawns.Edit(y.server, ball).Vel = geom.V2(-20, 0)
	stills := ann.filmFor(ball, 1500*ms)
	stills.keepsPace(t, "x", still.x, -26, -14)
	equal(t, ann.tell(), f("%v appeared", ball))
	equal(t, ann.world.Role(ball), tw.Predicted)
}

func TestAGenericClientFollowsAPredictedGame(t *testing.T) {
	y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
	ann := y.open(awful)
	spy := y.await(y.dial(nil, "spy"))
	stop := ann.roam(1)
	y.Run(time.Second)
	stop()
	y.Run(time.Second)
	y.settle()
	equal(t, spy.world.Role(ann.pawn), tw.Replica)
	place, _, _ := spy.Client.View().Pose(ann.pawn)
	equal(t, place.XY(), y.pawnIn(y.server, ann.pawn).Pos)
	equal(t, slices.Contains(slices.Collect(spy.world.View().Near(place, 0.01)), ann.pawn), true)
}

func TestRewindableStateComesBackWithItsEntity(t *testing.T) {
	y := newYard(t, tw.Config{})
	glows := tw.Rewindable[int](y.Game)
	var coin tw.Entity
	y.onInput = func(t *tw.Tick, _ tw.Entity, in Stick) {
		switch {
		case onServer(t):
		case in.Fire:
			t.World.Despawn(coin)
		case in.Hold:
			glows.Set(t.World, coin, 7)
		}
	}
	ann := y.open(lagging)
	coin = y.spawn(at(0, 0), tw.PredictedByAll)
	ann.hold(Stick{Hold: true})
	y.Run(time.Second)
	ann.hold(Stick{})
	y.Run(time.Second)
	ann.fire()
	y.steps(2)
	equal(t, glows.Len(ann.world), 0)
	y.Run(time.Second)
	equal(t, get(t, glows, ann.world, coin), 7)
}

func TestOnRollbackAsksForATickThatNoStepHasRunOnlyOnJoiningAndAfterAStall(t *testing.T) {
	y := newYard(t, tw.Config{})
	saved := map[int64]bool{}
	var unsaved []int64
	y.System(tw.InPrediction, 0, func(t *tw.Tick) { saved[t.Number] = true })
	y.OnRollback(func(t *tw.Tick) {
		if !saved[t.Number] {
			unsaved = append(unsaved, t.Number)
		}
	})
	ann := y.open(lagging)
	y.upsetOften(ann.pawn, 3, time.Second)
	equal(t, len(unsaved), 1)
	ann.Stall(true)
	y.Run(time.Second)
	ann.Stall(false)
	y.upsetOften(ann.pawn, 3, time.Second)
	equal(t, len(unsaved), 2)
}

func TestOnCorrectionNamesWhatWasWrong(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(lagging)
	var got, want []tw.Correction
	ann.OnCorrection(func(c tw.Correction) { got = append(got, c) })
	for field, change := range map[string]func(){
		"Pawn.Score": func() { y.upset(ann.pawn) },
		"Pawn.Pos.Y": func() { y.pawns.Edit(y.server, ann.pawn).Pos.Y++ },
		"Note":       func() { y.notes.Set(y.server, ann.pawn, Note{}) },
	} {
		want = append(want, tw.Correction{Tick: y.nextTick(), Entity: ann.pawn, Field: field})
		change()
		y.Run(time.Second)
	}
	equal(t, got, want)
}
