package tstypes

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/bridge"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

type (
	Weapon struct{ Damage uint8 }
	Values struct {
		On      bool
		Safe    int64  `net:"range=-9007199254740991..9007199254740991"`
		Low     int64  `net:"range=-9007199254740992..0"`
		High    uint64 `net:"range=0..9007199254740992"`
		Wide    int
		Exact   float64
		Pos     geom.Vec2 `net:"range=0..100/0..50,step=0.5,position,smooth"`
		Facing  geom.Vec3 `net:"unit"`
		Turn    geom.Angle
		Tilt    geom.Quat
		Tint    geom.Color
		Target  tickwire.Entity
		Weapon  tickwire.Const[Weapon]
		Name    string `net:"once,max=12"`
		Data    []byte
		When    time.Time
		Grid    [2][3]int8
		Path    []struct{ At geom.Vec2 }   `net:"max=4"`
		Scores  map[tickwire.Entity]uint64 `net:"max=8"`
		Nothing struct{}
	}
	Secrets struct {
		Ammo  uint8                `net:"to=owner"`
		Aim   geom.Angle           `net:"from=owner"`
		Plan  struct{ Step uint8 } `net:"to=team"`
		Mixed struct {
			Open bool
			Ruse bool `net:"to=others"`
		}
		Purse struct {
			Gold uint8 `net:"to=owner"`
		}
	}
	Move struct {
		Jump bool `net:"press"`
	}
	Pair[A, B any] struct {
		A A
		B B
	}
	Game  struct{ Round uint8 }
	Map   struct{ Seed uint32 }
	class struct{}
)

