package torque_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/geom"
)

// op is one call of a vector.
type op struct {
	Op       string
	V, Out   json.RawMessage
	Bits     *int
	Min, Max json.RawMessage
	Scale    *float32
	MaxLen   *int    `json:"max_len"`
	MaxMag   float32 `json:"max_mag"`
	MagBits  int     `json:"mag_bits"`
}

func as[T any](t *testing.T, text json.RawMessage) (v T) {
	t.Helper()
	if err := json.Unmarshal(text, &v); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func or[T any](given *T, byDefault T) T {
	if given == nil {
		return byDefault
	}
	return *given
}

func vec(v [3]float32) geom.Vec3  { return geom.V3(v[0], v[1], v[2]) }
func axes(v geom.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

type hexText string

func (h *hexText) UnmarshalText(text []byte) error {
	b, err := hex.AppendDecode(nil, text)
	*h = hexText(b)
	return err
}

// squiggle is a SquiggleBall as the vectors have it.
type squiggle struct {
	Transform                                    [16]float32
	Scale                                        [3]float32
	StateChanged                                 bool `json:"state_changed"`
	FaceCamera                                   bool `json:"face_camera"`
	Freq1, Repeats1, Amp1, Freq2, Repeats2, Amp2 float32
}

// exactly compares by printing, which tells every float from every other, and 0 from -0.
func exactly[T any](t *testing.T, o op, got T) {
	t.Helper()
	if want := as[T](t, o.Out); fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		t.Errorf("%s of %s read %v, want %v", o.Op, o.V, got, want)
	}
}

// nearly allows for the originals' sine routine.
func nearly(t *testing.T, o op, got geom.Vec3) {
	t.Helper()
	want := vec(as[[3]float32](t, o.Out))
	tolerance := 1e-6 * max(1, want.Len())
	for _, miss := range axes(got.Sub(want)) {
		if !(max(miss, -miss) <= tolerance) {
			t.Errorf("%s of %s read %v, want %v", o.Op, o.V, got, want)
		}
	}
}

// run writes the op's value to w, and checks what the same call reads from r.
func (o op) run(t *testing.T, d torque.Dialect, w *torque.Writer, r *torque.Reader) {
	bits := or(o.Bits, map[string]int{"u8": 8, "u16": 16, "u32": 32, "quat": 9}[o.Op])
	point := func() geom.Vec3 { return vec(as[[3]float32](t, o.V)) }
	switch o.Op {
	case "flag":
		w.WriteFlag(as[bool](t, o.V))
		exactly(t, o, r.ReadFlag())
	case "int", "u8", "u16", "u32":
		w.WriteInt(as[uint32](t, o.V), bits)
		exactly(t, o, r.ReadInt(bits))
	case "signed_int":
		w.WriteSignedInt(as[int32](t, o.V), bits)
		exactly(t, o, r.ReadSignedInt(bits))
	case "u64":
		w.WriteU64(as[uint64](t, o.V))
		exactly(t, o, r.ReadU64())
	case "f32":
		w.WriteF32(as[float32](t, o.V))
		exactly(t, o, r.ReadF32())
	case "ranged_u32":
		lo, hi := as[uint32](t, o.Min), as[uint32](t, o.Max)
		w.WriteRangedU32(as[uint32](t, o.V), lo, hi)
		exactly(t, o, r.ReadRangedU32(lo, hi))
	case "ranged_s32":
		lo, hi := as[int32](t, o.Min), as[int32](t, o.Max)
		w.WriteRangedS32(as[int32](t, o.V), lo, hi)
		exactly(t, o, r.ReadRangedS32(lo, hi))
	case "cussed_u32":
		w.WriteCussedU32(as[uint32](t, o.V))
		exactly(t, o, r.ReadCussedU32())
	case "float":
		w.WriteFloat(as[float32](t, o.V), bits)
		exactly(t, o, r.ReadFloat(bits))
	case "signed_float":
		w.WriteSignedFloat(as[float32](t, o.V), bits)
		exactly(t, o, r.ReadSignedFloat(bits))
	case "ranged_f32":
		lo, hi := as[float32](t, o.Min), as[float32](t, o.Max)
		w.WriteRangedF32(as[float32](t, o.V), lo, hi, bits)
		exactly(t, o, r.ReadRangedF32(lo, hi, bits))
	case "point3":
		w.WritePoint3(point())
		exactly(t, o, axes(r.ReadPoint3()))
	case "matrix":
		w.WriteMatrix(as[[16]float32](t, o.V))
		exactly(t, o, r.ReadMatrix())
	case "normal":
		w.WriteNormalVector(point(), bits)
		nearly(t, o, r.ReadNormalVector(bits))
	case "vector":
		w.WriteVector(point(), o.MaxMag, o.MagBits, bits)
		nearly(t, o, r.ReadVector(o.MaxMag, o.MagBits, bits))
	case "quat":
		v := as[[4]float32](t, o.V)
		w.WriteQuat(geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}, bits)
		q := r.ReadQuat(bits)
		exactly(t, o, [4]float32{q.X, q.Y, q.Z, q.W})
	case "compressed_point":
		scale := or(o.Scale, map[torque.Dialect]float32{torque.Classic: 0.01, torque.Torque3D: 0.001}[d])
		w.WriteCompressedPoint(point(), scale)
		exactly(t, o, axes(r.ReadCompressedPoint(scale)))
	case "set_origin":
		w.SetOrigin(point())
		r.SetOrigin(point())
	case "clear_origin":
		w.ClearOrigin()
		r.ClearOrigin()
	case "enable_prefix":
		w.EnablePrefix()
		r.EnablePrefix()
	case "string":
		w.WriteString(string(as[hexText](t, o.V)), or(o.MaxLen, 255))
		exactly(t, o, hexText(r.ReadString()))
	case "squiggle":
		v := as[squiggle](t, o.V)
		waves := [2]Wave{{v.Freq1, int32(v.Repeats1), v.Amp1}, {v.Freq2, int32(v.Repeats2), v.Amp2}}
		(&SquiggleBall{v.Transform, vec(v.Scale), v.FaceCamera, waves}).PackUpdate(w, v.StateChanged)
		var b SquiggleBall
		changed := b.UnpackUpdate(r)
		one, two := b.Waves[0], b.Waves[1]
		exactly(t, o, squiggle{
			b.Transform, axes(b.Scale), changed, b.FaceCamera,
			one.Frequency, float32(one.Repeats), one.Amplitude, two.Frequency, float32(two.Repeats), two.Amplitude,
		})
	default:
		t.Fatalf("the op %q is of no known kind", o.Op)
	}
}
