package collide_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// Tally is what the handlers keep on a visitor.
type Tally struct{ Entries, Exits uint8 }

// news is a call of a handler.
type news struct {
	entry   bool
	trigger tickwire.Entity
}

func in(trigger tickwire.Entity) news  { return news{true, trigger} }
func out(trigger tickwire.Entity) news { return news{false, trigger} }

// watcher records the server's handlers.
type watcher struct {
	*rig
	tallies *tickwire.Store[Tally]
	heard   []news
}

func newWatcher(t *testing.T) *watcher {
	r := &watcher{rig: newRig(t)}
	r.tallies = tickwire.Component[Tally](r.game)
	hear := func(entry bool) func(t *tickwire.Tick, visitor, trigger tickwire.Entity) {
		return func(t *tickwire.Tick, visitor, trigger tickwire.Entity) {
			if t.World.IsServer() {
				r.heard = append(r.heard, news{entry, trigger})
			}
			if tally := r.tallies.Edit(t.World, visitor); tally != nil && entry {
				tally.Entries++
			} else if tally != nil {
				tally.Exits++
			}
		}
	}
	r.space.OnEnter(hear(true))
	r.space.OnExit(hear(false))
	return r
}

func (r *watcher) visitor(traits ...tickwire.Trait) tickwire.Entity {
	return r.spawn(xy(0, 0), ball(0.5), append(traits, r.space.Visitor(collide.Default), r.tallies.With(Tally{}))...)
}

func (r *watcher) expect(want ...news) {
	r.Helper()
	if !slices.Equal(r.heard, want) {
		r.Errorf("the server heard %v, want %v", r.heard, want)
	}
	r.heard = nil
}

func (r *watcher) tally(c *netsim.Client, e tickwire.Entity) Tally {
	tally, _ := r.tallies.Get(c.World(), e)
	return tally
}

func (r *watcher) drift() {
	r.game.OnStep(func(t *tickwire.Tick) {
		for e, b := range r.bodies.EditAll(t.World) {
			if b.Vel != (geom.Vec3{}) {
				b.Pos, b.Vel, _ = r.space.Move(t, e, b.Pos, b.Vel, collide.Mover{})
			}
		}
	})
}

func TestVisitIsPredicted(t *testing.T) {
	r := newWatcher(t)
	controls := r.steer()
	r.start(slow)
	plate, player := r.spawn(xy(3, 0), zone(2, 2)), r.visitor()
	c := r.join("ann", player)
	corrected := corrections(c)
	controls.Set(c.Client, Controls{Move: xy(1, 0)})
	if !r.RunUntil(time.Second, func() bool { return r.tally(c, player).Entries == 1 }) {
		t.Fatal("the client predicted no entry")
	}
	r.expect()
	r.Run(2 * time.Second)
	if r.expect(in(plate), out(plate)); corrected() != 0 || r.tally(c, player) != (Tally{1, 1}) {
		t.Errorf("the client has %+v after %d corrections", r.tally(c, player), corrected())
	}
}

func TestMispredictedEntryIsUndone(t *testing.T) {
	r := newWatcher(t)
	controls := r.steer()
	r.start(slow)
	plate, player := r.spawn(xy(3, 0), zone(2, 2)), r.visitor()
	c := r.join("ann", player)
	controls.Set(c.Client, Controls{Move: xy(1, 0)})
	if !r.RunUntil(time.Second, func() bool { return r.tally(c, player).Entries == 1 }) {
		t.Fatal("the client predicted no entry")
	}
	door := r.spawn(xy(2, 0), collide.Collider{Shape: geom.Box(xy(0.1, 9))})
	r.Run(time.Second)
	if r.expect(); r.tally(c, player) != (Tally{}) {
		t.Errorf("behind a door the client has %+v", r.tally(c, player))
	}
	r.w.Despawn(door)
	r.Run(2 * time.Second)
	if r.expect(in(plate), out(plate)); r.tally(c, player) != (Tally{1, 1}) {
		t.Errorf("beyond the plate the client has %+v", r.tally(c, player))
	}
}

func TestOthersPredictTheVisitsOfABall(t *testing.T) {
	r := newWatcher(t)
	r.drift()
	r.space.OnEnter(func(t *tickwire.Tick, _, trigger tickwire.Entity) { t.World.Despawn(trigger) })
	r.start(slow)
	coin, wire := r.spawn(xy(40, 0), zone(3, 1), tickwire.PredictedByAll), r.spawn(xy(50.4, 0), zone(0, 1), tickwire.PredictedByAll)
	e := r.visitor(tickwire.PredictedByAll)
	r.space.Colliders.Edit(r.w, e).Shape = geom.Sphere(0.01)
	c := r.join("ann", r.w.Spawn())
	r.bodies.Edit(r.w, e).Vel = xy(64, 0)
	r.Run(300 * time.Millisecond)
	corrected := corrections(c)
	r.Run(time.Second)
	if r.expect(in(coin), out(coin), in(wire), out(wire)); corrected() != 0 || r.tally(c, e) != (Tally{2, 2}) {
		t.Errorf("the client has %+v after %d corrections", r.tally(c, e), corrected())
	}
}

