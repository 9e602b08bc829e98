package torque

import (
	"encoding/binary"
	"math"
)

// A Writer builds a stream, and grows as needed. After an error it writes nothing more. The zero
// Writer is an empty one in the Classic dialect.
type Writer struct {
	stream
	data []byte
}

// NewWriter returns an empty Writer.
func NewWriter(d Dialect) *Writer {
	w := new(Writer)
	w.start(d)
	return w
}

// Reset starts a new stream in the same memory, with no error, origin or previous string.
func (w *Writer) Reset() {
	w.start(w.dialect)
	w.data = w.data[:0]
}

// Bytes returns the stream with zeros in the last byte's spare bits, or the first error. The slice
// is good until the next write or Reset.
func (w *Writer) Bytes() ([]byte, error) {
	if w.err != nil {
		return nil, w.err
	}
	return w.data, nil
}

// WriteFlag writes one bit. It returns v, so that it can guard the fields that depend on it.
func (w *Writer) WriteFlag(v bool) bool {
	var bit uint64
	if v {
		bit = 1
	}
	w.put(bit, 1)
	return v
}

// WriteU64 writes 64 bits. Narrower raw values are [Writer.WriteInt] with 8, 16 or 32 bits.
func (w *Writer) WriteU64(v uint64) {
	w.put(v&math.MaxUint32, 32)
	w.put(v>>32, 32)
}

// WriteF32 writes a float's 32 bits, whatever they are.
func (w *Writer) WriteF32(v float32) { w.put(uint64(math.Float32bits(v)), 32) }

// WriteBytes writes p, with no length and no alignment.
func (w *Writer) WriteBytes(p []byte) {
	for _, b := range p {
		w.put(uint64(b), 8)
	}
}

// put writes up to 57 bits, which v must fit in.
func (w *Writer) put(v uint64, bits int) {
	if w.err != nil {
		return
	}
	if bits > maxData*8-w.offset {
		w.fail("a stream may have at most %d bytes", maxData)
		return
	}
	whole := w.offset >> 3
	if used := w.offset & 7; used > 0 {
		v = v<<used | uint64(w.data[whole])
	}
	w.offset += bits
	w.data = binary.LittleEndian.AppendUint64(w.data[:whole], v)[:(w.offset+7)>>3]
}