func rich(t *testing.T) *schema.Schema {
	g := tickwire.NewGame("rich", tickwire.Config{})
	tickwire.Constants[Weapon](g)
	tickwire.Component[Values](g)
	tickwire.Component[Secrets](g)
	tickwire.Component[Pair[uint8, string]](g)
	tickwire.Component[class](g)
	tickwire.Global(g, Game{})
	tickwire.Global(g, Map{})
	g.Kind("hero")
	g.Kind("old chest")
	tickwire.OnInput(g, func(*tickwire.Tick, tickwire.Entity, Move) {})
	tickwire.Event[Weapon](g, tickwire.Reliable)
	tickwire.Event[Game](g, tickwire.Reliable, tickwire.Tags{"Round": "range=1..3"})
	tickwire.Request(g, tickwire.Anyone, func(*tickwire.Tick, *tickwire.Message[Map]) (_ struct{}, _ error) { return })
	bridge.Export(g, "forge it", func(*tickwire.Client, struct{}) (_ Weapon, _ error) { return })
	s, err := driver.Schema(g)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// usage compiles only if the types are exactly these.
const usage = `import type { Client, Color, EntityId, Quat, Vec2, Vec3 } from "tickwire";
import type { Game, Game_, Game_2, Map_, Pair_uint8_string, Secrets, Values, Weapon } from "./game";
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
export const facts: true[] = [
  true satisfies Same<Values, {
    On: boolean; Safe: number; Low: bigint; High: bigint; Wide: bigint; Exact: number; Pos: Vec2; Facing: Vec3; Turn: number;
    Tilt: Quat; Tint: Color; Target: EntityId; Weapon: string; Name: string; Data: Uint8Array; When: Uint8Array;
    Grid: number[][]; Path: { At: Vec2 }[]; Scores: Map<EntityId, bigint>; Nothing: Record<string, never> }>,
  true satisfies Same<Secrets, {
    Ammo?: number; Aim: number; Plan?: { Step: number }; Mixed: { Open: boolean; Ruse?: boolean }; Purse?: { Gold?: number } }>,
  true satisfies Same<keyof Game["components"], "Values" | "Secrets" | "Pair[uint8,string]" | "class" | "Game" | "Map">,
  true satisfies Same<Game["components"]["Pair[uint8,string]"], Pair_uint8_string>,
  true satisfies Same<Game["events"], { Weapon: Weapon; Game: Game_2 }>,
  true satisfies Same<Game["requests"]["Map"]["request"], Map_>,
  true satisfies Same<Game["calls"], { "forge it": { args: Record<string, never>; result: Weapon } }>,
  true satisfies Same<Game["kinds"], "hero" | "old chest">,
];
export function play(client: Client<Game>): Game_ | undefined {
  client.setInput({ Jump: true });
  // @ts-expect-error
  client.setInput({ Duck: true });
  client.constant("Weapon", "axe")?.Damage.toFixed();
  return client.globals.state.Game;
}
`

func TestComments(t *testing.T) {
	text := Print(rich(t))
	for _, want := range []string{
		"/** From 0 to 100, in steps of 0.5, on X; from 0 to 50, in steps of 0.5, on Y. The entity's position. Views blend it. */\n  Pos:",
		"/** At most 12 bytes of UTF-8. It keeps its first value. */\n  Name:",
		"/** Exactly 2 items; each is exactly 3 items; each is an integer from -128 to 127. */\n  Grid:",
		"/** The name of an entry of Weapon, or \"\". */\n  Weapon:",
		"/** An integer from 0 to 255. Only the owner has it. */\n  Ammo?:",
		"/** Radians, from -π to π. The owner's client writes it. */\n  Aim:",
		"/** True for one tick at each press. */\n  Jump:",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// hostile returns a schema in which every name is chosen to do harm.
func hostile(seed uint64) *schema.Schema {
	random := rand.New(rand.NewPCG(seed, 0))
	pieces := []string{
		"", "a", "a2", "_", "1", "é", "名", "*/", "/*", "//", "\"", "'", "`", "\\", "${x}", "\n", "\r", "\u2028", "\u202e", "\u3164", "\u2e2f",
		"\x00", "\x1b[2J", "\xff", "\xfe", "😀", "};alert(1);{", "</script>", "@ts-ignore", "__proto__", "constructor", "get", "set", " ",
	}
	name := func() string {
		if random.IntN(4) == 0 {
			return reserved[random.IntN(len(reserved))]
		}
		return pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
	}
	layout := func(named string) *schema.Layout {
		t := &schema.Type{Kind: schema.Struct}
		for range random.IntN(4) {
			field := &schema.Type{Kind: []schema.Kind{schema.Const, schema.Codec, schema.Int}[random.IntN(3)], Name: name()}
			field.Min, field.Span = random.Uint64(), math.MaxUint64
			t.Fields = append(t.Fields, schema.Field{Name: name(), Type: field})
		}
		return &schema.Layout{Name: named, Type: t}
	}
	s := &schema.Schema{Game: name()}
	for range 100 {
		s.Kinds = append(s.Kinds, name())
		for _, list := range []*[]*schema.Layout{&s.Components, &s.Tables, &s.Events, &s.Requests, &s.Replies} {
			*list = append(*list, layout(name()))
		}
	}
	for _, word := range reserved {
		s.Events = append(s.Events, layout(word))
	}
	return s
}

func TestHostileNamesAreInert(t *testing.T) {
	for seed := range uint64(20) {
		text := Print(hostile(seed))
		if result := api.Transform(text, api.TransformOptions{Loader: api.LoaderTS}); len(result.Errors) > 0 || len(result.Code) > 0 {
			t.Fatalf("seed %d: it has the errors %v, and the code %q", seed, result.Errors, result.Code)
		}
		if at := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); at >= 0 {
			t.Fatalf("seed %d: it would send %.20q to a terminal", seed, text[at:])
		}
	}
}

func TestTypeScriptAgrees(t *testing.T) {
	tsc, _ := filepath.Abs("../../node_modules/.bin/tsc")
	if _, err := exec.LookPath(tsc); err != nil && os.Getenv("CI") != "true" {
		t.Skip("TypeScript is not installed; run npm ci")
	}
	dir, files := t.TempDir(), EditorFiles(rich(t))
	config, err := os.ReadFile("../starter/coins/page/tsconfig.json")
	if err != nil {
		t.Fatal(err)
	}
	files["tsconfig.json"], files["usage.ts"] = config, []byte(usage)
	files["empty.d.ts"] = []byte(Print(&schema.Schema{}))
	for seed, name := range []string{"a.d.ts", "b.d.ts", "c.ts"} {
		files[name] = []byte(Print(hostile(uint64(seed))))
	}
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, text, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.Command(tsc, "--project", dir).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
