// Package variant reads and writes Godot's Variants, as var_to_bytes and bytes_to_var do, in the manner of encoding/json.
//
// Decoding into an interface gives:
//
//	null, bool, int, float, String    nil, bool, int64, float64, string
//	Vector2, Vector3, Quaternion      geom.Vec2, geom.Vec3, geom.Quat
//	Array, Dictionary                 []any, Dictionary; or TypedArray, TypedDictionary
//	the packed arrays                 []byte, []int32, []int64, []float32, []float64, []string,
//	                                  []geom.Vec2, []geom.Vec3, []Color, []Vector4
//	anything else                     this package's type of the same name
//
// Encoding takes those, and any other number, string, pointer, slice, array, map or struct. A geom.Color is a Color.
// A map is a Dictionary with sorted keys. A struct is a Dictionary of its exported fields, named in snake_case or by
// a tag such as `godot:"hp"`; `godot:"-"` leaves one out.
//
// Objects and scripts are refused, since loading one runs code. The vectors of a double-precision engine are rounded to float32.
package variant

import (
	"cmp"
	"fmt"
)

// Version is a major version of Godot. The two number their types differently.
type Version uint8

// The versions.
const (
	Godot4 Version = iota
	Godot3
)

func (v Version) String() string {
	if v == Godot3 {
		return "Godot 3"
	}
	return "Godot 4"
}

// Codec holds a version and limits. The zero value is for Godot 4.
// Whatever the limits, decoding allocates in proportion to the input's length, never to what it claims.
type Codec struct {
	Version Version
	// MaxDepth bounds the nesting of arrays and dictionaries. The default is 64, and the most Godot's own 1,024.
	MaxDepth int
	// MaxSize bounds the bytes of a value that is decoded. The default is 16 MiB.
	MaxSize int
}

func (c Codec) maxDepth() int { return min(cmp.Or(c.MaxDepth, 64), 1024) }
func (c Codec) maxSize() int  { return max(cmp.Or(c.MaxSize, 16<<20), 0) }

// SyntaxError says where and why input is not an acceptable Variant.
type SyntaxError struct {
	Offset int
	Reason string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("bad Variant at byte %d: %s", e.Offset, e.Reason)
}

// Marshal is Godot 4's var_to_bytes.
func Marshal(value any) ([]byte, error) { return Codec{}.Append(nil, value) }

// Unmarshal is Godot 4's bytes_to_var, into what a pointer points to.
func Unmarshal(data []byte, into any) error { return Codec{}.Unmarshal(data, into) }

// Unmarshal decodes the one value that data holds, and stores it as [Convert] does.
func (c Codec) Unmarshal(data []byte, into any) error {
	value, n, err := c.Decode(data)
	if err != nil {
		return err
	}
	if n < len(data) {
		return &SyntaxError{n, fmt.Sprintf("%d bytes follow the value", len(data)-n)}
	}
	return Convert(value, into)
}
