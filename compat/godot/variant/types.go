package variant

import (
	"fmt"
	"reflect"

	"github.com/tickwire/tickwire/geom"
)

// Type is a Variant's type, by Godot 4's number.
type Type uint8

// The types. TypeNil as a container's element type means any.
const (
	TypeNil Type = iota
	TypeBool
	TypeInt
	TypeFloat
	TypeString
	TypeVector2
	TypeVector2i
	TypeRect2
	TypeRect2i
	TypeVector3
	TypeVector3i
	TypeTransform2D
	TypeVector4
	TypeVector4i
	TypePlane
	TypeQuaternion
	TypeAABB
	TypeBasis
	TypeTransform3D
	TypeProjection
	TypeColor
	TypeStringName
	TypeNodePath
	TypeRID
	TypeObject
	TypeCallable
	TypeSignal
	TypeDictionary
	TypeArray
	TypePackedByteArray
	TypePackedInt32Array
	TypePackedInt64Array
	TypePackedFloat32Array
	TypePackedFloat64Array
	TypePackedStringArray
	TypePackedVector2Array
	TypePackedVector3Array
	TypePackedColorArray
	TypePackedVector4Array
)

type (
	// Vector2i is a point of a grid.
	Vector2i struct{ X, Y int32 }
	// Vector3i is a point of a grid in space.
	Vector3i struct{ X, Y, Z int32 }
	// Vector4 is four reals.
	Vector4 struct{ X, Y, Z, W float32 }
	// Vector4i is four integers.
	Vector4i struct{ X, Y, Z, W int32 }
	// Rect2 is a rectangle.
	Rect2 struct{ Position, Size geom.Vec2 }
	// Rect2i is a rectangle of a grid.
	Rect2i struct{ Position, Size Vector2i }
	// AABB is a box.
	AABB struct{ Position, Size geom.Vec3 }
	// Plane is a normal and a distance from the origin.
	Plane struct {
		Normal geom.Vec3
		D      float32
	}
	// Transform2D is two axes and an origin.
	Transform2D struct{ X, Y, Origin geom.Vec2 }
	// Basis is three axes, which are its columns.
	Basis struct{ X, Y, Z geom.Vec3 }
	// Transform3D is a Basis and an origin.
	Transform3D struct {
		Basis  Basis
		Origin geom.Vec3
	}
	// Projection is four columns.
	Projection struct{ X, Y, Z, W Vector4 }
	// Color has parts from 0 to 1, or beyond for high dynamic range.
	Color struct{ R, G, B, A float32 }

	// StringName is an interned string. Godot 3 gets it as a String.
	StringName string
	// NodePath is a path as Godot prints it, such as "/root/Game/Player:position:x".
	NodePath string
	// RID names a resource of the sender's. Godot 3 sends none of it.
	RID uint64
	// ObjectID is what Godot sends in place of an object. It means nothing in another process.
	ObjectID uint64
	// Callable is a function, of which Godot sends nothing.
	Callable struct{}
	// Signal is a signal of one of the sender's objects.
	Signal struct {
		Name   string
		Object ObjectID
	}

	// Dictionary keeps its order, and may have keys of any type.
	Dictionary []Pair
	// Pair is an entry of a Dictionary.
	Pair struct{ Key, Value any }

	// Element is what a typed container holds. The zero value is anything.
	Element struct {
		Type Type
		// Class names a built-in class, for TypeObject.
		Class string
	}
	// TypedArray is such as an Array[int]. Godot 3 gets it as an Array.
	TypedArray struct {
		Of     Element
		Values []any
	}
	// TypedDictionary is such as a Dictionary[String, int]. Godot 3 gets it as a Dictionary.
	TypedDictionary struct {
		Keys, Values Element
		Pairs        Dictionary
	}
)

// Get returns the value of the last pair whose key equals one as it is decoded: an int is an int64.
func (d Dictionary) Get(key any) (value any, ok bool) {
	for i := len(d) - 1; i >= 0; i-- {
		if reflect.DeepEqual(d[i].Key, key) {
			return d[i].Value, true
		}
	}
	return nil, false
}

