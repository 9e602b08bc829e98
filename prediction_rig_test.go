package tickwire_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	ms        = time.Millisecond
	pawnSpeed = 4
	// grain is a step of a pawn's position.
	grain = 1.0 / 1024
)

type Pawn struct {
	Pos geom.Vec2 `net:"range=-1024..1024,step=0.0009765625,position,smooth"`
	Vel geom.Vec2 `net:"range=-64..64,step=0.0009765625"`
	// Score is for tests to change, and to cause a correction with.
	Score int32
}

type Stick struct {
	Move geom.Vec2  `net:"range=-1..1,bits=6"`
	Aim  geom.Angle `net:"bits=16"`
	Mark uint16
	Hold bool
	Fire bool `net:"press"`
}

var east = geom.V2(1, 0)

// yard is a rig whose players each steer a pawn. Input sets a pawn's velocity,
// and the step moves every pawn by that.
type yard struct {
	*rig
	rate   int
	pawns  *tw.Store[Pawn]
	sticks *tw.Input[Stick]
	// onInput, if set, ends the input handler on both sides.
	onInput func(t *tw.Tick, e tw.Entity, in Stick)
}

func newYard(t *testing.T, config tw.Config) *yard {
	config.TickRate = cmp.Or(config.TickRate, 64)
	y := &yard{rig: newRig(t, config), rate: config.TickRate}
	y.pawns = tw.Component[Pawn](y.Game)
	y.OnJoin(func(t *tw.Tick, p *tw.Player) { p.Control(t.World.Spawn(y.pawns.With(Pawn{}))) })
	y.sticks = tw.OnInput(y.Game, func(t *tw.Tick, e tw.Entity, in Stick) {
		if y.pawns.Edit(t.World, e).Vel = in.Move.Scale(pawnSpeed); y.onInput != nil {
			y.onInput(t, e, in)
		}
	})
	y.OnStep(func(t *tw.Tick) {
		for _, p := range y.pawns.EditAll(t.World) {
			p.Pos = p.Pos.Add(p.Vel.Scale(t.Dt))
		}
	})
	return y
}

// seat is a guest with a pawn.
type seat struct {
	*guest
	yard   *yard
	pawn   tw.Entity
	frames []func()
	// polled is the time of the last Poll, and truth the server's clock then.
	polled time.Duration
	truth  float64
}

// open starts the game with one player.
func (y *yard) open(conditions tw.Conditions) *seat {
	y.t.Helper()
	y.start(conditions)
	return y.enter("ann")
}

// enter adds a player, and waits until their clocks have settled.
func (y *yard) enter(name string) *seat {
	y.t.Helper()
	s := &seat{guest: y.dial(y.Game, name), yard: y}
	s.hold(Stick{})
	s.OnFrame(func() {
		for _, frame := range s.frames {
			frame()
		}
		s.polled, s.truth = y.Now(), y.Clock()
	})
	y.await(s.guest)
	s.pawn = y.server.Player(name).Controlled()
	y.Run(max(2*time.Second, y.ticks(8)))
	s.tell()
	return s
}

func (y *yard) ticks(n int) time.Duration {
	return time.Duration(n) * time.Second / time.Duration(y.rate)
}

// nextTick returns the number of the server's next tick, between two steps.
func (y *yard) nextTick() int64 { return int64(math.Round(y.Clock())) }

func (y *yard) steps(n int) {
	for range n {
		y.Step()
	}
}

// drifter spawns a pawn that no one steers.
func (y *yard) drifter(at, velocity geom.Vec2, traits ...tw.Trait) tw.Entity {
	return y.server.Spawn(append(traits, y.pawns.With(Pawn{Pos: at, Vel: velocity}))...)
}

func (y *yard) pawnIn(w *tw.World, e tw.Entity) Pawn {
	y.t.Helper()
	return get(y.t, y.pawns, w, e)
}

// upset makes a change that no client can have predicted.
func (y *yard) upset(e tw.Entity) { y.pawns.Edit(y.server, e).Score++ }

// upsetOften does so in every so many ticks, for a time.
func (y *yard) upsetOften(e tw.Entity, every int, d time.Duration) {
	for end := y.Now() + d; y.Now() < end; y.steps(every) {
		y.upset(e)
	}
}

func (s *seat) hold(in Stick) { s.yard.sticks.Set(s.Client.Client, in) }
func (s *seat) held() Stick   { return s.yard.sticks.Get(s.Client.Client) }

// fire presses and releases the trigger between two frames.
func (s *seat) fire() {
	in := s.held()
	for _, in.Fire = range []bool{true, false} {
		s.hold(in)
	}
}

