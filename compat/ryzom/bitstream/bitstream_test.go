package bitstream_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/vectors"
)

func TestEachTypeHasItsLayout(t *testing.T) {
	for _, c := range []struct{ kind, value, hex string }{
		{"bool", "1", "80"},
		{"u8", "200", "c8"},
		{"u16", "4660", "1234"},
		{"u32", "258", "00000102"},
		{"u64", "258", "0000010200000000"},
		{"s8", "-2", "fe"},
		{"s16", "-2", "fffe"},
		{"s32", "-2", "fffffffe"},
		{"s64", "-2", "fffffffeffffffff"},
		{"f32", "3f800000", "3f800000"},
		{"f64", "3ff0000000000000", "000000003ff00000"},
		{"version", "254", "fe"},
		{"version", "255", "ff000000ff"},
		{"blob", "abcd", "00000002abcd"},
		{"string", "é", "00000002c3a9"},
		{"ucstring", "a😀", "000000030061d83dde00"},
		{"mask", "110", "60"},
		{"mask", "1000000000000000000000000000000001", "0000000180"},
		{"bitset", "01000000000000000000000000000000", "00000000200000000100000002"},
		{"boolvec", "110", "00000003c0"},
	} {
		f := vectors.Field{Type: c.kind, Value: c.value}
		var w bitstream.Writer
		write(&w, f, f.Go(t))
		if got := hex.EncodeToString(w.Bytes()); got != c.hex {
			t.Errorf("%s %s is %s, want %s", c.kind, c.value, got, c.hex)
		}
		if got := read(bitstream.NewReader(w.Bytes()), f); !vectors.Same(got, f.Go(t)) {
			t.Errorf("%s %s came back as %v", c.kind, c.value, got)
		}
	}
}

// slowBits reads one bit at a time, as the protocol defines it.
func slowBits(data []byte, start, n int) (v uint64) {
	for i := start; i < start+n; i++ {
		v = v<<1 | uint64(data[i/8]>>(7-i%8)&1)
	}
	return v
}

func TestEveryWidthAtEveryOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var w bitstream.Writer
	for lead := range 17 {
		for n := range 65 {
			// A dirty buffer of any size must not show through.
			w.Reset(bytes.Repeat([]byte{0xff}, random.IntN(20)))
			v, tail := random.Uint64(), make([]byte, random.IntN(20))
			for i := range tail {
				tail[i] = byte(random.Uint32())
			}
			w.Bits(1<<lead-1, lead)
			w.Bits(v, n)
			w.Raw(tail)
			end := w.Len()
			w.Bits(1<<64-1, random.IntN(65))
			w.Truncate(end)

			data, want := w.Bytes(), v<<(64-n)>>(64-n)
			if end != lead+n+8*len(tail) || slowBits(data, lead, n) != want || slowBits(data, end, 8*len(data)-end) != 0 {
				t.Fatalf("%d bits of %x after %d gave %x", n, v, lead, data)
			}
			r := bitstream.NewReader(data)
			if r.Bits(lead) != 1<<lead-1 || r.Bits(n) != want || !bytes.Equal(r.Raw([]byte{7}, len(tail)), append([]byte{7}, tail...)) || r.Err() != nil {
				t.Fatalf("%d bits after %d were misread from %x", n, lead, data)
			}
		}
	}
}

func TestTheFirstFailureSticks(t *testing.T) {
	r := bitstream.NewReader([]byte{0xff, 0xff})
	r.Skip(3)
	if r.U16() != 0 || r.Bool() || r.Raw(nil, 1) != nil || r.Remaining() != 0 {
		t.Error("a failed reader gave a value")
	}
	r.Fail(0, errors.New("later"))
	if got := r.Err().Error(); got != "at bit 3: the data ends too soon" {
		t.Error(got)
	}
	if r.Reset([]byte{0x80}); !r.Bool() || r.Err() != nil {
		t.Error("Reset kept the failure")
	}
}

func TestACountThatTheDataCannotBackAllocatesNothing(t *testing.T) {
	data := []byte{0x7f, 0xff, 0xff, 0xff, 0x80, 1, 2, 3}
	for name, take := range map[string]func(*bitstream.Reader){
		"Blob":  func(r *bitstream.Reader) { r.Blob(nil) },
		"Str":   func(r *bitstream.Reader) { r.Str() },
		"UCStr": func(r *bitstream.Reader) { r.UCStr() },
		"Mask":  func(r *bitstream.Reader) { r.Mask(nil, 1<<30) },
		"Raw":   func(r *bitstream.Reader) { r.Raw(nil, -1) },
	} {
		var r bitstream.Reader
		allocs := testing.AllocsPerRun(10, func() {
			r.Reset(data)
			r.Bool()
			take(&r)
		})
		if allocs != 0 || !errors.Is(r.Err(), bitstream.ErrTruncated) || r.Offset() != 1 {
			t.Errorf("%s: %v allocations, %v", name, allocs, r.Err())
		}
	}
}

func TestABitsetMustAgreeWithItself(t *testing.T) {
	for _, text := range []string{"01000000200000000100000002", "00000000400000000100000002"} {
		data, _ := hex.DecodeString(text)
		if r := bitstream.NewReader(data); r.Bitset(nil) != nil || r.Err() == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

// Whatever is read from any bytes must be written back as the same bits.
func FuzzStream(f *testing.F) {
	f.Add([]byte{0, 5, 1, 2, 3, 70, 200}, []byte("\x80\x00\x00\x00\x02abcdefghijklmnopqrstuvwxyz"))
	f.Add([]byte{4}, []byte{0, 0, 0, 0, 32, 0, 0, 0, 1, 1, 2, 3, 4})
	f.Fuzz(func(t *testing.T, steps, data []byte) {
		var w bitstream.Writer
		r, good := bitstream.NewReader(data), 0
		for _, step := range steps {
			switch n := int(step / 8); step % 8 {
			case 0:
				w.Bool(r.Bool())
			case 1:
				w.Bits(r.Bits(2*n+2), 2*n+2)
			case 2:
				w.Raw(r.Raw(nil, n))
			case 3:
				w.Str(r.Str())
			case 4:
				short := *r
				if words := r.Bitset(nil); short.U8() == 0 {
					w.Bitset(words)
				} else {
					return // version 0 has a long form too
				}
			case 5:
				w.F64(r.F64())
			case 6:
				if words := r.Mask(nil, 3*n); r.Err() == nil {
					w.Mask(words, 3*n)
				}
			case 7:
				if ahead := *r; len(ahead.UCStr()) > 2*len(data) {
					t.Fatal("a ucstring outgrew its data")
				}
			}
			if r.Err() == nil {
				good = r.Offset()
			}
		}
		if r.Offset() < good || r.Offset()+r.Remaining() > 8*len(data) {
			t.Fatalf("the reader is at %d, after a value that ended at %d", r.Offset(), good)
		}
		w.Truncate(good)
		for i := range good {
			if slowBits(w.Bytes(), i, 1) != slowBits(data, i, 1) {
				t.Fatalf("bit %d differs: %x", i, w.Bytes())
			}
		}
	})
}

func BenchmarkPosition(b *testing.B) {
	var w bitstream.Writer
	var r bitstream.Reader
	b.ReportAllocs()
	for b.Loop() {
		w.Reset(w.Bytes())
		w.Bits(6, 6)
		for i := range uint32(5) {
			w.U32(i)
		}
		r.Reset(w.Bytes())
		r.Bits(6)
		for range 5 {
			r.U32()
		}
	}
}
