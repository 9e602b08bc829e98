package tickwire_test

import (
	"math"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

func TestTimeSettingsOutOfRangeAreNamed(t *testing.T) {
	for words, config := range map[string]tw.Config{
		"Config.TickRate is 129":   {TickRate: 129},
		"Config.TickRate is -1":    {TickRate: -1},
		"Config.SendRate is 31":    {SendRate: 31},
		"Config.SendRate is 3":     {TickRate: 64, SendRate: 3},
		"Config.SendRate is -1":    {SendRate: -1},
		"Config.Prediction is 4":   {Prediction: 4},
		"Config.Smoothing is 2s":   {Smoothing: 2 * time.Second},
		"Config.Extrapolation is ": {Extrapolation: 2 * time.Second},
	} {
		mentions(t, tw.NewGame("test", config).Err(), words)
	}
	must(t, tw.NewGame("test", tw.Config{TickRate: 64, SendRate: 4, MaxRewind: -1, Smoothing: -1, Extrapolation: -1}).Err())
}

func TestTheClockIsZeroUntilTheFirstState(t *testing.T) {
	y := newYard(t, tw.Config{})
	y.start(lagging)
	g := y.dial(y.Game, "ann")
	for !g.Joined() {
		equal(t, g.Clock(), tw.Clock{})
		y.Step()
	}
	y.Step()
	equal(t, g.Clock().TickRate, 64)
}

func TestClocksKeepTheirOrderAndPaceAtEveryCadence(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		y := newYard(t, config)
		ann := y.open(tw.Conditions{RTT: 100 * ms, Jitter: 5 * ms})
		ann.SetFrameRate(60)
		y.Run(max(2*time.Second, y.ticks(30)))
		stills := ann.filmFor(ann.pawn, max(3*time.Second, y.ticks(10)))
		stills.keepsPace(t, "Predicted", still.predicted, 0.74, 1.26)
		stills.keepsPace(t, "Interpolated", still.interpolated, 0.74, 1.26)
		rate, interval := float64(y.rate), math.Ceil(float64(y.rate)/float64(config.SendRate))
		for _, s := range stills {
			between(t, "the error of Server", s.Server-s.truth, -1, 1)
			between(t, "the lead of Predicted", s.Predicted-s.truth, 0.045*rate, 0.11*rate+2)
			between(t, "the lag of Interpolated", s.truth-s.Interpolated, 0.045*rate, 0.08*rate+interval+1)
			if t.Failed() {
				return
			}
		}
	})
}

func TestNothingIsMissedOrCorrectedAtAnyCadence(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		y := newYard(t, config)
		ann := y.open(tw.Conditions{RTT: 100 * ms})
		y.drifter(geom.Vec2{}, east)
		ann.roam(1)
		y.Run(max(8*time.Second, y.ticks(60)))
		equal(t, ann.InputStats().Missed, 0)
		equal(t, ann.InputStats().Rejected, 0)
		equal(t, ann.Client.Stats().Missed, 0)
		equal(t, ann.corrections(), 0)
	})
}

func TestInputIsInTimeAtEveryFrameRate(t *testing.T) {
	eachOf(t, "%d ticks", []int{5, 30, 128}, func(t *testing.T, rate int) {
		eachOf(t, "%d frames", everyFrameRate, func(t *testing.T, fps int) {
			y := newYard(t, tw.Config{TickRate: rate})
			ann := y.open(tw.Conditions{RTT: 80 * ms})
			ann.SetFrameRate(fps)
			ann.roam(1)
			y.Run(4 * time.Second)
			before := ann.corrections()
			equal(t, ann.missedIn(4*time.Second), 0)
			equal(t, ann.corrections(), before)
		})
	})
}

func TestOwnMotionIsEvenAndUncorrectedAtEveryRoundTrip(t *testing.T) {
	eachOf(t, "%d ticks", []int{30, 64, 128}, func(t *testing.T, rate int) {
		eachOf(t, "%v", everyRoundTrip, func(t *testing.T, rtt time.Duration) {
			y := newYard(t, tw.Config{TickRate: rate})
			ann := y.open(tw.Conditions{RTT: rtt})
			ann.SetFrameRate(100)
			y.Run(4 * time.Second)
			before := ann.corrections()
			ann.hold(Stick{Move: east})
			y.Run(y.ticks(2) + 20*ms)
			if ann.drawn(ann.pawn).X == 0 {
				t.Error("the pawn has not moved two ticks after its input")
			}
			y.steps(2)
			missed := ann.InputStats().Missed
			ann.filmFor(ann.pawn, 2*time.Second).keepsPace(t, "x", still.x, 0.8*pawnSpeed, 1.2*pawnSpeed)
			equal(t, ann.InputStats().Missed, missed)
			equal(t, ann.corrections(), before)
		})
	})
}

