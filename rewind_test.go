package tickwire_test

import (
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// hunt is a yard with a quarry that zigzags. Each shot notes where the shooter's view has that.
type hunt struct {
	*yard
	quarry tw.Entity
	// These are by a shot's mark. A client may run a shot many times.
	aimed, served map[uint16]geom.Vec2
	predicted     map[uint16][]geom.Vec2
}

func newHunt(t *testing.T, config tw.Config) *hunt {
	h := &hunt{yard: newYard(t, config), aimed: map[uint16]geom.Vec2{}, served: map[uint16]geom.Vec2{}, predicted: map[uint16][]geom.Vec2{}}
	h.OnStart(func(w *tw.World) { h.quarry = w.Spawn(h.pawns.With(Pawn{})) })
	h.System(tw.OnServer, -1, func(t *tw.Tick) {
		h.pawns.Edit(t.World, h.quarry).Vel = geom.V2(5-10*(t.Number/int64(max(h.rate/2, 1))%2), 4)
	})
	h.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if !in.Fire {
			return
		}
		if seen := h.quarryIn(t.ViewOf(e)); onServer(t) {
			h.served[in.Mark] = seen
		} else {
			h.predicted[in.Mark] = append(h.predicted[in.Mark], seen)
		}
	}
	return h
}

func (h *hunt) quarryIn(view tw.View) geom.Vec2 {
	at, _, _ := view.Pose(h.quarry)
	return at.XY()
}

// volley fires shots at what is drawn, in frames a few ticks apart, and waits for them.
func (h *hunt) volley(s *seat, shots int) {
	s.drawn(h.quarry)
	h.Run(max(2*time.Second, h.ticks(10)))
	clear(h.aimed)
	clear(h.served)
	clear(h.predicted)
	var next time.Duration
	stop := s.eachFrame(func() {
		if mark := uint16(len(h.aimed)); h.Now() >= next && int(mark) < shots {
			h.aimed[mark], next = s.drawn(h.quarry), h.Now()+h.ticks(23)/10
			s.hold(Stick{Mark: mark})
			s.fire()
		}
	})
	h.RunUntil(time.Hour, func() bool { return len(h.aimed) == shots })
	stop()
	h.Run(max(1500*ms, h.ticks(4)))
}

// hits counts the shots for which the server saw what was drawn. Times go to a 64th of a tick.
func (h *hunt) hits() (hits int) {
	for mark, seen := range h.served {
		if seen.Dist(h.aimed[mark]) <= 6.5/float32(h.rate)/100+grain {
			hits++
		}
	}
	return hits
}

// age returns how many seconds ago the quarry was at a place.
func (h *hunt) age(seen geom.Vec2) float32 { return (h.pawnIn(h.server, h.quarry).Pos.Y - seen.Y) / 4 }

func TestTheServerSeesWhatWasDrawnAtEveryCadence(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		h := newHunt(t, config)
		ann := h.open(tw.Conditions{RTT: 100 * ms, Jitter: 3 * ms})
		ann.SetFrameRate(60)
		h.volley(ann, 40)
		equal(t, h.hits(), 40)
	})
}

func TestTheServerSeesWhatWasDrawnAtEveryFrameRate(t *testing.T) {
	eachOf(t, "%d frames", everyFrameRate, func(t *testing.T, fps int) {
		h := newHunt(t, tw.Config{})
		ann := h.open(tw.Conditions{RTT: 150 * ms})
		ann.SetFrameRate(fps)
		h.volley(ann, 40)
		equal(t, h.hits(), 40)
	})
}

func TestTheServerSeesWhatWasDrawnAtEveryRoundTripThatItAllows(t *testing.T) {
	eachOf(t, "%v", []time.Duration{0, 20 * ms, 400 * ms, 850 * ms}, func(t *testing.T, rtt time.Duration) {
		h := newHunt(t, tw.Config{MaxRewind: time.Second})
		ann := h.open(tw.Conditions{RTT: rtt})
		ann.SetFrameRate(100)
		h.volley(ann, 40)
		equal(t, h.hits(), 40)
	})
}

func TestTheServerSeesWhatWasDrawnWhateverTheClientsSettings(t *testing.T) {
	for name, set := range map[string]func(*seat){
		"input delay":      func(s *seat) { s.SetInputDelay(6) },
		"no prediction":    func(s *seat) { s.SetPrediction(false) },
		"no interpolation": func(s *seat) { s.SetInterpolation(false) },
	} {
		eachOf(t, name+" %d sends", []int{64, 16}, func(t *testing.T, sends int) {
			h := newHunt(t, tw.Config{SendRate: sends})
			ann := h.open(lagging)
			ann.SetFrameRate(100)
			set(ann)
			h.volley(ann, 40)
			equal(t, h.hits(), 40)
		})
	}
}

