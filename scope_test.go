package tickwire_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

func TestTheBorderHasHysteresisAndAllowsForSize(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 100, ViewMargin: 10}).start(tw.Conditions{})
	g, e := r.join("a"), r.spawn(at(500, 0), tw.Radius(20))
	for _, step := range []struct {
		to   geom.Vec3
		held bool
	}{
		{geom.V3(121, 0, 0), false}, {geom.V3(119, 0, 0), true}, {geom.V3(129, 0, 0), true}, {geom.V3(131, 0, 0), false},
		{geom.V3(125, 0, 0), false}, {geom.V3(90, 0, 90), false}, {geom.V3(80, 0, 80), true},
	} {
		r.bodies.Edit(r.server, e).Pos = step.to
		for range 4 {
			r.Step()
		}
		if g.world.Alive(e) != step.held {
			t.Errorf("at %v, held is %v", step.to, !step.held)
		}
	}
}

func TestMotionlessEntitiesLeaveScope(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10}).start(tw.Conditions{})
	g, statue, walker := r.join("a"), r.spawn(at(0, 0)), r.spawn(at(0, 0))
	g.LookFrom(walker)
	r.Run(3 * time.Second)
	g.tell()
	for range 150 {
		r.bodies.Edit(r.server, walker).Pos.X += 0.1
		r.Step()
	}
	equal(t, g.tell(), f("%v out of scope", statue))
}

func TestTheViewpointNeedNotBeThePlayersEntity(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10}).start(tw.Conditions{})
	g := r.join("a")
	self, neighbour, camera, scenery := r.spawn(at(100, 0)), r.spawn(at(101, 0)), r.spawn(at(500, 0)), r.spawn(at(501, 0))
	holds := func(want ...tw.Entity) {
		t.Helper()
		r.Step()
		got := slices.SortedFunc(g.world.Entities(), func(a, b tw.Entity) int { return strings.Compare(a.String(), b.String()) })
		equal(t, got, want)
	}
	g.Control(self)
	g.LookFrom(camera)
	holds(self, camera, scenery)
	r.server.Despawn(camera)
	holds(self, scenery)
	g.LookFrom(tw.Entity{})
	holds(self, neighbour)
	g.SetViewRadius(1000)
	holds(self, neighbour, scenery)
}

func TestZonesAndVisibilities(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10}).start(tw.Conditions{})
	outside, inside := r.join("outside"), r.join("inside")
	inside.LookAt(geom.Vec3{}, 1)
	cases := map[tw.Entity][2]bool{
		r.spawn(at(0, 0)):                                           {true, false},
		r.spawn(at(0, 0), tw.Zone(1)):                               {false, true},
		r.spawn(at(900, 0), tw.Zone(2), tw.Always):                  {true, true},
		r.server.Spawn():                                            {true, true},
		r.server.Spawn(tw.Zone(1)):                                  {false, true},
		r.spawn(at(0, 0), tw.OwnerOnly):                             {false, false},
		r.spawn(at(0, 0), tw.OwnerOnly, tw.OwnedBy(inside.Player)):  {false, true},
		r.spawn(at(900, 0), tw.Zone(2), tw.OwnedBy(outside.Player)): {true, false},
	}
	r.Step()
	for e, want := range cases {
		if got := [2]bool{outside.world.Alive(e), inside.world.Alive(e)}; got != want {
			t.Errorf("entity %v is held by %v, want %v", e, got, want)
		}
	}
}

func TestTheGamesFilterHasTheLastWord(t *testing.T) {
	r := newRig(t, tw.Config{ScopeInterval: 64})
	cloaked := tw.Local[bool](r.Game)
	r.Filter(func(p *tw.Player, e tw.Entity) bool { return !cloaked.Has(p.World(), e) })
	a, b := r.start(tw.Conditions{}).join("a"), r.join("b")
	spy := r.spawn(Body{}, tw.OwnedBy(a.Player), tw.Always)
	hat := r.spawn(Body{}, tw.ChildOf(spy))
	r.Step()
	equal(t, b.tell(), f("%v appeared, %v appeared", spy, hat))
	cloaked.Set(r.server, spy, true)
	r.server.Rescope(spy)
	r.Step()
	equal(t, b.tell(), f("%v out of scope, %v out of scope", hat, spy))
	equal(t, a.world.Len(), 2)
}

