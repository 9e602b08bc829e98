// Package values turns the Variants that the test vectors spell in JSON into Go values.
package values

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/geom"
)

// Value is a {"t": type, "v": value}.
type Value struct{ Go any }

// Number is a JSON number, or a string that holds one.
type Number string

// UnmarshalJSON takes either.
func (n *Number) UnmarshalJSON(text []byte) error {
	*n = Number(strings.Trim(string(text), `"`))
	_, err := strconv.ParseFloat(string(*n), 64)
	return err
}

// Float returns the number, with a NaN as Godot has it.
func (n Number) Float() float64 {
	f, _ := strconv.ParseFloat(string(n), 64) // checked on reading
	if math.IsNaN(f) {
		return math.Float64frombits(0x7ff8000000000000)
	}
	return f
}

// Equal compares types and values. A NaN equals a NaN, and zero differs from minus zero.
func Equal(a, b any) bool {
	left, err := variant.Marshal(a)
	right, _ := variant.Marshal(b)
	return err == nil && slices.Equal(left, right) && fmt.Sprintf("%T %#[1]v", a) == fmt.Sprintf("%T %#[1]v", b)
}

// kinds is by variant.Type.
var kinds = []struct {
	name string
	zero any
}{
	{"nil", nil}, {"bool", false}, {"int", int64(0)}, {"float", 0.0}, {"string", ""},
	{"vector2", geom.Vec2{}}, {"vector2i", variant.Vector2i{}}, {"rect2", variant.Rect2{}}, {"rect2i", variant.Rect2i{}},
	{"vector3", geom.Vec3{}}, {"vector3i", variant.Vector3i{}}, {"transform2d", variant.Transform2D{}},
	{"vector4", variant.Vector4{}}, {"vector4i", variant.Vector4i{}}, {"plane", variant.Plane{}}, {"quaternion", geom.Quat{}},
	{"aabb", variant.AABB{}}, {"basis", variant.Basis{}}, {"transform3d", variant.Transform3D{}},
	{"projection", variant.Projection{}}, {"color", variant.Color{}}, {"string_name", variant.StringName("")},
	{"node_path", variant.NodePath("")}, {"rid", variant.RID(0)}, {"object", variant.ObjectID(0)}, {"callable", variant.Callable{}},
	{"signal", variant.Signal{}}, {"dictionary", nil}, {"array", nil}, {"bytes", nil},
	{"int32_array", []int32{}}, {"int64_array", []int64{}}, {"float32_array", []float32{}}, {"float64_array", []float64{}},
	{"string_array", []string{}}, {"vector2_array", []geom.Vec2{}}, {"vector3_array", []geom.Vec3{}},
	{"color_array", []variant.Color{}}, {"vector4_array", []variant.Vector4{}},
}

func typeNamed(name string) (variant.Type, error) {
	for t, kind := range kinds {
		if kind.name == name || name == "" {
			return variant.Type(t), nil
		}
	}
	return 0, fmt.Errorf("unknown type of value %q", name)
}

// UnmarshalJSON fails on a type that it does not know.
func (v *Value) UnmarshalJSON(text []byte) error {
	var spelt struct {
		T, Key, Elem string
		V            json.RawMessage
	}
	if err := json.Unmarshal(text, &spelt); err != nil {
		return err
	}
	var types [3]variant.Type
	for i, name := range []string{spelt.T, spelt.Key, spelt.Elem} {
		var err error
		if types[i], err = typeNamed(name); err != nil {
			return err
		}
	}
	keys, elements := variant.Element{Type: types[1]}, variant.Element{Type: types[2]}
	if spelt.V == nil || types[0] == variant.TypeNil {
		v.Go = kinds[types[0]].zero
		return nil
	}
	switch types[0] {
	case variant.TypePackedByteArray:
		data, err := hex.AppendDecode([]byte{}, []byte(strings.Trim(string(spelt.V), `"`)))
		v.Go = data
		return err
	case variant.TypeArray:
		var items []Value
		err := json.Unmarshal(spelt.V, &items)
		list := []any{}
		for _, item := range items {
			list = append(list, item.Go)
		}
		if v.Go = list; spelt.Elem != "" {
			v.Go = variant.TypedArray{Of: elements, Values: list}
		}
		return err
	case variant.TypeDictionary:
		var items [][2]Value
		err := json.Unmarshal(spelt.V, &items)
		pairs := variant.Dictionary{}
		for _, item := range items {
			pairs = append(pairs, variant.Pair{Key: item[0].Go, Value: item[1].Go})
		}
		if v.Go = pairs; spelt.Key+spelt.Elem != "" {
			v.Go = variant.TypedDictionary{Keys: keys, Values: elements, Pairs: pairs}
		}
		return err
	}
	var err error
	v.Go, err = Like(kinds[types[0]].zero, spelt.V)
	if b, ok := v.Go.(variant.Basis); ok {
		v.Go = byRows(b)
	} else if t, ok := v.Go.(variant.Transform3D); ok {
		v.Go = variant.Transform3D{Basis: byRows(t.Basis), Origin: t.Origin}
	}
	return err
}

func byRows(rows variant.Basis) (b variant.Basis) {
	b.X.X, b.Y.X, b.Z.X = rows.X.X, rows.X.Y, rows.X.Z
	b.X.Y, b.Y.Y, b.Z.Y = rows.Y.X, rows.Y.Y, rows.Y.Z
	b.X.Z, b.Y.Z, b.Z.Z = rows.Z.X, rows.Z.Y, rows.Z.Z
	return b
}

// Like reads bare JSON as the type of a model. A struct of numbers is a flat list, in the order of its fields.
func Like(model any, text json.RawMessage) (any, error) {
	into := reflect.New(reflect.TypeOf(model)).Elem()
	err := fill(into, text)
	return into.Interface(), err
}

func fill(into reflect.Value, text json.RawMessage) error {
	var n Number
	switch {
	case into.CanFloat():
		err := json.Unmarshal(text, &n)
		into.SetFloat(n.Float())
		return err
	case into.CanInt() || into.CanUint():
		return json.Unmarshal([]byte(strings.Trim(string(text), `"`)), into.Addr().Interface())
	case into.Kind() != reflect.Slice && into.Kind() != reflect.Struct:
		return json.Unmarshal(text, into.Addr().Interface())
	}
	var items []json.RawMessage
	if err := json.Unmarshal(text, &items); err != nil {
		return err
	}
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	}
	slots := leaves(into)
	if len(slots) != len(items) {
		return fmt.Errorf("%s is no %v", text, into.Type())
	}
	for i, slot := range slots {
		if err := fill(slot, items[i]); err != nil {
			return err
		}
	}
	return nil
}

func leaves(v reflect.Value) (all []reflect.Value) {
	if v.Kind() == reflect.Slice {
		for _, item := range v.Seq2() {
			all = append(all, item)
		}
		return all
	}
	for _, field := range v.Fields() {
		if field.Kind() == reflect.Struct {
			all = append(all, leaves(field)...)
		} else {
			all = append(all, field)
		}
	}
	return all
}
