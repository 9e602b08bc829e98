package rules

import (
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

func (p *puppet) shots() *[]tickwire.Act[Shot] {
	acts := new([]tickwire.Act[Shot])
	p.rig.Shots.OnClient(p.Client.Client, func(act tickwire.Act[Shot]) {
		if act.Stage == tickwire.Confirmed {
			*acts = append(*acts, act)
		}
	})
	return acts
}

func TestEachWeaponsDamageHitsToKillAndReward(t *testing.T) {
	for _, c := range []struct {
		weapon                Item
		damage, throughArmour uint8
		bare, armoured        int
		reward                uint16
	}{
		{Knife, 50, 50, 2, 2, 1500}, {Glock, 25, 12, 4, 8, 300}, {USP, 34, 17, 3, 6, 300},
		{AK47, 36, 28, 3, 4, 300}, {M4A1, 33, 24, 4, 5, 300}, {AWP, 100, 100, 1, 1, 50},
	} {
		t.Run(c.weapon.Spec().Name, func(t *testing.T) {
			r := newRig(t, 6, tickwire.Conditions{})
			r.begin()
			shooter := r.players[0]
			shooter.place(-4, 16)
			shooter.arm(c.weapon)
			for armour, victim := range map[uint8]*puppet{0: r.players[1], 100: r.players[3]} {
				victim.place(-2, 16)
				victim.server().seat.Armour = armour
				r.steps(16)
				money, hits, first := shooter.server().seat.Money, 0, uint8(0)
				for ; victim.server().seat.Alive && hits < 20; hits++ {
					if shooter.click(); hits == 0 {
						first = fullHealth - victim.server().seat.Health
					}
					r.steps(int(c.weapon.Spec().Interval))
				}
				expect(t, "the first hit", first, map[uint8]uint8{0: c.damage, 100: c.throughArmour}[armour])
				expect(t, "hits to kill", hits, map[uint8]int{0: c.bare, 100: c.armoured}[armour])
				expect(t, "the reward", shooter.server().seat.Money-money, c.reward)
			}
		})
	}
}

func TestArmourAbsorbsNoMoreThanIsLeft(t *testing.T) {
	_, attacker, defender := duel(t, tickwire.Conditions{})
	attacker.arm(Glock)
	defender.server().seat.Armour = 5
	attacker.click()
	expect(t, "health", defender.server().seat.Health, 80)
	expect(t, "armour", defender.server().seat.Armour, 0)
}

func TestRiflesFireWhileHeldAndTheRestOnlyWhenPressed(t *testing.T) {
	for weapon, gap := range map[Item]int64{Knife: 26, Glock: 10, USP: 11, AK47: 7, M4A1: 6, AWP: 96} {
		r := newRig(t, 1, tickwire.Conditions{})
		p := r.players[0]
		shots := p.shots()
		p.arm(weapon)
		p.in.Fire, p.in.Trigger = true, true
		r.steps(110)
		if rifle := weapon == AK47 || weapon == M4A1; !rifle {
			expect(t, "shots from one press", len(*shots), 1)
			r.steps(100)
			*shots = nil
			for range 2 * gap { // a press in every other tick
				p.in.Trigger = !p.in.Trigger
				r.Step()
			}
			r.steps(8)
			gap += gap % 2
		}
		expect(t, weapon.Spec().Name+"'s ticks between shots", (*shots)[1].Tick-(*shots)[0].Tick, gap)
	}
}

func TestTheKnifeReachesTwoMetres(t *testing.T) {
	r, attacker, defender := duel(t, tickwire.Conditions{})
	for x, health := range map[float32]uint8{-1.4: 100, -1.6: 50} {
		defender.server().seat.Health = 100
		defender.place(x, 16)
		attacker.in.Pitch = -0.11 // at the capsule's shoulder
		r.steps(32)
		attacker.click()
		expect(t, "health", defender.server().seat.Health, health)
	}
}

func TestARayStopsAtAWallOrATeamMateAndHurtsNeither(t *testing.T) {
	r := newRig(t, 3, tickwire.Conditions{})
	r.begin()
	shooter, enemy, mate := r.players[0], r.players[1], r.players[2]
	shooter.arm(AWP)
	shooter.click() // from spawn to spawn
	shooter.place(-4, 16)
	mate.place(0, 16)
	enemy.place(4, 16)
	r.steps(100)
	shooter.click()
	expect(t, "the team-mate's health", mate.server().seat.Health, 100)
	expect(t, "the enemy's health", enemy.server().seat.Health, 100)
	mate.place(-4.2, 16) // around the shooter
	r.steps(100)
	shooter.click()
	expect(t, "the enemy lives with nothing between", enemy.server().seat.Alive, false)
}

func TestAFirstShotIsTrueAndRecoilDecaysAndClears(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	p := r.players[0]
	shots := p.shots()
	p.arm(AK47)
	p.in.Fire = true
	r.steps(30)
	for i, shot := range (*shots)[:4] {
		near(t, "degrees up", float32(shot.Value.Pitch)*180/3.14159, float32(i)*(2.5-10*7.0/64), 0.1)
	}
	p.in.Fire = false
	r.steps(4)
	before := p.server().gear.Recoil
	r.steps(16)
	expect(t, "a quarter second's decay", before-p.server().gear.Recoil, 2.5*degree)
	p.press(func(in *Controls) { in.Draw[knifeSlot] = true })
	expect(t, "recoil after switching", p.server().gear.Recoil, 0)
}

func TestReloading(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	p := r.players[0]
	reload := func(in *Controls) { in.Reload = true }
	slot := func() Slot { f := p.server(); return f.gear.Slots[f.gear.Drawn] }
	for weapon, want := range map[Item][3]int{Glock: {20, 120, 141}, USP: {12, 48, 173}, AK47: {30, 90, 160}, M4A1: {30, 90, 199}, AWP: {10, 30, 237}} {
		p.arm(weapon)
		p.press(reload)
		expect(t, "reloading with no room", p.server().body.Reloading, false)
		p.click()
		p.in.Reload = true
		r.until("the reload", time.Second, func() bool { return p.server().body.Reloading })
		start := r.World().Tick()
		p.in.Reload = false
		r.steps(100)
		p.click()
		expect(t, "rounds while reloading", int(slot().Loaded), want[0]-1)
		r.until("its end", 4*time.Second, func() bool { return !p.server().body.Reloading })
		expect(t, "rounds, reserve and ticks", [3]int{int(slot().Loaded), int(slot().Reserve) + 1, int(r.World().Tick() - start)}, want)
	}

	p.arm(AK47)
	p.server().gear.Slots[primarySlot] = Slot{Item: AK47, Reserve: 4}
	p.click()
	expect(t, "an empty gun reloads by itself", p.server().body.Reloading, false)
	p.press(reload)
	p.press(func(in *Controls) { in.Draw[knifeSlot] = true })
	p.press(func(in *Controls) { in.Draw[primarySlot] = true })
	r.steps(200)
	expect(t, "after a switch has cancelled it", slot(), Slot{Item: AK47, Reserve: 4})
	p.press(reload)
	r.steps(200)
	p.press(reload)
	expect(t, "with the last of the reserve", slot(), Slot{Item: AK47, Loaded: 4})
	expect(t, "reloading with no reserve", p.server().body.Reloading, false)
}

func TestSwitchingIsInstantAndEachSlotCoolsByItself(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	p := r.players[0]
	var held []Item
	for _, back := range []bool{false, false, true, true} {
		p.press(func(in *Controls) { in.Next, in.Previous = !back, back })
		held = append(held, p.server().body.Holding)
	}
	if want := []Item{Glock, Knife, Glock, Knife}; !slices.Equal(held, want) {
		t.Errorf("the wheel gave %v, want %v", held, want)
	}
	shots := p.shots()
	p.arm(AWP)
	p.click()
	p.press(func(in *Controls) { in.Draw[pistolSlot], in.Trigger = true, true })
	p.press(func(in *Controls) { in.Draw[primarySlot], in.Trigger = true, true })
	r.steps(8)
	expect(t, "shots", len(*shots), 2)
	expect(t, "the second", (*shots)[1].Value.Item, Glock)
}

func TestTwoWhoFireInOneTickBothDie(t *testing.T) {
	r, attacker, defender := duel(t, tickwire.Conditions{})
	attacker.arm(AWP)
	defender.arm(AWP)
	attacker.in.Trigger, defender.in.Trigger = true, true
	r.await(RoundEnd)
	expect(t, "alive", [2]bool{attacker.server().seat.Alive, defender.server().seat.Alive}, [2]bool{})
}

func TestAShotAtWhatIsDrawnHitsARunnerAndIsPredicted(t *testing.T) {
	r, attacker, defender := duel(t, tickwire.Conditions{RTT: 200 * time.Millisecond, Loss: 0.02})
	attacker.place(6, 19.5)
	defender.place(5.5, 10)
	attacker.arm(Glock)
	var hurts []Hurt
	r.Hurts.OnClient(defender.Client.Client, 0, func(m *tickwire.Message[Hurt]) { hurts = append(hurts, m.Value) })
	var stages []tickwire.Stage
	r.Shots.OnClient(attacker.Client.Client, func(act tickwire.Act[Shot]) {
		if act.Value.Hit {
			stages = append(stages, act.Stage)
		}
	})
	attacker.place(-12, 16)
	defender.place(5, 20.4)
	defender.in.Yaw = -3.14159 / 2
	r.Run(time.Second)
	defender.in.Forward = 1 // across the line of fire
	var drawn Body
	r.until("the runner", 2*time.Second, func() (ok bool) {
		drawn, ok = r.Bodies.At(attacker.View(), defender.server().entity)
		return ok && drawn.Pos.Z < 16.3
	})
	if behind := drawn.Pos.Z - defender.server().body.Pos.Z; behind < bodyRadius {
		t.Fatalf("the runner is drawn only %v behind, so this would hit anyway", behind)
	}
	attacker.aimAt(drawn.Pos.Add(geom.V3(0, 0.4, 0)))
	attacker.click()
	r.Run(time.Second)
	if !slices.Equal(stages, []tickwire.Stage{tickwire.Begun, tickwire.Confirmed}) || len(hurts) != 1 {
		t.Fatalf("the shooter heard %v of a hit, and the runner %v", stages, hurts)
	}
	expect(t, "damage", hurts[0].Damage, 25)
	near(t, "the bearing's cosine", hurts[0].Bearing.Dir().X, -1, 0.05)
}
