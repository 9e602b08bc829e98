package rules

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
)

func (r *rig) expectEnd(winner Side, ending Ending) {
	r.t.Helper()
	r.steps(2)
	if m := r.match(); m.Phase != RoundEnd || m.Winner != winner || m.Ending != ending {
		r.t.Errorf("the match is %+v, want side %d to have won by %d", m, winner, ending)
	}
}

// lasts steps until the phase changes, and returns the ticks.
func (r *rig) lasts() int64 {
	start, phase := r.World().Tick(), r.match().Phase
	r.until("the next phase", 3*time.Minute, func() bool { return r.match().Phase != phase })
	return r.World().Tick() - start
}

func TestWarmUpLastsUntilBothSidesHaveAPlayer(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	first := r.players[0]
	first.die()
	r.Run(3 * time.Second)
	expect(t, "the phase alone", r.match().Phase, WarmUp)
	expect(t, "alive again", first.server().seat.Alive, true)
	r.enter()
	r.await(Freeze)
	expect(t, "the round", r.match().Round, 1)
	expect(t, "deaths", first.server().seat.Deaths, 0)
}

func TestPhasesLastAsLongAsTheyShouldAndTimeWinsForTheDefenders(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{})
	r.lasts()
	expect(t, "the round", r.lasts(), 115*second)
	expect(t, "its ending", [2]any{r.match().Winner, r.match().Ending}, [2]any{CounterTerrorists, TimeUp})
	expect(t, "the round's end", r.lasts(), 5*second)
	expect(t, "freeze time", r.lasts(), 5*second)
}

func TestWhatEachPhaseAllows(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{})
	p := r.players[0]
	try := func() (can [6]bool) {
		p.in = Controls{}
		p.arm(Glock)
		r.steps(second)
		before := *p.server().body
		p.in = Controls{Forward: 1, Jump: true, Yaw: 1, Trigger: true}
		r.steps(16)
		after := p.server()
		can[0], can[1], can[2] = after.body.Yaw != before.Yaw, after.body.Pos.Y > before.Pos.Y, after.body.Pos.X != before.Pos.X
		can[3], after.gear.Slots[pistolSlot].Loaded = after.gear.Slots[pistolSlot].Loaded < 20, 1
		p.press(func(in *Controls) { in.Reload = true })
		can[4] = p.server().body.Reloading
		p.press(func(in *Controls) { in.Next = true })
		can[5] = p.server().body.Holding != Glock
		return can
	}
	const what = "look, jump, walk, fire, reload, switch"
	expect(t, "in freeze time, "+what, try(), [6]bool{true, true})
	r.begin()
	expect(t, "in the round, "+what, try(), [6]bool{true, true, true, true, true, true})
	r.skip()
	expect(t, "at its end, "+what, try(), [6]bool{true, true, true})
}

func TestFreezeTimeEndsOnTheSameTickForAClient(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{RTT: 100 * time.Millisecond})
	p := r.players[0]
	p.in.Forward = 1
	r.Run(time.Second)
	p.OnCorrection(func(c tickwire.Correction) { t.Errorf("corrected: %+v", c) })
	r.await(Active)
	r.Run(time.Second)
	near(t, "where the player has got to", p.server().body.Pos.X, -9, 0.1)
}

func TestEliminationByDeathOrByLeaving(t *testing.T) {
	r := newRig(t, 4, tickwire.Conditions{})
	for _, side := range []Side{Terrorists, CounterTerrorists} {
		r.begin()
		r.players[side-1].die()
		r.steps(4)
		expect(t, "the phase with one left", r.match().Phase, Active)
		r.players[side+1].die()
		r.expectEnd(side.enemy(), Elimination)
		r.nextRound()
	}
	r.begin()
	r.players[1].die()
	r.players[3].Close()
	r.steps(4)
	r.expectEnd(Terrorists, Elimination)
	expect(t, "wins", r.match().Wins, [2]uint8{2, 1})

	r.players[1].Close()
	r.await(WarmUp)
	expect(t, "wins once a side is empty", r.match().Wins, [2]uint8{})
}

func TestAJoinerTakesTheSmallerSideAndWatchesUntilTheNextRound(t *testing.T) {
	r := newRig(t, 3, tickwire.Conditions{})
	r.begin()
	late := r.enter()
	r.steps(8)
	f := late.server()
	expect(t, "side", f.seat.Side, CounterTerrorists)
	expect(t, "alive", f.seat.Alive, false)
	expect(t, "watching", f.seat.Watching, r.players[1].server().entity)
	expect(t, "an enemy has their body", r.players[0].has(late), false)
	r.players[1].die()
	r.nextRound()
	expect(t, "alive in the next round", late.server().seat.Alive, true)
	expect(t, "their gear", late.server().gear.Slots, [4]Slot{{Item: Knife}, {Item: USP, Loaded: 12, Reserve: 48}})
}

func TestSurvivorsKeepTheirGearAndTheDeadLoseIt(t *testing.T) {
	r := newRig(t, 4, tickwire.Conditions{})
	r.begin()
	survivor, casualty := r.players[1], r.players[3]
	for _, p := range []*puppet{survivor, casualty} {
		p.arm(Smoke)
		p.arm(M4A1)
		p.click()
		p.place(0, 16)
		seat := p.server().seat
		seat.Health, seat.Armour, seat.Kit = 7, 40, true
	}
	casualty.die()
	r.skip()
	r.nextRound()
	kept, lost := survivor.server(), casualty.server()
	expect(t, "kept", [5]any{kept.seat.Health, kept.seat.Armour, kept.seat.Kit, kept.gear.Smokes, kept.gear.Slots[primarySlot].Loaded},
		[5]any{uint8(100), uint8(40), true, uint8(1), uint8(29)})
	expect(t, "lost", [5]any{lost.seat.Health, lost.seat.Armour, lost.seat.Kit, lost.gear.Smokes, lost.body.Holding},
		[5]any{uint8(100), uint8(0), false, uint8(0), Knife})
	expect(t, "slots", lost.gear.Slots, starterGear(CounterTerrorists).Slots)
	near(t, "the survivor's place", kept.body.Pos.X, 12, 0.01)
}