func TestAClientPredictsItsHitsInReplaysToo(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		h := newHunt(t, tw.Config{SendRate: sends})
		ann := h.open(lagging)
		ann.SetFrameRate(100)
		ann.eachFrame(func() { h.upset(ann.pawn) })
		h.volley(ann, 40)
		equal(t, len(h.served), 40)
		for mark, want := range h.served {
			between(t, "the runs of a shot", len(h.predicted[mark]), 2, 20)
			equal(t, slices.Compact(h.predicted[mark]), []geom.Vec2{want})
		}
	})
}

func TestRewindingStopsAtTheServersLimit(t *testing.T) {
	for limit, want := range map[time.Duration]float32{0: 0.5, 125 * ms: 0.125, -1: 0, 30 * time.Second: 1} {
		h := newHunt(t, tw.Config{MaxRewind: limit})
		var ages []float32
		h.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
			if in.Fire {
				ages = append(ages, h.age(h.quarryIn(t.ViewOf(e))))
			}
		}
		h.hooks.FirstTick = 5000
		ann := h.open(tw.Conditions{})
		ann.Stall(true)
		for _, view := range []float64{1, float64(h.nextTick() - 200), 1e9} {
			h.sticks.Forge(ann.Client.Client, h.nextTick()+5, view, Stick{Fire: true})
			h.steps(10)
		}
		if equal(t, len(ages), 3); !t.Failed() {
			between(t, "the age of the oldest view", ages[0], want-1.0/64, want)
			equal(t, ages[1:], []float32{ages[0], 0})
		}
	}
}

func TestBeyondTheLimitAPlayerMustLeadTheirShots(t *testing.T) {
	h := newHunt(t, tw.Config{MaxRewind: 100 * ms})
	ann := h.open(lagging)
	h.volley(ann, 20)
	equal(t, h.hits(), 0)
	equal(t, len(h.served), 20)
}

func TestEventsAndRequestsCarryTheirOwnViewWhichEndsWithTheirHandler(t *testing.T) {
	type Snap struct{ Seen geom.Vec2 }
	type Query struct{ Seen geom.Vec2 }
	type Miss struct{ By float32 }
	h := newHunt(t, tw.Config{})
	var misses []float32
	snaps := tw.Event[Snap](h.Game, tw.Reliable)
	snaps.Allow(tw.Anyone)
	snaps.OnServer(0, func(tick *tw.Tick, m *tw.Message[Snap]) {
		misses = append(misses, h.quarryIn(m.From.View()).Dist(m.Value.Seen))
		equal(t, h.quarryIn(tick.ViewOf(m.From.Controlled())), h.quarryIn(m.From.View()))
		equal(t, h.age(h.quarryIn(tick.World.View())), 0)
	})
	queries := tw.Request(h.Game, tw.Anyone, func(_ *tw.Tick, m *tw.Message[Query]) (Miss, error) {
		return Miss{h.quarryIn(m.From.View()).Dist(m.Value.Seen)}, nil
	})
	ann := h.open(tw.Conditions{RTT: 100 * ms})
	ann.SetFrameRate(100)
	ann.SetInputDelay(8) // so that the view of input is another
	stop := ann.eachFrame(func() {
		seen := ann.drawn(h.quarry)
		must(t, snaps.Send(ann.Client.Client, tw.Entity{}, Snap{seen}))
		must(t, queries.Send(ann.Client.Client, tw.Entity{}, Query{seen}, func(miss Miss, err error) {
			must(t, err)
			misses = append(misses, miss.By)
		}))
	})
	h.volley(ann, 20)
	stop()
	equal(t, h.hits(), 20)
	between(t, "the messages", len(misses), 500, 2000)
	between(t, "the worst miss", slices.Max(misses), 0, 3*grain)
}

func TestACommandGetsTheViewOfInputOrAnEstimate(t *testing.T) {
	for _, steering := range []bool{true, false} {
		h := newHunt(t, tw.Config{})
		var age float32
		poke := h.Command(tw.Reliable, func(_ *tw.Tick, from *tw.Player, _ []byte) { age = h.age(h.quarryIn(from.View())) })
		g := h.start(lagging).join("ann")
		if steering {
			h.sticks.Set(g.Client.Client, Stick{})
		}
		h.Run(3 * time.Second)
		must(t, poke.Send(g.Client.Client, nil))
		h.Run(time.Second)
		between(t, "the age of the view", age, 0.19, 0.27)
	}
}

