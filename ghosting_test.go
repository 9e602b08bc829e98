package tickwire_test

import (
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

func TestAReferenceIsAbsentUntilItsEntityArrives(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10}).start(tw.Conditions{})
	g, far := r.join("a"), r.spawn(at(50, 0))
	near := r.spawn(at(1, 0), r.notes.With(Note{Friend: far}))
	r.settle()
	friend := get(t, r.notes, g.world, near).Friend
	equal(t, g.world.Alive(friend), false)
	r.bodies.Edit(r.server, far).Pos.X = 2
	r.settle()
	equal(t, get(t, r.bodies, g.world, friend), at(2, 0))
	r.server.Despawn(far)
	r.spawn(at(3, 0))
	r.settle()
	equal(t, g.world.Alive(get(t, r.notes, g.world, near).Friend), false)
}

func TestAChangeAppliesAfterIdlingAcrossEveryWrap(t *testing.T) {
	r := newRig(t, tw.Config{TickRate: 128})
	r.hooks.FirstTick = 1<<32 - 1000
	g, e := r.start(tw.Conditions{}).join("a"), r.spawn(Body{})
	for range 70_000 {
		r.Step()
	}
	r.bodies.Edit(r.server, e).Health = 1
	r.Step()
	equal(t, get(t, r.bodies, g.world, e).Health, 1)
}

func TestServingANewcomerConsumesNoOneElsesChange(t *testing.T) {
	r := newRig(t, tw.Config{}).start(lagging)
	guests, e := []*guest{r.join("first")}, r.spawn(Body{})
	for i := range 12 {
		guests = append(guests, r.dial(r.Game, f("guest %d", i)))
		r.bodies.Edit(r.server, e).Health++
		r.Run(100 * time.Millisecond)
	}
	r.settle()
	for _, g := range guests {
		equal(t, get(t, r.bodies, g.world, e).Health, 12)
	}
}

func TestAValueThatGoesAndComesBackIsSentUntilAcknowledged(t *testing.T) {
	r := newRig(t, tw.Config{}).start(lagging)
	g, e := r.join("a"), r.spawn(Body{Health: 1})
	r.Run(time.Second)
	r.bodies.Edit(r.server, e).Health = 2
	r.Step()
	// The change is on its way, and the packet with the change back is lost.
	must(t, g.SetConditions(tw.Conditions{Loss: 1}))
	r.bodies.Edit(r.server, e).Health = 1
	r.Run(300 * time.Millisecond)
	equal(t, get(t, r.bodies, g.world, e).Health, 2)
	must(t, g.SetConditions(lagging))
	r.settle()
	equal(t, get(t, r.bodies, g.world, e).Health, 1)
}

func TestAfterALossTheCurrentValueGoesWholeAndNeverAStaleOne(t *testing.T) {
	r := newRig(t, tw.Config{}).start(awful)
	g, e := r.join("a"), r.spawn(Body{}, r.notes.With(Note{Text: "0"}))
	changes := 0
	r.bodies.OnChange(g.world, func(_ tw.Entity, before, after Body) {
		if changes++; after.Health <= before.Health || f("%d", after.Health) != get(t, r.notes, g.world, e).Text {
			t.Errorf("went from %d to %d beside the note %+v", before.Health, after.Health, get(t, r.notes, g.world, e))
		}
	})
	for health := range uint8(250) {
		r.bodies.Edit(r.server, e).Health, r.notes.Edit(r.server, e).Text = health, f("%d", health)
		r.Step()
	}
	r.settle()
	if changes < 100 || changes > 240 {
		t.Errorf("%d changes were seen of 250, with a fifth of the packets lost", changes)
	}
	equal(t, get(t, r.bodies, g.world, e).Health, 249)
}

func TestALossResendsOnlyWhatNoLaterPacketCarried(t *testing.T) {
	r := newRig(t, tw.Config{}).start(lagging)
	g, e := r.join("a"), r.spawn(Body{}, r.notes.With(Note{}))
	r.Run(time.Second)
	write := func(text string, lost bool) {
		g.Partition(lost)
		r.notes.Edit(r.server, e).Text = strings.Repeat(text, 500)
		r.Step()
		g.Partition(false)
	}
	if sent := r.bytesFor("a", func() { write("a", false); r.Run(time.Second) }); sent > 900 {
		t.Errorf("500 bytes took %d, so they were repeated", sent)
	}
	if sent := r.bytesFor("a", func() { write("b", true); write("c", false); r.Run(time.Second) }); sent > 1400 {
		t.Errorf("a lost value and its successor took %d bytes, so one went again", sent)
	}
	// A lost last change is found within a few round trips.
	write("d", true)
	r.Run(3 * lagging.RTT)
	equal(t, get(t, r.notes, g.world, e).Text[0], 'd')
}

