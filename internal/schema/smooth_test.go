package schema

import (
	"math"
	"testing"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

// blend also checks both ends, and that the result may overwrite either.
func blend[T comparable](t *testing.T, tag string, from, to T, share float32) T {
	t.Helper()
	l := boxed[T](t, "smooth"+tag)
	at := func(dst int, share float32) T {
		values := [3]T{from, to}
		l.Blend(unsafe.Pointer(&values[dst]), unsafe.Pointer(&values[0]), unsafe.Pointer(&values[1]), share)
		return values[dst]
	}
	got := at(2, share)
	wantEqual(t, []T{at(2, 0), at(2, 1), at(0, share), at(1, share)}, []T{from, to, got, got})
	return got
}

func TestNumbersBlendInALineWithinTheirRange(t *testing.T) {
	wantEqual(t, blend(t, "", float32(1), 3, 0.25), float32(1.5))
	wantEqual(t, blend(t, "", 1.0, 3, 2), 5.0)
	wantEqual(t, blend(t, ",range=0..4,step=1", 1.0, 2, 0.25), 1.25)
	wantEqual(t, blend(t, ",range=0..4,step=1", 1.0, 3, 2), 4.0)
	wantEqual(t, blend(t, ",range=0..4,step=1", 3.0, 1, 2), 0.0)
	wantEqual(t, blend(t, "", geom.V3(0, 2, 4), geom.V3(4, 2, 0), 0.25), geom.V3(1, 2, 3))
	wantEqual(t, blend(t, "", geom.Color{R: 200, A: 9}, geom.Color{G: 200, A: 9}, 0.25), geom.Color{R: 150, G: 50, A: 9})
	wantEqual(t, blend(t, "", int8(-100), 100, 0.75), int8(50))
	wantEqual(t, blend(t, "", uint8(100), 200, 3), uint8(255))
	wantEqual(t, blend(t, ",range=-5..5", int16(0), -4, 2), int16(-5))
}

func TestWideIntegersBlendExactly(t *testing.T) {
	wantEqual(t, blend(t, "", 10, 20, 0.5), 15)
	wantEqual(t, blend(t, "", int64(20), -20, 0.25), int64(10))
	wantEqual(t, blend(t, "", time.Duration(100), 200, 1.5), time.Duration(250))
	wantEqual(t, blend(t, "", uint64(math.MaxUint64-8), math.MaxUint64-4, 0.5), uint64(math.MaxUint64-6))
	wantEqual(t, blend(t, "", int64(math.MinInt64), math.MaxInt64, 2), int64(math.MaxInt64))
	wantEqual(t, blend(t, "", int64(math.MaxInt64), math.MinInt64, 2), int64(math.MinInt64))
}

func wantNear(t *testing.T, what string, distance float64) {
	if t.Helper(); !(math.Abs(distance) < 1e-3) {
		t.Errorf("%s is off by %v", what, distance)
	}
}

func TestDirectionsTurnTheShortWayAtAnEvenSpeed(t *testing.T) {
	r := seeded()
	for range 200 {
		start, turn, share := geom.Angle(r.Float64()*6-3), geom.Angle(r.Float64()*6-3), r.Float32()*1.5
		end, want := (start + turn).Wrap(), (start + turn*geom.Angle(share)).Wrap()
		wantNear(t, "an angle", arc(blend(t, "", start, end, share), want))
		wantNear(t, "a unit Vec2", float64(blend(t, ",unit", start.Dir(), end.Dir(), share).Sub(want.Dir()).Len()))

		axis, base := randomUnit(r), geom.AxisAngle(randomUnit(r), start)
		whole, part := geom.AxisAngle(axis, turn), geom.AxisAngle(axis, turn*geom.Angle(share))
		from := axis.Cross(randomUnit(r)).Normalize()
		wantNear(t, "a unit Vec3", float64(blend(t, ",unit", from, whole.Rotate(from), share).Sub(part.Rotate(from)).Len()))
		to := whole.Mul(base)
		for _, to := range []geom.Quat{to, {X: -to.X, Y: -to.Y, Z: -to.Z, W: -to.W}} {
			wantNear(t, "a quaternion", degreesApart(blend(t, "", base, to, share), part.Mul(base))/180)
		}
	}
}

func TestOppositeUnitVectorsStillTurn(t *testing.T) {
	for _, from := range []geom.Vec3{{X: 1}, {Y: -1}, {Z: 1}, geom.V3(0.6, 0, 0.8)} {
		half := blend(t, ",unit", from, from.Scale(-1), 0.5)
		wantNear(t, "its length", float64(half.Len()-1))
		wantNear(t, "a quarter turn", float64(half.Dot(from)))
	}
}

type pose struct {
	Limbs [2]struct {
		Bend float32
		Hurt bool
		Name string
	} `net:"smooth"`
	Heading geom.Angle `net:"smooth"`
	Score   int32
}

func TestOnlyTheSmoothLeavesMove(t *testing.T) {
	l := layoutOf[pose](t, nil)
	var from, to, got, want pose
	to.Limbs[1].Hurt, to.Limbs[1].Name, to.Score = true, "arm", 8
	same := func() bool { return l.SameSmooth(unsafe.Pointer(&from), unsafe.Pointer(&to)) }
	wantEqual(t, []bool{l.Smooth(), same(), boxed[float32](t, "").Smooth()}, []bool{true, true, false})

	to.Limbs[1].Bend, want.Limbs[1].Bend = 8, 2
	l.Blend(unsafe.Pointer(&got), unsafe.Pointer(&from), unsafe.Pointer(&to), 0.25)
	wantEqual(t, []any{got, same()}, []any{want, false})

	got.Heading, want.Heading, want.Limbs[1].Bend = 1, 1, -2
	l.Shift(unsafe.Pointer(&got), unsafe.Pointer(&to), unsafe.Pointer(&from), 0.5)
	wantEqual(t, got, want)
}

func TestSmoothAndPressAreRefusedWhereTheyMeanNothing(t *testing.T) {
	refused[bool](t, "smooth", "smooth needs a number")
	refused[string](t, "smooth", "smooth needs a number")
	refused[ref](t, "smooth", "smooth needs a number")
	refused[[]float32](t, "smooth", "smooth needs a number")
	refused[struct{ On [2]bool }](t, "smooth", "smooth needs a number")
	refused[int8](t, "press", "press needs a bool")
	refused[[]bool](t, "press", "press needs a bool")
	refused[[2]pose](t, "", "tag the whole collection")
	refused[float32](t, "lerp", "smooth")
	refused[bool](t, "trigger", "press")
	refused[float32](t, "smooth=1", "smooth")
}

func TestSmoothAndPressSurviveTheWireAndMustMatch(t *testing.T) {
	type both struct {
		Aim  float32
		Fire bool
	}
	declare := func(tag string) *Schema { return &Schema{Game: "g", Inputs: []*Layout{boxed[both](t, tag)}} }
	for _, tag := range []string{"smooth", "press", "smooth,press"} {
		got, err := Read(readerOf(encode(declare(tag))))
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, []bool{got.Inputs[0].Smooth(), got.Inputs[0].Pressed() != ""}, []bool{tag != "press", tag != "smooth"})
		wantEqual(t, Compare(declare(tag), got), nil)
		wantError(t, Compare(declare(""), got), ".V", tag)
	}
	for _, f := range []Field{
		{Name: "V", Smooth: true, Type: boolType},
		{Name: "V", Press: true, Type: &Type{Kind: Float32}},
		{Name: "V", Type: arrayOf(2, &Type{Kind: Struct, Fields: []Field{{Name: "B", Press: true, Type: boolType}}})},
	} {
		_, err := Read(readerOf(encode(&Schema{Game: "g", Inputs: []*Layout{{Name: "In", Type: &Type{Kind: Struct, Fields: []Field{f}}}}})))
		wantError(t, err, "malformed")
	}
}
