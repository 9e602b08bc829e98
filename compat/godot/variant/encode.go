package variant

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/geom"
)

// quietNaN is the one that Godot writes.
const quietNaN = 0x7ff8000000000000

// Append adds a value's encoding to dst. After an error it returns dst as it was.
func (c Codec) Append(dst []byte, value any) ([]byte, error) {
	e := encoder{Codec: c, out: dst}
	if e.value(value, 0); e.err != nil {
		return dst, e.err
	}
	return e.out, nil
}

type encoder struct {
	Codec
	out []byte
	err error
}

func (e *encoder) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

func (e *encoder) u32(v uint32)  { e.out = le.AppendUint32(e.out, v) }
func (e *encoder) u64(v uint64)  { e.out = le.AppendUint64(e.out, v) }
func (e *encoder) f32(v float32) { e.u32(math.Float32bits(v)) }
func (e *encoder) count(n int)   { e.u32(uint32(n)) }
func (e *encoder) pad(n int)     { e.out = append(e.out, make([]byte, -n&3)...) }

func (e *encoder) text(s string) {
	e.count(len(s))
	e.out = append(e.out, s...)
	e.pad(len(s))
}

func (e *encoder) header(t Type, flags uint32) {
	id := int(t)
	if e.Version == Godot3 {
		if id = slices.Index(godot3Types, t); id < 0 {
			e.fail("there is no %v in Godot 3", t)
		}
	}
	e.u32(uint32(id) | flags)
}

// value writes any Go value, and returns the type that it went as.
func (e *encoder) value(value any, depth int) Type {
	value, t, err := canonical(value)
	if err != nil {
		e.fail("%w", err)
	}
	if (t == TypeArray || t == TypeDictionary) && depth >= e.maxDepth() {
		e.fail("the value nests deeper than the limit of %d, or contains itself", e.maxDepth())
	}
	if e.err != nil {
		return t
	}
	if t == TypeStringName && e.Version == Godot3 {
		t = TypeString
	}
	switch v := value.(type) {
	case int64:
		if v == int64(int32(v)) {
			e.header(t, 0)
			e.u32(uint32(v))
		} else {
			e.header(t, wide)
			e.u64(uint64(v))
		}
	case float64:
		e.float(v)
	case ObjectID:
		e.header(t, wide)
		e.u64(uint64(v))
	case []any:
		e.array(TypedArray{Values: v}, depth+1)
	case TypedArray:
		e.array(v, depth+1)
	case Dictionary:
		e.dictionary(TypedDictionary{Pairs: v}, depth+1)
	case TypedDictionary:
		e.dictionary(v, depth+1)
	default:
		e.header(t, 0)
		e.body(t, value)
	}
	return t
}

func (e *encoder) float(v float64) {
	if float64(float32(v)) == v {
		e.header(TypeFloat, 0)
		e.f32(float32(v))
		return
	}
	if e.header(TypeFloat, wide); math.IsNaN(v) {
		e.u64(quietNaN)
	} else {
		e.u64(math.Float64bits(v))
	}
}

func (e *encoder) body(t Type, value any) {
	switch v := value.(type) {
	case nil, Callable:
	case bool:
		if e.u32(0); v {
			e.out[len(e.out)-4] = 1
		}
	case geom.Vec2:
		e.f32(v.X)
		e.f32(v.Y)
	case geom.Vec3:
		e.f32(v.X)
		e.f32(v.Y)
		e.f32(v.Z)
	case string:
		e.text(v)
	case StringName:
		e.text(string(v))
	case NodePath:
		e.nodePath(string(v))
	case RID:
		if e.Version != Godot3 {
			e.u64(uint64(v))
		}
	case Signal:
		e.text(v.Name)
		e.u64(uint64(v.Object))
	case []byte:
		e.count(len(v))
		e.out = append(e.out, v...)
		e.pad(len(v))
	case []string:
		e.count(len(v))
		for _, s := range v {
			e.text(s + "\x00")
		}
	default:
		if t > TypeArray {
			e.count(reflect.ValueOf(v).Len())
		}
		e.out, e.err = appendNumbers(e.out, swapRows(v), e.err)
	}
}

func appendNumbers(dst []byte, numbers any, earlier error) ([]byte, error) {
	out, err := binary.Append(dst, le, numbers)
	return out, cmp.Or(earlier, err)
}

func (e *encoder) nodePath(path string) {
	nodes, properties, _ := strings.Cut(path, ":")
	names := strings.FieldsFunc(nodes, func(r rune) bool { return r == '/' })
	subnames := strings.FieldsFunc(properties, func(r rune) bool { return r == ':' })
	e.u32(uint32(len(names)) | topBit)
	e.count(len(subnames))
	if strings.HasPrefix(path, "/") {
		e.u32(1)
	} else {
		e.u32(0)
	}
	for _, name := range append(names, subnames...) {
		e.text(name)
	}
}

func (e *encoder) kind(of Element) uint32 {
	switch {
	case int(of.Type) >= len(types) || of.Class != "" && of.Type != TypeObject:
		e.fail("a container cannot hold %v of class %q", of.Type, of.Class)
	case e.Version == Godot3 || of.Type == TypeNil:
	case of.Class != "":
		return byClass
	default:
		return byType
	}
	return untyped
}

func (e *encoder) element(of Element) {
	switch e.kind(of) {
	case byType:
		e.u32(uint32(of.Type))
	case byClass:
		e.text(of.Class)
	}
}

func (e *encoder) member(of Element, value any, depth int) {
	if t := e.value(value, depth); e.Version != Godot3 && !of.holds(t) {
		e.fail("a container of %v holds a value of type %v", of.Type, t)
	}
}

func (e *encoder) array(a TypedArray, depth int) {
	e.header(TypeArray, e.kind(a.Of)<<firstElement)
	e.element(a.Of)
	e.count(len(a.Values))
	for i := 0; i < len(a.Values) && e.err == nil; i++ {
		e.member(a.Of, a.Values[i], depth)
	}
}

func (e *encoder) dictionary(d TypedDictionary, depth int) {
	e.header(TypeDictionary, e.kind(d.Keys)<<firstElement|e.kind(d.Values)<<secondElement)
	e.element(d.Keys)
	e.element(d.Values)
	e.count(len(d.Pairs))
	for i := 0; i < len(d.Pairs) && e.err == nil; i++ {
		e.member(d.Keys, d.Pairs[i].Key, depth)
		e.member(d.Values, d.Pairs[i].Value, depth)
	}
}
