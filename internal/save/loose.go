package save

import (
	"math"
	"slices"
)

// With no migration to show them to, constants and marshaled values keep types of their own,
// so that a change of a field's type is noticed.
type (
	storedConst struct {
		table string
		id    uint16
	}
	storedMarshaled []byte
)

// A struct takes no bytes of its own but becomes a map, so only so many may be held at once.
const structsPerByte, spareStructs = 2, 1 << 14

// loose reads a value by its stored type alone, as the plain Go values that a migration sees.
func (d *decoder) loose(r *reader, t *storedType) any {
	switch t.kind {
	case kindBool:
		return r.upTo(1) == 1
	case kindInt:
		return r.int()
	case kindUint:
		return r.uint()
	case kindFloat32:
		return float64(math.Float32frombits(r.bits32()))
	case kindFloat64:
		return math.Float64frombits(r.bits64())
	case kindString:
		return string(r.take(r.uint()))
	case kindMarshaled:
		data := r.take(r.uint())
		if d.migrating() {
			return append([]byte{}, data...)
		}
		return storedMarshaled(data)
	case kindEntity:
		return d.shape.Entity(r.handle())
	case kindConst:
		return d.looseConst(storedConst{t.table, uint16(r.upTo(math.MaxUint16))})
	}
	if !r.enter() {
		return nil
	}
	value := d.looseComposite(r, t)
	r.depth--
	return value
}

// looseConst gives a migration a name, or the id if the table is not in the data, as in a record.
func (d *decoder) looseConst(c storedConst) any {
	switch names := d.storedNames[c.table]; {
	case !d.migrating():
		return c
	case c.id == 0:
		return ""
	case int(c.id) <= len(names):
		return names[c.id-1]
	}
	return uint64(c.id)
}

func (d *decoder) looseComposite(r *reader, t *storedType) any {
	if t.kind == kindStruct {
		return d.looseStruct(r, t)
	}
	switch n := r.count(); {
	case t.kind == kindBytes && n < 0:
		return []byte(nil)
	case t.kind == kindBytes:
		return slices.Clone(r.take(uint64(n)))
	case t.kind == kindList && n < 0:
		return []any(nil)
	case t.kind == kindList:
		items := make([]any, n)
		for i := 0; i < n && r.err == nil; i++ {
			items[i] = d.loose(r, t.parts[0])
		}
		return items
	case n < 0:
		return map[any]any(nil)
	default:
		entries := make(map[any]any, n)
		for i := 0; i < n && r.err == nil; i++ {
			key := hashable(d.loose(r, t.parts[0]))
			entries[key] = d.loose(r, t.parts[1])
		}
		return entries
	}
}

func (d *decoder) looseStruct(r *reader, t *storedType) any {
	if d.structs++; d.structs > structsPerByte*d.size+spareStructs {
		r.fail(damaged("it has more structs than its size can hold"))
		return nil
	}
	if len(t.names) == 0 {
		r.upTo(0)
	}
	// It grows as it is read: the fields may be many, and the data too short for them.
	fields := map[string]any{}
	for i := 0; i < len(t.names) && r.err == nil; i++ {
		fields[t.names[i]] = d.loose(r, t.parts[i])
	}
	return fields
}

// hashable returns a pointer to what cannot be a map's key itself.
func hashable(key any) any {
	switch key := key.(type) {
	case map[string]any:
		return &key
	case map[any]any:
		return &key
	case []any:
		return &key
	case []byte:
		return &key
	case storedMarshaled:
		return &key
	}
	return key
}

// skip passes over a value.
func (r *reader) skip(t *storedType) {
	switch t.kind {
	case kindBool, kindInt, kindUint, kindConst:
		r.uint()
	case kindFloat32:
		r.take(4)
	case kindFloat64:
		r.take(8)
	case kindString, kindMarshaled:
		r.take(r.uint())
	case kindBytes:
		r.take(uint64(max(r.count(), 0)))
	case kindEntity:
		r.handle()
	default:
		if !r.enter() {
			return
		}
		n := 1
		if t.kind != kindStruct {
			n = r.count()
		} else if len(t.parts) == 0 {
			r.uint()
		}
		for i := 0; i < n*len(t.parts) && r.err == nil; i++ {
			r.skip(t.parts[i%len(t.parts)])
		}
		r.depth--
	}
}