func TestTriggerOutOfScopeIsLeftToTheServer(t *testing.T) {
	r := newWatcher(t)
	r.start(slow)
	player := r.visitor()
	trap := r.spawn(xy(0, 0), zone(2, 2))
	c := r.join("ann", player)
	r.w.Set(trap, tickwire.OwnerOnly)
	r.Run(time.Second)
	corrected := corrections(c)
	r.Run(time.Second)
	if r.expect(in(trap)); c.World().Alive(trap) || corrected() != 0 || r.tally(c, player) != (Tally{1, 0}) {
		t.Errorf("the client has %+v after %d corrections", r.tally(c, player), corrected())
	}
}

func TestEveryEndOfAVisitIsAnExit(t *testing.T) {
	type pair struct{ e, plate tickwire.Entity }
	for name, end := range map[string]func(*watcher, pair){
		"the trigger goes":          func(r *watcher, p pair) { r.w.Despawn(p.plate) },
		"the visitor goes":          func(r *watcher, p pair) { r.w.Despawn(p.e) },
		"both go":                   func(r *watcher, p pair) { r.w.Despawn(p.plate); r.w.Despawn(p.e) },
		"the trigger loses shape":   func(r *watcher, p pair) { r.space.Colliders.Remove(r.w, p.plate) },
		"the visitor loses shape":   func(r *watcher, p pair) { r.space.Colliders.Remove(r.w, p.e) },
		"the trigger turns solid":   func(r *watcher, p pair) { r.space.Colliders.Edit(r.w, p.plate).Trigger = false },
		"the trigger moves":         func(r *watcher, p pair) { r.bodies.Edit(r.w, p.plate).Pos.X = 9 },
		"the visitor changes layer": func(r *watcher, p pair) { r.w.Set(p.e, r.space.Visitor(2)) },
		"the visitor changes zone":  func(r *watcher, p pair) { r.w.Set(p.e, tickwire.Zone(2)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newWatcher(t)
			r.start(tickwire.Conditions{})
			p := pair{r.visitor(), r.spawn(xy(0, 0), zone(2, 2))}
			r.Run(time.Second)
			r.expect(in(p.plate))
			end(r, p)
			r.Step()
			r.expect(out(p.plate))
			r.Run(time.Second)
			r.expect()
		})
	}
}

func TestFastMoverCrossesThinTriggersInOrder(t *testing.T) {
	r := newWatcher(t)
	r.game.OnStep(func(t *tickwire.Tick) {
		for e := range r.tallies.All(t.World) {
			b := r.bodies.Edit(t.World, e)
			b.Pos, _, _ = r.space.Move(t, e, b.Pos, b.Vel.Scale(64), collide.Mover{})
		}
	})
	r.start(tickwire.Conditions{})
	goal, second, first := r.spawn(xy(30, 0), zone(2, 2)), r.spawn(xy(20, 0), zone(0, 2)), r.spawn(xy(10, 0), zone(0.01, 2))
	home, e := r.spawn(xy(1, 0), zone(2, 2)), r.visitor()
	r.Step()
	r.expect(in(home))
	r.bodies.Edit(r.w, e).Vel.X = 30
	r.Step()
	r.expect(out(home), in(first), out(first), in(second), out(second), in(goal))
	r.bodies.Set(r.w, e, Body{Pos: xy(-9, 0)})
	r.Step()
	r.expect(out(goal)) // a teleport crosses nothing
}

func TestRoundingNeitherRepeatsNorSkipsAVisit(t *testing.T) {
	for _, prediction := range []tickwire.Prediction{tickwire.PredictedByAll, tickwire.Unpredicted} {
		r := newWatcher(t)
		r.drift()
		r.start(tickwire.Conditions{})
		wire, e := r.spawn(xy(3, 0), zone(0.003, 2)), r.visitor(prediction)
		r.space.Colliders.Edit(r.w, e).Shape = geom.Sphere(0.028)
		for speed := float32(1); speed < 9; speed += 0.037 {
			r.space.Colliders.Edit(r.w, e).Shape.Radius += 0.0001
			r.bodies.Set(r.w, e, Body{Pos: xy(2.5, 0), Vel: xy(speed, 0)})
			r.RunUntil(time.Second, func() bool { return r.body(e).Pos.X > 3.2 })
			r.expect(in(wire), out(wire))
		}
	}
}

