package netfox

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/geom"
)

var schemaSamples = []struct {
	schema      string
	value, back any
	hex         string
}{
	{"int16", int8(-2), int64(-2), "feff"},
	{"uint8", 257.9, int64(1), "01"},
	{"varuint", uint16(300), int64(300), "ac02"},
	{"sfrac8", 0, -1.0 / 255, "7f"},
	{"ufrac8", float32(1), 1.0, "ff"},
	{"degrees8", -90, 191.0 / 255 * 360, "bf"},
	{"radians16", geom.Angle(1), 10430.0 / 65535 * 2 * math.Pi, "be28"},
	{"vec2t(int8)", geom.V2(1, -2), nil, "01fe"},
	{"quatf16", geom.Quat{W: 1}, nil, "000000000000003c"},
	{"normal2f32", geom.V2(0, 1), nil, "db0fc93f"},
	{"normal3t(ufrac8)", geom.V3(0, 0, -1), nil, "ffff"},
	{"transform2t(uint8)", variant.Transform2D{X: geom.V2(1, 2), Y: geom.V2(3, 4), Origin: geom.V2(5, 6)}, nil, "010203040506"},
	{"transform3t(uint8)", variant.Transform3D{Basis: variant.Basis{X: geom.V3(1, 2, 3)}, Origin: geom.V3(4, 5, 6)}, nil, "010203000000000000040506"},
	{"array_of(c_string, uint8)", [2]string{"a", ""}, []any{"a", ""}, "02610000"},
	{"array_of()", []bool{true}, []any{true}, "0100080000000100000001000000"},
	{"dictionary(string(), bool8, varuint)", map[string]bool{"a": true}, variant.Dictionary{{Key: "a", Value: true}}, "01010000006101"},
}

func TestSchemasWriteAndRead(t *testing.T) {
	for _, c := range schemaSamples {
		schema, err := ParseSchema(c.schema)
		must(t, err)
		if c.back == nil {
			c.back = c.value
		}
		data, err := schema.Append(nil, c.value)
		must(t, err)
		got, n, err := schema.Decode(data)
		if hex.EncodeToString(data) != c.hex || err != nil || n != len(data) || !near(reflect.ValueOf(got), reflect.ValueOf(c.back), 1e-6) {
			t.Errorf("%s: wrote %x, and read %#v, %v", c.schema, data, got, err)
		}
		if _, _, err := schema.Decode(data[:n-1]); err == nil {
			t.Errorf("%s: part of %x decodes", c.schema, data)
		}
	}
}

func TestEveryDirectionSurvivesNormal3(t *testing.T) {
	schema, _ := ParseSchema("normal3f32")
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		x, y, z := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		length := math.Sqrt(x*x + y*y + z*z)
		v := geom.V3(x/length, y/length, z/length)
		data, _ := schema.Append(nil, v)
		if got, _, _ := schema.Decode(data); !near(reflect.ValueOf(got), reflect.ValueOf(v), 1e-5) {
			t.Fatalf("%v came back as %v", v, got)
		}
	}
}

func TestSchemaErrorsNameTheCause(t *testing.T) {
	for want, c := range map[string]struct {
		schema string
		value  any
	}{
		"netfox has no uint7":           {schema: "uint7"},
		"as in vec3f32":                 {schema: "vec3t(string)"},
		"is not closed":                 {schema: "array_of(uint8"},
		"follows its end":               {schema: "uint8)"},
		"an integer for its size":       {schema: "array_of(uint8, float32)"},
		"256 entries are too many":      {"array_of(bool8, uint8)", make([]bool, 256)},
		"entry 1: got string, want a":   {"array_of(uint8)", []any{1, "a"}},
		"holds a zero byte":             {"c_string", "a\x00"},
		"got Vector2, want geom.Vec3":   {"vec3f32", geom.Vec2{}},
		"as variant: a chan int cannot": {"", make(chan int)},
	} {
		schema, err := ParseSchema(c.schema)
		if err == nil {
			_, err = schema.Append(nil, c.value)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzSchema(f *testing.F) {
	for _, c := range schemaSamples {
		data, _ := hex.DecodeString(c.hex)
		f.Add(c.schema, data)
	}
	f.Fuzz(func(t *testing.T, text string, data []byte) {
		schema, err := ParseSchema(text)
		if err != nil {
			return
		}
		if value, n, err := schema.Decode(data); err == nil {
			if _, err := schema.Append(nil, value); err != nil || n < 1 || n > len(data) {
				t.Fatalf("decoded %#v from %d bytes: %v", value, n, err)
			}
		}
	})
}

func FuzzTickSet(f *testing.F) {
	f.Add([]byte{15, 0, 0, 0, 20, 0, 5, 20})
	f.Add([]byte{255, 255, 255, 255, 1})
	f.Add([]byte{0, 0, 0, 0, 1, 2})
	f.Fuzz(func(t *testing.T, data []byte) {
		var set TickSet
		if set.UnmarshalBinary(data) == nil {
			again, err := set.MarshalBinary()
			must(t, err)
			same(t, again, data)
		}
	})
}
