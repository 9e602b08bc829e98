package torque

import (
	"encoding/binary"
	"io"
	"math"
)

// maxData keeps a count of bits within a 32-bit int.
const maxData = 1<<28 - 1

// A Reader takes values from a stream. After an error every method returns zero.
type Reader struct {
	stream
	data []byte
}

// NewReader returns a Reader of data, which it does not copy.
func NewReader(d Dialect, data []byte) *Reader {
	r := new(Reader)
	r.open(d, data)
	return r
}

// open is apart so that NewReader is inlined, which keeps a Reader off the heap.
func (r *Reader) open(d Dialect, data []byte) {
	r.start(d)
	if len(data) > maxData {
		r.fail("the data has %d bytes, but may have at most %d", len(data), maxData)
		return
	}
	r.data = data
}

// Remaining returns the number of unread bits. Up to seven of them only fill the last byte.
func (r *Reader) Remaining() int { return len(r.data)*8 - r.offset }

// ReadFlag reads one bit.
func (r *Reader) ReadFlag() bool { return r.take(1) == 1 }

// ReadU64 reads 64 bits. Narrower raw values are ReadInt(8), ReadInt(16) and ReadInt(32).
func (r *Reader) ReadU64() uint64 {
	if !r.holds(64) {
		return 0
	}
	return r.take(32) | r.take(32)<<32
}

// ReadF32 reads a float's 32 bits, which may be a NaN or an infinity.
func (r *Reader) ReadF32() float32 { return math.Float32frombits(uint32(r.take(32))) }

// ReadBytes reads n bytes into a new slice. They need not start on a byte of the stream.
func (r *Reader) ReadBytes(n int) []byte {
	if n < 0 || n > maxData {
		r.fail("the count is %d bytes, but must be from 0 to %d", n, maxData)
	}
	if !r.holds(n * 8) {
		return nil
	}
	out := make([]byte, n)
	for i := range out {
		out[i] = byte(r.take(8))
	}
	return out
}

// holds reports whether the stream is sound and has so many bits left.
func (r *Reader) holds(bits int) bool {
	if r.err == nil && bits > r.Remaining() {
		r.fail("%w: the value takes %d bits, and the data has %d left", io.ErrUnexpectedEOF, bits, r.Remaining())
	}
	return r.err == nil
}

// take reads up to 57 bits.
func (r *Reader) take(bits int) uint64 {
	if r.err != nil || bits > r.Remaining() {
		r.holds(bits)
		return 0
	}
	v := r.peek() & largest(bits)
	r.offset += bits
	return v
}

// peek returns at least the next 57 bits, with zeros past the end.
func (r *Reader) peek() uint64 {
	rest := r.data[r.offset>>3:]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (r.offset & 7)
}

// reject fails at the start of a value that turned out to be wrong.
func (r *Reader) reject(start int, format string, args ...any) {
	if r.err == nil {
		r.offset = start
		r.fail(format, args...)
	}
}
