package save

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// assigner fills values of today's types from loose ones, for one column or table.
type assigner struct {
	*decoder
	name  string
	depth int
}

// assign fills a zero value.
func (a *assigner) assign(c *codec, p unsafe.Pointer, value any) error {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if !v.IsValid() {
		return nil
	}
	value = v.Interface()
	if a.depth == maxValueDepth+1 {
		return c.errorf("it holds itself, or is nested more than %d deep", maxValueDepth)
	}
	a.depth++
	defer func() { a.depth-- }()

	if c.kind >= kindBytes && v.Type() == c.goType {
		return c.copyTo(p, v)
	}
	_, isMarshaled := value.(storedMarshaled)
	switch c.kind {
	case kindBool:
		if v.Kind() == reflect.Bool {
			*(*bool)(p) = v.Bool()
			return nil
		}
	case kindInt, kindUint, kindFloat32, kindFloat64:
		if v.CanInt() || v.CanUint() || v.CanFloat() {
			return c.setNumber(p, v)
		}
	case kindString:
		if v.Kind() == reflect.String {
			*(*string)(p) = v.String()
			return nil
		}
	case kindMarshaled:
		if _, isBytes := value.([]byte); isMarshaled || isBytes && a.migrating() {
			return c.unmarshal(p, v.Bytes())
		}
	case kindEntity:
		if h, ok := a.shape.HandleOf(value); ok {
			*(*snapshot.Handle)(p) = h
			return nil
		}
	case kindConst:
		return a.constant(c, (*uint16)(p), value, v)
	case kindBytes, kindList:
		if (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && !isMarshaled {
			return a.list(c, p, v)
		}
	case kindMap:
		if _, isStruct := value.(map[string]any); v.Kind() == reflect.Map && (!isStruct || a.migrating()) {
			return a.entries(c, p, v)
		}
	case kindStruct:
		if fields, ok := value.(map[string]any); ok {
			return a.fields(c, p, fields)
		}
	}
	return a.mismatch(c, value)
}

func (a *assigner) mismatch(c *codec, value any) error {
	what := fmt.Sprintf("a value of type %T", value)
	switch value := value.(type) {
	case bool:
		what = "a bool"
	case int64, uint64, float64:
		what = "a number"
	case string:
		what = "a string"
	case []byte, []any:
		what = "a list"
	case map[any]any:
		what = "a map"
	case map[string]any:
		what = "a struct"
	case storedMarshaled:
		what = "the result of MarshalBinary"
	case storedConst:
		what = fmt.Sprintf("a constant of the table %q", value.table)
	default:
		if _, ok := a.shape.HandleOf(value); ok {
			what = "an entity"
		}
	}
	return c.errorf("%s is stored, but the type is now %v; %s", what, c.goType, migrateAdvice)
}

// copyTo copies deeply, since a migration may give one slice to many entities.
func (c *codec) copyTo(p unsafe.Pointer, v reflect.Value) error {
	original := reflect.New(c.goType)
	original.Elem().Set(v)
	var w writer
	if w.value(c, original.UnsafePointer()); w.err != nil {
		return w.err
	}
	r := newReader(w.data)
	r.value(c, p)
	return r.err
}

// setNumber converts exactly, but for rounding a float to a float32.
func (c *codec) setNumber(p unsafe.Pointer, v reflect.Value) error {
	var fits bool
	switch f, magnitude, whole := splitNumber(v); c.kind {
	case kindInt:
		n := int64(magnitude)
		if f < 0 {
			n = -n
		}
		fits = whole && (n < 0) == (f < 0) && storeInt(p, c.size, n)
	case kindUint:
		fits = whole && f >= 0 && storeUint(p, c.size, magnitude)
	default:
		rounded := f
		if c.kind == kindFloat32 {
			rounded = float64(float32(f))
		}
		c.at(p).SetFloat(rounded)
		if fits = math.IsInf(rounded, 0) == math.IsInf(f, 0); !v.CanFloat() {
			fits = math.Abs(rounded) < 1<<64 && uint64(math.Abs(rounded)) == magnitude
		}
	}
	if !fits {
		return c.misfit(v.Interface())
	}
	return nil
}

// splitNumber returns the nearest float, and the exact magnitude if the number is whole.
func splitNumber(v reflect.Value) (f float64, magnitude uint64, whole bool) {
	switch {
	case v.CanUint():
		return float64(v.Uint()), v.Uint(), true
	case v.CanInt() && v.Int() < 0:
		return float64(v.Int()), -uint64(v.Int()), true
	case v.CanInt():
		return float64(v.Int()), uint64(v.Int()), true
	}
	f = v.Float()
	if f != math.Trunc(f) || math.Abs(f) >= 1<<64 {
		return f, 0, false
	}
	return f, uint64(math.Abs(f)), true
}

func (a *assigner) constant(c *codec, id *uint16, value any, v reflect.Value) error {
	switch stored, isConst := value.(storedConst); {
	case isConst && stored.table == c.table:
		*id = stored.id
	case !a.migrating():
		return a.mismatch(c, value)
	case v.Kind() == reflect.String:
		name := v.String()
		if *id = a.ids[c.table][name]; *id == 0 && name != "" && !a.deleted[name] {
			return c.errorf("the table %s has no constant %q; %s", c.table, name, migrateAdvice)
		}
	case v.CanInt() || v.CanUint():
		return (&codec{kind: kindUint, goType: c.goType, size: c.size, path: c.path}).setNumber(unsafe.Pointer(id), v)
	default:
		return a.mismatch(c, value)
	}
	return nil
}

func (a *assigner) list(c *codec, p unsafe.Pointer, v reflect.Value) error {
	if v.Kind() == reflect.Slice && v.IsNil() {
		return nil
	}
	first, err := c.makeItems(p, v.Len())
	if data, ok := v.Interface().([]byte); ok && err == nil && c.kind == kindBytes {
		copy(unsafe.Slice((*byte)(first), len(data)), data)
		return nil
	}
	for i := 0; i < v.Len() && err == nil; i++ {
		err = a.assign(c.elem, c.elem.nth(first, i), v.Index(i).Interface())
	}
	return err
}

func (a *assigner) entries(c *codec, p unsafe.Pointer, v reflect.Value) error {
	if v.IsNil() {
		return nil
	}
	m := reflect.MakeMapWithSize(c.goType, v.Len())
	c.at(p).Set(m)
	for entry := v.MapRange(); entry.Next(); {
		key, elem := reflect.New(c.key.goType), reflect.New(c.elem.goType)
		if err := a.assign(c.key, key.UnsafePointer(), entry.Key().Interface()); err != nil {
			return err
		}
		if name, ok := entry.Key().Interface().(string); ok && c.key.kind == kindConst && key.Elem().IsZero() && a.deleted[name] {
			continue
		}
		if m.MapIndex(key.Elem()).IsValid() {
			return c.errorf("two stored keys both become %v; %s", key.Elem(), migrateAdvice)
		}
		if err := a.assign(c.elem, elem.UnsafePointer(), entry.Value().Interface()); err != nil {
			return err
		}
		m.SetMapIndex(key.Elem(), elem.Elem())
	}
	return nil
}

func (a *assigner) fields(c *codec, p unsafe.Pointer, fields map[string]any) error {
	known := 0
	for _, f := range c.fields {
		if value, ok := fields[f.name]; ok {
			known++
			if err := a.assign(f.codec, unsafe.Add(p, f.offset), value); err != nil {
				return err
			}
		}
	}
	if known == len(fields) {
		return nil
	}
	for name := range fields {
		if _, ok := slices.BinarySearchFunc(c.fields, name, func(f field, name string) int { return strings.Compare(f.name, name) }); !ok {
			a.drop(loss{"field", a.name, c.path, name})
		}
	}
	return nil
}
