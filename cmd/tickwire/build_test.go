//go:build unix

package main

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func contentsOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(dir, name))
			files[name] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// buildsAndShips is part of the test of a new game, so as to share its compiling.
func buildsAndShips(t *testing.T, dir string) {
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", goFlags())
	// With the default of build, every package that uses the network would be compiled again.
	t.Setenv("CGO_ENABLED", strings.TrimSpace(succeeds(t, "go env CGO_ENABLED").stdout.String()))
	before := contentsOf(t, dir)
	built := runWords(t, "build", dir, "--out", "out", "--server", "https://play.example.com").exits(0)
	if !maps.Equal(before, contentsOf(t, dir)) {
		built.fail("it changed the source")
	}
	static := contentsOf(t, "out/static")
	if len(static) != 4 || !strings.Contains(static["index.html"], `content="https://play.example.com"`) || strings.Contains(static["main.js"], "sourceMappingURL") {
		built.fail("it wrote %d static files, and the page %s", len(static), static["index.html"])
	}

	if err := os.Rename(dir, "hidden"); err != nil {
		t.Fatal(err)
	}
	server := shell(t, "env PATH= out/server --addr 127.0.0.1:0")
	addr := server.prints(&server.stdout, `127\.0\.0\.1:\d+`)
	if page := download(t, addr, "/"); !bytes.Contains(page, []byte("main.js")) || bytes.Contains(page, []byte("<meta name=\"tickwire-")) {
		server.fail("the page is %s", page)
	} else if script := download(t, addr, "/main.js"); string(script) != static["main.js"] {
		server.fail("the script is %.200s", script)
	}
	bots := succeeds(t, "out/server bots --count 2 --for 100ms --addr "+addr)
	bots.prints(&bots.stdout, "2 joined, 0 refused, 0 dropped")
	server.interrupt()
	server.exits(0)
	if err := os.Rename("hidden", dir); err != nil {
		t.Fatal(err)
	}
}

func TestBuildRefuses(t *testing.T) {
	needGo(t)
	inScratchDir(t)
	for name, text := range map[string]string{"go.mod": "module other\n", "main.go": "package main\nfunc main() {}\n"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]string{".": "no main package that calls app.Main", "nowhere": `no directory "nowhere"`} {
		refused := runWords(t, "build", dir).exits(1)
		if refused.prints(&refused.stderr, want); len(contentsOf(t, ".")) != 2 {
			refused.fail("it wrote something")
		}
	}
}
