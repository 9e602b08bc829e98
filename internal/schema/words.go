package schema

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

// Misfit is a value that its field cannot carry. The nearest one that fits is
// sent in its place.
type Misfit struct {
	leaf  *leaf
	cause error
}

// Found reports whether there was a misfit.
func (m Misfit) Found() bool { return m.leaf != nil }

// Field returns the path of the field.
func (m Misfit) Field() string { return m.leaf.path }

// Err describes the misfit.
func (m Misfit) Err() error {
	switch lf := m.leaf; {
	case m.cause != nil:
		return fmt.Errorf("%s could not be encoded, so it was sent empty: %w", lf.path, m.cause)
	case lf.kind == Ref:
		return fmt.Errorf("%s holds an entity that exists on this side only, so none was sent", lf.path)
	case lf.kind >= Angle && lf.kind <= Quat:
		return fmt.Errorf("%s holds NaN or a huge number, so a fixed direction was sent; check the sums that set it", lf.path)
	case lf.t.isBlob():
		return fmt.Errorf("%s is longer than its max=%d, so it was cut short; raise max", lf.path, lf.t.Len)
	default:
		return fmt.Errorf("%s holds a value outside its type (%s), so the nearest that fits was sent; widen its tag", lf.path, lf.t.limits())
	}
}

// Pack quantises the part's fields of the Go value at base.
func (p *Part) Pack(base unsafe.Pointer, out *Words) (misfit Misfit) {
	for i := range p.leaves {
		lf := &p.leaves[i]
		at, word := unsafe.Add(base, lf.offset), &out[lf.word%MaxWords]
		switch lf.shortcut {
		case quantized32:
			if v := float64((float64(*(*float32)(at))-lf.lo)*lf.scale) + 0.5; v >= 0 && v < lf.steps+1 {
				*word = uint32(int64(v))
				continue
			}
		case angle32:
			if v := float64(float64(*(*float32)(at))*lf.scale) + angleBias; v >= 0 && v < 2*angleBias {
				*word = uint32(int64(v)) & uint32(lf.span)
				continue
			}
		case plainByte:
			if *word = uint32(*(*uint8)(at)); uint64(*word) <= lf.span {
				continue
			}
		}
		if !lf.pack(at, out[lf.word:]) {
			misfit.leaf = lf
		}
	}
	return misfit
}

// PackRows is Pack for the values that a mask picks, of 64 that lie size apart. It
// takes a field at a time, so that the work on each value is a few instructions.
func (p *Part) PackRows(first unsafe.Pointer, size uintptr, picked uint64, out *[64]Words, report func(Misfit)) {
	for i := range p.leaves {
		lf := &p.leaves[i]
		field := unsafe.Add(first, lf.offset)
		for left := lf.packUsual(field, size, picked, out); left != 0; left &= left - 1 {
			if n := bits.TrailingZeros64(left); !lf.pack(unsafe.Add(field, uintptr(n)*size), out[n][lf.word:]) {
				report(Misfit{leaf: lf})
			}
		}
	}
}

// packUsual returns the rows that its shortcut does not suit.
func (lf *leaf) packUsual(field unsafe.Pointer, size uintptr, picked uint64, out *[64]Words) (left uint64) {
	lo, bias, limit, mask, word := lf.lo, 0.5, lf.steps+1, ^uint32(0), lf.word%MaxWords
	switch lf.shortcut {
	case angle32:
		lo, bias, limit, mask = 0, angleBias, 2*angleBias, uint32(lf.span)
		fallthrough
	case quantized32:
		for scale := lf.scale; picked != 0; picked &= picked - 1 {
			n := uintptr(bits.TrailingZeros64(picked)) % 64
			if v := float64((float64(*(*float32)(unsafe.Add(field, n*size)))-lo)*scale) + bias; v >= 0 && v < limit {
				out[n][word] = uint32(int64(v)) & mask
			} else {
				left |= picked & -picked
			}
		}
	case plainByte:
		for span := lf.span; picked != 0; picked &= picked - 1 {
			n := uintptr(bits.TrailingZeros64(picked)) % 64
			v := *(*uint8)(unsafe.Add(field, n*size))
			if out[n][word] = uint32(v); uint64(v) > span {
				left |= picked & -picked
			}
		}
	}
	return left | picked
}

// Unpack sets the part's fields of the Go value at base. A word beyond its
// field's range counts as the maximum.
func (p *Part) Unpack(base unsafe.Pointer, words []uint32) {
	for i := range p.leaves {
		lf := &p.leaves[i]
		switch at, word := unsafe.Add(base, lf.offset), words[lf.word]; lf.shortcut {
		case quantized32:
			*(*float32)(at) = float32(lf.quantized(word))
		case angle32:
			*(*float32)(at) = float32(lf.angle(word))
		case plainByte:
			*(*uint8)(at) = uint8(min(uint64(word), lf.span))
		default:
			lf.unpack(at, words[lf.word:])
		}
	}
}

// shortcut marks the leaves that games change most, which skip the general code.
type shortcut uint8

const (
	quantized32 shortcut = iota + 1
	angle32
	plainByte
)

