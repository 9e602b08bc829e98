package squiggle

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// match is a red and a blue player on a bad network, beside the ball in the middle.
type match struct {
	*Game
	t         *testing.T
	network   *netsim.Network
	server    *tickwire.World
	red, blue *netsim.Client
	ball      tickwire.Entity
}

func start(t *testing.T) *match {
	t.Helper()
	m := &match{Game: New(), t: t}
	network, err := netsim.New(m.Game.Game, netsim.Options{Seed: 1, Conditions: tickwire.Conditions{RTT: 120 * time.Millisecond, Loss: 0.15}})
	if err != nil {
		t.Fatal(err)
	}
	m.network, m.server = network, network.World()
	m.red, m.blue = m.join("ann"), m.join("bob")
	m.ball = m.server.Named("ball")
	t.Cleanup(func() {
		if err := network.Err(); err != nil {
			t.Error(err)
		}
	})
	return m
}

func (m *match) join(name string) *netsim.Client {
	m.t.Helper()
	c, err := m.network.Join(name)
	if err != nil {
		m.t.Fatal(err)
	}
	m.until(name+" joins", func() bool { return c.World().Alive(c.Controlled()) })
	m.network.Run(time.Second)
	return c
}

func (m *match) until(what string, done func() bool) {
	m.t.Helper()
	if !m.network.RunUntil(20*time.Second, done) {
		m.t.Fatalf("gave up waiting until %s", what)
	}
}

func (m *match) put(c *netsim.Client, at geom.Vec2) {
	m.avatars.Edit(m.server, c.Controlled()).Pos = at
	m.network.Run(2 * time.Second)
}

func (m *match) look(w *tickwire.World) Ball {
	ball, _ := m.balls.Get(w, m.ball)
	return m.balls.Quantize(ball)
}

func (m *match) claim(w *tickwire.World) Claim {
	claim, _ := m.claims.Get(w, m.ball)
	return claim
}

// propose returns the server's answer.
func propose[T any](m *match, store *tickwire.Store[T], c *netsim.Client, change func(*T)) (answer error) {
	m.t.Helper()
	answered := false
	if err := store.Propose(c.Client, m.ball, change, func(err error) { answer, answered = err, true }); err != nil {
		m.t.Fatal(err)
	}
	m.until("the server answers", func() bool { return answered })
	return answer
}

func TestTheBallInTheMiddleHasTorquesDefaults(t *testing.T) {
	m := start(t)
	got := m.look(m.red.World())
	want := Ball{
		FaceCamera: true, Fill: got.Fill, Outline: got.Outline, Vertices: 64,
		Amp1: 0.3, Freq1: 1, Repeats1: 5, Amp2: 0.1, Freq2: -1.7, Repeats2: 23,
	}
	if got != want || got.Fill.A == 0 || got.Fill.A == 255 || m.red.World().Kind(m.ball) != "ball" {
		t.Errorf("got a %q of %+v, want a translucent ball of %+v", m.red.World().Kind(m.ball), got, want)
	}
}

func TestWalkingThroughABallPaintsItOnceEachTime(t *testing.T) {
	m := start(t)
	m.put(m.blue, geom.V2(0, -6))
	for _, way := range []float32{1, -1, 1} {
		m.moves.Set(m.blue.Client, Move{Dir: geom.V2(0, way)})
		fill, changes := m.look(m.server).Fill, 0
		m.until("bob is through", func() bool {
			if now := m.look(m.server).Fill; now != fill {
				fill, changes = now, changes+1
			}
			at, _ := m.server.Position(m.blue.Controlled())
			return at.Y*way > 5
		})
		if changes != 1 || fill.B < fill.R {
			t.Fatalf("the fill changed %d times, to %v; want once, to a blue", changes, fill)
		}
		m.until("ann sees the colour", func() bool { return m.look(m.red.World()).Fill == fill })
	}
}

func TestWhoeverComesLaterSeesTheCurrentLook(t *testing.T) {
	m := start(t)
	m.put(m.red, geom.V2(70, 0))
	if m.red.World().Alive(m.ball) {
		t.Fatal("the ball is in scope from the edge of the field")
	}
	first := m.look(m.server)
	m.put(m.blue, geom.Vec2{})
	if err := propose(m, m.balls, m.blue, func(b *Ball) { b.FaceCamera, b.Vertices = false, 7 }); err != nil {
		t.Fatal(err)
	}
	want := m.look(m.server)
	if want.Fill == first.Fill || want.FaceCamera || want.Vertices != 7 {
		t.Fatalf("the ball went from %+v to %+v", first, want)
	}
	m.moves.Set(m.red.Client, Move{Dir: geom.V2(-1, 0)})
	m.until("ann is back", func() bool { return m.red.World().Alive(m.ball) })
	if got := m.look(m.red.World()); got != want {
		t.Errorf("ann came back to %+v, want %+v", got, want)
	}
	if got := m.look(m.join("cy").World()); got != want {
		t.Errorf("cy joined to %+v, want %+v", got, want)
	}
}

