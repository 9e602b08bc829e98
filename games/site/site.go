// Package site is the demo's web site: a front page, and the browser client of each sample game.
package site

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/tickwire/tickwire/web"
)

//go:embed page
var embedded embed.FS

// runsWasm has each game that has a page, in the folder of its name, and whether that runs the game's package wasm.
var runsWasm = map[string]bool{"plaza": false, "squiggle": false, "dungeon": true, "strike": true, "rtype": true}

// openCompiled gives each game's wasm and its wasm_exec.js. Only a file that a release adds to this package sets it.
var openCompiled func() (fs.FS, error)

// Site is an [http.Handler]. Its links are relative, so it works under any path.
type Site struct {
	pages   *web.Site
	front   []byte
	running map[string]bool
	// compiled serves the wasm that came with a release, and is nil in other builds.
	compiled      *web.Site
	compiledFiles fs.FS
}

// New returns the site of the games that are running, by their names. Unless the program
// is from a release archive, it starts to compile any wasm that they need, and tells the log how that goes.
func New(log io.Writer, games ...string) (*Site, error) {
	s, wasm := &Site{running: map[string]bool{}}, map[string]string{}
	for _, game := range games {
		hasWasm, ok := runsWasm[game]
		if !ok {
			return nil, fmt.Errorf("the site has no page for the game %q", game)
		}
		if s.running[game] = true; hasWasm {
			wasm[game+"/game.wasm"] = "github.com/tickwire/tickwire/games/" + game + "/wasm"
		}
	}
	files, err := fs.Sub(embedded, "page")
	if err != nil {
		return nil, err
	}
	if s.front, err = frontPage(files, s.running); err != nil {
		return nil, fmt.Errorf("the front page: %w", err)
	}
	if openCompiled != nil {
		if s.compiledFiles, err = openCompiled(); err != nil {
			return nil, err
		}
		s.compiled, wasm = web.New(web.Options{Files: s.compiledFiles, Log: log}), nil
	}
	s.pages = web.New(web.Options{Files: files, Wasm: wasm, Log: log})
	return s, nil
}

func frontPage(files fs.FS, running map[string]bool) ([]byte, error) {
	page, err := template.ParseFS(files, "index.html")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = page.Execute(&text, running)
	return text.Bytes(), err
}

// ServeHTTP serves the front page, and the files of the games that are running.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	folder, _, _ := strings.Cut(name, "/")
	_, isGame := runsWasm[folder]
	switch {
	case (name == "" || name == "index.html") && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeContent(w, r, "index.html", time.Time{}, bytes.NewReader(s.front))
	case isGame && !s.running[folder]:
		http.Error(w, folder+" is not running on this server", http.StatusNotFound)
	case s.isCompiled(name):
		s.compiled.ServeHTTP(w, r)
	default:
		s.pages.ServeHTTP(w, r)
	}
}

func (s *Site) isCompiled(name string) bool {
	if s.compiled == nil {
		return false
	}
	info, err := fs.Stat(s.compiledFiles, name)
	return err == nil && !info.IsDir()
}

// Close stops any compiler that is still running.
func (s *Site) Close() { s.pages.Close() }
