package tickwire_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// These measure the figures in docs/benchmarks.md, on virtual time. Run them with -v to see those.

var rough = tw.Conditions{RTT: 150 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}

type Runner struct {
	Pos geom.Vec2 `net:"range=-500..500,bits=18,position,smooth"`
	Vel geom.Vec2 `net:"range=-8..8,bits=10"`
}

type Controls struct {
	Move geom.Vec2  `net:"range=-1..1,bits=6"`
	Aim  geom.Angle `net:"bits=16"`
	Fire bool       `net:"press"`
}

const (
	rangeRate    = 64
	targetRadius = 0.25
	targetSpeed  = 5
)

// firingRange has one player, and a target 10 m away that turns round twice a second.
type firingRange struct {
	*netsim.Network
	client   *netsim.Client
	runners  *tw.Store[Runner]
	controls *tw.Input[Controls]
	target   tw.Entity

	shots, hits, uncompensated int
}

func newFiringRange(t *testing.T, seed uint64, config tw.Config, conditions tw.Conditions) *firingRange {
	config.TickRate = rangeRate
	game := tw.NewGame("range", config)
	r := &firingRange{runners: tw.Component[Runner](game)}
	game.OnStart(func(w *tw.World) { r.target = w.Spawn(r.runners.With(Runner{Pos: geom.V2(0, 10)})) })
	game.OnJoin(func(t *tw.Tick, p *tw.Player) { p.Control(t.World.Spawn(r.runners.With(Runner{}))) })
	game.System(tw.OnServer, 0, func(t *tw.Tick) {
		direction := float32(1 - t.Number/(rangeRate/2)%2*2)
		r.runners.Edit(t.World, r.target).Pos.X += direction * targetSpeed * t.Dt
	})
	r.controls = tw.OnInput(game, func(t *tw.Tick, e tw.Entity, in Controls) {
		me := r.runners.Edit(t.World, e)
		me.Vel = me.Vel.Lerp(in.Move.Scale(6), 0.3)
		if me.Pos = me.Pos.Add(me.Vel.Scale(t.Dt)); in.Fire && t.World.IsServer() {
			r.shots++
			r.hits += r.score(t.ViewOf(e), me.Pos, in.Aim)
			r.uncompensated += r.score(t.World.View(), me.Pos, in.Aim)
		}
	})
	var err error
	r.Network, err = netsim.New(game, netsim.Options{Seed: seed, Conditions: conditions})
	must(t, err)
	r.client, err = r.Join("shooter")
	must(t, err)
	if !r.RunUntil(10*time.Second, func() bool { return r.client.Controlled() != tw.Entity{} }) {
		t.Fatal("the client never joined")
	}
	t.Cleanup(func() { must(t, r.Err()) })
	return r
}

func (r *firingRange) score(view tw.View, from geom.Vec2, aim geom.Angle) int {
	target, _ := r.runners.At(view, r.target)
	ball := geom.Solid{Shape: geom.Sphere(targetRadius), At: target.Pos.Vec3()}
	if _, hit := ball.Ray(from.Vec3(), from.Add(aim.Dir().Scale(100)).Vec3()); hit {
		return 1
	}
	return 0
}

func (r *firingRange) shown(e tw.Entity) geom.Vec2 {
	runner, _ := r.runners.At(r.client.View(), e)
	return runner.Pos
}

func (r *firingRange) inputs() tw.InputStats { return r.World().Player("shooter").InputStats() }

// wander changes direction a few times a second, and aim in every frame.
func (r *firingRange) wander(seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	r.client.OnFrame(func() {
		in := r.controls.Get(r.client.Client)
		if in.Aim += geom.Angle(random.Float32() / 50); random.IntN(16) == 0 {
			in.Move = geom.Angle(7 * random.Float32()).Dir()
		}
		r.controls.Set(r.client.Client, in)
	})
}

// frameRates are those of the client's render loop; zero is one frame in each tick.
var frameRates = []int{0, 60, 144}

func eachRun(t *testing.T, measure func(r *firingRange, seed uint64)) {
	for _, fps := range frameRates {
		for seed := range uint64(4) {
			r := newFiringRange(t, seed, tw.Config{}, rough)
			r.client.SetFrameRate(fps)
			measure(r, seed)
		}
	}
}

