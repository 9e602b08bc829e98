package rtype

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// send has a player send so many key messages in each of some ticks.
func (r *rig) send(player int, each Totals, ticks int) {
	c := r.players[player].Client
	in := r.Controls.Get(c)
	for range ticks {
		in.Totals = in.Totals.since(Totals{}.since(each))
		r.Controls.Set(c, in)
		r.Step()
	}
	in.Move = geom.Vec2{}
	r.Controls.Set(c, in)
	r.steps(6)
}

func TestAKeyMessageIsOneStep(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	r.send(0, Totals{Right: 2, Left: 1, Down: 1}, 12)
	r.near("x", r.body(r.ship(0)).Pos.X, 192+50, 0.01)
	r.near("y", r.body(r.ship(0)).Pos.Y, 270+50, 0.01)
}

func TestTotalsFromBeforeTheMatchMoveNothing(t *testing.T) {
	r := gather(t, Options{}, 1)
	r.Controls.Set(r.players[0].Client, Controls{Totals: Totals{Right: 100, Fire: 9}})
	r.start(Classic)
	r.steps(4)
	equal(t, "the place", r.body(r.ship(0)).Pos, geom.V2(192, 270))
	equal(t, "the shots", len(r.heard(Missile)), 0)
}

func TestFloodingGainsOnlyTheBurst(t *testing.T) {
	r := calm(t, Options{}, Classic, 3)
	r.hold(0, Controls{Move: geom.V2(1, 0), Fire: true}, second)
	r.send(1, Totals{Right: 30, Fire: 30}, second)
	r.Controls.Set(r.players[2].Client, Controls{Move: geom.V2(1, 0)})
	r.send(2, Totals{Right: 30}, second)

	// A client's clock may gain or lose a tick in a second.
	const step = shipSpeed / float32(keyRate)
	const held, slack = 192 + second*keysPerTick*step, keysPerTick*step + 0.01
	r.near("a held key's second", r.body(r.ship(0)).Pos.X, held, slack)
	r.near("a flood's second", r.body(r.ship(1)).Pos.X, held+burst*step, slack)
	r.near("a second of both", r.body(r.ship(2)).Pos.X, held+burst*step, slack)
	beams := r.heard(Beam)
	equal(t, "the beams", len(beams), 2)
	if beams[1].Strength > 2 {
		t.Errorf("a second's flood charged %d", beams[1].Strength)
	}
}

func TestTheOriginalHasNoLimitOnInput(t *testing.T) {
	r := calm(t, original, Classic, 1)
	r.send(0, Totals{Right: 30}, 4)
	r.near("x", r.body(r.ship(0)).Pos.X, 192+500, 0.01)
}

func TestWallsHoldAShipIn(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	r.hold(0, Controls{Move: geom.V2(-1, -1)}, second)
	equal(t, "the top left", r.body(r.ship(0)).Pos, geom.V2(1, 55))
	r.hold(0, Controls{Move: geom.V2(1, 1)}, 2*second)
	equal(t, "the bottom right", r.body(r.ship(0)).Pos, geom.V2(926, 471))
}

func TestOnlyTheOriginalLetsTheRightSideFlyOut(t *testing.T) {
	for _, options := range []Options{{}, original} {
		r := play(t, options, PvP, 2)
		r.hold(1, Controls{Move: geom.V2(1, 0)}, second)
		equal(t, "being alive", r.w.Alive(r.ship(1)), !options.Original)
	}
}

func TestAShotIsAsStrongAsItsCharge(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	for _, c := range []struct {
		ticks    int
		kind     Kind
		strength uint8
	}{{1, Missile, 0}, {15, Missile, 0}, {17, Beam, 1}, {70, Beam, 2}, {4 * second, Beam, 5}} {
		r.spawns = nil
		r.hold(0, Controls{Fire: true}, c.ticks)
		if len(r.spawns) != 1 || r.spawns[0].Kind != c.kind || r.spawns[0].Strength != c.strength {
			t.Errorf("%d ticks fired %+v", c.ticks, r.spawns)
		}
	}
}

func TestOneFireMessageOnlyOpensACharge(t *testing.T) {
	r := calm(t, Options{}, Classic, 1)
	r.send(0, Totals{Fire: 1}, 1)
	equal(t, "the shots after one", len(r.spawns), 0)
	r.Controls.Set(r.players[0].Client, Controls{Totals: Totals{Fire: 1}, Hold: true})
	r.send(0, Totals{Fire: 1}, 1)
	equal(t, "the shots while it is held", len(r.spawns), 0)
	r.hold(0, Controls{Totals: Totals{Fire: 2}}, 1)
	equal(t, "the shots", len(r.spawns), 1)
}

func TestOfShotsInOneTickTheNewestChargeGoesFirst(t *testing.T) {
	r := calm(t, original, FriendlyFire, 3)
	for _, player := range []int{1, 2, 0} {
		r.Controls.Set(r.players[player].Client, Controls{Fire: true})
		r.steps(3)
	}
	for _, c := range r.players {
		r.Controls.Set(c.Client, Controls{})
	}
	r.steps(6)
	equal(t, "the order", [...]Team{r.spawns[0].Team, r.spawns[1].Team, r.spawns[2].Team}, [...]Team{0, 2, 1})
}

func TestABeamHurtsByItsStrengthButInTheOriginal(t *testing.T) {
	for options, left := range map[Options]uint8{{}: 10, original: 19} {
		r := calm(t, options, Classic, 1)
		r.shield()
		r.hold(0, Controls{Fire: true}, 3*second)
		scant := r.bring(Scant, 500, 250)
		r.things.Edit(r.w, scant).Timer = 100
		r.steps(second)
		equal(t, "the health", r.body(scant).Health, left)
	}
}

func TestTheShipAndItsShotsArePredictedExactly(t *testing.T) {
	r := gather(t, Options{}, 2)
	r.must(r.SetConditions(tickwire.Conditions{RTT: 200 * time.Millisecond}))
	r.Run(3 * time.Second)
	r.start(PvP)
	c := r.players[0]
	before := c.Stats().Corrections

	r.hold(0, Controls{Move: geom.V2(1, 0), Fire: true}, 1)
	seen, _ := r.Bodies.Get(c.World(), c.Controlled())
	if seen.Pos.X <= r.body(r.ship(0)).Pos.X || r.Bodies.Len(c.World()) != 3 || r.Bodies.Len(r.w) != 2 {
		t.Errorf("the client is not ahead: it has %d bodies, and its ship at %v", r.Bodies.Len(c.World()), seen.Pos)
	}
	for _, move := range []geom.Vec2{{X: -1, Y: -0.4}, {X: 0.3, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: -1}} {
		r.hold(0, Controls{Move: move, Fire: true}, second)
	}
	r.Run(2 * time.Second)
	equal(t, "the shots", len(r.spawns), 5)
	equal(t, "the corrections", c.Stats().Corrections, before)
}
