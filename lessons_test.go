package tickwire_test

import (
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// These are hazards that other rollback engines have met in front of their users.

func TestBandwidthDoesNotGrowWithTheDepthOfRollback(t *testing.T) {
	measure := func(rtt time.Duration, upset bool) (bytes int, replayed uint64) {
		y := newYard(t, tw.Config{})
		y.System(tw.OnServer, 0, func(t *tw.Tick) {
			for _, p := range y.pawns.EditAll(t.World) {
				p.Score++
			}
		})
		ann := y.open(tw.Conditions{RTT: rtt})
		ann.SetPrediction(upset)
		ann.hold(Stick{Move: east})
		y.Run(2 * time.Second)
		return y.bytesFor("ann", func() { y.Run(2 * time.Second) }), ann.Client.Stats().Replayed
	}
	shallow, few := measure(20*ms, true)
	deep, many := measure(600*ms, true)
	none, _ := measure(600*ms, false)
	between(t, "the ticks replayed on the slow link", many, 5*few, 50*few)
	between(t, "its bytes", deep, shallow/2, shallow*3/2)
	equal(t, deep, none)
}

func TestAShoveSurvivesWhicheverInputArrivesFirst(t *testing.T) {
	eachOf(t, "%v", [][2]time.Duration{{20 * ms, 300 * ms}, {300 * ms, 20 * ms}}, func(t *testing.T, rtts [2]time.Duration) {
		y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
		tw.Broadcast(y.sticks)
		y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
			for other, p := range y.pawns.EditAll(t.World) {
				if in.Fire && other != e {
					p.Pos.Y += 2
				}
			}
		}
		ann, bob := y.open(lagging), y.enter("bob")
		must(t, ann.SetConditions(tw.Conditions{RTT: rtts[0]}))
		must(t, bob.SetConditions(tw.Conditions{RTT: rtts[1]}))
		y.Run(3 * time.Second)
		ann.fire()
		y.steps(2)
		for i := range 64 { // bob's changes of mind have ann replay the shove
			bob.hold(Stick{Move: geom.V2(i%2, 0)})
			equal(t, y.pawnIn(ann.world, bob.pawn).Pos.Y, 2)
			y.Step()
		}
		between(t, "ann's corrections", ann.corrections(), 20, 100)
		equal(t, []float32{y.pawnIn(y.server, bob.pawn).Pos.Y, y.pawnIn(bob.world, bob.pawn).Pos.Y}, []float32{2, 2})
	})
}

func TestJitterFreezesNoOneAndDelaysNoOnesOwnInput(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann, wifi := y.open(tw.Conditions{RTT: 30 * ms}), y.enter("wifi")
	must(t, wifi.SetConditions(tw.Conditions{RTT: 120 * ms, Jitter: 50 * ms, Loss: 0.02}))
	ann.hold(Stick{Move: east})
	wifi.hold(Stick{Move: east})
	y.Run(4 * time.Second)
	wifi.filmFor(ann.pawn, 5*time.Second).keepsPace(t, "ann's x", still.x, 0.7*pawnSpeed, 1.3*pawnSpeed)
	stills := ann.filmFor(wifi.pawn, 5*time.Second)
	stills.keepsPace(t, "wifi's x", still.x, 0.95*pawnSpeed, 1.05*pawnSpeed)
	between(t, "the lag of ann's view", stills.last().truth-stills.last().Interpolated, 1, 3)
	equal(t, ann.InputStats().Missed, 0)

	wifi.hold(Stick{Move: geom.V2(0, 1)})
	y.steps(2)
	between(t, "how far wifi has turned", y.pawnIn(wifi.world, wifi.pawn).Pos.Y, 1.0/16, 3.0/16)
}

func TestALongLoadOnJoiningIsRecoveredFromAtOnceAndQuietly(t *testing.T) {
	eachOf(t, "after %d polls", []int{0, 1, 3}, func(t *testing.T, polls int) {
		y := newYard(t, tw.Config{})
		y.start(tw.Conditions{RTT: 100 * ms})
		other := y.drifter(geom.Vec2{}, east)
		g := y.dial(y.Game, "ann")
		y.sticks.Set(g.Client.Client, Stick{Move: east})
		g.Stall(true)
		y.await(g)
		g.Stall(false)
		y.steps(polls)
		g.Stall(true)
		y.Run(20 * time.Second)
		g.Stall(false)
		y.Step()
		shown, _ := y.pawns.At(g.Client.View(), other)
		between(t, "how far the other is drawn behind", y.pawnIn(y.server, other).Pos.X-shown.Pos.X, 0, 0.15)
		between(t, "the ticks replayed", g.Client.Stats().Replayed, 0, 32)
		y.Run(300 * ms)
		inputs, corrections := g.InputStats(), g.Client.Stats().Corrections
		y.Run(time.Second)
		equal(t, g.InputStats().OnTime-inputs.OnTime, 64)
		equal(t, g.Client.Stats().Corrections, corrections)
	})
}

