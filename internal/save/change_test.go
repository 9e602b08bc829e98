package save

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/snapshot"
)

func TestFieldsComeAndGo(t *testing.T) {
	type item struct{ Name, Lore string }
	type before struct {
		Level  int16
		Mana   int
		Items  []item
		Wields weaponConst
		Born   time.Time
	}
	type after struct {
		Born  time.Time
		Items []struct{ Name string }
		Added float32
		base
		Wields weaponConst
	}
	born := time.Unix(5, 0).UTC()
	got, dropped, err := convert[after](t, before{3, 4, []item{{"a", "x"}, {"b", "y"}}, weaponConst{2}, born})
	equal(t, err, nil)
	equal(t, got, after{Born: born, Items: []struct{ Name string }{{"a"}, {"b"}}, base: base{Level: 3}, Wields: weaponConst{2}})
	equal(t, dropped, []string{"field T.Items.Lore", "field T.Mana"})
}

func TestDeclarationsGo(t *testing.T) {
	w := randomWorld(1)
	w.Entities[0].Kind, w.Entities[1].Kind, w.Entities[2].Kind = "orc", "orc", "hero"
	data := encode(t, richShape(), w)
	for _, migrations := range [][]func(*snapshot.Stored) error{nil, {unchanged}} {
		shape := shapeOf(types{"Gold": typeOf[gold]()}, nil, migrations...)
		shape.Kinds = []string{"hero"}
		got, dropped := decode(t, shape, data)
		equal(t, dropped, []string{"component All", "kind orc", "table Weapon"})
		equal(t, got.Columns, w.Columns[1:])
		equal(t, []any{len(got.Tables), got.Entities[0].Kind, got.Entities[2].Kind}, []any{0, "", "hero"})
	}
}

type holder[T any] struct{ F T }

func becomes[From, To any](t *testing.T, from From, want To) {
	t.Helper()
	got, _, err := convert[holder[To]](t, holder[From]{from})
	equal(t, []any{got.F, err}, []any{want, nil})
}

func refused[To, From any](t *testing.T, from From) {
	t.Helper()
	_, _, err := convert[holder[To]](t, holder[From]{from})
	wantError(t, err, nil, "T.F", "Game.Migrate")
}

func TestChangesOfType(t *testing.T) {
	becomes(t, -128, int8(-128))
	becomes(t, 255, uint8(255))
	becomes(t, uint64(math.MaxInt64), int64(math.MaxInt64))
	becomes(t, float64(math.MinInt64), int64(math.MinInt64))
	becomes(t, 3.0, uint16(3))
	becomes(t, -1<<24, float32(-1<<24))
	becomes(t, 0.1, float32(0.1))
	becomes(t, float32(0.5), 0.5)
	becomes(t, math.Inf(1), float32(math.Inf(1)))
	becomes(t, [2]int{1, 2}, []float32{1, 2})
	becomes(t, []int{1, 2}, [3]int{1, 2})
	becomes(t, []byte{1, 2}, [2]uint16{1, 2})
	becomes(t, []int{1, 2}, []byte{1, 2})
	becomes(t, map[int]int{1: 2}, map[uint8]float64{1: 2})

	refused[int8](t, 128)
	refused[uint8](t, uint(256))
	refused[uint64](t, -1)
	refused[int64](t, uint64(1<<63))
	refused[int64](t, float64(1<<63))
	refused[int](t, 0.5)
	refused[int](t, math.NaN())
	refused[float32](t, 1<<24+1)
	refused[float64](t, uint64(math.MaxUint64))
	refused[float32](t, 1e300)
	refused[[1]int](t, []int{1, 2})
	refused[[1]byte](t, []byte{1, 2})
	refused[[1]uint](t, []int{1, 2})
	refused[map[float32]bool](t, map[float64]bool{1: true, 1 + 1e-12: false})
	refused[int](t, true)
	refused[bool](t, 1)
	refused[string](t, 1)
	refused[[]byte](t, "text")
	refused[[]int](t, 1)
	refused[int](t, vec{})
	refused[vec](t, entity{1, 1})
	refused[entity](t, vec{})
	refused[map[string]float32](t, vec{})
	refused[[]byte](t, time.Unix(0, 0))
	refused[time.Time](t, []byte{1})
	refused[string](t, weaponConst{1})
	refused[weaponConst](t, "sword")
	refused[weaponConst](t, uint16(1))
	refused[armConst](t, weaponConst{1})
}

