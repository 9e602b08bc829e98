// Command release builds the archives of the tickwire command, which run without Go.
//
//	go run ./internal/release [--out DIR] [OS/ARCH ...]
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
)

// target is a system and a processor, as in "linux/amd64".
type target string

var allTargets = []target{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func (t target) isWindows() bool { return strings.HasPrefix(string(t), "windows/") }

func (t target) env() []string {
	system, processor, _ := strings.Cut(string(t), "/")
	return []string{"GOOS=" + system, "GOARCH=" + processor}
}

func parseTargets(names []string) (targets []target, err error) {
	if len(names) == 0 {
		return allTargets, nil
	}
	for _, name := range names {
		t := target(name)
		if !slices.Contains(allTargets, t) {
			return nil, fmt.Errorf("there is no target %q; choose from %v", name, allTargets)
		}
		if !slices.Contains(targets, t) {
			targets = append(targets, t)
		}
	}
	return targets, nil
}

func main() {
	var out string
	var targets []target
	cmd := &cobra.Command{
		Use: "release [OS/ARCH ...]", Short: fmt.Sprint("Build release archives, by default for all of ", allTargets),
		Example: "  go run ./internal/release\n  go run ./internal/release linux/amd64 windows/amd64",
		Args: func(_ *cobra.Command, args []string) (err error) {
			targets, err = parseTargets(args)
			return err
		},
		RunE: cli.Action(func(cmd *cobra.Command) error {
			written, err := release(cmd.Context(), targets, out, cmd.ErrOrStderr())
			for _, name := range written {
				fmt.Fprintln(cmd.OutOrStdout(), name)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&out, "out", "dist", "the `directory` to write to")
	ctx, _ := cli.Interruptible(context.Background())
	os.Exit(cli.Execute(ctx, cmd, os.Args[1:], os.Stdout, os.Stderr))
}
