package rtype

import (
	"math"
	"testing"

	"github.com/tickwire/tickwire/geom"
)

func TestWaversCrossTheFieldAndScoreAsTheyLeave(t *testing.T) {
	for kind, bullets := range map[Kind]int{PataPata: 0, Bug: 8} {
		r := calm(t, Options{}, Classic, 1)
		r.shield()
		r.put(r.ship(0), 1, 55)
		e := r.bring(kind, entry, 270)
		top, bottom, steps := float32(270), float32(270), 0
		for ; r.w.Alive(e); steps++ {
			y := r.body(e).Pos.Y
			top, bottom = min(top, y), max(bottom, y)
			r.Step()
		}
		r.near("the swing", bottom-top, 112.5, 0.5)
		equal(t, "the steps", steps, 681)
		equal(t, "the score", r.match().Score, 1)
		equal(t, "the bullets", len(r.heard(Bullet)), bullets)
	}
}

func TestABlasterFallsScrollsAndShootsAtTheShip(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	e := r.bring(Blaster, 592, 470)
	r.put(r.ship(0), 192, 170)
	r.steps(125)
	r.near("x", r.body(e).Pos.X, 392, 0.01)
	r.near("y", r.body(e).Pos.Y, 471, 2)
	bullets := r.heard(Bullet)
	equal(t, "the bullets", len(bullets), 2)
	r.near("the first's vx", bullets[0].Vel.X, -80, 0.2)
	r.near("its vy", bullets[0].Vel.Y, -60, 0.2)
}

func TestABinkLandsAndShootsOnlyFromNearby(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	e := r.bring(Bink, entry, 240)
	r.steps(second)
	r.near("y", r.body(e).Pos.Y, 453, 2)
	equal(t, "its walk", r.body(e).Vel.X, -mobSpeed)
	r.await("a bullet", func() bool { return len(r.spawns) > 0 })
	r.near("the range", r.spawns[0].Pos.Dist(geom.V2(192, 270)), binkRange-10, 10)
	equal(t, "its walk then", r.body(e).Vel.X, 0)
}

func TestAScantLinesUpAndFiresBeams(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	r.bring(Scant, entry, 100)
	r.await("the ship's end", func() bool { return r.match().Outcome == Lost })
	beam := r.heard(Beam)[0]
	r.near("y", beam.Pos.Y, 270, 10)
	equal(t, "the velocity", beam.Vel, geom.V2(-shotSpeed, 0))
	equal(t, "the strength", beam.Strength, 5)
}

func TestACancerHuntsTheNearestShipButInTheOriginalTheFirst(t *testing.T) {
	for options, victim := range map[Options]int{{}: 1, original: 0} {
		r := calm(t, options, Classic, 2)
		e := r.bring(Cancer, 500, 400)
		r.await("the ramming", func() bool { return !r.w.Alive(e) })
		equal(t, "the victim's life", r.w.Alive(r.ship(victim)), false)
		equal(t, "the other's", r.w.Alive(r.ship(1-victim)), true)
	}
}

func TestAMobWhoseTargetDiesTakesAnotherButInTheOriginal(t *testing.T) {
	for _, options := range []Options{{}, original} {
		r := calm(t, options, Classic, 2)
		r.bring(Cancer, 600, 180)
		r.steps(2)
		r.w.Despawn(r.ship(0))
		r.steps(8 * second)
		equal(t, "the other's life", r.w.Alive(r.ship(1)), options.Original)
	}
}

func TestTheBossEntersUnhurtAndThenUsesTwoGuns(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	r.shield()
	e := r.bring(Boss, entry, 200)
	r.hold(0, Controls{Fire: true}, 1)
	r.steps(170)
	equal(t, "the boss", [...]any{r.body(e).Health, r.body(e).Shielded, len(r.spawns)}, [...]any{uint8(50), true, 1})
	r.hold(0, Controls{Fire: true}, 1)
	r.steps(6*second - 10)
	equal(t, "x", r.body(e).Pos.X, 815)
	equal(t, "the health", r.body(e).Health, 49)
	equal(t, "the bullets", len(r.heard(Bullet)), 12)
	equal(t, "the beams", len(r.heard(Beam)), 2)
	equal(t, "the muzzle", r.heard(Beam)[0].Pos, geom.V2(892.5, 302.5))
}

func TestABulletFromOnTopOfItsTargetStillFlies(t *testing.T) {
	f := &field{Match: &Match{}}
	f.shootBullet(&thing{})
	if v := f.things[0].Vel; math.IsNaN(float64(v.X)) || v.Len() != bulletSpeed {
		t.Errorf("its velocity is %v", v)
	}
}

func TestThePodFollowsFiresAndSoaksUpShots(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	pod := r.bring(Pod, 300, 270)
	r.await("the pod", func() bool { return r.body(pod).Team == Ally })
	r.hold(0, Controls{Move: geom.V2(0, 1)}, 10)
	r.steps(2 * second)
	r.near("its height", r.body(r.ship(0)).Pos.Y-r.body(pod).Pos.Y, podHeight, 6)
	equal(t, "its shots", len(r.heard(Missile)), 3)

	at := r.body(pod).Pos
	shot := newThing(Body{Kind: Bullet, Team: Enemy, Pos: at.Add(geom.V2(-20, 0)), Vel: geom.V2(100, 0)}, false)
	shot.ID = 1000
	e := r.w.Spawn(r.Bodies.With(shot.Body), r.things.With(shot))
	r.steps(12)
	equal(t, "the lives", [...]bool{r.w.Alive(e), r.w.Alive(pod)}, [...]bool{false, true})
}

func TestADroppedPodGoesToWhoeverTakesIt(t *testing.T) {
	for _, drop := range []Controls{{Drop: true}, {Totals: Totals{Drop: 1}}} {
		r := calm(t, Options{}, FriendlyFire, 2)
		pod := r.bring(Pod, 230, 180)
		r.await("the pod", func() bool { return r.body(pod).Team == 0 })
		r.hold(1, drop, 1)
		equal(t, "the team after another's key", r.body(pod).Team, 0)
		r.hold(0, drop, 1)
		equal(t, "the team", r.body(pod).Team, Neutral)
		r.steps(second / 2)
		at := r.body(pod).Pos
		if at.X < 280 {
			t.Errorf("it was not thrown, and is at %v", at)
		}
		r.put(r.ship(1), at.X-40, at.Y)
		r.await("the other to take it", func() bool { return r.body(pod).Team == 1 })
		r.w.Despawn(r.ship(1))
		r.Step()
		equal(t, "the team once that has died", r.body(pod).Team, Neutral)
	}
}

func TestTheOriginalCannotDropThePod(t *testing.T) {
	r := calm(t, original, Classic, 1)
	pod := r.bring(Pod, 230, 270)
	r.await("the pod", func() bool { return r.body(pod).Team == Ally })
	r.hold(0, Controls{Drop: true}, 1)
	equal(t, "the team", r.body(pod).Team, Ally)
}
