// Package schema describes a game's data, and converts it between Go values
// and the wire form: small unsigned words for what has a fixed size, and byte
// strings, called blobs, for what has not.
//
// Reflection reads each struct once, in Compile. After that a fixed-size field
// is reached by its offset; only slices, maps and codecs go through reflect.
package schema

import (
	"fmt"
	"math/bits"
	"reflect"
)

// Kind says how a value is sent. The numbers are those of the wire.
type Kind uint8

// The kinds of type.
const (
	Bool Kind = iota
	Int
	Uint
	Quantized
	Float32
	Float64
	Angle
	Unit2
	Unit3
	Quat
	Ref
	Const
	String
	Bytes
	Codec
	Array
	Slice
	Map
	Struct
	Vec2
	Vec3
	Color
	kinds
)

var kindNames = [kinds]string{
	"bool", "int", "uint", "quantised float", "exact float32", "exact float64", "angle", "2D unit vector",
	"3D unit vector", "quaternion", "entity", "constant", "string", "bytes", "codec", "array", "slice", "map",
	"struct", "2D vector", "3D vector", "colour",
}

// Delta says what a number is expected to be, given its earlier values.
type Delta uint8

// The predictions.
const (
	DeltaNone   Delta = iota // the same, or else anything
	DeltaLast                // near its last value
	DeltaLinear              // near the line through its last two
	deltas
)

var deltaNames = [deltas]string{"none", "last", "linear"}

// Audience says who is sent a field.
type Audience uint8

// The audiences.
const (
	Everyone Audience = iota
	Owner
	Team   // the owner, and the entity's team
	Others // all who are not in Team
	Audiences
)

var audienceNames = [Audiences]string{"all", "owner", "team", "others"}

// String returns the audience as a tag names it.
func (a Audience) String() string { return audienceNames[a] }

// Role marks a field that the engine itself reads.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	Position
	Rotation
	roles
)

const (
	// RefBits is the width of an entity's index, and of its generation.
	RefBits = 24
	// ConstBits is the width of a constant's id.
	ConstBits = 16
	// MaxSize bounds the bytes that a type can take in its wire form.
	MaxSize = 1 << 20
	// MaxValues bounds the values in a type, with its arrays unrolled.
	MaxValues = 1 << 14
	// MaxDepth bounds how types nest.
	MaxDepth = 16
	// MaxName bounds the bytes in a name.
	MaxName = 128
)

// Type describes a value. Only the fields that its kind uses are set.
type Type struct {
	Kind   Kind
	Delta  Delta
	Bits   uint8   // Angle, Unit2, Unit3, Quat: for each word
	Min    uint64  // Int (in two's complement), Uint
	Span   uint64  // Int, Uint: the maximum less Min; Quantized: the steps
	Lo, Hi float64 // Quantized
	Len    int     // Array: the length; others: the most items or bytes
	Name   string  // Codec, Const: the Go type's name
	Key    *Type
	Elem   *Type
	Fields []Field // Struct, Vec2, Vec3, Color

	goType reflect.Type // nil in a schema that came over the wire
}

// Field is a member of a struct.
type Field struct {
	Name string
	Type *Type
	Direction
	Role Role
	// Smooth fields are blended between ticks, and Press fields last for one.
	Smooth, Press bool

	offset uintptr
}

// GoType is nil in a schema that came over the wire.
func (t *Type) GoType() reflect.Type { return t.goType }

// Offset is where the field is in its Go struct.
func (f *Field) Offset() uintptr { return f.offset }

func (t *Type) isBlob() bool { return t.Kind >= String && t.Kind <= Map && t.Kind != Array }

// String describes the type itself, without what it contains.
func (t *Type) String() string {
	if t.Kind > Quat {
		return t.limits()
	}
	return t.limits() + ", delta=" + deltaNames[t.Delta]
}

