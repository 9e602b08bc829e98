package save

import (
	"bytes"
	"encoding"
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// writer packs values. Its first error stays.
type writer struct {
	data  []byte
	depth int
	err   error
}

func (w *writer) uint(n uint64) { w.data = binary.AppendUvarint(w.data, n) }

func (w *writer) value(c *codec, p unsafe.Pointer) {
	switch c.kind {
	case kindBool:
		w.data = append(w.data, *(*byte)(p))
	case kindInt:
		w.data = binary.AppendVarint(w.data, loadInt(p, c.size))
	case kindUint:
		w.uint(loadUint(p, c.size))
	case kindFloat32:
		w.data = binary.LittleEndian.AppendUint32(w.data, *(*uint32)(p))
	case kindFloat64:
		w.data = binary.LittleEndian.AppendUint64(w.data, *(*uint64)(p))
	case kindString:
		w.uint(uint64(len(*(*string)(p))))
		w.data = append(w.data, *(*string)(p)...)
	case kindMarshaled:
		w.marshaled(c, p)
	case kindEntity:
		w.uint(uint64((*snapshot.Handle)(p).Index))
		w.uint(uint64((*snapshot.Handle)(p).Generation))
	case kindConst:
		w.uint(uint64(*(*uint16)(p)))
	default:
		w.composite(c, p)
	}
}

func (w *writer) composite(c *codec, p unsafe.Pointer) {
	if w.err != nil {
		return
	}
	if w.depth == maxValueDepth {
		w.err = c.errorf("it holds itself, or is nested more than %d deep", maxValueDepth)
		return
	}
	w.depth++
	switch c.kind {
	case kindStruct:
		if len(c.fields) == 0 {
			w.uint(0) // every value takes a byte, which bounds what a count can claim
		}
		for i := range c.fields {
			w.value(c.fields[i].codec, unsafe.Add(p, c.fields[i].offset))
		}
	case kindMap:
		w.entries(c, c.at(p))
	default:
		w.list(c, p)
	}
	w.depth--
}

func (w *writer) list(c *codec, p unsafe.Pointer) {
	first, n := c.items(p)
	if first == nil {
		w.uint(0)
		return
	}
	w.uint(uint64(n) + 1)
	if c.kind == kindBytes {
		w.data = append(w.data, unsafe.Slice((*byte)(first), n)...)
		return
	}
	for i := range n {
		w.value(c.elem, c.elem.nth(first, i))
	}
}

// entries sorts a map by its entries' bytes, so that equal maps are written alike.
func (w *writer) entries(c *codec, m reflect.Value) {
	if m.IsNil() {
		w.uint(0)
		return
	}
	if w.uint(uint64(m.Len()) + 1); m.Len() == 0 {
		return
	}
	start, spans := len(w.data), make([][2]int, 0, m.Len())
	key, elem := reflect.New(c.key.goType), reflect.New(c.elem.goType)
	for entry := m.MapRange(); entry.Next(); {
		from := len(w.data) - start
		key.Elem().SetIterKey(entry)
		elem.Elem().SetIterValue(entry)
		w.value(c.key, key.UnsafePointer())
		w.value(c.elem, elem.UnsafePointer())
		spans = append(spans, [2]int{from, len(w.data) - start})
	}
	unsorted := slices.Clone(w.data[start:])
	slices.SortFunc(spans, func(a, b [2]int) int { return bytes.Compare(unsorted[a[0]:a[1]], unsorted[b[0]:b[1]]) })
	w.data = w.data[:start]
	for _, span := range spans {
		w.data = append(w.data, unsorted[span[0]:span[1]]...)
	}
}

func (w *writer) marshaled(c *codec, p unsafe.Pointer) {
	var data []byte
	err := guard(func() (err error) {
		value := reflect.NewAt(c.goType, p).Interface()
		if m, ok := value.(encoding.BinaryMarshaler); ok {
			data, err = m.MarshalBinary()
		} else {
			data, err = value.(encoding.BinaryAppender).AppendBinary(nil)
		}
		return err
	})
	if err != nil && w.err == nil {
		w.err = c.errorf("%v could not encode itself: %w", c.goType, err)
	}
	w.uint(uint64(len(data)))
	w.data = append(w.data, data...)
}

func loadUint(p unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

func loadInt(p unsafe.Pointer, size uintptr) int64 {
	spare := 64 - 8*size
	return int64(loadUint(p, size)<<spare) >> spare
}
