package app

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/cli/tools"
)

func (p *program) replayCommand() *cobra.Command {
	var f cli.ReplayFlags
	cmd := &cobra.Command{
		Use: "replay FILE", Short: tools.ReplayHelp,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one recording")
			}
			return nil
		},
		RunE: cli.Action(func(cmd *cobra.Command) error { return tools.Replay(cmd, p.Game.Game, cmd.Flags().Arg(0), f) }),
	}
	f.AddTo(cmd.Flags())
	cmd.Flags().AddGoFlagSet(p.Flags) // the rules may read them
	return cmd
}
