package torque_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/geom"
)

type (
	writer = *torque.Writer
	reader = *torque.Reader
)

var nan, infinity = float32(math.NaN()), float32(math.Inf(1))

func written(t testing.TB, d torque.Dialect, write func(writer)) (data []byte, bits int) {
	t.Helper()
	w := torque.NewWriter(d)
	write(w)
	data, err := w.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data, w.Offset()
}

func TestKnownEncodings(t *testing.T) {
	const classic, t3d, tnl = torque.Classic, torque.Torque3D, torque.OpenTNL
	zero := func(w writer) { w.WriteSignedFloat(0, 8) }
	hello := func(w writer) { w.EnablePrefix(); w.WriteString("hello", 255) }
	roundsUp := func(w writer) { w.WriteRangedU32(1, 0, 1<<25-2) }
	for i, c := range []struct {
		dialect torque.Dialect
		write   func(writer)
		bits    int
		hex     string
	}{
		{classic, func(w writer) { w.WriteFlag(true); w.WriteInt(19, 5); w.WriteSignedInt(-3, 6) }, 12, "e701"},
		{classic, func(w writer) { w.WriteFlag(true); w.WriteBytes([]byte{0x80, 1}) }, 17, "010300"},
		{classic, func(w writer) { w.WriteU64(0x0807060504030201) }, 64, "0102030405060708"},
		{classic, func(w writer) { w.WriteInt(0, 0); w.WriteRangedU32(7, 7, 7) }, 0, ""},
		{classic, zero, 8, "7f"},
		{t3d, zero, 8, "80"},
		{tnl, zero, 8, "00"},
		{classic, func(w writer) { w.WriteString("hello", 255) }, 33, "0be61f4301"},
		{classic, hello, 34, "16cc3f8602"},
		{t3d, hello, 33, "0be61f4301"},
		{tnl, func(w writer) { w.WriteString("hello, world", 5) }, 34, "16cc3f8602"},
		{classic, roundsUp, 25, "01000000"},
		{t3d, roundsUp, 26, "01000000"},
		{tnl, roundsUp, 26, "01000000"},

		// Where the originals wrap, overflow or crash.
		{t3d, func(w writer) { w.WriteRangedU32(math.MaxUint32, 0, math.MaxUint32) }, 32, "ffffffff"},
		{t3d, func(w writer) { w.WriteRangedS32(math.MaxInt32, math.MinInt32, math.MaxInt32) }, 32, "ffffffff"},
		{classic, func(w writer) { w.WriteCussedU32(1 << 24) }, 37, "0000002000"},
		{classic, func(w writer) { w.WriteFloat(1.5, 8); w.WriteFloat(-infinity, 8) }, 16, "ff00"},
		{tnl, func(w writer) { w.WriteSignedFloat(-2, 8) }, 8, "ff"},
		{classic, func(w writer) { w.WriteFloat(1, 32) }, 32, "ffffffff"},
		{tnl, func(w writer) { w.WriteSignedFloat(1, 32) }, 32, "feffffff"},
		{classic, func(w writer) { w.WriteRangedF32(9, 2, 2, 8) }, 8, "00"},
		{t3d, func(w writer) { w.WriteCompressedPoint(geom.V3(32767.25, 0, 0), 1) }, 50, "f8ff0300000000"},
		{t3d, func(w writer) { w.WriteCompressedPoint(geom.V3(32767.75, 0, 0), 1) }, 56, "01000400000000"},
	} {
		if data, bits := written(t, c.dialect, c.write); bits != c.bits || hex.EncodeToString(data) != c.hex {
			t.Errorf("case %d wrote %d bits, %x, want %d, %s", i, bits, data, c.bits, c.hex)
		}
	}
}

