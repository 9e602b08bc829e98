package save

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// forge writes a world's outline without the checks of Encode.
func forge(w *snapshot.World) []byte {
	doc := document{Version: formatVersion, Tick: w.Tick, Generations: packGenerations(w.Generations)}
	doc.Entities, doc.Kinds = packEntities(w.Entities)
	for _, p := range w.Players {
		doc.Players = append(doc.Players, storePlayer(p))
	}
	for _, c := range w.Columns {
		doc.Columns = append(doc.Columns, storedColumn{Name: c.Name, Viewer: c.Viewer, Rows: packRows(c.Rows)})
	}
	for _, t := range w.Tables {
		doc.Tables = append(doc.Tables, storedTable{Name: t.Name, Names: storeNames(t.Names)})
	}
	return must(toCBOR.Marshal(doc))
}

func TestUnsoundWorlds(t *testing.T) {
	type world = snapshot.World
	sound := func() *world {
		return &world{
			Generations: []uint32{0, 1, 2, 3},
			Entities: []snapshot.Entity{
				{ID: handle(1, 1), Slot: 1, Owner: 1},
				{ID: handle(2, 2), Slot: 2, Parent: handle(1, 1), Holder: handle(1, 1)},
				{ID: handle(derivedBit|7, 9), Slot: 3, Holder: handle(2, 2)},
			},
			Players: []snapshot.Player{{ID: "ada"}, {ID: "bo"}},
			Columns: []snapshot.Column{{Name: "A", Rows: []int32{2, -1}}, {Name: "A", Viewer: 2, Rows: []int32{2}}},
			Tables:  []snapshot.Table{{Name: "A", Names: []string{"a"}}, {Name: "B"}},
		}
	}
	decode(t, richShape(), forge(sound()))
	nan := float32(math.NaN())
	for _, c := range []struct {
		words string
		spoil func(*world)
	}{
		{"tick", func(w *world) { w.Tick = -1 }},
		{"tick", func(w *world) { w.Tick = maxTick + 1 }},
		{"generation of slot 0", func(w *world) { w.Generations[0] = 1 << 24 }},
		{"handle", func(w *world) { w.Entities[2].ID = handle(0, 0) }},
		{"handle", func(w *world) { w.Entities[2].ID.Generation = 1 << 24 }},
		{"handle", func(w *world) { w.Entities[2].ID.Index |= 1 << 31 }},
		{"twice", func(w *world) { w.Entities[2].ID = handle(1, 1) }},
		{"twice", func(w *world) { w.Entities[1].ID = w.Entities[2].ID }},
		{"slot that is out", func(w *world) { w.Entities[2].Slot = 0 }},
		{"slot that is out", func(w *world) { w.Entities[2].Slot = 4 }},
		{"slot that is out", func(w *world) { w.Generations = nil }},
		{"shares", func(w *world) { w.Entities[2].Slot = 1 }},
		{"does not match", func(w *world) { w.Generations[2] = 5 }},
		{"does not match", func(w *world) { w.Entities[2].ID = handle(4, 3) }},
		{"parent or holder", func(w *world) { w.Entities[1].Parent = handle(1, 2) }},
		{"parent or holder", func(w *world) { w.Entities[1].Holder = handle(3, 3) }},
		{"cycle", func(w *world) { w.Entities[0].Parent = w.Entities[2].ID }},
		{"cycle", func(w *world) { w.Entities[2].Holder = w.Entities[2].ID }},
		{"owner", func(w *world) { w.Entities[0].Owner = 3 }},
		{"owner", func(w *world) { w.Entities[0].Owner = -1 }},
		{"finite", func(w *world) { w.Entities[0].Radius = nan }},
		{"finite", func(w *world) { w.Entities[0].Priority = float32(math.Inf(1)) }},
		{"visibility", func(w *world) { w.Entities[0].Visibility = 3 }},
		{"prediction", func(w *world) { w.Entities[0].Prediction = 4 }},
		{"0 bytes", func(w *world) { w.Players[0].ID = "" }},
		{"129 bytes", func(w *world) { w.Players[0].ID = strings.Repeat("a", 129) }},
		{"twice", func(w *world) { w.Players[0].ID = "bo" }},
		{"finite", func(w *world) { w.Players[0].Eye[2] = nan }},
		{"finite", func(w *world) { w.Players[0].Radius = nan }},
		{"handle", func(w *world) { w.Players[0].Viewpoint.Index = 1 << 24 }},
		{"viewer", func(w *world) { w.Columns[1].Viewer = 3 }},
		{"viewer", func(w *world) { w.Columns[1].Viewer = -1 }},
		{"twice", func(w *world) { w.Columns[1].Viewer = 0 }},
		{"row 3", func(w *world) { w.Columns[0].Rows[0] = 3 }},
		{"row -2", func(w *world) { w.Columns[0].Rows[0] = -2 }},
		{"row -1 twice", func(w *world) { w.Columns[0].Rows[0] = -1 }},
		{"twice", func(w *world) { w.Tables[1].Name = "A" }},
		{"twice", func(w *world) { w.Tables[1].Names = []string{"a", "a"} }},
		{"no name", func(w *world) { w.Tables[1].Names = []string{""} }},
		{"65536 constants", func(w *world) { w.Tables[1].Names = make([]string, 65536) }},
	} {
		w := sound()
		c.spoil(w)
		_, _, err := Decode(richShape(), forge(w))
		wantError(t, err, ErrDamaged, c.words)
		_, err = Encode(richShape(), w)
		wantError(t, err, nil, c.words)
	}
}

