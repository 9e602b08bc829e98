package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/starter"
	"github.com/tickwire/tickwire/internal/tstypes"
	"github.com/tickwire/tickwire/web"
)

type typesFlags struct {
	sample, addr string
	dial         tickwire.DialOptions
}

func typesCommand() *cobra.Command {
	var f typesFlags
	cmd := &cobra.Command{
		Use: "types (GAME | --addr A [--game NAME])", Short: "Print a game's types for TypeScript",
		Example:               "  tickwire types plaza > game.d.ts\n  tickwire types --addr 127.0.0.1:7777 > game.d.ts",
		DisableFlagsInUseLine: true, Args: f.check,
		RunE: cli.Action(func(cmd *cobra.Command) error {
			text, err := f.types(cmd.Context())
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), text)
			}
			return err
		}),
	}
	cmd.Flags().Var(cli.Text(&f.addr, "address", cli.DialAddr), "addr", "the host and port of a running server, which it joins for a moment")
	cmd.Flags().StringVar(&f.dial.Game, "game", "", "the `NAME` of one of that server's games; the default is its first")
	cmd.Flags().StringVar(&f.dial.Token, "token", "", "a bearer token, for a server that authenticates its players")
	return cmd
}

func (f *typesFlags) check(cmd *cobra.Command, args []string) error {
	switch remote := cmd.Flags().Changed("addr"); {
	case remote && len(args) > 0:
		return errors.New("name a sample game or give --addr, not both; --game chooses among a server's games")
	case remote:
		return nil
	case cmd.Flags().Changed("game") || cmd.Flags().Changed("token"):
		return errors.New("--game and --token are for a running server; give its --addr")
	default:
		names := append(sampleNames(), starter.Game().Name())
		return cli.OneOf("game", names, &f.sample)(cmd, args)
	}
}

func (f *typesFlags) types(ctx context.Context) (string, error) {
	if f.sample == starter.Game().Name() {
		return web.Types(starter.Game())
	}
	if f.sample != "" {
		return web.Types(samples[f.sample]().Game.Game)
	}
	client, err := tickwire.Dial(ctx, nil, f.addr, f.dial)
	if err != nil {
		return "", err
	}
	defer client.Close()
	schema, err := driver.Schema(client)
	if err != nil {
		return "", err
	}
	return tstypes.Print(schema), nil
}
