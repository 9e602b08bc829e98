package netfox

import (
	"fmt"
	"math"
	"reflect"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

var vectorFamilies = map[string]func(part number) codec{
	"vec2": parts(func(v *geom.Vec2) []*float32 { return []*float32{&v.X, &v.Y} }),
	"vec3": parts(func(v *geom.Vec3) []*float32 { return axes(v) }),
	"vec4": parts(func(v *variant.Vector4) []*float32 { return []*float32{&v.X, &v.Y, &v.Z, &v.W} }),
	"quat": parts(func(v *geom.Quat) []*float32 { return []*float32{&v.X, &v.Y, &v.Z, &v.W} }),
	"transform2": parts(func(t *variant.Transform2D) []*float32 {
		return []*float32{&t.X.X, &t.X.Y, &t.Y.X, &t.Y.Y, &t.Origin.X, &t.Origin.Y}
	}),
	"transform3": parts(func(t *variant.Transform3D) []*float32 { return axes(&t.Basis.X, &t.Basis.Y, &t.Basis.Z, &t.Origin) }),
	"normal2":    normal2,
	"normal3":    normal3,
}

func axes(vectors ...*geom.Vec3) []*float32 {
	all := make([]*float32, 0, 3*len(vectors))
	for _, v := range vectors {
		all = append(all, &v.X, &v.Y, &v.Z)
	}
	return all
}

func parts[T any](list func(*T) []*float32) func(number) codec {
	return func(part number) codec {
		return typed(func(dst []byte, v T) ([]byte, error) {
			for _, p := range list(&v) {
				dst = part.put(dst, float64(*p))
			}
			return dst, nil
		}, func(r *foxwire.Reader) (v T) {
			for _, p := range list(&v) {
				*p = float32(part.get(r))
			}
			return v
		})
	}
}

func normal2(part number) codec {
	return typed(func(dst []byte, v geom.Vec2) ([]byte, error) {
		return part.put(dst, math.Atan2(float64(v.Y), float64(v.X))), nil
	}, func(r *foxwire.Reader) geom.Vec2 {
		sin, cos := math.Sincos(part.get(r))
		return geom.V2(cos, sin)
	})
}

// normal3 maps a direction to an octahedron, and unfolds that into a square.
func normal3(part number) codec {
	return typed(func(dst []byte, v geom.Vec3) ([]byte, error) {
		x, y := float64(v.X), float64(v.Y)
		if sum := math.Abs(x) + math.Abs(y) + math.Abs(float64(v.Z)); sum > 0 {
			x, y = x/sum, y/sum
		}
		if v.Z < 0 {
			x, y = fold(x, y), fold(y, x)
		}
		return part.put(part.put(dst, (x+1)/2), (y+1)/2), nil
	}, func(r *foxwire.Reader) geom.Vec3 {
		x, y := 2*part.get(r)-1, 2*part.get(r)-1
		z := 1 - math.Abs(x) - math.Abs(y)
		if z < 0 {
			x, y = fold(x, y), fold(y, x)
		}
		length := math.Sqrt(x*x + y*y + z*z)
		return geom.V3(x/length, y/length, z/length)
	})
}

func fold(own, other float64) float64 {
	if own < 0 {
		return math.Abs(other) - 1
	}
	return 1 - math.Abs(other)
}

// container is an array if each entry has one value, and a dictionary if two.
func container(entry []codec, size number) codec {
	return codec{
		put: func(dst []byte, value any) ([]byte, error) {
			values, err := flatten(value, len(entry))
			if err != nil {
				return nil, err
			}
			start, count := len(dst), float64(len(values)/len(entry))
			dst = size.put(dst, count)
			if written := (foxwire.Format{}).Read(dst[start:]); size.get(&written) != count {
				return nil, fmt.Errorf("%v entries are too many for the schema of its size", count)
			}
			for i, v := range values {
				if dst, err = entry[i%len(entry)].put(dst, v); err != nil {
					return nil, fmt.Errorf("entry %d: %w", i/len(entry), err)
				}
			}
			return dst, nil
		},
		get: func(r *foxwire.Reader) any {
			values, pairs := []any{}, variant.Dictionary{}
			start, count := r.Offset(), size.get(r)
			if count < 0 {
				r.Fail(start, "the count is %v", count)
			}
			// Each entry takes a byte or more, so a false count ends with the input.
			for ; count > 0 && r.Err == nil; count-- {
				if first := entry[0].get(r); len(entry) == 1 {
					values = append(values, first)
				} else {
					pairs = append(pairs, variant.Pair{Key: first, Value: entry[1].get(r)})
				}
			}
			if len(entry) == 1 {
				return values
			}
			return pairs
		},
	}
}

// flatten lists an array's values, or a dictionary's keys and values in turn.
func flatten(value any, width int) (values []any, err error) {
	if width == 1 {
		if v := reflect.ValueOf(value); v.Kind() == reflect.Array {
			for _, item := range v.Seq2() {
				values = append(values, item.Interface())
			}
			return values, nil
		}
		err = variant.Convert(value, &values)
		return values, err
	}
	pairs, ok := value.(variant.Dictionary)
	if !ok { // maps and structs get their order from package variant
		data, err := variant.Marshal(value)
		if err == nil {
			err = variant.Unmarshal(data, &pairs)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, pair := range pairs {
		values = append(values, pair.Key, pair.Value)
	}
	return values, nil
}
