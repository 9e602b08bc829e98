package schema

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

func TestEveryKindSurvives(t *testing.T) {
	got, misfit := send(t, layoutOf[everything](t, nil), sample())
	if wantEqual(t, got, sample()); misfit.Found() {
		t.Error(misfit.Err())
	}
}

func wordBits(l *Layout) (total int) {
	for _, p := range l.Parts {
		for _, w := range p.Words {
			total += int(w.Bits)
		}
	}
	return total
}

func exact[T any](t *testing.T, tag string, width int, values ...T) {
	t.Helper()
	l := boxed[T](t, tag)
	if wordBits(l) != width {
		t.Errorf("%T %q takes %d bits, want %d", values[0], tag, wordBits(l), width)
	}
	for _, v := range values {
		wantEqual(t, sendOne(t, l, v), v)
	}
}

func TestWholeValuesAreExactInTheirStatedBits(t *testing.T) {
	exact(t, "", 1, true, false)
	exact[int8](t, "", 8, math.MinInt8, -1, 0, math.MaxInt8)
	exact[int16](t, "", 16, math.MinInt16, -1, math.MaxInt16)
	exact[int32](t, "", 32, math.MinInt32, -1, math.MaxInt32)
	exact[int64](t, "", 64, math.MinInt64, -1, math.MaxInt64)
	exact(t, "", 64, math.MinInt, -1, math.MaxInt)
	exact[uint8](t, "", 8, 0, math.MaxUint8)
	exact[uint16](t, "", 16, 0, math.MaxUint16)
	exact[uint32](t, "", 32, 0, math.MaxUint32)
	exact[uint64](t, "", 64, 0, 1<<32, math.MaxUint64)
	exact[uint](t, "", 64, 0, math.MaxUint)
	exact[int8](t, "bits=1", 1, -1, 0)
	exact[int16](t, "bits=5", 5, -16, 15)
	exact[uint64](t, "bits=33", 33, 0, 1<<33-1)
	exact[uint8](t, " range = 0 .. 100 , ", 7, 0, 100)
	exact[uint8](t, "range=200..203", 2, 200, 203)
	exact(t, "range=-1000..-993", 3, -1000, -993)
	exact[int64](t, "range=-5000000000..5000000000", 34, -5e9, 0, 5e9)
	exact(t, "range=0..1000000000", 30, time.Second)
	exact(t, "", 32, float32(0.1), math.SmallestNonzeroFloat32, float32(math.Inf(-1)))
	exact(t, "", 64, 0.1, math.MaxFloat64)
	exact(t, "", 32, geom.Color{R: 255, G: 1, B: 2, A: 3})
	exact(t, "", 48, ref{}, ref{1<<RefBits - 1, 1<<RefBits - 1})
	exact(t, "", 16, constant{}, constant{65535})
	exact(t, "bits=3", 9, [3]uint8{7, 0, 5})
	exact(t, "range=0..3/0..7/-1..1,step=1", 7, geom.V3(3, 7, -1))
	exact(t, "elem.bits=3", 0, []byte{7, 0})
}

func TestExactFloatsKeepTheirBits(t *testing.T) {
	l := boxed[float64](t, "")
	for _, want := range []uint64{1 << 63, 0x7ff8000000000123} {
		var got box[float64]
		if err := l.Unpack(unsafe.Pointer(&got), formOf(l, math.Float64frombits(want))); err != nil {
			t.Fatal(err)
		}
		wantEqual(t, math.Float64bits(got.V), want)
	}
}

// lossy checks that values arrive within a bound, and then stay as they are.
func lossy[T comparable](t *testing.T, tag string, width int, bound float64, random func(*rand.Rand) T, distance func(a, b T) float64) {
	t.Helper()
	l, source, worst := boxed[T](t, tag), seeded(), 0.0
	wantEqual(t, wordBits(l), width)
	for range 1000 {
		v := random(source)
		got := sendOne(t, l, v)
		worst = max(worst, distance(v, got))
		if again := sendOne(t, l, got); again != got {
			t.Fatalf("%q: %v became %v and then %v", tag, v, got, again)
		}
	}
	if !(worst <= bound && worst > bound/3) {
		t.Errorf("%T %q is off by up to %g; its bound is %g", *new(T), tag, worst, bound)
	}
}

