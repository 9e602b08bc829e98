package games_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/games/squiggle"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
	"github.com/tickwire/tickwire/netsim"
	"github.com/tickwire/tickwire/scene"
)

type bot = func(*tickwire.Client, uint64) func()

var levelled = map[string]func() (*tickwire.Game, bot){
	"squiggle": func() (*tickwire.Game, bot) { g := squiggle.New(); return g.Game, g.Bot },
	"dungeon":  func() (*tickwire.Game, bot) { g := dungeon.New(); return g.Game, g.Bot },
}

// room is a running game, with the inspector's means.
type room struct {
	*netsim.Network
	edit.Editor
	t *testing.T
	w *tickwire.World
}

// open starts a game from a level, or with "" from its own.
func open(t *testing.T, name, level string, bots int) room {
	t.Helper()
	game, play := levelled[name]()
	return serve(t, game, level, play, bots)
}

func serve(t *testing.T, game *tickwire.Game, level string, play bot, bots int) room {
	t.Helper()
	if level != "" {
		must(t, scene.Replace(game, "saved.yaml", []byte(level)))
	}
	network, err := netsim.New(game, netsim.Options{Seed: 1})
	must(t, err)
	for i := range bots {
		c, err := network.Join(fmt.Sprint("bot", i))
		must(t, err)
		c.OnFrame(play(c.Client, uint64(i)))
	}
	return room{network, edit.Of(network.World()), t, network.World()}
}

func (r room) save() string {
	r.t.Helper()
	file, err := scene.Write(r.w)
	must(r.t, err)
	return string(file)
}

func (r room) census() map[string]int {
	kinds := map[string]int{}
	for e := range r.w.Entities() {
		kinds[r.w.Kind(e)]++
	}
	return kinds
}

func (r room) create(kind string, at geom.Vec3) tickwire.Entity {
	r.t.Helper()
	e, err := r.Spawn(kind)
	must(r.t, err)
	must(r.t, r.Place(e, at))
	return e
}

func (r room) field(e tickwire.Entity, component, name string) any {
	r.t.Helper()
	typ := slices.IndexFunc(r.Catalog().Types, func(t driver.Type) bool { return t.Name == component })
	p, err := value.Root(r.Catalog().Types[typ], r.Get(e, typ)).Field(name)
	must(r.t, err)
	return value.Context{Editor: r.Editor}.Get(p)
}

// call runs a method, whose first argument is its entity if it needs one.
func (r room) call(name string, arguments ...any) string {
	r.t.Helper()
	method := r.Catalog().Methods[slices.IndexFunc(r.Catalog().Methods, func(m driver.Method) bool { return m.Name == name })].Func
	in := []reflect.Value{reflect.ValueOf(r.Tick())}
	for i, argument := range arguments {
		p := value.Bare(name, reflect.Zero(method.Type().In(i+1)))
		must(r.t, value.Context{Editor: r.Editor}.Set(p, argument))
		in = append(in, p.Value)
	}
	var out []any
	for _, result := range method.Call(in) {
		out = append(out, result.Interface())
	}
	r.Step()
	return fmt.Sprint(out...)
}

func TestALevelSavedInPlayStartsAsTheFirstDid(t *testing.T) {
	for name := range levelled {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fresh, played := open(t, name, "", 0), open(t, name, "", 2)
			played.Run(6 * time.Second)
			saved := played.save()
			again := open(t, name, saved, 0)
			if again.save() != saved || name == "dungeon" && saved != fresh.save() || strings.Contains(saved, "bot0") {
				t.Errorf("play has left its mark on\n%.3000s", saved)
			}
			fresh.Step()
			if again.Step(); !maps.Equal(again.census(), fresh.census()) {
				t.Errorf("the saved level has %v, want %v", again.census(), fresh.census())
			}
			open(t, name, "version: 1", 1).Run(time.Second)
		})
	}
}

// someValue makes up one that the inspector would accept.
func someValue(d value.Description, random *rand.Rand, anyone func() tickwire.Entity) any {
	switch {
	case d.Min != "":
		return []any{d.Min, d.Max}[random.IntN(2)]
	case d.Sort == value.Bool, d.Sort == value.Float, d.Sort == value.Angle, d.Sort == value.String:
		return int64(random.IntN(2))
	case d.Sort == value.Entity:
		return anyone()
	case d.Element != nil:
		items := make([]any, min(d.MaxLength, 12))
		for i := range items {
			items[i] = someValue(*d.Element, random, anyone)
		}
		return items
	}
	fields := map[string]any{}
	for _, field := range d.Fields {
		if random.IntN(2) == 0 {
			fields[field.Name] = someValue(field, random, anyone)
		}
	}
	return fields
}

