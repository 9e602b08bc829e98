package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
)

const addrUsage = "host and port, for HTTP, WebSocket and UDP; WebTransport takes the next port"

type serveFlags struct {
	game string
	host.Options
	network
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use: "serve GAME", Short: "Host one sample game, and its page",
		Example: "  tickwire serve plaza --addr :7777",
		Args:    oneOf("game", slices.Sorted(maps.Keys(samples)), &f.game),
		PreRunE: func(*cobra.Command, []string) error { return cmp.Or(checkAddr(f.Addr, 0), f.validate()) },
		RunE:    action(f.run),
	}
	cmd.Flags().StringVar(&f.Addr, "addr", host.DefaultAddr, addrUsage)
	cmd.Flags().StringVar(&f.PublicAddr, "public-addr", "", "host and port at which players reach the UDP port, if that differs")
	cmd.Flags().StringVar(&f.CertFile, "cert", "", "a certificate's PEM file, for HTTPS and WebTransport")
	cmd.Flags().StringVar(&f.KeyFile, "key", "", "the PEM file of that certificate's key")
	cmd.Flags().StringArrayVar(&f.Origins, "origin", nil, "another site whose pages may connect, like https://example.com; may be repeated")
	cmd.MarkFlagsRequiredTogether("cert", "key")
	f.addFlags(cmd)
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command) error {
	// A terminal that is slow to read loses lines; it must not hold up the tick.
	game, lines := samples[f.game]().game, make(lineQueue, 1024)
	game.OnJoin(func(_ *tickwire.Tick, p *tickwire.Player) {
		fmt.Fprintf(lines, "%q joined over %v\n", p.ID(), p.Stats().Transport)
	})
	game.OnDrop(func(_ *tickwire.Tick, p *tickwire.Player) { fmt.Fprintf(lines, "%q dropped\n", p.ID()) })
	game.OnRejoin(func(_ *tickwire.Tick, p *tickwire.Player) {
		fmt.Fprintf(lines, "%q is back over %v\n", p.ID(), p.Stats().Transport)
	})
	game.OnLeave(func(_ *tickwire.Tick, p *tickwire.Player, why *tickwire.Disconnect) {
		fmt.Fprintf(lines, "%q is gone: %v\n", p.ID(), why)
	})
	pages, err := site.New(lines, f.game)
	if err != nil {
		return err
	}
	defer pages.Close()
	f.Handler, f.Options.Conditions = pages, f.network.Conditions
	server, err := listen(game, f.Options)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Serving %s at %s, over UDP and WebSocket, and WebTransport on the next port.\nOpen %s to play. Ctrl-C stops it.\n",
		f.game, server.Addr(), server.URL())
	for {
		select {
		case line := <-lines:
			fmt.Fprint(cmd.ErrOrStderr(), line)
		case <-cmd.Context().Done():
			err := server.Close()
			for range len(lines) {
				fmt.Fprint(cmd.ErrOrStderr(), <-lines)
			}
			return err
		}
	}
}

// lineQueue is a writer that never waits.
type lineQueue chan string

func (q lineQueue) Write(text []byte) (int, error) {
	select {
	case q <- string(text):
	default:
	}
	return len(text), nil
}

func listen(game *tickwire.Game, options host.Options) (*host.Server, error) {
	server, err := host.Listen(game, options)
	if errors.Is(err, errAddrInUse) {
		err = fmt.Errorf("%w; choose another with --addr", err)
	}
	return server, err
}
