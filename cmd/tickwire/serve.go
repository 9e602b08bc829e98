package main

import (
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/cli"
)

// These two declare the flags of package app for help and completion, and then hand over to it.

func serveCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "serve GAME", Short: "Host one sample game, and its page", Args: cli.OneOf("game", sampleNames(), &name),
		Long:    "Host one sample game, and its page.\n\n" + cli.ServeHelp,
		Example: "  tickwire serve plaza --addr :7777\n  tickwire serve dungeon --data saves",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var pages *site.Site
			game := samples[name]().Game
			game.Configure = func(options *host.Options) (err error) {
				pages, err = site.New(writerOf(options.Logger), name)
				options.Handler = pages
				return err
			}
			if err = handOver(cmd, game); pages != nil {
				pages.Close()
			}
			return err
		},
	}
	(&cli.ServeFlags{InspectFlags: cli.InspectFlags{Inspect: true}}).AddTo(cmd.Flags())
	addOwnFlags(cmd.Flags())
	return cmd
}

func botsCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "bots GAME", Short: "Join a server with real clients that play", Args: cli.OneOf("game", sampleNames(), &name),
		Example: "  tickwire bots plaza --count 100 --for 30s",
		RunE:    func(cmd *cobra.Command, _ []string) error { return handOver(cmd, samples[name]().Game) },
	}
	new(cli.BotsFlags).AddTo(cmd.Flags())
	return cmd
}

func handOver(cmd *cobra.Command, game app.Game) error {
	args := append([]string{cmd.Root().Name(), cmd.Name()}, cli.Given(cmd.Flags())...)
	return cli.Status(app.Run(cmd.Context(), game, args, cmd.OutOrStdout(), cmd.ErrOrStderr()))
}

func writerOf(log *slog.Logger) io.Writer {
	return slog.NewLogLogger(log.Handler(), slog.LevelInfo).Writer()
}
