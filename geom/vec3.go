package geom

import "math"

// Vec3 is a point or a direction in space.
type Vec3 struct{ X, Y, Z float32 }

// V3 makes a Vec3 from any integer or float type.
func V3[T number](x, y, z T) Vec3 { return Vec3{float32(x), float32(y), float32(z)} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 {
	return Vec3{float32(v.X) + float32(w.X), float32(v.Y) + float32(w.Y), float32(v.Z) + float32(w.Z)}
}

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 {
	return Vec3{float32(v.X) - float32(w.X), float32(v.Y) - float32(w.Y), float32(v.Z) - float32(w.Z)}
}

// Scale returns v times s.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Dot returns the dot product of v and w.
func (v Vec3) Dot(w Vec3) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z) }

// Cross returns the cross product of v and w: +X crossed with +Y is +Z.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vec3) Len() float32 { return float32(v.length()) }

// Dist returns the distance between v and w.
func (v Vec3) Dist(w Vec3) float32 { return v.Sub(w).Len() }

// Normalize returns v scaled to length 1. Zero stays zero.
func (v Vec3) Normalize() Vec3 {
	length := v.length()
	if length == 0 {
		return Vec3{}
	}
	return Vec3{divide(v.X, length), divide(v.Y, length), divide(v.Z, length)}
}

// Lerp returns the point a share t of the way from v to w. Outside 0 to 1 it extrapolates.
func (v Vec3) Lerp(w Vec3, t float32) Vec3 { return v.Add(w.Sub(v).Scale(t)) }

// XY returns v without its Z.
func (v Vec3) XY() Vec2 { return Vec2{v.X, v.Y} }

func (v Vec3) length() float64 { return math.Sqrt(square(v.X) + square(v.Y) + square(v.Z)) }
