package geom

import "math"

// Quat is a rotation in space, as a quaternion of length 1. The zero Quat acts as the identity, so
// a field that was never set means "not rotated".
type Quat struct{ X, Y, Z, W float32 }

// AxisAngle returns the rotation by a about axis; about +Z it turns +X towards +Y. The axis may
// have any length, and a zero axis gives the identity.
func AxisAngle(axis Vec3, a Angle) Quat {
	if axis == (Vec3{}) {
		return Quat{W: 1}
	}
	sin, cos := (a * 0.5).Sincos()
	v := axis.Normalize().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// Mul returns the rotation that applies r first and then q.
func (q Quat) Mul(r Quat) Quat {
	q, r = q.orIdentity(), r.orIdentity()
	a, b := q.vector(), r.vector()
	v := b.Scale(q.W).Add(a.Scale(r.W)).Add(a.Cross(b))
	return Quat{v.X, v.Y, v.Z, float32(q.W*r.W) - a.Dot(b)}
}

// Rotate returns v rotated by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := q.vector()
	t := axis.Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(axis.Cross(t))
}

// Normalize returns q scaled to length 1, which undoes the drift of repeated multiplication. The
// zero Quat becomes the identity.
func (q Quat) Normalize() Quat {
	q = q.orIdentity()
	length := math.Sqrt(square(q.X) + square(q.Y) + square(q.Z) + square(q.W))
	return Quat{divide(q.X, length), divide(q.Y, length), divide(q.Z, length), divide(q.W, length)}
}

func (q Quat) vector() Vec3 { return Vec3{q.X, q.Y, q.Z} }

func (q Quat) orIdentity() Quat {
	if q == (Quat{}) {
		return Quat{W: 1}
	}
	return q
}
