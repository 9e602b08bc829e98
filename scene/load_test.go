package scene_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/scene"
)

func TestASceneGivesKindsTraitsFieldsAndReferences(t *testing.T) {
	g := newGame()
	w := g.load(t, yard)
	lever, ball := w.Named("switch"), w.Named("ball")
	body, _ := g.bodies.Get(w, ball)
	if want := (Body{geom.V3(358, 310, 220), math.Pi / 2, geom.Color{R: 255, G: 136, A: 255}, 100, false, "é😀"}); body != want {
		t.Errorf("the ball is %+v, want %+v", body, want)
	}
	wiring, _ := g.wirings.Get(w, lever)
	sword, _ := g.weapons.Find(w, "sword")
	child := wiring.Others[0]
	if wiring.Target != ball || wiring.Slots != [3]Slot{{}, {Weapon: sword}} || g.weather.Get(w) != (Weather{Wind: 2.5, Sun: ball}) {
		t.Errorf("got %+v and %+v", wiring, g.weather.Get(w))
	}
	if text, _ := g.zones.Get(w, child); text != "007" || w.Parent(child) != ball || w.Holder(child) != lever ||
		w.Name(child) != "" || g.bodies.Has(w, child) || w.Zone(child) != 4 || w.Team(lever) != 0 {
		t.Errorf("the child is wrong in\n%s", write(t, w))
	}
	if got := write(t, w); got != yard {
		t.Errorf("it is written as\n%s", got)
	}
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThemMeanTheSame(t *testing.T) {
	g := newGame()
	for name, text := range map[string]string{
		"a mark and CRLF": "\ufeff" + strings.ReplaceAll(yard, "\n", "\r\n"),
		"UTF-16 LE":       inUTF16(yard, binary.LittleEndian),
		"UTF-16 BE":       inUTF16(yard, binary.BigEndian),
		"rulers":          "# the yard\n---\n" + yard + "---\n",
		"other case":      strings.NewReplacer("version", "Version", "kind: ball", "KIND: Ball", "Body", "body", "Pos", "pos", "Target: ball", "target: BALL", "by-all", "PredictedByAll").Replace(yard),
		"other spellings": strings.NewReplacer("[358, 310, 220]", "358 310 220", "false", "No", `"#ff8800"`, `"#F80"`, "1.5s", "1500ms", "null]", "none]", `"007"`, "007").Replace(yard),
		"a template":      strings.NewReplacer("entities:", "templates:\n  - &far {zone: 4, priority: 9}\nentities:", "zone: 4", "<<: *far").Replace(yard),
		"JSON with tabs": strings.ReplaceAll(`{
			"entities": [
				{"name":"switch", "kind":"lever", "team":0, "visibility":"ownerOnly",
					"Wiring":	{"Target":"ball", "Others":["x", null], "Slots":[{}, {"Weapon":"sword"}], "Delay":"1.5s"}},
				{"name":"ball", "kind":"ball", "zone":4.0, "priority":2, "prediction":"by-all",
					"Body":{"Pos":{"x":3.58e2, "y":310, "z":220}, "Heading":"90deg", "Tint":[255,136,0], "Solid":false, "Label":"\u00e9\ud83d\ude00"}},
				{"id":"x", "kind":"ball", "parent":"ball", "holder":"switch", "radius":0.1, "components":{"Body":null, "zone":"007"}}
			],
			"world": {"Weather": {"Wind":2.5, "Sun":"ball"}}, "version": 1
		}`, "\n\t\t", "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := write(t, g.load(t, text)); got != yard {
				t.Errorf("it is written as\n%s", got)
			}
		})
	}
}

func chain(length int) string {
	text := "version: 1\nentities:\n- id: e0\n"
	for i := range length - 1 {
		text += fmt.Sprintf("- {id: e%d, parent: e%d}\n", i+1, i)
	}
	return text
}

