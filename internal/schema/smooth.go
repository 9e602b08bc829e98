package schema

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

// Smooth reports whether any field is tagged smooth.
func (l *Layout) Smooth() bool { return len(l.smooth) > 0 }

func (k Kind) blends() bool { return k >= Int && k <= Quat }

// Blend sets the smooth fields at dst a share of the way between those of two
// Go values, either of which may be dst. Beyond 1 it extrapolates.
func (l *Layout) Blend(dst, from, to unsafe.Pointer, share float32) {
	for _, lf := range l.smooth {
		out, a, b := unsafe.Add(dst, lf.offset), unsafe.Add(from, lf.offset), unsafe.Add(to, lf.offset)
		switch {
		case share == 1 || lf.equal(a, b):
			copy(lf.bytesAt(out), lf.bytesAt(b))
		case share == 0:
			copy(lf.bytesAt(out), lf.bytesAt(a))
		default:
			lf.shift(out, a, a, b, share)
		}
	}
}

// Shift moves the smooth fields at dst by a share of the way from one Go value to another.
func (l *Layout) Shift(dst, from, to unsafe.Pointer, share float32) {
	for _, lf := range l.smooth {
		if out, a, b := unsafe.Add(dst, lf.offset), unsafe.Add(from, lf.offset), unsafe.Add(to, lf.offset); !lf.equal(a, b) {
			lf.shift(out, out, a, b, share)
		}
	}
}

// SameSmooth reports whether two Go values agree in their smooth fields.
func (l *Layout) SameSmooth(a, b unsafe.Pointer) bool {
	for _, lf := range l.smooth {
		if !lf.equal(unsafe.Add(a, lf.offset), unsafe.Add(b, lf.offset)) {
			return false
		}
	}
	return true
}

// shift sets out to start, moved by a share of the way from a to b, and kept within its range.
func (lf *leaf) shift(out, start, a, b unsafe.Pointer, share float32) {
	along := func(start, way float64) float64 { return start + float64(way*float64(share)) }
	switch lf.kind {
	case Int, Uint:
		base, _ := lf.packInteger(start)
		from, _ := lf.packInteger(a)
		to, _ := lf.packInteger(b)
		lf.storeInteger(out, lf.min+shiftOffset(base, from, to, lf.span, share))
	case Angle:
		turn := geom.Angle(lf.loadFloat(b) - lf.loadFloat(a)).Wrap()
		lf.storeFloat(out, float64(geom.Angle(along(lf.loadFloat(start), float64(turn))).Wrap()))
	case Unit2:
		turn := ((*geom.Vec2)(b).Angle() - (*geom.Vec2)(a).Angle()).Wrap()
		*(*geom.Vec2)(out) = (*geom.Vec2)(start).Rotate(geom.Angle(float32(turn) * share))
	case Unit3:
		from, to := *(*geom.Vec3)(a), *(*geom.Vec3)(b)
		axis := from.Cross(to)
		turn := geom.V2(from.Dot(to), axis.Len()).Angle()
		if axis == (geom.Vec3{}) { // opposites, for which any way round will do
			axis = cmp.Or(from.Cross(geom.Vec3{Z: 1}), geom.Vec3{X: 1})
		}
		*(*geom.Vec3)(out) = geom.AxisAngle(axis, geom.Angle(float32(turn)*share)).Rotate(*(*geom.Vec3)(start))
	case Quat:
		turn := (*geom.Quat)(b).Mul((*geom.Quat)(a).Inverse())
		*(*geom.Quat)(out) = geom.Quat{}.Slerp(turn, share).Mul(*(*geom.Quat)(start))
	default:
		v := along(lf.loadFloat(start), lf.loadFloat(b)-lf.loadFloat(a))
		if lf.kind == Quantized {
			v = min(max(v, lf.lo), lf.lo+lf.extent)
		}
		lf.storeFloat(out, v)
	}
}

// shiftOffset is shift for integers from 0 to span. Only the way goes through a
// float, as the offsets of a 64-bit type are too large for one.
func shiftOffset(start, from, to, span uint64, share float32) uint64 {
	way := float64(to - from)
	if to < from {
		way = -float64(from - to)
	}
	switch way = math.Floor(float64(way*float64(share)) + 0.5); {
	case way >= float64(span-start):
		return span
	case way >= 0:
		return start + uint64(way)
	case -way < float64(start):
		return start - uint64(-way)
	}
	return 0
}

func (lf *leaf) storeFloat(at unsafe.Pointer, v float64) {
	if lf.size == 4 {
		*(*float32)(at) = float32(v)
	} else {
		*(*float64)(at) = v
	}
}
