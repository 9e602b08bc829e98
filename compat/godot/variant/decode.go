package variant

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

var le = binary.LittleEndian

// Decode reads the value that data starts with, and says how many bytes it took. The value shares none of them.
// An error is a *[SyntaxError].
func (c Codec) Decode(data []byte) (value any, n int, err error) {
	d := decoder{Codec: c, data: data[:min(len(data), c.maxSize())], cut: len(data) > c.maxSize()}
	d.unclaimed = len(d.data) / 4
	if value = d.value(0); d.err != nil {
		return nil, 0, d.err
	}
	return value, d.at, nil
}

// decoder keeps its first error, and reads zeros after it.
type decoder struct {
	Codec
	data []byte
	at   int
	cut  bool // by MaxSize
	// unclaimed is how many more values could fit. Without it, each of many nested arrays could claim all of the input.
	unclaimed int
	err       error
	trace     *trace.Trace
}

func (d *decoder) fail(at int, format string, args ...any) {
	if d.err == nil {
		d.err = &SyntaxError{at, fmt.Sprintf(format, args...)}
	}
}

func (d *decoder) short(at int, what string) {
	if d.cut {
		d.fail(at, "the value is over the limit of %d bytes", len(d.data))
	}
	d.fail(at, "%s, and %d bytes are left", what, len(d.data)-d.at)
}

func (d *decoder) take(n int) []byte {
	if n > len(d.data)-d.at {
		d.short(d.at, fmt.Sprintf("%d bytes are needed", n))
	}
	if d.err != nil {
		return nil
	}
	d.at += n
	return d.data[d.at-n : d.at]
}

func (d *decoder) u32() uint32 {
	if b := d.take(4); b != nil {
		return le.Uint32(b)
	}
	return 0
}

func (d *decoder) u64() uint64 { return uint64(d.u32()) | uint64(d.u32())<<32 }

func (d *decoder) real(isWide bool) float32 {
	if isWide {
		return float32(math.Float64frombits(d.u64()))
	}
	return math.Float32frombits(d.u32())
}

// fitting returns a count that was just read, if so many items of a size can follow.
func (d *decoder) fitting(count uint32, size int) int {
	if uint64(count)*uint64(size) > uint64(len(d.data)-d.at) {
		d.short(d.at-4, fmt.Sprintf("the count is %d", count))
	}
	if d.err != nil {
		return 0
	}
	return int(count)
}

func (d *decoder) padded() []byte {
	n := d.fitting(d.u32(), 1)
	b := d.take(n)
	d.take(-n & 3)
	return b
}

func (d *decoder) typeOf(header uint32) (t Type, known bool) {
	t = Type(header & 0xff)
	if d.Version == Godot3 && int(t) < len(godot3Types) {
		return godot3Types[t], true
	}
	return t, d.Version != Godot3 && int(t) < len(types)
}

func (d *decoder) value(depth int) any {
	start := d.at
	header := d.u32()
	t, known := d.typeOf(header)
	isWide := header&wide != 0
	if !known {
		d.fail(start, "%v has no type %d", d.Version, header&0xff)
		return nil
	}
	switch t {
	case TypeNil, TypeCallable:
		return types[t].zero
	case TypeBool:
		return d.u32() != 0
	case TypeInt:
		if isWide {
			return int64(d.u64())
		}
		return int64(int32(d.u32()))
	case TypeFloat:
		if isWide {
			return math.Float64frombits(d.u64())
		}
		return float64(d.real(false))
	case TypeVector2:
		return geom.Vec2{X: d.real(isWide), Y: d.real(isWide)}
	case TypeVector3:
		return geom.Vec3{X: d.real(isWide), Y: d.real(isWide), Z: d.real(isWide)}
	case TypeString:
		return string(d.padded())
	case TypeStringName:
		return StringName(d.padded())
	case TypeNodePath:
		return d.nodePath()
	case TypeRID:
		if d.Version == Godot3 {
			return RID(0)
		}
		return RID(d.u64())
	case TypeObject:
		if !isWide {
			d.fail(start, "objects are refused; send their data in a Dictionary")
		}
		return ObjectID(d.u64())
	case TypeSignal:
		return Signal{string(d.padded()), ObjectID(d.u64())}
	case TypeDictionary, TypeArray:
		if depth >= d.maxDepth() {
			d.fail(start, "it nests deeper than the limit of %d", d.maxDepth())
		}
		if t == TypeArray {
			return d.array(header, depth+1)
		}
		return d.dictionary(header, depth+1)
	case TypePackedByteArray:
		return append([]byte{}, d.padded()...)
	case TypePackedStringArray:
		texts := make([]string, d.fitting(d.u32(), 4))
		for i := range texts {
			texts[i] = string(bytes.TrimSuffix(d.padded(), []byte{0}))
		}
		return texts
	}
	return d.numbers(t, isWide && t.hasReals())
}

