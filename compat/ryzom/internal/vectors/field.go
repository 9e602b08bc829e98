package vectors

import (
	"encoding/hex"
	"math"
	"strconv"
	"testing"
)

// A Field is one value of a stream or a message.
type Field struct {
	Type, Value string
	N           int // the width of the type "bits"
}

// Go returns the field's value in the Go type that reads it. Flags stay a string of 0 and 1,
// "bits" is a uint64, and a float keeps its pattern.
func (f Field) Go(t testing.TB) any {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatalf("%+v: %v", f, err)
		}
	}
	unsigned := func(base, bits int) uint64 {
		v, err := strconv.ParseUint(f.Value, base, bits)
		check(err)
		return v
	}
	signed := func(bits int) int64 {
		v, err := strconv.ParseInt(f.Value, 10, bits)
		check(err)
		return v
	}
	switch f.Type {
	case "bool":
		return unsigned(10, 1) == 1
	case "u8":
		return uint8(unsigned(10, 8))
	case "u16":
		return uint16(unsigned(10, 16))
	case "u32", "version":
		return uint32(unsigned(10, 32))
	case "u64", "eid", "bits":
		return unsigned(10, 64)
	case "s8":
		return int8(signed(8))
	case "s16":
		return int16(signed(16))
	case "s32":
		return int32(signed(32))
	case "s64":
		return signed(64)
	case "f32":
		return math.Float32frombits(uint32(unsigned(16, 32)))
	case "f64":
		return math.Float64frombits(unsigned(16, 64))
	case "raw", "blob":
		data, err := hex.DecodeString(f.Value)
		check(err)
		return data
	case "string", "ucstring", "mask", "bitset", "boolvec":
		return f.Value
	}
	t.Fatalf("unknown type of field %q", f.Type)
	return nil
}

// Same reports whether two values have one type and one content. Floats compare by their patterns.
func Same(a, b any) bool {
	switch a := a.(type) {
	case float32:
		b, ok := b.(float32)
		return ok && math.Float32bits(a) == math.Float32bits(b)
	case float64:
		b, ok := b.(float64)
		return ok && math.Float64bits(a) == math.Float64bits(b)
	case []byte:
		b, ok := b.([]byte)
		return ok && string(a) == string(b)
	}
	return a == b
}
