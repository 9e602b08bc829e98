package scene_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/lobby"
	"github.com/tickwire/tickwire/netsim"
	"github.com/tickwire/tickwire/scene"
)

var awkward = []string{
	"", "null", "~", "none", "No", "007", "1e3", "-", "- a", "a: b", "a #b", " a", "a ", "<<", "*a", "a,b", "-5deg", "12.3", "ball-1", "entity-1",
	"two\nlines", "\t\"'\\\x00\x7f\u0085\u2028\ufeff😀", "Ball", "ball", strings.Repeat("long ", 20) + "one", strings.Repeat("k", 1100),
}

// randomWorld gives each entity a number of its own as its Zone, by which to find it again.
func (g *testGame) randomWorld(t testing.TB, random *rand.Rand, count int) *tickwire.World {
	w := g.world(t)
	all := make([]tickwire.Entity, count)
	for i := range all {
		if all[i] = w.Spawn(g.kinds[random.IntN(2)], tickwire.Zone(i+1)); i%5 == 0 {
			w.Despawn(all[i])
			all[i] = w.Spawn(tickwire.Zone(i + 1))
		}
	}
	random.Shuffle(count, func(i, j int) { all[i], all[j] = all[j], all[i] })
	text := func() string { return awkward[random.IntN(len(awkward))] }
	anyone := func() tickwire.Entity { return all[random.IntN(count)] }
	weapon, _ := g.weapons.Find(w, "null")
	for i, e := range all {
		for _, change := range []func(){
			func() {
				if name := text(); len(name) <= 128 && w.Named(name) == (tickwire.Entity{}) {
					w.Set(e, tickwire.Name(name))
				}
			},
			func() { _ = edit.Of(w).Hang(e, all[max(i-1, 0)], false) },
			func() { _ = edit.Of(w).Hang(e, all[max(i-1, 0)], false) },
			func() { _ = edit.Of(w).Hang(e, anyone(), true) },
			func() {
				w.Set(e, tickwire.Team(random.IntN(3)), tickwire.Visibility(random.IntN(3)), tickwire.Prediction(random.IntN(4)))
			},
			func() { w.Set(e, tickwire.Radius(random.Float32()), tickwire.Priority(20*random.Float32())) },
			func() { g.zones.Set(w, e, zone(text())) },
			func() {
				heading := []geom.Angle{geom.Angle(random.Float32()), math.Pi, -1e-9}[random.IntN(3)]
				g.bodies.Set(w, e, Body{geom.V3(1000*random.Float32(), 0, 1000), heading, geom.Color{B: 255, A: uint8(254 + i%2)}, uint8(i % 101), i%2 == 0, text()})
			},
			func() { g.bodies.Remove(w, e) },
			func() {
				g.wirings.Set(w, e, Wiring{
					anyone(), []tickwire.Entity{{}, anyone()}, map[tickwire.Entity]int64{anyone(): math.MinInt64, anyone(): 1, {}: 2},
					map[string]Slot{text(): {}, text(): {weapon, random.Uint64()}}, [3]Slot{2: {Weapon: weapon}},
					time.Duration(random.Int64() >> random.IntN(63)), math.Float64frombits(random.Uint64() >> 2), 0,
				})
			},
		} {
			if random.IntN(2) == 0 {
				change()
			}
		}
	}
	*g.weather.Edit(w) = Weather{Wind: random.Float32(), Sun: anyone()}
	return w
}

// contents describes a world without its handles.
func (g *testGame) contents(w *tickwire.World) map[uint32][]any {
	number := func(e tickwire.Entity) uint32 { return edit.Of(w).Traits(e).Zone }
	all := map[uint32][]any{0: {g.weather.Get(w).Wind, number(g.weather.Get(w).Sun)}}
	for e := range w.Entities() {
		traits := edit.Of(w).Traits(e)
		body, hasBody := g.bodies.Get(w, e)
		wiring, hasWiring := g.wirings.Get(w, e)
		text, hasText := g.zones.Get(w, e)
		references, grudges := []uint32{number(traits.Parent), number(traits.Holder), number(wiring.Target)}, map[uint32]int64{}
		for _, other := range wiring.Others {
			references = append(references, number(other))
		}
		for other, grudge := range wiring.Grudges {
			grudges[number(other)] = grudge
		}
		traits.Parent, traits.Holder, wiring.Target, wiring.Others, wiring.Grudges = tickwire.Entity{}, tickwire.Entity{}, tickwire.Entity{}, nil, nil
		all[number(e)] = []any{traits, body, hasBody, wiring, hasWiring, text, hasText, references, grudges}
	}
	return all
}

func TestWriteThenLoadGivesTheSameWorldAndTheSameFile(t *testing.T) {
	g := newGame()
	for seed := range uint64(60) {
		w := g.randomWorld(t, rand.New(rand.NewPCG(seed, 7)), 1+int(seed)/2)
		file := write(t, w)
		loaded := g.load(t, file)
		if want, got := g.contents(w), g.contents(loaded); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d gives\n%v, not\n%v, from\n%s", seed, got, want, file)
		}
		if again := write(t, loaded); again != file {
			t.Fatalf("seed %d is written as\n%s\nand then as\n%s", seed, file, again)
		}
	}
}

func TestPlayIsLeftOut(t *testing.T) {
	g := newGame()
	spark := g.Kind("spark")
	lobby.New(g.Game, lobby.Options{})
	scene.OmitKinds(g.Game, "spark")
	scene.OmitFields(g.Game, "Weather", "Body.Health", "lever:zone", "radius")
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		w := t.World
		p.Control(w.Spawn(g.kinds[0]))
		w.Spawn(tickwire.HeldBy(p.Controlled()))
		gone, smoke := w.Spawn(), w.Spawn(tickwire.ChildOf(w.Spawn(spark)))
		w.Despawn(gone)
		g.weather.Edit(w).Wind = 9
		w.Spawn(g.kinds[1], g.zones.With("hidden"), g.wirings.With(Wiring{
			Target: p.Controlled(), Others: []tickwire.Entity{gone, smoke}, Grudges: map[tickwire.Entity]int64{gone: 1}, Cache: 5,
		}))
		g.bodies.Edit(w, w.Spawn(g.kinds[0], g.zones.With("shown"), tickwire.Radius(5))).Health = 1
	})
	network, err := netsim.New(g.Game, netsim.Options{})
	if err == nil {
		_, err = network.Join("ann")
	}
	if err != nil {
		t.Fatal(err)
	}
	network.Run(time.Second)
	const want = `
  - kind: lever
    Wiring: {Others: [null, null], Slots: []}
  - kind: ball
    components:
      zone: shown
`
	if got := write(t, network.World()); got != "version: 1\ngame: yard\nentities:"+want {
		t.Errorf("got\n%s", got)
	}
}

func TestWhatWouldNotLoadIsNotWritten(t *testing.T) {
	g := newGame()
	w := g.load(t, yard)
	g.bodies.Edit(w, w.Named("ball")).Pos.X = -1
	g.weather.Edit(w).Wind = float32(math.NaN())
	_, err := scene.Write(w)
	lines := strings.Split(fmt.Sprint(err), "\n")
	if !slices.Equal(lines[1:], []string{
		`Weather.Wind cannot be "NaN"; it takes a finite number`, `"ball": Body.Pos.X cannot be -1; it takes a number from 0 to 1000`,
	}) {
		t.Errorf("got %v", err)
	}
}
