package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/bots"
)

// demoGames are in the order of the page. The dashboard shows the first.
var demoGames = []string{"plaza", "squiggle", "dungeon"}

type demoFlags struct {
	addr   string
	bots   int
	length time.Duration
	network
}

func demoCommand() *cobra.Command {
	var f demoFlags
	cmd := &cobra.Command{
		Use: "demo", Short: "Host every sample game with bots, and the page that leads to them", Args: cobra.NoArgs,
		Example: "  tickwire demo --rtt 150ms --loss 0.05",
		PreRunE: func(*cobra.Command, []string) error {
			return cmp.Or(checkAddr(f.addr, 0), atLeast("bots", f.bots, 1), atLeast("for", f.length, 0), f.validate())
		},
		RunE: action(f.run),
	}
	cmd.Flags().StringVar(&f.addr, "addr", host.DefaultAddr, addrUsage)
	cmd.Flags().IntVar(&f.bots, "bots", 30, "how many bots play in the plaza; the other games get a few")
	cmd.Flags().DurationVar(&f.length, "for", 0, "how long to run; 0 is until interrupted")
	f.addFlags(cmd)
	return cmd
}

func (f *demoFlags) run(cmd *cobra.Command) (err error) {
	ctx, board := cmd.Context(), newDashboard(cmd.OutOrStdout(), cmd.ErrOrStderr())
	pages, err := site.New(board, demoGames...)
	if err != nil {
		return err
	}
	defer pages.Close()
	var games []sample
	for _, name := range demoGames {
		games = append(games, samples[name]())
	}
	server, err := listen(games[0].game, host.Options{Addr: f.addr, Handler: pages, OnTick: board.ticked})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	for _, s := range games[1:] {
		if _, err := server.Open(s.game); err != nil {
			return err
		}
	}
	title := fmt.Sprintf("Open %s to play. Ctrl-C stops the demo.", server.URL())
	fmt.Fprintln(cmd.OutOrStdout(), title)
	var swarms []*bots.Swarm[*bots.Player]
	for _, s := range games {
		swarm := f.invite(ctx, s, server.Addr())
		defer swarm.Close()
		swarms = append(swarms, swarm)
	}
	if err := swarmsError(swarms); err != nil {
		return err
	}
	ctx, cancel := lasting(ctx, f.length)
	defer cancel()
	board.show(ctx, title, server, swarms[0])
	return swarmsError(swarms)
}

// invite has bots join that resume, so that the demo outlasts a laptop's nap.
func (f *demoFlags) invite(ctx context.Context, s sample, addr string) *bots.Swarm[*bots.Player] {
	swarm := joinBots(ctx, s, addr, min(f.bots, s.company), tickwire.DialOptions{Conditions: f.Conditions})
	swarm.Each(func(p *bots.Player) { p.Resumes = true })
	return swarm
}

func swarmsError(swarms []*bots.Swarm[*bots.Player]) (err error) {
	for _, swarm := range slices.Backward(swarms) {
		err = cmp.Or(swarmError(swarm.Failures()), err)
	}
	return err
}
