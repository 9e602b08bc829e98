package main

import (
	"math"
	"math/rand/v2"
	"reflect"

	"github.com/tickwire/tickwire/geom"
)

// inputs makes arguments from integers by exact steps, so they are the same on every platform. It
// calls nothing in geom, so a function that differs does not make others seem to.
type inputs struct {
	source *rand.PCG
	wild   bool // some numbers have any size, or are not finite
	flat   bool // everything is in the plane Z = 0
}

func (in *inputs) oneIn(n uint64) bool { return in.source.Uint64()%n == 0 }

// number is mostly from -4 to 4, where solids often meet.
func (in *inputs) number() float32 {
	bits := in.source.Uint64()
	switch {
	case in.wild && in.oneIn(4):
		return math.Float32frombits(uint32(bits))
	case in.wild && in.oneIn(8):
		return float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.Pi, 1e-44}[bits%6])
	case in.oneIn(6):
		return float32(int(bits%9)-4) / 2
	}
	return float32(int32(bits)>>7) / (1 << 22)
}

func (in *inputs) fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Float32:
		v.SetFloat(float64(in.number()))
	case reflect.Float64:
		v.SetFloat(float64(int64(in.source.Uint64())>>11) / (1 << 40))
	case reflect.Int:
		v.SetInt(int64(int32(in.source.Uint64())))
	case reflect.Bool:
		v.SetBool(in.oneIn(2))
	case reflect.Slice:
		length := int(in.source.Uint64() % 8)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			in.fill(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			in.fill(v.Field(i))
		}
		in.tame(v.Addr().Interface())
	default:
		panic("cannot make a " + v.Type().String())
	}
}

// tame makes a random value more like those in a game.
func (in *inputs) tame(value any) {
	switch v := value.(type) {
	case *geom.Vec3:
		if in.flat {
			v.Z = 0
		}
	case *geom.Quat:
		if in.flat {
			v.X, v.Y = 0, 0
		}
		square := func(x float32) float32 { return float32(x * x) }
		length := float32(math.Sqrt(float64(square(v.X) + square(v.Y) + square(v.Z) + square(v.W))))
		if in.oneIn(4) {
			*v = geom.Quat{}
		} else if !in.wild {
			*v = geom.Quat{X: v.X / length, Y: v.Y / length, Z: v.Z / length, W: v.W / length}
		}
	case *geom.Shape: // a negative size counts as zero, so this gives every kind of shape
		*v = geom.Shape{Half: geom.Vec3{X: v.Half.X / 2, Y: v.Half.Y / 2, Z: v.Half.Z / 2}, Radius: v.Radius / 3}
	case *geom.Slider:
		if v.Skin /= 100; in.oneIn(2) {
			v.Up = geom.Vec3{}
		}
	}
}
