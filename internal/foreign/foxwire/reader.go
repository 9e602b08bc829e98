package foxwire

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// Error says where a payload stopped making sense.
type Error struct {
	Offset int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("at byte %d, %s", e.Offset, e.Reason) }

// Reader keeps its first error, and reads zeros after it. What it returns is part of its input.
type Reader struct {
	Format
	Err error

	data  []byte
	at    int
	items int
}

// Read starts on a payload.
func (f Format) Read(payload []byte) Reader { return Reader{Format: f, data: payload} }

// Offset returns how many bytes have been read.
func (r *Reader) Offset() int { return r.at }

// More reports whether bytes are left, and no error has come.
func (r *Reader) More() bool { return r.Err == nil && r.at < len(r.data) }

// Fail records an error, unless there is one.
func (r *Reader) Fail(at int, format string, args ...any) {
	if r.Err == nil {
		r.Err = &Error{at, fmt.Sprintf(format, args...)}
	}
}

// skip is Bytes without a trace.
func (r *Reader) skip(field string, n uint64) []byte {
	if left := len(r.data) - r.at; n > uint64(left) {
		r.Fail(r.at, "%d bytes are needed for the %s, and %d are left", n, field, left)
	}
	if r.Err != nil {
		return nil
	}
	from := r.at
	r.at += int(n)
	return r.data[from:r.at:r.at]
}

// traced records the bytes that were just skipped.
func traced[T any](r *Reader, field string, size int, value T) T {
	if r.Trace != nil && size > 0 {
		trace.Add(r.Trace, field, 8*(r.at-size), 8*r.at, value)
	}
	return value
}

// Bytes reads so many.
func (r *Reader) Bytes(field string, n uint64) []byte {
	b := r.skip(field, n)
	return traced(r, field, len(b), b)
}

// Uint reads an integer of up to 8 bytes.
func (r *Reader) Uint(field string, size int) uint64 {
	var wide [8]byte
	size = copy(wide[:], r.skip(field, uint64(size)))
	return traced(r, field, size, binary.LittleEndian.Uint64(wide[:]))
}

// Varuint reads an integer of 7 bits a byte.
func (r *Reader) Varuint(field string) uint64 {
	value, n := binary.Uvarint(r.data[r.at:])
	if n <= 0 || r.ShortVaruint && n > 8 {
		r.Fail(r.at, "the %s is cut short or too long", field)
	}
	if r.skip(field, uint64(max(n, 0))); r.Err != nil {
		return 0
	}
	return traced(r, field, n, value)
}

// Counted reads a u32 length and so many bytes.
func (r *Reader) Counted(field string) []byte { return r.Bytes(field, r.Uint("length", 4)) }

// Text is Counted for text.
func (r *Reader) Text(field string) string {
	b := r.skip(field, r.Uint("length", 4))
	return traced(r, field, len(b), string(b))
}

// CString reads text and its final zero.
func (r *Reader) CString(field string) string {
	n := bytes.IndexByte(r.data[r.at:], 0)
	if n < 0 {
		r.Fail(r.at, "the %s has no final zero", field)
	}
	if text := r.skip(field, uint64(n+1)); r.Err == nil {
		return traced(r, field, n+1, string(text[:n]))
	}
	return ""
}

// AppendCounted adds what Counted reads.
func AppendCounted(dst []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(text))), text...)
}