func TestAVeryOldTickInAMessageCostsTheServerNoStep(t *testing.T) {
	y := newYard(t, tw.Config{})
	y.hooks.FirstTick = 100_000
	steps := 0
	y.OnStep(func(t *tw.Tick) {
		if onServer(t) {
			steps++
		}
	})
	ann := y.open(tw.Conditions{})
	steps = 0
	for i := range int64(50) {
		y.sticks.Forge(ann.Client.Client, y.nextTick()-100-600*i, 1, Stick{Move: east})
		y.Step()
	}
	y.Step()
	equal(t, steps, 51)
	equal(t, ann.InputStats().Rejected, 50)
	equal(t, y.pawnIn(y.server, ann.pawn), Pawn{})
}

func TestAClientBuiltForAnotherTickRateTakesTheServers(t *testing.T) {
	y, theirs := newYard(t, tw.Config{TickRate: 32, SendRate: 16}), newYard(t, tw.Config{TickRate: 128, Prediction: tw.Unpredicted})
	y.start(lagging)
	g := y.await(y.dial(theirs.Game, "ann"))
	theirs.sticks.Set(g.Client.Client, Stick{Move: east})
	y.Run(3 * time.Second)
	equal(t, g.Clock().TickRate, 32)
	equal(t, g.world.Role(g.Client.Controlled()), tw.Predicted)
	equal(t, g.Client.Stats().Corrections+g.InputStats().Missed+g.InputStats().Rejected, 0)
}

func TestAClientWhoseClockRunsFastGainsNothing(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{})
	ann.Stall(true)
	y.steps(10)
	tick := y.nextTick() + 1
	for range 200 {
		for range 2 {
			y.sticks.Forge(ann.Client.Client, tick, 0, Stick{Move: east})
			tick++
		}
		y.Step()
	}
	between(t, "the way that it has come", y.pawnIn(y.server, ann.pawn).Pos.X, 1, 200.0/64*pawnSpeed)
	between(t, "the inputs rejected", ann.InputStats().Rejected, 200, 400)
}

func TestAChangeThatIsLostIsNeverTakenForNoChange(t *testing.T) {
	y := newYard(t, tw.Config{})
	served := map[int64]int32{}
	var ann *seat
	y.System(tw.OnServer, 1, func(t *tw.Tick) {
		if ann != nil {
			served[t.Number] = y.pawnIn(t.World, ann.pawn).Score
		}
	})
	ann = y.open(tw.Conditions{RTT: 100 * ms, Loss: 0.4, Burst: 3})
	checked := 0
	for i := range 600 {
		if i%9 == 0 {
			y.pawns.Edit(y.server, ann.pawn).Score = int32(i / 9 % 2) // back and forth
		}
		y.Step()
		if want, known := served[ann.world.ConfirmedTick()]; known {
			checked++
			equal(t, y.pawnIn(ann.world, ann.pawn).Score, want)
		}
	}
	between(t, "the ticks checked", checked, 550, 600)
	late := y.enter("bob")
	y.settle()
	equal(t, y.pawnIn(late.world, ann.pawn), y.pawnIn(y.server, ann.pawn))
}

func TestAnActionIsConfirmedOnceThoughItsEntityIsNotPredicted(t *testing.T) {
	for _, trait := range []tw.Prediction{tw.Unpredicted, tw.PredictedByOwner} {
		g := newGallery(t, tw.Config{Prediction: trait})
		ann := g.open(awful)
		ann.SetPrediction(trait == tw.Unpredicted)
		ball := g.drifter(geom.Vec2{}, east, tw.PredictedByAll)
		heard := g.listen(ann)
		g.Step()
		ann.fire()
		g.upsetOften(ball, 1, 3*time.Second)
		equal(t, heard.stages(), "begun confirmed")
	}
}

func TestAReplayFindsAVehiclesSeatEmptyAgain(t *testing.T) {
	type Car struct{ Driver tw.Entity }
	y := newYard(t, tw.Config{})
	cars := tw.Component[Car](y.Game)
	var car tw.Entity
	var entered []bool
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if !in.Fire {
			return
		}
		c := cars.Edit(t.World, car)
		free := c.Driver == tw.Entity{} && len(slices.Collect(t.World.Children(car))) == 0
		if entered = append(entered, free); free {
			c.Driver = e
			t.World.Set(e, tw.ChildOf(car))
		}
	}
	ann := y.open(lagging)
	car = y.drifter(geom.Vec2{}, east, tw.PredictedByAll, cars.With(Car{}))
	y.Run(time.Second)
	y.upsetOften(ann.pawn, 1, 300*ms)
	ann.fire()
	y.upsetOften(ann.pawn, 1, time.Second)
	between(t, "the runs of the entry", len(entered), 10, 20)
	equal(t, slices.Contains(entered, false), false)
	equal(t, get(t, cars, ann.world, car).Driver, ann.pawn)
}

