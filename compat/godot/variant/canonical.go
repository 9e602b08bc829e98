package variant

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tickwire/tickwire/geom"
)

// maxPointers ends a chain of pointers that leads to itself.
const maxPointers = 32

// canonical turns a Go value into one of the types that decoding gives, leaving a container's members as they are.
func canonical(value any) (any, Type, error) {
	for range maxPointers {
		if t, ok := typeOfGo[reflect.TypeOf(value)]; ok {
			return value, t, nil
		}
		v := reflect.ValueOf(value)
		switch c, isColor := value.(geom.Color); {
		case isColor:
			value = Color{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, float32(c.A) / 255}
		case v.Kind() == reflect.Pointer && v.IsNil():
			value = nil
		case v.Kind() == reflect.Pointer:
			value = v.Elem().Interface()
		case v.Kind() == reflect.Bool:
			value = v.Bool()
		case v.CanInt():
			value = v.Int()
		case v.CanUint() && v.Uint() > math.MaxInt64:
			return nil, 0, fmt.Errorf("%d is too large for Godot's int", v.Uint())
		case v.CanUint():
			value = int64(v.Uint())
		case v.CanFloat():
			value = v.Float()
		case v.Kind() == reflect.String:
			value = v.String()
		case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
			value = fromList(v)
		case v.Kind() == reflect.Map:
			value = fromMap(v)
		case v.Kind() == reflect.Struct && (v.NumField() == 0 || len(fieldsOf(v.Type())) > 0):
			value = fromStruct(v)
		default:
			return nil, 0, fmt.Errorf("a %T cannot be a Variant", value)
		}
	}
	return nil, 0, fmt.Errorf("a %T points to itself", value)
}

func fromList(v reflect.Value) any {
	plain := reflect.SliceOf(v.Type().Elem())
	if _, packed := typeOfGo[plain]; packed {
		list := reflect.MakeSlice(plain, v.Len(), v.Len())
		reflect.Copy(list, v)
		return list.Interface()
	}
	values := make([]any, v.Len())
	for i := range values {
		values[i] = v.Index(i).Interface()
	}
	return values
}

func fromMap(v reflect.Value) Dictionary {
	pairs := make(Dictionary, 0, v.Len())
	for key, value := range v.Seq2() {
		pairs = append(pairs, Pair{key.Interface(), value.Interface()})
	}
	slices.SortFunc(pairs, func(p, q Pair) int {
		switch a, b := reflect.ValueOf(p.Key), reflect.ValueOf(q.Key); {
		case a.Kind() != b.Kind():
			return cmp.Compare(a.Kind(), b.Kind())
		case a.Kind() == reflect.String:
			return cmp.Compare(a.String(), b.String())
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		}
		return cmp.Compare(fmt.Sprint(p.Key), fmt.Sprint(q.Key))
	})
	return pairs
}

func fromStruct(v reflect.Value) Dictionary {
	pairs := Dictionary{}
	for _, f := range fieldsOf(v.Type()) {
		pairs = append(pairs, Pair{f.key, v.FieldByIndex(f.index).Interface()})
	}
	return pairs
}

type field struct {
	key   string
	index []int
}

var fieldCache sync.Map // of []field by reflect.Type

// fieldsOf lists a struct's fields, with those of the structs that it embeds by value.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		_, builtIn := typeOfGo[f.Type]
		switch tag := f.Tag.Get("godot"); {
		case tag == "-":
		case tag == "" && f.Anonymous && f.Type.Kind() == reflect.Struct && !builtIn:
			for _, inner := range fieldsOf(f.Type) {
				fields = append(fields, field{inner.key, slices.Concat(f.Index, inner.index)})
			}
		case f.IsExported():
			fields = append(fields, field{cmp.Or(tag, snakeCase(f.Name)), f.Index})
		}
	}
	// As in Go, a field hides those of its name that lie deeper.
	all := slices.Clone(fields)
	fields = slices.DeleteFunc(fields, func(f field) bool {
		return slices.ContainsFunc(all, func(g field) bool { return g.key == f.key && len(g.index) < len(f.index) })
	})
	fieldCache.Store(t, fields)
	return fields
}

// snakeCase turns MaxHP into max_hp, and HTTPPort into http_port.
func snakeCase(name string) string {
	var out strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