func TestBadWritesSayWhereAndWhy(t *testing.T) {
	for want, write := range map[string]func(writer){
		"8 does not fit in 3 bits":       func(w writer) { w.WriteInt(8, 3) },
		"-4 does not fit in 3 bits":      func(w writer) { w.WriteSignedInt(-4, 3) },
		"-2147483648 does not fit":       func(w writer) { w.WriteSignedInt(math.MinInt32, 32) },
		"the width is 33 bits":           func(w writer) { w.WriteInt(0, 33) },
		"the width is -1 bits":           func(w writer) { w.WriteFloat(0, -1) },
		"the width is 32 bits":           func(w writer) { w.WriteNormalVector(geom.Vec3{}, 32) },
		"1 is outside the range":         func(w writer) { w.WriteRangedU32(1, 2, 3) },
		"the range from 3 to 2 is empty": func(w writer) { w.WriteRangedS32(1, 3, 2) },
		"the range from 0 to +Inf":       func(w writer) { w.WriteRangedF32(1, 0, infinity, 8) },
		"NaN cannot be quantised":        func(w writer) { w.WriteQuat(geom.Quat{W: nan}, 9) },
		"the scale is 0":                 func(w writer) { w.WriteCompressedPoint(geom.Vec3{}, 0) },
		"the length of {+Inf 0 0}":       func(w writer) { w.WriteVector(geom.Vec3{X: infinity}, 1, 8, 8) },
		"byte 1 of the string is zero":   func(w writer) { w.WriteString("a\x00", 255) },
		"a string's greatest length":     func(w writer) { w.WriteString("a", 256) },
	} {
		w := torque.NewWriter(torque.Torque3D)
		w.WriteInt(0, 5)
		write(w)
		w.WriteInt(9, 1)
		w.WriteFlag(true)
		if data, err := w.Bytes(); data != nil || !strings.HasPrefix(fmt.Sprint(err), "torque: bit 5: "+want) || w.Offset() != 5 {
			t.Errorf("got %x and %v at bit %d, want %q", data, err, w.Offset(), want)
		}
	}
}

func TestDialectsRefuseWhatTheyLack(t *testing.T) {
	lacking := map[torque.Dialect]string{
		torque.Classic: "vector quat",
		torque.OpenTNL: "ranged_s32 cussed_u32 ranged_f32 vector quat affine",
	}
	for _, d := range dialects {
		var writes, reads []string
		for _, c := range calls {
			w, r := torque.NewWriter(d), torque.NewReader(d, nil)
			if c.write(w, ordinary); strings.Contains(fmt.Sprint(w.Err()), "the dialect "+d.String()+" has no") {
				writes = append(writes, c.name)
			}
			if c.read(r, ordinary); !errors.Is(r.Err(), io.ErrUnexpectedEOF) {
				reads = append(reads, c.name)
			}
		}
		if strings.Join(writes, " ") != lacking[d] || strings.Join(reads, " ") != lacking[d] {
			t.Errorf("%v refuses to write %v and to read %v, want %q", d, writes, reads, lacking[d])
		}
	}
	if torque.NewWriter(3).Err() == nil || torque.NewReader(3, nil).Err() == nil {
		t.Error("an unknown dialect is accepted")
	}
}

func TestDataThatEndsTooSoonGivesZero(t *testing.T) {
	for _, c := range calls {
		for lead := range 8 {
			data, bits := written(t, torque.Torque3D, func(w writer) { w.WriteInt(0, lead); c.write(w, ordinary) })
			for size := (lead + 7) / 8; size <= len(data); size++ {
				r := torque.NewReader(torque.Torque3D, data[:size])
				r.ReadInt(lead)
				got := c.read(r, ordinary)
				if size == len(data) {
					if r.Err() != nil || r.Offset() != bits || isZero(got) {
						t.Fatalf("%s read %v in %d of %d bits: %v", c.name, got, r.Offset(), bits, r.Err())
					}
				} else if !errors.Is(r.Err(), io.ErrUnexpectedEOF) || !isZero(got) {
					t.Fatalf("%s read %v from %d of %d bytes: %v", c.name, got, size, len(data), r.Err())
				}
			}
		}
	}
}

