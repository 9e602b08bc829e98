package variant

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/tickwire/tickwire/geom"
)

// Convert stores a decoded value in what a pointer points to.
//
// A number goes into any type of number that holds it, a float into an integer only if it is whole. Any kind of
// string goes into any other, any array into a slice or an array of its length, and a Dictionary into a map or a
// struct. Keys match fields whatever their case; other keys are ignored, and other fields left alone.
// Null goes into a pointer, a slice, a map or an interface.
func Convert(value, into any) error {
	v := reflect.ValueOf(into)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return fmt.Errorf("a Variant is stored through a pointer that is not nil, and not a %T", into)
	}
	return store(value, v.Elem())
}

func store(value any, to reflect.Value) error {
	from, kind := reflect.ValueOf(value), to.Kind()
	switch {
	case value == nil:
		if kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map && kind != reflect.Interface {
			return mismatch(value, to)
		}
		to.SetZero()
	case from.Type().AssignableTo(to.Type()) && (kind != reflect.Struct || from.Type() == to.Type()):
		to.Set(from)
	case kind == reflect.Pointer:
		if to.IsNil() {
			to.Set(reflect.New(to.Type().Elem()))
		}
		return store(value, to.Elem())
	case kind == from.Kind() && (kind == reflect.Bool || kind == reflect.String):
		to.Set(from.Convert(to.Type()))
	case from.CanInt() || from.CanUint() || from.CanFloat():
		return storeNumber(from, to)
	default:
		return storeComposite(value, to)
	}
	return nil
}

func mismatch(value any, to reflect.Value) error {
	if t, ok := typeOfGo[reflect.TypeOf(value)]; ok {
		return fmt.Errorf("got %v, want %v", t, to.Type())
	}
	return fmt.Errorf("got %T, want %v", value, to.Type())
}

func storeNumber(from, to reflect.Value) error {
	if !to.CanInt() && !to.CanUint() && !to.CanFloat() {
		return mismatch(from.Interface(), to)
	}
	f := from.Convert(reflect.TypeFor[float64]()).Float()
	result := from.Convert(to.Type())
	var fits bool
	switch {
	case to.CanFloat():
		fits = !to.OverflowFloat(f)
	case from.CanFloat() && (f != math.Trunc(f) || f < math.MinInt64 || f >= math.MaxInt64):
	default:
		fits = result.Convert(from.Type()).Equal(from) && (f < 0) == (to.CanInt() && result.Int() < 0)
	}
	if !fits {
		return fmt.Errorf("%v does not fit %v", from, to.Type())
	}
	to.Set(result)
	return nil
}

func storeComposite(value any, to reflect.Value) error {
	switch v := value.(type) {
	case TypedArray:
		return store(v.Values, to)
	case TypedDictionary:
		return store(v.Pairs, to)
	case Color:
		if to.Type() == reflect.TypeFor[geom.Color]() {
			to.Set(reflect.ValueOf(geom.Color{R: channel(v.R), G: channel(v.G), B: channel(v.B), A: channel(v.A)}))
			return nil
		}
	case Dictionary:
		if _, builtIn := typeOfGo[to.Type()]; to.Kind() == reflect.Struct && !builtIn {
			return storeStruct(v, to)
		}
		if to.Kind() == reflect.Map {
			return storeMap(v, to)
		}
		return mismatch(value, to)
	}
	if from := reflect.ValueOf(value); from.Kind() == reflect.Slice && (to.Kind() == reflect.Slice || to.Kind() == reflect.Array) {
		return storeList(from, to)
	}
	return mismatch(value, to)
}

func channel(v float32) uint8 {
	if v > 0 {
		return uint8(min(v, 1)*255 + 0.5)
	}
	return 0
}

func storeList(from, to reflect.Value) error {
	if to.Kind() == reflect.Slice {
		to.Set(reflect.MakeSlice(to.Type(), 0, 0))
	} else if from.Len() != to.Len() {
		return fmt.Errorf("got %d values, want %v", from.Len(), to.Type())
	}
	for i := range from.Len() {
		if to.Kind() == reflect.Slice { // it grows only with elements that fit, since they may be far larger than their bytes
			to.Grow(1)
			to.SetLen(i + 1)
		}
		if err := store(from.Index(i).Interface(), to.Index(i)); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

func storeMap(pairs Dictionary, to reflect.Value) error {
	if to.IsNil() {
		to.Set(reflect.MakeMap(to.Type()))
	}
	for i, pair := range pairs {
		key, value := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
		if err := store(pair.Key, key); err != nil {
			return fmt.Errorf("key %d: %w", i, err)
		}
		if !key.Comparable() {
			return fmt.Errorf("key %d is a %T, which a Go map cannot have; use a Dictionary", i, pair.Key)
		}
		if err := store(pair.Value, value); err != nil {
			return fmt.Errorf("value %d: %w", i, err)
		}
		to.SetMapIndex(key, value)
	}
	return nil
}

func storeStruct(pairs Dictionary, to reflect.Value) error {
	fields := fieldsOf(to.Type())
	for _, pair := range pairs {
		key := reflect.ValueOf(pair.Key)
		if key.Kind() != reflect.String {
			continue
		}
		var found *field
		for i, f := range fields {
			if f.key == key.String() || found == nil && strings.EqualFold(f.key, key.String()) {
				found = &fields[i]
			}
		}
		if found == nil {
			continue
		}
		if err := store(pair.Value, to.FieldByIndex(found.index)); err != nil {
			return fmt.Errorf("%s: %w", found.key, err)
		}
	}
	return nil
}
