package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/gateway"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/games/plaza/legacy"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/cli"
)

func ryzomCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ryzom", Short: "Serve Ryzom and Khanat clients, or log in as one", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("name a command: serve or connect") },
	}
	cmd.AddCommand(ryzomServeCommand(), ryzomConnectCommand())
	return cmd
}

// ryzomDialect is what both ends must agree on.
type ryzomDialect struct {
	msg, database  string
	ticksPerPacket int
}

func (d *ryzomDialect) addTo(flags *pflag.FlagSet) {
	flags.StringVar(&d.msg, "msg", "", "the game's msg.xml `file`")
	flags.StringVar(&d.database, "database", "", "the game's database.xml `file`")
	d.ticksPerPacket = 1
	flags.Var(cli.Count(&d.ticksPerPacket, 1), "ticks-per-packet", "1 for Ryzom Core 4, 2 for Khanat and Ryzom 3; both ends need the same")
}

func (d *ryzomDialect) check() error {
	switch {
	case d.msg == "" || d.database == "":
		return errors.New("give the game's files with --msg and --database; tickwire's source has a small pair in compat/ryzom/schema/sample")
	case d.ticksPerPacket > 2:
		return errors.New("--ticks-per-packet must be 1 or 2")
	}
	return nil
}

func (d *ryzomDialect) load() (*schema.Messages, *schema.Database, error) {
	messages, err := schema.LoadMessages(d.msg)
	if err != nil {
		return nil, nil, fmt.Errorf("--msg: %w", err)
	}
	database, err := schema.LoadDatabase(d.database)
	if err != nil {
		return nil, nil, fmt.Errorf("--database: %w", err)
	}
	return messages, database, nil
}

type ryzomServeFlags struct {
	ryzomDialect
	front             ryzom.Options
	cookies           int
	webAddr, logLevel string
}

