package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

func (r report) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "plaza, measured for %g s in each run\n%s\n%s\n\n", r.Setting.Seconds, r.Setting.hardware(), r.Setting.software())

	fmt.Fprintln(table, "Round\tServer\tns/update\tCPU ms/tick\tFloor ms/tick\tBits/update\tPeak MiB\tTicks/s\tp99 ms")
	for i, round := range r.Rounds {
		for _, server := range servers {
			round[server].printRow(table, fmt.Sprint(i+1), server)
		}
	}
	for _, server := range servers {
		r.Medians[server].printRow(table, "median", server)
	}

	fmt.Fprint(table, "\nRatio within each round")
	for i := range r.Rounds {
		fmt.Fprintf(table, "\t%d", i+1)
	}
	fmt.Fprintln(table, "\tMedian")
	for _, c := range comparisons {
		fmt.Fprint(table, c.title)
		for _, value := range r.Ratios[c.key].Rounds {
			fmt.Fprintf(table, "\t%.2f", value)
		}
		fmt.Fprintf(table, "\t%.2f\n", r.Ratios[c.key].Median)
	}
	fmt.Fprintf(table, "\nColyseus received %.1f inputs a tick; it should get one from each client.\n", r.Medians[colyseus].InputsPerTick)
	return table.Flush()
}

func (f figures) printRow(table io.Writer, round, server string) {
	floor := "-"
	if f.FloorPerTick > 0 {
		floor = fmt.Sprintf("%.2f", f.FloorPerTick)
	}
	fmt.Fprintf(table, "%s\t%s\t%.0f\t%.2f\t%s\t%.1f\t%.0f\t%.1f\t%.1f\n",
		round, titles[server], f.CPUPerUpdate, f.CPUPerTick, floor, f.BitsPerUpdate, f.PeakRSS, f.AchievedTickRate, f.TickP99)
}
