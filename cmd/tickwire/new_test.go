//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/starter"
)

// inScratchDir moves to an empty directory, and returns that of this module.
func inScratchDir(t *testing.T) (checkout string) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "")
	return checkout
}

func needGo(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the go tool is not on the PATH")
	}
}

// runNew keeps its arguments whole, spaces and all.
func runNew(t *testing.T, args ...string) *command {
	return runWords(t, append([]string{"new"}, args...)...)
}

func runWords(t *testing.T, args ...string) *command {
	c := &command{t: t, line: strings.Join(args, " "), done: make(chan struct{})}
	c.status = run(t.Context(), args, &c.stdout, &c.stderr)
	close(c.done)
	return c
}

func printedCommands(text string) (lines []string) {
	for _, match := range regexp.MustCompile(`(?m)^  (.+)$`).FindAllStringSubmatch(text, -1) {
		lines = append(lines, match[1])
	}
	return lines
}

// shell runs a line offline. Its interrupt reaches the whole job, as Ctrl-C does.
func shell(t *testing.T, line string) *command {
	c := &command{t: t, line: "new, then " + line, done: make(chan struct{})}
	ctx, cancel := context.WithCancel(t.Context())
	process := exec.CommandContext(ctx, "sh", "-c", "exec "+line)
	process.Env = append(os.Environ(), "GOPROXY=off", "GOFLAGS="+goFlags())
	process.Stdout, process.Stderr = &c.stdout, &c.stderr
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGINT) }
	process.WaitDelay, c.interrupt = patience, cancel
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(c.done)
		_ = process.Wait() // the status tells
		c.status = process.ProcessState.ExitCode()
	}()
	t.Cleanup(func() { <-c.done })
	return c
}

// succeeds has no deadline but the test's, since it may compile everything.
func succeeds(t *testing.T, line string) *command {
	t.Helper()
	c := shell(t, line)
	<-c.done
	return c.exits(0)
}

// download returns a body as it is sent.
func download(t *testing.T, addr, path string, encodings ...string) []byte {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+addr+path, nil)
	request.Close, request.Header["Accept-Encoding"] = true, append(encodings, "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v\n%s", path, response.Status, err, body)
	}
	return body
}

func TestNewGameRunsAsPrinted(t *testing.T) {
	needGo(t)
	if err := os.Symlink(inScratchDir(t), "the engine"); err != nil {
		t.Fatal(err)
	}
	const dir = "Ann's $games/Café 1"
	made := runNew(t, dir, "--tickwire", "the engine").exits(0)
	lines := printedCommands(made.stdout.String())
	if len(lines) != 2 {
		made.fail("want commands to host and test")
	}
	tested := succeeds(t, lines[1])
	tested.prints(&tested.stdout, `(?m)^ok\s+example.com/caf-1/rules\s`)

	types := filepath.Join(dir, "page", "game.d.ts")
	written, err := os.ReadFile(types)
	if err != nil || os.Remove(types) != nil || !strings.Contains(string(written), "export interface Runner") {
		made.fail("the game's types are %q: %v", written, err)
	}
	buildsAndShips(t, dir) // which compiles all that hosting needs too

	server := shell(t, lines[0]+" -addr 127.0.0.1:0")
	addr := server.prints(&server.stdout, `127\.0\.0\.1:\d+`)
	if kept, _ := os.ReadFile(types); !bytes.Equal(kept, written) {
		server.fail("the game's types are %q", kept)
	}
	if page, script := download(t, addr, "/"), download(t, addr, "/main.js"); !bytes.Contains(page, []byte("main.js")) {
		server.fail("the page is %s", page)
	} else if status := download(t, addr, "/main.js?tickwire-status"); !bytes.Contains(status, []byte(`"ready"`)) {
		server.fail("the script is %s", script)
	}
	const maxWasm = 1_500_000
	if wasm := download(t, addr, "/game.wasm", "gzip"); len(wasm) > maxWasm || !bytes.HasPrefix(wasm, []byte("\x1f\x8b")) {
		t.Errorf("the wasm is sent as %d bytes, and may be %d, gzipped", len(wasm), maxWasm)
	}

	guest, err := tickwire.Dial(t.Context(), starter.Game(), addr, tickwire.DialOptions{})
	if err != nil {
		server.fail("%v", err)
	}
	defer guest.Close()
	server.interrupt()
	for ; err == nil; err = guest.Poll() {
		time.Sleep(time.Millisecond)
	}
	if why, ok := errors.AsType[*tickwire.Disconnect](err); !ok || why.Reason != tickwire.ServerClosed {
		server.fail("the guest was told %v", err)
	}
	// Once interrupted, `go run` has a status of its own, but it prints any but 0 of the game's.
	if <-server.done; regexp.MustCompile(`(?m)^(web: |time=\S+ level=INFO ).*\n`).ReplaceAllString(server.stderr.String(), "") != "" {
		server.fail("it did not leave quietly")
	}
}

