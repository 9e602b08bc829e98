package rules

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// inSight samples lines from an eye to a body, by the collision code and not by what is tested.
func (g *Game) inSight(eye, centre geom.Vec3) bool {
	across := geom.V3(eye.Z-centre.Z, 0, centre.X-eye.X).Normalize()
	for _, side := range []float32{-bodyRadius, 0, bodyRadius} {
		for _, up := range []float32{-0.9, 0, 0.9} {
			if !g.Space.Blocked(eye, centre.Add(across.Scale(side)).Add(geom.V3(0, up, 0))) {
				return true
			}
		}
	}
	return false
}

func (g *Game) freeSpot(random *rand.Rand) geom.Vec3 {
	for {
		at, free := geom.V3(40*random.Float32()-20, bodyHeight/2+skin, 40*random.Float32()-20), true
		for _, solid := range solids() {
			free = free && !solid.Overlaps(geom.Solid{Shape: bodyShape, At: at})
		}
		if free {
			return at
		}
	}
}

func standing(at geom.Vec3) fighter {
	return fighter{body: &Body{Pos: at}, gear: &Gear{Grounded: true}}
}

func TestWhatIsProvenHiddenIsSoAndMostOfWhatIsHiddenIsProven(t *testing.T) {
	g, random := New(), rand.New(rand.NewPCG(1, 2))
	within := func(r region) geom.Vec3 {
		edge := func() float32 { return min(max(2*random.Float32()-0.5, 0), 1) }
		return geom.V3(r.x0+edge()*(r.x1-r.x0), 0.1+edge()*(r.top-0.1), r.z0+edge()*(r.z1-r.z0))
	}
	hidden, withheld := 0, 0
	for range 3000 {
		viewer, target := standing(g.freeSpot(random)), standing(g.freeSpot(random))
		// That is about a round trip of 100 ms.
		eyes, spread := reachOf(viewer, 11+lead).grown(0, eyeHeight), reachOf(target, lead).grown(heldOut, bodyHeight/2)
		if !g.inSight(viewer.body.Eye(), target.body.Pos) {
			hidden++
		}
		if !new(sight).hides(eyes, spread, true) {
			continue
		}
		withheld++
		for range 20 {
			if from, to := within(eyes), within(spread); !g.Space.Blocked(from, to) {
				t.Fatalf("%v is taken to be hidden from %v, but %v sees %v", spread, eyes, from, to)
			}
		}
	}
	t.Logf("of %d enemies behind walls, %d are withheld", hidden, withheld)
	if withheld < hidden*2/3 {
		t.Error("that is too few")
	}
}

func TestNoInputTakesABodyBeyondItsReach(t *testing.T) {
	r, random := newRig(t, 1, tickwire.Conditions{}), rand.New(rand.NewPCG(3, 4))
	p := r.players[0]
	const ahead = 20
	for trial := range 600 {
		if trial%3 == 0 {
			at := r.freeSpot(random)
			for trial%2 == 0 && at.Dist(geom.V3(17.75, 1, 0)) > 2.5 { // a crate
				at = r.freeSpot(random)
			}
			p.place(at.X, at.Z)
		}
		reach := reachOf(p.server(), ahead).grown(skin, 2*skin)
		p.in = Controls{Forward: 1, Yaw: geom.Angle(7 * random.Float32()), Jump: random.IntN(2) == 0}
		for range ahead {
			r.Step()
			if at := p.server().body.Pos; reach.gap(regionAt(at)) > 0 || at.Y > reach.top {
				t.Fatalf("a body got to %v, beyond %v", at, reach)
			}
		}
	}
}

func TestNoEnemyPopsIntoSight(t *testing.T) {
	for _, conditions := range []tickwire.Conditions{badNetwork, {RTT: 250 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}} {
		r, random := newRig(t, MaxPlayers, conditions), rand.New(rand.NewPCG(5, 6))
		r.begin()
		for _, p := range r.players {
			at := r.freeSpot(random)
			p.place(at.X, at.Z)
		}
		r.Run(time.Second)
		changes := 0
		var frames []func()
		for _, p := range r.players {
			// What comes or goes must be out of sight in the frame that first shows that.
			var changed []geom.Vec3
			drawn := map[tickwire.Entity]geom.Vec3{}
			frames = append(frames, func() {
				now := map[tickwire.Entity]geom.Vec3{}
				for e, body := range r.Bodies.AllAt(p.View()) {
					if _, had := drawn[e]; !had && len(drawn) > 0 {
						changed = append(changed, body.Pos)
					}
					now[e] = body.Pos
				}
				for e, at := range drawn {
					if _, has := now[e]; !has {
						changed = append(changed, at)
					}
				}
				own, _ := r.Bodies.At(p.View(), p.Controlled())
				for _, at := range changed {
					if changes++; r.inSight(own.Eye(), at) {
						t.Errorf("at %v, an enemy at %v popped in or out for an eye at %v", conditions.RTT, at, own.Eye())
					}
				}
				drawn, changed = now, nil
			})
		}
		for range 20 * second {
			for i, p := range r.players {
				if random.IntN(second/2) == 0 {
					p.in = Controls{Forward: int8(min(random.IntN(5), 1)), Yaw: geom.Angle(7 * random.Float32()), Jump: random.IntN(5) == 0}
				}
				frames[i]()
			}
			r.Step()
		}
		if changes < 100 {
			t.Errorf("enemies came and went only %d times", changes)
		}
	}
}

