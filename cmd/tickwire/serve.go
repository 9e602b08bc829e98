package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func serveCommand() *cobra.Command {
	var name, addr string
	var net network
	cmd := &cobra.Command{
		Use: "serve GAME", Short: "Host one sample game",
		Example: "  tickwire serve plaza --addr :7777",
		Args:    oneOf("game", slices.Sorted(maps.Keys(samples)), &name),
		PreRunE: func(*cobra.Command, []string) error { return cmp.Or(checkAddr(addr, 0), net.validate()) },
		RunE: action(func(cmd *cobra.Command) error {
			// A terminal that is slow to read loses lines; it must not hold up the tick.
			game, lines := samples[name]().game, make(chan string, 1024)
			log := func(format string, args ...any) {
				select {
				case lines <- fmt.Sprintf(format, args...):
				default:
				}
			}
			game.OnJoin(func(_ *tickwire.Tick, p *tickwire.Player) { log("%q joined", p.ID()) })
			game.OnLeave(func(_ *tickwire.Tick, p *tickwire.Player, why *tickwire.Disconnect) {
				log("%q is gone: %v", p.ID(), why)
			})
			server, err := listen(game, host.Options{Addr: addr, Conditions: net.Conditions})
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Serving %s at %s (UDP, and http://%[2]s/join for tickets)\nCtrl-C stops it.\n", name, server.Addr())
			for {
				select {
				case line := <-lines:
					fmt.Fprintln(cmd.ErrOrStderr(), line)
				case <-cmd.Context().Done():
					err := server.Close()
					for range len(lines) {
						fmt.Fprintln(cmd.ErrOrStderr(), <-lines)
					}
					return err
				}
			}
		}),
	}
	cmd.Flags().StringVar(&addr, "addr", host.DefaultAddr, "host and port, for both UDP and HTTP")
	net.addFlags(cmd)
	return cmd
}

func listen(game *tickwire.Game, options host.Options) (*host.Server, error) {
	server, err := host.Listen(game, options)
	if errors.Is(err, errAddrInUse) {
		err = fmt.Errorf("%w; choose another with --addr", err)
	}
	return server, err
}
