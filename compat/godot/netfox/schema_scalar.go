package netfox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/x448/float16"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// number is a codec for floats that needs no interface.
type number struct {
	put func(dst []byte, v float64) []byte
	get func(r *foxwire.Reader) float64
}

var scalars = func() map[string]codec {
	all := map[string]codec{
		"": variantCodec, "variant": variantCodec,
		"bool8": typed(func(dst []byte, v bool) ([]byte, error) {
			if v {
				return append(dst, 1), nil
			}
			return append(dst, 0), nil
		}, func(r *foxwire.Reader) bool { return r.Uint("bool", 1) != 0 }),
		"string": typed(func(dst []byte, v string) ([]byte, error) { return foxwire.AppendCounted(dst, v), nil },
			func(r *foxwire.Reader) string { return r.Text("string") }),
		"c_string": typed(func(dst []byte, v string) ([]byte, error) {
			if strings.Contains(v, "\x00") {
				return nil, errors.New("the text holds a zero byte")
			}
			return append(append(dst, v...), 0), nil
		}, func(r *foxwire.Reader) string { return r.CString("string") }),
		"varuint": integer(binary.AppendUvarint, func(r *foxwire.Reader) int64 { return int64(r.Varuint("varuint")) }),
		"float16": fixed(2, func(v float64) uint64 { return uint64(float16.Fromfloat32(float32(v)).Bits()) },
			func(q uint64) float64 { return float64(float16.Frombits(uint16(q)).Float32()) }),
		"float32": fixed(4, func(v float64) uint64 { return uint64(math.Float32bits(float32(v))) },
			func(q uint64) float64 { return float64(math.Float32frombits(uint32(q))) }),
		"float64": fixed(8, math.Float64bits, math.Float64frombits),
	}
	for _, size := range []int{1, 2, 4, 8} {
		bits, unused := 8*size, 64-8*size
		put := func(dst []byte, v uint64) []byte { return appendUint(dst, v, size) }
		all[fmt.Sprint("uint", bits)] = integer(put, func(r *foxwire.Reader) int64 { return int64(r.Uint("integer", size)) })
		all[fmt.Sprint("int", bits)] = integer(put, func(r *foxwire.Reader) int64 { return int64(r.Uint("integer", size)) << unused >> unused })
		if size < 8 {
			all[fmt.Sprint("ufrac", bits)] = fraction(size, func(v float64) float64 { return v }, func(f float64) float64 { return f })
			all[fmt.Sprint("sfrac", bits)] = fraction(size, func(v float64) float64 { return (v + 1) / 2 }, func(f float64) float64 { return 2*f - 1 })
			all[fmt.Sprint("degrees", bits)] = angle(size, 360)
			all[fmt.Sprint("radians", bits)] = angle(size, 2*math.Pi)
		}
	}
	return all
}()

var variantCodec = codec{
	put: func(dst []byte, value any) ([]byte, error) {
		out, err := variant.Codec{}.Append(append(dst, 0, 0, 0, 0), value)
		binary.LittleEndian.PutUint32(out[len(dst):], uint32(len(out)-len(dst)-4))
		return out, err
	},
	get: func(r *foxwire.Reader) any {
		data := r.Counted("Variant")
		value, _, err := variant.Codec{}.Decode(data)
		if bad, ok := errors.AsType[*variant.SyntaxError](err); ok {
			r.Fail(r.Offset()-len(data)+bad.Offset, "%s", bad.Reason)
		}
		return value
	},
}

func typed[T any](put func(dst []byte, v T) ([]byte, error), get func(r *foxwire.Reader) T) codec {
	return codec{
		put: func(dst []byte, value any) ([]byte, error) {
			if v, ok := value.(T); ok {
				return put(dst, v)
			}
			var converted T
			if err := variant.Convert(value, &converted); err != nil {
				return nil, err
			}
			return put(dst, converted)
		},
		get: func(r *foxwire.Reader) any { return get(r) },
	}
}

func appendUint(dst []byte, v uint64, size int) []byte {
	for i := range size {
		dst = append(dst, byte(v>>(8*i)))
	}
	return dst
}

func truncate(v float64) uint64 { return uint64(int64(v)) }

func integer(put func(dst []byte, v uint64) []byte, get func(r *foxwire.Reader) int64) codec {
	return codec{
		put: func(dst []byte, value any) ([]byte, error) {
			switch v := reflect.ValueOf(value); {
			case v.CanInt():
				return put(dst, uint64(v.Int())), nil
			case v.CanUint():
				return put(dst, v.Uint()), nil
			case v.CanFloat():
				return put(dst, truncate(v.Float())), nil
			}
			return nil, fmt.Errorf("got %T, want a number", value)
		},
		get: func(r *foxwire.Reader) any { return get(r) },
		number: &number{
			func(dst []byte, v float64) []byte { return put(dst, truncate(v)) },
			func(r *foxwire.Reader) float64 { return float64(get(r)) },
		},
		integer: true,
	}
}

func fixed(size int, pack func(float64) uint64, unpack func(uint64) float64) codec {
	n := &number{
		func(dst []byte, v float64) []byte { return appendUint(dst, pack(v), size) },
		func(r *foxwire.Reader) float64 { return unpack(r.Uint("number", size)) },
	}
	c := typed(func(dst []byte, v float64) ([]byte, error) { return n.put(dst, v), nil }, n.get)
	c.number = n
	return c
}

// fraction spreads what toUnit puts in 0 to 1 over an unsigned integer.
func fraction(size int, toUnit, fromUnit func(float64) float64) codec {
	most := float64(uint64(1)<<(8*size) - 1)
	return fixed(size, func(v float64) uint64 { return truncate(toUnit(v) * most) }, func(q uint64) float64 { return fromUnit(float64(q) / most) })
}

func angle(size int, turn float64) codec {
	return fraction(size, func(v float64) float64 {
		if v = math.Mod(v, turn); v < 0 {
			v += turn
		}
		return v / turn
	}, func(f float64) float64 { return f * turn })
}
