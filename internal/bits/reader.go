package bits

import (
	"encoding/binary"
	"math/bits"
)

// Reader consumes a stream. Reading past its end yields zeros and marks it
// failed, so a decoder need only check once per loop.
type Reader struct {
	buf []byte
	pos uint
}

// NewReader returns a reader of buf.
func NewReader(buf []byte) Reader { return Reader{buf: buf} }

// Failed reports whether a read ran past the end, or Fail was called.
func (r *Reader) Failed() bool { return r.pos > 8*uint(len(r.buf)) }

// Fail marks the stream as malformed.
func (r *Reader) Fail() { r.pos = 8*uint(len(r.buf)) + 1 }

// Left returns the number of unread bits, which is negative after a failure.
func (r *Reader) Left() int { return 8*len(r.buf) - int(r.pos) }

// CutTail takes the last n bytes out of the stream and returns them.
func (r *Reader) CutTail(n int) []byte {
	if n > r.Left()>>3 {
		r.Fail()
		return nil
	}
	tail := r.buf[len(r.buf)-n:]
	r.buf = r.buf[:len(r.buf)-n]
	return tail
}

// Peek returns at least the next MaxWidth bits without consuming them.
func (r *Reader) Peek() uint64 {
	at := r.pos >> 3
	if at+8 > uint(len(r.buf)) {
		return r.peekNearEnd()
	}
	return binary.LittleEndian.Uint64(r.buf[at:]) >> (r.pos & 7)
}

func (r *Reader) peekNearEnd() uint64 {
	if last := len(r.buf) - 8; last >= 0 {
		return binary.LittleEndian.Uint64(r.buf[last:]) >> (r.pos - 8*uint(last))
	}
	var all uint64
	for i, b := range r.buf {
		all |= uint64(b) << (8 * i & 63)
	}
	return all >> r.pos
}

// Skip consumes width bits.
func (r *Reader) Skip(width uint) { r.pos += width }

// Read consumes and returns width bits.
func (r *Reader) Read(width uint) uint64 {
	v := r.Peek() & (1<<width - 1)
	r.pos += width
	return v
}

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Read(1) != 0 }

// Uint64 reads 64 bits.
func (r *Reader) Uint64() uint64 {
	low := r.Read(32)
	return low | r.Read(32)<<32
}

// Count reads what Writer.Count wrote, and fails if that exceeds limit.
func (r *Reader) Count(limit uint32) uint32 {
	if k := uint(bits.TrailingZeros64(r.Peek())); k <= 32 {
		r.pos += k + 1
		if v := r.Read(k) + 1<<k - 1; v <= uint64(limit) && !r.Failed() {
			return uint32(v)
		}
	}
	r.Fail()
	return 0
}

// Bytes appends the next n bytes to dst.
func (r *Reader) Bytes(dst []byte, n int) []byte {
	if n > r.Left()>>3 {
		r.Fail()
		return dst
	}
	for ; n >= 4; n -= 4 {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(r.Read(32)))
	}
	for range n {
		dst = append(dst, byte(r.Read(8)))
	}
	return dst
}

// Text reads what Writer.Text wrote, and fails beyond limit bytes.
func (r *Reader) Text(limit int) string {
	var small [64]byte
	return string(r.Bytes(small[:0], int(r.Count(uint32(limit)))))
}