func between[T ~float32 | ~float64](lo, hi float64) func(*rand.Rand) T {
	return func(r *rand.Rand) T { return T(lo + r.Float64()*(hi-lo)) }
}

func gap[T float32 | float64](a, b T) float64 { return math.Abs(float64(a) - float64(b)) }

func arc[T ~float32 | ~float64](a, b T) float64 {
	return math.Abs(math.Remainder(float64(a)-float64(b), 2*math.Pi))
}

func TestQuantisedFloatsAreWithinHalfAStep(t *testing.T) {
	lossy(t, "range=0..1000,bits=16", 16, 500.0/65535+4e-5, between[float32](0, 1000), gap)
	lossy(t, "range=-1..1,bits=8", 8, 1.0/254+1e-7, between[float32](-1, 1), gap)
	lossy(t, "range=0..1,bits=1", 1, 0.5, between[float32](0, 1), gap)
	lossy(t, "range=0..1,bits=23", 23, 0x1p-23, between[float32](0, 1), gap)
	lossy(t, "range=-3..7,step=0.01", 10, 0.005, between[float64](-3, 7), gap)
	lossy(t, "range=0..1e6,bits=32", 32, 5e5/math.MaxUint32, between[float64](0, 1e6), gap)
	lossy(t, "range=-1.5..1.5,bits=6", 6, 1.5/62+1e-6, between[geom.Angle](-1.5, 1.5), arc)
	lossy(t, "range=0..1000/-1..1,bits=10", 20, 1.001,
		func(r *rand.Rand) geom.Vec2 { return geom.V2(1000*r.Float64(), 2*r.Float64()-1) },
		func(a, b geom.Vec2) float64 { return max(gap(a.X, b.X)/(500.0/1023), gap(a.Y, b.Y)*1022) })
}

func TestAnglesWrapAndAreWithinHalfAStep(t *testing.T) {
	lossy(t, "", 12, math.Pi/4096+1e-6, between[geom.Angle](-50, 50), arc)
	lossy(t, "bits=2", 2, math.Pi/4+1e-6, between[geom.Angle](-50, 50), arc)
	lossy(t, "angle,bits=20", 20, math.Pi/(1<<20)+2e-7, between[float32](-4, 4), arc)
	lossy(t, "angle,bits=8", 8, math.Pi/256+1e-5, between[float64](-50, 50), arc)
	wantEqual(t, sendOne(t, boxed[geom.Angle](t, ""), geom.Angle(math.Pi)), geom.Angle(-math.Pi))
}

