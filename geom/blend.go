package geom

import "math"

// Lerp returns the angle a share t of the way from a to b, the short way round. Outside 0 to 1 it
// extrapolates.
func (a Angle) Lerp(b Angle, t float32) Angle {
	turn := Angle(float32(b) - float32(a)).Wrap()
	return Angle(float32(a) + float32(float32(turn)*t)).Wrap()
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat {
	q = q.orIdentity()
	return Quat{-q.X, -q.Y, -q.Z, q.W}
}

// Slerp returns the rotation a share t of the way from q to r, the short way round and at an even
// speed. Outside 0 to 1 it extrapolates.
func (q Quat) Slerp(r Quat, t float32) Quat {
	turn := r.Mul(q.Inverse())
	axis := turn.vector()
	if turn.W < 0 {
		axis = axis.Scale(-1)
	}
	half := atan2(axis.length(), math.Abs(float64(turn.W)))
	return AxisAngle(axis, Angle(float64(2*half)*float64(t))).Mul(q)
}
