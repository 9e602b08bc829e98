package torquedesc

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

type writer = *torque.Writer

func show(fields []*trace.Field) string {
	var parts []string
	for _, f := range fields {
		value := "{" + show(f.Fields) + "}"
		if f.Value != nil {
			value = fmt.Sprint(f.Value)
		}
		parts = append(parts, fmt.Sprintf("%s@%d+%d=%s", f.Name, f.Bit, f.Bits, value))
	}
	return strings.Join(parts, " ")
}

// explain shows the fields of what write writes, and where reading stopped if it failed.
func explain(t *testing.T, dialect torque.Dialect, source string, write func(writer)) string {
	t.Helper()
	d, err := Load(source, dialect.String())
	if err != nil {
		t.Fatal(err)
	}
	w := torque.NewWriter(dialect)
	write(w)
	data, err := w.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	var fields trace.Trace
	if bit, err := d.Read(data, &fields); err != nil {
		return fmt.Sprintf("%.200s | bit %d: %v", show(fields.Fields()), bit, err)
	}
	return show(fields.Fields())
}

func ints(bits int, values ...uint32) func(writer) {
	return func(w writer) {
		for _, v := range values {
			w.WriteInt(v, bits)
		}
	}
}

func TestEveryType(t *testing.T) {
	p := geom.V3(1, 2, 3)
	tested := map[string]bool{}
	for _, c := range []struct {
		form  string
		write func(writer)
		want  string
	}{
		{"flag", ints(1, 1), "1=true"},
		{"int(5)", ints(5, 19), "5=19"},
		{"signed_int(6)", func(w writer) { w.WriteSignedInt(-3, 6) }, "6=-3"},
		{"ranged_u32(10, 0xff)", func(w writer) { w.WriteRangedU32(12, 10, 255) }, "8=12"},
		{"ranged_s32(-4, 3)", func(w writer) { w.WriteRangedS32(-2, -4, 3) }, "3=-2"},
		{"cussed_u32", func(w writer) { w.WriteCussedU32(200) }, "11=200"},
		{"u8", ints(8, 255), "8=255"},
		{"u16", ints(16, 65535), "16=65535"},
		{"u32", ints(32, math.MaxUint32), "32=4294967295"},
		{"u64", ints(32, 0, 1<<31), "64=9223372036854775808"},
		{"s8", ints(8, 255), "8=-1"},
		{"s16", ints(16, 65535), "16=-1"},
		{"s32", ints(32, math.MaxUint32), "32=-1"},
		{"s64", ints(32, math.MaxUint32, math.MaxUint32), "64=-1"},
		{"f32", func(w writer) { w.WriteF32(1.5) }, "32=1.5"},
		{"f64", func(w writer) { w.WriteU64(math.Float64bits(0.1)) }, "64=0.1"},
		{"float(7) * 1e2", func(w writer) { w.WriteFloat(0.5, 7) }, "7=50"},
		{"signed_float(7)", func(w writer) { w.WriteSignedFloat(-1, 7) }, "7=-1"},
		{"ranged_f32(-1.5, 1.5, 2)", ints(2, 2), "2=0.5"},
		{"point3", func(w writer) { w.WritePoint3(p) }, "96=[1 2 3]"},
		{"compressed_point(.5)", func(w writer) { w.WriteCompressedPoint(p, 0.5) }, "50=[1 2 3]"},
		{"compressed_point", func(w writer) { w.WriteCompressedPoint(geom.V3(1, 2, 4), 0.001) }, "50=[1 2 4]"},
		{"normal(8)", func(w writer) { w.WriteNormalVector(geom.V3(0, 1, 0), 8) }, "17=[0 1 0]"},
		{"vector(10, 4, 8)", func(w writer) { w.WriteVector(geom.V3(0, 5, 0), 10, 4, 8) }, "23=[0 5 0]"},
		{"quat", func(w writer) { w.WriteQuat(geom.Quat{Z: 1}, 9) }, "29=[0 0 1 0]"},
		{"matrix", func(w writer) { w.WriteMatrix([16]float32{3: 7}) }, "512=[0 0 0 7 0 0 0 0 0 0 0 0 0 0 0 0]"},
		{"affine_transform", func(w writer) { w.WriteAffineTransform(p, geom.Quat{W: -1}) }, "193=[1 2 3 0 0 0 -1]"},
		{"string", func(w writer) { w.WriteString("hello", 255) }, "33=hello"},
		{"string", func(w writer) { w.WriteString("\xe9", 255) }, "17=[233]"},
		{"bytes(2)", ints(8, 1, 2), "16=[1 2]"},
	} {
		if got := explain(t, torque.Torque3D, "v: "+c.form, c.write); got != "v@0+"+c.want {
			t.Errorf("%s gave %s, want v@0+%s", c.form, got, c.want)
		}
		tested[strings.Split(c.form, "(")[0]] = true
	}
	for name := range valueTypes {
		if !tested[name] {
			t.Errorf("%s has no case", name)
		}
	}
}

