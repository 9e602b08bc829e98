package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/cli/tools"
	"github.com/tickwire/tickwire/internal/hosthook"
)

// demoGames are in the order of the page. The dashboard shows the first.
var demoGames = []string{"plaza", "squiggle", "dungeon", "rtype", "strike"}

type demoFlags struct {
	cli.InspectFlags
	addr       string
	bots       int
	length     time.Duration
	conditions tickwire.Conditions
}

func demoCommand() *cobra.Command {
	f := demoFlags{InspectFlags: cli.InspectFlags{Inspect: true}, bots: 30}
	cmd := &cobra.Command{
		Use: "demo", Short: "Host every sample game with bots, and the page that leads to them", Args: cobra.NoArgs,
		Example: "  tickwire demo --rtt 150ms --loss 0.05",
		RunE:    cli.Action(f.run),
	}
	cli.AddListenAddr(cmd.Flags(), &f.addr)
	cmd.Flags().Var(cli.Count(&f.bots, 1), "bots", "how many bots play in the plaza; the other games get a few")
	cmd.Flags().Var(cli.Duration(&f.length, 0, 0), "for", "how long to run; 0 is until interrupted")
	f.AddTo(cmd.Flags())
	cmd.Flags().Lookup("scenes").Usage += "; a game starts from its file there"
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
	kit := tools.New(f.InspectFlags, log.Logger)
	defer func() { err = errors.Join(err, kit.Close()) }()
	games, notes, err := f.prepare(kit)
	if err != nil {
		return err
	}
	options := host.Options{
		Addr: f.addr, Handler: pages, Hosting: games[0].Hosting, Logger: log.Logger, AdminToken: os.Getenv(cli.AdminTokenVariable),
	}
	hosthook.OnTick(&options.Hosting.Main, board.ticked)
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
	for _, s := range games {
		if s.gateway != nil {
			note, gateway, failure := s.gateway(server, log.Logger)
			if failure != nil {
				return failure
			}
			defer func() { err = errors.Join(err, gateway.Close()) }()
			notes = append(notes, note)
		}
	}
	if options.AdminToken == "" {
		notes = append(notes, "Admin token: "+server.AdminToken())
	}
	if kit.Attach(server); f.Inspect {
		notes = append(notes, "Inspector: "+kit.LoginURL())
	}
	heading := append([]string{fmt.Sprintf("Open %s to play. Ctrl-C stops the demo.", server.URL())}, notes...)
	fmt.Fprintln(cmd.OutOrStdout(), strings.Join(heading, "\n"))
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
	board.show(ctx, heading, server, swarms[0])
	return cmp.Or(server.Err(), swarmsError(swarms))
}

// prepare starts each game from the scene that the inspector has saved for it, if there is one.
func (f *demoFlags) prepare(kit *tools.Kit) (games []sample, notes []string, err error) {
	var used []string
	for _, name := range demoGames {
		s, file := samples[name](), filepath.Join(f.Scenes, name+".yaml")
		if err := kit.Prepare(s.Game.Game); err != nil {
			return nil, nil, err
		}
		if err := tools.UseScene(s.Game.Game, file); err == nil {
			used = append(used, file)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, fmt.Errorf("%w\nMend or remove %s, or name another folder with --scenes", err, file)
		}
		games = append(games, s)
	}
	if used != nil {
		notes = append(notes, "Started from "+strings.Join(used, ", "))
	}
	return games, notes, nil
}

func swarmsError(swarms []*bots.Swarm[*bots.Player]) (err error) {
	for _, swarm := range slices.Backward(swarms) {
		err = cmp.Or(swarm.Err(), err)
	}
	return err
}
