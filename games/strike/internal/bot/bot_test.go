package bot

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

func (tb *table) hurry() {
	tb.Settings.WarmUp, tb.Settings.Freeze = time.Second, time.Second
}

func (tb *table) place(c *netsim.Client, at geom.Vec2) {
	tb.Bodies.Edit(tb.World(), c.Controlled()).Pos = raised(at, 1.01)
	tb.World().Teleport(c.Controlled())
}

func TestSkillIsAFlag(t *testing.T) {
	var skill Skill
	if skill.String() != "normal" || skill.Set("hard") != nil || skill != Hard || skill.Set("cruel") == nil || Skill(-9).String() != "easy" {
		t.Errorf("got %v", skill)
	}
}

func TestEveryPlaceCanBeWalkedTo(t *testing.T) {
	w, random := way{atlas: sharedAtlas()}, rand.New(rand.NewPCG(1, 2))
	anywhere := func() geom.Vec2 {
		for {
			if at := geom.V2(random.Float32()*42-21, random.Float32()*42-21); w.roomy(at) {
				return at
			}
		}
	}
	for range 200 {
		from, goal := anywhere(), anywhere()
		for at, steps := from, 0; at.Dist(goal) > arrival; steps++ {
			at = at.Add(w.step(at, goal, float64(steps)/50).Sub(at).Normalize().Scale(0.1))
			if steps > 1000 || !w.open(at, at, squeezeRoom) {
				t.Fatalf("the walk from %v to %v went wrong at %v", from, goal, at)
			}
		}
	}
}

func TestGrenadesGoWhereTheyWerePractised(t *testing.T) {
	tb := newTable(t, 1, tickwire.Conditions{})
	c := tb.seat()
	var in rules.Controls
	c.OnFrame(func() { tb.Controls.Set(c.Client, in); in.Trigger = false })
	for _, site := range grounds {
		for _, l := range []*lineup{site.short.smoke, site.short.flash, site.long.smoke, site.long.flash, site.retake.flash} {
			tb.place(c, l.from)
			gear := tb.Gears.Edit(tb.World(), c.Controlled())
			gear.Drawn, gear.Flashes, gear.Smokes = l.item.Spec().Slot, 1, 1
			gear.Slots[gear.Drawn].Item, in.Trigger = l.item, true
			in.Yaw, in.Pitch = l.aim()
			var end geom.Vec3
			tb.RunUntil(2500*time.Millisecond, func() bool {
				for _, grenade := range tb.Grenades.All(tb.World()) {
					end = grenade.Pos
				}
				return false
			})
			if level(end).Dist(l.to) > 3 {
				t.Errorf("the %s from %v went off at %v, and not by %v", l.item.Spec().Name, l.from, end, l.to)
			}
		}
	}
}

func TestABotShootsOnlyWhatItSees(t *testing.T) {
	for name, c := range map[string]struct {
		hide  func(tb *table, bot *netsim.Client)
		enemy geom.Vec2
		shot  bool
	}{
		"in the open":     {enemy: geom.V2(2, 16), shot: true},
		"behind its back": {enemy: geom.V2(-10, 16)},
		"in smoke": {enemy: geom.V2(2, 16), hide: func(tb *table, _ *netsim.Client) {
			now := tb.World().Tick() // a new cloud hides nothing from the server
			tb.World().Spawn(tb.Clouds.With(rules.Cloud{Pos: geom.V3(-1, 0, 16), Lasts: rules.Span{From: now + 999, Until: now + 9999}}))
		}},
		"while blind": {enemy: geom.V2(2, 16), hide: func(tb *table, bot *netsim.Client) {
			body, _ := tb.Bodies.Get(tb.World(), bot.Controlled())
			tb.Seats.Edit(tb.World(), body.Seat).Blind = rules.Span{From: tb.World().Tick(), Until: tb.World().Tick() + 9999}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			tb := newTable(t, 1, tickwire.Conditions{})
			tb.hurry()
			watcher, enemy := tb.seat(), tb.seat()
			tb.await(rules.Active)
			tb.place(watcher, geom.V2(-4, 16))
			if tb.place(enemy, c.enemy); c.hide != nil {
				c.hide(tb, watcher)
			}
			tb.Run(time.Second / 2)
			if !watcher.World().Alive(enemy.Controlled()) {
				t.Fatal("the bot should have been sent the enemy")
			}
			b := newBot(tb.Game, watcher.Client, Hard, 1)
			watcher.OnFrame(func() {
				if b.in = (rules.Controls{Yaw: b.in.Yaw, Pitch: b.in.Pitch}); b.read() {
					b.sense()
					b.act(order{goal: b.here(), watch: geom.V2(9, 16)})
				}
				tb.Controls.Set(watcher.Client, b.in)
				b.last = b.in
			})
			tb.Run(3 * time.Second)
			if shot := tb.seatOf(tb.World(), enemy).Health < 100; shot != c.shot {
				t.Errorf("shot is %v", shot)
			}
		})
	}
}

