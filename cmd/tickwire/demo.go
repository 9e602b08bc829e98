package main

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/host"
)

type demoFlags struct {
	addr   string
	bots   int
	length time.Duration
	network
}

func demoCommand() *cobra.Command {
	var f demoFlags
	cmd := &cobra.Command{
		Use: "demo", Short: "Run the plaza with bots, and show live figures", Args: cobra.NoArgs,
		Example: "  tickwire demo --rtt 150ms --loss 0.05",
		PreRunE: func(*cobra.Command, []string) error {
			return cmp.Or(checkAddr(f.addr, 0), atLeast("bots", f.bots, 1), atLeast("for", f.length, 0), f.validate())
		},
		RunE: action(f.run),
	}
	cmd.Flags().StringVar(&f.addr, "addr", host.DefaultAddr, "host and port, for both UDP and HTTP")
	cmd.Flags().IntVar(&f.bots, "bots", 100, "how many bots play")
	cmd.Flags().DurationVar(&f.length, "for", 0, "how long to run; 0 is until interrupted")
	f.addFlags(cmd)
	return cmd
}

func (f *demoFlags) run(cmd *cobra.Command) (err error) {
	ctx, out, s := cmd.Context(), cmd.OutOrStdout(), samples["plaza"]()
	var busy atomic.Int64
	server, err := listen(s.game, host.Options{Addr: f.addr, OnTick: func(took time.Duration) { busy.Add(int64(took)) }})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	title := fmt.Sprintf("Serving plaza at %s to %d bots. Ctrl-C stops it.", server.Addr(), f.bots)
	fmt.Fprintln(out, title)
	swarm := joinBots(ctx, s, server.Addr(), f.bots, f.Conditions)
	defer swarm.Close()
	if err := swarmError(swarm.Failures()); err != nil {
		return err
	}
	ctx, cancel := lasting(ctx, f.length)
	defer cancel()
	board := dashboard{out: out, title: title, server: server, swarm: swarm, busy: &busy}
	board.show(ctx)
	return swarmError(swarm.Failures())
}
