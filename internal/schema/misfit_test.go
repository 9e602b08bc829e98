package schema

import (
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

func misfits[T any](t *testing.T, tag string, value, want T, path, advice string) {
	t.Helper()
	got, misfit := send(t, boxed[T](t, tag), box[T]{value})
	if wantEqual(t, got.V, want); !misfit.Found() {
		t.Errorf("%v fits %q", value, tag)
		return
	}
	wantEqual(t, misfit.Field(), TypeName(reflect.TypeFor[box[T]]())+".V"+path)
	wantError(t, misfit.Err(), misfit.Field(), advice)
}

func TestMisfitsAreClampedAndNamed(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	misfits[uint8](t, "range=0..100", 101, 100, "", "(uint 0..100)")
	misfits[uint8](t, "range=5..9", 4, 5, "", "widen its tag")
	misfits[int8](t, "bits=4", -9, -8, "", "int -8..7")
	misfits[int64](t, "range=-5..5", math.MaxInt64, 5, "", "widen")
	misfits[int64](t, "range=1..5", math.MinInt64, 1, "", "widen")
	misfits[uint64](t, "bits=40", 1<<40, 1<<40-1, "", "widen")
	misfits[float32](t, "range=0..10,step=1", 10.5, 10, "", "0..10")
	misfits[float32](t, "range=0..10,step=1", -0.6, 0, "", "0..10")
	misfits(t, "range=0..10,step=1", inf, 10, "", "0..10")
	misfits(t, "range=2..10,step=1", nan, 2, "", "2..10")
	misfits(t, "range=0..1,bits=32", 1e300, 1, "", "0..1")
	misfits(t, "range=0..10,step=1", geom.V2(1, 11), geom.V2(1, 10), ".Y", "widen")
	misfits(t, "", geom.Angle(nan), 0, "", "NaN")
	misfits(t, "", geom.Angle(1e20), 0, "", "huge")
	misfits(t, "unit", geom.V2(nan, 0), geom.V2(1, 0), "", "NaN")
	misfits(t, "unit", geom.V3(inf, 0, nan), geom.V3(0, 0, -1), "", "NaN")
	misfits(t, "", geom.Quat{X: nan}, geom.Quat{W: 1}, "", "NaN")
	misfits(t, "", geom.Quat{X: inf}, geom.Quat{W: 1}, "", "NaN")
	misfits(t, "", ref{1 << 31, 1}, ref{}, "", "this side only")
	misfits(t, "max=3", "abcd", "abc", "", "max=3")
	misfits(t, "max=3", "a€", "a", "", "raise max")
	misfits(t, "max=1", []byte{1, 2}, []byte{1}, "", "raise max")
	misfits(t, "max=2", []int8{1, 2, 3}, []int8{1, 2}, "", "raise max")
	misfits(t, "bits=2", []int8{1, 2}, []int8{1, 1}, "[]", "widen")
	misfits(t, "bits=2", [2]int8{1, 2}, [2]int8{1, 1}, "[1]", "widen")
	misfits(t, "max=1", map[uint8]bool{1: true, 2: true}, map[uint8]bool{1: true}, "", "raise max")
	misfits(t, "key.max=1", map[string]bool{"ab": true}, map[string]bool{"a": true}, "[key]", "raise max")
	misfits(t, "", word{"fail"}, word{}, "", errCodec.Error())
	misfits(t, "max=2", word{"abc"}, word{}, "", "wrote 3 bytes; raise max=2")
}

func TestACodecThatCannotReadLeavesItsFieldZero(t *testing.T) {
	l := boxed[word](t, "")
	for blob, cause := range map[string]string{"reject": errCodec.Error(), "panic": "panicked: out of range"} {
		got := box[word]{word{"old"}}
		wantError(t, l.Parts[0].UnpackBlob(unsafe.Pointer(&got), blob), "box[word].V", cause)
		wantEqual(t, got.V, word{})
	}
}
