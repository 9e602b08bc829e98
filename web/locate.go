package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// workspace is a directory in which the go command runs for wasm.
type workspace struct {
	dir string
	env []string
}

func (w workspace) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.WaitDelay = w.dir, 2*time.Second
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"}, w.env)
	cmd.Cancel = func() error {
		// An interrupt lets it clear up, but Windows has none.
		if cmd.Process.Signal(os.Interrupt) != nil {
			return cmd.Process.Kill()
		}
		return nil
	}
	return cmd
}

func (w workspace) output(ctx context.Context, args ...string) ([]byte, error) {
	out, err := w.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return out, err
}

// mainPackage is one whose source has been found.
type mainPackage struct {
	workspace
	pattern string
	// dirs are those of its packages that can be edited, and files are their other inputs.
	dirs, files []string
	packages    int
	wasmExec    []byte
}

// buildInfo is replaced in tests.
var buildInfo = debug.ReadBuildInfo

// locate looks for a package from the source that this program was built of, or else from the working directory.
func locate(ctx context.Context, pattern, callerDir string) (*mainPackage, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("there is no Go toolchain: %w\nInstall Go, or serve what web.Site.Write has built on another machine", err)
	}
	var places []workspace
	var tried []string
	// A build from a checkout may have a version too, but only a download has a checksum.
	info, _ := buildInfo()
	installed := info != nil && info.Main.Sum != ""
	if installed {
		if dir, err := fetch(ctx, info.Main); err != nil {
			tried = append(tried, fmt.Sprintf("in %s@%s: %v", info.Main.Path, info.Main.Version, err))
		} else {
			places = append(places, workspace{dir, []string{"GOWORK=off"}})
		}
	}
	if info, err := os.Stat(callerDir); err == nil && info.IsDir() && filepath.IsAbs(callerDir) {
		caller := workspace{dir: callerDir}
		if len(places) > 0 {
			caller.env = places[0].env
		}
		if build.IsLocalImport(pattern) {
			places = nil
		}
		places = append(places, caller)
	}
	if here, err := os.Getwd(); err == nil && !slices.ContainsFunc(places, func(w workspace) bool { return w.dir == here }) {
		places = append(places, workspace{dir: here})
	}
	for _, place := range places {
		main, err := place.list(ctx, pattern)
		if err == nil {
			return main, main.readWasmExec(ctx)
		}
		tried = append(tried, fmt.Sprintf("in %s: %v", place.dir, err))
	}
	return nil, fmt.Errorf("cannot find the source of the main package %s\n  %s\nRun the server in its module, or serve what web.Site.Write has built there",
		pattern, strings.Join(tried, "\n  "))
}

// fetch returns the directory of a module's version in the module cache.
func fetch(ctx context.Context, module debug.Module) (dir string, err error) {
	outside := workspace{os.TempDir(), []string{"GOWORK=off"}}
	out, err := outside.output(ctx, "mod", "download", "-json", module.Path+"@"+module.Version)
	var result struct{ Dir, Sum, Error string }
	switch _ = json.Unmarshal(out, &result); {
	case result.Error != "":
		return "", errors.New(result.Error)
	case err == nil && result.Sum != module.Sum:
		return "", errors.New("its checksum is not the one that this program was built from")
	}
	return result.Dir, err
}

// listedPackage is what is needed of the output of go list.
type listedPackage struct {
	Name, Dir  string
	DepOnly    bool
	EmbedFiles []string
	Error      *struct{ Err string }
	Module     *struct {
		Main    bool
		GoMod   string
		Replace *struct{ Version string }
	}
}

// list succeeds for a package with mistakes in it, which the compiler will describe.
func (w workspace) list(ctx context.Context, pattern string) (*mainPackage, error) {
	out, err := w.output(ctx, "list", "-e", "-deps", "-buildvcs=false", "-json=Name,Dir,DepOnly,EmbedFiles,Error,Module", pattern)
	if err != nil {
		return nil, err
	}
	main := &mainPackage{workspace: w, pattern: pattern}
	var named []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); main.packages++ {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if !p.DepOnly {
			named = append(named, p)
		}
		if m := p.Module; m != nil && (m.Main || m.Replace != nil && m.Replace.Version == "") {
			main.dirs, main.files = append(main.dirs, p.Dir), append(main.files, m.GoMod)
			for _, name := range p.EmbedFiles {
				main.files = append(main.files, filepath.Join(p.Dir, name))
			}
		}
	}
	switch {
	case len(named) != 1:
		return nil, fmt.Errorf("it names %d packages", len(named))
	case named[0].Name == "" && named[0].Error != nil && (named[0].Dir == "" || named[0].Module == nil):
		return nil, errors.New(named[0].Error.Err)
	case named[0].Name != "main" && named[0].Error == nil:
		return nil, fmt.Errorf("it is package %s, not main", named[0].Name)
	}
	return main, nil
}

// readWasmExec takes the script from the toolchain that the package's module selects.
func (m *mainPackage) readWasmExec(ctx context.Context) error {
	root, err := m.output(ctx, "env", "GOROOT")
	if err == nil {
		m.wasmExec, err = os.ReadFile(filepath.Join(string(bytes.TrimSpace(root)), "lib", "wasm", "wasm_exec.js"))
	}
	if err != nil {
		return fmt.Errorf("the Go toolchain is not complete: %w", err)
	}
	return nil
}