func TestTargetOwnInputMovesThePlayerInTheSameTick(t *testing.T) {
	eachRun(t, func(r *firingRange, _ uint64) {
		r.controls.Set(r.client.Client, Controls{})
		r.Run(2 * time.Second)
		me, pressedAt := r.client.Controlled(), int64(r.client.Clock().Predicted)
		start := r.shown(me)
		r.controls.Set(r.client.Client, Controls{Move: geom.V2(1, 0)})
		var seen bool
		r.client.OnFrame(func() {
			if ticks := int64(r.client.Clock().Predicted) - pressedAt; ticks > 0 && !seen {
				if seen = true; r.shown(me).X <= start.X {
					t.Errorf("the first frame after the input's tick shows %v, as before it", r.shown(me))
				}
			}
		})
		r.Run(100 * time.Millisecond)
		equal(t, seen, true)
	})
}

func TestTargetInputArrivesInTimeWithoutWaitingLong(t *testing.T) {
	worstShare, longestWait := 1.0, 0.0
	eachRun(t, func(r *firingRange, seed uint64) {
		r.wander(seed)
		r.Run(time.Minute)
		in := r.inputs()
		worstShare = min(worstShare, float64(in.OnTime)/float64(in.OnTime+in.Missed))
		longestWait = max(longestWait, in.Wait.Seconds()*rangeRate)
	})
	if t.Logf("in the worst runs, %.2f%% came in time, and they waited %.2f ticks", 100*worstShare, longestWait); worstShare < 0.99 || longestWait > 3 {
		t.Error("want at least 99%, and at most 3 ticks")
	}
}

func TestTargetALonePlayerIsCorrectedOnlyAfterAMissedInput(t *testing.T) {
	var clean, corrections, missed uint64
	eachRun(t, func(r *firingRange, seed uint64) {
		r.wander(seed)
		// A miss takes under half a second to come back as a correction.
		var lastMiss time.Duration
		var before tw.InputStats
		var seen uint64
		for r.Now() < 30*time.Second {
			r.Step()
			if now := r.inputs(); now.Missed != before.Missed {
				before, lastMiss = now, r.Now()
			}
			count := r.client.Stats().Corrections
			if lastMiss == 0 || r.Now()-lastMiss > 500*time.Millisecond {
				if clean++; count != seen {
					t.Errorf("seed %d: a correction at %v, with every input in time", seed, r.Now())
				}
			}
			seen = count
		}
		corrections, missed = corrections+seen, missed+before.Missed
	})
	if t.Logf("%d ticks with all input in time; %d corrections after %d missed inputs", clean, corrections, missed); clean < 15_000 {
		t.Error("too few ticks were checked")
	}
}

func TestTargetShotsAtTheDisplayedCentreHit(t *testing.T) {
	var shots, hits, uncompensated int
	worst := 1.0
	eachRun(t, func(r *firingRange, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 1))
		r.client.OnFrame(func() {
			aim := r.shown(r.target).Sub(r.shown(r.client.Controlled())).Angle()
			r.controls.Set(r.client.Client, Controls{Aim: aim, Fire: random.IntN(5) == 0})
		})
		r.Run(time.Minute)
		shots, hits, uncompensated = shots+r.shots, hits+r.hits, uncompensated+r.uncompensated
		worst = min(worst, float64(r.hits)/float64(r.shots))
	})
	t.Logf("of %d shots %.2f%% hit (%.2f%% in the worst run), and %.1f%% would without compensation",
		shots, 100*float64(hits)/float64(shots), 100*worst, 100*float64(uncompensated)/float64(shots))
	if worst < 0.99 || shots < 5000 || 2*uncompensated > shots {
		t.Error("want at least 99%, of a target that is hard to hit otherwise")
	}
}

func TestTargetTheClockIsRightAfterTwoSeconds(t *testing.T) {
	worst := 0.0
	eachRun(t, func(r *firingRange, seed uint64) {
		r.wander(seed)
		r.Run(2*time.Second - r.Now())
		var truth float64
		r.client.OnFrame(func() {
			if truth != 0 {
				worst = max(worst, math.Abs(r.client.Clock().Server-truth))
			}
			truth = r.Clock() // that of the Poll which follows
		})
		r.Run(20 * time.Second)
	})
	if t.Logf("the error was at most %.2f ticks", worst); worst >= 1 || worst == 0 {
		t.Error("want under one")
	}
}
