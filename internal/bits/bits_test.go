package bits

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

// writeAny writes one random item, and returns a function that reads it back.
func writeAny(w *Writer, random *rand.Rand) (matches func(*Reader) bool) {
	v := random.Uint64() >> random.IntN(64)
	data := make([]byte, random.IntN(100))
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	switch random.IntN(6) {
	case 0:
		w.Bool(v&1 != 0)
		return func(r *Reader) bool { return r.Bool() == (v&1 != 0) }
	case 1:
		w.Uint64(v)
		return func(r *Reader) bool { return r.Uint64() == v }
	case 2:
		w.Count(uint32(v))
		return func(r *Reader) bool { return r.Count(math.MaxUint32) == uint32(v) }
	case 3:
		w.Text(string(data))
		return func(r *Reader) bool { return r.Text(len(data)) == string(data) }
	case 4:
		n := random.IntN(8*len(data) + 1)
		w.Bits(data, n)
		return func(r *Reader) bool {
			return bytes.Equal(r.Bytes(nil, n/8), data[:n/8]) && (n%8 == 0 || byte(r.Read(uint(n%8))) == data[n/8]&(1<<(n%8)-1))
		}
	}
	width := uint(random.IntN(MaxWidth + 1))
	v = random.Uint64() & (1<<width - 1)
	w.Write(v, width)
	return func(r *Reader) bool { return r.Read(width) == v }
}

func TestRoundTripsThroughTruncateAndReset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var w Writer
	for round := range 500 {
		w.Reset()
		var items []func(*Reader) bool
		for range random.IntN(30) {
			before := w.Len()
			if item := writeAny(&w, random); random.IntN(4) > 0 {
				items = append(items, item)
			} else {
				w.Truncate(before)
			}
		}
		r := NewReader(w.Bytes())
		for i, matches := range items {
			if !matches(&r) || r.Failed() {
				t.Fatalf("round %d: item %d differs", round, i)
			}
		}
		if r.Left() != -w.Len()&7 || r.Peek() != 0 {
			t.Fatalf("round %d: %d bits of padding, %#x", round, r.Left(), r.Peek())
		}
	}
}

func TestTruncatedInputFails(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for range 500 {
		var w Writer
		read := writeAny(&w, random)
		for n := range w.Bytes() {
			r := NewReader(w.Bytes()[:n])
			if read(&r); !r.Failed() || r.Left() >= 0 {
				t.Fatalf("%d of %d bytes read well", n, len(w.Bytes()))
			}
			if r.Uint64() != 0 || r.Count(9) != 0 || r.Text(9) != "" || r.CutTail(0) != nil || !r.Failed() {
				t.Fatal("a failed reader yielded something")
			}
		}
	}
}

func TestLayoutIsLeastSignificantFirst(t *testing.T) {
	var w Writer
	w.Write(0b101, 3)
	w.Count(4) // two zeros, a one, and 01
	w.Write(0x1234, 16)
	if want := []byte{0b01_100_101, 0x34, 0x12}; !bytes.Equal(w.Bytes(), want) {
		t.Errorf("got %x, want %x", w.Bytes(), want)
	}
}

func TestCountsAgreeAtEveryWidth(t *testing.T) {
	for k := 1; k <= 32; k++ {
		for _, v := range []uint32{uint32(uint64(1)<<k - 2), uint32(uint64(1)<<k - 1)} {
			var w Writer
			w.Count(v)
			exact, tight := NewReader(w.Bytes()), NewReader(w.Bytes())
			if w.Len() != CountWidth(v) || exact.Count(v) != v || v > 0 && (tight.Count(v-1) != 0 || !tight.Failed()) {
				t.Errorf("%d: wrong width, value or limit", v)
			}
			r := NewReader(w.Bytes())
			if code, width := Golomb(uint64(v)); v < 1<<28-1 && (int(width) != w.Len() || r.Read(width) != code) {
				t.Errorf("%d: Golomb differs from Count", v)
			}
		}
	}
}

func TestOverlongCountsFail(t *testing.T) {
	for _, data := range [][]byte{make([]byte, 16), {0, 0, 0, 0, 2, 0, 0, 0, 0}, {0, 0, 0, 0, 3, 0, 0, 0, 0}} {
		if r := NewReader(data); r.Count(math.MaxUint32) != 0 || !r.Failed() {
			t.Errorf("%x was read", data)
		}
	}
}

func TestCutTailLeavesWhatWasRead(t *testing.T) {
	r := NewReader([]byte{1, 2, 3, 4})
	r.Skip(9)
	if tail := r.CutTail(2); !bytes.Equal(tail, []byte{3, 4}) || r.Left() != 7 || r.Peek() != 1 {
		t.Errorf("tail %v, and %d bits left", tail, r.Left())
	}
	if r.CutTail(1) != nil || !r.Failed() {
		t.Error("the tail overlapped what was read")
	}
}
