package godotwire

import (
	"bytes"
	"unicode/utf8"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// reader gives zeros after its first error.
type reader struct {
	data  []byte
	at    int
	trace *trace.Trace
	err   error
}

func (r *reader) left() int { return len(r.data) - r.at }

func (r *reader) fail(offset int, field, cause string) {
	if r.err == nil {
		r.err = &Error{offset, field, cause}
	}
}

// skip is take without a trace.
func (r *reader) skip(field string, size uint64) []byte {
	if size > uint64(r.left()) {
		r.fail(r.at, field, "runs past the end")
	}
	if r.err != nil {
		return nil
	}
	start := r.at
	r.at += int(size)
	return r.data[start:r.at:r.at]
}

// traced records the bytes that were just skipped.
func traced[T any](r *reader, field string, size int, value T) T {
	if r.trace != nil && size > 0 {
		trace.Add(r.trace, field, 8*(r.at-size), 8*r.at, value)
	}
	return value
}

func (r *reader) take(field string, size uint64) []byte {
	b := r.skip(field, size)
	return traced(r, field, len(b), b)
}

func littleEndian(b []byte) (n uint32) {
	for i, part := range b {
		n |= uint32(part) << (8 * i)
	}
	return n
}

func (r *reader) number(field string, size uint64) uint32 {
	b := r.skip(field, size)
	return traced(r, field, len(b), littleEndian(b))
}

func (r *reader) peer(field string) int32 {
	b := r.skip(field, 4)
	return traced(r, field, len(b), int32(littleEndian(b)))
}

// command reads a packet's first byte, which in Godot 4 has flags above the command.
func (r *reader) command(godot3 bool) uint32 {
	if godot3 || r.trace == nil || r.left() == 0 {
		return r.number("command", 1)
	}
	first := r.skip("command", 1)[0]
	if first&commandMask == commandCall {
		trace.Add(r.trace, "no argument count", 0, 1, first&flagNoCount != 0)
		trace.Add(r.trace, "wide method id", 1, 2, first&flagWideMethod != 0)
		trace.Add(r.trace, "node width", 2, 4, first>>nodeWidthShift&3)
		trace.Add(r.trace, "unused", 4, 5, first>>3&1)
	} else {
		trace.Add(r.trace, "flags", 0, 5, first>>3)
	}
	trace.Add(r.trace, "command", 5, 8, first&commandMask)
	return uint32(first)
}

func (r *reader) rest(field string) []byte { return r.take(field, uint64(r.left())) }

func (r *reader) someRest(field string) []byte {
	if r.left() == 0 {
		r.fail(r.at, field, "is empty")
	}
	return r.rest(field)
}

func (r *reader) text(field string) string {
	size := bytes.IndexByte(r.data[r.at:], 0)
	switch {
	case size < 0:
		r.fail(r.at, field, "has no final zero")
	case size == 0:
		r.fail(r.at, field, "is empty")
	case !utf8.Valid(r.data[r.at : r.at+size]):
		r.fail(r.at, field, "is not UTF-8")
	}
	if r.err != nil {
		return ""
	}
	return traced(r, field, size+1, string(r.skip(field, uint64(size)+1)[:size]))
}

func (r *reader) finish() error {
	if r.left() > 0 {
		r.fail(r.at, "data", "follows the packet's end")
	}
	return r.err
}
