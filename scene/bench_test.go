package scene_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/scenefile"
)

// BenchmarkBigScene has 100,000 named entities with three fields set. One in ten refers to another.
func BenchmarkBigScene(b *testing.B) {
	g := newGame()
	w := g.world(b)
	var last tickwire.Entity
	for i := range 100_000 {
		body := plainBall
		body.Pos, body.Health, body.Tint = geom.V3(float32(i%997)/3, float32(i)/100, 0), uint8(i%100), geom.Color{R: uint8(i), A: 255}
		e := w.Spawn(g.kinds[0], tickwire.Name(fmt.Sprint("ball", i)), g.bodies.With(body))
		if i%10 == 9 {
			g.wirings.Set(w, e, Wiring{Target: last})
		}
		last = e
	}
	var (
		shot *scenefile.Shot
		data []byte
		file *scenefile.File
		plan *scenefile.Plan
	)
	for _, step := range []struct {
		name string
		run  func() error
	}{
		{"capture", func() (err error) { shot, err = scenefile.Capture(w); return err }},
		{"format", func() (err error) { data, err = shot.Format(); return err }},
		{"parse", func() (err error) { file, err = scenefile.Parse("big.yaml", data); return err }},
		{"compile", func() (err error) { plan, err = file.Compile(g.Game); return err }},
		{"fill", func() error { return plan.Fill(g.world(b)) }},
	} {
		if err := step.run(); err != nil { // for the next, if this one is not asked for
			b.Fatal(err)
		}
		b.Run(step.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := step.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