func TestAMistakeHasItsLineAndLoadsNothing(t *testing.T) {
	g := newGame()
	with := func(old, wrong string) string { return strings.Replace(yard, old, wrong, 1) }
	bomb := "version: 1\ntemplates:\n- &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("- &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	for _, c := range [][2]string{
		{"", `1: the file is empty`},
		{"entities: []", `1: the scene has no version`},
		{with("version: 1", "version: 2"), `1: the scene is of version "2"`},
		{with("game: yard", "game: moon"), `2: the scene is for the game "moon"`},
		{with("entities", "entites"), `5: a scene has no "entites"; did you mean "entities"?`},
		{with("Weather", "Wether"), `4: the world has no "Wether"; did you mean "Weather"?`},
		{with("kind: ball", "kind: bal"), `12: the game has no kind "bal"; did you mean "ball"?`},
		{with("Body:", "Bdoy:"), `16: an entity has no "Bdoy"; did you mean "Body"?`},
		{with("Solid", "Soild"), `16: Body has no field "Soild"; did you mean "Solid"?`},
		{with("310", "\n      1310"), `17: Body.Pos.Y cannot be 1310; it takes a number from 0 to 1000`},
		{with("priority: 2", "priority: 20"), `14: priority cannot be 20; it takes a number from 0.0625 to 16`},
		{with("by-all", "by-al"), `15: the prediction cannot be "by-al"; did you mean "by-all"?`},
		{with("zone: 4", "zone: 4\n    zone: 5"), `14: "zone" is given twice; the first is on line 13`},
		{with("team: 0", "team: 0\n    TEAM: 1"), `9: team is given twice`},
		{with("Solid: false", "Solid: false, solid: true"), `16: Body.Solid is given twice`},
		{with("id: ball-1", "name: switch"), `18: the name "switch" is taken by the entity on line 6`},
		{with("name: switch", "name: taken") + "  - id: switch\n", `6: the world already has an entity named "taken"`},
		{with("Target: ball", "Target: bell"), `10: Wiring.Target cannot be "bell": no entity has that name or id; did you mean "ball"?`},
		{with("sword", "swrod"), `10: Wiring.Slots.1.Weapon cannot be "swrod"; it takes the name of a constant in the table Weapon; did you mean "sword"?`},
		{with("team: 0", "parent: ball-1"), `20: this entity would be under itself`},
		{with("holder", "parent"), `20: an entity among another's children has a parent already`},
		{with("Body: null", "Body:"), `22: Body has nothing after it`},
		{with("Body: null", "Body:\n          Tint: #f80"), `23: Body.Tint cannot be empty; it takes a colour like "#f80", "#ff8800" or "#ff880080", in quotes`},
		{with("Wind: 2.5", "Wind: 2.5, Seed: 1"), `4: Weather.Seed is tagged once`},
		{with("    kind: lever", "\tkind: lever"), `indent with spaces`},
		{with("zone: 4", "zone: *far"), `13: this is not YAML or JSON: unknown anchor`},
		{with("zone: 4", "zone: \x1b"), `13: this is not YAML or JSON: control characters`},
		{with("zone: 4", "zone:\u00a04"), `no-break space`},
		{"// the yard\n{\n\"version\": 1}", `a comment starts with #`},
		{with("é", "\xe9"), `16: this is not UTF-8 text`},
		{yard + "---\nversion: 1", `26: a second document`},
		{"version: 1\nentities: {kind: ball}", `2: entities must be a list`},
		{"version: 1\ntemplates: &a [*a]", `2: the alias *a is inside its own anchor`},
		{"version: 1\ntemplates: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), `2: this nests more than 100 deep`},
		{bomb, `with its aliases expanded`},
		{strings.Repeat(":", 5_000_001), `at most 10000000 keys and values`},
		{strings.Repeat(" ", 64<<20+1), `at most 64 MiB`},
		{chain(257), `259: a chain of parents and holders may have at most 256`},
	} {
		w, untouched := g.world(t), g.world(t)
		w.Spawn(tickwire.Name("taken"))
		untouched.Spawn(tickwire.Name("taken"))
		if err := scene.Load(w, "yard.yaml", []byte(c[0])); err == nil || !strings.HasPrefix(err.Error(), "yard.yaml:") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v\nwant %s", err, c[1])
		}
		if write(t, w) != write(t, untouched) || w.Spawn() != untouched.Spawn() {
			t.Errorf("the world has changed after %s", c[1])
		}
	}
}

func TestMistakesComeTogetherUpToALimit(t *testing.T) {
	err := scene.Load(newGame().world(t), "yard.yaml", []byte("version: 1\nentities:\n"+strings.Repeat("- Body: {Health: 101, Solid: maybe}\n", 50)))
	if lines := strings.Split(fmt.Sprint(err), "\n"); len(lines) != 21 || !strings.HasPrefix(lines[19], "yard.yaml:12: Body.Solid") {
		t.Errorf("got %v", err)
	}
}

func TestASceneMayReferToWhatIsInTheWorld(t *testing.T) {
	w := newGame().load(t, yard)
	if err := scene.Load(w, "more.yaml", []byte("{version: 1, entities: [{name: hat, parent: ball}]}")); err != nil || w.Parent(w.Named("hat")) != w.Named("ball") {
		t.Errorf("the hat is under %v: %v", w.Parent(w.Named("hat")), err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(yard)
	f.Add(chain(9))
	f.Add(`{"version": 1, "templates": [&a {Wiring: {Notes: {"a": {Count: 1}}, Grudges: {x: -1}}}], "entities": [{<<: *a, id: x}]}`)
	g := newGame()
	f.Fuzz(func(t *testing.T, text string) {
		w := g.world(t)
		if err := scene.Load(w, "fuzz.yaml", []byte(text)); err != nil {
			if w.Spawn() != g.world(t).Spawn() {
				t.Fatalf("a handle was used up: %v", err)
			}
			return
		}
		if first := write(t, w); write(t, g.load(t, first)) != first {
			t.Fatalf("this is not stable:\n%s", first)
		}
	})
}
