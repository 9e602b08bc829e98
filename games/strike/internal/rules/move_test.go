package rules

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

func TestSpeedGoesByWhatIsHeldAndIsReachedAndLostAtOnce(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	p := r.players[0]
	for item, speed := range map[Item]float32{Knife: 6, Glock: 5.5, USP: 5.5, AK47: 4.5, M4A1: 4.7, AWP: 4, Smoke: 5} {
		for _, in := range []Controls{{Forward: 1}, {Forward: 1, Right: 1, Yaw: -3.14159 / 4}, {Forward: 1, Jump: true}} {
			p.place(-12, 16)
			p.arm(item)
			p.in = in
			r.steps(32)
			p.in = Controls{}
			r.steps(64)
			near(t, item.Spec().Name+"'s half second", p.server().body.Pos.X+12, speed/2, 0.02)
		}
	}
}

func TestAJumpClearsACrateAndNoWall(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	p := r.players[0]
	highest := func() (y float32) {
		for range 2 * second {
			r.Step()
			y = max(y, p.server().body.feet().Y)
		}
		return y
	}
	p.in.Jump = true
	near(t, "a jump's height", highest(), 1.28, 0.02)

	p.place(7.25, 5) // by the crate on A, which is against a wall
	p.in = Controls{Forward: 1, Yaw: -3.14159 / 2, Jump: true}
	highest()
	near(t, "the height from a crate", highest(), crateHeight+1.28, 0.03)
	near(t, "the distance from the wall", p.server().body.Pos.Z, 1+bodyRadius, 0.05)
}

func TestEnemiesBlockAndTeamMatesDoNot(t *testing.T) {
	r := newRig(t, 3, tickwire.Conditions{})
	r.begin()
	for i, x := range []float32{-12, -6, -9} {
		r.players[i].place(x, 16)
	}
	r.players[0].in.Forward = 1
	r.steps(second + second/4)
	near(t, "where the walker stops", r.players[0].server().body.Pos.X, -6-2*bodyRadius, 0.05)
}

func TestMovingFiringReloadingAndThrowingNeedNoCorrection(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{RTT: 100 * time.Millisecond})
	p := r.players[0]
	p.arm(AK47)
	p.arm(Smoke)
	p.arm(Flashbang)
	r.Run(time.Second)
	before, shots := p.Stats().Corrections, p.shots()
	p.OnCorrection(func(c tickwire.Correction) { t.Errorf("corrected: %+v", c) })
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		p.in = Controls{
			Forward: 1, Right: int8(random.IntN(3) - 1), Yaw: geom.Angle(random.Float32() * 7), Pitch: geom.Angle(random.Float32() - 0.5),
			Jump: random.IntN(3) == 0, Fire: true, Trigger: !p.in.Trigger, Reload: random.IntN(20) == 0, Next: random.IntN(4) == 0,
		}
		r.steps(20)
	}
	if gear := p.server().gear; len(*shots) < 20 || gear.Flashes+gear.Smokes > 0 {
		t.Errorf("the player fired %d times, and has %+v", len(*shots), gear)
	}
	expect(t, "corrections", p.Stats().Corrections, before)
}

func TestEverySpawnIsClearAndItsOwn(t *testing.T) {
	r := newRig(t, MaxPlayers, tickwire.Conditions{})
	for i, p := range r.players {
		f := p.server()
		expect(t, "side", f.seat.Side, Terrorists+Side(i%2))
		near(t, "distance from the spawn", f.body.Pos.Dist(spawnPoint(f.seat.Side, i/2)), 0, 0.01)
	}
}

func TestNoOneJumpsFromAnEnemysHead(t *testing.T) {
	r, attacker, defender := duel(t, tickwire.Conditions{})
	attacker.server().body.Pos = defender.server().body.Pos.Add(geom.V3(0, bodyHeight+0.1, 0))
	attacker.in.Jump = true
	r.steps(second / 2)
	near(t, "the height of their feet", attacker.server().body.feet().Y, bodyHeight, 0.05)
}

func TestAPlayerWhoReconnectsAndIsSilentFallsAndStopsPlanting(t *testing.T) {
	r, attacker, _ := duel(t, tickwire.Conditions{})
	attacker.place(2, 3)
	attacker.in = Controls{Jump: true, Use: true}
	r.steps(second / 4)
	if _, err := r.Join(attacker.PlayerID()); err != nil {
		t.Fatal(err)
	}
	r.steps(4 * second)
	near(t, "the height of their feet", attacker.server().body.feet().Y, 0, 0.02)
	expect(t, "planted", r.match().Planted, false)
}