// numbers reads a type whose Go form is laid out as the wire is.
func (d *decoder) numbers(t Type, isWide bool) any {
	goType, stretch := reflect.TypeOf(types[t].zero), 1
	if isWide {
		stretch = 2
	}
	into, size := reflect.New(goType), int(goType.Size())
	if goType.Kind() == reflect.Slice {
		each := int(goType.Elem().Size())
		count := d.fitting(d.u32(), each*stretch)
		into, size = reflect.MakeSlice(goType, count, count), count*each
	}
	body := d.take(size * stretch)
	if isWide {
		narrow := make([]byte, 0, size)
		for ; len(body) > 0; body = body[8:] {
			narrow = le.AppendUint32(narrow, math.Float32bits(float32(math.Float64frombits(le.Uint64(body)))))
		}
		body = narrow
	}
	if _, err := binary.Decode(body, le, into.Interface()); err != nil {
		d.fail(d.at, "%v", err)
	}
	return swapRows(reflect.Indirect(into).Interface())
}

func swapRows(value any) any {
	switch v := value.(type) {
	case Basis:
		return v.transposed()
	case Transform3D:
		return Transform3D{v.Basis.transposed(), v.Origin}
	}
	return value
}

func (d *decoder) nodePath() NodePath {
	first := d.u32()
	if first&topBit == 0 {
		d.fail(d.at-4, "the NodePath is in a form that Godot no longer reads")
	}
	names, subnames, flags := d.fitting(first&^topBit, 4), d.fitting(d.u32(), 4), d.u32()
	var path strings.Builder
	if flags&1 != 0 {
		path.WriteByte('/')
	}
	for i := 0; i < names+subnames && d.err == nil; i++ {
		if i >= names {
			path.WriteByte(':')
		} else if i > 0 {
			path.WriteByte('/')
		}
		path.Write(d.padded())
	}
	return NodePath(path.String())
}

func (d *decoder) element(kind uint32) Element {
	if d.Version == Godot3 {
		return Element{}
	}
	switch kind & 3 {
	case untyped:
	case byType:
		t := d.u32()
		if t < uint32(len(types)) {
			return Element{Type: Type(t)}
		}
		d.fail(d.at-4, "%v has no type %d", d.Version, t)
	case byClass:
		return Element{TypeObject, string(d.padded())}
	default:
		d.fail(d.at, "containers typed by a script are refused")
	}
	return Element{}
}

// claim reads the count of a container, each entry of which is so many values.
func (d *decoder) claim(values int) int {
	count := d.fitting(d.u32()&^topBit, 4*values)
	if d.unclaimed -= count * values; d.unclaimed < 0 {
		d.short(d.at-4, "the counts so far add up to more values than can fit")
		return 0
	}
	return count
}

func (d *decoder) member(role string, of Element, depth int) (value any) {
	start := d.at
	if d.trace == nil {
		value = d.value(depth)
	} else {
		value = d.traced(role, depth)
	}
	if of.Type != TypeNil {
		if t := typeOfGo[reflect.TypeOf(value)]; !of.holds(t) {
			d.fail(start, "a container of %v holds a value of type %v", of.Type, t)
		}
	}
	return value
}

func (d *decoder) array(header uint32, depth int) any {
	start := d.at
	of := d.element(header >> firstElement)
	values := make([]any, d.claim(1))
	if d.trace != nil {
		d.traceOpening(start, len(values), of)
	}
	for i := 0; i < len(values) && d.err == nil; i++ {
		values[i] = d.member("element", of, depth)
	}
	if of != (Element{}) {
		return TypedArray{of, values}
	}
	return values
}

func (d *decoder) dictionary(header uint32, depth int) any {
	start := d.at
	keys, values := d.element(header>>firstElement), d.element(header>>secondElement)
	pairs := make(Dictionary, d.claim(2))
	if d.trace != nil {
		d.traceOpening(start, len(pairs), keys, values)
	}
	for i := 0; i < len(pairs) && d.err == nil; i++ {
		pairs[i] = Pair{d.member("key", keys, depth), d.member("value", values, depth)}
	}
	if keys != (Element{}) || values != (Element{}) {
		return TypedDictionary{keys, values, pairs}
	}
	return pairs
}