// meddle makes one edit. Some are refused, as they would be in the inspector.
func (r room) meddle(random *rand.Rand) {
	kinds, types := r.Catalog().Kinds, r.Catalog().Types
	anyone := func() (picked tickwire.Entity) {
		kind, seen := kinds[random.IntN(len(kinds))], 0
		for e := range r.w.Entities() {
			if r.w.Kind(e) == kind {
				if seen++; random.IntN(seen) == 0 {
					picked = e
				}
			}
		}
		return picked
	}
	e, typ := anyone(), random.IntN(len(types))
	for tries := random.IntN(20); tries > 0 && !r.Has(e, typ); tries-- {
		typ = random.IntN(len(types))
	}
	near, _ := r.w.Position(anyone())
	switch random.IntN(8) {
	case 0, 1:
		e, _ = r.Spawn(kinds[random.IntN(len(kinds))])
		_ = r.Place(e, near)
	case 2:
		_ = r.Place(e, near)
	case 3:
		r.w.Despawn(e)
	case 4:
		r.Remove(e, typ)
	case 5:
		_ = r.Hang(e, anyone(), random.IntN(2) == 0)
	default:
		p := value.Root(types[typ], reflect.Zero(types[typ].GoType))
		if r.Has(e, typ) {
			p.Value = r.Get(e, typ)
		}
		if (value.Context{Editor: r.Editor}).Set(p, someValue(value.Describe(r.Catalog(), types[typ]), random, anyone)) == nil {
			_ = r.Set(e, typ, p.Value)
		}
	}
}

func TestNoEditBringsARoomDown(t *testing.T) {
	for name := range levelled {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(3) {
				r, random := open(t, name, "", 2), rand.New(rand.NewPCG(seed, 9))
				for range 400 {
					r.meddle(random)
					r.Step()
				}
				for p := range r.w.Players() {
					r.w.Despawn(p.Controlled())
					if r.Step(); !p.Connected() || !r.w.Alive(p.Controlled()) {
						t.Errorf("seed %d: %s is out of the game", seed, p.ID())
					}
				}
				r.Shutdown()
			}
		})
	}
}

func TestACreatedBallIsPlayedWithAndObeysItsMethods(t *testing.T) {
	r := open(t, "squiggle", "version: 1", 0)
	ball := r.create("ball", geom.V3(-4, -4, 1))
	r.call("setFaceCamera", ball, false)
	if r.field(ball, "Ball", "FaceCamera") != false || r.w.Team(ball) != 1 || r.field(ball, "Claim", "Worth") == uint64(0) {
		t.Errorf("the ball is %v", r.w.Inspect(ball))
	}
	if got := r.call("paint", ball, "3") + r.call("paintAll", "2") + r.call("score"); got != "the teams are 1, which is red, and 2, which is blue<nil>red 0, blue 1" {
		t.Errorf("got %s", got)
	}
	_, err := r.Join("ann") // who is red, and starts in the ball
	must(t, err)
	if !r.RunUntil(5*time.Second, func() bool { return r.field(ball, "Claim", "Painter") == "ann" }) {
		t.Error("the ball cannot be painted")
	}
	r.call("spin", ball, "0 0 1", "2")
	r.call("circle", ball, "200", "1")
	if saved := r.save(); !strings.Contains(saved, "Pos: [80, ") || !strings.Contains(saved, "Rot: [0, 0, 0.0") {
		t.Errorf("the ball has not turned, or has left the field:\n%s", saved)
	}
}

func TestCreatedTrapsHurtAndObeyTheirSwitches(t *testing.T) {
	for _, kind := range []string{"blade", "wipeout", "launcher"} {
		r, hero := standInWorkshop(t, "version: 1")
		trap := r.create(kind, geom.V3(12.5, 28.5, 0))
		r.Step()
		must(t, r.Place(trap, geom.V3(20.5, 28.5, 0)))
		if !r.RunUntil(10*time.Second, func() bool { return r.field(hero, "Vitals", "Health") != uint64(10) }) {
			t.Errorf("a %s does no harm", kind)
		}
		lever := r.create("lever", geom.V3(12.5, 25.5, 0))
		r.Step()
		r.call("wire", lever, trap)
		r.call("pull", lever)
		if r.call("heal", hero); r.field(trap, "Trap", "Armed") != false || r.field(hero, "Vitals", "Health") != uint64(10) {
			t.Errorf("the %s goes on, or the hero is hurt", kind)
		}
	}
}

func TestTheDungeonsMethodsWorkItsLevel(t *testing.T) {
	r, hero := standInWorkshop(t, "")
	before := r.census()["fireball"]
	r.call("fire", "battery1")
	r.call("open", "vaultDoor", "10s")
	if r.census()["fireball"] <= before || r.field(r.w.Named("vaultDoor"), "Door", "Open") != true {
		t.Error("nothing was fired, or the door is shut")
	}
	r.w.Despawn(r.w.Named("antechamberChest"))
	r.call("restock")
	if items := fmt.Sprint(r.field(r.w.Named("sanctuaryChest"), "Chest", "Items")); strings.Contains(items, "ID:0") {
		t.Errorf("the only chest lacks some items: %s", items)
	}
	r.call("muster")
	if at, _ := r.w.Position(hero); at.X > 9 {
		t.Errorf("the hero is still at %v", at)
	}
}

func standInWorkshop(t *testing.T, level string) (r room, hero tickwire.Entity) {
	t.Helper()
	g := dungeon.New()
	r = serve(t, g.Game, level, func(c *tickwire.Client, _ uint64) func() {
		return func() {
			hero = c.Controlled()
			g.Controls.Set(c, dungeon.Controls{})
		}
	}, 1)
	r.RunUntil(5*time.Second, func() bool { return hero != tickwire.Entity{} })
	must(t, r.Place(hero, geom.V3(21.5, 28.5, 0)))
	return r, hero
}
