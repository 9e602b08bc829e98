// Package ship builds a game that uses package app into one server binary and a static folder.
package ship

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// PageCommand has a game's program make the directory DIR and write its page there, unless the page holds OUT.
	PageCommand = "write-page"

	appPackage = "github.com/tickwire/tickwire/app"
)

// Options describes a build.
type Options struct {
	// Dir is that of the game's main package, and Out that of the result.
	Dir, Out string
	// Server is the URL that the static folder's pages connect to, or "" for their own origin.
	Server     string
	SourceMaps bool
	// Log hears of stages, and the compilers' errors.
	Log io.Writer
}

// Result has the paths of what was written. Static is "" for a game with no page.
type Result struct{ Binary, Static string }

type build struct {
	Options
	// scratch holds all until the build has succeeded.
	scratch string
	goEnv   struct{ GOHOSTOS, GOHOSTARCH, GOOS, GOARCH, GOEXE string }
}

// Build changes nothing in Out unless all has compiled, and nothing outside it.
func Build(ctx context.Context, options Options) (result Result, err error) {
	b := &build{Options: options}
	if err := b.inspect(ctx); err != nil {
		return result, cmp.Or(ctx.Err(), err)
	}
	binary := "server" + b.goEnv.GOEXE
	out, err := openOutput(b.Out)
	if err == nil {
		err = out.mayWrite(binary) // before the minutes that compiling can take
	}
	if err == nil {
		b.scratch, err = os.MkdirTemp("", "tickwire-build-")
	}
	if err != nil {
		return result, err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	page, err := b.page(ctx)
	if err == nil {
		err = b.compile(ctx, page, binary)
	}
	if err != nil {
		return result, cmp.Or(ctx.Err(), err)
	}
	files, err := page.static(b.Server)
	if err != nil {
		return result, err
	}
	if result.Binary = filepath.Join(b.Out, binary); len(files) > 0 {
		result.Static = filepath.Join(b.Out, staticDir)
	}
	files[binary] = filepath.Join(b.scratch, binary)
	return result, out.update(files)
}

func (b *build) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.WaitDelay = b.Dir, 2*time.Second
	cmd.Env, cmd.Stderr = cmd.Environ(), b.Log
	cmd.Cancel = func() error {
		// An interrupt lets it clear up, but Windows has none.
		if cmd.Process.Signal(os.Interrupt) != nil {
			return cmd.Process.Kill()
		}
		return nil
	}
	return cmd
}

// ask decodes what the go command prints.
func (b *build) ask(ctx context.Context, answer any, args ...string) error {
	var complaint bytes.Buffer
	cmd := b.command(ctx, args...)
	cmd.Stderr = &complaint
	text, err := cmd.Output()
	if err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return json.Unmarshal(text, answer)
}

// inspect checks that Dir holds a game, and makes it the path that the go command knows it by.
func (b *build) inspect(ctx context.Context) error {
	if info, err := os.Stat(b.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no directory %q", b.Dir)
	}
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("building a game needs Go; install it from https://go.dev/dl: %w", err)
	}
	if err := b.ask(ctx, &b.goEnv, "env", "-json", "GOHOSTOS", "GOHOSTARCH", "GOOS", "GOARCH", "GOEXE"); err != nil {
		return err
	}
	if b.goEnv.GOARCH == "wasm" {
		return errors.New("GOARCH is wasm, which cannot be a server; the page's wasm is built without it")
	}
	var main struct {
		Name, Dir string
		Deps      []string
	}
	if err := b.ask(ctx, &main, "list", "-json=Name,Dir,Deps", "."); err != nil {
		return fmt.Errorf("cannot build %q: %w", b.Dir, err)
	}
	if main.Name != "main" || !slices.Contains(main.Deps, appPackage) {
		return fmt.Errorf("%q has no main package that calls app.Main; name the directory of one, as `tickwire new` writes", b.Dir)
	}
	b.Dir = main.Dir
	return nil
}

// page runs the game's program on this machine, since only it knows what its page is made of.
func (b *build) page(ctx context.Context) (page, error) {
	fmt.Fprintln(b.Log, "building the page")
	dir := filepath.Join(b.scratch, "page")
	out, err := filepath.Abs(b.Out)
	if err != nil {
		return page{}, err
	}
	cmd := b.command(ctx, "run", ".", PageCommand, dir, out)
	cmd.Env = append(cmd.Env, "GOOS="+b.goEnv.GOHOSTOS, "GOARCH="+b.goEnv.GOHOSTARCH)
	if err := cmd.Run(); err != nil {
		return page{}, fmt.Errorf("the game or its page does not build: %w", err)
	}
	if _, err := os.Stat(dir); err != nil {
		return page{}, errors.New("the game's program ended without calling app.Main")
	}
	return readPage(dir, b.SourceMaps)
}

func (b *build) compile(ctx context.Context, p page, binary string) error {
	fmt.Fprintf(b.Log, "building the server for %s/%s; the first build for a target can take minutes\n", b.goEnv.GOOS, b.goEnv.GOARCH)
	overlay, err := p.overlay(b.scratch, b.Dir, appPackage, nil)
	if err != nil {
		return err
	}
	// A panic's trace and pprof need no debugging tables.
	cmd := b.command(ctx, "build", "-overlay", overlay, "-ldflags", "-s -w", "-o", filepath.Join(b.scratch, binary), ".")
	if os.Getenv("CGO_ENABLED") == "" {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=0") // so that it needs no C library where it runs
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the server does not build: %w", err)
	}
	return nil
}

// Within reports whether a path, which need not exist, is a directory or below it.
func Within(name, dir string) bool {
	top, _ := os.Stat(dir)
	at, _ := filepath.Abs(name)
	for last := ""; top != nil && at != last; last, at = at, filepath.Dir(at) {
		if target, err := filepath.EvalSymlinks(at); err == nil {
			at = target
		}
		if info, err := os.Stat(at); err == nil && os.SameFile(info, top) {
			return true
		}
	}
	return false
}
