package save

import (
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/internal/snapshot"
)

type (
	body struct {
		Pos, Velocity vec
		Health        uint8
		Target        entity
	}
	label struct{ Name string }
)

func crowd(n int) (types, *snapshot.World) {
	r := rand.New(rand.NewPCG(1, 1))
	w := &snapshot.World{Generations: make([]uint32, n+1)}
	rows, bodies, labels := make([]int32, n), make([]body, n), make([]label, n)
	for i := range n {
		w.Generations[i+1] = 1 + r.Uint32N(3)
		w.Entities = append(w.Entities, snapshot.Entity{ID: handle(uint32(i+1), w.Generations[i+1]), Slot: int32(i + 1), Kind: "orc", Priority: 1})
		rows[i], labels[i] = int32(i), label{"an orc"}
		bodies[i] = body{vec{r.Float32(), r.Float32()}, vec{r.Float32(), r.Float32()}, 100, entity{r.Uint32N(uint32(n)), 1}}
	}
	w.Columns = []snapshot.Column{{Name: "Body", Rows: rows, Values: bodies}, {Name: "Label", Rows: rows, Values: labels}}
	return types{"Body": typeOf[body](), "Label": typeOf[label]()}, w
}

func BenchmarkEncode(b *testing.B) {
	tinyShape, tiny := lone(vec{1, 2})
	columns, large := crowd(100_000)
	run := func(name string, shape *snapshot.Shape, w *snapshot.World) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var data []byte
			for b.Loop() {
				data = encode(b, shape, w)
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
	}
	run("tiny", tinyShape, tiny)
	run("100000", shapeOf(columns, nil), large)
}

func BenchmarkDecode(b *testing.B) {
	run := func(name string, shape *snapshot.Shape, data []byte) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				decode(b, shape, data)
			}
		})
	}
	tinyShape, tiny := lone(vec{1, 2})
	run("tiny", tinyShape, encode(b, tinyShape, tiny))
	columns, large := crowd(100_000)
	data := encode(b, shapeOf(columns, nil), large)
	run("100000", shapeOf(columns, nil), data)
	run("100000/changed", shapeOf(types{"Body": typeOf[struct {
		body
		Added int
	}](), "Label": typeOf[label]()}, nil), data)
	run("100000/migrated", shapeOf(columns, nil, unchanged), data)
}