func TestNinthTriggerWaitsItsTurn(t *testing.T) {
	r := newWatcher(t)
	r.start(tickwire.Conditions{})
	r.visitor()
	var entries []news
	for range 9 {
		entries = append(entries, in(r.spawn(xy(0, 0), zone(2, 2))))
	}
	r.Run(time.Second)
	r.expect(entries[:8]...)
	r.w.Despawn(entries[2].trigger)
	r.Step()
	r.expect(out(entries[2].trigger), entries[8])
}

func TestVisitsPairUpWhateverHandlersDo(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(3, 4))
	var all []tickwire.Entity
	meddle := func(visitor, trigger tickwire.Entity) {
		switch random.IntN(16) {
		case 0:
			r.w.Despawn(visitor)
		case 1:
			r.w.Despawn(trigger)
		case 2:
			r.w.Despawn(all[random.IntN(len(all))])
		case 3:
			r.space.Colliders.Remove(r.w, visitor)
		case 4:
			r.w.Set(visitor, r.space.Visitor(0), r.bodies.With(Body{}))
		}
	}
	open, entries := map[[2]tickwire.Entity]bool{}, 0
	hear := func(entry bool) func(*tickwire.Tick, tickwire.Entity, tickwire.Entity) {
		return func(_ *tickwire.Tick, visitor, trigger tickwire.Entity) {
			key := [2]tickwire.Entity{visitor, trigger}
			if open[key] == entry || entry && (!r.w.Alive(visitor) || !r.w.Alive(trigger)) {
				t.Fatalf("%v: entry is %v, out of turn", key, entry)
			}
			if delete(open, key); entry {
				open[key] = true
				entries++
			}
			meddle(visitor, trigger)
		}
	}
	r.space.OnEnter(hear(true))
	r.space.OnExit(hear(false))
	r.game.OnStep(func(t *tickwire.Tick) {
		for e, b := range r.bodies.EditAll(t.World) {
			b.Pos, _, _ = r.space.Move(t, e, b.Pos.Scale(0.5), somewhere(random, 500), collide.Mover{Layers: 2})
		}
	})
	r.start(tickwire.Conditions{})
	for range 300 {
		all = append(all, r.spawn(xy(0, 0), ball(1), r.space.Visitor(0)), r.spawn(xy(0, 0), zone(4, 4)), r.spawn(xy(0, 0), zone(4, 4)))
		for ; len(all) > 30; all = all[1:] {
			r.w.Despawn(all[0])
		}
		r.Step()
	}
	for _, e := range all {
		r.w.Despawn(e)
	}
	if r.Step(); len(open) > 0 || entries < 500 {
		t.Errorf("%d of %d entries had no exit", len(open), entries)
	}
}

func TestVisitsPairUpUnderFaults(t *testing.T) {
	entries := 0
	_, err := netsim.Check(netsim.CheckOptions{Runs: 3}, func(uint64) netsim.Scenario {
		r := newRig(t, rect(-4, -4, -3, 4), rect(3, -4, 4, 4), rect(-4, -4, 4, -3), rect(-4, 3, 4, 4))
		controls, inside := r.steer(), map[tickwire.Entity]int{}
		count := func(change int) func(*tickwire.Tick, tickwire.Entity, tickwire.Entity) {
			return func(t *tickwire.Tick, visitor, _ tickwire.Entity) {
				if t.World.IsServer() {
					inside[visitor] += change
					entries += max(change, 0)
				}
			}
		}
		r.space.OnEnter(count(1))
		r.space.OnExit(count(-1))
		r.game.OnStart(func(w *tickwire.World) { w.Spawn(r.bodies.With(Body{}), r.space.Colliders.With(zone(2, 2))) })
		r.game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
			p.Control(t.World.Spawn(r.bodies.With(Body{}), r.space.Colliders.With(ball(0.3)), r.space.Visitor(0)))
		})
		return netsim.Scenario{
			Game: r.game,
			Play: func(c *tickwire.Client, random *rand.Rand) func() {
				return func() {
					if random.IntN(16) == 0 {
						controls.Set(c, Controls{Move: somewhere(random, 2).XY().Vec3()})
					}
				}
			},
			Verify: func(*tickwire.World) error {
				for e, visits := range inside {
					if visits != 0 && visits != 1 {
						return fmt.Errorf("%v is in the one trigger %d times", e, visits)
					}
				}
				return nil
			},
		}
	})
	if err != nil || entries < 10 {
		t.Errorf("after %d entries: %v", entries, err)
	}
}
