package tickwire_test

import (
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// tape has what the input handler got in each tick, on the server and in a client's first run of it.
type tape struct {
	served, predicted map[int64]Stick
}

func (y *yard) record() *tape {
	tp := &tape{map[int64]Stick{}, map[int64]Stick{}}
	y.onInput = func(t *tw.Tick, _ tw.Entity, in Stick) {
		side := tp.predicted
		if t.World.IsServer() {
			side = tp.served
		}
		if _, again := side[t.Number]; again && !t.Replaying {
			y.t.Errorf("tick %d had two inputs", t.Number)
		} else if !t.Replaying {
			side[t.Number] = in
		}
	}
	return tp
}

// ticksWith returns in order the ticks in which the server's input was of some sort.
func (tp *tape) ticksWith(wanted func(Stick) bool) (ticks []int64) {
	for tick, in := range tp.served {
		if wanted(in) {
			ticks = append(ticks, tick)
		}
	}
	slices.Sort(ticks)
	return ticks
}

func (in Stick) fired() bool   { return in.Fire }
func (in Stick) holding() bool { return in.Hold }

func TestMistakesInAnInputTypeAreNamed(t *testing.T) {
	type Chat struct{ Text string }
	type Huge struct{ Keys [40]uint32 }
	type Trigger struct {
		Pull uint8 `net:"press"`
	}
	type Button struct {
		Down bool `net:"press"`
	}
	for words, declare := range map[string]func(*tw.Game){
		"Text":        func(g *tw.Game) { tw.OnInput(g, func(*tw.Tick, tw.Entity, Chat) {}) },
		"at most 128": func(g *tw.Game) { tw.OnInput(g, func(*tw.Tick, tw.Entity, Huge) {}) },
		"Pull":        func(g *tw.Game) { tw.Broadcast(tw.OnInput(g, func(*tw.Tick, tw.Entity, Trigger) {})) },
		"press":       func(g *tw.Game) { tw.Component[Button](g) },
		"is nil":      func(g *tw.Game) { tw.OnInput(g, func(*tw.Tick, tw.Entity, Button) {}).OnMissing(nil) },
		"two input types": func(g *tw.Game) {
			tw.OnInput(g, func(*tw.Tick, tw.Entity, Button) {})
			tw.OnInput(g, func(*tw.Tick, tw.Entity, Stick) {})
		},
	} {
		game := tw.NewGame("test", tw.Config{})
		declare(game)
		mentions(t, game.Err(), words)
	}
}

func TestBothSidesGetTheSameQuantisedInputInTheSameTick(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	ann := y.open(lagging)
	exact := Stick{Move: geom.V2(0.3, -0.77), Aim: 1.23456789}
	ann.eachFrame(func() {
		exact.Mark++
		ann.hold(exact)
	})
	y.Run(time.Second)
	equal(t, ann.held(), exact)
	ticks := tp.ticksWith(func(in Stick) bool { return in.Mark > 0 })
	between(t, "the inputs", len(ticks), 50, 64)
	for _, tick := range ticks {
		equal(t, tp.predicted[tick], tp.served[tick])
		between(t, "the rounding", tp.served[tick].Move.Dist(exact.Move), 0.001, 0.03)
	}
}

func TestATapBetweenTwoTicksCountsOnce(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 5})
	tp := y.record()
	ann := y.open(lagging)
	ann.hold(Stick{Hold: true, Mark: 1})
	ann.hold(Stick{Mark: 2})
	y.Run(2 * time.Second)
	ticks := tp.ticksWith(Stick.holding)
	if equal(t, len(ticks), 1); !t.Failed() {
		equal(t, tp.served[ticks[0]], Stick{Hold: true, Mark: 2})
	}
}

func TestAHeldPressCountsOnceAndAHeldBoolThroughout(t *testing.T) {
	eachOf(t, "%d frames", everyFrameRate, func(t *testing.T, fps int) {
		y := newYard(t, tw.Config{})
		tp := y.record()
		ann := y.open(tw.Conditions{RTT: 60 * ms})
		ann.SetFrameRate(fps)
		y.Run(2 * time.Second)
		stop := ann.eachFrame(func() { ann.hold(Stick{Hold: true, Fire: true}) })
		y.Run(time.Second)
		stop()
		ann.hold(Stick{})
		y.Run(time.Second)
		held := tp.ticksWith(Stick.holding)
		between(t, "the ticks held", len(held), 56, 72)
		equal(t, tp.ticksWith(Stick.fired), held[:1])
	})
}

