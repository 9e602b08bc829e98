package bitstream

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf16"
)

// A Writer builds a stream in memory. The zero Writer is empty and ready.
type Writer struct {
	buf  []byte
	free uint // padding bits in the last byte, all zero
}

// Reset empties the Writer, which then builds in buf and may overwrite all of its capacity.
// w.Reset(w.Bytes()) keeps the memory that w has.
func (w *Writer) Reset(buf []byte) { w.buf, w.free = buf[:0], 0 }

// Bytes returns the stream, padded to a whole byte. It is valid until the Writer next changes.
func (w *Writer) Bytes() []byte { return w.buf }

// Len is the number of bits written.
func (w *Writer) Len() int { return 8*len(w.buf) - int(w.free) }

// Truncate keeps the first n bits. It panics unless n is 0 to Len.
func (w *Writer) Truncate(n int) {
	if n < 0 || n > w.Len() {
		panic("bitstream: Truncate is outside the stream")
	}
	w.buf, w.free = w.buf[:(n+7)/8], uint(-n&7)
	if w.free > 0 {
		w.buf[len(w.buf)-1] &= 0xff << w.free
	}
}

// Bool writes one bit.
func (w *Writer) Bool(v bool) {
	if w.free == 0 {
		w.buf, w.free = append(w.buf, 0), 8
	}
	w.free--
	if v {
		w.buf[len(w.buf)-1] |= 1 << (w.free & 7)
	}
}

// Bits writes the low n bits of v. It panics unless n is 0 to 64.
func (w *Writer) Bits(v uint64, n int) {
	checkWidth(n)
	v <<= uint(64 - n)
	size, free := len(w.buf), w.free
	if free > 0 {
		w.buf[size-1] |= byte(v >> ((64 - free) & 63))
		v <<= free & 7
	}
	more := (n - int(free) + 7) >> 3
	w.free = (free - uint(n)) & 7
	if cap(w.buf)-size >= 8 {
		binary.BigEndian.PutUint64(w.buf[size:size+8], v)
		w.buf = w.buf[:size+more]
		return
	}
	for range more {
		w.buf = append(w.buf, byte(v>>56))
		v <<= 8
	}
}

// U8 writes 8 bits.
func (w *Writer) U8(v uint8) { w.Bits(uint64(v), 8) }

// U16 writes 16 bits.
func (w *Writer) U16(v uint16) { w.Bits(uint64(v), 16) }

// U32 writes 32 bits.
func (w *Writer) U32(v uint32) { w.Bits(uint64(v), 32) }

// U64 writes the low 32 bits and then the high 32, unlike Bits(v, 64).
func (w *Writer) U64(v uint64) { w.Bits(v<<32|v>>32, 64) }

// S8 writes 8 bits in two's complement.
func (w *Writer) S8(v int8) { w.Bits(uint64(v), 8) }

// S16 writes 16 bits in two's complement.
func (w *Writer) S16(v int16) { w.Bits(uint64(v), 16) }

// S32 writes 32 bits in two's complement.
func (w *Writer) S32(v int32) { w.Bits(uint64(v), 32) }

// S64 writes a U64 in two's complement.
func (w *Writer) S64(v int64) { w.U64(uint64(v)) }

// F32 writes an IEEE 754 pattern as a U32.
func (w *Writer) F32(v float32) { w.U32(math.Float32bits(v)) }

// F64 writes an IEEE 754 pattern as a U64.
func (w *Writer) F64(v float64) { w.U64(math.Float64bits(v)) }

// Version writes a U8, or from 255 up, 255 and a U32.
func (w *Writer) Version(v uint32) {
	w.U8(uint8(min(v, longVersion)))
	if v >= longVersion {
		w.U32(v)
	}
}

// Raw writes bytes with no count.
func (w *Writer) Raw(data []byte) {
	if w.free == 0 {
		w.buf = append(w.buf, data...)
		return
	}
	w.buf = slices.Grow(w.buf, len(data))
	for ; len(data) >= 8; data = data[8:] {
		w.Bits(binary.BigEndian.Uint64(data), 64)
	}
	for _, b := range data {
		w.U8(b)
	}
}

// Blob writes a U32 count of bytes, then the bytes.
func (w *Writer) Blob(data []byte) {
	w.U32(uint32(len(data)))
	w.Raw(data)
}

// Str writes a string, which is a blob.
func (w *Writer) Str(s string) { w.Blob([]byte(s)) }

// UCStr writes a ucstring: a count of UTF-16 code units, then the units.
func (w *Writer) UCStr(s string) {
	units := utf16.Encode([]rune(s))
	w.U32(uint32(len(units)))
	for _, u := range units {
		w.U16(u)
	}
}

// Mask writes n flags. Flag i has the weight 1<<(i%32) in words[i/32], which must exist.
func (w *Writer) Mask(words []uint32, n int) {
	for i := 0; n > 0; i, n = i+1, n-32 {
		w.Bits(uint64(words[i]), min(n, 32))
	}
}

// Bitset writes the 32 flags of each word as a mask that states its own length.
func (w *Writer) Bitset(words []uint32) {
	w.Version(0)
	w.U32(uint32(32 * len(words)))
	w.U32(uint32(len(words)))
	w.Mask(words, 32*len(words))
}