func TestALowerSendRateHoldsBackStateButNotInput(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 60, SendRate: 10})
	ann := y.open(tw.Conditions{RTT: 50 * ms})
	ann.roam(1)
	packets, inputs := len(y.sent["ann"]), ann.InputStats().OnTime
	y.Run(3 * time.Second)
	equal(t, len(y.sent["ann"])-packets, 30)
	equal(t, ann.InputStats().OnTime-inputs, 180)
	between(t, "the inputs' wait", ann.InputStats().Wait, 0, y.ticks(4))
}

func TestClocksFollowASuddenChangeOfRoundTrip(t *testing.T) {
	changes := [][2]time.Duration{
		{20 * ms, 80 * ms}, {20 * ms, 300 * ms}, {0, time.Second}, {300 * ms, 20 * ms}, {time.Second, 0}, {150 * ms, 100 * ms},
	}
	eachOf(t, "%v", changes, func(t *testing.T, change [2]time.Duration) {
		y := newYard(t, tw.Config{})
		ann := y.open(tw.Conditions{RTT: change[0]})
		ann.roam(1)
		y.Run(4 * time.Second)
		must(t, ann.SetConditions(tw.Conditions{RTT: change[1]}))
		stills := ann.filmFor(ann.pawn, 4*time.Second)
		fastest := math.Inf(1)
		if (change[1] - change[0]).Abs() < 400*ms {
			fastest = 1.26
		}
		stills.keepsPace(t, "Predicted", still.predicted, 0, fastest)
		stills.keepsPace(t, "Interpolated", still.interpolated, 0, fastest)
		equal(t, ann.missedIn(6*time.Second), 0)

		now, oneWay := ann.filmFor(ann.pawn, 100*ms).last(), change[1].Seconds()*64/2
		between(t, "the error of Server", now.Server-now.truth, -1, 1)
		between(t, "the lead of Predicted", now.Predicted-now.truth, oneWay, oneWay+4)
		between(t, "the lag of Interpolated", now.truth-now.Interpolated, oneWay, oneWay+3)
	})
}

func TestASingleSpikeDoesNotMoveTheClocks(t *testing.T) {
	y := newYard(t, tw.Config{Extrapolation: 300 * ms}) // or the view would wait at its limit
	ann := y.open(tw.Conditions{RTT: 100 * ms})
	y.Run(8 * time.Second)
	before := ann.filmFor(ann.pawn, 100*ms).last()
	ann.Partition(true)
	y.Run(90 * ms)
	ann.Partition(false)
	for _, s := range ann.filmFor(ann.pawn, 3*time.Second) {
		between(t, "the change of lead", s.Predicted-s.truth-(before.Predicted-before.truth), -0.5, 0.5)
		between(t, "the change of lag", s.Interpolated-s.truth-(before.Interpolated-before.truth), -0.5, 0.5)
		if t.Failed() {
			return
		}
	}
}

func TestTheViewWaitsLongerOnAJitteryLinkAndThenCatchesUp(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{RTT: 200 * ms})
	lagAfter := func(d time.Duration) float64 {
		now := ann.filmFor(ann.pawn, d).last()
		return now.truth - now.Interpolated
	}
	calm := lagAfter(time.Second)
	must(t, ann.SetConditions(tw.Conditions{RTT: 200 * ms, Jitter: 60 * ms}))
	between(t, "the added lag", lagAfter(6*time.Second)-calm, 2.5, 10)
	must(t, ann.SetConditions(lagging))
	between(t, "the lag that is left", lagAfter(12*time.Second)-calm, -0.5, 0.5)
}