func TestAPressKeepsTheAimThatItWasMadeWith(t *testing.T) {
	y := newYard(t, tw.Config{TickRate: 5})
	tp := y.record()
	ann := y.open(lagging)
	for _, in := range []Stick{{Mark: 1}, {Mark: 2, Fire: true}, {Mark: 3, Fire: true}, {Mark: 4}} {
		ann.hold(in)
	}
	y.Run(2 * time.Second)
	ticks := tp.ticksWith(Stick.fired)
	if equal(t, len(ticks), 1); !t.Failed() {
		equal(t, tp.served[ticks[0]], Stick{Mark: 2, Fire: true})
		equal(t, tp.served[ticks[0]+1], Stick{Mark: 4})
	}
}

func TestEveryPressCountsOnceOnAnAwfulNetwork(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	ann := y.open(awful)
	for range 100 {
		ann.fire()
		y.steps(12)
	}
	y.Run(time.Second)
	equal(t, len(tp.ticksWith(Stick.fired)), 100)
	in := ann.InputStats()
	between(t, "the share that was in time", float64(in.OnTime)/float64(in.OnTime+in.Missed), 0.98, 1)
}

// pressInTheDark fires with a mark, at the start of a partition.
func pressInTheDark(t *testing.T, cut time.Duration) (tp *tape, meant int64) {
	y := newYard(t, tw.Config{})
	tp = y.record()
	ann := y.open(tw.Conditions{RTT: 60 * ms})
	y.Run(3 * time.Second)
	ann.Partition(true)
	ann.hold(Stick{Fire: true, Mark: 1})
	ann.hold(Stick{Mark: 2})
	y.Run(cut)
	ann.Partition(false)
	y.Run(time.Second)
	for tick, in := range tp.predicted {
		if in.Fire {
			meant = tick
		}
	}
	return tp, meant
}

func TestALatePressCountsInTheNextTick(t *testing.T) {
	eachOf(t, "%v", []time.Duration{80 * ms, 150 * ms, 220 * ms}, func(t *testing.T, cut time.Duration) {
		tp, meant := pressInTheDark(t, cut)
		ticks := tp.ticksWith(Stick.fired)
		if equal(t, len(ticks), 1); !t.Failed() {
			between(t, "the ticks that it was late", ticks[0]-meant, 1, 16)
		}
	})
}

func TestALatePressStillGoesWhereItWasAimed(t *testing.T) {
	tp, _ := pressInTheDark(t, 100*ms)
	ticks := tp.ticksWith(Stick.fired)
	if equal(t, len(ticks), 1); !t.Failed() {
		equal(t, tp.served[ticks[0]], Stick{Fire: true, Mark: 1})
	}
}

func TestAPressThatIsFarTooLateIsDropped(t *testing.T) {
	tp, meant := pressInTheDark(t, 600*ms)
	equal(t, meant != 0, true)
	equal(t, tp.ticksWith(Stick.fired), nil)
}

func TestMissingInputRepeatsWithoutPressesForAQuarterOfASecond(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	ann := y.open(lagging)
	ann.hold(Stick{Hold: true, Fire: true, Mark: 7})
	y.Step()
	ann.Stall(true)
	between(t, "the ticks missed", ann.missedIn(time.Second), 50, 60)
	ticks := tp.ticksWith(Stick.holding)
	between(t, "the repeats", len(ticks)-1, 16, 17)
	equal(t, tp.ticksWith(Stick.fired), ticks[:1])
	for _, tick := range ticks[1:] {
		equal(t, tp.served[tick], Stick{Hold: true, Mark: 7})
	}
	equal(t, slices.Max(tp.ticksWith(func(Stick) bool { return true })), ticks[len(ticks)-1])
}