func TestANewGhostMovesWithoutWaitingARoundTrip(t *testing.T) {
	r := newRig(t, tw.Config{}).start(lagging)
	g, e := r.join("a"), r.spawn(Body{})
	var seen []uint8
	for health := range uint8(12) {
		r.bodies.Edit(r.server, e).Health = health
		if r.Step(); g.world.Alive(e) {
			seen = append(seen, get(t, r.bodies, g.world, e).Health)
		}
	}
	equal(t, seen, []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8})
}

func TestHundredsOfFieldsChangeApart(t *testing.T) {
	type Panel struct{ Lamps [500]uint16 }
	r := newRig(t, tw.Config{})
	panels := tw.Component[Panel](r.Game)
	g, e := r.start(tw.Conditions{}).join("a"), r.server.Spawn(panels.With(Panel{}))
	r.Run(2 * time.Second)
	panels.Edit(r.server, e).Lamps[499] = 1
	if sent := r.bytesFor("a", r.Step); sent > 24 {
		t.Errorf("one lamp took a packet of %d bytes", sent)
	}
	equal(t, get(t, panels, g.world, e).Lamps[499], 1)
}

func TestAnEditThatChangesNothingSendsNothing(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	g, e := r.join("a"), r.spawn(Body{})
	r.settle()
	before := g.Client.Stats().Updates
	r.bodies.Edit(r.server, e).Turn = 1e-6
	r.settle()
	equal(t, g.Client.Stats().Updates, before)
}

func TestComponentHooksFollowTheServer(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	g, e := r.join("a"), r.spawn(Body{})
	r.notes.OnAdd(g.world, func(_ tw.Entity, n Note) { g.say("added %s", n.Text) })
	r.notes.OnChange(g.world, func(_ tw.Entity, before, after Note) { g.say("%s became %s", before.Text, after.Text) })
	r.notes.OnRemove(g.world, func(_ tw.Entity, n Note) { g.say("removed %s", n.Text) })
	for _, change := range []func(){
		func() {},
		func() { r.notes.Set(r.server, e, Note{Text: "a"}) },
		func() { r.notes.Edit(r.server, e).Text = "b" },
		func() { r.bodies.Edit(r.server, e).Health++ },
		func() { r.notes.Remove(r.server, e) },
		func() { r.notes.Set(r.server, e, Note{Text: "c"}); r.notes.Remove(r.server, e) },
	} {
		change()
		r.settle()
	}
	equal(t, g.tell(), f("%v appeared, added a, a became b, removed b", e))
}

func TestAnEntityAppearsOnceWithItsWholeState(t *testing.T) {
	r := newRig(t, tw.Config{})
	var e tw.Entity
	r.System(tw.OnServer, 1, func(*tw.Tick) {
		if r.server.Alive(e) && !r.notes.Has(r.server, e) {
			r.notes.Set(r.server, e, Note{Text: "added by a later system"})
		}
	})
	g := r.start(awful).join("a")
	g.world.OnAppear(func(e tw.Entity) { g.say("%s", get(t, r.notes, g.world, e).Text) })
	e = r.spawn(Body{})
	for range 60 {
		r.bodies.Edit(r.server, e).Health++
		r.Step()
	}
	equal(t, g.tell(), f("%v appeared, added by a later system", e))
}

func TestEachDisappearanceSaysWhyAndTakesLocalAttachments(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10}).start(awful)
	meshes, g := tw.Local[string](r.Game), r.join("a")
	g.world.OnAppear(func(e tw.Entity) {
		meshes.Set(g.world, e, "mesh")
		g.world.Spawn(tw.ChildOf(e), meshes.With("glow"))
	})
	meshes.OnRemove(g.world, func(_ tw.Entity, mesh string) { g.say("freed %s", mesh) })
	doomed, leaver, stayer := r.spawn(Body{}), r.spawn(Body{}), r.spawn(Body{})
	r.settle()
	g.tell()
	r.server.Despawn(doomed)
	r.settle()
	equal(t, g.tell(), f("%v destroyed, freed glow, freed mesh", doomed))
	r.bodies.Edit(r.server, leaver).Pos.X = 99
	r.settle()
	equal(t, g.tell(), f("%v out of scope, freed glow, freed mesh", leaver))
	g.Close()
	r.Run(3 * time.Second)
	equal(t, g.tell(), f("%v disconnected, freed glow, freed mesh", stayer))
	equal(t, g.world.Len(), 0)
}

