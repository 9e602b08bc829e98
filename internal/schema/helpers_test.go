package schema

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/bits"
)

// ref and constant stand in for the engine's Entity and Const.
type (
	ref      struct{ index, generation uint32 }
	constant struct{ id uint16 }
)

func handle(t reflect.Type) (kind Kind, name string, ok bool) {
	if t == reflect.TypeFor[constant]() {
		return Const, "Weapon", true
	}
	return Ref, "", t == reflect.TypeFor[ref]()
}

var decoder = Decoder{
	Ref:   func(index, generation uint32) any { return ref{index, generation} },
	Const: func(table string, id uint16) any { return fmt.Sprint(table, id) },
}

// word marshals through a value. It fails on "fail", and cannot read back
// "reject" or "panic".
type word struct{ text string }

var errCodec = errors.New("the codec says no")

func (w word) MarshalBinary() ([]byte, error) {
	if w.text == "fail" {
		return nil, errCodec
	}
	return []byte(w.text), nil
}

func (w *word) UnmarshalBinary(data []byte) error {
	switch w.text = string(data); w.text {
	case "reject":
		return errCodec
	case "panic":
		panic("out of range")
	}
	return nil
}

// trail appends through a pointer.
type trail struct{ steps []byte }

func (t *trail) AppendBinary(b []byte) ([]byte, error) { return append(b, t.steps...), nil }

func (t *trail) UnmarshalBinary(data []byte) error {
	t.steps = data
	return nil
}

// box gives any type a field, V, to tag.
type box[T any] struct{ V T }

func compile[T any](tags map[string]string) (*Layout, error) {
	return Compiler{Handle: handle, Tags: tags}.Compile(reflect.TypeFor[T]())
}

func layoutOf[T any](t testing.TB, tags map[string]string) *Layout {
	t.Helper()
	l, err := compile[T](tags)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func boxed[T any](t testing.TB, tag string) *Layout {
	t.Helper()
	return layoutOf[box[T]](t, map[string]string{"V": tag})
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func formOf[T any](l *Layout, value T) Form { return new(Packer).Form(l, unsafe.Pointer(&value)) }

func streamOf[T any](l *Layout, chosen func(*Part) bool, value T) ([]byte, Misfit) {
	var k Packer
	var w bits.Writer
	k.Write(&w, l, chosen, unsafe.Pointer(&value))
	return w.Bytes(), k.Misfit
}

func readerOf(data []byte) *bits.Reader { return new(bits.NewReader(data)) }

// send passes a value through parts and through a stream, which must agree on
// what arrives and on whether it fitted.
func send[T any](t testing.TB, l *Layout, value T) (got T, misfit Misfit) {
	t.Helper()
	if l.Type.goType != reflect.TypeFor[T]() {
		t.Fatalf("%T is not a %s", value, l.Name)
	}
	var k Packer
	for _, p := range l.Parts {
		if p.IsBlob() {
			blob := string(k.Blob(p, unsafe.Pointer(&value)))
			if err := p.UnpackBlob(unsafe.Pointer(&got), blob); err != nil || len(blob) > p.MaxBytes {
				t.Fatalf("%s: %d bytes of at most %d: %v", p.Name(), len(blob), p.MaxBytes, err)
			}
			continue
		}
		var words Words
		if m := p.Pack(unsafe.Pointer(&value), &words); m.Found() {
			k.Misfit = m
		}
		for i, w := range p.Words {
			if uint64(words[i])>>w.Bits != 0 {
				t.Fatalf("%s: %d overflows its %d bits", p.Name(), words[i], w.Bits)
			}
		}
		p.Unpack(unsafe.Pointer(&got), words[:])
	}
	var streamed T
	data, misfit := streamOf(l, AnyPart, value)
	if err := l.Read(readerOf(data), AnyPart, unsafe.Pointer(&streamed), nil); err != nil || len(data) > l.MaxBytes(AnyPart) {
		t.Fatalf("%d bytes of at most %d: %v", len(data), l.MaxBytes(AnyPart), err)
	}
	if !reflect.DeepEqual(got, streamed) || misfit.Found() != k.Misfit.Found() {
		t.Fatalf("parts gave %v (misfit %v), and a stream %v (misfit %v)", got, k.Misfit.Found(), streamed, misfit.Found())
	}
	return got, misfit
}

// sendOne sends a boxed value that must fit.
func sendOne[T any](t testing.TB, l *Layout, value T) T {
	t.Helper()
	got, misfit := send(t, l, box[T]{value})
	if misfit.Found() {
		t.Fatalf("%v: %v", value, misfit.Err())
	}
	return got.V
}

func wantEqual(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func wantError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}

type stats struct {
	Level uint8 `net:"range=1..60"`
	Title string
}

type embedded struct{ Score int32 }

// everything has each kind of field. The values of sample survive exactly.
type everything struct {
	embedded
	Alive   bool
	Debt    int64
	Pos     geom.Vec2 `net:"range=0..64/-8..8,step=0.25,position"`
	Size    geom.Vec3
	Speed   float64 `net:"range=-2..2,step=0.5"`
	Mass    float32
	Exact   float64
	Heading geom.Angle `net:"rotation"`
	Facing  geom.Vec2  `net:"unit"`
	Normal  geom.Vec3  `net:"unit"`
	Turn    geom.Quat
	Tint    geom.Color
	Target  ref `net:"from=owner"`
	Weapon  constant
	Name    string `net:"once,max=16"`
	Raw     []byte `net:"to=team"`
	Word    word
	Trail   trail `net:"to=others"`
	Born    time.Time
	Stats   stats `net:"to=owner"`
	Grid    [2][2]int8
	Party   []stats             `net:"max=4"`
	Rows    [][]uint16          `net:"max=3,elem.max=3"`
	Bags    map[string][]ref    `net:"max=3,key.max=8,elem.max=2"`
	Seen    map[uint8]struct{}  `net:"max=4"`
	Pairs   [2]map[bool]float32 `net:"max=2"`
}

func sample() everything {
	return everything{
		embedded: embedded{-7}, Alive: true, Debt: -1 << 40, Pos: geom.V2(3.25, -7.5), Size: geom.V3(0.1, 2, 3),
		Speed: -1.5, Mass: 0.5, Exact: 0.1, Facing: geom.V2(1, 0), Normal: geom.V3(0, 1, 0), Turn: geom.Quat{Y: 1},
		Tint: geom.Color{R: 1, G: 2, B: 3, A: 255}, Target: ref{5, 6}, Weapon: constant{9}, Name: "Zoë",
		Raw: []byte{0, 255}, Word: word{"hi"}, Trail: trail{[]byte{4}}, Born: time.Unix(1e9, 5).UTC(),
		Stats: stats{60, "Sir"}, Grid: [2][2]int8{{1, -2}, {3, -4}}, Party: []stats{{1, "a"}, {2, ""}},
		Rows: [][]uint16{{1, 2, 3}, nil, {65535}}, Bags: map[string][]ref{"left": {{1, 1}}, "": nil},
		Seen: map[uint8]struct{}{3: {}}, Pairs: [2]map[bool]float32{{true: 1, false: 2}},
	}
}