func TestAStalledClientCarriesOnFromTheNewestState(t *testing.T) {
	eachOf(t, "%v", []time.Duration{100 * ms, 400 * ms, 1500 * ms, 30 * time.Second}, func(t *testing.T, stall time.Duration) {
		y := newYard(t, tw.Config{})
		var shown, stepped int
		y.System(tw.OnClients, 0, func(*tw.Tick) { shown++ })
		y.System(tw.InPrediction, 0, func(*tw.Tick) { stepped++ })
		ann := y.open(tw.Conditions{RTT: 100 * ms})
		other := y.drifter(geom.Vec2{}, east)
		stop := ann.roam(1)
		ann.filmFor(other, time.Second)
		ann.Stall(true)
		y.Run(stall)
		ann.Stall(false)
		shown, stepped = 0, 0
		y.Step()
		between(t, "the ticks of presentation", shown, 1, 16)
		between(t, "the ticks predicted", stepped, 1, 32)
		between(t, "the lead", ann.Clock().Predicted-ann.truth, 3, 9)
		between(t, "how far the other is drawn behind", y.pawnIn(y.server, other).Pos.X-ann.drawn(other).X, 0, 0.15)
		y.Run(300 * ms)
		before := ann.corrections()
		equal(t, ann.missedIn(2*time.Second), 0)
		equal(t, ann.corrections(), before)
		stop()
		y.server.Despawn(other)
		y.settle()
	})
}

func TestTicksStopWhileTheServerIsSilent(t *testing.T) {
	eachOf(t, "%d ticks", []int{30, 64, 128}, func(t *testing.T, rate int) {
		y := newYard(t, tw.Config{TickRate: rate})
		ann := y.open(tw.Conditions{RTT: 100 * ms})
		ann.Partition(true)
		stills := ann.filmFor(ann.pawn, 5*time.Second)
		between(t, "the seconds predicted in the dark", stills.last().predicted()-stills[0].predicted(), 0.5, 2.2)
	})
}

func TestPlayResumesAfterAPartition(t *testing.T) {
	eachOf(t, "%v", []time.Duration{200 * ms, 900 * ms, 3 * time.Second, 8 * time.Second}, func(t *testing.T, cut time.Duration) {
		y := newYard(t, tw.Config{})
		ann := y.open(tw.Conditions{RTT: 100 * ms})
		stop := ann.roam(1)
		stills := ann.film(ann.pawn, func() {
			ann.Partition(true)
			y.Run(cut)
			ann.Partition(false)
			y.Run(1500 * ms)
		})
		stills.keepsPace(t, "Predicted", still.predicted, 0, math.Inf(1))
		stills.keepsPace(t, "Interpolated", still.interpolated, 0, math.Inf(1))
		now := stills.last()
		between(t, "the lead", now.Predicted-now.truth, 3, 10)
		between(t, "the lag", now.truth-now.Interpolated, 3, 10)
		before := ann.corrections()
		equal(t, ann.missedIn(2*time.Second), 0)
		equal(t, ann.corrections(), before)
		stop()
		y.settle()
		equal(t, y.pawnIn(ann.world, ann.pawn), y.pawnIn(y.server, ann.pawn))
	})
}

func TestPresentationRunsOnceInEachTickAndIsNeverReplayed(t *testing.T) {
	eachOf(t, "%d frames", []int{10, 240}, func(t *testing.T, fps int) {
		y := newYard(t, tw.Config{})
		var ticks []int64
		y.System(tw.OnClients, 0, func(tick *tw.Tick) {
			equal(t, tick.Replaying, false)
			equal(t, tick.Dt, 1.0/64)
			ticks = append(ticks, tick.Number)
		})
		ann := y.open(lagging)
		ann.SetFrameRate(fps)
		ticks = nil
		y.upsetOften(ann.pawn, 10, 2*time.Second)
		between(t, "the corrections", ann.corrections(), 8, 40)
		for i, tick := range ticks {
			equal(t, tick, ticks[0]+int64(i))
		}
		equal(t, ticks[len(ticks)-1], int64(ann.Clock().Predicted))
	})
}

func TestPredictionAndViewsCrossTheWrapOfEveryTickCounter(t *testing.T) {
	eachOf(t, "tick %d", []int64{1 << 16, 1 << 24, 1 << 31, 1 << 32}, func(t *testing.T, wrap int64) {
		y := newYard(t, tw.Config{})
		y.hooks.FirstTick = wrap - 256
		y.onInput = func(t *tw.Tick, e tw.Entity, _ Stick) {
			y.pawns.Edit(t.World, e).Score = int32(t.Number % 1000)
		}
		ann := y.open(tw.Conditions{RTT: 100 * ms})
		other := y.drifter(geom.Vec2{}, east)
		ann.roam(1)
		ann.filmFor(other, 500*ms)
		before := ann.corrections()
		stills := ann.filmFor(other, 3*time.Second)
		between(t, "the wrap", float64(wrap), stills[0].Predicted, stills.last().Interpolated)
		stills.keepsPace(t, "x", still.x, 0.8, 1.2)
		equal(t, ann.InputStats().Missed, 0)
		equal(t, ann.corrections(), before)
	})
}