// limits describes the values that the type holds.
func (t *Type) limits() string {
	name := kindNames[t.Kind]
	switch t.Kind {
	case Int:
		name += fmt.Sprintf(" %d..%d", int64(t.Min), int64(t.Min+t.Span))
	case Uint:
		name += fmt.Sprintf(" %d..%d", t.Min, t.Min+t.Span)
	case Quantized:
		name += fmt.Sprintf(" %v..%v in %d steps", t.Lo, t.Hi, t.Span)
	case Angle, Unit2, Unit3, Quat:
		name += fmt.Sprintf(" of %d bits", t.Bits)
	case Const:
		return fmt.Sprintf("%s %q", name, t.Name)
	case Codec:
		return fmt.Sprintf("%s %q of at most %d bytes", name, t.Name, t.Len)
	case String, Bytes, Slice, Map:
		return fmt.Sprintf("%s of at most %d", name, t.Len)
	case Array:
		return fmt.Sprintf("%s of %d", name, t.Len)
	}
	return name
}

// Word describes one unsigned number of the wire form.
type Word struct {
	Bits uint8
	// Escape is the length of prefix from which a value is sent whole rather
	// than as a difference.
	Escape uint8
	// Unused is 32 less Bits.
	Unused uint8
	// Drifts is all ones if the word is extrapolated, and otherwise zero.
	Drifts int8
}

// words returns the words of a fixed-size value that contains no other.
func (t *Type) words() []Word {
	word := func(width int, delta Delta) Word {
		w := Word{Bits: uint8(max(width, 1))}
		if w.Unused = 32 - w.Bits; delta == DeltaLinear {
			w.Drifts = -1
		}
		if w.Escape = min(w.Bits/2, 10); delta == DeltaNone {
			w.Escape = min(w.Escape, 1)
		}
		return w
	}
	each := word(int(t.Bits), t.Delta)
	switch t.Kind {
	case Bool:
		return []Word{word(1, DeltaNone)}
	case Int, Uint, Quantized:
		width := bits.Len64(t.Span)
		if width > 32 {
			return []Word{word(32, t.Delta), word(width-32, min(t.Delta, DeltaLast))}
		}
		return []Word{word(width, t.Delta)}
	case Float32:
		return []Word{word(32, t.Delta)}
	case Float64:
		return []Word{word(32, DeltaNone), word(32, t.Delta)}
	case Unit3:
		return []Word{each, each}
	case Quat:
		return []Word{word(2, DeltaNone), each, each, each}
	case Ref:
		return []Word{word(RefBits, DeltaNone), word(RefBits, DeltaNone)}
	case Const:
		return []Word{word(ConstBits, DeltaNone)}
	default:
		return []Word{each}
	}
}

// measure returns the most bits that a value takes and how many values it
// unrolls to, each cut off just above its limit.
func (t *Type) measure() (size, values int64) {
	const lengthBits = 41
	values = 1
	add := func(inner *Type, times, unrolled int64) {
		s, v := inner.measure()
		size, values = size+s*times, values+v*unrolled
	}
	n := int64(t.Len)
	switch t.Kind {
	case String, Bytes, Codec:
		size = lengthBits + 8*n
	case Array:
		add(t.Elem, n, n)
	case Slice, Map:
		size = lengthBits + 8 + n
		if add(t.Elem, n, 1); t.Key != nil {
			add(t.Key, n, 1)
		}
	case Struct, Vec2, Vec3, Color:
		for _, f := range t.Fields {
			add(f.Type, 1, 1)
		}
	default:
		for _, w := range t.words() {
			size += int64(w.Bits)
		}
	}
	return min(size, 8*MaxSize+1), min(values, MaxValues+1)
}

func (t *Type) checkSize() error {
	switch size, values := t.measure(); {
	case size > 8*MaxSize:
		return fmt.Errorf("it can take more than %d bytes; lower the max, elem.max or key.max of its strings and collections", MaxSize)
	case values > MaxValues:
		return fmt.Errorf("it holds more than %d values; use slices for its large arrays", MaxValues)
	}
	return nil
}
