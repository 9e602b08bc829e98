package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/cli"
)

// demoGames are in the order of the page. The dashboard shows the first.
var demoGames = []string{"plaza", "squiggle", "dungeon"}

type demoFlags struct {
	addr       string
	bots       int
	length     time.Duration
	conditions tickwire.Conditions
}

func demoCommand() *cobra.Command {
	f := demoFlags{bots: 30}
	cmd := &cobra.Command{
		Use: "demo", Short: "Host every sample game with bots, and the page that leads to them", Args: cobra.NoArgs,
		Example: "  tickwire demo --rtt 150ms --loss 0.05",
		RunE:    cli.Action(f.run),
	}
	cli.AddListenAddr(cmd.Flags(), &f.addr)
	cmd.Flags().Var(cli.Count(&f.bots, 1), "bots", "how many bots play in the plaza; the other games get a few")
	cmd.Flags().Var(cli.Duration(&f.length, 0, 0), "for", "how long to run; 0 is until interrupted")
	cli.AddConditions(cmd.Flags(), &f.conditions)
	return cmd
}

func (f *demoFlags) run(cmd *cobra.Command) (err error) {
	ctx, board := cmd.Context(), newDashboard(cmd.OutOrStdout(), cmd.ErrOrStderr())
	log := cli.NewLog(board, "warn", false)
	defer log.Close()
	pages, err := site.New(log.Text, demoGames...)
	if err != nil {
		return err
	}
	defer pages.Close()
	var games []sample
	for _, name := range demoGames {
		games = append(games, samples[name]())
	}
	options := host.Options{
		Addr: f.addr, Handler: pages, Hosting: games[0].Hosting, Logger: log.Logger, AdminToken: os.Getenv(cli.AdminTokenVariable),
	}
	options.Hosting.Main.OnTick = board.ticked
	server, err := host.Listen(games[0].Game.Game, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	for _, s := range games[1:] {
		if err := server.Add(s.Game.Game, s.Hosting); err != nil {
			return err
		}
	}
	title := fmt.Sprintf("Open %s to play. Ctrl-C stops the demo.", server.URL())
	if fmt.Fprintln(cmd.OutOrStdout(), title); options.AdminToken == "" {
		if fmt.Fprintln(cmd.OutOrStdout(), "Admin token:", server.AdminToken()); board.live {
			fmt.Fprintln(board, "Admin token:", server.AdminToken()) // the screen is about to cover the other
		}
	}
	var swarms []*bots.Swarm[*bots.Player]
	for _, s := range games {
		swarm := bots.Invite(ctx, s.Game.Game, s.Bot, server.Addr(), min(f.bots, s.company), func(int) tickwire.DialOptions {
			return tickwire.DialOptions{Conditions: f.conditions}
		})
		defer swarm.Close()
		swarms = append(swarms, swarm)
	}
	if err := swarmsError(swarms); err != nil {
		return err
	}
	ctx, cancel := cli.Lasting(ctx, f.length)
	defer cancel()
	board.show(ctx, title, server, swarms[0])
	return cmp.Or(server.Err(), swarmsError(swarms))
}

func swarmsError(swarms []*bots.Swarm[*bots.Player]) (err error) {
	for _, swarm := range slices.Backward(swarms) {
		err = cmp.Or(swarm.Err(), err)
	}
	return err
}
