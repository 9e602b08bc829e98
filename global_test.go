package tickwire_test

import (
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
)

func TestAWorldWideValueIsDrawnAtTheTimeOfTheView(t *testing.T) {
	type Day struct {
		Hour float64 `net:"smooth"`
	}
	for _, prediction := range []tw.Prediction{tw.PredictedByOwner, tw.PredictedByAll} {
		r := newRig(t, tw.Config{Prediction: prediction})
		day := tw.Global(r.Game, Day{})
		r.OnStep(func(t *tw.Tick) { day.Edit(t.World).Hour = float64(t.Number) })
		g := r.start(lagging).join("a")
		g.SetFrameRate(100)
		day.At(g.Client.View())
		r.Run(2 * time.Second)
		for range 30 {
			r.Step()
			want := g.Client.Clock().Interpolated
			if prediction == tw.PredictedByAll {
				want = g.Client.Clock().Predicted - 1
			}
			if got := day.At(g.Client.View()).Hour; got < want-0.001 || got > want+0.001 {
				t.Fatalf("with prediction %d the view has %v, want %v", prediction, got, want)
			}
		}
	}
}
