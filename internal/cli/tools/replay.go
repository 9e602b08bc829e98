package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/inspect"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/replay"
)

// ReplayHelp is the replay command's summary.
const ReplayHelp = "Check that a recording replays to the same state, or step through it"

const maxReplay = 1 << 30

// Replay is the body of the replay command.
func Replay(cmd *cobra.Command, game *tickwire.Game, file string, f cli.ReplayFlags) error {
	if f.Scene != "" {
		if err := UseScene(game, f.Scene); err != nil {
			return err
		}
	}
	data, err := cli.ReadAtMost(file, maxReplay)
	if err != nil {
		return fmt.Errorf("cannot read the recording: %w", err)
	}
	recorded, err := replay.Open(game, data)
	if err != nil {
		return fmt.Errorf("%s: %s", file, printable(err.Error()))
	}
	switch err = runToEnd(cmd.Context(), recorded); {
	case err == nil:
		first, last := recorded.Span()
		length := time.Duration(last-first) * time.Second / time.Duration(game.TickRate())
		fmt.Fprintf(cmd.OutOrStdout(), "%s replays to the same state: %d ticks, or %v.\n", file, last-first, length.Round(time.Second/10))
	case errors.Is(err, context.Canceled):
		return err
	default:
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", file, printable(err.Error()))
		if errors.Is(err, replay.ErrDiverged) && f.Scene == "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "If its room started from a scene file, give that as --scene.")
		}
		err = cli.Status(1)
	}
	if f.Inspect {
		if err := inspectReplay(cmd, game, file, f.Addr); err != nil {
			return err
		}
	}
	return err
}

func runToEnd(ctx context.Context, recorded *replay.Replay) error {
	for ctx.Err() == nil {
		if err := recorded.Step(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func inspectReplay(cmd *cobra.Command, game *tickwire.Game, file, addr string) (err error) {
	log := cli.NewLog(cmd.ErrOrStderr(), "warn", false)
	defer log.Close()
	server, err := host.Listen(game, host.Options{
		Addr: addr, NoWebTransport: true, Hosting: host.Hosting{NoMain: true}, Logger: log.Logger, AdminToken: os.Getenv(cli.AdminTokenVariable),
	})
	if err != nil {
		return err
	}
	inspector := inspect.Attach(server, inspect.Options{})
	defer inspector.Close()
	defer func() { err = errors.Join(err, server.Close()) }()
	if err := inspector.OpenReplay(game, file); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Step through it at %s\nCtrl-C stops the inspector.\n", inspector.LoginURL())
	select {
	case <-cmd.Context().Done():
	case <-server.Done():
	}
	return server.Err()
}
