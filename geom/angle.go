package geom

import "math"

// Angle is an angle in radians, measured from +X towards +Y.
type Angle float32

const (
	// Adding roundingBias to a float64 rounds it to an integer and leaves that integer in the low
	// bits. Unlike a conversion to int, it is defined for every input.
	roundingBias = 3 << 51

	// π/2 in two parts. The first has 25 bits, so its product with a count of quarter turns below
	// hugeAngle is exact.
	quarterTurnHigh = 0x1.921fb5p0
	quarterTurnLow  = math.Pi/2 - quarterTurnHigh

	// From hugeAngle on, neighbouring float32 values are whole turns apart. Results there are in
	// range and repeatable, but lose accuracy.
	hugeAngle = 1 << 28
)

// Wrap returns the same direction as an angle in [-π, π). NaN and infinities give NaN.
func (a Angle) Wrap() Angle {
	if a < -math.Pi || a > math.Pi {
		x := a.bounded()
		turns := float64(x*(0.5/math.Pi)) + roundingBias - roundingBias
		a = Angle(lessQuarterTurns(x, float64(4*turns)))
	}
	if a == math.Pi {
		return -math.Pi
	}
	return a
}

// Sincos returns the sine and cosine of a. NaN and infinities give NaN.
func (a Angle) Sincos() (sin, cos float32) {
	x := a.bounded()
	biased := float64(x*(2/math.Pi)) + roundingBias
	r := lessQuarterTurns(x, biased-roundingBias)

	// Taylor series, good to 2e-9 for |r| <= π/4. Terms are paired so that they run in parallel.
	r2 := float64(r * r)
	r4 := float64(r2 * r2)
	sinTail := mulAdd(r4, mulAdd(r2, 1.0/362880, -1.0/5040), mulAdd(r2, 1.0/120, -1.0/6))
	cosTail := mulAdd(r4, mulAdd(r2, -1.0/3628800, 1.0/40320), mulAdd(r2, -1.0/720, 1.0/24))
	s := math.Float32bits(float32(mulAdd(float64(r*r2), sinTail, r)))
	c := math.Float32bits(float32(mulAdd(r4, cosTail, mulAdd(r2, -0.5, 1))))

	// Each quarter turn maps (s, c) to (c, -s). Masks do that without a branch to mispredict.
	quarters := uint32(math.Float64bits(biased))
	swap := (s ^ c) & -(quarters & 1)
	s ^= swap ^ (quarters&2)<<30
	c ^= swap ^ ((quarters+1)&2)<<30
	return math.Float32frombits(s), math.Float32frombits(c)
}

// Dir returns the vector of length 1 that points along a.
func (a Angle) Dir() Vec2 {
	sin, cos := a.Sincos()
	return Vec2{cos, sin}
}

// bounded returns an equivalent angle no larger than hugeAngle, or NaN.
func (a Angle) bounded() float64 {
	x := float64(a)
	if math.Abs(x) > hugeAngle {
		return math.Mod(x, 2*math.Pi) // exact, so the same everywhere
	}
	return x
}

func lessQuarterTurns(x, quarters float64) float64 {
	return x - float64(quarters*quarterTurnHigh) - float64(quarters*quarterTurnLow)
}

// mulAdd returns a*b + c, never fused.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

func atan2(y, x float64) float64 {
	across, up := math.Abs(x), math.Abs(y)
	var angle float64
	switch {
	case across == 0 && up == 0:
		return 0
	case across == up: // includes two infinities, whose ratio is NaN
		angle = math.Pi / 4
	case across > up:
		angle = atan(up / across)
	default:
		angle = math.Pi/2 - atan(across/up)
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// atan returns the arctangent of t, which is from 0 to 1.
func atan(t float64) float64 {
	var base float64
	if t > math.Sqrt2-1 {
		base, t = math.Pi/4, (t-1)/(t+1)
	}
	// Taylor series, good to 5e-10 for |t| <= tan(π/8).
	t2 := float64(t * t)
	sum := -1.0 / 19
	for _, c := range [...]float64{1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1} {
		sum = mulAdd(sum, t2, c)
	}
	return mulAdd(sum, t, base)
}
