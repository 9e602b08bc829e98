package schema

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

func identical[T any](k *Packer, l *Layout, a, b *T) bool {
	for _, p := range l.Parts {
		if !k.Identical(p, unsafe.Pointer(a), unsafe.Pointer(b)) {
			return false
		}
	}
	return true
}

// settles checks that a rounded value stays as it is: when rounded again, and when sent.
func settles[T any](t *testing.T, tag string, runs int, random func(*rand.Rand) T) {
	t.Helper()
	l, r, k := boxed[T](t, tag), seeded(), new(Packer)
	for range runs {
		once := box[T]{random(r)}
		original := once
		l.Unshare(unsafe.Pointer(&original))
		k.Round(l, unsafe.Pointer(&once))
		twice := once
		l.Unshare(unsafe.Pointer(&twice))
		misfit := k.Round(l, unsafe.Pointer(&twice))
		var sent box[T]
		err := l.Unpack(unsafe.Pointer(&sent), formOf(l, once))
		// Identical goes by the words of a direction, which would hide a value that creeps.
		crept := l.Lossy() && !reflect.DeepEqual(once, twice)
		if err != nil || misfit.Found() || crept || !identical(k, l, &once, &twice) || !identical(k, l, &once, &sent) {
			t.Errorf("%T %q: %v became %v, then %v (misfit %v), and arrives as %v (%v)", once.V, tag, original.V, once.V, twice.V, misfit.Found(), sent.V, err)
			return
		}
	}
}

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// awkward returns numbers around a range, on and between its steps, and now and then ones that fit nowhere.
func awkward[T ~float32 | ~float64](lo, hi, steps float64) func(*rand.Rand) T {
	return func(r *rand.Rand) T {
		if r.IntN(20) == 0 {
			return T(oneOf(r, lo, hi, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1e30, 1e-40))
		}
		step := math.Round((r.Float64()*1.2-0.1)*steps) + oneOf(r, 0, 0.5, 0.4999999, 0.5000001, r.Float64())
		return T(lo + step*(hi-lo)/steps)
	}
}

func TestRoundingNumbersTwiceIsRoundingOnce(t *testing.T) {
	for width := 1; width <= 32; width++ {
		for _, r := range [][2]float64{{0, 1}, {-5, 5}, {-0.7, 1.4}, {0, 1000}, {1000, 1001}, {-3e6, -1}} {
			tag, steps := fmt.Sprintf("range=%v..%v,bits=%d", r[0], r[1], width), float64(uint64(1)<<width-1)
			settles(t, tag, 300, awkward[float64](r[0], r[1], steps))
			if _, err := compile[box[float32]](map[string]string{"V": tag}); err == nil { // finer steps are refused
				settles(t, tag, 1000, awkward[float32](r[0], r[1], steps))
			}
		}
	}
	axis := awkward[float32](-0.7, 1.4, 210)
	settles(t, "range=-0.7..1.4,step=0.01", 2000, func(r *rand.Rand) geom.Vec3 { return geom.V3(axis(r), axis(r), axis(r)) })
	settles(t, "", 200, axis)
	settles(t, "", 200, awkward[float64](0, 1, 9))
	settles(t, "range=-300..300", 200, func(r *rand.Rand) int16 { return int16(r.IntN(800) - 400) })
	settles(t, "bits=4", 200, func(r *rand.Rand) uint8 { return uint8(r.Uint32()) })
	settles(t, "bits=40", 200, func(r *rand.Rand) int64 { return int64(r.Uint64()) >> r.IntN(64) })
}

// nearTies returns members that are often equal in size, or zero, give or take up to a few steps.
func nearTies(r *rand.Rand, width int) (v [4]float32) {
	shared, noise := r.NormFloat64(), oneOf(r, 0, 1e-7, 0.5/float64(int(1)<<width), 4/float64(int(1)<<width))
	for i := range v {
		v[i] = float32(oneOf(r, -1.0, 1)*oneOf(r, shared, shared, 0, r.NormFloat64()) + noise*r.NormFloat64())
	}
	if r.IntN(200) == 0 {
		v[r.IntN(4)] = float32(oneOf(r, math.NaN(), math.Inf(1), 1e30))
	}
	return v
}

