package value

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tickwire/tickwire/geom"
)

// Sort is the kind of editor that a value needs.
type Sort string

// The sorts, with what Get returns for each.
const (
	Bool     Sort = "bool"
	Int      Sort = "int"      // int64 or uint64
	Float    Sort = "float"    // float64, or "NaN", "+Inf" or "-Inf"
	Angle    Sort = "angle"    // as Float, in radians
	Duration Sort = "duration" // "1.5s"
	String   Sort = "string"
	Bytes    Sort = "bytes"    // base64
	Text     Sort = "text"     // what MarshalText gives
	Binary   Sort = "binary"   // what MarshalBinary gives, in base64
	Entity   Sort = "entity"   // tickwire.Entity
	Constant Sort = "constant" // its name, or nil
	Vec2     Sort = "vec2"     // a list
	Vec3     Sort = "vec3"     // a list
	Quat     Sort = "quat"     // a list: x, y, z, w
	Color    Sort = "color"    // "#rrggbbaa"
	Array    Sort = "array"    // a list
	List     Sort = "list"     // a list
	Map      Sort = "map"      // a map, with its keys as text
	Struct   Sort = "struct"   // a map, by Go's field names
	Opaque   Sort = "opaque"   // nil: a pointer, function or the like, which structs leave out
)

// maxDepth stops values that contain themselves, which a field tagged net:"-" may.
const maxDepth = 32

// shape is what reflection says of a type.
type shape struct {
	sort Sort
	// names and indices are those of the fields that can be edited, and embedded has places in names.
	names             []string
	indices, embedded []int
}

var shapes sync.Map // of *shape, by reflect.Type

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{sort: sortOf(t, nil)}
	if slices.Contains([]Sort{Struct, Vec2, Vec3, Quat, Color}, s.sort) {
		for f := range t.Fields() {
			sort := sortOf(f.Type, nil)
			embeds := f.Anonymous && sort == Struct
			if sort == Opaque || !f.IsExported() && !embeds {
				continue
			}
			if embeds {
				s.embedded = append(s.embedded, len(s.names))
			}
			s.names, s.indices = append(s.names, f.Name), append(s.indices, f.Index[0])
		}
	}
	shapes.Store(t, s)
	return s
}

var knownSorts = map[reflect.Type]Sort{
	reflect.TypeFor[time.Duration](): Duration, reflect.TypeFor[geom.Angle](): Angle,
	reflect.TypeFor[geom.Vec2](): Vec2, reflect.TypeFor[geom.Vec3](): Vec3, reflect.TypeFor[geom.Quat](): Quat, reflect.TypeFor[geom.Color](): Color,
}

func has[I any](t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[I]()) }

// codecOf ignores methods that may be promoted from one field of several, which would stand for them all.
func codecOf(t reflect.Type) Sort {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); f.Anonymous && (f.Type.Kind() == reflect.Pointer || t.NumField() > 1 && codecOf(f.Type) != "") {
			return ""
		}
	}
	switch {
	case has[encoding.TextMarshaler](t) && has[encoding.TextUnmarshaler](t):
		return Text
	case has[encoding.BinaryUnmarshaler](t) && (has[encoding.BinaryMarshaler](t) || has[encoding.BinaryAppender](t)):
		return Binary
	}
	return ""
}

// sortOf takes the collections that t is within.
func sortOf(t reflect.Type, open []reflect.Type) Sort {
	if sort, ok := knownSorts[t]; ok {
		return sort
	}
	if t.Kind() == reflect.Struct && t.ConvertibleTo(entityType) {
		return Entity
	}
	if t.PkgPath() == entityType.PkgPath() && strings.HasPrefix(t.Name(), "Const[") {
		return Constant
	}
	if sort := codecOf(t); sort != "" {
		return sort
	}
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return Bool
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return Int
	case kind == reflect.Float32 || kind == reflect.Float64:
		return Float
	case kind == reflect.String:
		return String
	case kind == reflect.Struct:
		return Struct
	case kind != reflect.Array && kind != reflect.Slice && kind != reflect.Map,
		slices.Contains(open, t), sortOf(t.Elem(), append(open, t)) == Opaque:
		return Opaque
	case kind == reflect.Array:
		return Array
	case kind == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		return Bytes
	case kind == reflect.Slice:
		return List
	case slices.Contains([]Sort{Bool, Int, Duration, String, Text, Binary, Entity, Constant}, sortOf(t.Key(), nil)):
		return Map
	}
	return Opaque
}
