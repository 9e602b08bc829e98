package web

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestBundle(t *testing.T) {
	texts{
		"app/main.ts": `import type { Game } from "./game"; import { a } from "../kit"; import { b } from "./b.js";
			import data from "./data.json"; import "./look.css"; import "https://example.invalid/x.js";
			const game: Game | undefined = undefined; console.log(a, b, data, game);`,
		"kit/index.ts": `export const a: string = "from the kit";`, "app/b.ts": `export const b = "from b";`,
		"app/data.json": `["from json"]`, "app/look.css": `a { background: url(dot.svg); fill: url(#x) }`, "app/dot.svg": "<svg/>",
		"plain.js": "as it is", "plain.ts": "not this",
	}.eachWay(t, func(_ *testing.T, s *rig) {
		s.body("/app/main.js", 200, "from the kit", "from b", "from json", "https://example.invalid/x.js", "sourceMappingURL=main.js.map")
		s.body("/app/main.js.map", 200, "kit/index.ts", "export const a: string")
		s.body("/app/main.css", 200, "data:image/svg+xml")
		s.body("/app/b.css", 404)
		s.body("/plain.js", 200, "as it is")
	})
}

func TestClientIsSupplied(t *testing.T) {
	for entry, name := range map[string]string{"tickwire": "connect", "tickwire/wasm": "connect", "tickwire/overlay": "overlay", "tickwire/rooms": "listRooms"} {
		texts{
			"main.ts":                        `export { ` + name + ` } from "` + entry + `";`,
			"node_modules/tickwire/index.js": "of another version",
		}.eachWay(t, func(t *testing.T, s *rig) {
			if now := s.status("/main.js"); now.State != ready {
				t.Fatal(now)
			}
			s.body("/main.js.map", 200, clientEntries[entry].plain)
		})
	}
}

func TestNodeModules(t *testing.T) {
	project := texts{
		"page/main.ts":                  `import { x } from "lib"; console.log(x);`,
		"node_modules/lib/package.json": `{"exports": "./lib.js"}`, "node_modules/lib/lib.js": `export const x = "from npm";`,
	}
	open(t, Options{Files: os.DirFS(filepath.Join(project.onDisk(t), "page"))}).body("/main.js", 200, "from npm")
	open(t, Options{Files: project.inMemory()}).body("/page/main.js", 200, "need Options.Files to be on disk")
}

func TestScriptErrors(t *testing.T) {
	texts{
		"main.ts": `import "./lib/bad";`, "lib/bad.ts": "\n\tlet é = </script>;\n",
		"lost.ts": `import "./none";`, "wrong.ts": `import "tickwire/nope";`,
	}.eachWay(t, func(t *testing.T, s *rig) {
		const want = "lib/bad.ts:2:12: Unexpected \"/\"\n    let é = </script>;\n             ^"
		if script := s.body("/main.js", 200, "throw new Error(", "tickwire-notice"); strings.Contains(script, "</script") {
			t.Errorf("the source is not escaped in %s", script)
		}
		s.body("/main.js.map", 500, want)
		if now := s.status("/main.js"); now.State != failed || now.Title != "main.ts does not build" || !strings.HasPrefix(now.Detail, want) {
			t.Errorf("the status is %q", now)
		}
		if strings.Count(s.logged(), want) != 1 {
			t.Errorf("want the error once in the log:\n%s", s.logged())
		}
		contains(t, s.status("/lost.js").Detail, "lost.ts:1:8:", `"./none"`)
		contains(t, s.status("/wrong.js").Detail, "import tickwire, tickwire/wasm, tickwire/rooms or tickwire/overlay")
	})
}

// age makes a tree look as if nobody had touched it for a while.
func age(t *testing.T, dir string) {
	check(t, filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error {
		return os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour))
	}))
}

func TestScriptsAreRebuiltOnlyWhenTheyChange(t *testing.T) {
	dir := texts{"main.ts": `import "./lib/a";`, "lib/a/index.ts": `console.log("one");`}.onDisk(t)
	age(t, dir)
	s := open(t, Options{Files: os.DirFS(dir)})
	s.body("/main.js", 200, `"one"`)
	first := s.bundles.held["main.ts"].outputs["main.js"]
	if s.body("/main.js", 200); s.bundles.held["main.ts"].outputs["main.js"] != first {
		t.Error("it was built again")
	}
	for _, step := range []struct {
		edit texts
		want string
	}{
		{texts{"lib/a/index.ts": `console.log("two");`}, `"two"`},
		{texts{"lib/a/index.ts": `import "./b";`}, "throw new Error"},
		{texts{"lib/a/b.ts": `console.log("mended");`}, `"mended"`},
	} {
		step.edit.writeTo(t, dir)
		s.body("/main.js", 200, step.want)
	}
	contains(t, s.logged(), "main.ts builds again")
}

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("é", 5000)
	for _, at := range []int{-1, 0, 4001, len(long), len(long) + 9} {
		if text := excerpt(long, at); len(text) > 400 || strings.ContainsRune(text, '\uFFFD') || !strings.HasSuffix(text, "^\n") {
			t.Errorf("at %d it is %q", at, text)
		}
	}
}