func TestEachPlayerHasTheirOwnViewAndNoOwnerHasThePresent(t *testing.T) {
	h := newHunt(t, tw.Config{})
	ages := map[tw.Entity]float32{}
	h.System(tw.OnServer, -2, func(t *tw.Tick) {
		for e := range t.World.Entities() {
			ages[e] = h.age(h.quarryIn(t.ViewOf(e)))
		}
	})
	ann, bob := h.open(tw.Conditions{RTT: 50 * ms}), h.enter("bob")
	must(t, bob.SetConditions(tw.Conditions{RTT: 300 * ms}))
	gun := h.server.Spawn(tw.HeldBy(bob.pawn))
	h.Run(5 * time.Second)
	between(t, "ann's lag", ages[ann.pawn], 0.04, 0.11)
	between(t, "bob's lag", ages[bob.pawn], 0.29, 0.36)
	equal(t, ages[gun], ages[bob.pawn])
	equal(t, ages[h.quarry], 0)
}

func TestWhatAPlayerPredictsIsInThePresentOfTheirView(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann, bob := y.open(lagging), y.enter("bob")
	ball := y.drifter(geom.Vec2{}, east, tw.PredictedByAll)
	turret := y.drifter(geom.Vec2{}, east, tw.OwnedBy(ann.Player), tw.Unpredicted)
	ann.hold(Stick{Move: east})
	bob.hold(Stick{Move: east})
	y.Run(time.Second)
	for e, present := range map[tw.Entity]bool{ann.pawn: true, ball: true, bob.pawn: false, turret: false} {
		seen, _ := y.pawns.At(ann.rewound(), e)
		equal(t, seen.Pos == y.pawnIn(y.server, e).Pos, present)
	}
}

func TestAViewLeavesOutTheUnacknowledgedAndTheDespawnedButNotTheOutOfScope(t *testing.T) {
	y := newYard(t, tw.Config{ViewRadius: 50})
	ann := y.open(lagging)
	far, doomed := y.drifter(geom.V2(500, 0), geom.Vec2{}), y.drifter(geom.Vec2{}, geom.Vec2{})
	y.Run(time.Second)
	y.server.Despawn(doomed)
	fresh, own := y.drifter(geom.Vec2{}, geom.Vec2{}), y.drifter(geom.Vec2{}, geom.Vec2{}, tw.OwnedBy(ann.Player))
	has := func(e tw.Entity) bool {
		view := ann.rewound()
		_, read := y.pawns.At(view, e)
		_, _, posed := view.Pose(e)
		listed := false
		for other := range y.pawns.AllAt(view) {
			listed = listed || other == e
		}
		equal(t, []bool{posed, listed, slices.Contains(slices.Collect(view.Near(geom.Vec3{}, 1000)), e)}, []bool{read, read, read})
		return read
	}
	for range 10 {
		equal(t, []bool{has(far), has(doomed), has(fresh), has(own)}, []bool{true, false, false, true})
		y.Step()
	}
	y.steps(10)
	equal(t, has(fresh), true)
}

func TestThePastHasThePresentsStringsAndComponents(t *testing.T) {
	type Sign struct {
		Count int32
		Text  string
	}
	y := newYard(t, tw.Config{})
	signs := tw.Component[Sign](y.Game)
	ann := y.open(lagging)
	e := y.drifter(geom.Vec2{}, east, signs.With(Sign{1, "old"}))
	y.Run(time.Second)
	signs.Set(y.server, e, Sign{2, "new"})
	y.pawns.Remove(y.server, e)
	y.bodies.Set(y.server, e, at(4, 4))
	for range 5 {
		sign, _ := signs.At(ann.rewound(), e)
		body, _ := y.bodies.At(ann.rewound(), e)
		_, isPawn := y.pawns.At(ann.rewound(), e)
		equal(t, []any{sign, body, isPawn}, []any{Sign{1, "new"}, y.bodies.Quantize(at(4, 4)), false})
		y.Step()
	}
}

