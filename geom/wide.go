package geom

import "math"

// wide is a Vec3 in float64. Collisions are worked out in it, so that a ray of a kilometre still
// finds an exact normal, and no product of float32 values overflows.
type wide struct{ x, y, z float64 }

var unitAxes = [3]wide{{x: 1}, {y: 1}, {z: 1}}

func widen(v Vec3) wide { return wide{float64(v.X), float64(v.Y), float64(v.Z)} }

// narrow adds zero, which turns -0 into 0.
func (v wide) narrow() Vec3 { return Vec3{float32(v.x) + 0, float32(v.y) + 0, float32(v.z) + 0} }

func (v wide) add(w wide) wide { return wide{v.x + w.x, v.y + w.y, v.z + w.z} }

func (v wide) sub(w wide) wide { return wide{v.x - w.x, v.y - w.y, v.z - w.z} }

func (v wide) scale(s float64) wide {
	return wide{float64(v.x * s), float64(v.y * s), float64(v.z * s)}
}

// step returns v + w*s.
func (v wide) step(w wide, s float64) wide {
	return wide{v.x + float64(w.x*s), v.y + float64(w.y*s), v.z + float64(w.z*s)}
}

func (v wide) dot(w wide) float64 { return float64(v.x*w.x) + float64(v.y*w.y) + float64(v.z*w.z) }

func (v wide) cross(w wide) wide {
	return wide{
		float64(v.y*w.z) - float64(v.z*w.y),
		float64(v.z*w.x) - float64(v.x*w.z),
		float64(v.x*w.y) - float64(v.y*w.x),
	}
}

// across returns the part of v that is at right angles to a unit vector.
func (v wide) across(unit wide) wide { return v.step(unit, -v.dot(unit)) }

func (v wide) abs() wide { return wide{math.Abs(v.x), math.Abs(v.y), math.Abs(v.z)} }

func (v wide) length() float64 { return math.Sqrt(v.dot(v)) }

// size is a quick stand-in for the length: up to √3 times as much.
func (v wide) size() float64 { return math.Abs(v.x) + math.Abs(v.y) + math.Abs(v.z) }

// unit returns v scaled to length 1, and the length that it had. Zero stays zero.
func (v wide) unit() (wide, float64) {
	length := v.length()
	if length == 0 {
		return wide{}, 0
	}
	return wide{v.x / length, v.y / length, v.z / length}, length
}

func (v wide) array() [3]float64 { return [3]float64{v.x, v.y, v.z} }

// finite is false for NaN and infinities.
func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// within clamps x to ±limit.
func within(x, limit float64) float64 {
	if x > limit {
		return limit
	}
	if x < -limit {
		return -limit
	}
	return x
}