func TestDetailsFollowTheTeam(t *testing.T) {
	m := start(t)
	m.put(m.blue, geom.Vec2{})
	secret := m.claim(m.server)
	if secret.Team != blueTeam || secret.Painter != "bob" || secret.Worth == 0 || m.claim(m.blue.World()) != secret {
		t.Fatalf("the claim is %+v, and bob has %+v", secret, m.claim(m.blue.World()))
	}
	for _, team := range []tickwire.Team{redTeam, blueTeam, redTeam} {
		world, want, name := m.red.World(), Claim{Team: blueTeam}, ""
		if team == blueTeam {
			want, name = secret, "bob"
		}
		if bob, _ := m.members.Get(world, m.blue.Controlled()); m.claim(world) != want || bob.Name != name {
			t.Errorf("on team %d ann has %+v and %+v, want %+v and the name %q", team, m.claim(world), bob, want, name)
		}
		balls := 0
		for _, tally := range m.tallies.All(world) {
			if balls += int(tally.Balls); (tally.Worth > 0) != (tally.Team == team) {
				t.Errorf("on team %d ann has %+v", team, tally)
			}
		}
		if balls != m.balls.Len(m.server) {
			t.Errorf("the tallies have %d of %d balls", balls, m.balls.Len(m.server))
		}
		if err := m.teamChanges.Send(m.red.Client, tickwire.Entity{}, ChangeTeam{}, func(struct{}, error) {}); err != nil {
			t.Fatal(err)
		}
		m.network.Run(3 * time.Second)
	}
}

func TestTheServerChecksEdits(t *testing.T) {
	m := start(t)
	refused := func(err error, why string) {
		t.Helper()
		if refusal := new(tickwire.Refusal); !errors.As(err, &refusal) || !strings.Contains(refusal.Why, why) {
			t.Errorf("got %v, want a refusal with %q", err, why)
		}
	}
	before := m.look(m.server)
	m.put(m.blue, geom.V2(0, -11))
	refused(propose(m, m.balls, m.blue, func(b *Ball) { b.Vertices = 3 }), "far")
	refused(propose(m, m.transforms, m.blue, func(p *Transform) { p.Scale.X = 1 }), "far")
	refused(propose(m, m.balls, m.red, func(b *Ball) { b.Amp1 = 0.91 }), "amplitudes")
	if got := m.look(m.server); got != before {
		t.Errorf("refused edits made %+v", got)
	}

	err := errors.Join(
		propose(m, m.balls, m.red, func(b *Ball) { b.Amp1, b.Fill.A = 0.9, 0 }),
		propose(m, m.transforms, m.red, func(p *Transform) { p.Pos, p.Scale.X = geom.V3(50, 50, 8), 1 }),
	)
	ball := m.look(m.red.World())
	place, _ := m.transforms.Get(m.server, m.ball)
	if err != nil || ball.Amp1 != 0.9 || ball.Fill.A == 0 || place.Pos != geom.V3(0, 0, 6) || place.Scale.X != 1 {
		t.Errorf("got %+v at %+v (%v), want the edits with the ball still visible and in its place", ball, place, err)
	}
}

func TestBallsOrbitAndTumble(t *testing.T) {
	m := start(t)
	var moved, turned bool
	m.transforms.OnChange(m.red.World(), func(_ tickwire.Entity, before, after Transform) {
		moved, turned = moved || before.Pos != after.Pos, turned || before.Rot != after.Rot
	})
	m.until("ann has seen both", func() bool { return moved && turned })
}

func TestABotPaintsBallsAndIsPredicted(t *testing.T) {
	m := start(t)
	if err := m.network.SetConditions(tickwire.Conditions{RTT: 100 * time.Millisecond}); err != nil {
		t.Fatal(err)
	}
	m.network.Run(time.Second)
	before, splashes := m.red.Stats().Corrections, 0
	m.splashes.OnClient(m.red.Client, 0, func(*tickwire.Message[Splash]) { splashes++ })
	m.red.OnFrame(m.Bot(m.red.Client, 1))
	m.network.Run(40 * time.Second)
	if corrections := m.red.Stats().Corrections - before; splashes < 3 || corrections != 0 {
		t.Errorf("%d splashes and %d corrections, want several and none", splashes, corrections)
	}
}

func TestNothingLeaksToTheOtherTeamUnderFaults(t *testing.T) {
	_, err := netsim.Check(netsim.CheckOptions{Runs: 2}, func(uint64) netsim.Scenario {
		game := New()
		return netsim.Scenario{
			Game: game.Game,
			Play: func(c *tickwire.Client, random *rand.Rand) func() { return game.Bot(c, random.Uint64()) },
			Hide: func(w *tickwire.World, spy *tickwire.Player, random *rand.Rand) {
				for _, claim := range game.claims.EditAll(w) {
					if spy != nil && spy.Team() != 0 && claim.Team != spy.Team() {
						claim.Worth, claim.Painter = 1+uint8(random.IntN(9)), strings.Repeat("x", random.IntN(4))
					}
				}
			},
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
