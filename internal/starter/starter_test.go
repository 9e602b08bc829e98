package starter

import (
	"errors"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// gameCode returns the Go files, without tests, as `tickwire new coins` writes them.
func gameCode() map[string]string {
	code := map[string]string{}
	for name, text := range must(render(modulePath("coins"), Engine{})) {
		if path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			code[name] = string(text)
		}
	}
	return code
}

func TestGameCodeIsShort(t *testing.T) {
	lines := 0
	for _, text := range gameCode() {
		lines += strings.Count(text, "\n")
	}
	if lines == 0 || lines > 80 {
		t.Errorf("the game's code has %d lines, and may have 80", lines)
	}
}

func TestGitIgnoresBuildsAndSaves(t *testing.T) {
	lines := strings.Fields(string(must(render(modulePath("coins"), Engine{}))[".gitignore"]))
	if !slices.Contains(lines, "/dist/") || !slices.Contains(lines, "/saves/") {
		t.Errorf("git ignores %q", lines)
	}
}

func TestRulesNeedNoSocketOrScreen(t *testing.T) {
	for _, spec := range must(parser.ParseFile(token.NewFileSet(), "", gameCode()["rules/rules.go"], parser.ImportsOnly)).Imports {
		if name := strings.Trim(spec.Path.Value, `"`); name != Module && name != Module+"/geom" {
			t.Errorf("rules.go imports %s", name)
		}
	}
}

func TestTutorialIsTheGame(t *testing.T) {
	tutorial := strings.ReplaceAll(string(must(os.ReadFile("../../docs/tutorial.md"))), "\r\n", "\n")
	files, unexplained := must(render(modulePath("coins"), Engine{})), gameCode()
	unexplained["page/main.ts"] = string(files["page/main.ts"])
	quotable := string(slices.Concat(files["rules/rules_test.go"], files["page/draw.ts"], files["page/game.d.ts"]))
blocks:
	for _, match := range regexp.MustCompile("(?s)```(?:go|ts)\n(.*?)```").FindAllStringSubmatch(tutorial, -1) {
		// Each block carries on where the last one of its file stopped.
		for name, rest := range unexplained {
			if after, ok := strings.CutPrefix(rest, match[1]); ok {
				unexplained[name] = strings.TrimLeft(after, "\n")
				continue blocks
			}
		}
		if !strings.Contains(quotable, match[1]) {
			t.Fatalf("this block is not what comes next in the game, nor in its tests, drawing or types:\n%s", match[1])
		}
	}
	for name, rest := range unexplained {
		if rest != "" {
			t.Errorf("the tutorial leaves this out of %s:\n%s", name, rest)
		}
	}
}

func TestModulePath(t *testing.T) {
	for dir, want := range map[string]string{
		"coins": "coins", "My Game!": "my-game", "jeu-été": "jeu-t", "游戏": "game", ".hidden": "hidden", "x.test": "x-test",
		"test": "test", "v1": "game", "Aux": "game", "vendor": "game", "page": "game", "/": "game",
	} {
		if got := modulePath(dir); got != "example.com/"+want {
			t.Errorf("%q gives %s, want example.com/%s", dir, got, want)
		}
	}
}

func TestFailureLeavesAllAsItWas(t *testing.T) {
	dir := t.TempDir()
	if err := create(dir, map[string][]byte{"z": []byte("mine")}); err != nil {
		t.Fatal(err)
	}
	if err := create(dir, map[string][]byte{"a": nil, "b/c/d": nil, "z": nil}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("writing over a file gave %v", err)
	}
	if err := create(filepath.Join(dir, "new", "game"), map[string][]byte{"a": nil, "a/b": nil}); err == nil {
		t.Error("a file served as a directory")
	}
	if left := must(fs.Glob(os.DirFS(dir), "*")); !slices.Equal(left, []string{"z"}) {
		t.Errorf("the directory holds %q", left)
	}
	if text := must(os.ReadFile(filepath.Join(dir, "z"))); string(text) != "mine" {
		t.Errorf("the file holds %q", text)
	}
}

func TestReadGoMod(t *testing.T) {
	var engine Engine
	module := engine.read("// module x\r\nmodule \"m\" // why\r\ngo 1.27\r\nrequire a v1.0.0\r\n" +
		"require(\r\n\tb v2.0.0 // indirect\r\n\r\n)\r\nexclude (\r\n\tc v3.0.0\r\n)\r\nrequire d v4.0.0")
	want := []requirement{{"a", "v1.0.0"}, {"b", "v2.0.0"}, {"d", "v4.0.0"}}
	if module != "m" || engine.goVersion != "1.27" || !slices.Equal(engine.requires, want) {
		t.Errorf("read module %q and %+v", module, engine)
	}
}

func TestFind(t *testing.T) {
	here, root, elsewhere := must(os.Getwd()), must(filepath.Abs("../..")), filepath.VolumeName(t.TempDir())+string(filepath.Separator)
	fetched := &debug.BuildInfo{Main: debug.Module{Path: Module, Version: "v1.2.3", Sum: "h1:x"}}
	stamped := &debug.BuildInfo{Main: debug.Module{Path: Module, Version: "v0.0.0-20260101000000-0123456789ab"}}
	for name, c := range map[string]struct {
		got  Engine
		dir  string
		want string
	}{
		"fetched":       {find(fetched, here), "", "require " + Module + " v1.2.3\n"},
		"in a checkout": {find(stamped, here, elsewhere), root, "replace " + Module},
		"built in one":  {find(nil, elsewhere, here), root, "replace " + Module},
		"neither":       {find(stamped, elsewhere, "."), "", "go " + leastGo},
	} {
		if goMod := string(c.got.goMod("m")); c.got.Dir != c.dir || !strings.Contains(goMod, c.want) {
			t.Errorf("%s: found %q, and wrote\n%s", name, c.got.Dir, goMod)
		}
	}
}

func TestOnlyACommittedVersionCanBeRequired(t *testing.T) {
	for version, want := range map[string]string{"v1.2.3": "v1.2.3", "v1.2.3+dirty": "", "(devel)": ""} {
		if got := committedVersion(&debug.BuildInfo{Main: debug.Module{Version: version}}); got != want {
			t.Errorf("%s gives %q, want %q", version, got, want)
		}
	}
}
