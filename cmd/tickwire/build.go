package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/ship"
)

func buildCommand() *cobra.Command {
	var options ship.Options
	cmd := &cobra.Command{
		Use: "build [DIR]", Short: "Build a game into one server binary, and a static folder",
		Long: "Build the game whose main package is in DIR, or here. The server has the page inside, and runs without Go.\n" +
			"The static folder is the same page, for another web server. GOOS and GOARCH choose the server's system.",
		Example: "  tickwire build\n  GOOS=linux GOARCH=arm64 tickwire build coins --server https://play.example.com",
		Args:    cobra.MaximumNArgs(1),
		RunE: cli.Action(func(cmd *cobra.Command) error {
			options.Dir, options.Log = cmp.Or(cmd.Flags().Arg(0), "."), cmd.ErrOrStderr()
			options.Out = cmp.Or(options.Out, filepath.Join(options.Dir, "dist"))
			built, err := ship.Build(cmd.Context(), options)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "Wrote the server, which needs no other file: %s\n", built.Binary)
			switch {
			case built.Static == "":
			case options.Server == "":
				fmt.Fprintf(out, "Wrote its page: %s\nTo host that on another origin, build with --server URL.\n", built.Static)
			default:
				fmt.Fprintf(out, "Wrote its page, which connects to %s: %s\nStart the server with --origin and the site that hosts that folder.\n",
					options.Server, built.Static)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&options.Out, "out", "", "the `directory` to write to (default DIR/dist)")
	cmd.Flags().Var(cli.Text(&options.Server, "url", cli.BaseURL), "server", "the server that the static folder's pages connect to")
	cmd.Flags().BoolVar(&options.SourceMaps, "source-maps", false, "keep source maps, which show visitors the TypeScript")
	return cmd
}
