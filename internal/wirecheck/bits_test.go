package wirecheck

import (
	"fmt"
	"math/bits"
)

// expect ends the test when the server breaks a promise of the documents.
func expect(ok bool, format string, args ...any) {
	if !ok {
		panic(fmt.Sprintf(format, args...))
	}
}

func must[T any](value T, err error) T {
	expect(err == nil, "%v", err)
	return value
}

func signed(x, n int) int { return x << (64 - n) >> (64 - n) }

func unfold(z int) int { return z>>1 ^ -(z & 1) }

type id struct{ index, generation int }

// A stream is read from its start, or written at its end.
type stream struct {
	data []byte
	at   int
}

func (s *stream) u(n int) (x int) {
	expect(s.at+n <= 8*len(s.data), "read past the end of % x", s.data)
	for i := range n {
		x |= int(s.data[s.at/8]>>(s.at%8)&1) << i
		s.at++
	}
	return x
}

func (s *stream) bit() bool { return s.u(1) == 1 }

func (s *stream) zeros(limit int) (k int) {
	for k < limit && !s.bit() {
		k++
	}
	return k
}

func (s *stream) count() int {
	k := s.zeros(33)
	return 1<<k - 1 + s.u(k)
}

func (s *stream) text() string {
	var text []byte
	for range s.count() {
		text = append(text, byte(s.u(8)))
	}
	return string(text)
}

func (s *stream) id() id {
	w := s.u(5)
	if w == 24 {
		return id{s.u(w), s.u(24)}
	}
	return id{s.u(w), s.count() + 1}
}

func (s *stream) target() (e id) {
	if s.bit() {
		e = s.id()
	}
	return e
}

func (s *stream) end() {
	expect(s.u(-s.at&7) == 0 && s.at == 8*len(s.data), "% x does not end in a pad", s.data)
}

func (s *stream) put(x, n int) *stream {
	for i := range n {
		if s.at%8 == 0 {
			s.data = append(s.data, 0)
		}
		s.data[s.at/8] |= byte(x>>i&1) << (s.at % 8)
		s.at++
	}
	return s
}

func (s *stream) putBit(set bool) { s.put(map[bool]int{true: 1}[set], 1) }

func (s *stream) putCount(x int) *stream {
	k := bits.Len(uint(x+1)) - 1
	return s.put(0, k).put(1, 1).put(x+1, k)
}

func (s *stream) putText(text string) {
	s.putCount(len(text))
	for _, b := range []byte(text) {
		s.put(int(b), 8)
	}
}

func (s *stream) putID(e id) *stream {
	w := bits.Len(uint(e.index))
	if s.put(w, 5).put(e.index, w); w == 24 {
		return s.put(e.generation, 24)
	}
	return s.putCount(e.generation - 1)
}

func (s *stream) putTarget(e id) *stream {
	if e == (id{}) {
		return s.put(0, 1)
	}
	return s.put(1, 1).putID(e)
}
