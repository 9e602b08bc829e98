package variant_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors/values"
	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/geom"
)

func words(list ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, list)
	return data
}

var samples = []any{
	nil, true, int64(-5), int64(math.MinInt64), 0.5, 0.1, "héllo", geom.V2(1, 2), geom.V3(1, 2, 3), geom.Quat{W: 1},
	variant.Vector2i{X: 1}, variant.Rect2{Size: geom.V2(1, 2)}, variant.Rect2i{}, variant.Vector3i{Z: -1}, variant.Transform2D{},
	variant.Vector4{W: 1}, variant.Vector4i{}, variant.Plane{D: 2}, variant.AABB{}, variant.Basis{X: geom.V3(1, 2, 3)},
	variant.Transform3D{Basis: variant.Basis{Y: geom.V3(1, 2, 3)}}, variant.Projection{}, variant.Color{A: 1},
	variant.StringName("idle"), variant.NodePath("/root/A:b:c"), variant.NodePath("../A"), variant.RID(9), variant.ObjectID(9),
	variant.Callable{}, variant.Signal{Name: "hit", Object: 3}, []any{nil, []any{}}, variant.Dictionary{{Key: []any{true}, Value: "x"}},
	variant.TypedArray{Of: variant.Element{Type: variant.TypeObject, Class: "Node"}, Values: []any{nil}},
	variant.TypedDictionary{Keys: variant.Element{Type: variant.TypeInt}, Pairs: variant.Dictionary{{Key: int64(1)}}},
	[]byte{1}, []int32{1}, []int64{1}, []float32{1}, []float64{1}, []string{"", "a"}, []geom.Vec2{{}}, []geom.Vec3{},
	[]variant.Color{{}}, []variant.Vector4{{}},
}

func TestEveryTypeComesBack(t *testing.T) {
	for _, value := range samples {
		data, err := variant.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		conform(t, godot4, value, data, data)
	}
}

func TestCompactIntsTakeTheNarrowestWidth(t *testing.T) {
	for value, size := range map[any]int{
		true: 1, false: 1, int64(-128): 2, int64(127): 2, int64(128): 3, int64(-32769): 5, int64(math.MaxInt32 + 1): 9, "a": 12,
	} {
		data, _ := godot4.AppendCompact(nil, value)
		if got, n, err := godot4.DecodeCompact(data); got != value || n != size || len(data) != size || err != nil {
			t.Errorf("%v went as %x, and came as %v, %v", value, data, got, err)
		}
		if _, _, err := godot4.DecodeCompact(data[:size-1]); err == nil {
			t.Errorf("part of %x decodes", data)
		}
	}
}