func (lf *leaf) findShortcut() shortcut {
	switch {
	case lf.kind == Quantized && lf.size == 4:
		return quantized32
	case lf.kind == Angle && lf.size == 4:
		return angle32
	case lf.kind == Uint && lf.size == 1 && lf.min == 0:
		return plainByte
	}
	return 0
}

// angleBias is a whole number of turns and half a step, so that truncating rounds.
const angleBias = 1<<40 + 0.5

func (lf *leaf) pack(at unsafe.Pointer, out []uint32) (fits bool) {
	switch lf.kind {
	case Bool:
		out[0] = uint32(*(*uint8)(at))
	case Int, Uint:
		v, fits := lf.packInteger(at)
		if out[0] = uint32(v); lf.count == 2 {
			out[1] = uint32(v >> 32)
		}
		return fits
	case Quantized:
		out[0], fits = round(float64((lf.loadFloat(at)-lf.lo)*lf.scale), lf.steps)
		return fits
	case Float32:
		out[0] = *(*uint32)(at)
	case Float64:
		v := math.Float64bits(*(*float64)(at))
		out[0], out[1] = uint32(v), uint32(v>>32)
	case Angle:
		out[0], fits = lf.packAngle(lf.loadFloat(at))
		return fits
	case Unit2:
		out[0], fits = lf.packAngle(float64((*geom.Vec2)(at).Angle()))
		return fits
	case Unit3:
		return lf.packUnit3(*(*geom.Vec3)(at), out)
	case Quat:
		return lf.packQuat(*(*geom.Quat)(at), out)
	case Ref:
		ref := *(*[2]uint32)(at)
		if fits = (ref[0]|ref[1])>>RefBits == 0; !fits {
			ref = [2]uint32{} // an entity that exists on this side only
		}
		out[0], out[1] = ref[0], ref[1]
		return fits
	case Const:
		out[0] = uint32(*(*uint16)(at))
	}
	return true
}

func (lf *leaf) unpack(at unsafe.Pointer, words []uint32) {
	switch lf.kind {
	case Bool:
		*(*bool)(at) = words[0] != 0
	case Int, Uint:
		lf.storeInteger(at, lf.integer(words))
	case Quantized, Angle:
		lf.storeFloat(at, lf.float(words[0]))
	case Float32:
		*(*uint32)(at) = words[0]
	case Float64:
		*(*float64)(at) = math.Float64frombits(uint64(words[0]) | uint64(words[1])<<32)
	case Unit2:
		*(*geom.Vec2)(at) = geom.Angle(lf.float(words[0])).Dir()
	case Unit3:
		*(*geom.Vec3)(at) = lf.unit3(words)
	case Quat:
		*(*geom.Quat)(at) = lf.quat(words)
	case Ref:
		*(*[2]uint32)(at) = [2]uint32(words)
	case Const:
		*(*uint16)(at) = uint16(words[0])
	}
}

// round returns the nearest whole number from 0 to steps.
func round(v, steps float64) (word uint32, fits bool) {
	switch v += 0.5; {
	case v >= steps+1:
		return uint32(steps), false
	case v >= 0:
		return uint32(int64(v)), true
	}
	return 0, false
}

func (lf *leaf) loadFloat(at unsafe.Pointer) float64 {
	if lf.size == 4 {
		return float64(*(*float32)(at))
	}
	return *(*float64)(at)
}

func (lf *leaf) float(word uint32) float64 {
	if lf.kind == Quantized {
		return lf.quantized(word)
	}
	return lf.angle(word)
}

func (lf *leaf) quantized(word uint32) float64 {
	return lf.lo + float64(int64(min(uint64(word), lf.span)))*lf.extent/lf.steps
}

func (lf *leaf) angle(word uint32) float64 {
	half := uint32(lf.span>>1) + 1
	return float64(int32(word^half-half)) / lf.scale
}

func (lf *leaf) packAngle(radians float64) (word uint32, fits bool) {
	v := float64(radians*lf.scale) + angleBias
	if !(v >= 0 && v < 2*angleBias) {
		return 0, false
	}
	return uint32(int64(v)) & uint32(lf.span), true
}

func (lf *leaf) packInteger(at unsafe.Pointer) (offset uint64, fits bool) {
	var v uint64
	switch lf.size {
	case 1:
		v = uint64(*(*uint8)(at))
	case 2:
		v = uint64(*(*uint16)(at))
	case 4:
		v = uint64(*(*uint32)(at))
	default:
		v = *(*uint64)(at)
	}
	below := v < lf.min
	if lf.kind == Int {
		unused := (64 - 8*lf.size) & 63
		v = uint64(int64(v<<unused) >> unused)
		below = int64(v) < int64(lf.min)
	}
	if below {
		return 0, false
	}
	return min(v-lf.min, lf.span), v-lf.min <= lf.span
}

func (lf *leaf) integer(words []uint32) uint64 {
	v := uint64(words[0])
	if lf.count == 2 {
		v |= uint64(words[1]) << 32
	}
	return lf.min + min(v, lf.span)
}

func (lf *leaf) storeInteger(at unsafe.Pointer, v uint64) {
	switch lf.size {
	case 1:
		*(*uint8)(at) = uint8(v)
	case 2:
		*(*uint16)(at) = uint16(v)
	case 4:
		*(*uint32)(at) = uint32(v)
	default:
		*(*uint64)(at) = v
	}
}
