package torquedesc

import (
	"math"
	"unicode/utf8"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/geom"
)

// A class says what later statements may do with a field.
type class uint8

const (
	plain   class = iota
	integer       // may be tested and counted by; a flag is 0 or 1
	scalar        // may be multiplied
	point         // may be the origin
)

// A parameter is a number in a type's brackets. Package torque checks the rest of its meaning.
type parameter struct {
	name        string
	whole       bool
	least, most float64
}

var (
	width      = parameter{"bits", true, 0, math.MaxInt32}
	count      = parameter{"count", true, 0, math.MaxInt32}
	comparand  = parameter{"value", true, math.MinInt32, math.MaxUint32}
	coordinate = fractional("coordinate")
)

func fractional(name string) parameter {
	return parameter{name, false, -math.MaxFloat32, math.MaxFloat32}
}

func bounds(least, most float64) []parameter {
	return []parameter{{"min", true, least, most}, {"max", true, least, most}}
}

type arguments []float64

func (a arguments) int(i int) int       { return int(a[i]) }
func (a arguments) float(i int) float32 { return float32(a[i]) }

type reader = *torque.Reader

// A valueType is one of the BitStream's calls.
type valueType struct {
	class      class
	parameters []parameter
	read       func(reader, arguments) any
}

// defaults are the originals' arguments, for a type that is given none.
var defaults = map[string]map[torque.Dialect]arguments{
	"compressed_point": {torque.Classic: {0.01}, torque.Torque3D: {0.001}},
	"quat":             {torque.Classic: {9}, torque.Torque3D: {9}, torque.OpenTNL: {9}},
}

var valueTypes = map[string]valueType{
	"flag":       {integer, nil, func(r reader, _ arguments) any { return r.ReadFlag() }},
	"int":        {integer, []parameter{width}, func(r reader, a arguments) any { return r.ReadInt(a.int(0)) }},
	"signed_int": {integer, []parameter{width}, func(r reader, a arguments) any { return r.ReadSignedInt(a.int(0)) }},
	"cussed_u32": {integer, nil, func(r reader, _ arguments) any { return r.ReadCussedU32() }},
	"ranged_u32": {integer, bounds(0, math.MaxUint32), func(r reader, a arguments) any {
		return r.ReadRangedU32(uint32(a[0]), uint32(a[1]))
	}},
	"ranged_s32": {integer, bounds(math.MinInt32, math.MaxInt32), func(r reader, a arguments) any {
		return r.ReadRangedS32(int32(a[0]), int32(a[1]))
	}},

	"u8":  {integer, nil, func(r reader, _ arguments) any { return r.ReadInt(8) }},
	"u16": {integer, nil, func(r reader, _ arguments) any { return r.ReadInt(16) }},
	"u32": {integer, nil, func(r reader, _ arguments) any { return r.ReadInt(32) }},
	"u64": {plain, nil, func(r reader, _ arguments) any { return r.ReadU64() }},
	"s8":  {integer, nil, func(r reader, _ arguments) any { return int32(int8(r.ReadInt(8))) }},
	"s16": {integer, nil, func(r reader, _ arguments) any { return int32(int16(r.ReadInt(16))) }},
	"s32": {integer, nil, func(r reader, _ arguments) any { return int32(r.ReadInt(32)) }},
	"s64": {plain, nil, func(r reader, _ arguments) any { return int64(r.ReadU64()) }},
	"f32": {scalar, nil, func(r reader, _ arguments) any { return r.ReadF32() }},
	"f64": {plain, nil, func(r reader, _ arguments) any { return math.Float64frombits(r.ReadU64()) }},

	"float":        {scalar, []parameter{width}, func(r reader, a arguments) any { return r.ReadFloat(a.int(0)) }},
	"signed_float": {scalar, []parameter{width}, func(r reader, a arguments) any { return r.ReadSignedFloat(a.int(0)) }},
	"ranged_f32": {scalar, []parameter{fractional("min"), fractional("max"), width}, func(r reader, a arguments) any {
		return r.ReadRangedF32(a.float(0), a.float(1), a.int(2))
	}},

	"point3": {point, nil, func(r reader, _ arguments) any { return axes(r.ReadPoint3()) }},
	"compressed_point": {point, []parameter{fractional("scale")}, func(r reader, a arguments) any {
		return axes(r.ReadCompressedPoint(a.float(0)))
	}},
	"normal": {plain, []parameter{width}, func(r reader, a arguments) any { return axes(r.ReadNormalVector(a.int(0))) }},
	"vector": {plain, []parameter{fractional("max_length"), {"length_bits", true, 0, math.MaxInt32}, width}, func(r reader, a arguments) any {
		return axes(r.ReadVector(a.float(0), a.int(1), a.int(2)))
	}},
	"quat": {plain, []parameter{width}, func(r reader, a arguments) any {
		q := r.ReadQuat(a.int(0))
		return []float32{q.X, q.Y, q.Z, q.W}
	}},
	"matrix": {plain, nil, func(r reader, _ arguments) any {
		m := r.ReadMatrix()
		return m[:]
	}},
	"affine_transform": {point, nil, func(r reader, _ arguments) any {
		position, q := r.ReadAffineTransform()
		return append(axes(position), q.X, q.Y, q.Z, q.W)
	}},

	"string": {plain, nil, func(r reader, _ arguments) any {
		s := r.ReadString()
		if !utf8.ValidString(s) {
			return []byte(s) // JSON would lose the bytes that are not text
		}
		return s
	}},
}

func axes(v geom.Vec3) []float32 { return []float32{v.X, v.Y, v.Z} }
