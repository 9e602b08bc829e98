package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/bench"
	"github.com/tickwire/tickwire/internal/cli"
)

const benchServer = "bench-server"

func benchCommand() *cobra.Command {
	var name string
	var rtt rttRange
	options := bench.Options{For: 10 * time.Second}
	var clients int
	var asJSON bool
	var names []string
	help := "Measure a server, in a process of its own, against real clients.\n\nWorkloads:"
	for _, w := range bench.Workloads() {
		names = append(names, w.Name)
		help += fmt.Sprintf("\n  %-8s  %s", w.Name, w.Summary)
	}
	cmd := &cobra.Command{
		Use: "bench WORKLOAD", Short: "Measure CPU, bandwidth and memory", Long: help,
		Example: "  tickwire bench plaza --rtt 20ms..250ms --loss 0.02",
		Args:    cli.OneOf("workload", names, &name),
		PreRunE: func(*cobra.Command, []string) error {
			if clients > bench.MaxClients {
				return fmt.Errorf("--clients may be at most %d", bench.MaxClients)
			}
			return nil
		},
		RunE: cli.Action(func(cmd *cobra.Command) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			progress := cli.NewProgress(cmd.ErrOrStderr())
			options.Workload = bench.Workloads()[slices.Index(names, name)]
			if clients > 0 {
				options.Workload = options.WithClients(clients)
			}
			options.MinRTT, options.MaxRTT = rtt.least, rtt.most
			options.Command, options.Stage = []string{self, benchServer}, progress.Stage
			result, err := bench.Run(cmd.Context(), options)
			if progress.Finish(); err != nil {
				return err
			}
			if asJSON {
				err = json.NewEncoder(cmd.OutOrStdout()).Encode(result)
			} else {
				printResult(cmd.OutOrStdout(), name, result)
			}
			if !result.Converged {
				return errors.New("the clients did not converge: " + result.Divergence)
			}
			return err
		}),
	}
	cmd.Flags().Var(cli.Duration(&options.For, 100*time.Millisecond, 0), "for", "how long to measure the engine, and then the floor")
	cmd.Flags().Var(cli.Count(&clients, 1), "clients", "scale the workload to so many clients, and its entities and area with them")
	cmd.Flags().Var(&rtt, "rtt", "added round trip: 100ms for all, or 20ms..250ms spread over the clients")
	cmd.Flags().Var(cli.Share(&options.Loss, 0.5), "loss", "share of packets lost each way, such as 0.02")
	cmd.Flags().Var(cli.Transport(&options.Transport), "transport", "how the clients connect: udp, websocket or webtransport; the floor uses udp")
	cmd.Flags().StringVar(&options.Profile, "profile", "", "write the server's CPU profile to this file")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the result as JSON")
	cmd.AddCommand(soakCommand(), siegeCommand())
	return cmd
}

func printResult(out io.Writer, name string, r bench.Result) {
	holds := map[bool]string{true: "holds the rate", false: "does not hold the rate"}[r.HoldsRate]
	if r.Rooms > 1 {
		name += fmt.Sprintf(" (a tick is one of each of %d)", r.Rooms)
	}
	fmt.Fprintf(out, "%s, %d clients\n", name, r.Clients)
	fmt.Fprintf(out, "  ticks      %.1f of %d a second, 99%% within %.2f ms: %s\n", r.AchievedTickRate, r.TickRate, r.TickP99, holds)
	fmt.Fprintf(out, "  updates    %d, and %d missed their tick\n", r.Updates, r.MissedUpdates)
	fmt.Fprintf(out, "  bandwidth  %.1f bits per update, %.1f kB/s per client\n", r.BitsPerUpdate, r.BytesPerSecond/1e3)
	fmt.Fprintf(out, "  CPU        %.3f ms per tick, %.1f ns per update, %.2f times the floor\n", r.CPUPerTick, r.CPUPerUpdate, r.CPUPerTick/r.FloorPerTick)
	fmt.Fprintf(out, "  floor      %.3f ms per tick, %.1f µs per client\n", r.FloorPerTick, r.FloorPerClient)
	fmt.Fprintf(out, "  memory     %.1f MiB at peak, %.1f allocations per tick\n", r.PeakRSS, r.AllocsPerTick)
	fmt.Fprintf(out, "  converged  %v\n", r.Converged)
}

func benchServerCommand() *cobra.Command {
	return &cobra.Command{
		Use: benchServer, Hidden: true, Args: cobra.NoArgs,
		RunE: cli.Action(func(cmd *cobra.Command) error { return bench.Serve(cmd.InOrStdin(), cmd.OutOrStdout()) }),
	}
}

// rttRange is a flag of one duration, or two with ".." between.
type rttRange struct{ least, most time.Duration }

func (r *rttRange) Type() string { return "duration" }

func (r *rttRange) String() string {
	if r.least == r.most {
		return r.least.String()
	}
	return r.least.String() + ".." + r.most.String()
}

func (r *rttRange) Set(text string) (err error) {
	least, most, ranged := strings.Cut(text, "..")
	if !ranged {
		most = least
	}
	if r.least, err = time.ParseDuration(least); err == nil {
		r.most, err = time.ParseDuration(most)
	}
	if err != nil || r.least < 0 || r.most < r.least || r.most > cli.MaxDelay {
		return errors.New("write one round trip, like 100ms, or a rising range, like 20ms..250ms, of at most 1m")
	}
	return nil
}
