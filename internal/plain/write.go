// Package plain passes Go values to and from JavaScript, by their schema but not
// quantised. On the way there they are a stream of doubles, which sdk/js/src/wasm/values.ts reads.
package plain

import (
	"encoding"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// Constants finds the entries of a world's tables.
type Constants interface {
	Constant(table string, id uint16) (name string, value unsafe.Pointer)
	ConstantID(table, name string) uint16
}

// Everything is the view that hides no field.
const Everything = ^state.View(0)

// The shapes of a value in JavaScript, and what the stream has for each.
const (
	boolean  = iota // 0 or 1
	number          // itself
	signed          // a bigint's 64 bits
	unsigned        // likewise
	entity          // index, generation
	text            // its length in bytes, and those bytes up to a multiple of 8
	blob            // likewise
	list            // its length, and its items
	table           // its size, and each key and item
	object          // its fields; before one that not all may see, whether it is there
)

// Writer builds a stream.
type Writer struct {
	data      []byte
	constants Constants
}

// NewWriter returns an empty Writer.
func NewWriter(constants Constants) Writer { return Writer{constants: constants} }

// Reset empties it.
func (w *Writer) Reset() { w.data = w.data[:0] }

// Bytes returns the stream, until the next write.
func (w *Writer) Bytes() []byte { return w.data }

// Raw appends another stream.
func (w *Writer) Raw(stream []byte) { w.data = append(w.data, stream...) }

// Numbers appends some. Like Text, it would be a large share of the download if it were inlined.
//
//go:noinline
func (w *Writer) Numbers(numbers ...float64) {
	for _, n := range numbers {
		w.number(n)
	}
}

func (w *Writer) number(n float64) {
	w.data = binary.LittleEndian.AppendUint64(w.data, math.Float64bits(n))
}

//go:noinline
func (w *Writer) flag(set bool) {
	if set {
		w.number(1)
	} else {
		w.number(0)
	}
}

// Text appends a string of bytes.
//
//go:noinline
func (w *Writer) Text(s string) {
	var padding [8]byte
	w.number(float64(len(s)))
	w.data = append(append(w.data, s...), padding[:-len(s)&7]...)
}

// axes names the float32 members of a kind that has no fields in the schema.
func axes(kind schema.Kind) string {
	switch kind {
	case schema.Unit2:
		return "XY"
	case schema.Unit3:
		return "XYZ"
	case schema.Quat:
		return "XYZW"
	default:
		return ""
	}
}

// isBig reports whether an integer's range is beyond a double's.
func isBig(t *schema.Type) bool {
	const safe = 1<<53 - 1
	if t.Kind == schema.Uint {
		return t.Min+t.Span > safe
	}
	return int64(t.Min) < -safe || int64(t.Min+t.Span) > safe
}

// Shape appends what a reader needs to know of a type.
func (w *Writer) Shape(t *schema.Type) {
	switch t.Kind {
	case schema.Bool:
		w.Numbers(boolean)
	case schema.Int, schema.Uint:
		if !isBig(t) {
			w.Numbers(number)
		} else {
			w.Numbers(float64(signed + t.Kind - schema.Int))
		}
	case schema.Ref:
		w.Numbers(entity)
	case schema.Const, schema.String:
		w.Numbers(text)
	case schema.Bytes, schema.Codec:
		w.Numbers(blob)
	case schema.Array, schema.Slice:
		w.Numbers(list)
		w.Shape(t.Elem)
	case schema.Map:
		w.Numbers(table)
		w.Shape(t.Key)
		w.Shape(t.Elem)
	case schema.Unit2, schema.Unit3, schema.Quat:
		w.Numbers(object, float64(len(axes(t.Kind))))
		for _, name := range axes(t.Kind) {
			w.Text(string(name))
			w.Numbers(0, number)
		}
	case schema.Struct, schema.Vec2, schema.Vec3, schema.Color:
		w.Numbers(object, float64(len(t.Fields)))
		for i := range t.Fields {
			f := &t.Fields[i]
			w.Text(f.Name)
			w.flag(f.Audience != schema.Everyone)
			w.Shape(f.Type)
		}
	default:
		w.Numbers(number)
	}
}

// Value appends what a view sees of the Go value at a pointer.
func (w *Writer) Value(layout *schema.Layout, at unsafe.Pointer, view state.View) {
	w.value(layout.Type, at, view)
}

func (w *Writer) value(t *schema.Type, at unsafe.Pointer, view state.View) {
	switch t.Kind {
	case schema.Bool:
		w.flag(*(*bool)(at))
	case schema.Int, schema.Uint:
		switch n := loadInteger(t, at); {
		case isBig(t):
			w.data = binary.LittleEndian.AppendUint64(w.data, n)
		case t.Kind == schema.Int:
			w.number(float64(int64(n)))
		default:
			w.number(float64(n))
		}
	case schema.Unit2, schema.Unit3, schema.Quat:
		for _, member := range unsafe.Slice((*float32)(at), len(axes(t.Kind))) {
			w.number(float64(member))
		}
	case schema.Ref:
		w.Numbers(float64((*[2]uint32)(at)[0]), float64((*[2]uint32)(at)[1]))
	case schema.Const:
		name, _ := w.constants.Constant(t.Name, *(*uint16)(at))
		w.Text(name)
	case schema.String:
		w.Text(*(*string)(at))
	case schema.Bytes:
		w.Text(string(*(*[]byte)(at)))
	case schema.Codec:
		w.Text(string(marshal(t, at)))
	case schema.Array:
		w.items(t.Elem, at, t.Len)
	case schema.Slice:
		items := *(*[]struct{})(at)
		w.items(t.Elem, unsafe.Pointer(unsafe.SliceData(items)), len(items))
	case schema.Map:
		w.entries(t, reflect.NewAt(t.GoType(), at).Elem())
	case schema.Struct, schema.Vec2, schema.Vec3, schema.Color:
		for i := range t.Fields {
			f := &t.Fields[i]
			if f.Audience != schema.Everyone {
				if w.flag(view.Sees(f.Audience)); !view.Sees(f.Audience) {
					continue
				}
			}
			w.value(f.Type, unsafe.Add(at, f.Offset()), view)
		}
	default:
		if t.GoType().Size() == 4 {
			w.number(float64(*(*float32)(at)))
		} else {
			w.number(*(*float64)(at))
		}
	}
}

func loadInteger(t *schema.Type, at unsafe.Pointer) (n uint64) {
	size := t.GoType().Size()
	switch size {
	case 1:
		n = uint64(*(*uint8)(at))
	case 2:
		n = uint64(*(*uint16)(at))
	case 4:
		n = uint64(*(*uint32)(at))
	default:
		n = *(*uint64)(at)
	}
	if unused := 64 - 8*size; t.Kind == schema.Int {
		n = uint64(int64(n<<unused) >> unused)
	}
	return n
}

// marshal gives nothing for a codec that fails, as the wire does.
func marshal(t *schema.Type, at unsafe.Pointer) (data []byte) {
	var err error
	switch codec := reflect.NewAt(t.GoType(), at).Interface().(type) {
	case encoding.BinaryAppender:
		data, err = codec.AppendBinary(nil)
	case encoding.BinaryMarshaler:
		data, err = codec.MarshalBinary()
	}
	if err != nil {
		return nil
	}
	return data
}

func (w *Writer) items(t *schema.Type, first unsafe.Pointer, n int) {
	w.number(float64(n))
	for i, size := 0, t.GoType().Size(); i < n; i++ {
		w.value(t, unsafe.Add(first, uintptr(i)*size), Everything)
	}
}

// entries sorts by bytes, so that equal maps give equal streams.
func (w *Writer) entries(t *schema.Type, m reflect.Value) {
	var entries []string
	one, key, item := NewWriter(w.constants), reflect.New(t.Key.GoType()), reflect.New(t.Elem.GoType())
	for iter := m.MapRange(); iter.Next(); one.Reset() {
		key.Elem().SetIterKey(iter)
		item.Elem().SetIterValue(iter)
		one.value(t.Key, key.UnsafePointer(), Everything)
		one.value(t.Elem, item.UnsafePointer(), Everything)
		entries = append(entries, string(one.data))
	}
	slices.Sort(entries)
	w.number(float64(len(entries)))
	for _, entry := range entries {
		w.data = append(w.data, entry...)
	}
}