func TestOnMissingReplacesTheRuleForMissingInput(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	askedAtFirst := false
	y.sticks.OnMissing(func(last Stick, age int) (Stick, bool) {
		if age > 1000 {
			equal(t, last, Stick{})
			askedAtFirst = true
		} else {
			equal(t, last, Stick{Mark: 1000})
		}
		return Stick{Mark: uint16(age), Move: geom.V2(0.3, 0)}, age <= 40
	})
	ann := y.open(lagging)
	ann.hold(Stick{Mark: 1000, Fire: true})
	y.Step()
	ann.Stall(true)
	y.Run(2 * time.Second)
	equal(t, askedAtFirst, true)
	last := tp.ticksWith(Stick.fired)[0]
	for age := range int64(40) {
		equal(t, tp.served[last+age+1].Mark, uint16(age+1))
	}
	between(t, "the rounding of a guess", tp.served[last+1].Move.Dist(geom.V2(0.3, 0)), 0.001, 0.02)
	_, ran := tp.served[last+41]
	equal(t, ran, false)
}

func TestNoHandlerRunsBeforeAPlayersFirstInput(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	y.start(lagging)
	g := y.join("ann")
	y.Run(time.Second)
	equal(t, len(tp.served)+len(tp.predicted), 0)
	equal(t, g.InputStats(), tw.InputStats{})
	y.sticks.Set(g.Client.Client, Stick{Move: east})
	y.Run(time.Second)
	equal(t, g.InputStats().Missed, 0)
	equal(t, g.Client.Stats().Corrections, 0)
	between(t, "the inputs", len(tp.served), 50, 64)
}

func TestSendingMoreMovesNoOneFaster(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(lagging)
	ann.SetFrameRate(500)
	ann.hold(Stick{Move: east})
	ann.eachFrame(func() { ann.Flood(1) })
	y.Run(time.Second)
	from := y.pawnIn(y.server, ann.pawn).Pos.X
	y.Run(time.Second)
	equal(t, y.pawnIn(y.server, ann.pawn).Pos.X-from, pawnSpeed)
}

func TestTheFirstInputForATickIsFinal(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	ann := y.open(tw.Conditions{})
	ann.Stall(true)
	tick := y.nextTick() + 20
	for mark := range uint16(3) {
		y.sticks.Forge(ann.Client.Client, tick, 0, Stick{Mark: mark + 1})
		y.Step()
	}
	y.Run(time.Second)
	equal(t, tp.served[tick].Mark, 1)
}

func TestInputStampedFarFromThePresentIsRejected(t *testing.T) {
	eachOf(t, "%+d ticks", []int64{-30000, -1000, -20, 200, 1000, 30000}, func(t *testing.T, offset int64) {
		y := newYard(t, tw.Config{})
		y.hooks.FirstTick = 100_000
		tp := y.record()
		ann := y.open(tw.Conditions{})
		y.sticks.Forge(ann.Client.Client, y.nextTick()+offset, 0, Stick{Mark: 1, Fire: true})
		y.Run(5 * time.Second)
		equal(t, ann.InputStats().Rejected, 1)
		equal(t, tp.ticksWith(func(in Stick) bool { return in != Stick{} }), nil)
		equal(t, ann.InputStats().Missed, 0)
	})
}

func TestInputCannotNameAnEntityThatThePlayerDoesNotSee(t *testing.T) {
	type Order struct{ Target tw.Entity }
	r := newRig(t, tw.Config{})
	var served, predicted tw.Entity
	orders := tw.OnInput(r.Game, func(t *tw.Tick, _ tw.Entity, in Order) {
		if t.World.IsServer() {
			served = in.Target
		} else {
			predicted = in.Target
		}
	})
	g := r.start(lagging).join("ann")
	g.Control(r.spawn(at(0, 0)))
	seen, hidden := r.spawn(at(1, 0)), r.spawn(at(2, 0), tw.OwnerOnly)
	for _, c := range [][2]tw.Entity{{seen, seen}, {hidden, {}}} {
		orders.Set(g.Client.Client, Order{c[0]})
		r.Run(time.Second)
		equal(t, []tw.Entity{served, predicted}, []tw.Entity{c[1], c[1]})
	}
}