func TestDoublePrecisionVectorsAreRead(t *testing.T) {
	data, _ := binary.Append(words(35|1<<16, 1), binary.LittleEndian, []float64{1.5, -2})
	var got []geom.Vec2
	if err := variant.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, []geom.Vec2{{X: 1.5, Y: -2}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

type stats struct {
	MaxHP uint8
	Name  string // hidden by the hero's
}

type hero struct {
	stats
	Name    string
	Tint    geom.Color
	Items   map[string]int
	Path    [2]geom.Vec2
	Friend  *hero
	Level   int `godot:"lvl"`
	Private int `godot:"-"`
}

func TestStructsAreDictionaries(t *testing.T) {
	in := hero{stats{MaxHP: 200}, "a", geom.Color{R: 255, G: 7}, map[string]int{"b": 2, "a": 1}, [2]geom.Vec2{{X: 1}}, &hero{Items: map[string]int{}}, 3, 0}
	for _, c := range []variant.Codec{godot3, godot4} {
		data, err := c.Append(nil, &in)
		var out hero
		var pairs variant.Dictionary
		if err := errors.Join(err, c.Unmarshal(data, &out), c.Unmarshal(data, &pairs)); err != nil || !reflect.DeepEqual(in, out) {
			t.Errorf("got %+v, %v", out, err)
		}
		var keys []any
		for _, pair := range pairs {
			keys = append(keys, pair.Key)
		}
		if items, _ := pairs.Get("items"); fmt.Sprint(keys, items) != "[max_hp name tint items path friend lvl] [{a 1} {b 2}]" {
			t.Errorf("got %v and %v", keys, items)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	decode := func(c variant.Codec, data []byte) error { return c.Unmarshal(data, new(any)) }
	encode := func(c variant.Codec, value any) error { _, err := c.Append(nil, value); return err }
	loop, ring := &hero{}, new(any)
	loop.Friend, *ring = loop, ring
	for want, err := range map[string]error{
		"byte 8: objects are refused":         decode(godot4, words(28, 1, 24, 0)),
		"byte 0: objects are refused":         decode(godot3, words(17, 0)),
		"typed by a script":                   decode(godot4, words(28|3<<16, 0, 0)),
		"byte 0: Godot 3 has no type 28":      decode(godot3, words(28, 0)),
		"byte 4: the count is 4294967295":     decode(godot4, words(29, math.MaxUint32)),
		"byte 4: 4 bytes follow":              decode(godot4, words(0, 0)),
		"byte 12: a container of int holds":   decode(godot4, words(28|1<<16, 2, 1, 1, 1)),
		"byte 512: it nests deeper":           decode(godot4, append(bytes.Repeat(words(28, 1), 100), words(0)...)),
		"over the limit of 8 bytes":           decode(variant.Codec{MaxSize: 8}, words(4, 1, 'a')),
		"no Vector2i in Godot 3":              encode(godot3, variant.Vector2i{}),
		"contains itself":                     encode(godot4, loop),
		"points to itself":                    encode(godot4, ring),
		"time.Time cannot be a Variant":       encode(godot4, time.Time{}),
		"too large for Godot's int":           encode(godot4, uint64(math.MaxUint64)),
		"max_hp: 256 does not fit uint8":      variant.Convert(variant.Dictionary{{Key: variant.StringName("MAX_HP"), Value: int64(256)}}, new(hero)),
		"-1 does not fit uint64":              variant.Convert(int64(-1), new(uint64)),
		"0.5 does not fit int":                variant.Convert(0.5, new(int)),
		"NaN does not fit int":                variant.Convert(math.NaN(), new(int)),
		"element 1: got String, want float32": variant.Convert([]any{int64(1), "a"}, new([]float32)),
		"got null, want int":                  variant.Convert(nil, new(int)),
		"got Vector4, want geom.Quat":         variant.Convert(variant.Vector4{}, new(geom.Quat)),
		"which a Go map cannot have":          variant.Convert(variant.Dictionary{{Key: []any{}}}, new(map[any]any)),
		"through a pointer":                   variant.Convert(nil, 5),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNestedArraysCannotEachClaimTheWholeInput(t *testing.T) {
	const size = 1 << 20
	data := make([]byte, size)
	copy(data, bytes.Repeat(words(28, size/4-200), 60))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := godot4.Decode(data)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 8*size {
		t.Errorf("allocated %d bytes, and got %v", used, err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, value := range append(samples, hero{}) {
		for _, c := range []variant.Codec{godot3, godot4} {
			data, _ := c.AppendCompact(nil, value)
			f.Add(data, c == godot3)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, old bool) {
		c := godot4
		if old {
			c = godot3
		}
		value, n, err := c.DecodeCompact(data)
		if bad, ok := errors.AsType[*variant.SyntaxError](err); ok && bad.Offset >= 0 && bad.Offset <= len(data) {
			return
		} else if err != nil || n > len(data) {
			t.Fatal(n, err)
		}
		for _, into := range []any{new(hero), new(map[any]any), new([]uint8), new([2]float32)} {
			_ = variant.Convert(value, into)
		}
		// The first trip tidies a NodePath, and the second must change nothing.
		var trips [2]any
		for i := range trips {
			data, err := c.Append(nil, value)
			if err := errors.Join(err, c.Unmarshal(data, &trips[i])); err != nil {
				t.Fatal(err)
			}
			value = trips[i]
		}
		if !values.Equal(trips[0], trips[1]) {
			t.Fatalf("%#v became %#v", trips[0], trips[1])
		}
	})
}
