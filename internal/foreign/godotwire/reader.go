package godotwire

import (
	"bytes"
	"unicode/utf8"
)

// reader gives zeros after its first error.
type reader struct {
	data  []byte
	at    int
	trace func(Field)
	err   error
}

func (r *reader) left() int { return len(r.data) - r.at }

func (r *reader) fail(offset int, field, cause string) {
	if r.err == nil {
		r.err = &Error{offset, field, cause}
	}
}

func (r *reader) take(field string, size uint64) []byte {
	if size > uint64(r.left()) {
		r.fail(r.at, field, "runs past the end")
	}
	if r.err != nil {
		return nil
	}
	start := r.at
	r.at += int(size)
	if r.trace != nil && size > 0 {
		r.trace(Field{field, start, int(size)})
	}
	return r.data[start:r.at:r.at]
}

func (r *reader) number(field string, size uint64) (n uint32) {
	for i, b := range r.take(field, size) {
		n |= uint32(b) << (8 * i)
	}
	return n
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
	return string(r.take(field, uint64(size)+1)[:size])
}

func (r *reader) finish() error {
	if r.left() > 0 {
		r.fail(r.at, "data", "follows the packet's end")
	}
	return r.err
}
