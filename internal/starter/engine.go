package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/released"
)

// Module is the engine's module path.
const Module = "github.com/tickwire/tickwire"

// leastGo is for a game whose engine is still to be fetched. The go command raises it as needed.
const leastGo = "1.26.0"

// Engine is where a game gets tickwire from. The zero value leaves it to `go mod tidy`.
type Engine struct {
	// Dir is a local copy, or else Version is one that a proxy has.
	Dir, Version string

	goVersion string
	requires  []requirement
	sums      []byte
}

type requirement struct{ module, version string }

// Local returns the copy in a directory. The game takes over its requirements
// and their checksums, so it builds wherever that does, with no network.
func Local(dir string) (Engine, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return Engine{}, err
	}
	goMod, err := os.ReadFile(filepath.Join(abs, "go.mod"))
	if err != nil {
		return Engine{}, fmt.Errorf("%q is not a copy of tickwire: %w", dir, err)
	}
	engine := Engine{Dir: abs, goVersion: leastGo}
	if module := engine.read(string(goMod)); module != Module {
		return Engine{}, fmt.Errorf("%q is not a copy of tickwire: its go.mod names the module %q, not %s", dir, module, Module)
	}
	if engine.sums, err = os.ReadFile(filepath.Join(abs, "go.sum")); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%q has no go.sum; run `go mod tidy` there", dir)
	}
	return engine, err
}

var comment = regexp.MustCompile(`//.*`)

// read takes what it needs from a go.mod, and returns the module's path.
func (e *Engine) read(goMod string) (module string) {
	var block []string
	for line := range strings.Lines(comment.ReplaceAllString(goMod, "")) {
		words := strings.Fields(strings.NewReplacer(`"`, "", "(", " ( ").Replace(line))
		switch {
		case len(words) == 2 && words[1] == "(":
			block = []string{words[0]}
			continue
		case len(words) == 1 && words[0] == ")":
			block = nil
		}
		switch words = slices.Concat(block, words); {
		case len(words) == 2 && words[0] == "module":
			module = words[1]
		case len(words) == 2 && words[0] == "go":
			e.goVersion = words[1]
		case len(words) == 3 && words[0] == "require":
			e.requires = append(e.requires, requirement{words[1], words[2]})
		}
	}
	return module
}

// Find returns the best engine for someone who has named none: the version
// that this program was fetched as, the checkout that they are in, the one
// that it was built from, or the version that it was released as.
func Find() Engine {
	info, _ := debug.ReadBuildInfo()
	_, thisFile, _, _ := runtime.Caller(0)
	here, _ := os.Getwd()
	if engine := find(info, here, filepath.Dir(thisFile)); engine.Dir != "" || !released.Is() {
		return engine
	}
	return Engine{Version: committedVersion(info)}
}

// committedVersion returns "" for a build whose source is not that of any commit.
func committedVersion(info *debug.BuildInfo) string {
	if info == nil || !strings.HasPrefix(info.Main.Version, "v") || strings.HasSuffix(info.Main.Version, "+dirty") {
		return ""
	}
	return info.Main.Version
}

func find(info *debug.BuildInfo, dirs ...string) Engine {
	// A build from a checkout may have a version too, but only a download has a checksum.
	if info != nil && info.Main.Path == Module && info.Main.Sum != "" {
		return Engine{Version: info.Main.Version}
	}
	for _, dir := range dirs {
		for _, dir := range lineage(dir) {
			if engine, err := Local(dir); err == nil {
				return engine
			}
		}
	}
	return Engine{}
}

// lineage returns a directory and all those above it, or none for a relative path.
func lineage(dir string) (dirs []string) {
	for last := ""; filepath.IsAbs(dir) && dir != last; last, dir = dir, filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// InWorkspace reports whether the go command would look for a directory's module in a go.work.
func InWorkspace(dir string) bool {
	if setting := os.Getenv("GOWORK"); setting != "" && setting != "auto" {
		return setting != "off"
	}
	abs, _ := filepath.Abs(dir)
	for _, dir := range lineage(abs) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return true
		}
	}
	return false
}

func (e Engine) goMod(module string) []byte {
	if e.Dir == "" {
		text := fmt.Appendf(nil, "module %s\n\ngo %s\n", module, leastGo)
		if e.Version != "" {
			text = fmt.Appendf(text, "\nrequire %s %s\n", Module, e.Version)
		}
		return text
	}
	var indirect []byte
	for _, r := range e.requires {
		indirect = fmt.Appendf(indirect, "\t%s %s // indirect\n", r.module, r.version)
	}
	return fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire %s v0.0.0\n\nrequire (\n%s)\n\nreplace %[3]s => %[5]q\n",
		module, e.goVersion, Module, indirect, filepath.ToSlash(e.Dir))
}
