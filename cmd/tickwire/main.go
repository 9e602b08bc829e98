// Command tickwire starts and builds games, and runs the samples, their bots, the benchmarks and the fault simulation.
package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/cli/tools"
)

func main() {
	ctx, _ := cli.Interruptible(context.Background())
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run returns the exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use: "tickwire", Short: "A Go engine for real-time multiplayer games",
		Example: "  tickwire demo\n  tickwire bench plaza", Version: version(),
	}
	root.AddCommand(newCommand(), buildCommand(), typesCommand(), demoCommand(), serveCommand(), botsCommand())
	root.AddCommand(tools.ConsoleCommand(), replayCommand(), benchCommand(), benchServerCommand(), simCommand())
	root.AddCommand(rtypeCommand(), ryzomCommand(), godotCommand(), dissectCommand(), versionCommand())
	return cli.Execute(ctx, root, args, stdout, stderr)
}
