package rtype

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// beatStage skips to the boss, and takes it away.
func (r *rig) beatStage() {
	r.t.Helper()
	cues := stages[r.match().Stage-1]
	r.Match.Edit(r.w).Clock = cues[len(cues)-1].time
	r.Step()
	for e, b := range r.Bodies.All(r.w) {
		if b.Kind == Boss {
			r.w.Despawn(e)
		}
	}
	r.Step()
}

func TestThreeBossesWinAMatch(t *testing.T) {
	for _, c := range []struct {
		Options
		Mode
	}{{Options{}, Classic}, {Options{}, FriendlyFire}, {original, Endless}} {
		r := play(t, c.Options, c.Mode, 1)
		r.bring(Cancer, 900, 100)
		for stage := range uint8(3) {
			equal(t, "the stage", r.match().Stage, stage+1)
			equal(t, "the outcome", r.match().Outcome, Undecided)
			r.beatStage()
		}
		equal(t, "the outcome", r.match().Outcome, Won)
		r.steps(second)
		equal(t, "whether mobs remain", r.Bodies.Len(r.w) > 1, c.Original)
	}
}

func TestAnEndlessMatchGoesRoundFasterAndRevivesTheFallen(t *testing.T) {
	r := play(t, Options{}, Endless, 2)
	r.shield()
	r.steps(10)
	r.w.Despawn(r.ship(1))
	r.beatStage()
	revived := r.body(r.ship(1))
	equal(t, "the revived ship", [...]any{revived.Slot, revived.Shielded}, [...]any{uint8(1), true})
	r.beatStage()
	r.beatStage()
	m := r.match()
	equal(t, "the phase, stage and lap", [...]int{int(m.Phase), int(m.Stage), int(m.Lap)}, [...]int{int(Playing), 1, 1})

	r.hold(1, Controls{Move: geom.V2(1, 0)}, 2*second/3)
	if x := r.body(r.ship(1)).Pos.X; x < 400 {
		t.Errorf("the revived ship does not answer, and is at %v", x)
	}
	r.await("a bullet", func() bool { return len(r.heard(Bullet)) > 0 })
	r.near("its speed", r.heard(Bullet)[0].Vel.Len(), 125, 0.1)
	equal(t, "the pods", len(r.heard(Pod)), 1)
}

func TestAMatchIsLostWithTheLastShipAndItsScoreStands(t *testing.T) {
	r := calm(t, Options{}, Classic, 2)
	r.bring(PataPata, 192, 180)
	r.steps(3)
	equal(t, "the phase with one ship left", r.match().Phase, Playing)
	r.bring(PataPata, 192, 360)
	r.bring(PataPata, 0, 100)
	r.steps(2 * second)
	m := r.match()
	equal(t, "the outcome", m.Outcome, Lost)
	equal(t, "the scores", [...]uint32{m.Score, m.Final}, [...]uint32{2, 2})
}

func TestShotsHurtOnlyOtherTeams(t *testing.T) {
	for mode, want := range map[Mode]struct {
		hurt    bool
		outcome Outcome
	}{Classic: {}, FriendlyFire: {hurt: true}, PvP: {true, LeftWon}} {
		r := calm(t, Options{}, mode, 2)
		r.put(r.ship(1), 400, 180)
		r.hold(0, Controls{Fire: true}, 1)
		r.steps(second / 2)
		equal(t, "being hurt", !r.w.Alive(r.ship(1)), want.hurt)
		equal(t, "the outcome", r.match().Outcome, want.outcome)
	}
}

func TestPvPHasTwoSidesAndNoMobs(t *testing.T) {
	r := play(t, Options{}, PvP, 4)
	r.steps(second)
	equal(t, "the bodies", r.Bodies.Len(r.w), 4)
	for i, want := range []geom.Vec2{{X: 192, Y: 108}, {X: 685, Y: 216}, {X: 192, Y: 324}, {X: 685, Y: 432}} {
		equal(t, "a place", r.body(r.ship(i)).Pos, want)
	}
	r.put(r.ship(1), 400, 108)
	r.hold(1, Controls{Fire: true}, 1)
	r.steps(second / 2)
	equal(t, "the outcome with one left", r.match().Outcome, Undecided)
	r.put(r.ship(3), 192, 324)
	r.steps(2)
	equal(t, "the outcome", r.match().Outcome, RightWon)
}

func TestALaunchWaitsForTheUnreadyOnlySoLong(t *testing.T) {
	r := gather(t, Options{}, 2)
	if request(r, 0, r.Readies, Ready{}) == nil {
		t.Error("a player was ready for no launch")
	}
	r.must(request(r, 1, r.Launches, Launch{Mode: Classic}))
	r.must(request(r, 1, r.Readies, Ready{}))
	r.steps(4 * second)
	r.must(request(r, 0, r.Launches, Launch{Mode: PvP}))
	equal(t, "the phase", r.match().Phase, Launching)
	r.steps(second)
	m := r.match()
	equal(t, "the match", [...]any{m.Phase, m.Mode, m.Launches, r.Ships.Len(r.w)}, [...]any{Playing, PvP, uint16(2), 2})
	if err := request(r, 0, r.Launches, Launch{}); err == nil || !strings.Contains(err.Error(), "under way") {
		t.Errorf("a launch in a match gave %v", err)
	}
}

