package torque_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/geom"
)

// inputs has a value and parameters for every call.
type inputs struct {
	bits      int
	n, lo, hi int32
	x, y, z   float32
	text      string
}

var ordinary = inputs{11, 5, 1, 900, 0.25, 0.5, 0.75, "hello"}

func (in inputs) vec() geom.Vec3            { return geom.V3(in.x, in.y, in.z) }
func (in inputs) quat() geom.Quat           { return geom.Quat{X: in.x, Y: in.y, Z: in.z, W: -in.x} }
func (in inputs) uints() (n, lo, hi uint32) { return uint32(in.n), uint32(in.lo), uint32(in.hi) }

var calls = []struct {
	name  string
	write func(writer, inputs)
	read  func(reader, inputs) any
}{
	{"flag", func(w writer, in inputs) { w.WriteFlag(in.n > 0) }, func(r reader, _ inputs) any { return r.ReadFlag() }},
	{"int", func(w writer, in inputs) { w.WriteInt(uint32(in.n), in.bits) }, func(r reader, in inputs) any { return r.ReadInt(in.bits) }},
	{"signed_int", func(w writer, in inputs) { w.WriteSignedInt(in.n, in.bits) }, func(r reader, in inputs) any { return r.ReadSignedInt(in.bits) }},
	{"u64", func(w writer, in inputs) { w.WriteU64(uint64(in.n)) }, func(r reader, _ inputs) any { return r.ReadU64() }},
	{"f32", func(w writer, in inputs) { w.WriteF32(in.x) }, func(r reader, _ inputs) any { return r.ReadF32() }},
	{"bytes", func(w writer, in inputs) { w.WriteBytes([]byte(in.text)) }, func(r reader, in inputs) any { return r.ReadBytes(len(in.text)) }},
	{"ranged_u32", func(w writer, in inputs) { w.WriteRangedU32(in.uints()) }, func(r reader, in inputs) any { return r.ReadRangedU32(uint32(in.lo), uint32(in.hi)) }},
	{"ranged_s32", func(w writer, in inputs) { w.WriteRangedS32(in.n, in.lo, in.hi) }, func(r reader, in inputs) any { return r.ReadRangedS32(in.lo, in.hi) }},
	{"cussed_u32", func(w writer, in inputs) { w.WriteCussedU32(uint32(in.n)) }, func(r reader, _ inputs) any { return r.ReadCussedU32() }},
	{"float", func(w writer, in inputs) { w.WriteFloat(in.x, in.bits) }, func(r reader, in inputs) any { return r.ReadFloat(in.bits) }},
	{"signed_float", func(w writer, in inputs) { w.WriteSignedFloat(in.x, in.bits) }, func(r reader, in inputs) any { return r.ReadSignedFloat(in.bits) }},
	{"ranged_f32", func(w writer, in inputs) { w.WriteRangedF32(in.y, in.x, in.z, in.bits) }, func(r reader, in inputs) any { return r.ReadRangedF32(in.x, in.z, in.bits) }},
	{"point3", func(w writer, in inputs) { w.WritePoint3(in.vec()) }, func(r reader, _ inputs) any { return r.ReadPoint3() }},
	{"matrix", func(w writer, in inputs) { w.WriteMatrix([16]float32{in.x}) }, func(r reader, _ inputs) any { return r.ReadMatrix() }},
	{"compressed_point", func(w writer, in inputs) { w.WriteCompressedPoint(in.vec(), in.y) }, func(r reader, in inputs) any { return r.ReadCompressedPoint(in.y) }},
	{"normal", func(w writer, in inputs) { w.WriteNormalVector(in.vec(), in.bits) }, func(r reader, in inputs) any { return r.ReadNormalVector(in.bits) }},
	{"vector", func(w writer, in inputs) { w.WriteVector(in.vec(), in.z, int(in.n), in.bits) }, func(r reader, in inputs) any { return r.ReadVector(in.z, int(in.n), in.bits) }},
	{"quat", func(w writer, in inputs) { w.WriteQuat(in.quat(), in.bits) }, func(r reader, in inputs) any { return r.ReadQuat(in.bits) }},
	{"affine", func(w writer, in inputs) { w.WriteAffineTransform(in.vec(), in.quat()) }, func(r reader, _ inputs) any {
		position, rotation := r.ReadAffineTransform()
		return [2]geom.Quat{{X: position.X, Y: position.Y, Z: position.Z}, rotation}
	}},
	{"string", func(w writer, in inputs) { w.WriteString(in.text, int(in.n)) }, func(r reader, _ inputs) any { return r.ReadString() }},
}

func isZero(v any) bool { return reflect.ValueOf(v).IsZero() }

// FuzzStream makes the calls that a script picks, with any parameters. What was written must read
// back to the same bit, and reading any data must stay within it.
func FuzzStream(f *testing.F) {
	for i := range calls {
		script := []byte{0, byte(i), byte(i)}
		f.Add(byte(i), script, strings.Repeat("hello\xff", 30), 11, int32(5), int32(1), int32(900), float32(0.25), float32(0.5), float32(0.75))
		f.Add(byte(i+1), script, "", 32, int32(-1), int32(math.MinInt32), int32(math.MaxInt32), -infinity, nan, float32(1e38))
	}
	f.Fuzz(func(t *testing.T, setup byte, script []byte, text string, bits int, n, lo, hi int32, x, y, z float32) {
		d, in := dialects[setup%3], inputs{bits, n, lo, hi, x, y, z, text}
		script = script[:min(len(script), 32)]
		prepare := func(s interface {
			EnablePrefix()
			SetOrigin(geom.Vec3)
		},
		) {
			if setup&4 != 0 {
				s.EnablePrefix()
				s.SetOrigin(geom.V3(lo, hi, n))
			}
		}
		readAll := func(data []byte) reader {
			r := torque.NewReader(d, data)
			prepare(r)
			for _, pick := range script {
				c := calls[int(pick)%len(calls)]
				got := c.read(r, in)
				if err := r.Err(); err != nil && (!isZero(got) || !strings.HasPrefix(err.Error(), fmt.Sprintf("torque: bit %d: ", r.Offset()))) {
					t.Fatalf("%s gave %v at bit %d, after %v", c.name, got, r.Offset(), err)
				}
				if r.Offset() < 0 || r.Remaining() < 0 {
					t.Fatalf("%s went to bit %d of %d bytes", c.name, r.Offset(), len(data))
				}
			}
			return r
		}
		readAll([]byte(text))

		w := torque.NewWriter(d)
		prepare(w)
		for _, pick := range script {
			calls[int(pick)%len(calls)].write(w, in)
		}
		if data, err := w.Bytes(); err == nil {
			if r := readAll(data); r.Err() != nil || r.Offset() != w.Offset() {
				t.Fatalf("read %d of the %d bits written: %v", r.Offset(), w.Offset(), r.Err())
			}
		}
	})
}
