package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/sim"
	"github.com/tickwire/tickwire/netsim"
)

type simFlags struct {
	runs int
	seed uint64
	json bool
}

type simReport struct {
	Runs          int      `json:"runs"`
	Failures      int      `json:"failures"`
	Packets       int      `json:"packets"`
	RunsPerSecond float64  `json:"runs_per_second"`
	FailedSeeds   []uint64 `json:"failed_seeds,omitempty"`
}

func simCommand() *cobra.Command {
	f := simFlags{runs: 200}
	cmd := &cobra.Command{
		Use: "sim", Short: "Play made-up games through network faults, and check the engine", Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if f.seed == 0 {
				return errors.New("--seed is 0; it must be at least 1")
			}
			return nil
		},
		RunE: cli.Action(f.run),
	}
	cmd.Flags().Var(cli.Count(&f.runs, 1), "runs", "how many games")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the first game's number; each after it takes the next")
	cmd.Flags().BoolVar(&f.json, "json", false, "write the result as JSON")
	return cmd
}

func (f *simFlags) run(cmd *cobra.Command) error {
	// Each run's heap is small and soon garbage, so the default would collect all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	var mu sync.Mutex
	var report simReport
	var workers sync.WaitGroup
	started, start, progress := 0, time.Now(), cli.NewProgress(cmd.ErrOrStderr())
	progress.Track("simulating", func() float64 {
		mu.Lock()
		defer mu.Unlock()
		return float64(report.Runs) / float64(f.runs)
	})
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for started < f.runs && cmd.Context().Err() == nil {
				seed := f.seed + uint64(started)
				started++
				mu.Unlock()
				packets, err := netsim.Check(netsim.CheckOptions{Runs: 1, Seed: seed}, sim.Scenario)
				mu.Lock()
				if report.Runs, report.Packets = report.Runs+1, report.Packets+packets; err != nil {
					report.FailedSeeds = append(report.FailedSeeds, seed)
					fmt.Fprintf(cmd.ErrOrStderr(), "\r%v\nReplay it with: tickwire sim --runs 1 --seed %d\n", err, seed)
				}
			}
		})
	}
	workers.Wait()
	progress.Finish()
	report.Failures, report.RunsPerSecond = len(report.FailedSeeds), float64(report.Runs)/time.Since(start).Seconds()
	if !f.json {
		fmt.Fprintf(cmd.OutOrStdout(), "%d runs, %d failures, %d packets, %.1f runs a second\n",
			report.Runs, report.Failures, report.Packets, report.RunsPerSecond)
	} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(report); err != nil {
		return err
	}
	if report.Failures > 0 {
		return fmt.Errorf("%d of %d runs failed", report.Failures, report.Runs)
	}
	return cmd.Context().Err()
}
