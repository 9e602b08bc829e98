package torque

import (
	"math"

	"github.com/tickwire/tickwire/geom"
)

// WriteNormalVector writes the direction of v as two angles, in 2*bits + 1 bits. The width is from
// 1 to 31, or at least 2 in OpenTNL. Classic uses Torque3D's form, since Torque2D's own does not
// read back what it wrote.
func (w *Writer) WriteNormalVector(v geom.Vec3, bits int) {
	d := w.normalDialect(bits)
	if !w.numbers(v.X, v.Y, v.Z) {
		return
	}
	heading := atan2(v.X, v.Y)
	pitch := atan2(v.Z, sqrt(float32(v.X*v.X)+float32(v.Y*v.Y)))
	if d == OpenTNL {
		heading, pitch = float32(heading*(1/math.Pi)), float32(pitch*(2/math.Pi))
	} else {
		heading, pitch = float32(float64(heading)/math.Pi), float32(float64(pitch)/(math.Pi/2))
	}
	w.signedFloat(d, heading, bits+1)
	w.signedFloat(d, pitch, bits)
}

// ReadNormalVector reads what [Writer.WriteNormalVector] wrote, as a vector of length 1. It is
// within 1e-6 of the originals' result, which depends on their sine routine.
func (r *Reader) ReadNormalVector(bits int) geom.Vec3 {
	d := r.normalDialect(bits)
	east, north := geom.Angle(float32(r.signedFloat(d, bits+1) * math.Pi)).Sincos()
	up, level := geom.Angle(float32(r.signedFloat(d, bits) * (math.Pi / 2))).Sincos()
	return sound(r, geom.Vec3{X: float32(east * level), Y: float32(north * level), Z: up})
}

// normalDialect checks a normal's width, and returns the dialect whose form it takes.
func (s *stream) normalDialect(bits int) Dialect {
	s.width(bits, leastSignedWidth(s.dialect), 31)
	if s.dialect == Classic {
		return Torque3D
	}
	return s.dialect
}

// WriteVector writes the length of v, in lengthBits if it is below maxLength and whole otherwise,
// and then its direction as a normal of normalBits. A zero vector takes one bit. Only Torque3D has it.
func (w *Writer) WriteVector(v geom.Vec3, maxLength float32, lengthBits, normalBits int) {
	if !w.vectorForm(maxLength, lengthBits, normalBits) {
		return
	}
	size := length(v)
	if !finite(size) {
		w.fail("the length of %v is not finite", v)
	}
	if !w.WriteFlag(size > 0) {
		return
	}
	if w.WriteFlag(size < maxLength) {
		w.WriteFloat(size/maxLength, lengthBits)
	} else {
		w.WriteF32(size)
	}
	w.WriteNormalVector(v.Scale(1/size), normalBits)
}

// ReadVector reads what [Writer.WriteVector] wrote.
func (r *Reader) ReadVector(maxLength float32, lengthBits, normalBits int) geom.Vec3 {
	if !r.vectorForm(maxLength, lengthBits, normalBits) || !r.ReadFlag() {
		return geom.Vec3{}
	}
	var size float32
	if r.ReadFlag() {
		size = r.ReadFloat(lengthBits) * maxLength
	} else {
		size = r.ReadF32()
	}
	return sound(r, r.ReadNormalVector(normalBits).Scale(size))
}

func (s *stream) vectorForm(maxLength float32, lengthBits, normalBits int) bool {
	return s.offers("vector", Torque3D) && s.positive("greatest length", maxLength) &&
		s.width(lengthBits, 1, 32) && s.width(normalBits, 1, 31)
}
