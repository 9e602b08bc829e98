package games_test

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func listen(t *testing.T, game *tickwire.Game, saves store.Store) *host.Server {
	t.Helper()
	server, err := host.Listen(game, host.Options{
		Addr: "127.0.0.1:0", NoWebTransport: true, Store: saves, StallLimit: -1, SaveEvery: time.Hour, Logger: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

// copyOf returns what a store would hold if its server were killed now.
func copyOf(t *testing.T, saves store.Store) store.Store {
	t.Helper()
	copied := store.Memory()
	keys, err := saves.List(t.Context(), "saves/")
	must(t, err)
	for _, key := range keys {
		value, _, err := saves.Get(t.Context(), key)
		must(t, err)
		_, err = copied.Put(t.Context(), key, value, 0)
		must(t, err)
	}
	return copied
}

// film has a picture of every world of a game, once in a second of its ticks.
type film struct {
	mu       sync.Mutex
	pictures map[*tickwire.World]map[int64][]string
}

// shoot leaves out handles, since a restored world may fill its vacant slots in another order.
func (f *film) shoot(t *tickwire.Tick) {
	if t.Number%30 != 0 {
		return
	}
	w := t.World
	picture := []string{fmt.Sprint(w.InspectGlobals())}
	for e := range w.Entities() {
		picture = append(picture, fmt.Sprintln(w.Kind(e), w.Owner(e) != nil, w.Team(e), w.Parent(e), w.Inspect(e)))
	}
	slices.Sort(picture)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pictures[w] == nil {
		f.pictures[w] = map[int64][]string{}
	}
	f.pictures[w][t.Number] = picture
}

func (f *film) of(t *testing.T, server *host.Server) map[int64][]string {
	t.Helper()
	var world *tickwire.World
	must(t, server.Do(func(w *tickwire.World) { world = w }))
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.pictures[world])
}

// Three worlds of one Game run at once. State that was outside them, or not in the save, would part the restored one from its original.
func TestARestoredRoomGoesOnAsItsOriginalDoes(t *testing.T) {
	for _, game := range []*tickwire.Game{plaza.NewPlayable().Game, squiggle.New().Game, dungeon.New().Game} {
		t.Run(game.Name(), func(t *testing.T) {
			t.Parallel()
			f, saves := &film{pictures: map[*tickwire.World]map[int64][]string{}}, store.Memory()
			game.System(tickwire.OnServer, 100, f.shoot)
			original := listen(t, game, saves)
			_, err := original.Open(t.Context(), host.RoomOptions{ID: "another"})
			must(t, err)
			ann, err := original.Join(t.Context(), "ann")
			must(t, err)
			defer ann.Close()
			await(t, "a second of play", func() bool {
				return ann.Poll() == nil && ann.Controlled() != tickwire.Entity{} && len(f.of(t, original)) > 0
			})
			own := ann.Controlled()
			must(t, original.Room(game.Name()).Save(t.Context()))

			restored := listen(t, game, copyOf(t, saves))
			var tick int64
			await(t, "both to go on", func() bool {
				must(t, ann.Poll())
				if ticks := slices.Sorted(maps.Keys(f.of(t, restored))); len(ticks) > 1 {
					tick = ticks[1]
				}
				return tick > 0 && f.of(t, original)[tick] != nil
			})
			want, got := f.of(t, original), f.of(t, restored)
			if got[30] != nil || slices.Equal(want[30], want[tick]) {
				t.Fatal("the copy started afresh, or nothing has moved")
			}
			if !slices.Equal(got[tick], want[tick]) {
				missing := slices.DeleteFunc(want[tick], func(line string) bool { return slices.Contains(got[tick], line) })
				t.Errorf("at tick %d the restored room lacks:\n%.2000s", tick, strings.Join(missing, ""))
			}

			back, err := restored.Join(t.Context(), "ann")
			must(t, err)
			defer back.Close()
			await(t, "ann to have her own entity again", func() bool { return back.Poll() == nil && back.Controlled() == own })
		})
	}
}
