// Package bits reads and writes streams of bits, least significant first.
package bits

import (
	"encoding/binary"
	"math/bits"
)

// MaxWidth is the most bits that one Write or Read moves.
const MaxWidth = 56

// Writer builds a stream in a buffer that grows as needed and is kept across
// Reset. The zero value is ready to use.
type Writer struct {
	buf []byte
	pos uint
	// tail holds the bits of the unfinished last byte, so that a write never
	// has to load what the one before it stored.
	tail uint64
}

// Reset empties the stream.
func (w *Writer) Reset() { w.pos, w.tail = 0, 0 }

// Len returns the number of bits written.
func (w *Writer) Len() int { return int(w.pos) }

// Bytes returns the stream, padded with zeros. It is valid until the next write.
func (w *Writer) Bytes() []byte { return w.buf[:(w.pos+7)>>3] }

// Truncate drops all but the first n bits.
func (w *Writer) Truncate(n int) {
	w.pos, w.tail = uint(n), 0
	if n&7 != 0 {
		w.buf[n>>3] &= 1<<(n&7) - 1
		w.tail = uint64(w.buf[n>>3])
	}
}

// Write appends v, which must fit in width bits.
func (w *Writer) Write(v uint64, width uint) {
	at, used := w.pos>>3, w.pos&7
	if at+8 > uint(len(w.buf)) {
		w.grow()
	}
	v = w.tail | v<<used
	binary.LittleEndian.PutUint64(w.buf[at:], v)
	w.tail = v >> ((used + width) & 56)
	w.pos += width
}

func (w *Writer) grow() {
	bigger := make([]byte, 2*len(w.buf)+64)
	copy(bigger, w.buf)
	w.buf = bigger
}

// Bool appends one bit.
func (w *Writer) Bool(b bool) {
	var v uint64
	if b {
		v = 1
	}
	w.Write(v, 1)
}

// Uint64 appends 64 bits.
func (w *Writer) Uint64(v uint64) {
	w.Write(v&(1<<32-1), 32)
	w.Write(v>>32, 32)
}

// Golomb returns the Exp-Golomb code of v, which must be below 2^28 - 1: as
// many zeros as v+1 has bits after its first, a one, and then those bits.
func Golomb(v uint64) (code uint64, width uint) {
	k := uint(bits.Len64(v+1)-1) & 31
	return ((v+1)<<1 - 2<<k | 1) << k, 2*k + 1
}

// Count appends v in the Exp-Golomb code, which favours small numbers.
func (w *Writer) Count(v uint32) {
	if v < 1<<27 {
		w.Write(Golomb(uint64(v)))
		return
	}
	k := uint(bits.Len64(uint64(v)+1) - 1)
	w.Write(1<<k, k+1)
	w.Write(uint64(v)+1-1<<k, k)
}

// CountWidth returns how many bits Count takes for v.
func CountWidth(v uint32) int { return 2*bits.Len64(uint64(v)+1) - 1 }

// Text appends a length and then the bytes of s.
func (w *Writer) Text(s string) {
	w.Count(uint32(len(s)))
	appendBytes(w, s, 8*len(s))
}

// Bits appends the first n bits of src. It may read a little beyond them, within its capacity.
func (w *Writer) Bits(src []byte, n int) {
	if words := n / 64; words > 0 {
		for w.pos>>3+uint(8*words) > uint(len(w.buf)) {
			w.grow()
		}
		w.tail = shiftWords(w.buf[w.pos>>3:], src[:8*words], w.tail, w.pos&7)
		w.pos, src, n = w.pos+uint(64*words), src[8*words:], n%64
	}
	switch {
	case cap(src) < 8:
		appendBytes(w, src, n)
	case n > MaxWidth:
		last := binary.LittleEndian.Uint64(src[:8]) & (1<<(n&63) - 1)
		w.Write(last&(1<<32-1), 32)
		w.Write(last>>32, uint(n-32))
	default:
		w.Write(binary.LittleEndian.Uint64(src[:8])&(1<<(n&63)-1), uint(n))
	}
}

// shiftWords copies src to dst after the used bits of tail, and returns the bits left over.
func shiftWords(dst, src []byte, tail uint64, used uint) uint64 {
	scale := uint64(1) << (used & 7)
	for ; len(src) >= 8 && len(dst) >= 8; src, dst = src[8:], dst[8:] {
		high, low := bits.Mul64(binary.LittleEndian.Uint64(src), scale)
		binary.LittleEndian.PutUint64(dst, low|tail)
		tail = high
	}
	return tail
}

func appendBytes[S ~string | ~[]byte](w *Writer, src S, n int) {
	for ; n >= 32; n, src = n-32, src[4:] {
		w.Write(uint64(src[0])|uint64(src[1])<<8|uint64(src[2])<<16|uint64(src[3])<<24, 32)
	}
	var rest uint64
	for i := 0; 8*i < n; i++ {
		rest |= uint64(src[i]) << (8 * i)
	}
	w.Write(rest&(1<<n-1), uint(n))
}
