package bench

import (
	"fmt"
	"slices"
)

// gauge is something that a server could leak.
type gauge struct {
	name, format string
	of           func(Sample) float64
	// Under load it may rise by a share, since the crowd is random, and by noise more.
	rise, noise float64
	// In the end it may have kept a share of what the load added, and residue more. Tables
	// keep the size of their fullest, and the program's own pages stay resident.
	kept, residue float64
}

var gauges = []gauge{
	{"the live heap", "%.1f MiB", func(s Sample) float64 { return s.Heap }, 0.15, 1, 0.1, 1},
	{"resident memory", "%.1f MiB", func(s Sample) float64 { return s.RSS }, 0.15, 4, 0.25, 16},
	{"goroutines", "%.0f", func(s Sample) float64 { return float64(s.Goroutines) }, 0.15, 20, 0, 4},
	{"descriptors", "%.0f", func(s Sample) float64 { return float64(s.Descriptors) }, 0.15, 20, 0, 2},
}

// leaksIn compares the last third of a soak with its first, and the end with the start.
func leaksIn(samples []Sample) []string {
	problems, start, end := []string{}, samples[0], samples[len(samples)-1]
	loaded := slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return s.Stage != stageSoak })
	third := len(loaded) / 3
	for _, g := range gauges {
		text := func(value float64) string { return fmt.Sprintf(g.format, value) }
		early, late := g.median(loaded[:third]), g.median(loaded[len(loaded)-third:])
		if most := early*(1+g.rise) + g.noise; late > most {
			problems = append(problems, fmt.Sprintf("%s grew under load from %s to %s, beyond %s", g.name, text(early), text(late), text(most)))
		}
		from, to := g.of(start), g.of(end)
		if most := from + g.kept*max(early-from, 0) + g.residue; to > most {
			problems = append(problems, fmt.Sprintf("%s started at %s and ended at %s, beyond %s", g.name, text(from), text(to), text(most)))
		}
	}
	if !end.isEmpty() {
		problems = append(problems, fmt.Sprintf("%d players, %d connections and %d rooms were left", end.Players, end.Connections, end.Rooms))
	}
	return problems
}

func (g gauge) median(samples []Sample) float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = g.of(s)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
