package tickwire_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const slugSpeed = 8

// Slug is what a pawn fires. It goes when its life has run out, unless that began at zero.
type Slug struct{ Life uint16 }

// armoury is a yard in which firing spawns a slug.
type armoury struct {
	*yard
	slugs *tw.Store[Slug]
	life  uint16
	// jammed says on which side firing does nothing.
	jammed func(t *tw.Tick) bool
	// served and predicted have what each side has fired, outside replays.
	served, predicted []tw.Entity
}

func newArmoury(t *testing.T, config tw.Config) *armoury {
	a := &armoury{yard: newYard(t, config), jammed: func(*tw.Tick) bool { return false }}
	a.slugs = tw.Component[Slug](a.Game)
	kind := a.Kind("slug")
	a.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if !in.Fire || a.jammed(t) {
			return
		}
		flight := Pawn{Pos: a.pawnIn(t.World, e).Pos, Vel: geom.V2(slugSpeed, 0)}
		slug := t.World.Spawn(kind, tw.SpawnedBy(e), a.pawns.With(flight), a.slugs.With(Slug{a.life}))
		if t.World.IsServer() {
			a.served = append(a.served, slug)
		} else if !t.Replaying {
			a.predicted = append(a.predicted, slug)
		}
	}
	a.OnStep(func(t *tw.Tick) {
		for e, slug := range a.slugs.EditAll(t.World) {
			if slug.Life == 1 {
				t.World.Despawn(e)
			} else if slug.Life > 1 {
				slug.Life--
			}
		}
	})
	return a
}

// shoot fires, and returns the slug as soon as it is predicted.
func (a *armoury) shoot(s *seat) tw.Entity {
	a.t.Helper()
	before := len(a.predicted)
	s.fire()
	a.until("the shot", func() bool { return len(a.predicted) > before })
	return a.predicted[before]
}

func onServer(t *tw.Tick) bool { return t.World.IsServer() }

// lives returns each entity's part of a story.
func lives(story []string) map[string]string {
	all := map[string]string{}
	for _, line := range story {
		e, what, _ := strings.Cut(line, " ")
		all[e] = strings.TrimSpace(all[e] + " " + what)
	}
	return all
}

func TestAPredictedSpawnIsAdoptedWithNoSecondAppearance(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		a := newArmoury(t, config)
		meshes := tw.Local[string](a.Game)
		ann, bob := a.open(lagging), a.enter("bob")
		ann.tell()
		ann.world.OnAppear(func(e tw.Entity) {
			equal(t, a.slugs.Has(ann.world, e), true)
			equal(t, []any{ann.world.Kind(e), ann.world.Role(e), ann.world.Owned(e)}, []any{"slug", tw.Predicted, true})
			meshes.Set(ann.world, e, "tracer")
		})
		a.slugs.OnAdd(ann.world, func(tw.Entity, Slug) { ann.say("added") })
		meshes.OnRemove(ann.world, func(tw.Entity, string) { ann.say("mesh freed") })
		slug := a.shoot(ann)
		equal(t, ann.tell(), f("%v appeared", slug))
		equal(t, len(a.served), 0)

		a.Run(max(2*time.Second, a.ticks(6)))
		equal(t, a.served, []tw.Entity{slug})
		equal(t, a.server.Owner(slug), ann.Player)
		equal(t, ann.tell(), "")
		equal(t, ann.KnownThrough(slug) > 0, true)
		equal(t, ann.corrections(), 0)
		equal(t, bob.tell(), f("%v appeared", slug))
		equal(t, bob.world.Role(slug), tw.Replica)

		a.server.Despawn(slug)
		a.Run(max(2*time.Second, a.ticks(6)))
		equal(t, ann.tell(), f("%v destroyed, mesh freed", slug))
	})
}

func TestAnAdoptedSpawnIsDrawnWithoutAJump(t *testing.T) {
	eachOf(t, "%d frames", everyFrameRate, func(t *testing.T, fps int) {
		a := newArmoury(t, tw.Config{})
		ann := a.open(lagging)
		ann.SetFrameRate(fps)
		a.Run(3 * time.Second)
		ann.drawn(ann.pawn)
		slug := a.shoot(ann)
		a.Step() // it waits at its first state for the rest of that tick
		stills := ann.film(slug, func() { a.upsetOften(ann.pawn, 5, time.Second) })
		stills.keepsPace(t, "x", still.x, 0.8*slugSpeed, 1.2*slugSpeed)
	})
}

