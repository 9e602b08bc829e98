package torque

import "math"

// atan2 is the C function, worked out in float64 and then rounded. math.Atan2 varies by platform.
// geom's is too coarse to round as C does, and ignores the sign of zero, which picks a normal's code.
func atan2(y, x float32) float32 {
	up, across := math.Abs(float64(y)), math.Abs(float64(x))
	var angle float64
	switch {
	case up == 0:
	case up == across: // includes two infinities, whose ratio is NaN
		angle = math.Pi / 4
	case up < across:
		angle = atan(up / across)
	default:
		angle = math.Pi/2 - atan(across/up)
	}
	if math.Signbit(float64(x)) {
		angle = math.Pi - angle
	}
	return float32(math.Copysign(angle, float64(y)))
}

// atan returns the arctangent of t, which is from 0 to 1.
func atan(t float64) float64 {
	// Halving the angle twice leaves t below 0.2, where twelve terms of the series fill a float64.
	for range 2 {
		t /= 1 + math.Sqrt(1+float64(t*t))
	}
	var sum float64
	for odd := 23.0; odd > 0; odd -= 2 {
		sum = 1/odd - float64(sum*float64(t*t))
	}
	return float64(4 * t * sum)
}
