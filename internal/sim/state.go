package sim

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

type body struct {
	Pos  geom.Vec3  `net:"range=-10..110,bits=14,position,smooth"`
	Turn geom.Angle `net:"rotation"`
	// Velocity stays on the server.
	velocity geom.Vec3
}

// A stamp and an echo are always set together, to the tick. So a client can
// tell an update that is torn, or older than the last.
type (
	stamp struct{ Tick int64 }
	echo  struct {
		Tick int64  `net:"delta=linear"`
		Born uint32 `net:"once"`
	}
)

// The tags of scalars and lists are made up for each game.
type scalars struct {
	Flag   bool
	Small  int8
	Count  uint16
	Huge   int64
	Ratio  float32
	Exact  float32
	Double float64
	Flat   geom.Vec2
	Facing geom.Vec3
	Spin   geom.Quat
	Tint   geom.Color
	Friend tickwire.Entity
	Recipe tickwire.Const[recipe]
	Grid   [11]uint8
}

type lists struct {
	Name   string
	Raw    []byte
	Path   []geom.Vec2
	Scores map[string]int16
	Nested struct {
		Tags  []string `net:"max=6,elem.max=12"`
		Level uint8
	}
	Own word
}

// word has a codec of its own.
type word struct{ text string }

func (w word) MarshalBinary() ([]byte, error) { return []byte(w.text), nil }

func (w *word) UnmarshalBinary(data []byte) error {
	w.text = string(data)
	return nil
}

// cargo is either empty or too large for a packet.
type cargo struct {
	Load []byte `net:"max=5000"`
}

type marker struct{}

// secrets and a diary are set by hide alone.
type secrets struct {
	Mine     uint32 `net:"to=owner"`
	Note     string `net:"to=owner,max=24"`
	Ours     uint16 `net:"to=team"`
	Disguise uint16 `net:"to=others"`
}

type diary struct {
	Page uint32 `net:"from=owner,to=server"`
}

type wish struct {
	Aim    geom.Angle      `net:"from=owner"`
	Volume uint8           `net:"from=owner,to=server"`
	Motto  string          `net:"from=owner,to=team,max=16"`
	Foe    tickwire.Entity `net:"from=owner"`
	Grants uint16
}

type dials struct {
	Rate   uint8    `net:"range=0..100"`
	Labels []string `net:"max=6,elem.max=12"`
	Code   uint16   `net:"to=owner"`
}

type weather struct {
	Wind geom.Vec2
	Day  uint16
}

type recipe struct {
	Name  string
	Steps []uint8
}

func (g *game) declareState() {
	direct := func(tags tickwire.Tags) tickwire.Tags {
		for _, field := range slices.Sorted(maps.Keys(tags)) {
			tags[field] += pick(g.random, "", "", "", ",to=owner", ",to=team", ",to=others")
		}
		return tags
	}
	delta := func() string { return "delta=" + pick(g.random, "none", "last", "linear") }
	bits := func(least, most int) string { return fmt.Sprint(",bits=", least+g.random.IntN(most-least+1)) }
	g.bodies, g.stamps, g.echoes = tickwire.Component[body](g.Game), tickwire.Component[stamp](g.Game), tickwire.Component[echo](g.Game)
	g.scalars = tickwire.Component[scalars](g.Game, direct(tickwire.Tags{
		"Flag": "", "Small": delta(), "Count": delta() + ",range=0..1000", "Huge": delta(),
		"Ratio": delta() + ",range=-1..1" + bits(1, 20), "Exact": delta(), "Double": delta(),
		"Flat": delta() + pick(g.random, ",range=-1..1,step=0.001", ",unit", ""), "Facing": delta() + ",unit" + bits(2, 16),
		"Spin": delta() + bits(2, 16), "Tint": "", "Friend": "", "Recipe": "", "Grid": delta(),
	}))
	g.lists = tickwire.Component[lists](g.Game, direct(tickwire.Tags{
		"Name": "max=12", "Raw": "max=6", "Path": "max=6,range=-1..1" + bits(2, 16), "Scores": "max=6,key.max=12", "Nested": "", "Own": "max=12",
	}))
	g.cargo, g.marks = tickwire.Component[cargo](g.Game), tickwire.Component[marker](g.Game)
	g.secrets, g.diaries = tickwire.Component[secrets](g.Game), tickwire.Component[diary](g.Game)
	g.wishes, g.dials = tickwire.Component[wish](g.Game), tickwire.Component[dials](g.Game)
	g.cloaks, g.weather, g.recipes = tickwire.Local[struct{}](g.Game), tickwire.Global(g.Game, weather{Day: 1}), tickwire.Constants[recipe](g.Game)
	g.kinds = []*tickwire.Kind{
		g.Kind("plain"),
		g.Kind("rich", g.scalars.With(scalars{}), g.lists.With(lists{}), tickwire.Priority(3)),
		g.Kind("tool", g.wishes.With(wish{}), g.dials.With(dials{}), g.secrets.With(secrets{}), g.diaries.With(diary{})),
		g.Kind("giant", tickwire.Radius(30), g.secrets.With(secrets{})),
	}
	g.wishes.Validate(func(_ *tickwire.Tick, _ *tickwire.Player, _ tickwire.Entity, _ wish, after *wish) error {
		if after.Volume = min(after.Volume, 230); strings.HasPrefix(after.Motto, "a") {
			return errors.New("no")
		}
		return nil
	})
	g.dials.AllowProposals(tickwire.IfSeen)
}

// scramble changes some of a value's exported fields, within what their tags allow.
func (g *game) scramble(value any, random *rand.Rand) {
	v := reflect.ValueOf(value).Elem()
	for range 1 + random.IntN(3) {
		g.fill(v.Field(random.IntN(v.NumField())), random)
	}
}

func (g *game) fill(v reflect.Value, random *rand.Rand) {
	switch p := v.Addr().Interface().(type) {
	case *tickwire.Entity:
		*p = pick(random, g.entities...)
		return
	case *tickwire.Const[recipe]:
		*p = pick(random, g.constants...)
		return
	case *word:
		p.text = text(random)
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.Int8, reflect.Int16, reflect.Int64:
		v.SetInt(pick(random, v.Int()+1, v.Int()-3, int64(random.Uint64())))
	case reflect.Uint8, reflect.Uint16:
		v.SetUint(pick(random, (v.Uint()+1)%101, random.Uint64N(101)))
	case reflect.Float32, reflect.Float64:
		v.SetFloat(pick(random, v.Float()*0.99, 2*random.Float64()-1))
	case reflect.String:
		v.SetString(text(random))
	case reflect.Struct:
		for _, field := range v.Fields() {
			g.fill(field, random)
		}
	case reflect.Slice:
		if random.IntN(2) == 0 || v.Len() == 0 {
			resized := reflect.MakeSlice(v.Type(), 6, 6)
			reflect.Copy(resized, v)
			v.Set(resized.Slice(0, random.IntN(7)))
		}
		fallthrough
	case reflect.Array:
		if v.Len() > 0 {
			g.fill(v.Index(random.IntN(v.Len())), random)
		}
	default:
		if v.Len() >= 6 || v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		item := reflect.New(v.Type().Elem()).Elem()
		g.fill(item, random)
		v.SetMapIndex(reflect.ValueOf(text(random)), item)
	}
}

func text(random *rand.Rand) string {
	return pick(random, "", "a", "ab", "abc", "b", "né", "hello world", "hello, you", "\x00\xff")
}