func TestASpawnThatTheServerPlacesElsewhereGlidesThere(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	ann := a.open(lagging)
	ann.drawn(ann.pawn)
	slug := a.shoot(ann)
	a.Step()
	a.pawns.Edit(a.server, ann.pawn).Pos.Y = 1
	stills := ann.filmFor(slug, time.Second)
	stills.keepsPace(t, "x", still.x, 0.8*slugSpeed, 1.2*slugSpeed)
	stills.keepsPace(t, "y", still.y, 0, 10.1)
	equal(t, stills.last().pos.Y, 1)
	equal(t, ann.tell(), f("%v appeared", slug))
}

func TestASpawnThatTheServerDoesNotMakeIsMispredicted(t *testing.T) {
	eachCadence(t, func(t *testing.T, config tw.Config) {
		a := newArmoury(t, config)
		a.jammed = onServer
		meshes := tw.Local[string](a.Game)
		ann := a.open(lagging)
		slug := a.shoot(ann)
		meshes.Set(ann.world, slug, "tracer")
		glow := ann.world.Spawn(tw.ChildOf(slug))
		ann.world.OnDisappear(func(e tw.Entity, _ tw.Departure) {
			equal(t, []bool{a.slugs.Has(ann.world, e), meshes.Has(ann.world, e)}, []bool{true, true})
		})
		a.Run(max(2*time.Second, a.ticks(6)))
		equal(t, ann.tell(), f("%v appeared, %[1]v mispredicted", slug))
		equal(t, []int{ann.world.Len(), a.slugs.Len(ann.world), meshes.Len(ann.world)}, []int{1, 0, 0})
		equal(t, ann.world.Alive(glow), false)
		equal(t, ann.corrections(), 1)
	})
}

func TestASpawnThatACorrectionRulesOutGoesAtOnce(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	ann := a.open(lagging)
	a.jammed = func(t *tw.Tick) bool { return a.pawnIn(t.World, ann.pawn).Score > 0 }
	a.upset(ann.pawn)
	slug := a.shoot(ann)
	a.until("the correction", func() bool { return ann.corrections() > 0 })
	equal(t, ann.tell(), f("%v appeared, %[1]v mispredicted", slug))
	equal(t, ann.correctionsIn(time.Second), 0)
}

func TestASpawnThatWasNotPredictedJoinsThePrediction(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	a.jammed = func(t *tw.Tick) bool { return !onServer(t) }
	ann := a.open(lagging)
	ann.fire()
	a.Run(time.Second)
	slug := a.served[0]
	equal(t, ann.tell(), f("%v appeared", slug))
	between(t, "the slug's lead", a.pawnIn(ann.world, slug).Pos.X-a.pawnIn(a.server, slug).Pos.X, 0.7, 1.3)
}

func TestASpawnInAnotherTickIsAnotherEntity(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	ann := a.open(lagging)
	ann.Partition(true)
	guess := a.shoot(ann)
	a.steps(2)
	ann.Partition(false)
	a.Run(time.Second)
	equal(t, len(a.served), 1)
	equal(t, lives(ann.story), map[string]string{guess.String(): "appeared mispredicted", a.served[0].String(): "appeared"})
}

func TestSpawnsOfSpawnsAndSeveralInATickAreAllAdopted(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	a.life = 10
	a.System(tw.OnServer|tw.InPrediction, -1, func(t *tw.Tick) {
		for e, slug := range a.slugs.All(t.World) {
			for i := uint8(0); slug.Life == 5 && i < 3; i++ {
				shard := t.World.Spawn(tw.SpawnedBy(e), a.bodies.With(Body{Health: i}))
				t.World.Spawn(tw.SpawnedBy(shard), tw.ChildOf(shard), a.notes.With(Note{Friend: shard}))
			}
		}
	})
	ann := a.open(lagging)
	slug := a.shoot(ann)
	a.steps(10)
	predicted := maps.Collect(a.notes.All(ann.world))
	equal(t, len(predicted), 3)
	a.settle()
	equal(t, maps.Collect(a.notes.All(a.server)), predicted)
	for e, note := range predicted {
		equal(t, ann.world.Parent(e), note.Friend)
		equal(t, slices.Index(ann.story, f("%v appeared", note.Friend)) < slices.Index(ann.story, f("%v appeared", e)), true)
	}
	equal(t, len(ann.story), 8)
	equal(t, lives(ann.story)[slug.String()], "appeared predicted gone")
	equal(t, ann.corrections(), 0)
}