// eachFrame runs a function before every Poll, so it sees what the one before left.
func (s *seat) eachFrame(frame func()) (stop func()) {
	at := len(s.frames)
	s.frames = append(s.frames, frame)
	return func() { s.frames[at] = func() {} }
}

// roam steers at random until it is stopped.
func (s *seat) roam(seed uint64) (stop func()) {
	random := rand.New(rand.NewPCG(seed, 0))
	end := s.eachFrame(func() {
		if in := s.held(); random.IntN(6) == 0 {
			in.Move = geom.Angle(7 * random.Float32()).Dir()
			s.hold(in)
		}
	})
	return func() {
		end()
		s.hold(Stick{})
	}
}

func (s *seat) corrections() uint64 { return s.Client.Stats().Corrections }

// correctionsIn counts those that come while the game runs for a time.
func (s *seat) correctionsIn(d time.Duration) uint64 {
	before := s.corrections()
	s.yard.Run(d)
	return s.corrections() - before
}

// missedIn counts the ticks whose input is not in time.
func (s *seat) missedIn(d time.Duration) uint64 {
	before := s.InputStats().Missed
	s.yard.Run(d)
	return s.InputStats().Missed - before
}

// rewound is the server's view of what the player saw.
func (s *seat) rewound() tw.View { return s.yard.server.Player(s.ID()).View() }

func (s *seat) drawn(e tw.Entity) geom.Vec2 {
	p, _ := s.yard.pawns.At(s.Client.View(), e)
	return p.Pos
}

// still is one frame of a film.
type still struct {
	tw.Clock
	at    time.Duration
	truth float64
	pos   geom.Vec2
}

type film []still

// film records where an entity is drawn, in the frames that have it, while run runs.
func (s *seat) film(e tw.Entity, run func()) (stills film) {
	s.Client.View()
	defer s.eachFrame(func() {
		if at, _, ok := s.Client.View().Pose(e); ok {
			stills = append(stills, still{s.Clock(), s.polled, s.truth, at.XY()})
		}
	})()
	if run(); len(stills) < 2 {
		s.yard.t.Fatalf("entity %v was in %d frames", e, len(stills))
	}
	return stills
}

func (s *seat) filmFor(e tw.Entity, d time.Duration) film {
	return s.film(e, func() { s.yard.Run(d) })
}

// rates returns the least and the most that something changes in a second, from one frame to the next.
func (stills film) rates(of func(still) float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for i, now := range stills[1:] {
		rate := (of(now) - of(stills[i])) / (now.at - stills[i].at).Seconds()
		least, most = min(least, rate), max(most, rate)
	}
	return least, most
}

// keepsPace checks every such rate.
func (stills film) keepsPace(t *testing.T, what string, of func(still) float64, least, most float64) {
	t.Helper()
	if low, high := stills.rates(of); low < least || high > most || math.IsNaN(low) {
		t.Errorf("%s changes by %.3f to %.3f a second, want %.3f to %.3f", what, low, high, least, most)
	}
}

func (stills film) last() still { return stills[len(stills)-1] }

func (s still) x() float64            { return float64(s.pos.X) }
func (s still) y() float64            { return float64(s.pos.Y) }
func (s still) predicted() float64    { return s.Predicted / float64(s.TickRate) }
func (s still) interpolated() float64 { return s.Interpolated / float64(s.TickRate) }

func between[T cmp.Ordered](t *testing.T, what string, got, least, most T) {
	t.Helper()
	if inside := got >= least && got <= most; !inside {
		t.Errorf("%s is %v, want %v to %v", what, got, least, most)
	}
}

// cadences are tick rates, alone and with send rates below them.
var cadences = []tw.Config{
	{TickRate: 1}, {TickRate: 5}, {TickRate: 30}, {TickRate: 64}, {TickRate: 128},
	{TickRate: 5, SendRate: 2}, {TickRate: 30, SendRate: 10}, {TickRate: 30, SendRate: 2},
	{TickRate: 64, SendRate: 20}, {TickRate: 64, SendRate: 63}, {TickRate: 128, SendRate: 8},
}

func eachCadence(t *testing.T, test func(t *testing.T, config tw.Config)) {
	for _, config := range cadences {
		config.SendRate = cmp.Or(config.SendRate, config.TickRate)
		t.Run(f("%d ticks %d sends", config.TickRate, config.SendRate), func(t *testing.T) { test(t, config) })
	}
}

func eachOf[T any](t *testing.T, format string, values []T, test func(t *testing.T, value T)) {
	for _, value := range values {
		t.Run(f(format, value), func(t *testing.T) { test(t, value) })
	}
}

var (
	everyFrameRate = []int{10, 24, 60, 64, 144, 240}
	everyRoundTrip = []time.Duration{0, 20 * ms, 150 * ms, 400 * ms, time.Second}
)
