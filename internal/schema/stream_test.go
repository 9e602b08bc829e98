package schema

import (
	"math"
	"testing"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/bits"
)

func TestReadSetsOnlyTheChosenParts(t *testing.T) {
	l := layoutOf[everything](t, nil)
	data, _ := streamOf(l, FromOwner, sample())
	var got everything
	wantEqual(t, l.Read(readerOf(data), FromOwner, unsafe.Pointer(&got), nil), nil)
	wantEqual(t, got, everything{Target: sample().Target})
	wantEqual(t, l.MaxBytes(FromOwner), 6)
}

func TestEveryTruncatedStreamIsRefused(t *testing.T) {
	l := layoutOf[everything](t, nil)
	data, _ := streamOf(l, AnyPart, sample())
	for n := range data {
		r := readerOf(data[:n])
		decoder.Read(r, l)
		if l.Read(readerOf(data[:n]), AnyPart, unsafe.Pointer(new(everything)), nil) == nil || !r.Failed() {
			t.Fatalf("%d bytes of %d were accepted", n, len(data))
		}
	}
}

func refusesLong[T any](t *testing.T, three T) {
	t.Helper()
	data, _ := streamOf(boxed[T](t, "max=3"), AnyPart, three)
	l, r := boxed[T](t, "max=2"), readerOf(data)
	wantEqual(t, l.Read(readerOf(data), AnyPart, unsafe.Pointer(new(T)), nil), ErrMalformed)
	if decoder.Read(r, l); !r.Failed() {
		t.Errorf("the Decoder accepted %v under max=2", three)
	}
}

func TestAStreamBeyondItsMaxIsRefused(t *testing.T) {
	refusesLong(t, "abc")
	refusesLong(t, []bool{true, true, true})
	refusesLong(t, map[int8]bool{1: true, 2: true, 3: true})
}

func changes(l *Layout, before, after everything) *bits.Writer {
	var w bits.Writer
	new(Packer).WriteChanges(&w, l, unsafe.Pointer(&before), unsafe.Pointer(&after))
	return &w
}

func TestChangesCarryOnlyWhatDiffersOnTheWire(t *testing.T) {
	l, after := layoutOf[everything](t, nil), sample()
	after.Pos.X += 0.01 // less than half a step
	wantEqual(t, changes(l, sample(), after).Len(), l.leaves)

	after.Target, after.Rows = ref{8, 8}, [][]uint16{{9}}
	data := changes(l, sample(), after).Bytes()
	got := everything{Name: "kept"}
	wantEqual(t, l.ReadChanges(readerOf(data), AnyPart, unsafe.Pointer(&got), nil), nil)
	wantEqual(t, got, everything{Name: "kept", Target: after.Target, Rows: after.Rows})

	wantError(t, l.ReadChanges(readerOf(data), FromOwner, unsafe.Pointer(&got), nil), "everything.Rows may not be changed")
	wantEqual(t, l.ReadChanges(readerOf(nil), AnyPart, unsafe.Pointer(&got), nil), ErrMalformed)
}

func TestCopyZeroAndSameTouchOnePart(t *testing.T) {
	l, full := layoutOf[everything](t, nil), sample()
	full.Heading = 1
	var k Packer
	var got everything
	for _, p := range l.Parts[:len(l.Parts)-1] {
		from, to := unsafe.Pointer(&full), unsafe.Pointer(&got)
		// Only Pairs[1] is zero in the sample.
		wantEqual(t, k.Same(p, from, to), p.Name() == "everything.Pairs[1]")
		if p.Copy(to, from); !k.Same(p, from, to) {
			t.Errorf("%s differs from its copy", p.Name())
		}
	}
	wantEqual(t, k.Misfit.Found(), false) // though Level was zero
	wantEqual(t, got, full)
	for _, p := range l.Parts {
		p.Zero(unsafe.Pointer(&got))
	}
	wantEqual(t, got, everything{})
}

func TestGuardHidesUnseenEntitiesAndRefusesNonFiniteNumbers(t *testing.T) {
	type order struct {
		Target ref
		Squad  []ref
		Aim    geom.Vec2
		Power  map[ref]float64
	}
	l := layoutOf[order](t, nil)
	read := func(sent order) (got order, unseen bool, err error) {
		guard := Guard{Sees: func(index, generation uint32) bool { return index == 1 && generation == 2 }}
		data, _ := streamOf(l, AnyPart, sent)
		err = l.Read(readerOf(data), AnyPart, unsafe.Pointer(&got), &guard)
		return got, guard.Unseen, err
	}
	honest := order{Squad: []ref{{1, 2}}, Aim: geom.V2(math.MaxFloat32, 0), Power: map[ref]float64{{1, 2}: math.MaxFloat64}}
	got, unseen, err := read(honest)
	wantEqual(t, []any{got, unseen, err}, []any{honest, false, nil})

	got, unseen, err = read(order{Target: ref{1, 3}, Squad: []ref{{4, 2}, {1, 2}}})
	wantEqual(t, []any{got, unseen, err}, []any{order{Squad: []ref{{}, {1, 2}}}, true, nil})

	got, _, err = read(order{Aim: geom.V2(0, math.NaN())})
	wantError(t, err, "order.Aim.Y is not a finite number")
	wantEqual(t, got, order{})
	for _, v := range []float64{math.Inf(-1), math.Inf(1), math.NaN()} {
		_, _, err = read(order{Power: map[ref]float64{{}: v}})
		wantError(t, err, "order.Power[] is not a finite number")
	}
}

// tree is a codec that contains itself.
type tree struct{ kids []tree }

func (tree) MarshalBinary() ([]byte, error) { return nil, nil }
func (*tree) UnmarshalBinary([]byte) error  { return nil }

func TestDeepCopiesShareNothing(t *testing.T) {
	l, original := layoutOf[everything](t, nil), sample()
	clone := original
	l.Unshare(unsafe.Pointer(&clone))
	wantEqual(t, clone, original)
	clone.Raw[0]++
	clone.Trail.steps[0]++
	clone.Party[1].Level++
	clone.Rows[2][0]++
	clone.Bags["left"][0].index++
	clear(clone.Seen)
	clear(clone.Pairs[0])
	wantEqual(t, original, sample())

	root := tree{[]tree{{[]tree{{[]tree{{}}}}}}}
	other := root
	boxed[tree](t, "").Unshare(unsafe.Pointer(&other))
	other.kids[0].kids[0].kids = nil
	wantEqual(t, len(root.kids[0].kids[0].kids), 1)

	wantEqual(t, []bool{l.Shares(), layoutOf[stats](t, nil).Shares()}, []bool{true, false})
}

func TestUnpackingLeavesEarlierCopiesAlone(t *testing.T) {
	l, earlier, next := layoutOf[everything](t, nil), sample(), sample()
	next.Raw[0], next.Rows[0][0], next.Bags["new"] = 9, 9, nil
	value := earlier
	wantEqual(t, l.Unpack(unsafe.Pointer(&value), formOf(l, next)), nil)
	wantEqual(t, value, next)
	wantEqual(t, earlier, sample())
}
