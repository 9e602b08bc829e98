package schema

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/geom"
)

func refused[T any](t *testing.T, tag, mend string) {
	t.Helper()
	_, err := compile[box[T]](map[string]string{"V": tag})
	wantError(t, err, "].V", mend)
}

func TestMistypedTagsNameTheFieldAndTheMend(t *testing.T) {
	for tag, mend := range map[string]string{
		"Range=0..100":                "did you mean range=0..100?",
		"rnage=0..100":                "did you mean range=0..100?",
		"range:0..100":                "did you mean range=0..100?",
		"range(0..100)":               "did you mean range=0..100?",
		"min=0,max=100":               "did you mean range=0..100?",
		"precision=0.1":               "did you mean step=0.01?",
		"bit=8":                       "did you mean bits=16?",
		"form=owner":                  "did you mean from=owner?",
		"Rotation":                    "did you mean rotation?",
		"owner":                       "did you mean to=owner?",
		"health":                      "the options are angle, bits,",
		`net:"range=0..1"`:            "between the quotes",
		"range=0,100":                 "write it like range=0..100",
		"range=[0,100]":               "write it like range=0..100",
		"range=0..1,step=0,5":         "write it like step=0.01",
		"range=0..100 bits=8":         "put commas between options",
		"range=0..100;bits=8":         "put commas between options",
		"once position":               "put commas between options",
		"range=0-100,bits=8":          "like range=-1..2.5",
		"range=0...5,bits=8":          "like range=-1..2.5",
		"range=100,bits=8":            "like range=-1..2.5",
		"range=5..1,bits=8":           "two rising numbers",
		"range=0..inf,bits=8":         "two rising numbers",
		"range":                       "write it like range=0..100",
		"once=true":                   "write it like once",
		"bits=8,bits=9":               "twice; remove one",
		"bits=8":                      "need a range",
		"range=0..1":                  "one of bits and step",
		"range=0..1,bits=8,step=0.1":  "one of bits and step",
		"range=0..1,bits=33":          "from 1 to 32",
		"range=0..1,bits=32":          "finer than a float32 holds; use fewer bits",
		"range=0..1e-44,bits=16":      "finer than a float32",
		"range=0..1,step=0":           "must cut the range",
		"angle,range=0..1":            "as a whole angle it takes only bits and delta",
		"angle,bits=1":                "from 2 to 20",
		"max=100":                     "it takes a range",
		"delta=fast":                  "use none, last or linear",
		"to=Owner":                    "use all, owner, team, others or server",
		"to=server":                   "needs from=owner",
		"from=client":                 "use from=owner or from=server",
		"from=owner,once":             "remove one",
		"from=owner,to=others":        "remove one",
		"position":                    "needs a geom.Vec2 or geom.Vec3",
		"rotation,range=0..1,bits=10": "geom.Angle without a range",
	} {
		t.Run(tag, func(t *testing.T) { refused[float32](t, tag, mend) })
	}
}

type (
	velocity geom.Vec2
	heading  geom.Angle
)

func TestOptionsOnTheWrongTypeSayWhatItTakes(t *testing.T) {
	refused[uint8](t, "range=0-100", "fit uint 0..255, like range=0..100")
	refused[uint8](t, "range=-1..1", "fit uint 0..255")
	refused[int8](t, "range=0..1.5", "whole numbers")
	refused[uint8](t, "bits=9", "from 1 to 8")
	refused[uint8](t, "range=0..100,bits=7", "remove bits")
	refused[uint8](t, "max=100", "an integer takes range")
	refused[time.Duration](t, "range=0..10s", "nanoseconds")
	refused[float64](t, "range=1e15..1.00001e15,bits=32", "finer than a float64")
	refused[bool](t, "bits=1", "bits does not apply to bool; remove it")
	refused[string](t, "bits=8", "like max=32")
	refused[string](t, "max=0", "from 1 to")
	refused[time.Time](t, "bits=32", "takes only max")
	refused[stats](t, "bits=8", "tag the fields inside it")
	refused[velocity](t, "range=0..1,bits=8", "use geom.Vec2 itself")
	refused[velocity](t, "position", "geom.Vec3 itself")
	refused[heading](t, "bits=8", "add angle")
	refused[geom.Vec2](t, "max=5", "max does not apply to geom.Vec2")
	refused[geom.Vec3](t, "range=0..1/0..2,bits=8", "2 ranges for 3 axes")
	refused[geom.Color](t, "bits=5", "bits does not apply to geom.Color; remove it")
	refused[geom.Quat](t, "range=-1..1", "only bits and delta")
	refused[[]uint8](t, "key.bits=3", "key.bits does not apply")
}

type (
	node      struct{ Kids []node }
	stamp     time.Time
	writeOnly struct{ N int8 }
	fillsCopy struct{ N int8 }
	stamped   struct {
		time.Time
		Score int8
	}
)

func (writeOnly) MarshalBinary() ([]byte, error) { return nil, nil }
func (fillsCopy) MarshalBinary() ([]byte, error) { return nil, nil }
func (fillsCopy) UnmarshalBinary([]byte) error   { return nil }