func TestNewTakesAnyName(t *testing.T) {
	needGo(t)
	checkout := inScratchDir(t)
	for _, dir := range []string{".", "test", "go", "tickwire", "fmt", "游戏", "-x", "~"} {
		t.Chdir(t.TempDir())
		lines := printedCommands(runNew(t, "--tickwire", checkout, "--", dir).exits(0).stdout.String())
		// Listing resolves every import, without the time that linking takes.
		succeeds(t, strings.TrimSuffix(lines[1], "test ./...")+"list -deps -test ./...")
	}
}

func TestNewInACheckoutUsesIt(t *testing.T) {
	dir := t.TempDir()
	made := runNew(t, dir).exits(0)
	made.prints(&made.stdout, "uses the copy of tickwire in "+regexp.QuoteMeta(inScratchDir(t)))
}

func TestNewInAWorkspace(t *testing.T) {
	needGo(t)
	checkout := inScratchDir(t)
	succeeds(t, "go work init")
	succeeds(t, printedCommands(runNew(t, "coins", "--tickwire", checkout).exits(0).stdout.String())[0])
	succeeds(t, "go -C coins list -deps .")
}

func TestNewWithNoCopyStartsByFetching(t *testing.T) {
	for hint, engine := range map[string]starter.Engine{"--tickwire PATH": {}, "v1.2.3": {Version: "v1.2.3"}} {
		var out strings.Builder
		printNextSteps(&out, "coins", engine)
		if text := out.String(); !strings.Contains(text, hint) || printedCommands(text)[0] != "go -C coins mod tidy" {
			t.Errorf("want %q, and a first step that fetches:\n%s", hint, text)
		}
	}
}

func TestNewRefuses(t *testing.T) {
	inScratchDir(t)
	const mine = "module other\n"
	if err := os.WriteFile("go.mod", []byte(mine), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{nil, 2, "name one directory"},
		{[]string{""}, 2, "name one directory"},
		{[]string{"a", "b"}, 2, "name one directory"},
		{[]string{"a", "--tickwire="}, 2, "--tickwire is empty"},
		{[]string{"a", "--tickwire", "nowhere"}, 1, `"nowhere" is not a copy of tickwire`},
		{[]string{"a", "--tickwire", "."}, 1, `names the module "other"`},
		{[]string{"."}, 1, "is not empty"},
		{[]string{"go.mod"}, 1, "not a directory"},
		{[]string{"a/" + strings.Repeat("b", 300)}, 1, "too long"},
	} {
		refused := runNew(t, c.args...).exits(c.status)
		refused.prints(&refused.stderr, c.want)
		left, _ := filepath.Glob("*")
		if text, _ := os.ReadFile("go.mod"); len(left) != 1 || string(text) != mine {
			refused.fail("it left %q, and %q in go.mod", left, text)
		}
	}
}

// goFlags keeps those that the tests were built with, or nothing would be found in Go's cache.
func goFlags() string { return os.Getenv("GOFLAGS") + " -mod=readonly -buildvcs=false" }
