package main

import (
	"bytes"
	"cmp"
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire/internal/ship"
	"github.com/tickwire/tickwire/web"
)

const module = "github.com/tickwire/tickwire"

// siteHook is added to the demo's site, whose own source uses only the public API, as a game's must.
const siteHook = `package site

import "` + module + `/internal/released"

func init() { openCompiled = released.Wasm }
`

// settings replace the machine's, which could tie a binary to its paths, its C library or its processor.
var settings = map[string]string{
	"GOFLAGS": "-trimpath", "GOWORK": "off", "CGO_ENABLED": "0", "GOAMD64": "v1", "GOARM64": "v8.0",
}

// builder has what all targets share.
type builder struct {
	root, goRoot, scratch string
	overlay               string
	// inWasm are the packages of all the wasm files.
	inWasm []goPackage
	log    io.Writer
}

// release returns the paths of what it has written. That includes the archives that were whole before a failure.
func release(ctx context.Context, targets []target, out string, log io.Writer) (written []string, err error) {
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	b := &builder{log: log}
	if err := b.findSource(ctx); err != nil {
		return nil, err
	}
	if err := makeOutput(out); err != nil {
		return nil, err
	}
	if b.scratch, err = os.MkdirTemp("", "tickwire-release-"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if err := b.compileWasm(ctx); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	for _, t := range targets {
		a, err := b.assemble(ctx, t)
		if err == nil {
			err = a.save(out)
		}
		if err == nil {
			written, err = append(written, filepath.Join(out, a.fileName())), writeChecksums(out)
		}
		if err != nil {
			return written, cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", t, err))
		}
	}
	return append(written, filepath.Join(out, checksumsName)), nil
}

func (b *builder) runGo(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.WaitDelay = b.root, 2*time.Second
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(exit.Stderr))
	}
	return bytes.TrimSpace(out), err
}

func (b *builder) findSource(ctx context.Context) error {
	root, err := b.runGo(ctx, nil, "list", "-m", "-f", "{{if .Main}}{{.Dir}}{{end}}", module)
	if err != nil || len(root) == 0 {
		return errors.Join(errors.New("run this in a checkout of tickwire"), err)
	}
	goRoot, err := b.runGo(ctx, nil, "env", "GOROOT")
	b.root, b.goRoot = string(root), string(goRoot)
	return err
}

// list returns the packages that some main packages link.
func (b *builder) list(ctx context.Context, t target, mains ...string) (packages []goPackage, err error) {
	out, err := b.runGo(ctx, t.env(), append([]string{"list", "-deps", "-buildvcs=false", "-json=Dir,GoFiles,Module"}, mains...)...)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var p goPackage
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

// compileWasm builds each sample's wasm as the demo would, and makes the overlay that embeds it all.
func (b *builder) compileWasm(ctx context.Context) (err error) {
	dirs, _ := fs.Glob(os.DirFS(b.root), "games/*/wasm") // the pattern is valid
	wasm := map[string]string{}
	for _, dir := range dirs {
		wasm[path.Base(path.Dir(dir))+"/game.wasm"] = module + "/" + dir
	}
	if b.inWasm, err = b.list(ctx, "js/wasm", slices.Collect(maps.Values(wasm))...); err != nil {
		return err
	}
	site := web.New(web.Options{Files: fstest.MapFS{}, Wasm: wasm, Dir: b.root, Log: b.log})
	defer site.Close()
	defer context.AfterFunc(ctx, site.Close)()
	built := filepath.Join(b.scratch, "wasm")
	if err := site.Write(built); err != nil {
		return err
	}
	hook := filepath.Join(b.scratch, "site.go")
	if err := os.WriteFile(hook, []byte(siteHook), 0o666); err != nil {
		return err
	}
	b.overlay, err = ship.Overlay(built, b.scratch, filepath.Join(b.root, "cmd", "tickwire"), module+"/internal/released",
		map[string]string{filepath.Join(b.root, "games", "site", "tickwire_release.go"): hook})
	return err
}

func (b *builder) assemble(ctx context.Context, t target) (*archive, error) {
	linked, err := b.list(ctx, t, "./cmd/tickwire")
	if err != nil {
		return nil, err
	}
	notices, err := gatherNotices(b.root, b.goRoot, append(linked, b.inWasm...))
	if err != nil {
		return nil, err
	}
	files, err := readManual(os.DirFS(b.root))
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(b.log, "building %s; the first build for a target can take minutes\n", t)
	binary := filepath.Join(b.scratch, "binary")
	if _, err := b.runGo(ctx, t.env(), "build", "-buildvcs=true", "-overlay", b.overlay, "-ldflags", "-s -w", "-o", binary, "./cmd/tickwire"); err != nil {
		return nil, err
	}
	a := &archive{target: t, files: files}
	if a.program, err = os.ReadFile(binary); err != nil {
		return nil, err
	}
	info, err := buildinfo.Read(bytes.NewReader(a.program))
	if err != nil {
		return nil, err
	}
	files[noticesName] = notices
	if a.version, a.modified = stampOf(info); strings.HasSuffix(a.version, "+dirty") {
		fmt.Fprintln(b.log, "the checkout has changes that are not committed, so this archive is not one to publish")
	}
	return a, nil
}

// stampOf returns what the go command has learnt from git: the commit's tag or pseudo-version, and its time.
func stampOf(info *buildinfo.BuildInfo) (version string, committed time.Time) {
	committed = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // the earliest in a zip
	for _, setting := range info.Settings {
		if at, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
			committed = at
		}
	}
	return strings.Trim(info.Main.Version, "()"), committed
}

// readManual returns the licence, the README and the docs, by their paths.
func readManual(root fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, top := range []string{"LICENSE", "README.md", "docs"} {
		err := fs.WalkDir(root, top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(name, "/.") {
				files[name], err = fs.ReadFile(root, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