func ryzomServeCommand() *cobra.Command {
	f := ryzomServeFlags{
		front:   ryzom.Options{Addr: ryzom.DefaultAddr, CookieLifetime: 15 * time.Minute, Timeout: 10 * time.Second, VisualBudget: 290},
		cookies: 3, webAddr: "127.0.0.1:0", logLevel: "info",
	}
	cmd := &cobra.Command{
		Use: "serve", Short: "Host the plaza for Ryzom and Khanat clients, with browser and native players in it too", Args: cobra.NoArgs,
		Example: "  tickwire ryzom serve --msg msg.xml --database database.xml\n" +
			"  tickwire ryzom serve --msg msg.xml --database database.xml --any-cookie --ticks-per-packet 2",
		PreRunE: func(*cobra.Command, []string) error { return f.check() },
		RunE:    cli.Action(f.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(cli.Text(&f.front.Addr, "address", cli.ListenAddr), "addr", "host and UDP port of the front end")
	f.addTo(flags)
	flags.BoolVar(&f.front.AnyCookie, "any-cookie", false, "let anyone in, with any cookie or none")
	flags.Var(cli.Count(&f.cookies, 1), "cookies", "how many cookies to print; each that is used or expires is replaced")
	flags.Var(cli.Duration(&f.front.CookieLifetime, time.Second, 0), "cookie-lifetime", "how long an unused cookie lasts")
	flags.Var(cli.Duration(&f.front.Timeout, 3*time.Second, 0), "timeout", "how long a client may be silent")
	flags.Var(cli.Count(&f.front.VisualBudget, 1), "budget", "the bytes in a packet at which visual records stop, up to 1000")
	flags.Var(cli.Count(&f.front.MaxPeers, 1), "max-peers", "the most clients (default 2048)")
	flags.Var(cli.Count(&f.front.MaxPerAddress, 1), "max-per-address", "the most clients from one address (default 32, with loopback exempt)")
	flags.Var(cli.Text(&f.webAddr, "address", cli.ListenAddr), "web-addr",
		"host and port for the page and native clients; WebTransport takes the next port")
	flags.Var(cli.Choice(&f.logLevel, "debug", "info", "warn", "error"), "log-level", "debug, info, warn or error")
	return cmd
}

func (f *ryzomServeFlags) check() error {
	switch {
	case f.front.VisualBudget > 1000:
		return errors.New("--budget may be at most 1000")
	case f.cookies > 10_000:
		return errors.New("--cookies may be at most 10000")
	}
	return f.ryzomDialect.check()
}

func (f *ryzomServeFlags) run(cmd *cobra.Command) (err error) {
	log := cli.NewLog(cmd.ErrOrStderr(), f.logLevel, false)
	defer log.Close()
	if f.front.Messages, f.front.Database, err = f.load(); err != nil {
		return err
	}
	game, adapter := legacy.New()
	pages, err := site.New(log.Text, game.Name())
	if err != nil {
		return err
	}
	defer pages.Close()
	options := host.Options{
		Addr: f.webAddr, Handler: pages, Logger: log.Logger, AdminToken: os.Getenv(cli.AdminTokenVariable),
		Hosting: samples[game.Name()]().Hosting, // which the page expects; Ryzom clients enter the main room
	}
	server, err := host.Listen(game.Game, options)
	if err != nil {
		// Not wrapped, or a taken port would be laid at --addr.
		return fmt.Errorf("--web-addr: %s", err.Error())
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	used := make(chan struct{}, f.cookies)
	front, err := gateway.Listen(server, adapter, gateway.Options{Options: f.frontOptions(log.Logger, used)})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, front.Close()) }()

	var text strings.Builder
	jar := cookieJar{front: front.Server, needed: !f.front.AnyCookie}
	f.describe(&text, front.Addr(), cmd.Flags().Changed("ticks-per-packet"))
	if err := jar.offer(&text, f.cookies); err != nil {
		return err
	}
	if fmt.Fprintf(&text, "Native clients join the same plaza at %s.\n", server.Addr()); options.AdminToken == "" {
		fmt.Fprintf(&text, "Admin token: %s\n", server.AdminToken())
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%sOpen %splaza/ to play. Ctrl-C stops it.\n", &text, server.URL())
	for expiry := time.Tick(f.front.CookieLifetime); ; {
		var err error
		select {
		case <-used:
			err = jar.offer(cmd.OutOrStdout(), 1)
		case <-expiry:
			err = jar.offer(cmd.OutOrStdout(), f.cookies)
		case <-cmd.Context().Done():
			return server.Err()
		case <-server.Done():
			return server.Err()
		}
		if err != nil {
			log.Warn("there is no new cookie", "error", err)
		}
	}
}

func (f *ryzomServeFlags) frontOptions(log *slog.Logger, used chan<- struct{}) ryzom.Options {
	options := f.front
	options.TicksPerPacket, options.Logger = f.ticksPerPacket, log
	options.OnJoin = func(p *ryzom.Peer) {
		log.Info("a Ryzom client joined", "user", p.User(), "addr", p.Addr())
		select {
		case used <- struct{}{}:
		default: // the tick must not wait for standard output
		}
	}
	options.OnLeave = func(p *ryzom.Peer, reason error) {
		if reason == nil {
			log.Info("a Ryzom client left", "user", p.User())
		} else if !errors.Is(reason, ryzom.ErrClosed) {
			log.Info("a Ryzom client was lost", "user", p.User(), "reason", reason)
		}
	}
	return options
}

func (f *ryzomServeFlags) describe(out io.Writer, addr string, paceChosen bool) {
	fmt.Fprintf(out, "Serving the plaza to Ryzom and Khanat clients at %s over UDP, with --ticks-per-packet %d.\n", addr, f.ticksPerPacket)
	if format, _ := f.front.Messages.Format("POSITION"); !paceChosen && !strings.HasPrefix(format, "u32") {
		fmt.Fprintln(out, "These messages have Khanat's POSITION, and Khanat's client needs --ticks-per-packet 2.")
	}
	if name, _, _ := net.SplitHostPort(addr); !net.ParseIP(name).IsLoopback() {
		fmt.Fprintln(out, "A firewall must let that port through. The protocol has no encryption.")
	}
	if f.front.AnyCookie {
		fmt.Fprintln(out, "Any cookie lets a client in.")
	} else {
		fmt.Fprintf(out, "Each cookie lets one client in, within %v. Quote it for the shell.\n", f.front.CookieLifetime)
	}
}

// cookieJar stands in for a login service.
type cookieJar struct {
	front    *ryzom.Server
	needed   bool
	lastUser uint32
}

func (j *cookieJar) offer(out io.Writer, count int) error {
	for ; j.needed && count > 0; count-- {
		j.lastUser++
		cookie, err := j.front.IssueCookie(j.lastUser)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "Cookie: %s\n", cookie)
	}
	return nil
}