func TestAMatchEndsAtThirteenWinsOrAfterTwentyFourRounds(t *testing.T) {
	for wins, winner := range map[[2]uint8]Side{{13, 0}: Terrorists, {11, 13}: CounterTerrorists, {12, 12}: 0} {
		r := newRig(t, 2, tickwire.Conditions{})
		for round := uint8(0); r.match().Phase == Freeze; round++ {
			r.begin()
			if round < wins[0] {
				r.players[1].die()
			} else {
				r.players[0].die()
			}
			r.await(RoundEnd)
			r.skip()
			r.steps(2)
		}
		m := r.match()
		expect(t, "the end", [3]any{m.Phase, m.Wins, m.Winner}, [3]any{MatchEnd, wins, winner})
		r.skip()
		r.await(Freeze)
		expect(t, "the next match", [2]any{r.match().Round, r.players[0].server().seat.Money}, [2]any{uint8(1), uint16(800)})
	}
}

func TestTheDeadWatchTeamMatesAndEnemiesOnlyWhenNoneIsLeft(t *testing.T) {
	r := newRig(t, 6, tickwire.Conditions{})
	r.begin()
	dead, body := r.players[2], func(i int) tickwire.Entity { return r.players[i].server().entity }
	expect(t, "the living ask", ask(dead, r.Watching, Watch{}), errAlive.Error())
	dead.die()
	r.steps(8)
	expect(t, "at first", dead.server().seat.Watching, body(2))
	r.steps(deathView)
	expect(t, "then", dead.server().seat.Watching, body(4))
	ask(dead, r.Watching, Watch{})
	expect(t, "the next", dead.server().seat.Watching, body(0))

	r.players[0].place(-4, 16)
	r.players[1].place(4, 16)
	r.steps(8)
	expect(t, "has whom the watched sees, and no other", [2]bool{dead.has(r.players[1]), dead.has(r.players[3])}, [2]bool{true, false})

	r.Match.Edit(r.World()).Planted = true
	r.players[0].die()
	r.players[4].die()
	r.steps(8)
	expect(t, "with no one to tell", dead.server().seat.Watching, body(1))
}

func TestNames(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{})
	for name, why := range map[string]error{"": errBadName, "a\x1b[2J": errBadName, "a\u202eb": errBadName, "viper": errNameTaken} {
		expect(t, name, ask(r.players[0], r.Renaming, Rename{name}), why.Error())
		r.Run(4 * time.Second)
	}
	expect(t, "a good name", ask(r.players[0], r.Renaming, Rename{" Zoë  <b> "}), "")
	expect(t, "as kept", r.players[0].server().seat.Name, "Zoë <b>")
}

func TestAPlayerWhomTheInspectorTakesApartJoinsAfresh(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{})
	r.World().Despawn(r.players[0].server().body.Seat)
	r.World().Despawn(r.players[1].server().entity)
	r.steps(8)
	expect(t, "seats and bodies", [2]int{r.Seats.Len(r.World()), r.Bodies.Len(r.World())}, [2]int{2, 2})
	expect(t, "alive", r.players[0].server().seat.Alive && r.players[1].server().seat.Alive, true)
}

func TestAJoinerTakesOverTheBotWhoseSeatTheyGet(t *testing.T) {
	r := newRig(t, MaxPlayers-1, tickwire.Conditions{})
	bot := r.enterAs("bot:1")
	r.begin()
	for i := 1; i < MaxPlayers-1; i += 2 {
		r.players[i].die()
	}
	bot.place(4, 16)
	bot.arm(AWP)
	body := bot.server().entity
	p := r.enter()
	p.in.Forward = 1
	r.steps(second / 2)
	f := p.server()
	expect(t, "the phase", r.match().Phase, Active)
	expect(t, "body, weapon and whether a bot", [3]any{f.entity, f.body.Holding, f.seat.Bot}, [3]any{body, AWP, false})
	near(t, "where they have walked to", f.body.Pos.X, 6, 0.3)
	seat, _ := r.Seats.Get(p.World(), f.body.Seat)
	expect(t, "the money that they are shown", seat.Money, 800)
}

func TestAKickedBotThatNoOneReplacesIsGone(t *testing.T) {
	r := newRig(t, 3, tickwire.Conditions{})
	bot := r.enterAs("bot:1")
	bot.server().player.Kick("")
	r.steps(4)
	expect(t, "seats and bodies", [2]int{r.Seats.Len(r.World()), r.Bodies.Len(r.World())}, [2]int{3, 3})
}

func TestPlayersLeftOnOneSideAreSplitForANewMatch(t *testing.T) {
	r := newRig(t, 3, tickwire.Conditions{})
	r.players[1].Close()
	r.await(WarmUp)
	r.await(Freeze)
	f := r.players[2].server()
	expect(t, "side and pistol", [2]any{f.body.Side, f.gear.Slots[pistolSlot].Item}, [2]any{CounterTerrorists, USP})
	expect(t, "their old team-mate has them", r.players[0].has(r.players[2]), false)
}
