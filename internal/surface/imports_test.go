package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/tickwire/tickwire"

// layers has the top folders, as docs/architecture.md orders them. Each may import itself and those
// of later layers. The top internal folder has no layer: what it imports counts for whoever imports it.
var layers = [][]string{
	{"cmd", "bench"},
	{"app", "games"},
	{"compat", "inspect"},
	{"host", "netsim", "scene", "replay", "web", "bridge", "webtransport", "collide", "machine", "lobby"},
	{"."},
	{"geom", "sdk"},
}

// asUsers are the top folders that a user could have written, and may copy.
var asUsers = []string{"games", "machine", "lobby"}

func top(folder string) string {
	first, _, _ := strings.Cut(folder, "/")
	return first
}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, top(folder)) })
}

// readImports returns those within the module, by folder, for every platform but not for tests.
func readImports(t *testing.T) map[string][]string {
	files, imports := os.DirFS("../.."), map[string][]string{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base == "node_modules" || base == "testdata" || base[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		list := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			if rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePath); ours {
				list = append(list, path.Clean("."+rest))
			}
		}
		imports[path.Dir(name)] = slices.Compact(slices.Sorted(slices.Values(list)))
		return nil
	})
	if err != nil || len(imports["games/plaza"]) == 0 {
		t.Fatalf("the module was not read: %v", err)
	}
	return imports
}

func TestImportsPointOneWay(t *testing.T) {
	imports := readImports(t)
	for from := range imports {
		if top(from) == "internal" {
			continue
		}
		if layerOf(from) < 0 {
			t.Errorf("%s is in no layer: add it here and to docs/architecture.md", from)
			continue
		}
		seen := map[string]bool{}
		var follow func(chain ...string)
		follow = func(chain ...string) {
			for _, to := range imports[chain[len(chain)-1]] {
				switch next := append(slices.Clip(chain), to); {
				case seen[to]:
				case top(to) == "internal":
					seen[to] = true
					follow(next...)
				case top(to) != top(from) && layerOf(to) <= layerOf(from):
					t.Errorf("an import points the wrong way: %s", strings.Join(next, " → "))
				}
			}
		}
		follow(from)
	}
}

func TestSamplesImportOnlyWhatAUserCan(t *testing.T) {
	for from, list := range readImports(t) {
		for _, to := range list {
			if slices.Contains(asUsers, top(from)) && top(to) != top(from) && slices.Contains(strings.Split(to, "/"), "internal") {
				t.Errorf("%s imports %s, which a user's game cannot", from, to)
			}
		}
	}
}
