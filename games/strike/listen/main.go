// Command listen is strike's listen server: it hosts a match with bots in the empty
// seats, and its own player plays in the terminal. With --join it is a native guest.
//
//	go run ./games/strike/listen [--addr HOST:PORT] [--skill easy|normal|hard]
//	go run ./games/strike/listen --join HOST:PORT
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/games/strike/internal/bot"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/host"
)

type options struct {
	addr, join string
	skill      bot.Skill
	// noPage spares a test the compiling of the wasm.
	noPage bool
}

// terminal is where the player plays.
type terminal struct {
	io.Reader
	io.Writer
	size func() (columns, rows int, err error)
	raw  func() (restore func() error, err error)
}

func main() {
	var o options
	flag.StringVar(&o.addr, "addr", host.DefaultAddr, "the `host:port` to listen on; :7777 takes guests from other machines")
	flag.StringVar(&o.join, "join", "", "join the server at `host:port`, and host nothing")
	flag.Var(&o.skill, "skill", "the bots' `skill`: easy, normal or hard (default normal)")
	flag.Parse()
	if err := start(o, flag.Args(), os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "listen:", printable(err.Error()))
		os.Exit(1)
	}
}

func start(o options, args []string, in, out *os.File) error {
	keys, screen := int(in.Fd()), int(out.Fd())
	switch {
	case len(args) > 0:
		return fmt.Errorf("%q is not a flag; an address goes after --addr or --join", args[0])
	case !term.IsTerminal(keys) || !term.IsTerminal(screen):
		return errors.New("this plays in a terminal, and has none; for a server without a player, run: tickwire serve strike")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	return run(ctx, o, terminal{in, out, func() (int, int, error) { return term.GetSize(screen) }, func() (func() error, error) {
		before, err := term.MakeRaw(keys)
		return func() error { return term.Restore(keys, before) }, err
	}})
}

func run(ctx context.Context, o options, t terminal) (err error) {
	g := rules.New()
	joining, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	if o.join != "" {
		c, failure := tickwire.Dial(joining, g.Game, o.join, tickwire.DialOptions{})
		if failure != nil {
			return fmt.Errorf("cannot join %s: %w", o.join, failure)
		}
		return play(ctx, newPlayer(g, c, "Joined "+o.join), t)
	}

	// A log line would tear the picture, so the last one shows beneath it.
	log := &lastLine{}
	hosting := host.Options{
		Addr: o.addr, Hosting: host.Hosting{Fill: rules.MaxPlayers, Bot: bot.New(g, o.skill)},
		Logger: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	if !o.noPage {
		pages, failure := site.New(log, "strike")
		if failure != nil {
			return failure
		}
		defer pages.Close()
		hosting.Handler = pages
	}
	server, err := host.Listen(g.Game, hosting)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	c, err := server.Join(joining, "host")
	if err != nil {
		return err
	}
	notes := invitation(server)
	fmt.Fprintf(t, "%s\n%s\n", notes[0], notes[1])
	p := newPlayer(g, c, notes...)
	p.log = log
	return play(ctx, p, t)
}

func invitation(server *host.Server) []string {
	name, port, _ := net.SplitHostPort(server.Addr())
	number, _ := strconv.Atoi(port)
	reach := fmt.Sprintf("From home, forward TCP %d and UDP %d-%d.", number, number, number+1)
	url, addr := server.URL(), server.Addr()
	if ip := net.ParseIP(name); ip.IsLoopback() {
		reach += " Other machines need --addr :" + port
	} else if ip.IsUnspecified() {
		url, addr = "http://YOUR-ADDRESS:"+port+"/", "YOUR-ADDRESS:"+port
	}
	return []string{fmt.Sprintf("Guests open %sstrike/ or use --join %s", url, addr), reach}
}

// These switch to the other screen, with no cursor or wrapping and with mouse reports, and back.
const (
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1003h\x1b[?1006h"
	leaveScreen = "\x1b[0m\x1b[?1006l\x1b[?1003l\x1b[?7h\x1b[?25h\x1b[?1049l"
)

// play polls at the tick rate, and draws at half of it.
func play(ctx context.Context, p *player, t terminal) (err error) {
	defer p.c.Close()
	restore, err := t.raw()
	if err != nil {
		return fmt.Errorf("cannot take over the terminal: %w", err)
	}
	fmt.Fprint(t, enterScreen)
	defer func() {
		fmt.Fprint(t, leaveScreen)
		err = errors.Join(err, restore())
	}()
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	keys := make(chan key)
	go func() {
		defer quit()
		readKeys(ctx, t, keys)
	}()
	frames := time.NewTicker(time.Second / time.Duration(p.g.TickRate()))
	defer frames.Stop()
	var s screen
	for draw := true; ; {
		select {
		case <-ctx.Done():
			return nil
		case k := <-keys:
			p.press(k)
			continue
		case <-frames.C:
		}
		p.steer()
		if err := p.c.Poll(); err != nil {
			return err
		}
		if draw = !draw; draw {
			columns, rows, _ := t.size()
			if _, err := t.Write(s.update(p.frame(columns, rows))); err != nil {
				return err
			}
		}
	}
}
