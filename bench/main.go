// Command bench measures the plaza on Colyseus and on tickwire in alternation,
// and prints their ratios. README.md says how Colyseus is configured.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

type options struct {
	runs                  int
	length                time.Duration
	node, tickwire, chart string
	json                  bool
}

func main() {
	o, err := parse(os.Args[1:], os.Stdout)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		exit(2, err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, o)
	interrupted := ctx.Err() != nil
	if stop(); interrupted {
		exit(130, errors.New("interrupted"))
	} else if err != nil {
		exit(1, err)
	}
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "bench:", err)
	os.Exit(status)
}

func parse(args []string, help io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&o.runs, "runs", 3, "how many `rounds`, each of which runs every server once")
	flags.DurationVar(&o.length, "for", 10*time.Second, "how long to measure each run")
	flags.StringVar(&o.node, "node", "node", "the `path` of Node "+oldestNode+" or later")
	flags.StringVar(&o.tickwire, "tickwire", "", "measure this `binary`, and do not build ./cmd/tickwire")
	flags.StringVar(&o.chart, "chart", "", "write an SVG chart of the medians to this `file`")
	flags.BoolVar(&o.json, "json", false, "write the report as JSON")
	switch err = flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(help, "Measure the plaza on Colyseus and on tickwire, in alternation.\n\nUsage: go run ./bench [flags]\n")
		flags.SetOutput(help)
		flags.PrintDefaults()
	case err != nil:
		err = fmt.Errorf("%w; --help lists the flags", err)
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q; the workload is always the plaza", flags.Arg(0))
	case o.runs < 1:
		err = errors.New("--runs must be at least 1")
	case o.length < 100*time.Millisecond:
		err = errors.New("--for must be at least 100ms")
	case o.chart != "":
		// Minutes of measuring should not end at a mistyped path.
		if folder, statErr := os.Stat(filepath.Dir(o.chart)); statErr != nil || !folder.IsDir() {
			err = fmt.Errorf("--chart: there is no folder %s", filepath.Dir(o.chart))
		} else if file, statErr := os.Stat(o.chart); statErr == nil && file.IsDir() {
			err = fmt.Errorf("--chart: %s is a folder", o.chart)
		}
	}
	return o, err
}

func run(ctx context.Context, o options) error {
	scratch, err := os.MkdirTemp("", "tickwire-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	commands, setting, err := prepare(ctx, o, scratch)
	if err != nil {
		return err
	}
	rounds, err := alternate(ctx, commands, o.runs)
	if err != nil {
		return err
	}
	r := summarize(setting, rounds)
	if o.json {
		err = json.NewEncoder(os.Stdout).Encode(r)
	} else {
		err = r.print(os.Stdout)
	}
	if err = errors.Join(err, faults(rounds)); err != nil || o.chart == "" {
		return err
	}
	return os.WriteFile(o.chart, chart(r), 0o666)
}