// types has each Type's name, and a value of the Go type that it is decoded as.
var types = [...]struct {
	name string
	zero any
}{
	{"null", nil}, {"bool", false}, {"int", int64(0)}, {"float", 0.0}, {"String", ""},
	{"Vector2", geom.Vec2{}}, {"Vector2i", Vector2i{}}, {"Rect2", Rect2{}}, {"Rect2i", Rect2i{}},
	{"Vector3", geom.Vec3{}}, {"Vector3i", Vector3i{}}, {"Transform2D", Transform2D{}},
	{"Vector4", Vector4{}}, {"Vector4i", Vector4i{}}, {"Plane", Plane{}}, {"Quaternion", geom.Quat{}},
	{"AABB", AABB{}}, {"Basis", Basis{}}, {"Transform3D", Transform3D{}}, {"Projection", Projection{}}, {"Color", Color{}},
	{"StringName", StringName("")}, {"NodePath", NodePath("")}, {"RID", RID(0)}, {"Object", ObjectID(0)},
	{"Callable", Callable{}}, {"Signal", Signal{}}, {"Dictionary", Dictionary{}}, {"Array", []any{}},
	{"PackedByteArray", []byte{}}, {"PackedInt32Array", []int32{}}, {"PackedInt64Array", []int64{}},
	{"PackedFloat32Array", []float32{}}, {"PackedFloat64Array", []float64{}}, {"PackedStringArray", []string{}},
	{"PackedVector2Array", []geom.Vec2{}}, {"PackedVector3Array", []geom.Vec3{}},
	{"PackedColorArray", []Color{}}, {"PackedVector4Array", []Vector4{}},
}

// godot3Types is by Godot 3's number.
var godot3Types = []Type{
	TypeNil, TypeBool, TypeInt, TypeFloat, TypeString, TypeVector2, TypeRect2, TypeVector3, TypeTransform2D,
	TypePlane, TypeQuaternion, TypeAABB, TypeBasis, TypeTransform3D, TypeColor, TypeNodePath, TypeRID, TypeObject,
	TypeDictionary, TypeArray, TypePackedByteArray, TypePackedInt32Array, TypePackedFloat32Array,
	TypePackedStringArray, TypePackedVector2Array, TypePackedVector3Array, TypePackedColorArray,
}

var typeOfGo = func() map[reflect.Type]Type {
	m := map[reflect.Type]Type{reflect.TypeFor[TypedArray](): TypeArray, reflect.TypeFor[TypedDictionary](): TypeDictionary}
	for t, info := range types {
		m[reflect.TypeOf(info.zero)] = Type(t)
	}
	return m
}()

// String returns Godot's name for the type.
func (t Type) String() string {
	if int(t) < len(types) {
		return types[t].name
	}
	return fmt.Sprint("type ", uint8(t))
}

// holds reports whether a container may have a value of a type.
func (e Element) holds(t Type) bool {
	return e.Type == TypeNil || e.Type == t || e.Type == TypeObject && t == TypeNil
}

// hasReals reports whether a double-precision engine writes the type with wider parts.
func (t Type) hasReals() bool {
	switch t {
	case TypeVector2, TypeRect2, TypeVector3, TypeTransform2D, TypeVector4, TypePlane, TypeQuaternion, TypeAABB, TypeBasis,
		TypeTransform3D, TypeProjection, TypePackedVector2Array, TypePackedVector3Array, TypePackedVector4Array:
		return true
	}
	return false
}

// transposed turns columns into the rows of the wire, and back.
func (b Basis) transposed() Basis {
	return Basis{geom.V3(b.X.X, b.Y.X, b.Z.X), geom.V3(b.X.Y, b.Y.Y, b.Z.Y), geom.V3(b.X.Z, b.Y.Z, b.Z.Z)}
}

// The parts of a header beyond its type.
const (
	wide = 1 << 16

	untyped, byType, byClass = 0, 1, 2
	firstElement             = 16
	secondElement            = 18

	topBit = 1 << 31
)
