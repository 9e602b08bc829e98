package main

import (
	"errors"
	"fmt"
	"slices"
)

// The servers, in the order in which a round runs them.
const (
	colyseus  = "colyseus"
	udp       = "tickwire_udp"
	webSocket = "tickwire_websocket"
)

var (
	servers = []string{colyseus, udp, webSocket}
	titles  = map[string]string{colyseus: "Colyseus", udp: "tickwire, UDP", webSocket: "tickwire, WebSocket"}
)

// figures are the numbers that runs are compared by, under the keys of `tickwire bench --json`.
type figures struct {
	AchievedTickRate float64 `json:"achieved_tick_rate"`
	TickP99          float64 `json:"tick_p99_ms"`
	BitsPerUpdate    float64 `json:"bits_per_update"`
	CPUPerTick       float64 `json:"cpu_ms_per_tick"`
	CPUPerUpdate     float64 `json:"cpu_ns_per_update"`
	FloorPerTick     float64 `json:"floor_cpu_ms_per_tick,omitempty"`
	PeakRSS          float64 `json:"peak_rss_mib"`
	// InputsPerTick is Colyseus's alone, whose clients may be too busy to send them all.
	InputsPerTick float64 `json:"inputs_per_tick,omitempty"`
}

func (f *figures) numbers() []*float64 {
	return []*float64{&f.AchievedTickRate, &f.TickP99, &f.BitsPerUpdate, &f.CPUPerTick, &f.CPUPerUpdate, &f.FloorPerTick, &f.PeakRSS, &f.InputsPerTick}
}

// result is one run of one server.
type result struct {
	figures
	TickRate   float64 `json:"tick_rate"`
	HoldsRate  bool    `json:"holds_rate"`
	Converged  bool    `json:"converged"`
	Divergence string  `json:"divergence,omitempty"`
}

// round has a result for each server.
type round map[string]result

// comparisons divide within a round, as the machine's speed may change from one to the next.
var comparisons = []struct {
	key, title string
	of         func(round) float64
}{
	{"cpu_colyseus_to_udp", "CPU per update, Colyseus / UDP", func(r round) float64 { return r[colyseus].CPUPerUpdate / r[udp].CPUPerUpdate }},
	{"cpu_colyseus_to_websocket", "CPU per update, Colyseus / WebSocket", func(r round) float64 { return r[colyseus].CPUPerUpdate / r[webSocket].CPUPerUpdate }},
	{"cpu_udp_to_floor", "CPU per tick, UDP / floor", func(r round) float64 { return r[udp].CPUPerTick / r[udp].FloorPerTick }},
	{"bits_colyseus_to_udp", "Bits per update, Colyseus / UDP", func(r round) float64 { return r[colyseus].BitsPerUpdate / r[udp].BitsPerUpdate }},
	{"memory_colyseus_to_udp", "Peak memory, Colyseus / UDP", func(r round) float64 { return r[colyseus].PeakRSS / r[udp].PeakRSS }},
}

type ratio struct {
	Rounds []float64 `json:"rounds"`
	Median float64   `json:"median"`
}

type report struct {
	Setting setting            `json:"setting"`
	Rounds  []round            `json:"rounds"`
	Medians map[string]figures `json:"medians"`
	Ratios  map[string]ratio   `json:"ratios"`
}

func summarize(s setting, rounds []round) report {
	r := report{s, rounds, map[string]figures{}, map[string]ratio{}}
	for _, server := range servers {
		var middle figures
		for i, number := range middle.numbers() {
			*number = median(each(rounds, func(r round) float64 {
				run := r[server]
				return *run.numbers()[i]
			}))
		}
		r.Medians[server] = middle
	}
	for _, c := range comparisons {
		values := each(rounds, c.of)
		r.Ratios[c.key] = ratio{values, median(values)}
	}
	return r
}

func each(rounds []round, of func(round) float64) (values []float64) {
	for _, r := range rounds {
		values = append(values, of(r))
	}
	return values
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// faults names every run that did not do the whole workload, and so cannot be compared.
func faults(rounds []round) (err error) {
	for i, r := range rounds {
		for _, server := range servers {
			run, name := r[server], fmt.Sprintf("round %d (%s)", i+1, titles[server])
			if !run.Converged {
				err = errors.Join(err, fmt.Errorf("%s did not converge: %s", name, run.Divergence))
			}
			if run.AchievedTickRate < 0.99*run.TickRate {
				err = errors.Join(err, fmt.Errorf("%s ran %.2f of %g ticks a second, which is under 99%%", name, run.AchievedTickRate, run.TickRate))
			}
		}
	}
	return err
}