func TestRoundingDirectionsTwiceIsRoundingOnce(t *testing.T) {
	for width := 2; width <= 20; width++ {
		tag, steps := fmt.Sprint("bits=", width), float64(int(3)<<width)
		settles(t, tag, 1000, awkward[geom.Angle](-3*math.Pi, 3*math.Pi, steps))
		settles(t, "angle,"+tag, 1000, awkward[float64](-3*math.Pi, 3*math.Pi, steps))
		settles(t, "unit,"+tag, 2000, func(r *rand.Rand) geom.Vec2 { v := nearTies(r, width); return geom.V2(v[0], v[1]) })
		settles(t, "unit,"+tag, 5000, func(r *rand.Rand) geom.Vec3 { v := nearTies(r, width); return geom.V3(v[0], v[1], v[2]) })
		settles(t, tag, 10_000, func(r *rand.Rand) geom.Quat {
			v := nearTies(r, width)
			return geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}
		})
	}
}

func TestRoundingReachesIntoCollectionsAndCutsThem(t *testing.T) {
	number := awkward[float32](0, 1, 7)
	settles(t, "range=0..1,bits=3,max=2", 300, func(r *rand.Rand) []float32 { return []float32{number(r), number(r), number(r)}[:r.IntN(4)] })
	settles(t, "range=0..1,bits=3,max=2", 300, func(r *rand.Rand) map[uint8]float32 {
		return map[uint8]float32{uint8(r.IntN(3)): number(r), 1: number(r), 2: number(r)}
	})
	settles(t, "max=3", 20, func(r *rand.Rand) string { return oneOf(r, "", "abc", "abé", "ééé") })
	settles(t, "", 50, func(r *rand.Rand) everything {
		value := sample()
		value.Speed, value.Stats.Level, value.Target = r.NormFloat64()*2, uint8(r.Uint32()), ref{r.Uint32() >> 7, 1}
		value.Name += oneOf(r, "", " of the very long name")
		return value
	})

	type bag struct {
		Weights []float32 `net:"range=0..1,step=0.25"`
		Name    string    `net:"max=3"`
		Counts  []int8
	}
	value := bag{[]float32{0.3}, "abé", []int8{1}}
	counts, k := &value.Counts[0], new(Packer)
	misfit := k.Round(layoutOf[bag](t, nil), unsafe.Pointer(&value))
	wantEqual(t, value, bag{[]float32{0.25}, "ab", []int8{1}})
	wantEqual(t, []any{misfit.Field(), k.Misfit.Found(), counts == &value.Counts[0]}, []any{"bag.Name", false, true})
}

func TestIdenticalSeesAChangeInAnyField(t *testing.T) {
	l, k := layoutOf[everything](t, nil), new(Packer)
	for i := 1; i < reflect.TypeFor[everything]().NumField(); i++ {
		a := sample()
		a.Heading = 1
		b := a
		reflect.ValueOf(&b).Elem().Field(i).SetZero()
		k.Round(l, unsafe.Pointer(&a))
		if k.Round(l, unsafe.Pointer(&b)); identical(k, l, &a, &b) != reflect.DeepEqual(a, b) {
			t.Errorf("Identical is wrong about %s", reflect.TypeOf(a).Field(i).Name)
		}
	}
}

func TestLossyMeansThatAFixedFieldIsQuantised(t *testing.T) {
	for l, want := range map[*Layout]bool{
		boxed[float32](t, ""): false, boxed[int](t, "range=0..9"): false, boxed[[]geom.Quat](t, ""): false,
		boxed[float32](t, "range=0..1,bits=8"): true, boxed[geom.Angle](t, ""): true, boxed[[2]geom.Quat](t, ""): true,
	} {
		wantEqual(t, []any{l.Name, l.Lossy()}, []any{l.Name, want})
	}
}
