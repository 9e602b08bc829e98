// Package web builds and serves a game's browser client, with only Go installed.
//
// A [Site] serves a directory of pages. It bundles their TypeScript with the
// tickwire client, and compiles Go packages to wasm. Progress and errors show in
// the terminal and in the page. For production, [Site.Write] saves the result.
package web

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/tickwire/tickwire"
)

// Options says what a [Site] is made of.
type Options struct {
	// Files holds the pages. x.js is served as the bundle of x.ts, unless it is a
	// file itself. Files on disk, as from [os.DirFS], may change while they are
	// served, and may import from node_modules. Others are read once.
	Files fs.FS
	// Wasm maps paths in the site, such as "game.wasm", to the main packages that
	// are compiled for them. A package is an import path, or a directory such as
	// "./client", which is relative to Dir.
	Wasm map[string]string
	// Dir is where those packages are looked for. The default is the directory of the source file that calls [New].
	Dir string
	// Overlay shows the overlay in every page that connects, unless its URL has ?overlay=off.
	// Without it, ?overlay does. Neither needs code in the page.
	Overlay bool
	// Game, if set, has its [Types] kept in game.d.ts at the top of Files on disk,
	// and a copy of the TypeScript client in .tickwire, for editors to read.
	Game *tickwire.Game
	// Log hears of progress and errors. The default is standard error.
	Log io.Writer
}

// Site is an [net/http.Handler] for a browser client. Its methods are safe for concurrent use.
type Site struct {
	files    files
	assets   assetCache
	bundles  bundleCache
	programs []*program
	// mistake is one in the options. It is the answer to every request.
	mistake error
	log     *logger
	builds  *builds
}

// New returns at once, and compiles the wasm in the background. It reports
// errors to the log and to the pages that they break.
func New(options Options) *Site {
	s := &Site{assets: assetCache{overlay: options.Overlay}, log: &logger{out: options.Log}}
	if options.Log == nil {
		s.log.out = os.Stderr
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.builds = &builds{ctx: ctx, cancel: cancel, turn: make(chan struct{}, 1), log: s.log}
	if s.files, s.mistake = openFiles(options.Files); s.mistake == nil {
		s.mistake = checkWasm(options.Wasm)
	}
	if s.mistake != nil {
		s.log.printf("%v", s.mistake)
		return s
	}
	if options.Game != nil && s.files.dir != "" {
		if err := keepTypes(s.files.dir, options.Game); err != nil {
			s.log.printf("the types for editors are not up to date: %v", err)
		}
	}
	if _, caller, _, _ := runtime.Caller(1); options.Dir == "" {
		options.Dir = filepath.Dir(caller)
	} else if dir, err := filepath.Abs(options.Dir); err == nil {
		options.Dir = dir
	}
	for _, name := range slices.Sorted(maps.Keys(options.Wasm)) {
		s.programs = append(s.programs, startProgram(s.builds, name, options.Wasm[name], options.Dir))
	}
	return s
}

func checkWasm(wasm map[string]string) error {
	for name, pkg := range wasm {
		if !public(name) || path.Ext(name) != ".wasm" {
			return fmt.Errorf("Options.Wasm has the path %q; give one like game.wasm or levels/game.wasm", name)
		}
		if pkg == "" || pkg[0] == '-' {
			return fmt.Errorf("Options.Wasm has the package %q for %s; give an import path, or a directory like ./client", pkg, name)
		}
	}
	return nil
}

// Close stops any compiler that is running, and waits for it. What has been built is still served.
func (s *Site) Close() { s.builds.stop() }

// logger keeps the lines of several builds apart.
type logger struct {
	mu  sync.Mutex
	out io.Writer
}

func (l *logger) printf(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.out, "web: "+format+"\n", args...)
}