func TestForgedStreamsSayWhereAndWhy(t *testing.T) {
	after := func(previous string, shared, length uint32) func(writer) {
		return func(w writer) {
			w.WriteString(previous, 255)
			w.WriteFlag(true)
			w.WriteInt(shared, 8)
			w.WriteFlag(false)
			w.WriteInt(length, 8)
			w.WriteBytes(make([]byte, length))
		}
	}
	for want, write := range map[string]func(writer){
		"bit 34: the string shares 6 bytes with the one before, which has 5": after("hello", 6, 0),
		"bit 34: the string has 256 bytes":                                   after("hello", 5, 251),
		"bit 52: byte 3 of the string is zero":                               after("hello", 3, 1),
		"bit 52: the point is relative to an origin, and none is set": func(w writer) {
			after("hello", 5, 0)(w)
			w.WriteU64(0)
		},
	} {
		data, _ := written(t, torque.OpenTNL, write)
		r := torque.NewReader(torque.OpenTNL, data)
		r.ReadString()
		r.ReadString()
		r.ReadCompressedPoint(1)
		if !strings.HasPrefix(fmt.Sprint(r.Err()), "torque: "+want) {
			t.Errorf("got %v, want %q", r.Err(), want)
		}
	}
}

func TestValuesComeBackWithinTheirStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	unit := func() float32 { return float32(random.NormFloat64()) }
	for range 2000 {
		d, bits := dialects[random.IntN(3)], 4+random.IntN(28)
		v, origin := geom.V3(unit(), unit(), unit()).Normalize(), geom.V3(unit(), unit(), unit())
		q, far := geom.AxisAngle(v, geom.Angle(3*unit())), v.Scale(float32(math.Exp(8*random.Float64())))
		data, _ := written(t, d, func(w writer) {
			w.WriteFloat(v.X*v.X, bits)
			w.WriteSignedFloat(v.Y, bits)
			w.WriteNormalVector(v, bits)
			w.SetOrigin(origin)
			w.WriteCompressedPoint(far, 0.005)
			if d == torque.Torque3D {
				w.WriteRangedF32(v.Z, -1, 3, bits)
				w.WriteVector(far, 50, 24, bits)
				w.WriteQuat(q, bits)
				w.WriteAffineTransform(far, q)
			}
		})
		r, step := torque.NewReader(d, data), float32(math.Ldexp(1, -bits))+1e-6
		within := func(name string, miss, limit float32) {
			if !(max(miss, -miss) <= limit) || r.Err() != nil {
				t.Fatalf("%v, %d bits: a %s is off by %v (%v)", d, bits, name, miss, r.Err())
			}
		}
		within("float", r.ReadFloat(bits)-v.X*v.X, 1e-4+1.1*step)
		within("signed float", r.ReadSignedFloat(bits)-v.Y, 2e-4+2.3*step)
		within("normal", r.ReadNormalVector(bits).Dist(v), 1e-3+6*step)
		r.SetOrigin(origin)
		within("point", r.ReadCompressedPoint(0.005).Dist(far), 0.014)
		if d == torque.Torque3D {
			within("ranged float", r.ReadRangedF32(-1, 3, bits)-v.Z, 4.4*step)
			within("vector", r.ReadVector(50, 24, bits).Dist(far)/far.Len(), 1e-3+6*step)
			within("quaternion", r.ReadQuat(bits).Rotate(origin).Dist(q.Rotate(origin))/origin.Len(), 1e-3+8*step)
			position, rotation := r.ReadAffineTransform()
			within("affine transform", position.Dist(far)+rotation.W-q.W, 1e-3)
		}
	}
}

func TestResetForgetsAllButTheDialect(t *testing.T) {
	write := func(w writer) {
		w.WriteString("hello", 255)
		w.WriteCompressedPoint(geom.Vec3{}, 1)
	}
	want, _ := written(t, torque.OpenTNL, write)
	w := torque.NewWriter(torque.OpenTNL)
	w.WriteU64(math.MaxUint64)
	w.SetOrigin(geom.Vec3{})
	write(w)
	w.WriteInt(2, 1)
	w.Reset()
	write(w)
	if got, err := w.Bytes(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("wrote %x (%v), want %x", got, err, want)
	}
}