func TestEachSlugOfAStreamAppearsAndGoesOnce(t *testing.T) {
	eachOf(t, "%d sends", []int{64, 10}, func(t *testing.T, sends int) {
		eachOf(t, "a life of %d", []uint16{2, 5, 14, 40}, func(t *testing.T, life uint16) {
			eachOf(t, "loss %v", []float64{0, 0.1}, func(t *testing.T, loss float64) {
				a := newArmoury(t, tw.Config{SendRate: sends})
				a.life = life
				ann := a.open(tw.Conditions{RTT: 150 * ms, Loss: loss})
				ann.SetFrameRate(144)
				a.Run(4 * time.Second)
				missed, corrections := ann.InputStats().Missed, ann.corrections()
				for range 60 {
					ann.fire()
					a.steps(3)
				}
				a.Run(2 * time.Second)
				told := lives(ann.story)
				equal(t, len(a.served), 60)
				for _, slug := range a.predicted {
					if slices.Contains(a.served, slug) {
						equal(t, told[slug.String()], "appeared predicted gone")
					}
				}
				between(t, "the corrections", ann.corrections()-corrections, 0, 4*(ann.InputStats().Missed-missed))
				equal(t, ann.world.Len(), 1)
			})
		})
	})
}

func TestAPredictedDespawnTakesChildrenAndAttachmentsAndMayBeUndone(t *testing.T) {
	for _, agreed := range []bool{true, false} {
		y := newYard(t, tw.Config{})
		meshes := tw.Local[string](y.Game)
		var coin tw.Entity
		y.onInput = func(t *tw.Tick, _ tw.Entity, in Stick) {
			if in.Fire && (agreed || !onServer(t)) {
				t.World.Despawn(coin)
			}
		}
		ann := y.open(lagging)
		coin = y.spawn(at(1, 0), tw.PredictedByAll)
		glint := y.spawn(at(0, 1), tw.ChildOf(coin))
		y.settle()
		ann.tell()
		meshes.Set(ann.world, coin, "coin")
		glow := ann.world.Spawn(tw.ChildOf(glint))

		ann.fire()
		y.steps(2)
		equal(t, ann.tell(), f("%v predicted gone, %v predicted gone", glint, coin))
		equal(t, []bool{ann.world.Alive(coin), ann.world.Alive(glint), ann.world.Alive(glow)}, make([]bool, 3))
		equal(t, []int{ann.world.Len(), y.bodies.Len(ann.world), meshes.Len(ann.world)}, []int{1, 0, 0})
		equal(t, slices.Collect(ann.world.Entities()), []tw.Entity{ann.pawn})
		equal(t, len(maps.Collect(y.bodies.AllAt(ann.Client.View())))+len(maps.Collect(y.bodies.All(ann.world))), 0)

		y.Run(time.Second)
		if y.settle(); agreed {
			equal(t, ann.tell(), "")
			equal(t, ann.corrections(), 0)
			continue
		}
		equal(t, ann.tell(), f("%v appeared, %v appeared", coin, glint))
		place, _ := ann.world.Position(glint)
		equal(t, place, geom.V3(1, 1, 0))
		equal(t, meshes.Has(ann.world, coin), false)
	}
}

func TestADespawnIsNotPredictedIfAChildIsUnpredicted(t *testing.T) {
	y := newYard(t, tw.Config{})
	var coin tw.Entity
	y.onInput = func(t *tw.Tick, _ tw.Entity, in Stick) {
		if in.Fire {
			t.World.Despawn(coin)
		}
	}
	ann := y.open(lagging)
	coin = y.spawn(at(1, 0), tw.PredictedByAll)
	glint := y.spawn(at(0, 1), tw.ChildOf(coin), tw.Unpredicted)
	y.settle()
	ann.tell()
	ann.fire()
	y.steps(5)
	equal(t, ann.tell(), "")
	y.settle()
	equal(t, ann.tell(), f("%v destroyed, %v destroyed", glint, coin))
}

