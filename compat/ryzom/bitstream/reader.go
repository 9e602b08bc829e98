package bitstream

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"unicode/utf16"
)

var errBitset = errors.New("a bitset must have version 0, and 32 flags for each word")

// A Reader takes values from a byte slice. The first failure sticks: later reads return zero
// values, so a decoder can read everything and ask [Reader.Err] once. No count in the data makes
// it allocate more than the rest of the data can fill. A copy of a Reader reads on by itself.
type Reader struct {
	data     []byte
	pos, end int // in bits; equal after a failure
	cause    error
}

// NewReader returns a Reader at the first bit of data, which it does not copy.
func NewReader(data []byte) *Reader { return &Reader{data: data, end: 8 * len(data)} }

// Reset starts again on data, with no error.
func (r *Reader) Reset(data []byte) { *r = Reader{data: data, end: 8 * len(data)} }

// Offset is the number of bits read. After a failure it is the bit that the error names.
func (r *Reader) Offset() int { return r.pos }

// Remaining is the number of bits left, padding included. It is 0 after a failure.
func (r *Reader) Remaining() int { return r.end - r.pos }

// Err returns the first failure as an [*Error], or nil.
func (r *Reader) Err() error {
	if r.cause == nil {
		return nil
	}
	return &Error{Bit: r.pos, Err: r.cause}
}

// Fail stops the Reader because the value that began at bit makes no sense to the caller.
// It does nothing if the Reader has failed already, or if cause is nil.
func (r *Reader) Fail(bit int, cause error) {
	if r.cause == nil && cause != nil {
		r.pos, r.end, r.cause = bit, bit, cause
	}
}

// has reports whether n values of some width remain, and fails if not.
func (r *Reader) has(n, width int) bool {
	if n < 0 || n > r.Remaining()/width {
		r.Fail(r.pos, ErrTruncated)
	}
	return r.cause == nil
}

// Skip passes over n bits.
func (r *Reader) Skip(n int) {
	if r.has(n, 1) {
		r.pos += n
	}
}

// Bool reads one bit.
func (r *Reader) Bool() bool {
	p := r.pos
	if p >= r.end {
		r.Fail(p, ErrTruncated)
		return false
	}
	r.pos++
	return r.data[p>>3]<<(p&7)&0x80 != 0
}

// Bits reads an integer of n bits. It panics unless n is 0 to 64.
func (r *Reader) Bits(n int) uint64 {
	checkWidth(n)
	p := r.pos
	if n > r.end-p {
		r.Fail(p, ErrTruncated)
		return 0
	}
	if n == 0 {
		return 0
	}
	r.pos += n
	rest, used := r.data[p>>3:], uint(p&7)
	var window uint64
	if len(rest) > 8 {
		window = binary.BigEndian.Uint64(rest)<<used | uint64(rest[8])>>(8-used)
	} else {
		for _, b := range rest {
			window = window<<8 | uint64(b)
		}
		window <<= uint(64-8*len(rest)) + used
	}
	return window >> (uint(64-n) & 63)
}

// U8 reads 8 bits.
func (r *Reader) U8() uint8 { return uint8(r.Bits(8)) }

// U16 reads 16 bits.
func (r *Reader) U16() uint16 { return uint16(r.Bits(16)) }

// U32 reads 32 bits.
func (r *Reader) U32() uint32 { return uint32(r.Bits(32)) }

// U64 reads the low 32 bits and then the high 32, unlike Bits(64).
func (r *Reader) U64() uint64 {
	v := r.Bits(64)
	return v<<32 | v>>32
}

// S8 reads 8 bits in two's complement.
func (r *Reader) S8() int8 { return int8(r.Bits(8)) }

// S16 reads 16 bits in two's complement.
func (r *Reader) S16() int16 { return int16(r.Bits(16)) }

// S32 reads 32 bits in two's complement.
func (r *Reader) S32() int32 { return int32(r.Bits(32)) }

// S64 reads a U64 in two's complement.
func (r *Reader) S64() int64 { return int64(r.U64()) }

// F32 reads an IEEE 754 pattern as a U32.
func (r *Reader) F32() float32 { return math.Float32frombits(r.U32()) }

// F64 reads an IEEE 754 pattern as a U64.
func (r *Reader) F64() float64 { return math.Float64frombits(r.U64()) }

// Version reads a U8, or the U32 that follows if that is 255.
func (r *Reader) Version() uint32 {
	if v := r.U8(); v != longVersion {
		return uint32(v)
	}
	return r.U32()
}

// Count reads the U32 that starts a vector whose elements take at least minBits each. It fails
// unless that many can follow, so the result is safe to allocate and to loop over.
func (r *Reader) Count(minBits int) int {
	start := r.pos
	n := r.Bits(32)
	if n > uint64(r.Remaining()/max(minBits, 1)) {
		r.Fail(start, ErrTruncated)
		return 0
	}
	return int(n)
}

// Raw reads n bytes and appends them to dst, which may be nil.
func (r *Reader) Raw(dst []byte, n int) []byte {
	if !r.has(n, 8) {
		return dst
	}
	src, used := r.data[r.pos>>3:], uint(r.pos&7)
	r.pos += 8 * n
	if used == 0 {
		return append(dst, src[:n]...)
	}
	dst = slices.Grow(dst, n)[:len(dst)+n]
	out := dst[len(dst)-n:]
	for ; len(out) >= 8; out, src = out[8:], src[8:] {
		binary.BigEndian.PutUint64(out, binary.BigEndian.Uint64(src)<<used|uint64(src[8])>>(8-used))
	}
	for i := range out {
		out[i] = src[i]<<used | src[i+1]>>(8-used)
	}
	return dst
}

// Blob reads a U32 count of bytes, then appends those bytes to dst, which may be nil.
func (r *Reader) Blob(dst []byte) []byte { return r.Raw(dst, r.Count(8)) }

// Str reads a string, which is a blob. It need not be valid UTF-8.
func (r *Reader) Str() string {
	var short [64]byte
	return string(r.Blob(short[:0]))
}

// UCStr reads a ucstring: a count of UTF-16 code units, then the units.
// Half a surrogate pair becomes U+FFFD.
func (r *Reader) UCStr() string {
	units := make([]uint16, r.Count(16))
	if len(units) == 0 {
		return ""
	}
	for i := range units {
		units[i] = r.U16()
	}
	return string(utf16.Decode(units))
}

// Mask reads n flags and appends them to dst, which may be nil.
// Flag i has the weight 1<<(i%32) in word i/32 of those appended.
func (r *Reader) Mask(dst []uint32, n int) []uint32 {
	if !r.has(n, 1) {
		return dst
	}
	for ; n > 0; n -= 32 {
		dst = append(dst, uint32(r.Bits(min(n, 32))))
	}
	return dst
}

// Bitset reads a mask that states its own length, and appends its words to dst as Mask does.
func (r *Reader) Bitset(dst []uint32) []uint32 {
	start := r.pos
	version, flags, words := r.Version(), r.U32(), r.Count(32)
	if version != 0 || uint64(flags) != 32*uint64(words) {
		r.Fail(start, errBitset)
	}
	return r.Mask(dst, 32*words)
}