func TestUnchangedDiffersFromLost(t *testing.T) {
	r := newRig(t, tw.Config{Bandwidth: 4 << 10}).start(tw.Conditions{})
	g, still := r.join("a"), r.spawn(Body{})
	var busy []tw.Entity
	for range 200 {
		busy = append(busy, r.spawn(Body{}))
	}
	r.settle()
	for range 30 {
		for _, e := range busy {
			r.bodies.Edit(r.server, e).Pos.X += 0.37
		}
		r.Step()
	}
	newest, behind := g.Client.Stats().Tick, 0
	for _, e := range busy {
		if g.KnownThrough(e) < newest {
			behind++
		}
	}
	if g.KnownThrough(still) != newest || behind < 100 {
		t.Errorf("at tick %d the still entity is confirmed through %d, and %d of the deferred are behind", newest, g.KnownThrough(still), behind)
	}
}

func TestAnEntityTooLargeForAPacketCompletesAndBlocksNothing(t *testing.T) {
	r := newRig(t, tw.Config{}).start(awful)
	g, small := r.join("a"), r.spawn(Body{})
	r.settle()
	scroll := strings.Repeat("0123456789", 5000)
	big := r.spawn(Body{}, r.notes.With(Note{Text: scroll}))
	g.world.OnAppear(func(e tw.Entity) { equal(t, get(t, r.notes, g.world, e).Text == scroll, true) })
	meanwhile := 0
	r.bodies.OnChange(g.world, func(tw.Entity, Body, Body) { meanwhile++ })
	move := func() {
		r.bodies.Edit(r.server, small).Health++
		r.bodies.Edit(r.server, big).Health++
	}
	r.until("the large entity", func() bool { move(); return g.world.Alive(big) })
	if meanwhile < 5 {
		t.Errorf("the small entity had %d updates meanwhile", meanwhile)
	}
	r.settle()
	// From then on only what changes is sent, be it another field or a little of the text.
	if sent := r.bytesFor("a", func() {
		move()
		r.notes.Edit(r.server, big).Text = scroll[:25000] + "!" + scroll[25000:]
		r.settle()
	}); sent > 1500 {
		t.Errorf("two small changes took %d bytes", sent)
	}
}

func TestDeltasAreEncodedOnceForAllClients(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	for i := range 20 {
		r.join(f("guest %d", i))
		r.spawn(Body{})
	}
	move := func() {
		for _, b := range r.bodies.EditAll(r.server) {
			b.Pos.X++
		}
		r.Step()
	}
	for range 10 {
		move()
	}
	before := r.stats().Encoded
	move()
	equal(t, r.stats().Encoded-before, 20)
}

func TestHistoryAndPacketsGrowWithWhatChanges(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	r.join("a")
	mover := r.spawn(Body{})
	for i := range 5000 {
		r.spawn(at(float32(i), 0))
	}
	r.settle()
	for _, b := range r.bodies.EditAll(r.server) {
		b.Health++
	}
	for range 120 {
		r.bodies.Edit(r.server, mover).Health++
		r.Step()
	}
	r.bodies.Edit(r.server, mover).Health++
	if sent := r.bytesFor("a", r.Step); sent > 16 || r.stats().History != 1 {
		t.Errorf("one mover among 5,000 takes %d bytes a tick, and %d histories", sent, r.stats().History)
	}
}

func TestOutputIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	run := func(workers int) map[string][][]byte {
		r := newRig(t, tw.Config{ViewRadius: 30, Bandwidth: 16 << 10})
		r.hooks.Workers = workers
		r.start(awful)
		for i := range 400 {
			r.spawn(at(float32(i%20)*5, float32(i/20)*5), r.notes.With(Note{}))
		}
		for i := range 9 {
			r.dial(r.Game, f("guest %d", i))
		}
		for tick := range 120 {
			for e, b := range r.bodies.EditAll(r.server) {
				if b.Pos = b.Pos.Add(geom.V3(-0.3, -0.2, 0)); int(b.Pos.Y)%7 == 0 {
					r.notes.Edit(r.server, e).Text = f("a longer record, at tick %d", tick)
				}
			}
			r.Step()
		}
		return r.sent
	}
	one := run(1)
	if len(one) != 9 {
		t.Fatalf("%d of 9 joined", len(one))
	}
	if f("%v", run(4)) != f("%v", one) {
		t.Error("four workers sent other packets than one")
	}
}
