package torque

import "github.com/tickwire/tickwire/geom"

// WritePoint3 writes three whole floats, as mathWrite does.
func (w *Writer) WritePoint3(p geom.Vec3) {
	w.WriteF32(p.X)
	w.WriteF32(p.Y)
	w.WriteF32(p.Z)
}

// ReadPoint3 reads what [Writer.WritePoint3] wrote.
func (r *Reader) ReadPoint3() geom.Vec3 {
	r.holds(3 * 32)
	return geom.Vec3{X: r.ReadF32(), Y: r.ReadF32(), Z: r.ReadF32()}
}

// WriteMatrix writes sixteen whole floats, row after row, as mathWrite does. The translation is in
// elements 3, 7 and 11.
func (w *Writer) WriteMatrix(m [16]float32) {
	for _, v := range m {
		w.WriteF32(v)
	}
}

// ReadMatrix reads what [Writer.WriteMatrix] wrote.
func (r *Reader) ReadMatrix() [16]float32 {
	var m [16]float32
	r.holds(len(m) * 32)
	for i := range m {
		m[i] = r.ReadF32()
	}
	return m
}

// A compressed point starts with its class: the index of its axes' width, or absolutePoint.
var axisWidths = [...]int{16, 18, 20}

const absolutePoint = 3

// WriteCompressedPoint writes p as steps of scale from the origin, in 50, 56 or 62 bits. With no
// origin, or 2^19 steps away from it, it writes p whole in 98. The originals' default scale is 0.01
// in Classic and 0.001 in Torque3D.
func (w *Writer) WriteCompressedPoint(p geom.Vec3, scale float32) {
	if !w.positive("scale", scale) {
		return
	}
	if w.hasOrigin {
		offset, perStep := p.Sub(w.origin), 1/scale
		distance, steps := float32(length(offset)*perStep), offset.Scale(perStep)
		if w.dialect == Torque3D {
			steps = steps.Add(geom.V3(0.5, 0.5, 0.5))
		}
		// The half step can take an axis past its field, which the original overflows.
		reach := max(distance, abs(steps.X), abs(steps.Y), abs(steps.Z))
		for class, bits := range axisWidths {
			if reach < single(1<<(bits-1)) {
				w.put(uint64(class), 2)
				w.WriteSignedInt(int32(steps.X), bits)
				w.WriteSignedInt(int32(steps.Y), bits)
				w.WriteSignedInt(int32(steps.Z), bits)
				return
			}
		}
	}
	w.put(absolutePoint, 2)
	w.WritePoint3(p)
}

// ReadCompressedPoint reads what [Writer.WriteCompressedPoint] wrote. A relative point is an error
// while the stream has no origin.
func (r *Reader) ReadCompressedPoint(scale float32) geom.Vec3 {
	r.positive("scale", scale)
	start := r.offset
	class := r.take(2)
	if class == absolutePoint {
		return r.ReadPoint3()
	}
	if !r.hasOrigin {
		r.reject(start, "the point is relative to an origin, and none is set")
	}
	bits := axisWidths[class]
	steps := geom.V3(r.ReadSignedInt(bits), r.ReadSignedInt(bits), r.ReadSignedInt(bits))
	return sound(r, r.origin.Add(steps.Scale(scale)))
}

func (s *stream) positive(name string, v float32) bool {
	if v <= 0 || !finite(v) {
		s.fail("the %s is %v, but must be finite and above 0", name, v)
	}
	return s.err == nil
}

// length rounds after each operation, where [geom.Vec3.Len] is more exact than the originals.
func length(v geom.Vec3) float32 { return sqrt(v.Dot(v)) }
