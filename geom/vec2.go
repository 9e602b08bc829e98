package geom

import "math"

// The conversions in this package are not redundant: each forces a rounding, which keeps the
// compiler from fusing a multiplication with an addition. Operands are converted too, because after
// inlining they may be a caller's products.

type number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

// Vec2 is a point or a direction in the plane.
type Vec2 struct{ X, Y float32 }

// V2 makes a Vec2 from any integer or float type.
func V2[T number](x, y T) Vec2 { return Vec2{float32(x), float32(y)} }

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 {
	return Vec2{float32(v.X) + float32(w.X), float32(v.Y) + float32(w.Y)}
}

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 {
	return Vec2{float32(v.X) - float32(w.X), float32(v.Y) - float32(w.Y)}
}

// Scale returns v times s.
func (v Vec2) Scale(s float32) Vec2 { return Vec2{float32(v.X * s), float32(v.Y * s)} }

// Dot returns the dot product of v and w.
func (v Vec2) Dot(w Vec2) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) }

// Len returns the length of v.
func (v Vec2) Len() float32 { return float32(v.length()) }

// Dist returns the distance between v and w.
func (v Vec2) Dist(w Vec2) float32 { return v.Sub(w).Len() }

// Normalize returns v scaled to length 1. Zero stays zero.
func (v Vec2) Normalize() Vec2 {
	length := v.length()
	if length == 0 {
		return Vec2{}
	}
	return Vec2{divide(v.X, length), divide(v.Y, length)}
}

// Lerp returns the point a share t of the way from v to w. Outside 0 to 1 it extrapolates.
func (v Vec2) Lerp(w Vec2, t float32) Vec2 { return v.Add(w.Sub(v).Scale(t)) }

// Rotate returns v turned by a, from +X towards +Y.
func (v Vec2) Rotate(a Angle) Vec2 {
	sin, cos := a.Sincos()
	return Vec2{float32(v.X*cos) - float32(v.Y*sin), float32(v.X*sin) + float32(v.Y*cos)}
}

// Angle returns the direction of v, from -π to π, measured from +X towards +Y. It is 0 for zero.
func (v Vec2) Angle() Angle { return Angle(atan2(float64(v.Y), float64(v.X))) }

// Vec3 returns v with a Z of 0.
func (v Vec2) Vec3() Vec3 { return Vec3{v.X, v.Y, 0} }

func (v Vec2) length() float64 { return math.Sqrt(square(v.X) + square(v.Y)) }

// square works in float64, where the square of a float32 neither overflows nor vanishes.
func square(x float32) float64 { return float64(float64(x) * float64(x)) }

func divide(x float32, by float64) float32 { return float32(float64(x) / by) }