func TestTypesThatCannotBeSentNameTheFieldAndTheMend(t *testing.T) {
	refused[*stats](t, "", "hold the schema.stats itself or an Entity")
	refused[struct{ *embedded }](t, "", "hold the schema.embedded itself")
	refused[[]any](t, "", "hold a concrete type")
	refused[chan int](t, "", `tag the field net:"-"`)
	refused[complex64](t, "", "hold plain data")
	refused[node](t, "", "V.Kids: schema.node contains itself; flatten it")
	refused[stamp](t, "", "only unexported fields")
	refused[map[float32]bool](t, "", "cannot be a map's key; use a bool")
	refused[writeOnly](t, "", "give it both")
	refused[fillsCopy](t, "", "give it a pointer receiver")
	refused[stamped](t, "", "embeds time.Time, whose codec would stand for the whole struct; give that field a name")
	refused[struct{ *word }](t, "", "give that field a name")
	refused[[][]string](t, "", "lower the max, elem.max")
	refused[[MaxValues]bool](t, "", "use slices")
	refused[[1 << 30][1 << 30]struct{}](t, "", "use slices")
	refused[[]everything](t, "max=1", "V.Pos: to, from, once, position, rotation, smooth and press do not work inside")
	refused[[]uint8](t, "elem.once", "does not apply")

	_, err := compile[*stats](nil)
	wantError(t, err, "not a named struct")
}

func TestWhatCompilesAtTheDepthLimitCanBeRead(t *testing.T) {
	overTheWire(t, boxed[[1][1][1][1][1][1][1][1][1][1][1][1][1]geom.Vec2](t, ""))
	refused[[1][1][1][1][1][1][1][1][1][1][1][1][1][1]geom.Vec2](t, "", "16 types deep; flatten it")
	refused[[1][1][1][1][1][1][1][1][1][1][1][1][1][1][1]bool](t, "", "16 types deep; flatten it")
}

func compileField(f reflect.StructField) error {
	c := Compiler{Handle: handle, usedTags: map[string]bool{}}
	f.Type = reflect.TypeFor[uint8]()
	return c.fields(&Type{goType: reflect.StructOf([]reflect.StructField{f})}, "Body", false)
}

func TestTagsThatReflectWouldIgnoreAreRefused(t *testing.T) {
	for _, tag := range []reflect.StructTag{
		`net:range=0..9`, `net: "range=0..9"`, `Net:"range=0..9"`, `net="range=0..9"`, `net:"range=0..9`, `net:'once'`,
		`json:"hp",net:"range=0..9"`, `net:"bits=4" net:"to=owner"`, `range=0..9`, `"to=owner"`,
	} {
		wantError(t, compileField(reflect.StructField{Name: "Health", Tag: tag}), "Body.Health", `like net:"range=0..100"`)
	}
	for _, tag := range []reflect.StructTag{`json:"net"`, `doc:"the net: all of it"`, `subnet:"x"`, `json:"hp" net:"bits=4"`, `net:""`} {
		wantEqual(t, compileField(reflect.StructField{Name: "Health", Tag: tag}), nil)
	}
	wantError(t, compileField(reflect.StructField{Name: "health", PkgPath: "game", Tag: `net:"bits=4"`}), "Body.health", "export it")
	wantError(t, compileField(reflect.StructField{Name: strings.Repeat("N", MaxName+1)}), "Body.NNN", "shorten it")
}

func TestContradictionsBetweenFieldsAreRefused(t *testing.T) {
	for _, c := range []struct{ outer, inner, mend string }{
		{"to=owner", "to=team", "keep one of them"},
		{"to=owner", "to=all", "keep one of them"},
		{"from=owner", "from=server", "move from=owner"},
		{"from=owner", "once", "remove one"},
	} {
		_, err := compile[box[stats]](map[string]string{"V": c.outer, "V.Level": c.inner})
		wantError(t, err, "V.Level", c.mend)
	}
	_, err := compile[everything](map[string]string{"Size": "position"})
	wantError(t, err, "everything.Size: everything.Pos has the same role")
}

func TestTagsReplaceThoseInTheSource(t *testing.T) {
	l := layoutOf[box[[]stats]](t, map[string]string{"V.Level": "bits=2", "V.Title": "-"})
	wantEqual(t, sendOne(t, l, []stats{{0, "lost"}}), []stats{{}})
	_, err := compile[stats](map[string]string{"level": "bits=2"})
	wantError(t, err, `stats has no field "level"`)
}

func TestPartsNeverMixDirections(t *testing.T) {
	type avatar struct {
		A     bool
		Ammo  bool `net:"to=owner"`
		Aim   bool `net:"from=owner"`
		Skin  bool `net:"once"`
		Stats struct {
			Plan bool `net:"to=server"`
		} `net:"from=owner"`
		B bool
	}
	l, got := layoutOf[avatar](t, nil), map[string]Direction{}
	for _, p := range l.Parts {
		got[p.Name()] = p.Direction
	}
	wantEqual(t, got, map[string]Direction{
		"avatar.A or avatar.B": {}, "avatar.Ammo": {Audience: Owner}, "avatar.Aim": {FromOwner: true}, "avatar.Skin": {Once: true},
		"avatar.Stats.Plan": {Audience: Owner, FromOwner: true}, l.Revision.Name(): {Audience: Owner},
	})
}

func TestTypeNamesLoseOnlyTheirPackages(t *testing.T) {
	type local struct{}
	for want, goType := range map[string]reflect.Type{
		"stats":                   reflect.TypeFor[stats](),
		"box[local]":              reflect.TypeFor[box[local]](),
		"box[[]Vec2]":             reflect.TypeFor[box[[]geom.Vec2]](),
		"box[ten[Vec2]]":          reflect.TypeFor[box[ten[geom.Vec2]]](),
		"box[map[Duration]*Quat]": reflect.TypeFor[box[map[time.Duration]*geom.Quat]](),
	} {
		wantEqual(t, TypeName(goType), want)
	}
}
