package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

// everyMagnitude visits finite floats of both signs and all exponents.
func everyMagnitude(visit func(float32)) {
	for bits := uint32(0); bits < 0x7f800000; bits += 10007 {
		visit(math.Float32frombits(bits))
		visit(-math.Float32frombits(bits))
	}
	visit(math.MaxFloat32)
}

// ulps returns the error of got in steps between neighbouring float32 values.
func ulps(got float32, want float64) float64 {
	size := float32(math.Abs(want))
	return math.Abs(float64(got)-want) / float64(math.Nextafter32(size, math.MaxFloat32)-size)
}

func TestSincosIsAccurate(t *testing.T) {
	everyMagnitude(func(x float32) {
		sin, cos := Angle(x).Sincos()
		if !(math.Abs(Vec2{cos, sin}.length()-1) < 1e-7) {
			t.Fatalf("Sincos(%g) = %g, %g is off the unit circle", x, sin, cos)
		}
		wantSin, wantCos := math.Sincos(float64(x))
		if math.Abs(float64(x)) <= hugeAngle && max(ulps(sin, wantSin), ulps(cos, wantCos)) > 0.6 {
			t.Fatalf("Sincos(%g) = %g, %g, want %g, %g", x, sin, cos, wantSin, wantCos)
		}
	})
}

func TestWrapKeepsTheDirection(t *testing.T) {
	check := func(x float32) {
		got := Angle(x).Wrap()
		if !(got >= -math.Pi && got < math.Pi) || got.Wrap() != got {
			t.Fatalf("Wrap(%g) = %g is not wrapped", x, got)
		}
		if gap := got.Dir().Dist(Angle(x).Dir()); gap > 4e-7 {
			t.Fatalf("Wrap(%g) = %g points %g away", x, got, gap)
		}
	}
	everyMagnitude(check)
	for halfTurns := -999; halfTurns <= 999; halfTurns++ {
		check(float32(float64(halfTurns) * math.Pi))
	}
	if got := Angle(math.Pi).Wrap(); got != -math.Pi {
		t.Errorf("Wrap(π) = %g", got)
	}
}

func TestAngleOfAVectorIsAccurate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	check := func(v Vec2) {
		want := math.Atan2(float64(v.Y), float64(v.X))
		if got := v.Angle(); !(ulps(float32(got), want) <= 0.6) {
			t.Fatalf("%v.Angle() = %g, want %g", v, got, want)
		}
	}
	everyMagnitude(func(x float32) {
		check(Vec2{x, random.Float32() - 0.5})
		check(V2(random.NormFloat64(), random.NormFloat64()))
	})
	inf := float32(math.Inf(1))
	for _, v := range []Vec2{{}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {-2, 2}, {inf, 1}, {1, -inf}, {-inf, inf}} {
		check(v)
	}
}

func TestNonFiniteAnglesGiveNaN(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		sin, cos := Angle(x).Sincos()
		for _, got := range []float32{sin, cos, float32(Angle(x).Wrap()), float32(V2(x, math.NaN()).Angle())} {
			if !math.IsNaN(float64(got)) {
				t.Errorf("%g gave %g", x, got)
			}
		}
	}
}

func BenchmarkSincos(b *testing.B) {
	var a Angle
	for b.Loop() {
		a.Sincos()
		a += 0.37
	}
}
