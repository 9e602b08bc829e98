package inspect

import (
	"errors"
	"net/http"
	"time"

	"github.com/tickwire/tickwire/internal/edit"
)

var epoch = time.Now()

// meter answers with the times of the last ticks, and the bits so far. Counting stops soon after the asking does.
func (r *room) meter(*http.Request) (any, error) {
	if r.live == nil {
		return nil, errors.New("a replay sends nothing, so there is nothing to plot")
	}
	var readings edit.Readings
	err := r.look(func(w world) error {
		readings = w.editor.Watch(func() time.Duration { return time.Since(epoch) })
		return nil
	})
	ticks, costs := [][]float64{}, []object{}
	for _, tick := range readings.Ticks {
		var phases []float64
		for _, took := range tick.Phases {
			phases = append(phases, milliseconds(took))
		}
		ticks = append(ticks, phases)
	}
	for _, cost := range readings.Costs {
		costs = append(costs, object{"sort": cost.Sort, "name": cost.Name, "field": cost.Field, "bits": cost.Bits})
	}
	return object{"from": readings.From, "tick": readings.Tick, "sampled": readings.Sampled, "ticks": ticks, "costs": costs}, err
}
