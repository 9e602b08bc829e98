package main

import (
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// statePeriod is how often the state is looked at, since a probe or a stall runs no handler.
const statePeriod = 20 * time.Millisecond

type ryzomConnectFlags struct {
	ryzomDialect
	addr, reference string
	client          ryzom.ClientOptions
	length          time.Duration
	noMoves, json   bool
}

func ryzomConnectCommand() *cobra.Command {
	f := ryzomConnectFlags{addr: ryzom.DefaultAddr, reference: "0,0", client: ryzom.ClientOptions{Language: "en", Timeout: 15 * time.Second}}
	cmd := &cobra.Command{
		Use: "connect", Short: "Log in to a front end, and print what arrives", Args: cobra.NoArgs,
		Example: "  tickwire ryzom connect --msg msg.xml --database database.xml --cookie '0A1B2C3D|4E5F6071|00000001'\n" +
			"  tickwire ryzom connect --msg msg.xml --database database.xml --for 5s --json",
		PreRunE: func(*cobra.Command, []string) error { return f.check() },
		RunE:    cli.Action(f.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(cli.Text(&f.addr, "address", cli.DialAddr), "addr", "host and UDP port of the front end")
	f.addTo(flags)
	flags.Var(cli.Text(&f.client.Cookie, "cookie", func(text string) error {
		_, err := ryzomwire.ParseCookie(text)
		return err
	}), "cookie", "what the server or its login service gave; without one, the server must take any")
	flags.StringVar(&f.client.Language, "language", f.client.Language, "the `code` of the language to log in with")
	flags.Var(cli.Text(&f.reference, "x,y", func(text string) error {
		_, _, err := parseReference(text)
		return err
	}), "reference", "the client's own position in millimetres, until the server sends a POSITION")
	flags.Var(cli.Duration(&f.client.Timeout, time.Second, 0), "timeout", "how long the server may be silent")
	flags.Var(cli.Duration(&f.length, 0, 0), "for", "how long to stay once connected (default until Ctrl-C)")
	flags.BoolVar(&f.noMoves, "no-moves", false, "leave out the changes of position and heading")
	flags.BoolVar(&f.json, "json", false, "print one JSON object a line")
	return cmd
}

func parseReference(text string) (x, y int32, err error) {
	first, second, _ := strings.Cut(text, ",")
	wideX, errX := strconv.ParseInt(strings.TrimSpace(first), 10, 32)
	wideY, errY := strconv.ParseInt(strings.TrimSpace(second), 10, 32)
	if errX != nil || errY != nil {
		return 0, 0, errors.New("it must be two whole numbers of millimetres, like 4700000,-3500000")
	}
	return int32(wideX), int32(wideY), nil
}

func (f *ryzomConnectFlags) run(cmd *cobra.Command) (err error) {
	p := &ryzomPrinter{out: cmd.OutOrStdout(), warnings: cmd.ErrOrStderr(), json: f.json, moves: !f.noMoves}
	options := f.client
	if options.Messages, options.Database, err = f.load(); err != nil {
		return err
	}
	if p.x, p.y, err = parseReference(f.reference); err != nil {
		return err
	}
	options.TicksPerPacket, options.OnMessage, options.OnChange, options.OnTick = f.ticksPerPacket, p.message, p.change, p.slots
	// The printer reports a mismatch, which is the only warning.
	options.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelError}))
	p.enter(0, "login")
	client, err := ryzom.Dial(cmd.Context(), f.addr, options)
	if errors.Is(err, ryzom.ErrNoAnswer) {
		return fmt.Errorf("%w; check the address and --cookie, which works only once: a server that refuses a login does not answer", err)
	} else if err != nil {
		return err
	}
	ctx, cancel := cli.Lasting(cmd.Context(), f.length)
	defer cancel()
	for look := time.Tick(statePeriod); ; {
		select {
		case <-look:
			p.state(client)
		case <-ctx.Done():
			err = client.Close()
			<-client.Done()
			p.state(client)
			return err
		case <-client.Done():
			p.state(client)
			return fmt.Errorf("the connection has ended: %w", client.Err())
		}
	}
}
