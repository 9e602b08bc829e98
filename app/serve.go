package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/cli/tools"
)

// node is one run of the server.
type node struct {
	*program
	flags cli.ServeFlags
	given *pflag.FlagSet
	key   host.Key

	log     *cli.Log
	options host.Options
	kit     *tools.Kit
	// closers end what the server needs, in reverse, once it has stopped.
	closers []func() error
	// notes are printed after the address.
	notes []string
}

func (p *program) serveCommand() *cobra.Command {
	n := &node{program: p}
	cmd := &cobra.Command{
		Use: "serve", Short: "Host " + p.Game.Game.Name(), Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			return cmp.Or(cli.Fill(n.given), n.flags.Check(n.given), n.readKey())
		},
		RunE: cli.Action(n.serve),
	}
	cmd.Long = cmd.Short + ".\n\n" + cli.ServeHelp
	n.given, n.flags.Inspect = cmd.Flags(), p.Inspect
	n.flags.AddTo(n.given)
	n.given.AddGoFlagSet(p.Flags)
	return cmd
}

func (n *node) readKey() (err error) {
	if text := os.Getenv(cli.KeyVariable); text != "" {
		if n.key, err = host.ParseKey(text); err != nil {
			return fmt.Errorf("%s: %w; `openssl rand -hex 32` makes one", cli.KeyVariable, err)
		}
	}
	return nil
}

func (n *node) serve(cmd *cobra.Command) (err error) {
	n.log = cli.NewLog(cmd.ErrOrStderr(), n.flags.LogLevel, n.flags.LogJSON)
	defer n.log.Close()
	if n.ownsProcess {
		// Package log stays direct, or the last words of log.Fatal would be lost in the queue.
		out, flags := log.Writer(), log.Flags()
		slog.SetDefault(n.log.Logger)
		log.SetOutput(out)
		log.SetFlags(flags)
	}
	defer func() {
		for _, end := range slices.Backward(n.closers) {
			err = errors.Join(err, end())
		}
	}()
	ctx := cmd.Context()
	server, err := n.start(ctx)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	} else if err != nil {
		return err
	}
	n.announce(cmd.OutOrStdout(), server)
	return n.await(ctx, server)
}

func (n *node) start(ctx context.Context) (*host.Server, error) {
	n.options = host.Options{Hosting: n.Hosting, Logger: n.log.Logger}
	if n.Page != "" {
		site, err := n.openPage(n.log.Text, n.flags.Overlay || embedded == "" && !n.given.Changed("overlay"))
		if err != nil {
			return nil, err
		}
		n.options.Handler, n.closers = site, append(n.closers, func() error { site.Close(); return nil })
	}
	if err := n.addHooks(); err != nil {
		return nil, err
	}
	if n.Configure != nil {
		if err := n.Configure(&n.options); err != nil {
			return nil, err
		}
	}
	if n.flags.Scene != "" {
		if err := tools.UseScene(n.Game.Game, n.flags.Scene); err != nil {
			return nil, err
		}
	}
	if n.applyFlags(); n.key != (host.Key{}) && n.options.Authenticate == nil {
		n.log.Warn("guests cannot join: with " + cli.KeyVariable + " and no Authenticate, only tickets minted with the key are admitted")
	}
	report, err := n.connectAgones(ctx)
	if err == nil {
		err = n.openStore(ctx)
	}
	if err != nil {
		return nil, err
	}
	server, err := host.Listen(n.Game.Game, n.options)
	if err != nil {
		return nil, err
	}
	if n.kit.Attach(server); n.OnReady != nil {
		if err := n.OnReady(server); err != nil {
			return nil, errors.Join(err, server.Close())
		}
	}
	report(server)
	return server, nil
}

func (n *node) announce(out io.Writer, server *host.Server) {
	transports := "over UDP and WebSocket, and WebTransport on the next port"
	if n.options.NoWebTransport {
		transports = "over UDP and WebSocket"
	}
	text := fmt.Sprintf("Serving %s at %s, %s.\n", n.Game.Game.Name(), server.Addr(), transports)
	for _, note := range n.notes {
		text += note + "\n"
	}
	if n.options.AdminToken == "" {
		text += fmt.Sprintf("Admin token: %s\n", server.AdminToken())
	}
	if text += n.inspectorNote(out); n.options.Handler != nil {
		text += fmt.Sprintf("Open %s to play. ", server.URL())
	}
	fmt.Fprintln(out, text+"Ctrl-C stops it.")
}

// await returns once the server has stopped.
func (n *node) await(ctx context.Context, server *host.Server) error {
	select {
	case <-server.Done():
		// The game's own code may have closed it, which is no failure.
		return cmp.Or(server.Err(), server.Close())
	case <-ctx.Done():
	}
	if !cli.Terminated(ctx) {
		return cmp.Or(server.Close(), server.Err())
	}
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), n.flags.Drain)
	defer cancel()
	return cmp.Or(server.Drain(deadline), server.Err())
}
