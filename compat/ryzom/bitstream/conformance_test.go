package bitstream_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/vectors"
)

func TestConformanceStream(t *testing.T) {
	vectors.Run(t, "stream", func(t *testing.T, c vectors.Case) {
		var v struct{ Fields []vectors.Field }
		c.Decode(t, &v)

		var w bitstream.Writer
		r := bitstream.NewReader(c.Hex)
		for _, f := range v.Fields {
			want := f.Go(t)
			write(&w, f, want)
			if f.Type == "bits" && f.N < 64 {
				want = want.(uint64) & (1<<f.N - 1)
			}
			if got := read(r, f); !vectors.Same(got, want) {
				t.Errorf("read %s as %v, want %v", f.Type, got, want)
			}
		}
		if !bytes.Equal(w.Bytes(), c.Hex) || w.Len() != c.Bits {
			t.Errorf("wrote %x (%d bits), want %x (%d)", w.Bytes(), w.Len(), c.Hex, c.Bits)
		}
		if r.Err() != nil || r.Offset() != c.Bits {
			t.Errorf("read %d bits of %d: %v", r.Offset(), c.Bits, r.Err())
		}

		for size := range (c.Bits + 7) / 8 {
			r.Reset(c.Hex[:size])
			for _, f := range v.Fields {
				read(r, f)
			}
			if !errors.Is(r.Err(), bitstream.ErrTruncated) {
				t.Fatalf("the first %d bytes gave %v", size, r.Err())
			}
		}
	})
}

func write(w *bitstream.Writer, f vectors.Field, v any) {
	switch f.Type {
	case "bool":
		w.Bool(v.(bool))
	case "bits":
		w.Bits(v.(uint64), f.N)
	case "u8":
		w.U8(v.(uint8))
	case "u16":
		w.U16(v.(uint16))
	case "u32":
		w.U32(v.(uint32))
	case "u64", "eid":
		w.U64(v.(uint64))
	case "s8":
		w.S8(v.(int8))
	case "s16":
		w.S16(v.(int16))
	case "s32":
		w.S32(v.(int32))
	case "s64":
		w.S64(v.(int64))
	case "f32":
		w.F32(v.(float32))
	case "f64":
		w.F64(v.(float64))
	case "version":
		w.Version(v.(uint32))
	case "raw":
		w.Raw(v.([]byte))
	case "blob":
		w.Blob(v.([]byte))
	case "string":
		w.Str(f.Value)
	case "ucstring":
		w.UCStr(f.Value)
	case "mask":
		w.Mask(flagWords(f.Value), len(f.Value))
	case "bitset":
		w.Bitset(flagWords(f.Value))
	case "boolvec":
		w.U32(uint32(len(f.Value)))
		for _, flag := range f.Value {
			w.Bool(flag == '1')
		}
	}
}

// read takes only the type from f, and the length of one that does not state its own.
func read(r *bitstream.Reader, f vectors.Field) any {
	switch f.Type {
	case "bool":
		return r.Bool()
	case "bits":
		return r.Bits(f.N)
	case "u8":
		return r.U8()
	case "u16":
		return r.U16()
	case "u32":
		return r.U32()
	case "u64", "eid":
		return r.U64()
	case "s8":
		return r.S8()
	case "s16":
		return r.S16()
	case "s32":
		return r.S32()
	case "s64":
		return r.S64()
	case "f32":
		return r.F32()
	case "f64":
		return r.F64()
	case "version":
		return r.Version()
	case "raw":
		return r.Raw(nil, len(f.Value)/2)
	case "blob":
		return r.Blob(nil)
	case "string":
		return r.Str()
	case "ucstring":
		return r.UCStr()
	case "mask":
		flags := flagText(r.Mask(nil, len(f.Value)))
		return flags[:min(len(flags), len(f.Value))]
	case "bitset":
		return flagText(r.Bitset(nil))
	case "boolvec":
		flags := make([]byte, r.Count(1))
		for i := range flags {
			flags[i] = '0' + byte(r.Bits(1))
		}
		return string(flags)
	}
	return nil
}

func flagWords(flags string) []uint32 {
	words := make([]uint32, (len(flags)+31)/32)
	for i, flag := range flags {
		words[i/32] |= uint32(flag-'0') << (i % 32)
	}
	return words
}

func flagText(words []uint32) string {
	flags := make([]byte, 32*len(words))
	for i := range flags {
		flags[i] = '0' + byte(words[i/32]>>(i%32)&1)
	}
	return string(flags)
}