func TestReplaysOfSpawnsAndDespawnsTellHooksNothing(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	a.life = 8
	meshes := tw.Local[int](a.Game)
	ann := a.open(tw.Conditions{RTT: 400 * ms})
	ann.world.OnAppear(func(e tw.Entity) { meshes.Set(ann.world, e, 1) })
	meshes.OnRemove(ann.world, func(tw.Entity, int) { ann.say("mesh freed") })
	a.upsetOften(ann.pawn, 1, 500*ms)
	ann.fire()
	a.upsetOften(ann.pawn, 1, time.Second)
	equal(t, ann.tell(), f("%v appeared, %[1]v predicted gone, mesh freed", a.served[0]))
}

func TestOthersWhoPredictTheCausePredictItsSpawns(t *testing.T) {
	y := newYard(t, tw.Config{})
	var turret tw.Entity
	y.OnStep(func(t *tw.Tick) {
		if t.Number%16 == 0 && t.World.Alive(turret) {
			t.World.Spawn(tw.SpawnedBy(turret), y.pawns.With(Pawn{Vel: east}))
		}
	})
	ann := y.open(lagging)
	turret = y.spawn(at(0, 0), tw.PredictedByAll)
	y.Run(time.Second)
	ann.tell()
	ahead := 0
	ann.world.OnAppear(func(e tw.Entity) {
		if !y.server.Alive(e) {
			ahead++
		}
	})
	equal(t, ann.correctionsIn(2*time.Second), 0)
	equal(t, []int{ahead, len(ann.story)}, []int{8, 8})
}

func TestASpawnThatIsNotPredictedOnTheServerIsStillAdopted(t *testing.T) {
	y := newYard(t, tw.Config{})
	var grenade tw.Entity
	y.onInput = func(t *tw.Tick, e tw.Entity, in Stick) {
		if in.Fire {
			grenade = t.World.Spawn(tw.SpawnedBy(e), tw.Unpredicted, y.pawns.With(Pawn{Vel: east}))
		}
	}
	ann := y.open(lagging)
	ann.drawn(ann.pawn)
	ann.fire()
	y.steps(3)
	stills := ann.filmFor(grenade, time.Second)
	equal(t, ann.tell(), f("%v appeared", grenade))
	equal(t, ann.world.Role(grenade), tw.Replica)
	stills.keepsPace(t, "x", still.x, -3, 2)
}

func TestPredictedSpawnsEndWithTheConnectionOrWithPrediction(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	ann, bob := a.open(lagging), a.enter("bob")
	slug := a.shoot(ann)
	ann.SetPrediction(false)
	a.Run(time.Second)
	equal(t, ann.world.Role(slug), tw.Replica)
	equal(t, strings.Count(lives(ann.story)[slug.String()], "appeared"), 1+strings.Count(lives(ann.story)[slug.String()], "mispredicted"))

	slug = a.shoot(bob)
	bob.Close()
	equal(t, lives(bob.story)[slug.String()], "appeared disconnected")
	equal(t, bob.world.Len(), 0)
}

func TestASpawnWhoseCauseDiesFirstIsMispredicted(t *testing.T) {
	a := newArmoury(t, tw.Config{})
	ann := a.open(lagging)
	a.server.Despawn(ann.pawn)
	slug := a.shoot(ann)
	a.Run(time.Second)
	equal(t, lives(ann.story), map[string]string{slug.String(): "appeared mispredicted", ann.pawn.String(): "destroyed"})
	equal(t, ann.world.Len(), 0)
	equal(t, ann.Client.Controlled(), tw.Entity{})
}

func TestASpawnSurvivesAStallJustAfterIt(t *testing.T) {
	eachOf(t, "%v", []time.Duration{100 * ms, 500 * ms, 3 * time.Second}, func(t *testing.T, stall time.Duration) {
		a := newArmoury(t, tw.Config{})
		ann := a.open(lagging)
		slug := a.shoot(ann)
		ann.Stall(true)
		a.Run(stall)
		ann.Stall(false)
		a.Run(time.Second)
		equal(t, ann.tell(), f("%v appeared", slug))
		between(t, "the slug's lead", a.pawnIn(ann.world, slug).Pos.X-a.pawnIn(a.server, slug).Pos.X, 0.7, 1.3)
	})
}