func TestThePastDoesNotBlendAcrossATeleportOrANewParent(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		y := newYard(t, tw.Config{SendRate: sends})
		ann := y.open(lagging)
		ann.SetFrameRate(100)
		raft, jumper, crate := y.drifter(geom.V2(0, 100), geom.Vec2{}), y.drifter(geom.Vec2{}, east), y.drifter(geom.V2(0, 101), east)
		ann.drawn(raft)
		y.Run(time.Second)
		y.pawns.Edit(y.server, jumper).Pos.Y = 100
		y.server.Teleport(jumper)
		y.pawns.Edit(y.server, crate).Pos.Y = 1
		y.server.Set(crate, tw.ChildOf(raft))
		var stills film
		for range 64 {
			at, _, _ := ann.rewound().Pose(jumper)
			stills = append(stills, still{pos: at.XY()})
			at, _, _ = ann.rewound().Pose(crate)
			equal(t, at.Y, 101)
			y.Step()
		}
		neverBetween(t, stills, 0, 100)
	})
}

func TestAPlayersViewHasWhatTheyAloneAreShown(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann, bob := y.open(lagging), y.enter("bob")
	mirage := y.drifter(geom.Vec2{}, geom.Vec2{})
	y.pawns.EditFor(ann.Player, mirage).Pos = geom.V2(30, 0)
	y.Run(time.Second)
	for _, s := range []*seat{ann, bob} {
		seen, _ := y.pawns.At(s.rewound(), mirage)
		equal(t, seen.Pos, s.drawn(mirage))
	}
	equal(t, ann.drawn(mirage).X, 30)
}

func TestAHitInThePastChangesThePresent(t *testing.T) {
	h := newHunt(t, tw.Config{})
	var aim geom.Vec2
	h.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		for target := range t.ViewOf(e).Along(aim.Vec3().Add(geom.V3(0, 0, -9)), aim.Vec3().Add(geom.V3(0, 0, 9)), 0.01) {
			if in.Fire && target != e {
				h.pawns.Edit(t.World, target).Score++
				h.pawns.Edit(t.World, e).Score++
			}
		}
	}
	ann := h.open(lagging)
	ann.drawn(h.quarry)
	for range 5 {
		h.Run(500 * ms)
		aim = ann.drawn(h.quarry)
		ann.fire()
	}
	before, tick := h.pawnIn(h.server, h.quarry).Pos.Y, h.nextTick()
	h.Run(time.Second)
	equal(t, h.pawnIn(h.server, h.quarry).Pos.Y-before, float32(h.nextTick()-tick)/16)
	equal(t, []int32{h.pawnIn(h.server, h.quarry).Score, h.pawnIn(ann.world, ann.pawn).Score}, []int32{5, 5})
	equal(t, ann.corrections(), 0)
}

func TestShotsStillHitUnderLossAtALowerSendRate(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 32, 20}, func(t *testing.T, sends int) {
		h := newHunt(t, tw.Config{SendRate: sends})
		ann := h.open(rough)
		ann.SetFrameRate(144)
		h.volley(ann, 300)
		near := 0
		for mark, seen := range h.served {
			if seen.Dist(h.aimed[mark]) < 0.25 {
				near++
			}
		}
		between(t, "the hits on a target of radius 0.25", near, 297, 300)
	})
}

func TestANewEntityCanBeHitFromTheFrameInWhichItAppears(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		h := newHunt(t, tw.Config{SendRate: sends})
		ann := h.open(tw.Conditions{RTT: 100 * ms})
		ann.SetFrameRate(144)
		ann.drawn(h.quarry)
		for mark := range uint16(24) {
			h.server.Despawn(h.quarry)
			h.quarry = h.drifter(geom.V2(9, 9), geom.Vec2{})
			h.until("the quarry", func() bool { return ann.world.Alive(h.quarry) })
			h.steps(int(mark) / 3)
			h.aimed[mark] = ann.drawn(h.quarry)
			ann.hold(Stick{Mark: mark})
			ann.fire()
			h.steps(31)
		}
		equal(t, h.hits(), 24)
	})
}

func TestALatePressStillHitsWhatWasDrawn(t *testing.T) {
	h := newHunt(t, tw.Config{})
	ann := h.open(tw.Conditions{RTT: 60 * ms})
	ann.drawn(h.quarry)
	h.Run(3 * time.Second)
	h.aimed[0] = ann.drawn(h.quarry)
	ann.fire()
	ann.Partition(true)
	h.Run(150 * ms)
	ann.Partition(false)
	h.Run(time.Second)
	between(t, "the ticks missed", ann.InputStats().Missed, 5, 12)
	equal(t, h.hits(), 1)
}