func TestWhatAMigrationSees(t *testing.T) {
	type value struct {
		On     bool
		Int    int8
		Uint   uint8
		Pos    vec
		Blob   [2]byte
		List   []string
		Threat map[entity]int
		Cells  map[[1]int]bool
		Own    appended
		Wields [3]weaponConst
	}
	w := &snapshot.World{
		Entities: []snapshot.Entity{{ID: handle(1, 1), Kind: "hero"}, {ID: handle(2, 1), Kind: "orc"}},
		Players:  []snapshot.Player{{ID: "ada"}},
		Tables:   []snapshot.Table{{Name: "Weapon", Names: []string{"sword"}, Values: []weapon{{Damage: 7}}}},
		Columns: []snapshot.Column{
			{Name: "Gold", Viewer: 1, Rows: []int32{0}, Values: []gold{3}},
			{Name: "Gold", Rows: []int32{0, snapshot.Global}, Values: []gold{2, 1}},
			{Name: "T", Rows: []int32{0}, Values: []value{{
				true, -1, 2, vec{1, 2}, [2]byte{3, 4}, []string{"a"}, map[entity]int{{2, 1}: 5}, map[[1]int]bool{{6}: true},
				appended{"hi"}, [3]weaponConst{{0}, {1}, {2}},
			}}},
		},
	}
	columns, tables := types{"T": typeOf[value](), "Gold": typeOf[gold]()}, types{"Weapon": typeOf[weapon]()}
	var seen []snapshot.Stored
	decode(t, shapeOf(columns, tables, func(s *snapshot.Stored) error {
		seen = append(seen, *s)
		s.Kind = "orc"
		return nil
	}), encode(t, shapeOf(columns, tables), w))

	for key := range seen[2].Values["T"]["Cells"].(map[any]any) {
		equal(t, key, &[]any{int64(6)})
	}
	delete(seen[2].Values["T"], "Cells")
	equal(t, seen, []snapshot.Stored{
		{Values: map[string]fields{"Weapon": {"Damage": uint64(7), "Upgrade": ""}}},
		{Values: map[string]fields{"Gold": {"Value": int64(1)}}},
		{Kind: "hero", Values: map[string]fields{"Gold": {"Value": int64(2)}, "T": {
			"On": true, "Int": int64(-1), "Uint": uint64(2), "Pos": fields{"X": 1.0, "Y": 2.0}, "Blob": []byte{3, 4}, "List": []any{"a"},
			"Threat": map[any]any{entity{2, 1}: int64(5)}, "Own": []byte("hi"), "Wields": []any{"", "sword", uint64(2)},
		}}},
		{Kind: "orc", Values: map[string]fields{}},
		{Kind: "hero", Values: map[string]fields{"Gold": {"Value": int64(3)}}},
	})
}

func TestMigrationsSplitMergeAndRename(t *testing.T) {
	type old struct{ X, Y, HP int }
	type health struct {
		Now, Max uint8
		Tags     []string
	}
	w := &snapshot.World{
		Entities: []snapshot.Entity{{ID: handle(1, 1), Kind: "goblin"}, {ID: handle(2, 1), Kind: "hero"}},
		Columns: []snapshot.Column{
			{Name: "Old", Rows: []int32{1, 0}, Values: []old{{1, 2, 3}, {4, 5, 6}}},
			{Name: "Max", Rows: []int32{1}, Values: []gold{9}},
		},
	}
	past := func(*snapshot.Stored) error { return errors.New("it has run before") }
	data := encode(t, shapeOf(types{"Old": typeOf[old](), "Max": typeOf[gold]()}, nil, past), w)
	shared := []string{"new"}
	shape := shapeOf(types{"Pos": typeOf[vec](), "Health": typeOf[health]()}, nil, past, func(s *snapshot.Stored) error {
		was := s.Values["Old"]
		s.Values["Pos"], s.Values["Health"] = fields{"X": was["X"], "Y": was["Y"]}, fields{"Now": was["HP"], "Tags": shared}
		delete(s.Values, "Old")
		return nil
	}, func(s *snapshot.Stored) error {
		s.Values["Health"]["Max"] = s.Values["Max"]["Value"]
		if delete(s.Values, "Max"); s.Kind == "goblin" {
			s.Kind = "orc"
		}
		return nil
	})
	got, dropped := decode(t, shape, data)
	shared[0] = "changed"
	equal(t, dropped, []string(nil))
	equal(t, got.Entities[0].Kind, "orc")
	equal(t, got.Columns, []snapshot.Column{
		{Name: "Health", Rows: []int32{0, 1}, Values: []health{{6, 0, []string{"new"}}, {3, 9, []string{"new"}}}},
		{Name: "Pos", Rows: []int32{0, 1}, Values: []vec{{4, 5}, {1, 2}}},
	})

	_, _, err := Decode(shapeOf(nil, nil), data)
	wantError(t, err, ErrNewer, "1 migrations")
}

