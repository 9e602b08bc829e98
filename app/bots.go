package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/cli"
)

type botsReport struct {
	Joined   int    `json:"joined"`
	Refused  int    `json:"refused"`
	Dropped  int    `json:"dropped"`
	Resumed  int    `json:"resumed"`
	Updates  uint64 `json:"updates"`
	BytesIn  uint64 `json:"bytes_in"`
	BytesOut uint64 `json:"bytes_out"`
}

func (p *program) botsCommand() *cobra.Command {
	var f cli.BotsFlags
	cmd := &cobra.Command{
		Use: "bots", Short: "Join a server with real clients that play", Args: cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, _ []string) error { return cmp.Or(cli.Fill(cmd.Flags()), f.Check()) },
		RunE:    cli.Action(func(cmd *cobra.Command) error { return p.runBots(cmd, &f) }),
	}
	f.AddTo(cmd.Flags())
	return cmd
}

func (p *program) runBots(cmd *cobra.Command, f *cli.BotsFlags) error {
	ctx, progress := cmd.Context(), cli.NewProgress(cmd.ErrOrStderr())
	progress.Stage("joining", time.Duration(f.Count)*4*time.Millisecond)
	swarm := bots.Invite(ctx, p.Game.Game, p.Bot, f.Addr, f.Count, f.DialOptions)
	if ctx.Err() == nil && swarm.Playing() > 0 {
		progress.Stage("playing", f.For)
		playing, cancel := cli.Lasting(ctx, f.For)
		await(playing, func() bool { return swarm.Playing() == 0 })
		cancel()
	}
	// Whether these were dropped is not known until they are back, or give up.
	if ctx.Err() == nil && bots.Away(swarm) > 0 {
		progress.Stage("waiting for bots that are resuming", 0)
		await(ctx, func() bool { return bots.Away(swarm) == 0 })
	}
	progress.Finish()
	refused, dropped := swarm.Failures()
	away, total, failure := bots.Away(swarm), bots.Sum(swarm), swarm.Err()
	if swarm.Close(); failure == nil && away > 0 {
		failure = fmt.Errorf("%d lost their connection, and were not back yet", away)
	}

	r := botsReport{total.Players, len(refused), len(dropped) + away, total.Resumed, total.Updates, total.BytesIn, total.BytesOut}
	if f.JSON {
		return cmp.Or(json.NewEncoder(cmd.OutOrStdout()).Encode(r), failure)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%d joined, %d refused, %d dropped, %d resumed\n%d updates, %d bytes in, %d bytes out\n",
		r.Joined, r.Refused, r.Dropped, r.Resumed, r.Updates, r.BytesIn, r.BytesOut)
	return failure
}

func await(ctx context.Context, done func() bool) {
	for ctx.Err() == nil && !done() {
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
	}
}
