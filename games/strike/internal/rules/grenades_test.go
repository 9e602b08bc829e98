package rules

import (
	"maps"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// flight throws a grenade, and returns it as the server had it after each tick.
func (p *puppet) flight(item Item) (path []Grenade) {
	r := p.rig
	p.arm(item)
	p.in.Trigger = true
	r.until("the end of the flight", 4*time.Second, func() bool {
		for _, grenade := range r.Grenades.All(r.World()) {
			path = append(path, grenade)
		}
		return len(path) > 0 && r.Grenades.Len(r.World()) == 0
	})
	p.in.Trigger = false
	return path
}

func TestAGrenadesThrowFallFuseAndBounces(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	p := r.players[0]
	p.place(-17, 16)
	path := p.flight(Smoke)
	expect(t, "a smoke's fuse", len(path), 2*second)
	near(t, "its speed ahead", path[0].Vel.X, 20, 0.01)
	near(t, "its speed up", path[0].Vel.Y, 5-15.0/second, 0.01)
	near(t, "its fall in half a second", path[0].Vel.Y-path[second/2].Vel.Y, 7.5, 0.02)
	for i := range path {
		if before, after := path[i], path[i+1]; after.Vel.Y > before.Vel.Y {
			near(t, "its height at the bounce", after.Pos.Y, 0.1, 0.02)
			near(t, "the share kept ahead", after.Vel.X/before.Vel.X, 0.4, 0.01)
			near(t, "the share kept upwards", after.Vel.Y/before.Vel.Y, -0.4, 0.02)
			break
		}
	}

	p.place(-12, 0) // facing a wall
	path = p.flight(Flashbang)
	expect(t, "a flashbang's fuse", len(path), 1.5*second)
	near(t, "its speed off the wall", path[second/4].Vel.X, -8, 0.01)
}

func TestAGrenadeIsTheSameForAllAndOutlivesItsThrower(t *testing.T) {
	r, attacker, defender := duel(t, badNetwork)
	attacker.in.Pitch = 1
	attacker.arm(Smoke)
	attacker.in.Trigger = true
	r.steps(2)
	expect(t, "grenades for the thrower and the server", [2]int{r.Grenades.Len(attacker.World()), r.Grenades.Len(r.World())}, [2]int{1, 0})
	predicted, truth := map[int64]geom.Vec3{}, map[int64]geom.Vec3{}
	for range second {
		r.Step()
		for e, grenade := range r.Grenades.All(r.World()) {
			truth[r.World().ConfirmedTick()] = grenade.Pos
			ahead, _ := r.Grenades.Get(attacker.World(), e)
			predicted[attacker.World().Tick()] = ahead.Pos
			if seen, ok := r.Grenades.Get(defender.World(), e); ok {
				expect(t, "the enemy's", seen, Grenade{Item: Smoke, Pos: truth[defender.KnownThrough(e)]})
			}
		}
	}
	maps.DeleteFunc(predicted, func(tick int64, at geom.Vec3) bool { return truth[tick] != at })
	if len(predicted) < second/2 || r.Grenades.Len(defender.World()) != 1 {
		t.Errorf("%d ticks were predicted exactly, and the enemy has %d grenades", len(predicted), r.Grenades.Len(defender.World()))
	}
	attacker.Close()
	r.steps(second + second/2)
	expect(t, "clouds", r.Clouds.Len(defender.World()), 1)
}

func TestTheGrenadeSlotChangesTypeAndGivesWayToTheKnife(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	p := r.players[0]
	p.arm(Flashbang)
	p.arm(Smoke)
	p.press(func(in *Controls) { in.Draw[grenadeSlot] = true })
	for _, want := range []Item{Flashbang, Smoke, Knife} {
		expect(t, "in hand", p.server().body.Holding, want)
		r.steps(second / 2)
		p.click()
	}
	p.press(func(in *Controls) { in.Draw[grenadeSlot] = true })
	expect(t, "with none left", p.server().body.Holding, Knife)
}

func TestBlindnessGoesByDistanceAndFacing(t *testing.T) {
	body := Body{Pos: geom.V3(0, -eyeHeight, 0)}
	for flash, seconds := range map[geom.Vec3]float32{
		{X: 0.001}: 3.5, {X: 12.5}: 2, {X: 25}: 0.5, {X: 29}: 0.5, {X: 31}: 0, {Z: 12.5}: 1, {X: -12.5}: 0.6,
	} {
		near(t, "seconds", float32(blindness(body, flash))/second, seconds, 1.5/second)
	}
}

func TestAFlashBlindsEveryLivingPlayerWithAClearLine(t *testing.T) {
	r := newRig(t, 5, tickwire.Conditions{})
	r.begin()
	for i, x := range []float32{-4, 4, -6} {
		r.players[i].place(x, 16)
	}
	r.players[4].place(6, 16)
	r.players[4].die()
	heard := 0
	r.Flashes.OnClient(r.players[3].Client.Client, 0, func(*tickwire.Message[Flash]) { heard++ })
	r.players[0].in.Pitch = -1.5
	r.players[0].flight(Flashbang)
	for i, want := range []bool{true, true, true, false, false} {
		expect(t, "blind", r.players[i].server().seat.Blind.Until > r.World().Tick(), want)
	}
	expect(t, "bangs heard behind the walls", heard, 1)
}

func TestSmokeLastsEighteenSecondsAndStopsNoBullet(t *testing.T) {
	r, attacker, defender := duel(t, tickwire.Conditions{})
	attacker.place(0, 16)
	attacker.in.Pitch = -1.57
	attacker.flight(Smoke)
	start := r.World().Tick()
	attacker.place(-9, 16)
	attacker.in.Pitch = 0
	attacker.arm(Glock)
	r.steps(2 * second)
	expect(t, "the shooter has the target", attacker.has(defender), false)
	attacker.click()
	expect(t, "health", defender.server().seat.Health, 75)
	r.until("clear air", 20*time.Second, func() bool { return r.Clouds.Len(r.World()) == 0 })
	expect(t, "the cloud's ticks", r.World().Tick()-start, 18*second)
	expect(t, "the shooter has the target", attacker.has(defender), true)
}

func TestACloudFromARoofStandsOnTheFloor(t *testing.T) {
	r := newRig(t, 1, tickwire.Conditions{})
	r.pop(&tickwire.Tick{World: r.World()}, Grenade{Item: Smoke, Pos: geom.V3(-4, wallHeight+0.1, 14.5)})
	expect(t, "clouds", r.Clouds.Len(r.World()), 1)
	for _, cloud := range r.Clouds.All(r.World()) {
		expect(t, "its base", cloud.Pos, geom.V3(-4, 0, 14.5))
	}
}
