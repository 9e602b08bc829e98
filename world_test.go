package tickwire_test

import (
	"math"
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

func TestAStaleHandleNeverMeansAnotherEntity(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	old := r.spawn(at(1, 1))
	equal(t, r.server.Despawn(old), true)
	fresh := r.spawn(at(2, 2))
	_, found := r.bodies.Get(r.server, old)
	if old == fresh || found || r.server.Alive(old) || r.bodies.Edit(r.server, old) != nil ||
		r.bodies.Set(r.server, old, Body{}) || r.bodies.Remove(r.server, old) || r.server.Despawn(old) || r.server.Alive(tw.Entity{}) {
		t.Error("a stale handle still worked")
	}
	equal(t, get(t, r.bodies, r.server, fresh), at(2, 2))
	equal(t, slices.Collect(r.server.Entities()), []tw.Entity{fresh})
}

func TestAnEditPointerSurvivesSpawns(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	g, e := r.join("a"), r.spawn(Body{})
	b := r.bodies.Edit(r.server, e)
	for range 1000 {
		r.spawn(Body{})
	}
	b.Health = 9
	r.settle()
	equal(t, get(t, r.bodies, g.world, e).Health, 9)
}

func TestIterationAllowsDespawning(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	var all []tw.Entity
	for range 200 {
		all = append(all, r.spawn(Body{}))
	}
	visits := 0
	for e, b := range r.bodies.EditAll(r.server) {
		b.Health, visits = 1, visits+1
		r.server.Despawn(all[slices.Index(all, e)+1])
	}
	equal(t, []int{visits, r.bodies.Len(r.server), r.server.Len()}, []int{100, 100, 100})
}

type Pack struct {
	Items  []string
	Counts map[string]uint8
}

func TestReadsAndDefaultsShareNoMemory(t *testing.T) {
	r := newRig(t, tw.Config{})
	packs, items := tw.Component[Pack](r.Game), []string{"rope"}
	hiker := r.Kind("hiker", packs.With(Pack{items, map[string]uint8{"gold": 1}}))
	r.start(tw.Conditions{})
	items[0] = "changed after declaring"
	a, b := r.server.Spawn(hiker), r.server.Spawn(hiker)
	packs.Edit(r.server, a).Counts["gold"] = 2
	get(t, packs, r.server, b).Items[0] = "changed through Get"
	for _, pack := range packs.All(r.server) {
		pack.Counts["silver"] = 1
	}
	equal(t, get(t, packs, r.server, b), Pack{[]string{"rope"}, map[string]uint8{"gold": 1}})
}

func TestKindsGiveDefaultsAndReachClients(t *testing.T) {
	r := newRig(t, tw.Config{ViewRadius: 10})
	thing := r.Kind("thing", r.bodies.With(Body{Pos: geom.V3(50, 0, 0), Health: 5}), r.notes.With(Note{Text: "plain"}))
	tower := r.Kind("tower", thing, tw.Radius(45))
	g := r.start(tw.Conditions{}).join("a")
	small, tall := r.server.Spawn(thing), r.server.Spawn(tower, r.notes.With(Note{Text: "tall"}))
	r.settle()
	equal(t, g.world.Alive(small), false)
	equal(t, []any{g.world.Kind(tall), get(t, r.bodies, g.world, tall).Health, get(t, r.notes, g.world, tall).Text}, []any{"tower", uint8(5), "tall"})
}

func TestAWriteThatWentRoundEditIsReported(t *testing.T) {
	game := tw.NewGame("test", tw.Config{})
	packs := tw.Component[Pack](game)
	network, err := netsim.New(game, netsim.Options{})
	must(t, err)
	kept := packs.Edit(network.World(), network.World().Spawn(packs.With(Pack{Items: []string{"a"}}))).Items
	network.Step()
	must(t, network.Err())
	kept[0] = "b"
	network.Step()
	mentions(t, network.Err(), "Pack.Items", "without Edit")
}

func TestAValueOutsideItsRangeIsReportedOnce(t *testing.T) {
	type Gauge struct {
		Level uint8 `net:"range=0..10"`
	}
	r := newRig(t, tw.Config{})
	gauges := tw.Component[Gauge](r.Game)
	g, e := r.start(tw.Conditions{}).join("a"), r.server.Spawn(gauges.With(Gauge{11}))
	r.Step()
	gauges.Edit(r.server, e).Level = 200
	r.settle()
	equal(t, get(t, gauges, g.world, e), Gauge{10})
	r.expectProblem("Gauge.Level")
}

func TestMistakesInDeclarationsAreAllNamed(t *testing.T) {
	type Bad struct {
		Speed float32 `net:"rnage=0..1"`
	}
	game := tw.NewGame("test", tw.Config{TickRate: 500})
	tw.Component[Bad](game)
	tw.Component[Body](game)
	tw.Component[Body](game)
	tw.Component[Note](game, tw.Tags{"Txet": "max=3"})
	game.Kind("twin")
	game.Kind("twin")
	game.OnJoin(nil)
	tw.Global(game, Chest{})
	_, err := netsim.New(game, netsim.Options{})
	mentions(t, err, "TickRate is 500", "Bad.Speed", "did you mean range", "Body is declared twice", `no field "Txet"`, `"twin" is declared twice`, "is nil", "Chest.Code: a world-wide value has no owner")
}

func TestDeclaringLateOrForAnotherGamePanicsClearly(t *testing.T) {
	r, other := newRig(t, tw.Config{}).start(tw.Conditions{}), newRig(t, tw.Config{})
	for words, misuse := range map[string]func(){
		"already running": func() { tw.Component[Pack](r.Game) },
		"another Game":    func() { other.bodies.Len(r.server) },
	} {
		func() {
			defer func() { mentions(t, errorOf(recover()), words) }()
			misuse()
		}()
	}
}

func errorOf(v any) error { return &tw.Disconnect{Detail: f("%v", v)} }

func TestAChildIsPlacedRelativeToItsParent(t *testing.T) {
	r := newRig(t, tw.Config{}).start(tw.Conditions{})
	typed, generic := r.join("a"), r.await(r.dial(nil, "b"))
	car := r.spawn(Body{Pos: geom.V3(10, 0, 0), Turn: math.Pi / 2})
	wheel := r.spawn(at(2, 0), tw.ChildOf(car))
	nut := r.server.Spawn(tw.ChildOf(wheel))
	r.settle()
	for _, w := range []*tw.World{r.server, typed.world, generic.world} {
		if got, ok := w.Position(nut); !ok || got.Dist(geom.V3(10, 2, 0)) > 1e-3 || w.Parent(nut) != wheel {
			t.Errorf("the nut is at %v under %v", got, w.Parent(nut))
		}
		equal(t, slices.Collect(w.Children(car)), []tw.Entity{wheel})
	}
	r.server.Set(car, tw.ChildOf(nut))
	r.expectProblem("under itself")
}

type Score struct{ Red, Blue uint16 }

func TestGlobalsComeBeforeAnyEntity(t *testing.T) {
	r := newRig(t, tw.Config{Bandwidth: 4 << 10})
	score := tw.Global(r.Game, Score{Red: 3})
	r.start(awful)
	for range 300 {
		r.spawn(Body{})
	}
	g := r.dial(r.Game, "a")
	g.world.OnAppear(func(tw.Entity) { equal(t, score.Get(g.world).Red, 3) })
	var changes []Score
	score.OnChange(g.world, func(before, after Score) { changes = append(changes, before, after) })
	r.await(g)
	score.Edit(r.server).Blue++
	r.settle()
	equal(t, changes, []Score{{3, 0}, {3, 1}})
	equal(t, g.world.Len(), 300)
}

type Weapon struct {
	Name   string
	Damage float32 `net:"range=0..100,step=0.5"`
}

type Armed struct{ With tw.Const[Weapon] }

func TestConstantsAreSentOnceAndAheadOfTheirUse(t *testing.T) {
	r := newRig(t, tw.Config{})
	weapons, armed := tw.Constants[Weapon](r.Game), tw.Component[Armed](r.Game)
	r.start(awful)
	axe, err := weapons.Add(r.server, "axe", Weapon{"a rusty old axe", 7.4})
	must(t, err)
	g := r.join("a")
	g.world.OnAppear(func(e tw.Entity) {
		if _, known := weapons.Get(g.world, get(t, armed, g.world, e).With); !known {
			t.Errorf("entity %v came before its weapon", e)
		}
	})
	for i := range 30 {
		late, err := weapons.Add(r.server, f("sword %d", i), Weapon{Damage: 1})
		must(t, err)
		r.server.Spawn(armed.With(Armed{late}))
		r.Run(100 * time.Millisecond)
	}
	r.settle()
	r.sent = map[string][][]byte{}
	r.server.Spawn(armed.With(Armed{axe}))
	r.settle()
	found, _ := weapons.Find(g.world, "axe")
	onClient, _ := weapons.Get(g.world, found)
	onServer, _ := weapons.Get(r.server, axe)
	equal(t, []Weapon{onClient, onServer}, []Weapon{{"a rusty old axe", 7.5}, {"a rusty old axe", 7.5}})
	equal(t, r.reached("a", "rusty"), false)

	_, err = weapons.Add(r.server, "axe", Weapon{})
	mentions(t, err, "already has")
	_, err = weapons.Add(r.server, "nuke", Weapon{Damage: 1e6})
	mentions(t, err, "Weapon.Damage")
}

func TestAGenericClientDecodesAnyGame(t *testing.T) {
	r := newRig(t, tw.Config{})
	packs, weapons, armed := tw.Component[Pack](r.Game), tw.Constants[Weapon](r.Game), tw.Component[Armed](r.Game)
	hello, hiker := tw.Event[Score](r.Game, tw.Reliable), r.Kind("hiker")
	tw.Global(r.Game, Score{Red: 3})
	r.start(awful)
	axe, _ := weapons.Add(r.server, "axe", Weapon{"Axe", 7})
	g, friend := r.await(r.dial(nil, "a")), r.server.Spawn()
	g.OnEvent(func(name string, target tw.Entity, fields tw.Fields) { g.say("%s %v %v", name, target, fields) })
	e := r.spawn(at(1, 2), hiker, packs.With(Pack{[]string{"rope"}, map[string]uint8{"gold": 4}}), armed.With(Armed{axe}), r.notes.With(Note{"hi", friend}))
	r.settle()
	equal(t, g.world.Inspect(e), map[string]tw.Fields{
		"Body":  {"Pos": geom.V3(1, 2, 0), "Turn": geom.Angle(0), "Health": uint64(0)},
		"Pack":  {"Items": []any{"rope"}, "Counts": map[any]any{"gold": uint64(4)}},
		"Armed": {"With": "axe"}, "Note": {"Text": "hi", "Friend": friend},
	})
	equal(t, g.world.Inspect(e), r.server.Inspect(e))
	equal(t, g.world.Kind(e), "hiker")
	equal(t, g.world.InspectGlobals(), map[string]tw.Fields{"Score": {"Red": uint64(3), "Blue": uint64(0)}})
	equal(t, g.world.InspectConstants("Weapon"), map[string]tw.Fields{"axe": {"Name": "Axe", "Damage": 7.0}})
	g.tell()
	hello.ToViewers(r.server, e, Score{1, 2})
	r.until("the event", func() bool { return len(g.story) > 0 })
	equal(t, g.tell(), f("Score %v map[Blue:2 Red:1]", e))
}
