package rules

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
)

// planted returns a round of four in the tick after the bomb was planted at (2, 3).
func planted(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, 4, tickwire.Conditions{})
	r.begin()
	r.players[0].place(2, 3)
	r.players[0].in.Use = true
	r.until("the plant", 4*time.Second, func() bool { return r.match().Planted })
	r.players[0].place(-12, 0)
	return r
}

// works has the player hold Use, and returns the ticks until the work stops.
func (p *puppet) works() int64 {
	r := p.rig
	r.t.Helper()
	p.in.Use = true
	r.until("the work", time.Second, func() bool { return p.server().body.Working })
	start := r.World().Tick()
	r.until("its end", 11*time.Second, func() bool { return !p.server().body.Working })
	return r.World().Tick() - start
}

func TestTheTerroristsTakeTurnsToCarryTheBomb(t *testing.T) {
	r := newRig(t, 4, tickwire.Conditions{})
	for round := range 3 {
		for i, p := range r.players {
			expect(t, "has the bomb", p.server().body.HasBomb, i == round%2*2)
		}
		r.begin()
		r.skip()
		r.nextRound()
	}
}

func TestTheBombDropsOnDeathOrLeavingAndATerroristPicksItUp(t *testing.T) {
	r := newRig(t, 6, tickwire.Conditions{})
	r.begin()
	carrier, enemy, mate, last := r.players[0], r.players[1], r.players[2], r.players[4]
	carrier.place(0, 16)
	carrier.die()
	mate.place(-2.1, 16)
	r.steps(8)
	expect(t, "bombs that the two sides have", [2]int{r.Bombs.Len(last.World()), r.Bombs.Len(enemy.World())}, [2]int{1, 0})
	enemy.place(1, 16)
	r.steps(8)
	expect(t, "bombs for an enemy who sees it", r.Bombs.Len(enemy.World()), 1)
	mate.place(-1.9, 16)
	r.steps(2)
	expect(t, "picked up", mate.server().body.HasBomb, true)
	expect(t, "bombs", r.Bombs.Len(r.World()), 0)
	last.place(-3, 16)
	mate.Close()
	r.steps(8)
	expect(t, "picked up from a leaver", last.server().body.HasBomb, true)
}

func TestPlanting(t *testing.T) {
	r := newRig(t, 4, tickwire.Conditions{})
	carrier, mate := r.players[0], r.players[2]
	idle := func(why string, p *puppet) {
		t.Helper()
		r.steps(8)
		expect(t, why, p.server().seat.Work, Span{})
	}
	carrier.in.Use, mate.in.Use = true, true
	carrier.place(2, -3)
	mate.place(2, 3)
	idle("in freeze time", carrier)
	r.begin()
	idle("without the bomb", mate)
	r.steps(2 * second)
	carrier.place(0, -3)
	idle("outside the site", carrier)
	carrier.place(2, -3)
	r.steps(2 * second)
	carrier.in.Use = false
	idle("after letting go", carrier)
	expect(t, "ticks to plant", carrier.works(), 3*second)
	r.steps(4)
	for i, p := range r.players {
		expect(t, "money", p.server().seat.Money, 800+300*uint16(1-i%2))
		expect(t, "bombs that they have", r.Bombs.Len(p.World()), 1)
	}
}

func TestAPlanterWhoDiesLosesTheWork(t *testing.T) {
	r := newRig(t, 4, tickwire.Conditions{})
	r.begin()
	r.players[0].place(2, 3)
	r.players[0].in.Use = true
	r.steps(2 * second)
	r.players[0].die()
	r.steps(2 * second)
	expect(t, "planted", r.match().Planted, false)
}

func TestTheBombExplodesAfterFortySecondsWithNoTerroristLeftAndHurtsNobody(t *testing.T) {
	r := planted(t)
	r.players[0].die()
	r.players[2].die()
	r.players[1].place(2.5, 3)
	expect(t, "the fuse", r.lasts(), 40*second)
	r.expectEnd(Terrorists, Explosion)
	expect(t, "health beside it", r.players[1].server().seat.Health, 100)
}

func TestTheRoundRunsOnForTheBombAndKillsStillCount(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{}, func(s *Settings) { s.Round = 4 * time.Second })
	r.begin()
	attacker, defender := r.players[0], r.players[1]
	attacker.place(2, 3)
	attacker.works()
	r.Run(3 * time.Second)
	defender.place(7, 3.5)
	attacker.arm(AWP)
	attacker.aimAt(defender.server().body.Pos)
	attacker.click()
	r.expectEnd(Terrorists, Elimination)
	expect(t, "money", attacker.server().seat.Money, 800+300+50+3250)
}

func TestDefusingTakesTenSecondsOrFiveWithAKitAndPaysNothingExtra(t *testing.T) {
	for kit, want := range map[bool]int64{false: 10 * second, true: 5 * second} {
		r := planted(t)
		p := r.players[1]
		p.place(3, 3)
		p.server().seat.Kit = kit
		expect(t, "ticks", p.works(), want)
		r.expectEnd(CounterTerrorists, Defusal)
		expect(t, "money", p.server().seat.Money, 800+3250)
	}
}

func TestWhoMayDefuseAndFromHowFar(t *testing.T) {
	r := planted(t)
	first, other := r.players[1], r.players[3]
	working := func(why string, p *puppet, want bool) {
		t.Helper()
		r.steps(8)
		expect(t, why, p.server().body.Working, want)
	}
	r.players[0].place(2, 4)
	working("a terrorist", r.players[0], false)
	first.in.Use, other.in.Use = true, true
	first.place(4.1, 3)
	working("from 2.1 m", first, false)
	first.place(3.9, 3)
	working("from 1.9 m", first, true)
	first.place(4.4, 3)
	other.place(2, 2)
	working("going on at 2.4 m", first, true)
	working("a second defuser", other, false)
	r.steps(8 * second)
	first.place(4.6, 3)
	working("at 2.6 m", first, false)
	r.steps(8 * second)
	other.in.Use = false
	working("after letting go", other, false)
	other.in.Use = true
	r.steps(8 * second)
	other.die()
	r.steps(3 * second)
	expect(t, "the phase after three broken tries", r.match().Phase, Active)
}

func TestTheBombWinsATieWithItsDefuser(t *testing.T) {
	for late, want := range map[int64]Ending{0: Explosion, 1: Defusal} {
		r := planted(t)
		p := r.players[1]
		p.place(3, 3)
		p.in.Use = true
		r.steps(8)
		r.Match.Edit(r.World()).Ends = p.server().seat.Work.Until + late
		r.await(RoundEnd)
		expect(t, "the ending", r.match().Ending, want)
	}
}
