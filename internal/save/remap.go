package save

import (
	"reflect"
	"unsafe"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// Remap rewrites every saved handle and constant that is not none in values, a slice of a column's
// type. A map's entry is removed if one in its key becomes none. A nil function changes nothing.
func Remap(shape *snapshot.Shape, values any, entity func(snapshot.Handle) snapshot.Handle, constant func(table string, id uint16) uint16) {
	slice := reflect.ValueOf(values)
	if !slice.IsValid() {
		return
	}
	c, r := compile(shape, slice.Type().Elem()), remapper{entity: entity, constant: constant}
	for i := 0; c.refers && i < slice.Len(); i++ {
		r.value(c.codec, c.nth(slice.UnsafePointer(), i), 0)
	}
}

type remapper struct {
	entity   func(snapshot.Handle) snapshot.Handle
	constant func(table string, id uint16) uint16
	// cleared counts what has become none.
	cleared int
	// endless ends the walk of a value that holds itself, which Encode then refuses.
	endless bool
}

func (r *remapper) value(c *codec, p unsafe.Pointer, depth int) {
	if r.endless = r.endless || depth > maxValueDepth; r.endless || !c.refers {
		return
	}
	switch c.kind {
	case kindEntity:
		if h := (*snapshot.Handle)(p); !isNone(*h) && r.entity != nil {
			if *h = r.entity(*h); isNone(*h) {
				r.cleared++
			}
		}
	case kindConst:
		if id := (*uint16)(p); *id != 0 && r.constant != nil {
			if *id = r.constant(c.table, *id); *id == 0 {
				r.cleared++
			}
		}
	case kindStruct:
		for _, f := range c.fields {
			r.value(f.codec, unsafe.Add(p, f.offset), depth+1)
		}
	case kindList:
		first, n := c.items(p)
		for i := range n {
			r.value(c.elem, c.elem.nth(first, i), depth+1)
		}
	case kindMap:
		r.entries(c, c.at(p), depth+1)
	}
}

// entries makes a new map, since a new key may be one that is still to be visited.
func (r *remapper) entries(c *codec, m reflect.Value, depth int) {
	if m.Len() == 0 {
		return
	}
	remapped := reflect.MakeMapWithSize(c.goType, m.Len())
	key, elem := reflect.New(c.key.goType), reflect.New(c.elem.goType)
	for entry := m.MapRange(); entry.Next(); {
		key.Elem().SetIterKey(entry)
		before := r.cleared
		if r.value(c.key, key.UnsafePointer(), depth); r.cleared == before {
			elem.Elem().SetIterValue(entry)
			r.value(c.elem, elem.UnsafePointer(), depth)
			remapped.SetMapIndex(key.Elem(), elem.Elem())
		}
	}
	m.Set(remapped)
}