func TestInputDelayHoldsBackTheEffectAndPredictsLess(t *testing.T) {
	measure := func(delay int) (wait int, lead float64) {
		y := newYard(t, tw.Config{})
		ann := y.open(lagging)
		ann.SetInputDelay(delay)
		y.Run(5 * time.Second)
		lead = ann.Clock().Predicted - ann.truth
		for ann.hold(Stick{Move: east}); y.pawnIn(ann.world, ann.pawn).Pos.X == 0 && wait < 100; wait++ {
			y.Step()
		}
		equal(t, ann.correctionsIn(time.Second), 0)
		equal(t, ann.InputStats().Missed, 0)
		return wait, lead
	}
	_, usual := measure(0)
	for delay, want := range map[int]int{-3: 0, 0: 0, 1: 1, 6: 6, 20: 20, 1000: 32} {
		wait, lead := measure(delay)
		equal(t, wait, want+1)
		if want <= 6 {
			between(t, "how much less is predicted", usual-lead, float64(want)-0.5, float64(want)+0.5)
		}
	}
}

func TestOwnMotionIsEvenWithAnInputDelayBeyondTheRoundTrip(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{RTT: 60 * ms, Jitter: 20 * ms})
	ann.SetFrameRate(144)
	ann.SetInputDelay(10)
	ann.hold(Stick{Move: east})
	y.Run(5 * time.Second)
	ann.filmFor(ann.pawn, 3*time.Second).keepsPace(t, "x", still.x, 0.74*pawnSpeed, 1.26*pawnSpeed)
}

func TestBroadcastInputIsReadByAllWhoSeeTheEntity(t *testing.T) {
	y := newYard(t, tw.Config{})
	played := tw.Broadcast(y.sticks)
	ann, bob := y.open(lagging), y.enter("bob")
	ann.hold(Stick{Mark: 9, Hold: true})
	y.Run(time.Second)
	for _, w := range []*tw.World{y.server, ann.world, bob.world} {
		in, ok := played.Of(w, ann.pawn)
		equal(t, ok, true)
		equal(t, in, Stick{Mark: 9, Hold: true})
	}
	equal(t, ann.corrections()+bob.corrections(), 0)

	ann.Control(y.drifter(geom.Vec2{}, geom.Vec2{}))
	y.Run(time.Second)
	_, ok := played.Of(bob.world, ann.pawn)
	equal(t, ok, false)
}

func TestInputIsPrivateUnlessBroadcast(t *testing.T) {
	y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
	ann, bob := y.open(lagging), y.enter("bob")
	y.onInput = func(tick *tw.Tick, e tw.Entity, _ Stick) {
		if tick.World == bob.world {
			equal(t, e, bob.pawn)
		}
	}
	y.Run(time.Second)
	equal(t, len(bob.world.Inspect(ann.pawn)), 1)
}

func TestBroadcastInputPredictsOthersUntilTheyChangeIt(t *testing.T) {
	eachOf(t, "%v", []time.Duration{40 * ms, 150 * ms}, func(t *testing.T, rtt time.Duration) {
		y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
		tw.Broadcast(y.sticks)
		y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
			if p := y.pawns.Edit(t.World, e); in.Fire {
				p.Score += 1000
			} else if in.Hold {
				p.Score++
			}
		}
		ann, bob := y.open(tw.Conditions{RTT: rtt}), y.enter("bob")
		y.Run(3 * time.Second)
		ann.hold(Stick{Move: east, Hold: true, Fire: true})
		equal(t, bob.correctionsIn(time.Second), 1)
		equal(t, bob.correctionsIn(time.Second), 0)
		between(t, "the score that bob predicts", y.pawnIn(bob.world, ann.pawn).Score-y.pawnIn(y.server, ann.pawn).Score, 1, 10)
	})
}

func TestSteadyBroadcastInputNeedsNoCorrectionOnASlowLink(t *testing.T) {
	y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
	tw.Broadcast(y.sticks)
	y.onInput = func(t *tw.Tick, e tw.Entity, _ Stick) { y.pawns.Edit(t.World, e).Score++ }
	_, bob := y.open(tw.Conditions{RTT: 300 * ms}), y.enter("bob")
	y.Run(2 * time.Second)
	equal(t, bob.correctionsIn(2*time.Second), 0)
}