func TestMigratingATable(t *testing.T) {
	type arm struct {
		Damage  uint8
		Upgrade armConst
	}
	type bag[C comparable] struct {
		Held  []C
		Stock map[C]int
	}
	_, w := lone(bag[weaponConst]{[]weaponConst{{1}, {2}, {3}}, map[weaponConst]int{{1}: 10, {3}: 30}})
	w.Tables = []snapshot.Table{{Name: "Weapon", Names: []string{"stick", "axe", "bow"}, Values: []weapon{{Damage: 0}, {2, weaponConst{3}}, {Damage: 3}}}}
	data := encode(t, shapeOf(types{"T": typeOf[bag[weaponConst]]()}, types{"Weapon": typeOf[weapon]()}), w)
	columns, tables := types{"T": typeOf[bag[armConst]]()}, types{"Arm": typeOf[arm]()}

	got, dropped := decode(t, shapeOf(columns, tables, func(s *snapshot.Stored) error {
		if was, ok := s.Values["Weapon"]; ok && was["Damage"] != uint64(0) {
			s.Values["Arm"] = was
		}
		delete(s.Values, "Weapon")
		return nil
	}), data)
	equal(t, dropped, []string(nil))
	equal(t, got.Tables, []snapshot.Table{{Name: "Arm", Names: []string{"axe", "bow"}, Values: []arm{{2, armConst{2}}, {Damage: 3}}}})
	equal(t, got.Columns[0].Values, []bag[armConst]{{[]armConst{{0}, {1}, {2}}, map[armConst]int{{2}: 30}}})

	_, _, err := Decode(shapeOf(columns, tables, unchanged), data)
	wantError(t, err, nil, "T.Held", `Arm has no constant "stick"`)
}

func given[T any](t *testing.T, value any) (T, error) {
	t.Helper()
	got, _, err := convert[holder[T]](t, struct{}{}, func(s *snapshot.Stored) error {
		s.Values["T"]["F"] = value
		return nil
	})
	return got.F, err
}

func takes[T any](t *testing.T, value any, want T) {
	t.Helper()
	got, err := given[T](t, value)
	equal(t, []any{got, err}, []any{want, nil})
}

func TestWhatAMigrationMayGive(t *testing.T) {
	takes(t, 7, float32(7))
	takes(t, time.Second, int64(1e9))
	takes(t, nil, vec{})
	takes(t, vec{1, 2}, vec{1, 2})
	takes(t, []vec{{1, 2}}, [1]vec{{1, 2}})
	takes(t, fields{"a": 1}, map[string]gold{"a": 1})
	takes(t, time.Unix(9, 0).UTC(), time.Unix(9, 0).UTC())
	takes(t, weaponConst{4}, weaponConst{4})
	takes(t, entity{1, 2}, entity{1, 2})

	_, err := given[int](t, "seven")
	wantError(t, err, nil, "T.F", "a string")
	loop := fields{}
	loop["Kids"] = []any{loop, loop}
	_, err = given[tree](t, loop)
	wantError(t, err, nil, "holds itself")
}

func TestAMigrationFails(t *testing.T) {
	cause := errors.New("too poor")
	_, _, err := convert[gold](t, gold(1), unchanged, func(*snapshot.Stored) error { return cause })
	if wantError(t, err, nil, "migration 2"); !errors.Is(err, cause) {
		t.Errorf("%v hides its cause", err)
	}
	_, _, err = convert[gold](t, gold(1), func(s *snapshot.Stored) error { return fmt.Errorf("%v", s.Values["T"]["Value"].(string)) })
	wantError(t, err, nil, "migration 1", "panic")
}

func TestDroppedNamesStayText(t *testing.T) {
	_, dropped, err := convert[vec](t, vec{}, func(s *snapshot.Stored) error {
		s.Values["T"]["a\nb"] = 1
		return nil
	})
	if err != nil || !slices.Equal(dropped, []string{`field "T.a\nb"`}) {
		t.Errorf("got %q, %v", dropped, err)
	}
}
