package web

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// listing returns the paths of a directory's files.
func listing(dir string) string {
	var names []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return strings.Join(names, " ")
}

func TestWrittenSiteNeedsNoToolchain(t *testing.T) {
	page := texts{
		"index.html": `<script src="both.js">`, "main.ts": `import { longName } from "./lib/helper"; import "./both"; console.log(longName());`,
		"lib/helper.ts": "export function longName() { return Date.now(); }", "both.ts": "console.log(1);",
		"ping.ts": `import "./pong";`, "pong.ts": `import "./ping";`,
		"game.d.ts": "", "main.test.ts": `import "node:test";`, ".env": "", "x.go": "", "node_modules/p/index.js": "",
	}.writeTo(t, filepath.Join(project(t), "page"))
	built := filepath.Join(t.TempDir(), "new")
	check(t, open(t, Options{Files: os.DirFS(page), Wasm: map[string]string{"play/game.wasm": module}}).Write(built))
	const want = "both.js both.js.map index.html main.js main.js.map ping.js ping.js.map play/game.wasm play/wasm_exec.js pong.js pong.js.map"
	if got := listing(built); got != want {
		t.Errorf("it wrote %s", got)
	}

	t.Setenv("PATH", "")
	s := open(t, Options{Files: os.DirFS(built)})
	s.body("/play/game.wasm", 200, "first rule")
	if script := s.body("/main.js", 200, "Date.now()"); strings.Contains(script, "longName") {
		t.Errorf("it is not minified: %s", script)
	}
	if strings.Contains(s.body("/play/wasm_exec.js", 200, "globalThis.Go = class"), "tickwire-notice") {
		t.Error("the runtime asks after a build")
	}
}

func TestWriteRefuses(t *testing.T) {
	dir, empty := texts{"index.html": "mine", "bad.ts": "let x = ;"}.onDisk(t), t.TempDir()
	s := open(t, Options{Files: os.DirFS(dir)})
	for target, want := range map[string]string{
		dir: "within Options.Files", filepath.Join(dir, "a", "dist"): "within Options.Files", "": "name a directory", empty: "bad.ts:1:",
	} {
		contains(t, fmt.Sprint(s.Write(target)), want)
	}
	if s.body("/", 200, "mine"); listing(dir) != "bad.ts index.html" || listing(empty) != "" {
		t.Errorf("it left %q and %q", listing(dir), listing(empty))
	}
}
