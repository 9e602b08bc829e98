package tickwire_test

import (
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// A replay must be the first run over again, and nothing outside the steps may notice it.

type Mote struct {
	Gun, Fire bool
	Age       uint16
}

func TestAReplayDoesNotStepASpawnInTheLoopThatMadeIt(t *testing.T) {
	y := newYard(t, tw.Config{})
	motes := tw.Component[Mote](y.Game)
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) { motes.Set(t.World, e, Mote{Gun: true, Fire: in.Fire}) }
	var ages []uint16
	y.OnStep(func(t *tw.Tick) {
		var born tw.Entity
		for e, m := range motes.EditAll(t.World) {
			if m.Fire {
				born = t.World.Spawn(tw.SpawnedBy(e), motes.With(Mote{}))
			} else if !m.Gun {
				m.Age++
			}
		}
		if m, ok := motes.Get(t.World, born); ok {
			ages = append(ages, m.Age)
		}
	})
	ann := y.open(lagging)
	y.upset(ann.pawn)
	ann.fire()
	equal(t, ann.correctionsIn(time.Second), 1)
	equal(t, ages, []uint16{0, 0, 0}) // predicted, served and replayed
}

func TestASpawnThatOnlyTheServerKeepsRunsNoHook(t *testing.T) {
	y := newYard(t, tw.Config{})
	motes := tw.Component[Mote](y.Game)
	y.onInput = func(t *tw.Tick, _ tw.Entity, in Stick) {
		if in.Fire {
			t.World.Spawn(motes.With(Mote{}))
		}
	}
	ann := y.open(lagging)
	motes.OnRemove(ann.world, func(e tw.Entity, _ Mote) { t.Errorf("OnRemove heard of %v", e) })
	ann.fire()
	y.upsetOften(ann.pawn, 1, time.Second)
	equal(t, motes.Len(ann.world), 1)
}

func TestWhatAHookAttachesToASpawnOutlastsAReplayOfThat(t *testing.T) {
	y := newYard(t, tw.Config{})
	trails := tw.Rewindable[int](y.Game)
	var bullet tw.Entity
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire {
			bullet = t.World.Spawn(tw.SpawnedBy(e))
		}
	}
	y.System(tw.InPrediction, 1, func(t *tw.Tick) {
		for _, length := range trails.EditAll(t.World) {
			*length++
		}
	})
	ann := y.open(lagging)
	ann.world.OnAppear(func(e tw.Entity) { trails.Set(ann.world, e, 0) })
	y.upset(ann.pawn)
	ann.fire()
	equal(t, ann.correctionsIn(time.Second), 1)
	between(t, "the trail's length", get(t, trails, ann.world, bullet), 60, 66)
}

func TestAGapIsSkippedEvenIfTheGroupAfterItIsNotWhole(t *testing.T) {
	y := newYard(t, tw.Config{})
	steps, most := 0, 0
	y.System(tw.InPrediction, 1, func(*tw.Tick) { steps++ })
	ann := y.open(lagging)
	ann.Stall(true)
	y.Run(30 * time.Second)
	for i := range 1200 {
		y.drifter(geom.V2(i%1000, 0), geom.V2(0, 1), tw.OwnedBy(ann.Player))
	}
	y.Run(150 * ms)
	steps = 0
	ann.eachFrame(func() { most, steps = max(most, steps), 0 })
	ann.Stall(false)
	y.Run(time.Second)
	between(t, "the most steps in a Poll", most, 1, 3*64)
}

func TestAViewIsTheSameInReplaysOfAGameWithNothingSmooth(t *testing.T) {
	r := newRig(t, tw.Config{TickRate: 64})
	motes := tw.Component[Mote](r.Game)
	var target tw.Entity
	r.OnJoin(func(t *tw.Tick, p *tw.Player) {
		p.Control(t.World.Spawn(motes.With(Mote{})))
		target = t.World.Spawn(motes.With(Mote{}))
	})
	r.System(tw.OnServer, 0, func(t *tw.Tick) {
		for _, m := range motes.EditAll(t.World) {
			m.Age++
		}
	})
	var seen []uint16
	sticks := tw.OnInput(r.Game, func(t *tw.Tick, e tw.Entity, in Stick) {
		if m, _ := motes.At(t.ViewOf(e), target); in.Fire {
			seen = append(seen, m.Age)
		}
	})
	g := r.start(lagging).join("ann")
	sticks.Set(g.Client.Client, Stick{})
	r.Run(2 * time.Second)
	sticks.Set(g.Client.Client, Stick{Fire: true})
	r.Run(time.Second)
	if len(seen) < 5 || slices.Min(seen) != slices.Max(seen) {
		t.Errorf("the shot saw the ages %v, want one on both sides and in each replay", seen)
	}
}

func TestSpawnedByYieldsToOtherTraits(t *testing.T) {
	y := newYard(t, tw.Config{})
	ann, w := y.open(lagging), y.server
	bag := w.Spawn()
	held, plain := w.Spawn(tw.HeldBy(bag), tw.SpawnedBy(ann.pawn)), w.Spawn(tw.Unpredicted, tw.SpawnedBy(ann.pawn))
	y.Run(time.Second)
	equal(t, w.Holder(held), bag)
	equal(t, []any{ann.world.Role(plain), ann.world.Owned(plain)}, []any{tw.Replica, true})

	w.Despawn(plain)
	w.Spawn(tw.SpawnedBy(plain))
	y.expectProblem("spawn before despawning")
}

func TestAStepCannotSendToTheServer(t *testing.T) {
	y := newYard(t, tw.Config{})
	pings := tw.Event[Ping](y.Game, tw.Reliable)
	pings.Allow(tw.Anyone)
	pings.OnServer(0, func(*tw.Tick, *tw.Message[Ping]) { t.Error("it was sent") })
	ann := y.open(lagging)
	var err error
	y.onInput = func(t *tw.Tick, _ tw.Entity, _ Stick) {
		if !t.World.IsServer() {
			err = pings.Send(ann.Client.Client, tw.Entity{}, Ping{})
		}
	}
	y.Run(time.Second)
	mentions(t, err, "a step cannot send")
}
