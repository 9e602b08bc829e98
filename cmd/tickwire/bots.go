package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/bots"
)

type botsFlags struct {
	game, addr, transport string
	count                 int
	length                time.Duration
	json                  bool
	network
}

type botsReport struct {
	Joined   int    `json:"joined"`
	Refused  int    `json:"refused"`
	Dropped  int    `json:"dropped"`
	Updates  uint64 `json:"updates"`
	BytesIn  uint64 `json:"bytes_in"`
	BytesOut uint64 `json:"bytes_out"`
}

func botsCommand() *cobra.Command {
	var f botsFlags
	cmd := &cobra.Command{
		Use: "bots GAME", Short: "Join a server with real clients that play",
		Example: "  tickwire bots plaza --count 100 --for 30s",
		Args:    oneOf("game", slices.Sorted(maps.Keys(samples)), &f.game),
		PreRunE: func(*cobra.Command, []string) error {
			return cmp.Or(checkTransport(f.transport), checkServer(f.addr), atLeast("count", f.count, 1), atLeast("for", f.length, 0), f.validate())
		},
		RunE: action(f.run),
	}
	cmd.Flags().StringVar(&f.addr, "addr", host.DefaultAddr, "the server's host and port, or its URL")
	cmd.Flags().IntVar(&f.count, "count", 10, "how many bots")
	cmd.Flags().DurationVar(&f.length, "for", 10*time.Second, "how long they play once joined; 0 is until interrupted")
	cmd.Flags().StringVar(&f.transport, "transport", "udp", "how they connect: udp, websocket or webtransport")
	cmd.Flags().BoolVar(&f.json, "json", false, "write the result as JSON")
	f.addFlags(cmd)
	return cmd
}

func (f *botsFlags) run(cmd *cobra.Command) error {
	ctx, s := cmd.Context(), samples[f.game]()
	progress := newProgress(cmd.ErrOrStderr())
	progress.stage("joining", time.Duration(f.count)*4*time.Millisecond)
	swarm := joinBots(ctx, s, f.addr, f.count, tickwire.DialOptions{Transport: transports[f.transport], Conditions: f.Conditions})
	if ctx.Err() == nil && swarm.Playing() > 0 {
		progress.stage("playing", f.length)
		playFor(ctx, swarm, f.length)
	}
	progress.finish()
	refused, dropped := swarm.Failures()
	total := bots.Sum(swarm)
	swarm.Close()

	r := botsReport{total.Players, len(refused), len(dropped), total.Updates, total.BytesIn, total.BytesOut}
	if !f.json {
		fmt.Fprintf(cmd.OutOrStdout(), "%d joined, %d refused, %d dropped\n%d updates, %d bytes in, %d bytes out\n",
			r.Joined, r.Refused, r.Dropped, r.Updates, r.BytesIn, r.BytesOut)
	} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(r); err != nil {
		return err
	}
	return swarmError(refused, dropped)
}

// playFor returns early if no bot is left.
func playFor(ctx context.Context, swarm *bots.Swarm[*bots.Player], length time.Duration) {
	ctx, cancel := lasting(ctx, length)
	defer cancel()
	for ctx.Err() == nil && swarm.Playing() > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// lasting applies a --for flag, where zero is no limit.
func lasting(ctx context.Context, length time.Duration) (context.Context, context.CancelFunc) {
	if length == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, length)
}

func joinBots(ctx context.Context, s sample, addr string, count int, options tickwire.DialOptions) *bots.Swarm[*bots.Player] {
	swarm := bots.Start[*bots.Player](s.period())
	swarm.Join(ctx, count, func(n int) (*bots.Player, error) {
		return bots.Dial(ctx, s.game, addr, options, s.brain, n)
	})
	return swarm
}

func swarmError(refused, dropped []error) error {
	switch {
	case len(refused) > 0:
		return fmt.Errorf("%d could not join; the first: %w", len(refused), refused[0])
	case len(dropped) > 0:
		return fmt.Errorf("%d lost their connection; the first: %w", len(dropped), dropped[0])
	}
	return nil
}
