package torque

import "math/bits"

// WriteInt writes v in 0 to 32 bits. It is an error if v does not fit.
func (w *Writer) WriteInt(v uint32, bits int) {
	if w.width(bits, 0, 32) && uint64(v) > largest(bits) {
		w.fail("%d does not fit in %d bits", v, bits)
	}
	w.put(uint64(v), bits)
}

// ReadInt reads what [Writer.WriteInt] wrote.
func (r *Reader) ReadInt(bits int) uint32 {
	r.width(bits, 0, 32)
	return uint32(r.take(bits))
}

// WriteSignedInt writes a sign and a magnitude, in 1 to 32 bits together. It is an error if v is
// beyond ±(2^(bits-1) - 1).
func (w *Writer) WriteSignedInt(v int32, bits int) {
	magnitude, sign := uint64(v), uint64(0)
	if v < 0 {
		magnitude, sign = -magnitude, 1
	}
	if w.width(bits, 1, 32) && magnitude > largest(bits-1) {
		w.fail("%d does not fit in %d bits with its sign", v, bits)
	}
	w.put(magnitude<<1|sign, bits)
}

// ReadSignedInt reads what [Writer.WriteSignedInt] wrote.
func (r *Reader) ReadSignedInt(bits int) int32 {
	r.width(bits, 1, 32)
	code := r.take(bits)
	if code&1 == 1 {
		return -int32(code >> 1)
	}
	return int32(code >> 1)
}

// WriteRangedU32 writes v in as many bits as the range from lo to hi needs. It is an error if v is
// outside it. OpenTNL's writeEnum is the range from 0 to the count less one.
func (w *Writer) WriteRangedU32(v, lo, hi uint32) {
	bits := w.rangeWidth(int64(lo), int64(hi))
	if v < lo || v > hi {
		w.fail("%d is outside the range from %d to %d", v, lo, hi)
	}
	w.put(uint64(v-lo), bits)
}

// ReadRangedU32 reads what [Writer.WriteRangedU32] wrote. As in the originals, a forged stream can
// give a value outside the range: check it before using it as an index.
func (r *Reader) ReadRangedU32(lo, hi uint32) uint32 {
	return sound(r, lo+uint32(r.take(r.rangeWidth(int64(lo), int64(hi)))))
}

// WriteRangedS32 clamps v to the range from lo to hi, and writes it in as many bits as that needs.
// OpenTNL does not have it.
func (w *Writer) WriteRangedS32(v, lo, hi int32) {
	w.offers("ranged signed integer", Classic, Torque3D)
	w.put(uint64(uint32(min(max(v, lo), hi)-lo)), w.rangeWidth(int64(lo), int64(hi)))
}

// ReadRangedS32 reads what [Writer.WriteRangedS32] wrote. A forged stream can give a value outside
// the range.
func (r *Reader) ReadRangedS32(lo, hi int32) int32 {
	r.offers("ranged signed integer", Classic, Torque3D)
	return sound(r, lo+int32(r.take(r.rangeWidth(int64(lo), int64(hi)))))
}

func (s *stream) rangeWidth(lo, hi int64) int {
	if lo > hi {
		s.fail("the range from %d to %d is empty", lo, hi)
		return 0
	}
	size := uint64(hi-lo) + 1
	if s.dialect == Classic || bits.OnesCount64(size) == 1 {
		return bits.Len64(size - 1)
	}
	// The others take the logarithm of a float, and so spend a bit more where it rounds up to a
	// power of two. Going by way of float64 is exact, and leaves one rounding on every platform.
	return bits.Len64(uint64(float32(float64(size))))
}

// cussedWidths are tried in turn, each behind a flag. Five zeros are followed by all 32 bits.
var cussedWidths = [...]int{0, 4, 8, 16, 24}

// WriteCussedU32 writes v in 1 to 37 bits, the fewer the smaller it is. OpenTNL does not have it.
// The originals misbehave from 2^24 up, where this writes what they meant to.
func (w *Writer) WriteCussedU32(v uint32) {
	w.offers("cussed integer", Classic, Torque3D)
	for _, bits := range cussedWidths {
		if w.WriteFlag(uint64(v) <= largest(bits)) {
			w.put(uint64(v), bits)
			return
		}
	}
	w.put(uint64(v), 32)
}

// ReadCussedU32 reads what [Writer.WriteCussedU32] wrote.
func (r *Reader) ReadCussedU32() uint32 {
	r.offers("cussed integer", Classic, Torque3D)
	for _, bits := range cussedWidths {
		if r.ReadFlag() {
			return uint32(r.take(bits))
		}
	}
	return uint32(r.take(32))
}
