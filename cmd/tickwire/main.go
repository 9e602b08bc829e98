// Command tickwire starts new games, and runs the samples, their bots, the benchmarks and the fault simulation.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// failure is an error that arose from doing a command, not from how it was typed.
type failure struct{ error }

// run returns the exit status: 0 for success, 1 for failure, 2 for wrong usage.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use: "tickwire", Short: "A Go engine for real-time multiplayer games",
		Example: "  tickwire demo\n  tickwire bench plaza",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(demoCommand(), serveCommand(), botsCommand(), benchCommand(), benchServerCommand(), simCommand(), newCommand())
	root.AddCommand(typesCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintf(stderr, "tickwire: %v\n", err)
	if _, failed := errors.AsType[failure](err); failed {
		return 1
	}
	fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	return 2
}

// action is the body of a command whose arguments have been checked.
func action(do func(cmd *cobra.Command) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		switch err := do(cmd); {
		case err == nil:
			return nil
		case errors.Is(err, context.Canceled):
			return failure{errors.New("interrupted")}
		default:
			return failure{err}
		}
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "unknown"
}