func TestANewerFormat(t *testing.T) {
	_, _, err := Decode(richShape(), must(toCBOR.Marshal(map[int]any{0: 2, 2: "no longer a tick"})))
	wantError(t, err, ErrNewer, "format 2")
}

func allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestSmallInputsCannotClaimMuchMemory(t *testing.T) {
	const size = 50_000
	var nested, ring any = kindBool, fields{"A": []any{kindOuter, 1}}
	for range 100 {
		nested = fields{"A": nested}
	}
	// Each list says that nearly all the bytes are its own items.
	greedy := append(bytes.Repeat(binary.AppendUvarint(nil, size), 400), make([]byte, size)...)
	for name, c := range map[string]struct {
		description any
		values      []byte
	}{
		"a huge count":       {describe(compile(richShape(), typeOf[tree]()).codec, nil), binary.AppendUvarint(nil, 1<<40)},
		"nested counts":      {describe(compile(richShape(), typeOf[tree]()).codec, nil), greedy},
		"nested loose lists": {[]any{kindList, []any{kindOuter, 1}}, greedy},
		"nested structs":     {[]any{kindList, nested}, append(binary.AppendUvarint(nil, size+1), make([]byte, size)...)},
		"an endless struct":  {ring, make([]byte, size)},
	} {
		column := storedColumn{Name: "T", Type: must(toCBOR.Marshal(c.description)), Rows: packRows([]int32{-1}), Values: c.values}
		data := must(toCBOR.Marshal(document{Version: formatVersion, Columns: []storedColumn{column}}))
		for _, migrations := range [][]func(*snapshot.Stored) error{nil, {unchanged}} {
			var err error
			used := allocated(func() { _, _, err = Decode(shapeOf(types{"T": typeOf[tree]()}, nil, migrations...), data) })
			if wantError(t, err, ErrDamaged); used > 1000*size {
				t.Errorf("%s: %d bytes took %d", name, len(data), used)
			}
		}
	}
}

// checkDecode demands that whatever is accepted can be saved again.
func checkDecode(data []byte) (accepted int, err error) {
	type changed struct {
		Big    float64
		Path   [4][]vec
		Cells  map[vec][9]string
		Family tree
	}
	for _, shape := range []*snapshot.Shape{richShape(), richShape(unchanged), shapeOf(types{"All": typeOf[changed]()}, nil)} {
		w, _, err := Decode(shape, data)
		if err != nil {
			continue
		}
		accepted++
		again, err := Encode(shape, w)
		if err == nil {
			_, _, err = Decode(shape, again)
		}
		if err != nil {
			return 0, fmt.Errorf("%x was accepted, but: %w", data, err)
		}
	}
	return accepted, nil
}

func TestMangledBytes(t *testing.T) {
	r, accepted := rand.New(rand.NewPCG(1, 2)), 0
	data := encode(t, richShape(), randomWorld(3))
	for size := range data {
		_, _, err := Decode(richShape(), data[:size])
		wantError(t, err, ErrDamaged)
		mangled := slices.Clone(data)
		mangled[size] ^= 1 << r.IntN(8)
		n, err := checkDecode(mangled)
		if accepted += n; err != nil {
			t.Fatal(err)
		}
	}
	if accepted == 0 {
		t.Error("nothing got as far as its values")
	}
}

func FuzzDecode(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(encode(f, richShape(), randomWorld(seed)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := checkDecode(data); err != nil {
			t.Fatal(err)
		}
		if err := Open(data, "room", new(record)); err != nil && !errors.Is(err, ErrNewer) {
			wantError(t, err, ErrDamaged)
		}
	})
}