func TestHitscanCanLookHalfASecondBack(t *testing.T) {
	h := newHunt(t, tw.Config{})
	ann := h.open(tw.Conditions{RTT: 440 * ms})
	h.volley(ann, 20)
	equal(t, h.hits(), 20)
}

func TestAConfirmedTickIsNeverReplayed(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		a := newArmoury(t, tw.Config{SendRate: sends})
		a.life = 20
		var confirmed int64
		a.System(tw.InPrediction, 0, func(tick *tw.Tick) {
			if tick.Number <= confirmed {
				t.Errorf("tick %d ran after %d was confirmed", tick.Number, confirmed)
			}
		})
		ann := a.open(awful)
		ann.roam(1)
		for i := range 800 {
			switch {
			case i%11 == 0:
				ann.fire()
			case i%17 == 0:
				a.upset(ann.pawn)
			case i%29 == 0 && len(a.served) > 0:
				a.server.Despawn(a.served[len(a.served)-1])
			}
			ann.Stall(i%200 > 180)
			ann.Partition(i%300 > 210)
			a.Step()
			between(t, "the confirmed tick", ann.world.ConfirmedTick(), confirmed, ann.Client.Stats().Tick)
			confirmed = ann.world.ConfirmedTick()
		}
		between(t, "its age", a.nextTick()-confirmed, 1, 64)
	})
}

func TestChangingTheInputDelayRepeatsAndSkipsNoTick(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	ann := y.open(lagging)
	ann.SetFrameRate(200)
	ann.eachFrame(func() { ann.hold(Stick{Move: east, Mark: ann.held().Mark + 1}) })
	y.Run(3 * time.Second)
	first, before := y.nextTick(), ann.corrections()
	stills := ann.film(ann.pawn, func() {
		for _, delay := range []int{4, 0, 10, 1, 32, 0} {
			ann.SetInputDelay(delay)
			y.Run(3 * time.Second)
		}
	})
	for tick := first; tick < y.nextTick() && !t.Failed(); tick++ {
		between(t, "the frames from one input to the next", tp.served[tick].Mark-tp.served[tick-1].Mark, 2, 5)
		equal(t, tp.predicted[tick], tp.served[tick])
	}
	stills.keepsPace(t, "x", still.x, 0.74*pawnSpeed, 1.26*pawnSpeed)
	equal(t, ann.InputStats().Missed, 0)
	equal(t, ann.corrections(), before)
}

func TestAPlayerWhoStopsIsNotSeenToOvershoot(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann, bob := y.open(tw.Conditions{RTT: 150 * ms, Jitter: 15 * ms}), y.enter("bob")
	for _, watcher := range []*seat{ann, bob} {
		stills := watcher.film(ann.pawn, func() {
			for range 5 {
				ann.hold(Stick{Move: east})
				y.Run(300 * ms)
				ann.hold(Stick{})
				y.Run(700 * ms)
			}
		})
		stills.keepsPace(t, "x", still.x, 0, 1.3*pawnSpeed)
	}
}

func TestFadingAGuessedInputShortensItsOvershoot(t *testing.T) {
	overshoot := func(fade bool) float64 {
		y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
		if tw.Broadcast(y.sticks); fade {
			y.sticks.OnMissing(func(last Stick, age int) (Stick, bool) {
				last.Move = last.Move.Scale(max(1-float32(age)/8, 0))
				return last, true
			})
		}
		ann, bob := y.open(lagging), y.enter("bob")
		ann.hold(Stick{Move: east})
		y.Run(time.Second)
		ann.hold(Stick{})
		stills, furthest := bob.filmFor(ann.pawn, time.Second), 0.0
		for _, s := range stills {
			furthest = max(furthest, s.x())
		}
		equal(t, stills.last().pos, y.pawnIn(y.server, ann.pawn).Pos)
		return furthest - stills.last().x()
	}
	plain := overshoot(false)
	between(t, "the overshoot of a repeated input", plain, 0.5, 1)
	between(t, "that of a faded one", overshoot(true), 0, plain/3)
}

func TestTheDrawnViewIsTakenAfterTheReplay(t *testing.T) {
	y := newYard(t, tw.Config{Smoothing: -1})
	var ann *seat
	var fromSystem []geom.Vec2
	y.System(tw.OnClients, 0, func(*tw.Tick) {
		if ann != nil {
			fromSystem = append(fromSystem, ann.drawn(ann.pawn))
		}
	})
	ann = y.open(lagging)
	ann.hold(Stick{Move: east})
	y.Run(time.Second)
	fromSystem = nil
	stills := ann.film(ann.pawn, func() { y.upsetOften(ann.pawn, 1, time.Second) })
	stills.keepsPace(t, "x", still.x, 0.95*pawnSpeed, 1.05*pawnSpeed)
	for i, s := range stills[1:] {
		equal(t, fromSystem[i], s.pos)
	}
	between(t, "the corrections", ann.corrections(), 50, 64)
}
