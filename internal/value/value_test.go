package value_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

type (
	weapon struct{ Damage uint8 }
	inner  struct{ Depth int8 }
	tree   struct{ Below []tree }
	thing  struct {
		inner
		FaceCamera bool
		Health     uint8 `net:"range=1..100,to=owner"`
		Big        uint64
		Small      int64
		Exact      float32
		Ratio      float32    `net:"range=0..0.3,bits=8"`
		Pos        geom.Vec3  `net:"range=0..1000,bits=16,position"`
		Aim        geom.Vec2  `net:"unit"`
		Heading    geom.Angle `net:"once"`
		Turn       geom.Quat
		Tint       geom.Color
		Wait       time.Duration `net:"range=0..60000000000"`
		Label      string        `net:"max=4"`
		Blob       []byte        `net:"max=4"`
		Born       time.Time
		Pair       [2]int16
		Items      []weapon `net:"max=2"`
		Scores     map[string]weapon
		Grudges    map[tickwire.Entity]uint8
		Target     tickwire.Entity
		Weapon     tickwire.Const[weapon]
		Address    netip.Addr `net:"-"`
		Tree       tree       `net:"-"`
		Brain      *int       `net:"-"`
	}
)

type rig struct {
	value.Context
	typ  driver.Type
	ball tickwire.Entity
}

func newRig(t *testing.T) rig {
	game := tickwire.NewGame("values", tickwire.Config{})
	tickwire.Component[thing](game)
	weapons := tickwire.Constants[weapon](game)
	w, err := edit.Scratch(game)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := weapons.Add(w, "Sword", weapon{3}); err != nil {
		t.Fatal(err)
	}
	editor := edit.Of(w)
	return rig{value.Context{Editor: editor}, editor.Catalog().Types[0], w.Spawn(tickwire.Name("ball"))}
}

func (r rig) root(of *thing) value.Place { return value.Root(r.typ, reflect.ValueOf(of).Elem()) }

// set sets a path to a value in JSON, and returns the place.
func (r rig) set(of *thing, path, given string) (p value.Place, err error) {
	p = r.root(of)
	for name := range strings.SplitSeq(path, ".") {
		if p, err = p.Field(name); err != nil {
			return p, err
		}
	}
	var loose any
	decoder := json.NewDecoder(strings.NewReader(given))
	if decoder.UseNumber(); decoder.Decode(&loose) != nil {
		loose = given
	}
	return p, r.Set(p, loose)
}

