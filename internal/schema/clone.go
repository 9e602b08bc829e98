package schema

import (
	"reflect"
	"slices"
	"unsafe"
)

// cloner replaces each slice and map inside the value at p with a copy. It is
// nil for a value that has none.
type cloner func(p unsafe.Pointer)

// Shares reports whether a plain copy of a value shares replicated memory with it.
func (l *Layout) Shares() bool { return l.cloner != nil }

// Unshare turns a plain copy, at p, into a deep one.
func (l *Layout) Unshare(p unsafe.Pointer) {
	if l.cloner != nil {
		l.cloner(p)
	}
}

// Unsharer is Unshare for any type, in all its fields. It is nil if there is nothing to do.
func Unsharer(goType reflect.Type) func(p unsafe.Pointer) { return planOpaqueClone(goType, nil) }

func planClone(t *Type) cloner {
	switch {
	case t.goType == nil:
		return nil
	case t.Kind == Struct:
		var members []member
		for _, f := range t.Fields {
			members = append(members, member{f.offset, planClone(f.Type)})
		}
		return cloneMembers(members)
	case t.Elem != nil:
		return cloneCollection(t.goType, planClone(t.Elem))
	}
	return planOpaqueClone(t.goType, nil)
}

// planOpaqueClone covers a codec's type, whose fields have no schema.
func planOpaqueClone(goType reflect.Type, open []reflect.Type) cloner {
	if slices.Contains(open, goType) {
		return func(p unsafe.Pointer) {
			if clone := planOpaqueClone(goType, nil); clone != nil {
				clone(p)
			}
		}
	}
	open = append(open, goType)
	switch goType.Kind() {
	case reflect.Struct:
		var members []member
		for f := range goType.Fields() {
			members = append(members, member{f.Offset, planOpaqueClone(f.Type, open)})
		}
		return cloneMembers(members)
	case reflect.Array, reflect.Slice, reflect.Map:
		return cloneCollection(goType, planOpaqueClone(goType.Elem(), open))
	default:
		return nil
	}
}

type member struct {
	offset uintptr
	clone  cloner
}

func cloneMembers(members []member) cloner {
	if members = slices.DeleteFunc(members, func(m member) bool { return m.clone == nil }); len(members) == 0 {
		return nil
	}
	return func(p unsafe.Pointer) {
		for _, m := range members {
			m.clone(unsafe.Add(p, m.offset))
		}
	}
}

func cloneCollection(goType reflect.Type, elem cloner) cloner {
	size := goType.Elem().Size()
	cloneItems := func(first unsafe.Pointer, n int) {
		for i := 0; elem != nil && i < n; i++ {
			elem(unsafe.Add(first, uintptr(i)*size))
		}
	}
	if goType.Kind() == reflect.Array {
		if elem == nil {
			return nil
		}
		return func(p unsafe.Pointer) { cloneItems(p, goType.Len()) }
	}
	return func(p unsafe.Pointer) {
		v := reflect.NewAt(goType, p).Elem()
		switch {
		case v.IsNil():
		case goType.Kind() == reflect.Slice:
			fresh := reflect.MakeSlice(goType, v.Len(), v.Len())
			reflect.Copy(fresh, v)
			cloneItems(fresh.UnsafePointer(), fresh.Len())
			v.Set(fresh)
		default:
			fresh, item := reflect.MakeMapWithSize(goType, v.Len()), reflect.New(goType.Elem())
			for iter := v.MapRange(); iter.Next(); {
				item.Elem().SetIterValue(iter)
				cloneItems(item.UnsafePointer(), 1)
				fresh.SetMapIndex(iter.Key(), item.Elem())
			}
			v.Set(fresh)
		}
	}
}
