package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/bench"
	"github.com/tickwire/tickwire/internal/cli"
)

func soakCommand() *cobra.Command {
	options := bench.SoakOptions{Clients: 500, For: 2 * time.Minute}
	var asJSON bool
	cmd := &cobra.Command{
		Use: "soak", Short: "Check that a server's memory stays flat as clients come and go", Args: cobra.NoArgs,
		Long: "Start a server on loopback, and have clients join, play, leave, vanish and resume on every transport, under 5% loss.\n" +
			"It fails if the server's heap, resident memory, goroutines or descriptors keep growing, or do not come back down.\n" +
			"Warming up and emptying add about two minutes.",
		Example: "  tickwire bench soak --for 20m",
		RunE: cli.Action(func(cmd *cobra.Command) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			table := cmd.OutOrStdout()
			if asJSON {
				table = cmd.ErrOrStderr()
			}
			fmt.Fprintln(table, "stage     time  rooms  players  connections  heap MiB  RSS MiB  goroutines  descriptors")
			options.Command, options.Sampled = []string{self, benchServer}, func(s bench.Sample) {
				fmt.Fprintf(table, "%-7s %3d:%02d %6d %8d %12d %9.1f %8.1f %11d %12d\n", s.Stage, int(s.Seconds)/60, int(s.Seconds)%60,
					s.Rooms, s.Players, s.Connections, s.Heap, s.RSS, s.Goroutines, s.Descriptors)
			}
			result, err := bench.Soak(cmd.Context(), options)
			if err != nil {
				return err
			}
			return conclude(cmd.OutOrStdout(), asJSON, result, printSoak, result.Problems)
		}),
	}
	cmd.Flags().Var(cli.Duration(&options.For, time.Minute, 1000*time.Hour), "for", "how long to go on after the warm-up")
	cmd.Flags().Var(cli.Count(&options.Clients, 20), "clients", "how many play at a time")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the result as JSON")
	return cmd
}

func printSoak(out io.Writer, r bench.SoakResult) {
	fmt.Fprintf(out, "soak, %d clients at a time, in %d rooms in all\n", r.Clients, r.Rooms)
	fmt.Fprintf(out, "  joined  %s\n", listCounts(r.Joined, ", "))
	fmt.Fprintf(out, "  then    %d left, %d vanished, %d resumed, %d failed\n", r.Left, r.Vanished, r.Resumed, r.Failed)
}

func siegeCommand() *cobra.Command {
	options := bench.SiegeOptions{Options: bench.Options{Workload: bench.Workloads()[0], For: 30 * time.Second}, Junk: 50_000, HalfOpen: 1000}
	var asJSON bool
	cmd := &cobra.Command{
		Use: "siege", Short: "Check that a server holds up under junk and bad clients", Args: cobra.NoArgs,
		Long: "Start a server on loopback with the plaza's 100 players, and send it junk, replays, half-open connections and clients that misbehave.\n" +
			"It fails if the server misses its tick rate, drops a real player, or turns a new one away.",
		Example: "  tickwire bench siege",
		RunE: cli.Action(func(cmd *cobra.Command) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			progress := cli.NewProgress(cmd.ErrOrStderr())
			options.Command, options.Stage = []string{self, benchServer}, progress.Stage
			result, err := bench.Siege(cmd.Context(), options)
			if progress.Finish(); err != nil {
				return err
			}
			return conclude(cmd.OutOrStdout(), asJSON, result, printSiege, result.Problems)
		}),
	}
	cmd.Flags().Var(cli.Duration(&options.For, 10*time.Second, time.Hour), "for", "how long the siege lasts")
	cmd.Flags().Var(cli.Count(&options.Junk, 1000), "junk", "junk and replayed datagrams a second")
	cmd.Flags().Var(cli.Transport(&options.Transport), "transport", "how nine in ten of the real players connect: udp, websocket or webtransport")
	cmd.Flags().StringVar(&options.Profile, "profile", "", "write the server's CPU profile under siege to this file")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the result as JSON")
	return cmd
}

func printSiege(out io.Writer, r bench.SiegeResult) {
	fmt.Fprintf(out, "plaza, %d real players, of whom %d were dropped\n", r.Clients, r.Dropped)
	fmt.Fprintln(out, "             ticks/s  99% within, ms    updates   missed  CPU ms per tick  peak MiB")
	row := func(name string, s bench.Span) {
		fmt.Fprintf(out, "  %-10s %7.1f %15.2f %10d %8d %16.2f %9.1f\n", name, s.AchievedTickRate, s.TickP99, s.Updates, s.MissedUpdates, s.CPUPerTick, s.PeakRSS)
	}
	row("calm", r.Calm)
	row("siege", r.Siege)
	const next = "\n             "
	d := r.Discards
	fmt.Fprintf(out, "  junk       %.0f datagrams a second\n", r.Junk)
	fmt.Fprintf(out, "  discarded  %d malformed, %d forged, %d replayed, %d refused, %d excess, %d overflowed\n",
		d.Malformed, d.Forged, d.Replayed, d.Refused, d.Excess, d.Overflowed)
	fmt.Fprintf(out, "  half-open  %.0f held in the mean, %d opened\n", r.HalfOpen, r.Opened)
	fmt.Fprintf(out, "  admitted   %s\n", listCounts(r.Rogues, next))
	var newcomers []string
	for _, n := range r.Newcomers {
		newcomers = append(newcomers, fmt.Sprintf("%d of %d over %s, the slowest in %.0f ms", n.Joined, n.Tried, n.Transport, n.Slowest))
	}
	fmt.Fprintf(out, "  joined     %s\n", strings.Join(newcomers, next))
}

func listCounts(counts map[string]int, separator string) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprintf("%s: %d", name, counts[name]))
	}
	return strings.Join(items, separator)
}

// conclude writes a result, and fails if it has problems.
func conclude[R any](out io.Writer, asJSON bool, result R, show func(io.Writer, R), problems []string) (err error) {
	if asJSON {
		err = json.NewEncoder(out).Encode(result)
	} else if show(out, result); len(problems) == 0 {
		fmt.Fprintln(out, "passed")
	}
	if len(problems) > 0 {
		return errors.New(strings.Join(problems, "\n"))
	}
	return err
}