func TestChildrenComeAndGoWithTheirParentUnderLoss(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10, Bandwidth: 4 << 10}).start(awful)
	g := r.join("a")
	var wheels []tw.Entity
	for range 40 {
		wheels = append(wheels, r.spawn(at(500, 0)))
	}
	car := r.spawn(at(50, 0))
	for _, wheel := range wheels {
		r.server.Set(wheel, tw.ChildOf(car))
	}
	g.OnFrame(func() {
		if g.world.Len() > 0 && !g.world.Alive(car) {
			t.Fatal("a wheel is there without the car")
		}
	})
	for _, x := range []float32{0, 50, 0} {
		r.bodies.Edit(r.server, car).Pos.X = x
		r.settle()
		equal(t, g.world.Len(), map[float32]int{0: 41}[x])
	}
	// A child that is let go in the tick of its parent's end stays.
	r.server.Set(wheels[0], tw.ChildOf(tw.Entity{}), tw.Always)
	r.server.Despawn(car)
	g.OnFrame(nil)
	r.settle()
	equal(t, slices.Collect(g.world.Entities()), wheels[:1])
}

func TestOnlyThoseWhoHoldAnEntityHearOfItsEnd(t *testing.T) {
	run := func(withHidden bool) [][]byte {
		r := newRig(t, tw.Config{ViewRadius: 10}).start(tw.Conditions{})
		near, far := r.join("near"), r.join("far")
		far.LookAt(geom.V3(500, 0, 0), 0)
		e := r.spawn(Body{})
		r.Run(time.Second)
		if withHidden {
			r.server.Despawn(e)
		}
		if r.Run(time.Second); withHidden {
			equal(t, near.tell(), f("%v appeared, %[1]v destroyed", e))
		}
		return r.sent["far"]
	}
	equal(t, run(true), run(false))
}

func TestAFullGhostTableIsReportedAndFillsAsRoomIsMade(t *testing.T) {
	r := newRig(t, tw.Config{Bandwidth: 8 << 20}).start(tw.Conditions{})
	g, first := r.join("a"), r.server.Spawn()
	var last tw.Entity
	for range 1<<16 - 1 {
		last = r.server.Spawn()
	}
	r.until("the table to fill", func() bool { return g.world.Len() == 1<<16-1 })
	r.expectProblem("more than 65536 entities in scope")
	r.server.Despawn(first)
	r.until("the last to get in", func() bool { return g.world.Alive(last) })
}

func TestPriorityOrdersUpdatesAndNothingStarves(t *testing.T) {
	r := newRig(t, tw.Config{Bandwidth: 8 << 10})
	chatter := r.Command(tw.Reliable, nil)
	g := r.start(tw.Conditions{}).join("a")
	for i := range 300 {
		r.spawn(at(float32(i), 0))
	}
	near, far := r.spawn(at(1, 0)), r.spawn(at(299, 0))
	urgent, lowly := r.spawn(at(299, 0), tw.Priority(20)), r.spawn(at(299, 0), tw.Priority(0))
	r.settle()
	updates, commands := map[tw.Entity]int{}, 0
	r.bodies.OnChange(g.world, func(e tw.Entity, _, _ Body) { updates[e]++ })
	chatter.OnReceive(g.Client.Client, func(string, []byte) { commands++ })
	sent := r.bytesFor("a", func() {
		for range 30 * 90 {
			for _, b := range r.bodies.EditAll(r.server) {
				b.Pos.Z += 0.001
			}
			must(t, chatter.SendTo(g.Player, make([]byte, 400)))
			r.Step()
		}
	})
	if updates[urgent] < 4*updates[far] || updates[near] < 2*updates[far] || updates[lowly] == 0 || len(updates) != 304 {
		t.Errorf("urgent %d, near %d, far %d, lowly %d, of %d entities", updates[urgent], updates[near], updates[far], updates[lowly], len(updates))
	}
	if commands < 400 || sent > 90*8<<10 {
		t.Errorf("%d commands came, and %d bytes went in 90 s", commands, sent)
	}
}

func TestTheBudgetFollowsCongestion(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{RTT: 60 * time.Millisecond})
	g := r.join("a")
	for range 500 {
		r.spawn(Body{})
	}
	play := func(seconds, bandwidth int) tw.LinkStats {
		must(t, g.SetConditions(tw.Conditions{RTT: 60 * time.Millisecond, Bandwidth: bandwidth}))
		for range 30 * seconds {
			for _, b := range r.bodies.EditAll(r.server) {
				b.Pos.X += 0.37
			}
			r.Step()
		}
		return g.Stats()
	}
	if s := play(20, 20_000); s.Budget > 26_000 || s.Budget < 12_000 || s.RTT > 200*time.Millisecond {
		t.Errorf("behind 20 kB/s: %+v", s)
	}
	if s := play(20, 0); s.Budget < 70_000 || s.RTT > 65*time.Millisecond {
		t.Errorf("with the limit lifted: %+v", s)
	}
}
