package tickwire_test

import (
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// BenchmarkRollback is one correction of 100 predicted entities, 16 ticks deep, in
// which all were wrong: the comparison, the undoing, and 16 steps that move,
// turn and round each one. A tick at 64 Hz is 15.6 ms.
func BenchmarkRollback(b *testing.B) {
	type Motion struct {
		Pos geom.Vec3 `net:"range=-500..500,bits=20,position,smooth"`
		Vel geom.Vec3 `net:"range=-50..50,bits=14"`
	}
	type Facing struct {
		Yaw     geom.Angle `net:"bits=16,rotation,smooth"`
		Stamina uint8
	}
	const entities, depth = 100, 16
	game := tw.NewGame("rollback", tw.Config{TickRate: 64, Prediction: tw.PredictedByAll})
	motions, facings := tw.Component[Motion](game), tw.Component[Facing](game)
	game.OnStep(func(t *tw.Tick) {
		for e, m := range motions.EditAll(t.World) {
			f := facings.Edit(t.World, e)
			f.Yaw, f.Stamina = (f.Yaw + geom.Angle(t.Dt)).Wrap(), f.Stamina+1
			m.Vel = m.Vel.Lerp(f.Yaw.Dir().Vec3().Scale(5), 0.1)
			m.Pos = m.Pos.Add(m.Vel.Scale(t.Dt))
		}
	})
	network, err := netsim.New(game, netsim.Options{Conditions: tw.Conditions{RTT: 200 * time.Millisecond}})
	must(b, err)
	var all []tw.Entity
	for i := range entities {
		all = append(all, network.World().Spawn(motions.With(Motion{Pos: geom.V3(i, 0, 0)}), facings.With(Facing{Yaw: geom.Angle(i)})))
	}
	c, err := network.Join("player")
	must(b, err)
	network.Run(3 * time.Second)
	c.RunAhead(b, depth)
	before, shove := c.Stats(), float32(1)

	b.ReportAllocs()
	for b.Loop() {
		shove = -shove
		for _, e := range all {
			motions.Truth(c.Client, e).Pos.Y += shove
		}
		c.Reconcile()
	}
	after := c.Stats()
	if n := uint64(b.N); after.Corrections-before.Corrections != n || after.Replayed-before.Replayed != depth*n {
		b.Fatalf("%d rounds made %d corrections of %d ticks", n, after.Corrections-before.Corrections, after.Replayed-before.Replayed)
	}
	b.ReportMetric(100*64*b.Elapsed().Seconds()/float64(b.N), "%tick")
}
