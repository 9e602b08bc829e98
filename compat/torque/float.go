package torque

import "math"

// The originals round after every operation. Here and in the geometry, each product that is then
// added to is wrapped in a conversion, or the compiler would fuse the two on some processors.

// nearEnd is how close to 0 or 1 a float must be for Torque3D to send exactly that.
const nearEnd float32 = 0.0001

// WriteFloat clamps v to [0, 1] and writes it in 1 to 32 bits. NaN is an error.
func (w *Writer) WriteFloat(v float32, bits int) { w.float(w.dialect, v, bits) }

// ReadFloat reads what [Writer.WriteFloat] wrote.
func (r *Reader) ReadFloat(bits int) float32 { return r.float(r.dialect, bits) }

func (w *Writer) float(d Dialect, v float32, bits int) {
	if !w.width(bits, 1, 32) || !w.numbers(v) {
		return
	}
	v, top := min(max(v, 0), 1), largest(bits)
	var code uint64
	switch {
	case d != Torque3D:
		code = truncate(v, top)
	case v < nearEnd:
		code = 0
	case v == 0.5:
		code = top/2 + 1
	case v > 1-nearEnd:
		code = top
	default:
		code = uint64(math.Round(float64(float32(v * single(top)))))
	}
	w.put(code, bits)
}

func (r *Reader) float(d Dialect, bits int) float32 {
	if !r.width(bits, 1, 32) {
		return 0
	}
	code, top := r.take(bits), largest(bits)
	if d == Torque3D && code == top/2+1 {
		return 0.5
	}
	return single(code) / single(top)
}

// WriteSignedFloat clamps v to [-1, 1] and writes it in 1 to 32 bits, or at least 2 in OpenTNL.
// NaN is an error. In Classic, zero does not come back as zero.
func (w *Writer) WriteSignedFloat(v float32, bits int) { w.signedFloat(w.dialect, v, bits) }

// ReadSignedFloat reads what [Writer.WriteSignedFloat] wrote.
func (r *Reader) ReadSignedFloat(bits int) float32 { return r.signedFloat(r.dialect, bits) }

func (w *Writer) signedFloat(d Dialect, v float32, bits int) {
	if !w.width(bits, leastSignedWidth(d), 32) || !w.numbers(v) {
		return
	}
	v = min(max(v, -1), 1)
	switch d {
	case Classic:
		w.put(uint64(float64(v+1)*0.5*float64(largest(bits))), bits)
	case Torque3D:
		w.float(d, (v+1)/2, bits)
	case OpenTNL:
		steps := int32(truncate(abs(v), largest(bits-1)))
		if v < 0 {
			steps = -steps
		}
		w.WriteSignedInt(steps, bits)
	}
}

func (r *Reader) signedFloat(d Dialect, bits int) float32 {
	if !r.width(bits, leastSignedWidth(d), 32) {
		return 0
	}
	switch d {
	case Classic:
		return sound(r, single(2*r.take(bits))/single(largest(bits))-1)
	case Torque3D:
		return sound(r, float32(r.float(d, bits)*2)-1)
	default:
		return float32(r.ReadSignedInt(bits)) / single(largest(bits-1))
	}
}

func leastSignedWidth(d Dialect) int {
	if d == OpenTNL {
		return 2 // one is the sign
	}
	return 1
}

// WriteRangedF32 clamps v to the range from lo to hi and writes it in 1 to 32 bits. NaN is an
// error. OpenTNL does not have it.
func (w *Writer) WriteRangedF32(v, lo, hi float32, bits int) {
	if !w.floatRange(lo, hi) || !w.numbers(v) {
		return
	}
	var fraction float32
	if lo < hi {
		fraction = (min(max(v, lo), hi) - lo) / (hi - lo)
	}
	w.float(Classic, fraction, bits) // Torque3D truncates here too
}

// ReadRangedF32 reads what [Writer.WriteRangedF32] wrote.
func (r *Reader) ReadRangedF32(lo, hi float32, bits int) float32 {
	r.floatRange(lo, hi)
	return sound(r, lo+float32(r.float(Classic, bits)*(hi-lo)))
}

func (s *stream) floatRange(lo, hi float32) bool {
	if s.offers("ranged float", Classic, Torque3D) && (lo > hi || !finite(hi-lo)) {
		s.fail("the range from %v to %v is empty or not finite", lo, hi)
	}
	return s.err == nil
}

// numbers reports whether the stream is sound and none of the values is NaN.
func (w *Writer) numbers(values ...float32) bool {
	for _, v := range values {
		if math.IsNaN(float64(v)) {
			w.fail("NaN cannot be quantised")
		}
	}
	return w.err == nil
}

// truncate maps [0, 1] to the codes up to top. Beyond 24 bits the product can round up past it.
func truncate(fraction float32, top uint64) uint64 {
	return min(uint64(float32(fraction*single(top))), top)
}

// single rounds a code of up to 33 bits to a float.
func single(code uint64) float32 { return float32(float64(int64(code))) }

func abs(v float32) float32 { return max(v, -v) }

func finite(v float32) bool { return abs(v) <= math.MaxFloat32 }

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }
