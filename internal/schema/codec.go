package schema

import (
	"encoding"
	"fmt"
	"reflect"
)

var (
	marshaler   = reflect.TypeFor[encoding.BinaryMarshaler]()
	appender    = reflect.TypeFor[encoding.BinaryAppender]()
	unmarshaler = reflect.TypeFor[encoding.BinaryUnmarshaler]()
)

// isCodec reports whether a type encodes itself, and refuses one that would
// lose data in doing so.
func isCodec(goType reflect.Type) (bool, error) {
	pointer := reflect.PointerTo(goType)
	marshals, unmarshals := pointer.Implements(marshaler) || pointer.Implements(appender), pointer.Implements(unmarshaler)
	if marshals != unmarshals {
		return false, fmt.Errorf("%v is half a codec; give it both MarshalBinary and UnmarshalBinary", goType)
	}
	if !marshals {
		return false, nil
	}
	// Reflection cannot tell a promoted method from the type's own.
	for i := 0; goType.Kind() == reflect.Struct && i < goType.NumField(); i++ {
		f := goType.Field(i)
		if f.Anonymous && (f.Type.Implements(unmarshaler) || goType.NumField() > 1 && reflect.PointerTo(f.Type).Implements(unmarshaler)) {
			return false, fmt.Errorf("%v embeds %v, whose codec would stand for the whole struct; give that field a name", goType, f.Type)
		}
	}
	if goType.Implements(unmarshaler) {
		return false, fmt.Errorf("the UnmarshalBinary of %v would fill a copy; give it a pointer receiver", goType)
	}
	return true, nil
}
