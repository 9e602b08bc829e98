package tickwire_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/snapshot"
)

type Memory struct{ Seen []tw.Entity }

func TestRandomWorldsAreRestoredExactly(t *testing.T) {
	for seed := range uint64(10) {
		y := newYard(t, tw.Config{TickRate: 30})
		memories, kind := tw.Saved[Memory](y.Game), y.Kind("thing", tw.Priority(2))
		y.onInput = func(t *tw.Tick, e tw.Entity, _ Stick) {
			if t.Number%7 == 0 {
				t.World.Spawn(tw.SpawnedBy(e), y.pawns.With(Pawn{}))
			}
		}
		w, random := y.start(tw.Conditions{}).server, rand.New(rand.NewPCG(seed, 0))
		players := []*tw.Player{y.join("ann").Player, y.join("bob").Player, y.spectate("eye").Player, nil}
		for range 60 {
			all := append(slices.Collect(w.Entities()), tw.Entity{})
			e, other, p := all[random.IntN(len(all))], all[random.IntN(len(all))], players[random.IntN(len(players))]
			traits := []tw.Trait{
				tw.ChildOf(other), tw.HeldBy(other), tw.OwnedBy(p), tw.Team(random.IntN(3)), tw.Zone(random.IntN(3)), tw.Radius(2),
				tw.OwnerOnly, tw.PredictedByAll, memories.With(Memory{all[:len(all)/2]}), y.notes.With(Note{"hello", other}),
			}
			w.Spawn(kind, traits[random.IntN(len(traits))], traits[random.IntN(len(traits))])
			if note := y.notes.EditFor(p, other); note != nil && random.IntN(3) == 0 {
				note.Text = "for you"
			} else if random.IntN(3) == 0 && w.Owner(e) == nil {
				w.Despawn(e)
			}
			y.Step()
		}
		y.problems = nil // a parent may have been despawned
		declared, err := driver.Declarations(y.Game)
		must(t, err)
		want := y.core().Snapshot()
		data, err := save.Encode(declared.World, want)
		must(t, err)
		from, _, err := save.Decode(declared.World, data)
		must(t, err)

		restored, _, err := driver.NewServer(y.Game, driver.ServerOptions{Restore: &driver.Restore{World: from}, Audit: true})
		must(t, err)
		must(t, driver.CheckBooks(restored))
		if got := restored.Snapshot(); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got\n%+v\nwant\n%+v", seed, got, want)
		}
	}
}

func TestASnapshotSharesNothingWithItsWorld(t *testing.T) {
	r := newRig(t, tw.Config{})
	memories := tw.Saved[Memory](r.Game)
	w := r.start(tw.Conditions{}).server
	e := w.Spawn(memories.With(Memory{make([]tw.Entity, 1)}))
	copied := r.core().Snapshot()
	memories.Edit(w, e).Seen[0] = e
	equal(t, copied.Columns[0].Values, any([]Memory{{make([]tw.Entity, 1)}}))
}

// Only the copy is on the tick's goroutine.
func BenchmarkSave(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		g := tw.NewGame("test", tw.Config{})
		bodies := tw.Component[Body](g)
		g.OnStart(func(w *tw.World) {
			for i := range size {
				w.Spawn(bodies.With(at(float32(i%1000), float32(i/1000))))
			}
		})
		core, _, err := driver.NewServer(g, driver.ServerOptions{})
		must(b, err)
		declared, err := driver.Declarations(g)
		must(b, err)
		var copied *snapshot.World
		var data []byte
		b.Run(fmt.Sprint("copy/", size), func(b *testing.B) {
			for b.Loop() {
				copied = core.Snapshot()
			}
		})
		b.Run(fmt.Sprint("encode/", size), func(b *testing.B) {
			for copied = core.Snapshot(); b.Loop(); {
				data, err = save.Encode(declared.World, copied)
				must(b, err)
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
		b.Run(fmt.Sprint("restore/", size), func(b *testing.B) {
			data, err = save.Encode(declared.World, core.Snapshot())
			for must(b, err); b.Loop(); {
				from, _, err := save.Decode(declared.World, data)
				must(b, err)
				_, _, err = driver.NewServer(g, driver.ServerOptions{Restore: &driver.Restore{World: from}})
				must(b, err)
			}
		})
	}
}
