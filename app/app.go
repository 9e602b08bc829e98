// Package app is a game's whole server program, in one call: [Main].
//
// The program serves by default, with flags for addresses, TLS, saves, a cluster,
// logs and a worse network. They may also come from a YAML file or the environment.
// Its bots command joins a server with real clients, console runs Lua in one, and
// replay checks a recording. `tickwire build` packs it with its page.
// docs/shipping.md is the guide, and docs/cli.md lists the flags.
package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/cli/tools"
)

// Game is what a program is made of. Only its Game is needed.
type Game struct {
	Game *tickwire.Game
	// Page is the directory of the browser client, which package web builds and
	// serves. It is relative to the source file that calls [Main] or [Run].
	Page string
	// Wasm maps paths in the page, such as "game.wasm", to the main packages that are
	// compiled for them: import paths, or directories such as ".", relative as Page is.
	Wasm map[string]string
	// Bot returns the function that plays one frame for a client of the bots
	// command, which polls after each. Without it, bots only watch. It is also Hosting's, unless that has one.
	Bot func(c *tickwire.Client, seed uint64) (frame func())
	// Hosting says which rooms there are. The default is one, which all players join.
	Hosting host.Hosting
	// Inspect serves the inspector and the console unless --inspect=false is given. They need the admin token.
	Inspect bool
	// Flags are the game's own, for serving and replaying. They too may be set in the file or the environment.
	Flags *flag.FlagSet
	// Configure is called before serving, and by no other command. It may set any option, such
	// as Authenticate. Hosting, Logger and any Page's Handler are there already. Flags that were given win over it.
	Configure func(options *host.Options) error
	// OnReady is called once players can join, and must return. An error stops the server.
	OnReady func(server *host.Server) error
}

// Main does as the command line says, and exits as [Run] returns. While
// it serves, the default logger of log/slog is the server's, which never waits.
func Main(game Game) {
	cobra.MousetrapHelpText = "" // a server may be started with a double click
	p := program{Game: game, dir: callerDir(), ownsProcess: true}
	os.Exit(p.run(context.Background(), os.Args, os.Stdout, os.Stderr))
}

// Run is [Main] for a test, or for a program with commands of its own. The arguments begin
// with the program's name. The status is 0 for success, 1 for failure and 2 for wrong usage.
//
// A server drains at SIGTERM. At SIGINT, or when the context ends, it saves and stops at once.
func Run(ctx context.Context, game Game, args []string, stdout, stderr io.Writer) (status int) {
	p := program{Game: game, dir: callerDir()}
	return p.run(ctx, args, stdout, stderr)
}

type program struct {
	Game
	// dir is what Page and Wasm are relative to.
	dir         string
	ownsProcess bool
}

// callerDir falls back on the working directory, as after a build with -trimpath.
func callerDir() string {
	_, file, _, _ := runtime.Caller(2)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return "."
	}
	return filepath.Dir(file)
}

func (p *program) run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	name := "server"
	if len(args) > 0 {
		name, args = filepath.Base(args[0]), args[1:]
	}
	root, err := p.commands(name)
	if err != nil {
		fmt.Fprintf(stderr, "%s: %v\n", name, err)
		return 1
	}
	ctx, stop := cli.Interruptible(ctx)
	defer stop()
	return cli.Execute(ctx, root, withTwoDashes(root, args), stdout, stderr)
}

func (p *program) commands(name string) (*cobra.Command, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	root, serve := p.serveCommand(), p.serveCommand()
	root.Args, root.Version, root.CompletionOptions.DisableDefaultCmd = nil, p.Game.Game.Version(), true
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: name}
	serve.Short += ", as with no command"
	root.AddCommand(serve, p.botsCommand(), tools.ConsoleCommand(), p.replayCommand(), p.writePageCommand())
	return root, nil
}

func (p *program) check() (err error) {
	switch {
	case p.Game.Game == nil:
		return errors.New("app.Game has no Game; give it one from tickwire.NewGame")
	case p.Page == "" && len(p.Wasm) > 0:
		return errors.New("app.Game has Wasm, but no Page to serve it in")
	case p.Flags != nil:
		var taken cobra.Command
		new(cli.ServeFlags).AddTo(taken.Flags())
		p.Flags.VisitAll(func(f *flag.Flag) {
			if taken.Flags().Lookup(f.Name) != nil || slices.Contains([]string{"h", "help", "version"}, f.Name) {
				err = fmt.Errorf("app.Game.Flags has --%s, as every server does; rename it", f.Name)
			}
		})
	}
	return err
}

// withTwoDashes lets -addr mean --addr, as it does to Go's own package flag.
func withTwoDashes(root *cobra.Command, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		name, dashed := strings.CutPrefix(name, "-")
		hasIt := func(cmd *cobra.Command) bool { return cmd.Flags().Lookup(name) != nil }
		if dashed && (name == "help" || slices.ContainsFunc(root.Commands(), hasIt)) {
			args[i] = "-" + arg
		}
	}
	return args
}
