package variant

import (
	"fmt"
	"math"
)

// A compact Variant's first byte has its type in these bits, and a bool or an int's width in the rest.
const compactType = 0x3f

// AppendCompact is [Codec.Append] for an argument of an RPC, where Godot 4 shortens a bool or an int.
func (c Codec) AppendCompact(dst []byte, value any) ([]byte, error) {
	value, _, err := canonical(value)
	if err != nil {
		return dst, err
	}
	if c.Version == Godot3 {
		return c.Append(dst, value)
	}
	switch v := value.(type) {
	case bool:
		if v {
			return append(dst, 0x80|byte(TypeBool)), nil
		}
		return append(dst, byte(TypeBool)), nil
	case int64:
		width := 0
		for _, limit := range [...]int64{math.MaxInt8, math.MaxInt16, math.MaxInt32} {
			if v > limit || v < -limit-1 {
				width++
			}
		}
		dst = append(dst, byte(width<<6)|byte(TypeInt))
		for i := range 1 << width {
			dst = append(dst, byte(v>>(8*i)))
		}
		return dst, nil
	}
	return c.Append(dst, value)
}

// shortened reports whether data starts with a value that only an RPC writes so.
func (c Codec) shortened(data []byte) bool {
	return c.Version != Godot3 && len(data) > 0 && (Type(data[0]&compactType) == TypeBool || Type(data[0]&compactType) == TypeInt)
}

// DecodeCompact is [Codec.Decode] for an argument of an RPC.
func (c Codec) DecodeCompact(data []byte) (value any, n int, err error) {
	if !c.shortened(data) {
		return c.Decode(data)
	}
	if Type(data[0]&compactType) == TypeBool {
		return data[0]&0x80 != 0, 1, nil
	}
	size := 1 << (data[0] >> 6)
	if len(data) <= size {
		return nil, 0, &SyntaxError{1, fmt.Sprintf("%d bytes are needed, and %d bytes are left", size, len(data)-1)}
	}
	var bytes [8]byte
	copy(bytes[8-size:], data[1:])
	return int64(le.Uint64(bytes[:])) >> (64 - 8*size), 1 + size, nil
}
