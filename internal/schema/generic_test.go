package schema

import (
	"testing"
	"unsafe"

	"github.com/tickwire/tickwire/geom"
)

type (
	object = map[string]any
	list   = []any
)

func overTheWire(t testing.TB, l *Layout) *Layout {
	t.Helper()
	s, err := Read(readerOf(encode(&Schema{Components: []*Layout{l}})))
	if err != nil {
		t.Fatal(err)
	}
	return s.Components[0]
}

func TestDecoderAgreesWithTheTypedPath(t *testing.T) {
	l, value := layoutOf[everything](t, nil), sample()
	value.Heading, value.Normal, value.Turn = 2, randomUnit(seeded()), geom.AxisAngle(geom.V3(1, 2, 3), 1)
	value.Facing = geom.V2(-3, 4)
	typed, _ := send(t, l, value)
	born, _ := value.Born.MarshalBinary()
	want := object{
		"embedded": object{"Score": int64(-7)}, "Alive": true, "Debt": typed.Debt, "Pos": typed.Pos, "Size": typed.Size,
		"Speed": -1.5, "Mass": 0.5, "Exact": 0.1, "Heading": typed.Heading, "Facing": typed.Facing, "Normal": typed.Normal,
		"Turn": typed.Turn, "Tint": typed.Tint, "Target": ref{5, 6}, "Weapon": "Weapon9", "Name": "Zoë", "Raw": typed.Raw,
		"Word": []byte("hi"), "Trail": []byte{4}, "Born": born, "Stats": object{"Level": uint64(60), "Title": "Sir"},
		"Grid":  list{list{int64(1), int64(-2)}, list{int64(3), int64(-4)}},
		"Party": list{object{"Level": uint64(1), "Title": "a"}, object{"Level": uint64(2), "Title": ""}},
		"Rows":  list{list{uint64(1), uint64(2), uint64(3)}, list{}, list{uint64(65535)}},
		"Bags":  map[any]any{"left": list{ref{1, 1}}, "": list{}}, "Seen": map[any]any{uint64(3): object{}},
		"Pairs": list{map[any]any{true: 1.0, false: 2.0}, map[any]any{}},
	}
	foreign := overTheWire(t, l)
	data, _ := streamOf(l, AnyPart, value)
	wantEqual(t, decoder.Fields(foreign, formOf(l, value)), want)
	wantEqual(t, decoder.Read(readerOf(data), foreign), want)
	wantEqual(t, decoder.Value(l, &value), want)
	wantEqual(t, decoder.Value(foreign, *readerOf(data)), want)
}

func TestHiddenFieldsAreAbsentOrZero(t *testing.T) {
	type secretive struct {
		Open  bool
		Pos   geom.Vec2 `net:"to=owner"`
		Stats stats     `net:"to=owner"`
		Party [2]stats  `net:"to=owner"`
	}
	l, value := layoutOf[secretive](t, nil), secretive{Open: true, Pos: geom.V2(1, 2), Stats: stats{3, "x"}}
	form := formOf(l, value)
	for i, p := range l.Parts {
		form[i].Hidden = p.Audience == Owner
	}
	wantEqual(t, decoder.Fields(l, form), object{"Open": true})
	wantEqual(t, l.Unpack(unsafe.Pointer(&value), form), nil)
	wantEqual(t, value, secretive{Open: true})
}

func TestRolesAreFoundInsideStructs(t *testing.T) {
	l, value := boxed[everything](t, ""), box[everything]{sample()}
	value.V.Heading = 1
	wantEqual(t, l.Position(unsafe.Pointer(&value)), value.V.Pos.Vec3())
	wantEqual(t, l.Rotation(unsafe.Pointer(&value)), geom.AxisAngle(geom.Vec3{Z: 1}, 1))
	wantEqual(t, RoleValue(l.Type, Position, decoder.Value(l, &value)), value.V.Pos)
	wantEqual(t, []bool{l.Has(Rotation), layoutOf[stats](t, nil).Has(Position)}, []bool{true, false})
}

func TestDecoderBuildsALongSliceWhole(t *testing.T) {
	const n = 1 << 18
	l := boxed[[]bool](t, "max=262144")
	wantEqual(t, len(decoder.Fields(l, formOf(l, make([]bool, n)))["V"].(list)), n)
}
