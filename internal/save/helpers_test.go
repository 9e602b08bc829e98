package save

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// These stand in for the root package's Entity and Consts.
type (
	entity      struct{ index, generation uint32 }
	weaponConst struct{ id uint16 }
	armConst    struct{ id uint16 }
)

type (
	types  = map[string]reflect.Type
	fields = map[string]any
)

func shapeOf(columns, tables types, migrations ...func(*snapshot.Stored) error) *snapshot.Shape {
	return &snapshot.Shape{
		Columns: columns, Tables: tables, Kinds: []string{"hero", "orc"}, Migrations: migrations,
		Handle: func(t reflect.Type) (string, bool) {
			table, ok := map[reflect.Type]string{typeOf[entity](): "", typeOf[weaponConst](): "Weapon", typeOf[armConst](): "Arm"}[t]
			return table, ok
		},
		Entity: func(h snapshot.Handle) any { return entity{h.Index, h.Generation} },
		HandleOf: func(v any) (snapshot.Handle, bool) {
			e, ok := v.(entity)
			return handle(e.index, e.generation), ok
		},
	}
}

func typeOf[T any]() reflect.Type { return reflect.TypeFor[T]() }

func unchanged(*snapshot.Stored) error { return nil }

func encode(t testing.TB, shape *snapshot.Shape, w *snapshot.World) []byte {
	t.Helper()
	data, err := Encode(shape, w)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t testing.TB, shape *snapshot.Shape, data []byte) (*snapshot.World, []string) {
	t.Helper()
	w, dropped, err := Decode(shape, data)
	if err != nil {
		t.Fatal(err)
	}
	return w, dropped
}

func lone[T any](value T) (*snapshot.Shape, *snapshot.World) {
	column := snapshot.Column{Name: "T", Rows: []int32{snapshot.Global}, Values: []T{value}}
	return shapeOf(types{"T": typeOf[T]()}, nil), &snapshot.World{Columns: []snapshot.Column{column}}
}

// convert saves a value, and reads it as another type.
func convert[To, From any](t *testing.T, from From, migrations ...func(*snapshot.Stored) error) (to To, dropped []string, err error) {
	t.Helper()
	shape, w := lone(from)
	w, dropped, err = Decode(shapeOf(types{"T": typeOf[To]()}, nil, migrations...), encode(t, shape, w))
	if err == nil {
		to = w.Columns[0].Values.([]To)[0]
	}
	return to, dropped, err
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func wantError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if err == nil || errors.Is(err, ErrDamaged) != errors.Is(kind, ErrDamaged) || errors.Is(err, ErrNewer) != errors.Is(kind, ErrNewer) {
		t.Errorf("got %v, want an error of the kind %v with %q", err, kind, words)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

type (
	vec  struct{ X, Y float32 }
	base struct{ Level, Shadowed int16 }
	tree struct {
		Owner entity
		Kids  []tree
	}
	weapon struct {
		Damage  uint8
		Upgrade weaponConst
	}
	everything struct {
		base
		Shadowed string
		On       bool
		Small    int8
		Big      int64
		Count    uint64
		Exact    float64 `net:"-"`
		Wave     complex64
		Pos      vec
		Blob     []byte
		Digest   [4]byte
		Path     [][2]vec
		Marks    []struct{}
		Threat   map[entity]float32
		Cells    map[vec][]string
		Stock    map[weaponConst]uint32
		Wields   weaponConst
		Born     time.Time
		Family   tree
	}
	gold int32
)

func richShape(migrations ...func(*snapshot.Stored) error) *snapshot.Shape {
	return shapeOf(types{"All": typeOf[everything](), "Gold": typeOf[gold]()}, types{"Weapon": typeOf[weapon]()}, migrations...)
}

func randomText(r *rand.Rand) string {
	text := make([]byte, r.IntN(6))
	for i := range text {
		text[i] = byte(r.Uint32())
	}
	return string(text)
}

func randomize(r *rand.Rand, v reflect.Value, depth int) {
	switch p := v.Addr().Interface().(type) {
	case *entity:
		*p = entity{r.Uint32N(9), r.Uint32N(3)}
		return
	case *weaponConst:
		p.id = uint16(r.IntN(4))
		return
	case *time.Time:
		*p = time.Unix(r.Int64N(1<<33), r.Int64N(1e9)).UTC()
		return
	case *everything:
		p.base = base{int16(r.Uint32()), int16(r.Uint32())}
	}
	n := r.IntN(max(5-depth, 1)) - 1
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(int64(r.Uint64()) >> r.IntN(64))
	case v.CanUint():
		v.SetUint(r.Uint64() >> r.IntN(64))
	case v.CanFloat():
		v.SetFloat(math.Ldexp(r.NormFloat64(), r.IntN(200)-100))
	case v.CanComplex():
		v.SetComplex(complex(r.Float64(), r.Float64()))
	case kind == reflect.String:
		v.SetString(randomText(r))
	case kind == reflect.Struct:
		for f, value := range v.Fields() {
			if f.IsExported() {
				randomize(r, value, depth+1)
			}
		}
	case kind == reflect.Map && n >= 0:
		v.Set(reflect.MakeMap(v.Type()))
		for range n {
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			randomize(r, key, depth+1)
			randomize(r, elem, depth+1)
			v.SetMapIndex(key, elem)
		}
	case kind == reflect.Slice && n >= 0:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			randomize(r, v.Index(i), depth+1)
		}
	}
}