func randomUnit(r *rand.Rand) geom.Vec3 {
	return geom.V3(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Normalize()
}

func TestUnitVectorsKeepTheirDirection(t *testing.T) {
	lossy(t, "unit", 12, math.Pi/4096+1e-6,
		func(r *rand.Rand) geom.Vec2 { return randomUnit(r).XY().Normalize() },
		func(a, b geom.Vec2) float64 { return float64(a.Dist(b)) })
	distance := func(a, b geom.Vec3) float64 { return float64(a.Dist(b)) }
	lossy(t, "unit", 20, 0.25*math.Pi/180, randomUnit, distance)
	lossy(t, "unit,bits=4", 8, 4.3/14, randomUnit, distance)
	exact(t, "unit", 20, geom.V3(1, 0, 0), geom.V3(0, -1, 0), geom.V3(0, 0, 1), geom.V3(0, 0, -1))
	wantEqual(t, sendOne(t, boxed[geom.Vec3](t, "unit"), geom.Vec3{}), geom.V3(0, 0, 1))
	wantEqual(t, sendOne(t, boxed[geom.Vec2](t, "unit"), geom.Vec2{}), geom.V2(1, 0))
}

func degreesApart(a, b geom.Quat) float64 {
	d := a.Mul(geom.Quat{X: -b.X, Y: -b.Y, Z: -b.Z, W: b.W})
	return 2 * math.Asin(float64(geom.V3(d.X, d.Y, d.Z).Len())) * 180 / math.Pi
}

// Where the two largest members are within a step, a second rounding may choose
// the other to leave out, so only the rest must stay as they are.
func TestQuaternionsKeepTheirRotation(t *testing.T) {
	l, source := boxed[geom.Quat](t, ""), seeded()
	wantEqual(t, wordBits(l), 32)
	for range 3000 {
		q := geom.AxisAngle(randomUnit(source), between[geom.Angle](-7, 7)(source))
		got := sendOne(t, l, q)
		again := sendOne(t, l, got)
		if degreesApart(q, got) > 0.28 || degreesApart(got, again) > 0.28 ||
			again != got && formOf(l, q)[0].Words[0] == formOf(l, got)[0].Words[0] {
			t.Fatalf("%v became %v and then %v", q, got, again)
		}
	}
	wantEqual(t, sendOne(t, l, geom.Quat{}), geom.Quat{W: 1})
}

func TestAnyWordsGiveAValueThatFits(t *testing.T) {
	type narrow struct {
		Turn   geom.Quat `net:"bits=3"`
		Normal geom.Vec3 `net:"unit,bits=3"`
		Health uint8     `net:"range=0..4"`
		Speed  float32   `net:"range=-1..1,bits=3"`
	}
	part, source := layoutOf[narrow](t, nil).Parts[0], seeded()
	for range 1000 {
		var got narrow
		var words Words
		for i, w := range part.Words {
			words[i] = source.Uint32N(1 << w.Bits)
		}
		part.Unpack(unsafe.Pointer(&got), words[:])
		q := got.Turn
		if !(gap(q.X*q.X+q.Y*q.Y+q.Z*q.Z+q.W*q.W, 1) < 1e-6 && gap(got.Normal.Len(), 1) < 1e-6) || got.Health > 4 || got.Speed > 1 {
			t.Fatalf("%v gave %+v", words, got)
		}
	}
}

func TestZeroIsExactInASymmetricRangeOrOnAStep(t *testing.T) {
	tags := []string{"range=-0.3..0.7,step=0.1", "range=-0.9..0.9,step=0.3", "range=-0.7..0,bits=5"}
	for _, bound := range []string{"0.1", "0.3", "0.7", "1", "3.14159", "9.81", "1000"} {
		for n := 2; n <= 22; n++ {
			tags = append(tags, fmt.Sprintf("range=-%s..%[1]s,bits=%d", bound, n))
		}
	}
	for _, tag := range tags {
		if single, double := sendOne(t, boxed[float32](t, tag), float32(0)), sendOne(t, boxed[float64](t, tag), 0.0); single != 0 || double != 0 {
			t.Errorf("%s: zero became %g and %g", tag, single, double)
		}
	}
}

type ten[T any] struct{ A, B, C, D, E, F, G, H, I, J T }

func TestHundredsOfFieldsKeepTheirPlaces(t *testing.T) {
	type cell struct {
		Wide  int64
		Owned uint16 `net:"to=owner"`
		Turn  geom.Quat
		Note  string
	}
	var value ten[ten[cell]]
	for i := range 100 {
		c := cell{int64(i) << 33, uint16(i), geom.Quat{W: 1}, fmt.Sprint(i)}
		reflect.ValueOf(&value).Elem().Field(i / 10).Field(i % 10).Set(reflect.ValueOf(c))
	}
	l := layoutOf[ten[ten[cell]]](t, nil)
	got, _ := send(t, l, value)
	wantEqual(t, got, value)
	last := decoder.Value(l, &value)["J"].(map[string]any)["I"]
	wantEqual(t, last, map[string]any{"Wide": int64(98) << 33, "Owned": uint64(98), "Turn": geom.Quat{W: 1}, "Note": "98"})
}

func TestUnsentFieldsAreLeftAlone(t *testing.T) {
	type mixed struct {
		Before uint8 `net:"-"`
		Sent   uint8
		after  uint8
		Call   func() `net:"-"`
	}
	l, got := layoutOf[mixed](t, nil), mixed{Before: 1, after: 3}
	if err := l.Unpack(unsafe.Pointer(&got), formOf(l, mixed{Before: 7, Sent: 8, after: 9})); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, got, mixed{Before: 1, Sent: 8, after: 3})
}

func TestEqualMapsGiveEqualBlobs(t *testing.T) {
	for _, tag := range []string{"", "max=10"} {
		l, source := boxed[map[int16]map[string]bool](t, tag+",elem.key.max=4"), seeded()
		build := func() Form {
			m := map[int16]map[string]bool{}
			for _, key := range source.Perm(40) {
				m[int16(key*key)] = map[string]bool{"a": true, "b": false, fmt.Sprint(key): true}
			}
			return formOf(l, m)
		}
		for range 10 {
			wantEqual(t, build(), build())
		}
	}
}