func TestALeaversShipGoesButInTheOriginal(t *testing.T) {
	for _, options := range []Options{{}, original} {
		r := calm(t, options, Classic, 3)
		ship := r.ship(1)
		r.leave(1)
		m := r.match()
		equal(t, "the ship's life", r.w.Alive(ship), options.Original)
		equal(t, "the last seat", [...]any{m.SeatOf("player 2"), m.Seats[1].Slot, m.Phase}, [...]any{1, uint8(2), Playing})
		r.leave(0)
		r.leave(2)
		equal(t, "the empty room", [...]any{r.match().Phase, r.w.Len()}, [...]any{Gathering, 0})
	}
}

func TestPlayersPlayAgainFromAFreshStart(t *testing.T) {
	r := play(t, Options{}, Classic, 1)
	r.await("the end", func() bool { return r.match().Phase == Over })
	r.join()
	r.spawns = nil
	r.start(Endless)
	m := r.match()
	equal(t, "the match", [...]any{m.Outcome, m.Score, m.Clock, r.w.Len()}, [...]any{Undecided, uint32(0), uint32(0), 2})
	r.steps(8)
	equal(t, "the first spawn", r.spawns[0].ID, firstID)
}

func TestANameIsKeptPrintable(t *testing.T) {
	r := gather(t, Options{}, 1)
	r.must(request(r, 0, r.Introductions, Introduce{Name: " Ann\x1b\n<b> "}))
	equal(t, "the name", r.match().Seats[0].Name, "Ann<b>")
}

func TestBotsLeaveLaunchingToPeopleAndGiveWayToThem(t *testing.T) {
	r := gather(t, Options{}, 2)
	r.players[0].OnFrame(r.Bot(r.players[0].Client, 1))
	r.steps(2 * botPause)
	equal(t, "the phase with a person there", r.match().Phase, Gathering)
	r.leave(1)
	r.await("the bot's own match", func() bool { return r.match().Phase == Playing })

	r.join()
	equal(t, "the newcomer's flying", r.match().Seats[1].Flying, false)
	r.must(request(r, 2, r.Launches, Launch{Mode: PvP}))
	r.must(request(r, 2, r.Readies, Ready{}))
	r.await("the bot to win a duel with a still ship", func() bool { return r.match().Outcome == LeftWon })
}

func TestABotCanBeBeatenInADuel(t *testing.T) {
	r := play(t, Options{}, PvP, 2)
	for i, c := range r.players {
		c.OnFrame(r.Bot(c.Client, uint64(i)))
	}
	if !r.RunUntil(2*time.Minute, func() bool { return r.match().Phase == Over }) {
		t.Error("neither has hit the other")
	}
}

func TestABotWinsTheCampaignOnASlowNetwork(t *testing.T) {
	r := gather(t, Options{}, 1)
	r.must(r.SetConditions(tickwire.Conditions{RTT: 80 * time.Millisecond, Loss: 0.02}))
	r.players[0].OnFrame(r.Bot(r.players[0].Client, 1))
	r.RunUntil(3*time.Minute, func() bool { return r.match().Phase == Over })
	equal(t, "the outcome", r.match().Outcome, Won)
	equal(t, "the score", r.match().Final, 321)
	for kind, want := range map[Kind]int{PataPata: 70, Bug: 25, Bink: 4, Scant: 28, Cancer: 28, Blaster: 24, Boss: 3, Pod: 1} {
		equal(t, fmt.Sprint("the count of kind ", kind), len(r.heard(kind)), want)
	}
}

func TestTheGameSurvivesABadNetwork(t *testing.T) {
	_, err := netsim.Check(netsim.CheckOptions{Runs: 4}, func(seed uint64) netsim.Scenario {
		g := New(Options{Original: seed == 4})
		return netsim.Scenario{
			Game: g.Game,
			Play: func(c *tickwire.Client, random *rand.Rand) func() {
				frame := g.Bot(c, random.Uint64())
				return func() {
					frame()
					if in := g.Controls.Get(c); random.IntN(10) == 0 {
						in.Totals, in.Drop = Totals{Up: uint8(random.IntN(3)), Fire: uint8(random.Uint32())}, true
						g.Controls.Set(c, in)
					}
					if m := g.Match.Get(c.World()); m.Phase != Playing && random.IntN(40) == 0 {
						_ = g.Launches.Send(c, tickwire.Entity{}, Launch{Mode: Mode(seed % 4)}, func(struct{}, error) {}) // it may be cut off
					}
				}
			},
			Verify: func(w *tickwire.World) error {
				if m := g.Match.Get(w); len(m.Seats) > seats || g.Ships.Len(w) > seats || g.things.Len(w) != g.Bodies.Len(w) {
					return fmt.Errorf("%d seats, %d ships, %d things and %d bodies", len(m.Seats), g.Ships.Len(w), g.things.Len(w), g.Bodies.Len(w))
				}
				return nil
			},
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