func TestStatements(t *testing.T) {
	const choice = "k: int(2); if k == 1 { a: flag } else if k != 2 { b: flag }\nelse\n{ c: flag }"
	for _, c := range []struct {
		text  string
		write func(writer)
		want  string
	}{
		{"f: flag; if f { a: flag } if !f { b: flag }", ints(1, 1, 0), "f@0+1=true a@1+1=false"},
		{"f: flag; if f { a: flag } if !f { b: flag }", ints(1, 0, 1), "f@0+1=false b@1+1=true"},
		{choice, ints(2, 1), "k@0+2=1 a@2+1=false"},
		{choice, ints(2, 3), "k@0+2=3 b@2+1=false"},
		{choice, ints(2, 2), "k@0+2=2 c@2+1=false"},
		{"if: int(4); else: int(4); if if { dialect: u8 }", ints(4, 1, 2, 3, 0), "if@0+4=1 else@4+4=2 dialect@8+8=3"},
		{
			"n: u8; l: repeat(n) { n: u8; b: bytes(n) }; c: bytes(n)", ints(8, 2, 1, 9, 0, 7, 8),
			"n@0+8=2 l@8+24={0@8+16={n@8+8=1 b@16+8=[9]} 1@24+8={n@24+8=0 b@32+0=[]}} c@32+16=[7 8]",
		},
		{"l: repeat(0) { a: u8 }", ints(0), "l@0+0={}"},
		{"l: while_flag { a: flag }", ints(1, 1, 1, 0), "l@0+3={more@0+1=true 0@1+1={a@1+1=true} more@2+1=false}"},
		{"a: int(4)", ints(4, 1, 2, 3, 4), "a@0+4=1 trailing@4+12=[50 4]"},
		{"a: u8", ints(8, 1, 2), "a@0+8=1 trailing@8+8=[2]"},
		{
			"enable_prefix; a: string; b: string",
			func(w writer) { w.EnablePrefix(); w.WriteString("hello", 255); w.WriteString("hello", 255) },
			"a@0+34=hello b@34+18=hello",
		},
		{
			"o: point3; set_origin(o); a: compressed_point(1); set_origin(-1, 0, 4); b: compressed_point(1); clear_origin(); c: compressed_point",
			func(w writer) { w.WritePoint3(geom.V3(1, 2, 3)); w.WriteBytes(make([]byte, 20)) },
			"o@0+96=[1 2 3] a@96+50=[1 2 3] b@146+50=[-1 0 4] | bit 196: c (description:1): the point is relative to an origin, and none is set",
		},
		{
			"l: repeat(2) {\na: int(5) }", ints(5, 3),
			"l@0+5={0@0+5={a@0+5=3} 1@5+0={}} | bit 5: a (description:2): unexpected EOF: the value takes 5 bits, and the data has 3 left",
		},
		{"n: s8; b: bytes(n)", ints(8, 255), "n@0+8=-1 | bit 8: b (description:1): -1 cannot be a count"},
		{
			"n: u32; b: bytes(n)", ints(32, 1e8),
			"n@0+32=100000000 | bit 32: b (description:1): unexpected EOF: the value takes 800000000 bits, and the data has 0 left",
		},
	} {
		if got := explain(t, torque.Classic, c.text, c.write); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestRoundsThatReadNothingAreBounded(t *testing.T) {
	got := explain(t, torque.Classic, "n: u32; a: repeat(n) { b: repeat(n) {} }", ints(32, math.MaxInt32))
	if !strings.HasSuffix(got, "bit 32: b (description:1): one packet may take at most 65536 statements and rounds") {
		t.Error(got)
	}
}

func TestTheBuiltInSquiggleBall(t *testing.T) {
	state, _ := hex.DecodeString("83002a900078fce7820020")
	update := func(w writer) { w.WriteBytes(append(make([]byte, 76), state...)) }
	const want = "state_changed@608+1=true face_camera@609+1=true freq1@610+16=0.9918213 repeats1@626+10=5 " +
		"amp1@636+16=0.289917 freq2@652+16=-1.7242432 repeats2@668+10=23 amp2@678+16=0.076293945"
	if got := explain(t, torque.Classic, "squiggle", update); !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end in %s", got, want)
	}
}