func TestBroadcastInputsRunInTheSameOrderOnEverySide(t *testing.T) {
	y := newYard(t, tw.Config{Prediction: tw.PredictedByAll})
	tw.Broadcast(y.sticks)
	type Hash struct{ Sum uint32 }
	hash := tw.Global(y.Game, Hash{})
	y.onInput = func(t *tw.Tick, _ tw.Entity, in Stick) {
		h := hash.Edit(t.World)
		h.Sum = h.Sum*31 + uint32(in.Mark)
	}
	seats := []*seat{y.open(tw.Conditions{RTT: 80 * ms}), y.enter("bob"), y.enter("cat")}
	seats[0].Control(y.drifter(geom.Vec2{}, geom.Vec2{}))
	for i, s := range seats {
		s.hold(Stick{Mark: uint16(i + 1)})
	}
	y.Run(time.Second)
	for _, s := range seats {
		equal(t, s.correctionsIn(time.Second), 0)
	}
}

func TestAPressInTheFirstFrameAfterAHitchCounts(t *testing.T) {
	eachOf(t, "%d ticks", []int{5, 20, 30, 64, 128}, func(t *testing.T, rate int) {
		eachOf(t, "%v", []time.Duration{200 * ms, 400 * ms, 2 * time.Second}, func(t *testing.T, hitch time.Duration) {
			y := newYard(t, tw.Config{TickRate: rate})
			tp := y.record()
			ann := y.open(tw.Conditions{RTT: 100 * ms})
			y.Run(4 * time.Second)
			ann.Stall(true)
			y.Run(hitch)
			ann.Stall(false)
			ann.fire()
			y.Run(2 * time.Second)
			equal(t, len(tp.ticksWith(Stick.fired)), 1)
		})
	})
}

func TestPressesThatComeLateTogetherCountAsOne(t *testing.T) {
	y := newYard(t, tw.Config{})
	tp := y.record()
	ann := y.open(tw.Conditions{RTT: 60 * ms})
	y.Run(3 * time.Second)
	ann.Partition(true)
	for range 2 {
		ann.fire()
		y.Run(100 * ms)
	}
	ann.Partition(false)
	y.Run(time.Second)
	equal(t, len(tp.ticksWith(Stick.fired)), 1)
}

func TestInputThatComesOutOfOrderIsStillInTime(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann := y.open(tw.Conditions{RTT: 60 * ms, Reorder: 0.1})
	ann.roam(1)
	y.Run(3 * time.Second)
	between(t, "the ticks missed", ann.missedIn(20*time.Second), 0, 12)
	between(t, "the inputs' wait", ann.InputStats().Wait, 0, y.ticks(4))
}

func TestSuppliedInputDrivesExactlyItsTick(t *testing.T) {
	type Stamp struct {
		Tick  uint32
		Press bool `net:"press"`
	}
	stamp := func(tick int64) Stamp { return Stamp{uint32(tick), tick%3 != 0} }
	game, exact := tw.NewGame("test", tw.Config{}), 0
	game.OnJoin(func(t *tw.Tick, p *tw.Player) { p.Control(t.World.Spawn()) })
	input := tw.OnInput(game, func(tick *tw.Tick, _ tw.Entity, in Stamp) {
		if in != stamp(tick.Number) || tick.Number%5 == 0 {
			t.Errorf("tick %d got %+v", tick.Number, in)
		} else if tick.World.IsServer() {
			exact++
		}
	})
	input.OnMissing(func(Stamp, int) (Stamp, bool) { return Stamp{}, false })
	network, err := netsim.New(game, netsim.Options{Conditions: tw.Conditions{RTT: 40 * ms}})
	must(t, err)
	c, err := network.Join("ann")
	must(t, err)
	c.SetFrameRate(12) // so that a Poll begins two ticks or three
	network.Run(time.Second)
	input.Supply(c.Client, func(tick int64) (Stamp, bool) {
		c.Stats() // which takes the client's lock
		if tick < int64(network.Clock())+1 {
			t.Errorf("tick %d was asked for at %v", tick, network.Clock())
		}
		return stamp(tick), tick%5 != 0
	})
	network.Run(5 * time.Second)
	between(t, "ticks with their input", exact, 110, 120)
}

func TestAGameListsItsCommands(t *testing.T) {
	game := tw.NewGame("test", tw.Config{})
	later, first := game.CommandAt(9, tw.Sequenced, nil), game.Command(tw.Ordered, nil)
	if all := game.Commands(); len(all) != 2 || all[0] != first || all[1] != later || later.Delivery() != tw.Sequenced {
		t.Errorf("got %v", all)
	}
}
