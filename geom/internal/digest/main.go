// Digest prints a line for each function of geom: its name, and a hash of its results over seeded
// inputs. A test builds it for several platforms and compares the lines.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"

	"github.com/tickwire/tickwire/geom"
)

const calls = 4000

// The methods of these types are found by reflection.
var types = []any{geom.Angle(0), geom.Vec2{}, geom.Vec3{}, geom.Quat{}, geom.Shape{}, geom.Solid{}, geom.Slider{}}

var functions = map[string]any{
	"V2": geom.V2[float64], "V3": geom.V3[int], "AxisAngle": geom.AxisAngle,
	"Sphere": geom.Sphere, "Capsule": geom.Capsule, "Box": geom.Box,

	// The compiler may fuse this one, which shows that the comparison can fail.
	"control": func(a, b, c float32) float32 { return a*b + c },
}

func main() {
	for name, function := range functions {
		report(name, reflect.ValueOf(function))
	}
	for _, value := range types {
		t := reflect.TypeOf(value)
		for method := range t.Methods() {
			report(t.Name()+"."+method.Name, method.Func)
		}
	}
}

func report(name string, function reflect.Value) {
	in := inputs{source: rand.NewPCG(1, 2)}
	var sum digest
	for call := range calls {
		in.wild, in.flat = call%8 == 0, call%3 == 0
		var args []reflect.Value
		for t := range function.Type().Ins() {
			arg := reflect.New(t).Elem()
			in.fill(arg)
			args = append(args, arg)
		}
		for _, result := range function.Call(args) {
			sum.add(result)
		}
	}
	fmt.Printf("%s %016x\n", name, sum)
}

type digest uint64

func (d *digest) mix(word uint64) {
	*d = (*d ^ digest(word) + 1) * 0x9e3779b97f4a7c15
	*d ^= *d >> 32
}

func (d *digest) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.Float32:
		x := v.Float()
		if math.IsNaN(x) {
			x = math.NaN()
		}
		d.mix(math.Float64bits(x))
	case reflect.Int:
		d.mix(uint64(v.Int()))
	case reflect.Bool:
		if d.mix(0); v.Bool() {
			d.mix(1)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.add(v.Field(i))
		}
	case reflect.Slice:
		d.mix(uint64(v.Len()))
		for i := range v.Len() {
			d.add(v.Index(i))
		}
	default:
		panic("cannot hash a " + v.Type().String())
	}
}
