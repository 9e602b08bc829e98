package plain

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall/js"
	"unsafe"

	"github.com/tickwire/tickwire/internal/schema"
)

var (
	objectType = js.Global().Get("Object")
	arrayType  = js.Global().Get("Array")
	mapType    = js.Global().Get("Map")
	bytesType  = js.Global().Get("Uint8Array")
)

// Read sets the Go value at a pointer from JavaScript's. A field that is left out keeps
// its value. A bigint must come as its decimal text, since syscall/js cannot look at one.
func Read(v js.Value, layout *schema.Layout, at unsafe.Pointer, constants Constants) error {
	if err := read(v, layout.Type, at, constants); err != nil {
		return fmt.Errorf("%s%w", layout.Name, err)
	}
	return nil
}

// The errors of read go after a path.
func mustBe(what string) error { return errors.New(" must be " + what) }

func read(v js.Value, t *schema.Type, at unsafe.Pointer, constants Constants) error {
	switch t.Kind {
	case schema.Bool:
		if v.Type() != js.TypeBoolean {
			return mustBe("true or false")
		}
		*(*bool)(at) = v.Bool()
	case schema.Int, schema.Uint:
		return readInteger(v, t, at)
	case schema.Ref, schema.Const, schema.String:
		return readText(v, t, at, constants)
	case schema.Bytes, schema.Codec:
		return readBytes(v, t, at)
	case schema.Array, schema.Slice:
		return readList(v, t, at, constants)
	case schema.Map:
		return readMap(v, t, at, constants)
	case schema.Unit2, schema.Unit3, schema.Quat, schema.Struct, schema.Vec2, schema.Vec3, schema.Color:
		return readObject(v, t, at, constants)
	default:
		return readFloat(v, t.GoType().Size(), at)
	}
	return nil
}

func readFloat(v js.Value, size uintptr, at unsafe.Pointer) error {
	switch {
	case v.Type() != js.TypeNumber:
		return mustBe("a number")
	case size == 4:
		*(*float32)(at) = float32(v.Float())
	default:
		*(*float64)(at) = v.Float()
	}
	return nil
}

// readInteger takes the nearest that fits.
func readInteger(v js.Value, t *schema.Type, at unsafe.Pointer) error {
	var digits string
	switch {
	case v.Type() == js.TypeNumber && !math.IsNaN(v.Float()):
		digits = strconv.FormatFloat(math.Floor(min(max(v.Float(), -1e20), 1e20)+0.5), 'f', 0, 64)
	case v.Type() == js.TypeString:
		digits = v.String()
	}
	// Out of range, these give the nearest.
	n, err := strconv.ParseInt(digits, 10, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return mustBe("a whole number")
	}
	if to := reflect.NewAt(t.GoType(), at).Elem(); t.Kind == schema.Int {
		to.SetInt(min(max(n, int64(t.Min)), int64(t.Min+t.Span)))
	} else {
		u, _ := strconv.ParseUint(digits, 10, 64)
		to.SetUint(min(max(u, t.Min), t.Min+t.Span))
	}
	return nil
}

func readText(v js.Value, t *schema.Type, at unsafe.Pointer, constants Constants) error {
	if v.Type() != js.TypeString {
		return mustBe("a string")
	}
	switch s := v.String(); {
	case t.Kind == schema.String:
		*(*string)(at) = s
	case t.Kind == schema.Ref && ParseEntity(s, at) != nil:
		return mustBe(`an entity's id, or ""`)
	case t.Kind == schema.Const:
		if *(*uint16)(at) = constants.ConstantID(t.Name, s); s != "" && *(*uint16)(at) == 0 {
			return mustBe(`the name of a ` + t.Name + `, or ""`)
		}
	}
	return nil
}

// ParseEntity sets the handle at a pointer from its text.
func ParseEntity(id string, at unsafe.Pointer) error {
	first, second, _ := strings.Cut(cmp.Or(id, "0.0"), ".")
	index, indexErr := strconv.ParseUint(first, 10, 32)
	generation, generationErr := strconv.ParseUint(second, 10, 32)
	if indexErr != nil || generationErr != nil {
		return fmt.Errorf("%q is not an entity's id", id)
	}
	*(*[2]uint32)(at) = [2]uint32{uint32(index), uint32(generation)}
	return nil
}

// Bytes copies a Uint8Array.
func Bytes(v js.Value) (data []byte, ok bool) {
	if !v.InstanceOf(bytesType) {
		return nil, false
	}
	data = make([]byte, v.Length())
	js.CopyBytesToGo(data, v)
	return data, true
}

func readBytes(v js.Value, t *schema.Type, at unsafe.Pointer) error {
	data, ok := Bytes(v)
	if !ok {
		return mustBe("a Uint8Array")
	}
	if t.Kind == schema.Bytes {
		*(*[]byte)(at) = data
	} else if err := reflect.NewAt(t.GoType(), at).Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(data); err != nil {
		return fmt.Errorf(" could not be decoded: %w", err)
	}
	return nil
}

func readList(v js.Value, t *schema.Type, at unsafe.Pointer, constants Constants) error {
	if !v.InstanceOf(arrayType) {
		return mustBe("an array")
	}
	n := v.Length()
	if t.Kind == schema.Slice {
		items := reflect.MakeSlice(t.GoType(), n, n)
		reflect.NewAt(t.GoType(), at).Elem().Set(items)
		at = items.UnsafePointer()
	} else if n > t.Len {
		return mustBe("an array of " + strconv.Itoa(t.Len))
	}
	for i := range n {
		if err := read(v.Index(i), t.Elem, unsafe.Add(at, uintptr(i)*t.Elem.GoType().Size()), constants); err != nil {
			return fmt.Errorf("[%d]%w", i, err)
		}
	}
	return nil
}

func readMap(v js.Value, t *schema.Type, at unsafe.Pointer, constants Constants) error {
	if !v.InstanceOf(mapType) {
		return mustBe("a Map")
	}
	entries, m := arrayType.Call("from", v), reflect.MakeMap(t.GoType())
	for i := range entries.Length() {
		key, item := reflect.New(t.Key.GoType()), reflect.New(t.Elem.GoType())
		if err := read(entries.Index(i).Index(0), t.Key, key.UnsafePointer(), constants); err != nil {
			return fmt.Errorf("'s key%w", err)
		}
		if err := read(entries.Index(i).Index(1), t.Elem, item.UnsafePointer(), constants); err != nil {
			return fmt.Errorf("'s item%w", err)
		}
		m.SetMapIndex(key.Elem(), item.Elem())
	}
	reflect.NewAt(t.GoType(), at).Elem().Set(m)
	return nil
}

func readObject(v js.Value, t *schema.Type, at unsafe.Pointer, constants Constants) error {
	if v.Type() != js.TypeObject {
		return mustBe("an object")
	}
	keys := objectType.Call("keys", v)
	for i := range keys.Length() {
		name := keys.Index(i).String()
		field, axis := slices.IndexFunc(t.Fields, func(f schema.Field) bool { return f.Name == name }), strings.Index(axes(t.Kind), name)
		var err error
		switch member := v.Get(name); {
		case member.IsUndefined():
		case field >= 0:
			err = read(member, t.Fields[field].Type, unsafe.Add(at, t.Fields[field].Offset()), constants)
		case axis >= 0 && len(name) == 1:
			err = readFloat(member, 4, unsafe.Add(at, 4*axis))
		default:
			err = errors.New(" is no field")
		}
		if err != nil {
			return fmt.Errorf(".%s%w", name, err)
		}
	}
	return nil
}
