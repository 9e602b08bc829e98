package save

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/snapshot"
)

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(200) {
		want := randomWorld(seed)
		data := encode(t, richShape(), want)
		for _, shape := range []*snapshot.Shape{richShape(), richShape(unchanged)} {
			got, dropped := decode(t, shape, data)
			equal(t, got, want)
			equal(t, dropped, []string(nil))
			if !bytes.Equal(encode(t, richShape(), got), data) || t.Failed() {
				t.Fatalf("seed %d with %d migrations came back changed", seed, len(shape.Migrations))
			}
		}
	}
}

func TestTheManualsExample(t *testing.T) {
	type Purse struct {
		Gold  int
		Items []string
	}
	w := &snapshot.World{Columns: []snapshot.Column{{Name: "Purse", Rows: []int32{snapshot.Global}, Values: []Purse{{100, []string{"key"}}}}}}
	got := fmt.Sprintf("% x", encode(t, shapeOf(types{"Purse": typeOf[Purse]()}, nil), w))
	manual, err := os.ReadFile("../../docs/save-format.md")
	if err != nil {
		t.Fatal(err)
	}
	var shown []string
	for line := range strings.Lines(string(manual)) {
		if hex, _, ok := strings.Cut(line, " # "); ok {
			shown = append(shown, strings.Fields(hex)...)
		}
	}
	equal(t, got, strings.Join(shown, " "))
}

func TestFloatsKeepEveryBit(t *testing.T) {
	for _, bits := range []uint64{1, 1 << 63, math.Float64bits(math.Inf(-1)), 0x7ff8_0000_0000_1234} {
		got, _, err := convert[float64](t, math.Float64frombits(bits))
		equal(t, []any{math.Float64bits(got), err}, []any{bits, nil})
	}
}

type appended struct{ text string }

func (a appended) AppendBinary(to []byte) ([]byte, error) {
	if a.text == "panic" {
		panic("boom")
	}
	return append(to, a.text...), nil
}

func (a *appended) UnmarshalBinary(data []byte) error {
	if a.text = string(data); a.text == "bad" {
		return errors.New("no good")
	}
	return nil
}

func TestWhatIsSaved(t *testing.T) {
	type value struct {
		entity
		Own     appended
		Cache   *int `save:"-"`
		private int
	}
	got, _, err := convert[value](t, value{entity{1, 2}, appended{"hi"}, new(3), 4})
	equal(t, []any{got, err}, []any{value{entity: entity{1, 2}, Own: appended{"hi"}}, nil})

	_, _, err = convert[value](t, value{Own: appended{"bad"}})
	wantError(t, err, nil, "T.Own", "no good")
	_, err = Encode(lone(value{Own: appended{"panic"}}))
	wantError(t, err, nil, "T.Own", "boom")
}

func TestCheck(t *testing.T) {
	type secret struct{ a int }
	type stamped struct {
		time.Time
		Note string
	}
	type bad struct {
		sync.Mutex
		*base
		Pointer *int
		Deep    []map[string]struct{ Run func() }
		Any     any
		Queue   chan int
		Secret  secret
		Keys    map[struct{ A, b int }]int
		Stamped stamped
		Fine    *int `save:"-"`
		Marker  struct{}
	}
	err := Check(shapeOf(types{"Bad": typeOf[bad]()}, types{"Secret": typeOf[secret]()}))
	wantError(t, err, nil)
	var named []string
	for line := range strings.Lines(err.Error()) {
		field, _, _ := strings.Cut(line, ":")
		if named = append(named, field); !strings.Contains(line, `save:"-"`) {
			t.Errorf("no advice in %q", line)
		}
	}
	equal(t, strings.Join(named, " "), "Bad.Mutex Bad.base Bad.Pointer Bad.Deep.Run Bad.Any Bad.Queue Bad.Secret Bad.Keys Bad.Stamped Secret")
	equal(t, Check(richShape()), nil)
	_, err = Encode(lone(secret{a: 1}))
	wantError(t, err, nil, "only unexported")
}

func TestEncodeRefuses(t *testing.T) {
	loop := tree{Kids: make([]tree, 2)}
	loop.Kids[0], loop.Kids[1] = loop, loop
	shape, w := lone(loop)
	Remap(shape, w.Columns[0].Values, nil, nil)
	_, err := Encode(shape, w)
	wantError(t, err, nil, "holds itself")

	shape, w = lone(1)
	w.Columns[0].Values = []int{1, 2}
	_, err = Encode(shape, w)
	wantError(t, err, nil, "slice of 1 int")
	w.Columns[0].Name = "Other"
	_, err = Encode(shape, w)
	wantError(t, err, nil, "Other is not declared")
}

func TestRemap(t *testing.T) {
	type link struct {
		To   entity
		Port int
	}
	type value struct {
		None, Gone entity
		Family     tree
		Threat     map[entity][1]entity
		Links      map[link]bool
		Stock      map[weaponConst]weaponConst
	}
	values := []value{{
		Gone: entity{9, 1}, Family: tree{Kids: []tree{{Owner: entity{1, 1}}}},
		Threat: map[entity][1]entity{{1, 1}: {{2, 1}}, {2, 1}: {{9, 1}}, {9, 1}: {}, {}: {}},
		Links:  map[link]bool{{entity{1, 1}, 7}: true, {entity{9, 1}, 8}: true},
		Stock:  map[weaponConst]weaponConst{{1}: {2}, {2}: {0}, {3}: {1}},
	}}
	Remap(richShape(), values, func(h snapshot.Handle) snapshot.Handle {
		if h.Index == 9 {
			return snapshot.Handle{}
		}
		return handle(h.Index+1, 5)
	}, func(table string, id uint16) uint16 {
		equal(t, table, "Weapon")
		return (id + 1) % 4
	})
	equal(t, values[0], value{
		Family: tree{Kids: []tree{{Owner: entity{2, 5}}}},
		Threat: map[entity][1]entity{{2, 5}: {{3, 5}}, {3, 5}: {}, {}: {}},
		Links:  map[link]bool{{entity{2, 5}, 7}: true},
		Stock:  map[weaponConst]weaponConst{{2}: {3}, {3}: {0}},
	})
}
