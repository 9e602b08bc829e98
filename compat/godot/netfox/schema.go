package netfox

import (
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// Schema is one of netfox's encodings for a property. Get one from [ParseSchema].
type Schema struct {
	name  string
	codec codec
}

type codec struct {
	put func(dst []byte, value any) ([]byte, error)
	get func(r *foxwire.Reader) any
	// number is set for those that can be a vector's parts, and integer for those that can be a count.
	number  *number
	integer bool
}

// ParseSchema takes a schema as netfox's NetworkSchemas names it, or "" for the default, variant:
//
//	variant, bool8, string, c_string
//	int8 to int64, uint8 to uint64, varuint, float16, float32, float64
//	ufrac, sfrac, degrees and radians, each with 8, 16 or 32
//	vec2, vec3, vec4, quat, normal2, normal3, transform2 and transform3, as in vec3f32 or vec3t(sfrac8)
//	array_of(item, size) and dictionary(key, value, size), by default of variant with a uint16 size
//
// Before Godot 4.4, netfox writes float32 in place of float16, so name that.
func ParseSchema(text string) (Schema, error) {
	c, rest, err := parseSchema(strings.Join(strings.Fields(text), ""), 0)
	if err == nil && rest != "" {
		err = fmt.Errorf("%q follows its end", rest)
	}
	if err != nil {
		return Schema{}, fmt.Errorf("schema %q: %w", text, err)
	}
	return Schema{text, c}, nil
}

func (s Schema) String() string {
	if s.name == "" {
		return "variant"
	}
	return s.name
}

func (s Schema) orDefault() codec {
	if s.codec.put == nil {
		return variantCodec
	}
	return s.codec
}

// Append adds a value, which may be of any Go type that package variant can turn into the schema's. As in Godot, a
// number that does not fit an integer is truncated and wraps. After an error it returns dst as it was.
func (s Schema) Append(dst []byte, value any) ([]byte, error) {
	out, err := s.orDefault().put(dst, value)
	if err != nil {
		return dst, fmt.Errorf("as %v: %w", s, err)
	}
	return out, nil
}

// Decode reads the value that data starts with, as package variant would give it, and says how many bytes it took.
func (s Schema) Decode(data []byte) (value any, n int, err error) {
	r := foxwire.Format{}.Read(data)
	if value = s.orDefault().get(&r); r.Err != nil {
		return nil, 0, fmt.Errorf("as %v: %w", s, r.Err)
	}
	return value, r.Offset(), nil
}

const maxSchemaDepth = 16

func parseSchema(text string, depth int) (c codec, rest string, err error) {
	if depth > maxSchemaDepth {
		return c, "", fmt.Errorf("it nests deeper than %d", maxSchemaDepth)
	}
	end := strings.IndexAny(text+",", "(,)")
	name, rest := text[:end], text[end:]
	var args []codec
	if inner, open := strings.CutPrefix(rest, "("); open {
		for rest = inner; !strings.HasPrefix(rest, ")"); rest = strings.TrimPrefix(rest, ",") {
			if rest == "" {
				return c, "", fmt.Errorf("%s( is not closed", name)
			}
			if c, rest, err = parseSchema(rest, depth+1); err != nil {
				return c, "", err
			}
			args = append(args, c)
		}
		rest = rest[1:]
	}
	c, err = buildSchema(name, args)
	return c, rest, err
}

func buildSchema(name string, args []codec) (codec, error) {
	if c, ok := scalars[name]; ok && len(args) == 0 {
		return c, nil
	}
	if width := map[string]int{"array_of": 1, "dictionary": 2}[name]; width > 0 {
		parts := []codec{variantCodec, variantCodec, scalars["uint16"]}[2-width:]
		if copy(parts, args) < len(args) || !parts[width].integer {
			return codec{}, fmt.Errorf("%s takes at most %d schemas, of which the last is an integer for its size", name, width+1)
		}
		return container(parts[:width], *parts[width].number), nil
	}
	for family, build := range vectorFamilies {
		switch suffix, ok := strings.CutPrefix(name, family); {
		case !ok:
		case (suffix == "f16" || suffix == "f32" || suffix == "f64") && len(args) == 0:
			return build(*scalars["float"+suffix[1:]].number), nil
		case (suffix == "t" || suffix == "") && len(args) == 1 && args[0].number != nil:
			return build(*args[0].number), nil
		default:
			return codec{}, fmt.Errorf("%s needs a number for its parts, as in %[1]sf32 or %[1]st(sfrac16)", family)
		}
	}
	return codec{}, fmt.Errorf("netfox has no %s with %d arguments; it has such as variant, bool8, int32, float32, vec3f32 and array_of(uint8)", name, len(args))
}
