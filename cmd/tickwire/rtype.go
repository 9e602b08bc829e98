package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	compat "github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/cli"
)

func rtypeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rtype", Short: "Serve the original R-Type client, or play as it", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("name a command: serve or bots") },
	}
	cmd.AddCommand(rtypeServeCommand(), rtypeBotsCommand())
	return cmd
}

type rtypeServeFlags struct {
	gateway        compat.Options
	rules          rtype.Options
	ports, webAddr string
	logLevel       string
}

func rtypeServeCommand() *cobra.Command {
	f := rtypeServeFlags{
		gateway: compat.Options{Addr: compat.DefaultAddr, MaxMatches: 256},
		ports:   "6084-6339", webAddr: "127.0.0.1:0", logLevel: "info",
	}
	cmd := &cobra.Command{
		Use: "serve", Short: "Host matches for the original client, with browser and native players in them too", Args: cobra.NoArgs,
		Example: "  tickwire rtype serve\n  tickwire rtype serve --addr :4848 --web-addr :7777",
		RunE:    cli.Action(f.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(cli.Text(&f.gateway.Addr, "address", cli.ListenAddr), "addr", "host and TCP port of the original client's lobby")
	flags.Var(cli.Text(&f.ports, "range", func(text string) error {
		_, _, err := portRange(text)
		return err
	}), "udp-ports", "the ports for original clients, one each; 0 is any")
	flags.Var(cli.Text(&f.webAddr, "address", cli.ListenAddr), "web-addr",
		"host and port for the page and native clients; WebTransport takes the next port")
	flags.BoolVar(&f.rules.Original, "original", false, "play by the original's exact rules")
	flags.Var(cli.Count(&f.gateway.MaxMatches, 1), "max-matches", "the most lobbies and matches with original clients")
	flags.Var(cli.Count(&f.gateway.MaxPerAddress, 1), "max-per-address", "the most connections from one address (default 32, with loopback exempt)")
	flags.Var(cli.Choice(&f.logLevel, "debug", "info", "warn", "error"), "log-level", "debug, info, warn or error")
	return cmd
}

func portRange(text string) (first, last uint16, err error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	low, lowErr := strconv.ParseUint(from, 10, 16)
	high, highErr := strconv.ParseUint(to, 10, 16)
	if lowErr != nil || highErr != nil || low > high || low == 0 && high != 0 {
		return 0, 0, errors.New("it must be a range of ports, like 6084-6339, or 0 for any")
	}
	return uint16(low), uint16(high), nil
}

func (f *rtypeServeFlags) run(cmd *cobra.Command) (err error) {
	log := cli.NewLog(cmd.ErrOrStderr(), f.logLevel, false)
	defer log.Close()
	if f.gateway.FirstPort, f.gateway.LastPort, err = portRange(f.ports); err != nil {
		return err
	}
	game := rtype.New(f.rules)
	pages, err := site.New(log.Text, game.Name())
	if err != nil {
		return err
	}
	defer pages.Close()
	options := host.Options{
		Addr: f.webAddr, Handler: pages, Logger: log.Logger, AdminToken: os.Getenv(cli.AdminTokenVariable),
		Hosting: host.Hosting{NoMain: true, Created: &host.RoomOptions{Spectators: 16}},
	}
	server, err := host.Listen(game.Game, options)
	if err != nil {
		// Not wrapped, or a taken port would be laid at --addr.
		return fmt.Errorf("--web-addr: %s", err.Error())
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	f.gateway.Logger = log.Logger
	gateway, err := legacy.Listen(server, game, f.gateway)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, gateway.Close()) }()

	text := fmt.Sprintf("Serving the original R-Type client at %s over TCP, and on %s.\n", gateway.Addr(), f.describePorts())
	if name, _, _ := net.SplitHostPort(gateway.Addr()); !net.ParseIP(name).IsLoopback() {
		text += "A firewall must let both through. That protocol has no encryption.\n"
	}
	text += fmt.Sprintf("Native clients join the same matches at %s.\n", server.Addr())
	if options.AdminToken == "" {
		text += fmt.Sprintf("Admin token: %s\n", server.AdminToken())
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%sOpen %s to play. Ctrl-C stops it.\n", text, server.URL())
	select {
	case <-cmd.Context().Done():
	case <-server.Done():
	}
	return server.Err()
}

func (f *rtypeServeFlags) describePorts() string {
	if f.gateway.FirstPort == 0 {
		return "any UDP port"
	}
	return fmt.Sprintf("UDP ports %d to %d", f.gateway.FirstPort, f.gateway.LastPort)
}