func TestABotPlantsAndAnotherDefusesAtAnyFrameRate(t *testing.T) {
	for _, rate := range []int{10, 240} {
		tb := newTable(t, 1, badNetwork)
		tb.hurry()
		attacker, _ := tb.seatBot(Normal)
		defender := tb.seat()
		attacker.SetFrameRate(rate)
		defender.SetFrameRate(rate)
		tb.await(rules.Active)
		tb.place(defender, geom.V2(17, 20))
		tb.Run(2 * time.Second)
		attacker.Drop() // it has to resume on its way
		tb.until("the plant", 30*time.Second, func() bool { return tb.match().Planted })
		attacker.OnFrame(func() { tb.Controls.Set(attacker.Client, rules.Controls{}) })
		tb.place(attacker, geom.V2(-16, 0))
		defender.OnFrame(New(tb.Game, Normal)(defender.Client, 2))
		if tb.await(rules.RoundEnd); tb.match().Ending != rules.Defusal {
			t.Errorf("at %d frames a second, the round ended as %+v", rate, tb.match())
		}
	}
}

func TestHardBeatsEasyAndASeedReplays(t *testing.T) {
	play := func() (easy, hard rules.Seat, sent uint64) {
		tb := newTable(t, 1, badNetwork)
		tb.Settings.WarmUp = time.Hour
		a, _ := tb.seatBot(Easy)
		b, _ := tb.seatBot(Hard)
		for range 6 {
			tb.place(a, geom.V2(-4, 16))
			tb.place(b, geom.V2(4, 16))
			tb.Run(6 * time.Second)
		}
		return tb.seatOf(tb.World(), a), tb.seatOf(tb.World(), b), a.Stats().BytesOut
	}
	easy, hard, sent := play()
	if hard.Kills <= easy.Kills {
		t.Errorf("hard has %d kills, and easy %d", hard.Kills, easy.Kills)
	}
	if easyAgain, hardAgain, sentAgain := play(); easyAgain != easy || hardAgain != hard || sentAgain != sent {
		t.Error("the same seed played differently")
	}
}

func TestBotsUnderFaults(t *testing.T) {
	if _, err := netsim.Check(netsim.CheckOptions{Runs: 2, Players: 4}, func(uint64) netsim.Scenario {
		g := rules.New()
		g.Settings.WarmUp, g.Settings.Freeze, g.Settings.StartMoney = time.Second, 2*time.Second, 9000
		return netsim.Scenario{Game: g.Game, Play: func(c *tickwire.Client, random *rand.Rand) func() {
			return New(g, Hard)(c, random.Uint64())
		}}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestMostFramesDoNotAllocate(t *testing.T) {
	tb := newTable(t, 1, tickwire.Conditions{})
	tb.hurry()
	c, _ := tb.seatBot(Normal)
	tb.seatBot(Normal)
	tb.await(rules.Active)
	b, allocating := newBot(tb.Game, c.Client, Normal, 1), 0
	c.OnFrame(func() {
		if testing.AllocsPerRun(1, func() { b.lookAt = 0; b.frame() }) > 0 {
			allocating++
		}
	})
	if tb.Run(5 * time.Second); allocating > 5 {
		t.Errorf("%d frames allocated", allocating)
	}
}
