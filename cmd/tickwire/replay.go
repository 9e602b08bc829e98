package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/cli/tools"
)

func replayCommand() *cobra.Command {
	var name string
	var f cli.ReplayFlags
	var flagged sample
	cmd := &cobra.Command{
		Use: "replay GAME FILE", Short: tools.ReplayHelp,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name a sample game and one recording; a game of your own has this command itself")
			}
			return cli.OneOf("game", sampleNames(), &name)(cmd, args[:1])
		},
		RunE: cli.Action(func(cmd *cobra.Command) error {
			if name != flagged.Game.Game.Name() {
				flagged = samples[name]()
			}
			return tools.Replay(cmd, flagged.Game.Game, cmd.Flags().Arg(1), f)
		}),
	}
	f.AddTo(cmd.Flags())
	flagged = addOwnFlags(cmd.Flags())
	return cmd
}
