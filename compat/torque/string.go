package torque

import "strings"

const (
	maxString = 255
	// leastPrefix is the shortest shared start that a writer leaves out.
	leastPrefix = 3
)

// WriteString writes the first maxLen bytes of s, Huffman-coded if that is shorter. maxLen is at
// most 255, which is the originals' default. Bytes are not taken as text, so the cut may split a
// character. A zero byte is an error.
func (w *Writer) WriteString(s string, maxLen int) {
	if maxLen < 0 || maxLen > maxString {
		w.fail("a string's greatest length is %d, but must be from 0 to %d", maxLen, maxString)
		return
	}
	s = s[:min(len(s), maxLen)]
	if i := strings.IndexByte(s, 0); i >= 0 {
		w.fail("byte %d of the string is zero", i)
		return
	}
	if w.sharesPrefixes {
		shared := 0
		for shared < min(len(s), len(w.previous)) && s[shared] == w.previous[shared] {
			shared++
		}
		w.previous = s
		if w.WriteFlag(shared >= leastPrefix) {
			w.put(uint64(shared), 8)
			s = s[shared:]
		}
	}
	codes, coded := &huffman().codes, 0
	for i := range len(s) {
		coded += int(codes[s[i]].length)
	}
	compressed := w.WriteFlag(coded < 8*len(s))
	w.put(uint64(len(s)), 8)
	for i := range len(s) {
		if c := codes[s[i]]; compressed {
			w.put(uint64(c.bits), int(c.length))
		} else {
			w.put(uint64(s[i]), 8)
		}
	}
}

// ReadString reads what [Writer.WriteString] wrote: up to 255 bytes, which need not be UTF-8.
func (r *Reader) ReadString() string {
	var buffer [maxString]byte
	text, start := buffer[:0], r.offset
	if r.sharesPrefixes && r.ReadFlag() {
		shared := int(r.take(8))
		if shared > len(r.previous) {
			r.reject(start, "the string shares %d bytes with the one before, which has %d", shared, len(r.previous))
			return ""
		}
		text = append(text, r.previous[:shared]...)
	}
	compressed := r.ReadFlag()
	length := len(text) + int(r.take(8))
	if length > maxString {
		r.reject(start, "the string has %d bytes with its prefix, but may have at most %d", length, maxString)
	}
	for tree := huffman(); len(text) < length && r.err == nil; {
		at, next := r.offset, r.peek()
		b, bits := byte(next), 8
		if compressed {
			b, bits = tree.decode(next)
		}
		if r.take(bits); b == 0 {
			r.reject(at, "byte %d of the string is zero", len(text))
		}
		text = append(text, b)
	}
	if r.err != nil {
		return ""
	}
	s := string(text)
	if r.sharesPrefixes {
		r.previous = s
	}
	return s
}
