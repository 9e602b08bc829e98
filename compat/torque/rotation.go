package torque

import (
	"math"

	"github.com/tickwire/tickwire/geom"
)

// WriteQuat writes a unit quaternion as its three smallest components, in 2 + 3*bits bits. The
// width is from 1 to 32, and the original's default is 9. Only Torque3D has it.
func (w *Writer) WriteQuat(q geom.Quat, bits int) {
	if !w.offers("quaternion", Torque3D) || !w.width(bits, 1, 32) || !w.numbers(q.X, q.Y, q.Z, q.W) {
		return
	}
	parts, omitted := [...]float32{q.X, q.Y, q.Z, q.W}, 0
	for i, part := range parts {
		if abs(part) > abs(parts[omitted]) {
			omitted = i
		}
	}
	stretch := float32(math.Sqrt2)
	if parts[omitted] < 0 {
		stretch = -stretch
	}
	w.put(uint64(omitted), 2)
	for i, part := range parts {
		if i != omitted {
			w.WriteSignedFloat(float32(part*stretch), bits)
		}
	}
}

// ReadQuat reads what [Writer.WriteQuat] wrote, or its negation, which is the same rotation.
func (r *Reader) ReadQuat(bits int) geom.Quat {
	if !r.offers("quaternion", Torque3D) || !r.width(bits, 1, 32) {
		return geom.Quat{}
	}
	var parts [4]float32
	var squares float32
	omitted := int(r.take(2))
	for i := range parts {
		if i != omitted {
			parts[i] = r.ReadSignedFloat(bits) * (1 / math.Sqrt2)
			squares += float32(parts[i] * parts[i])
		}
	}
	parts[omitted] = 1
	if squares <= 1 {
		parts[omitted] = sqrt(1 - squares)
	}
	return sound(r, geom.Quat{X: parts[0], Y: parts[1], Z: parts[2], W: parts[3]})
}

// WriteAffineTransform writes a position and a unit quaternion, less the size of its W, in 193
// bits. OpenTNL does not have it.
func (w *Writer) WriteAffineTransform(position geom.Vec3, rotation geom.Quat) {
	w.offers("affine transform", Classic, Torque3D)
	w.WritePoint3(position)
	w.WritePoint3(geom.V3(rotation.X, rotation.Y, rotation.Z))
	w.WriteFlag(rotation.W < 0)
}

// ReadAffineTransform reads what [Writer.WriteAffineTransform] wrote. W is what brings the
// rotation's length to 1, or 0 if the rest is longer already.
func (r *Reader) ReadAffineTransform() (position geom.Vec3, rotation geom.Quat) {
	if !r.offers("affine transform", Classic, Torque3D) || !r.holds(6*32+1) {
		return geom.Vec3{}, geom.Quat{}
	}
	position, axis := r.ReadPoint3(), r.ReadPoint3()
	rotation = geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: sqrt(1 - min(axis.Dot(axis), 1))}
	if r.ReadFlag() {
		rotation.W = -rotation.W
	}
	return position, rotation
}