func TestWhatPeopleWriteIsUnderstood(t *testing.T) {
	r := newRig(t)
	for _, c := range [][3]string{
		{"face_camera", `Yes`, `true`},
		{"depth", `-3.0`, `-3`},
		{"health", `"010"`, `10`},
		{"health", `"0x10"`, `16`},
		{"big", `18446744073709551615`, `18446744073709551615`},
		{"small", `-9.223372036854775807e18`, `-9223372036854775807`},
		{"exact", `0.1`, `0.1`},
		{"ratio", `0.3`, `0.3`},
		{"pos", `"358 310 220"`, `[358,310,220]`},
		{"pos", `"(358, 310,220)"`, `[358,310,220]`},
		{"pos", `[358, "310", 220]`, `[358,310,220]`},
		{"pos", `{"y": 2}`, `[0,2,0]`},
		{"pos.z", `7`, `7`},
		{"aim", `[3, 4]`, `[0.6,0.8]`},
		{"heading", `"90deg"`, `1.5707964`},
		{"heading", `"180 °"`, `3.1415927`},
		{"turn", `"0 0 2 90 deg"`, `[0,0,0.70710677,0.70710677]`},
		{"turn", `{"axis": "0 0 1", "angle": "90deg"}`, `[0,0,0.70710677,0.70710677]`},
		{"turn", `[0, 0, 0, 2]`, `[0,0,0,1]`},
		{"tint", `#F80`, `"#ff8800ff"`},
		{"tint", `#01020304`, `"#01020304"`},
		{"tint", `"255 0 16"`, `"#ff0010ff"`},
		{"tint", `{"r": 255}`, `"#ff0000ff"`},
		{"wait", `"1500 ms"`, `"1.5s"`},
		{"label", `12`, `"12"`},
		{"blob", `AQID`, `"AQID"`},
		{"blob", `[1, 2, 3]`, `"AQID"`},
		{"born", `"2020-01-02T03:04:05Z"`, `"2020-01-02T03:04:05Z"`},
		{"address", `"127.0.0.1"`, `"127.0.0.1"`},
		{"pair", `[5]`, `[5,0]`},
		{"items", `[{"damage": 2}]`, `[{"Damage":2}]`},
		{"items", `{}`, `[]`},
		{"grudges", `{"ball": 1}`, `{"` + r.ball.String() + `":1}`},
		{"weapon", `sword`, `"Sword"`},
		{"weapon", `none`, `null`},
		{"tree", `{"below": [{}]}`, `{"Below":[{"Below":[]}]}`},
	} {
		p, err := r.set(&thing{}, c[0], c[1])
		if got, _ := json.Marshal(r.Get(p)); err != nil || string(got) != c[2] {
			t.Errorf("%s = %s gives %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestAMistakeIsExplainedAndChangesNothing(t *testing.T) {
	r := newRig(t)
	for _, c := range [][3]string{
		{"helth", `1`, `thing has no field "helth"; did you mean "Health"?`},
		{"Brain", `1`, `only the game's code`},
		{"health", `101`, `thing.Health cannot be 101; it takes a whole number from 1 to 100`},
		{"health", `1.5`, `cannot be 1.5`},
		{"big", `18446744073709551616`, `to 18446744073709551615`},
		{"small", `1e-999999999`, `a whole number`},
		{"exact", `NaN`, `a finite number`},
		{"exact", `1e39`, `a finite number`},
		{"pos", `[1, 2, 1001]`, `thing.Pos.Z cannot be 1001; it takes a number from 0 to 1000`},
		{"pos", `"1 2"`, `3 numbers, like [1, 2, 3]`},
		{"pos", `{"x": 1, "X": 2}`, `is given twice`},
		{"turn", `"0 0 0 90deg"`, `needs an axis`},
		{"tint", `null`, `in quotes`},
		{"tint", `"1 0.5 0"`, `from 0 to 255`},
		{"wait", `5`, `with its unit`},
		{"wait", `"2m"`, `from 0s to 1m0s`},
		{"label", `häuser`, `cannot have 7 bytes; it takes at most 4`},
		{"blob", `AQIDBAU=`, `at most 4`},
		{"born", `soon`, `cannot be "soon"`},
		{"pair", `[1, 2, 3]`, `at most 2`},
		{"pair.2", `1`, `counted from 0`},
		{"items", `[{}, {"damage": 256}]`, `thing.Items.1.Damage`},
		{"scores.new.damage", `-1`, `from 0 to 255`},
		{"grudges", `{"ball": 1, "` + r.ball.String() + `": 2}`, `twice`},
		{"target", `bal`, `did you mean "ball"?`},
		{"target", `"9.1"`, `not alive`},
		{"weapon", `swrod`, `did you mean "Sword"?`},
		{"tree", strings.Repeat(`{"below":[`, 20) + strings.Repeat(`]}`, 20), `nests more than`},
	} {
		var edited thing
		if _, err := r.set(&edited, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s = %s gives %v; want %s", c[0], c[1], err, c[2])
		}
		if !reflect.DeepEqual(edited, thing{}) {
			t.Errorf("%s = %s left %+v", c[0], c[1], edited)
		}
	}
	_, err := r.set(&thing{}, "items", `[{}, {"DAMAGE": 256}]`)
	if found, _ := errors.AsType[*value.Error](err); !slices.Equal(found.Keys, []string{"1", "DAMAGE"}) {
		t.Errorf("the mistake is under %q", found.Keys)
	}
}

func TestAFieldWithinAMapIsStored(t *testing.T) {
	var edited thing
	if _, err := newRig(t).set(&edited, "scores.ann.damage", "7"); err != nil || edited.Scores["ann"].Damage != 7 {
		t.Errorf("got %v, %v", edited.Scores, err)
	}
}

func TestSetReadsBackWhatGetGives(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	for i := range 500 {
		was := thing{
			inner: inner{int8(random.Int())}, Health: 1, Big: random.Uint64(), Small: int64(random.Uint64()), Ratio: random.Float32() * 0.3,
			Exact: math.Float32frombits(random.Uint32() &^ (1 << 23)), Wait: time.Duration(random.Int64N(6e10)), Target: r.ball,
			Turn: geom.AxisAngle(geom.V3(0, 1, 0), geom.Angle(random.Float32())), Grudges: map[tickwire.Entity]uint8{r.ball: 1},
		}
		if i == 0 {
			was.Exact = 7.038531e-26 // whose digits round to its neighbour by way of a float64
		}
		var is thing
		if err := r.Set(r.root(&is), r.Get(r.root(&was))); err != nil || !reflect.DeepEqual(is, was) {
			t.Fatalf("%+v came back as %+v, %v", was, is, err)
		}
	}
}

func TestDescriptionsHaveTheTags(t *testing.T) {
	r := newRig(t)
	got, err := json.Marshal(value.Describe(r.Editor.Catalog(), r.typ))
	for _, want := range []string{
		`{"name":"Health","sort":"int","goType":"uint8","min":1,"max":100,"step":1,"audience":"owner"}`,
		`"role":"position","fields":[{"name":"X","sort":"float","goType":"float32","min":0,"max":1000,`,
		`{"name":"Heading","sort":"angle","goType":"geom.Angle","audience":"all","once":true}`,
		`{"name":"Address","sort":"text","goType":"netip.Addr","audience":"server"}`,
		`"table":"weapon"`, `"element":{"sort":"opaque"`,
	} {
		if !strings.Contains(string(got), want) {
			t.Errorf("no %s in %s, %v", want, got, err)
		}
	}
}