func TestAnEnemyBehindAWallIsSentOnlyWhileHeard(t *testing.T) {
	r, attacker, defender := duel(t, tickwire.Conditions{})
	attacker.place(-7, 7) // a building is between them
	heard := func(what string, z float32, act func(*Controls), want bool) {
		t.Helper()
		defender.in = Controls{}
		defender.place(-7, z)
		defender.arm(USP)
		defender.server().gear.Slots[pistolSlot].Loaded = 1
		r.steps(second / 2)
		expect(t, "before "+what, attacker.has(defender), false)
		act(&defender.in)
		r.steps(8)
		expect(t, what, attacker.has(defender), want)
	}
	shots := attacker.shots()
	heard("steps 9 m off", 16, func(in *Controls) { in.Forward = 1 }, false)
	heard("a shot", 16, func(in *Controls) { in.Trigger = true }, true)
	expect(t, "shots that were heard", len(*shots), 1)
	attacker.place(-7, -17)
	heard("a shot 33 m off", 16, func(in *Controls) { in.Trigger = true }, false)
	expect(t, "shots that were heard", len(*shots), 1)
}

func TestFootstepsAndReloadsAreHeardThroughAWall(t *testing.T) {
	for _, in := range []Controls{{Right: 1}, {Reload: true}} {
		r, attacker, defender := duel(t, tickwire.Conditions{})
		attacker.place(-10, 0)
		defender.place(-6, 0)
		defender.arm(USP)
		defender.server().gear.Slots[pistolSlot].Loaded = 1
		r.steps(second / 2)
		expect(t, "in silence", attacker.has(defender), false)
		defender.in = in
		r.steps(8)
		expect(t, "heard", attacker.has(defender), true)
	}
}

func TestSmokeHidesOnlyWhileItIsThickAndNotAtArmsLength(t *testing.T) {
	r, attacker, defender := duel(t, tickwire.Conditions{})
	attacker.place(-8, 16)
	now := r.World().Tick()
	r.World().Spawn(r.Clouds.With(Cloud{Pos: geom.V3(-2, 0, 16), Lasts: Span{now, now + cloudLife}}))
	has := func(when string, ticks int, want bool) {
		t.Helper()
		r.steps(ticks)
		expect(t, when, attacker.has(defender), want)
	}
	has("as it grows", cloudGrowth, true)
	has("when it is thick", second/2, false)
	attacker.place(-3, 16)
	defender.place(-1, 16)
	has("both in it", 4, true)
	defender.place(6, 16)
	has("from inside", second/2, false)
	has("as it fades", cloudLife-cloudFade-2*second, true)
}

func TestAnEnemysGrenadeIsSentOnlyOnceItCouldBeSeen(t *testing.T) {
	r := newRig(t, 2, tickwire.Conditions{})
	r.begin()
	thrower, enemy := r.players[0], r.players[1]
	seen := 0
	enemy.World().OnAppear(func(e tickwire.Entity) {
		if r.Grenades.Has(enemy.World(), e) {
			seen++
		}
	})
	thrower.in.Pitch = -1
	thrower.flight(Flashbang)
	expect(t, "grenades thrown at the floor", seen, 0)
	thrower.in.Pitch = 1.2
	thrower.flight(Flashbang)
	expect(t, "grenades thrown over the walls", seen, 1)
}

// Check plays each run twice, with the enemies in other places, and compares the spy's packets before encryption.
func TestAHiddenEnemysPositionChangesNoPacket(t *testing.T) {
	check := func(corner geom.Vec2) error {
		_, err := netsim.Check(netsim.CheckOptions{Runs: 2}, func(uint64) netsim.Scenario {
			g := New()
			g.Settings.WarmUp, g.Settings.Freeze = time.Second, time.Second
			return netsim.Scenario{
				Game: g.Game,
				Play: func(c *tickwire.Client, random *rand.Rand) func() {
					return func() { g.Controls.Set(c, Controls{Yaw: geom.Angle(random.Float32()), Use: random.IntN(2) == 0}) }
				},
				Hide: func(w *tickwire.World, spy *tickwire.Player, random *rand.Rand) {
					for e, body := range g.Bodies.EditAll(w) {
						if body.Pos.X, body.Pos.Z = -12, 0; w.Team(e) != spy.Team() {
							body.Pos.X, body.Pos.Z = corner.X+4*random.Float32(), corner.Y+4*random.Float32()
						}
					}
				},
			}
		})
		return err
	}
	if err := check(geom.V2(11.5, -2)); err != nil {
		t.Error(err)
	}
	if err := check(geom.V2(-15, 1)); err == nil || !strings.Contains(err.Error(), "leaks") {
		t.Errorf("with the enemies in plain sight, the check gave %v", err)
	}
}

func BenchmarkSight(b *testing.B) {
	g, random := New(), rand.New(rand.NewPCG(1, 2))
	var pairs [1024][2]region
	for i := range pairs {
		pairs[i][0] = reachOf(standing(g.freeSpot(random)), 11+lead).grown(0, eyeHeight)
		pairs[i][1] = reachOf(standing(g.freeSpot(random)), lead).grown(heldOut, bodyHeight/2)
	}
	for i := 0; b.Loop(); i++ {
		new(sight).hides(pairs[i%len(pairs)][0], pairs[i%len(pairs)][1], true)
	}
}