func randomValues[T any](r *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		randomize(r, reflect.ValueOf(&values[i]).Elem(), 0)
	}
	return values
}

// randomWorld fits richShape. Its columns are in the order that a migration leaves them in.
func randomWorld(seed uint64) *snapshot.World {
	r := rand.New(rand.NewPCG(seed, 0))
	w := &snapshot.World{Tick: r.Int64N(maxTick), Seed: r.Uint64(), OwnSeed: r.Uint64(), Generations: []uint32{0}}
	for i := range 2 {
		w.Players = append(w.Players, snapshot.Player{
			ID: fmt.Sprint(i, randomText(r)), Spectator: i == 1, Team: uint16(r.Uint32()), Controlled: handle(1, 2), Viewpoint: handle(3, 4),
			FixedView: i == 0, Sighted: true, Eye: [3]float32{r.Float32(), 2, 3}, Zone: r.Uint32(), Radius: r.Float32(),
		})
	}
	rows := []int32{snapshot.Global}
	for slot := int32(1); len(w.Entities) < 6; slot++ {
		if w.Generations = append(w.Generations, 1+r.Uint32N(3)); r.IntN(4) == 0 {
			continue
		}
		e := snapshot.Entity{
			ID: handle(uint32(slot), w.Generations[slot]), Slot: slot, Kind: []string{"", "hero", "orc"}[r.IntN(3)],
			Owner: r.Int32N(3), Team: uint16(r.IntN(2) * 65535), Zone: r.Uint32(), Radius: r.Float32(), Priority: 1,
			Visibility: uint8(r.IntN(3)), Prediction: uint8(r.IntN(4)),
		}
		if r.IntN(4) == 0 {
			e.ID = handle(derivedBit|uint32(slot)<<8, maxHandlePart)
		}
		if n := len(w.Entities); n > 0 && r.IntN(2) == 0 {
			e.Parent, e.Holder = w.Entities[r.IntN(n)].ID, w.Entities[r.IntN(n)].ID
		}
		if r.IntN(2) == 0 {
			rows = append(rows, int32(len(w.Entities)))
		}
		w.Entities = append(w.Entities, e)
	}
	w.Columns = []snapshot.Column{
		{Name: "All", Rows: rows, Values: randomValues[everything](r, len(rows))},
		{Name: "Gold", Rows: []int32{1, 4}, Values: randomValues[gold](r, 2)},
		{Name: "Gold", Viewer: 2, Rows: []int32{4}, Values: randomValues[gold](r, 1)},
	}
	w.Tables = []snapshot.Table{{Name: "Weapon", Names: []string{"sword", "axe\xff", "bow"}, Values: randomValues[weapon](r, 3)}}
	return w
}
