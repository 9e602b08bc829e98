package main

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	// The bench command starts its own executable as the server.
	if os.Args[len(os.Args)-1] == benchServer {
		main()
	}
	goleak.VerifyTestMain(m)
}

// patience is for a loaded machine. No test waits it out unless it fails.
const patience = time.Minute

// output can be read while a command writes it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// command is a command line that is running.
type command struct {
	t              *testing.T
	line           string
	stdout, stderr output
	interrupt      func()
	done           chan struct{}
	status         int
}

func start(t *testing.T, line string) *command {
	ctx, cancel := context.WithCancel(t.Context())
	c := &command{t: t, line: line, interrupt: cancel, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		c.status = run(ctx, append([]string{}, strings.Fields(line)...), &c.stdout, &c.stderr)
	}()
	t.Cleanup(func() { <-c.done })
	return c
}

func (c *command) fail(problem string, args ...any) {
	c.t.Helper()
	c.t.Fatalf("tickwire "+c.line+": "+problem+"\nstdout: %s\nstderr: %s", append(args, &c.stdout, &c.stderr)...)
}

func (c *command) exits(status int) *command {
	c.t.Helper()
	select {
	case <-c.done:
	case <-time.After(patience):
		c.fail("it did not end")
	}
	if c.status != status {
		c.fail("the status is %d, want %d", c.status, status)
	}
	return c
}

// prints waits for a pattern, and returns what matched.
func (c *command) prints(o *output, pattern string) string {
	c.t.Helper()
	for ended, deadline := false, time.Now().Add(patience); ; {
		if match := regexp.MustCompile(pattern).FindString(o.String()); match != "" {
			return match
		} else if ended || time.Now().After(deadline) {
			c.fail("it did not print %q", pattern)
		}
		select {
		case <-c.done:
			ended = true
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// report requires that standard output is one JSON object of numbers, with the keys.
func (c *command) report(keys ...string) (figures map[string]float64) {
	c.t.Helper()
	if err := json.Unmarshal([]byte(c.stdout.String()), &figures); err != nil {
		c.fail("standard output is not just JSON: %v", err)
	}
	for _, key := range keys {
		if _, ok := figures[key]; !ok {
			c.fail("the key %s is missing", key)
		}
	}
	return figures
}

var botsKeys = []string{"joined", "refused", "dropped", "resumed", "updates", "bytes_in", "bytes_out"}

func startServer(t *testing.T) (server *command, addr string) {
	server = start(t, "serve --log-level debug plaza --addr 127.0.0.1:0")
	return server, server.prints(&server.stdout, `127\.0\.0\.1:\d+`)
}

func holdPort(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func TestHelpAndVersion(t *testing.T) {
	for line, want := range map[string]string{"": "demo", "bench --help": "plaza10", "--version": "tickwire version"} {
		c := start(t, line).exits(0)
		c.prints(&c.stdout, want)
	}
}

func TestWrongUsage(t *testing.T) {
	at := " --addr " + holdPort(t).Addr().String()
	for line, want := range map[string]string{
		"dmeo":                              "(?s)unknown command.*demo",
		"serve" + at:                        "name one game: dungeon, plaza, rtype, squiggle, strike",
		"serve chess" + at:                  `no game "chess"; choose from dungeon, plaza, rtype, squiggle, strike`,
		"serve plaza --addr 7777":           "--addr .* host and a port",
		"serve plaza --loss 2" + at:         "--loss is 2; it must be from 0 to 1",
		"serve plaza --max-room 2" + at:     "did you mean --max-rooms",
		"serve plaza --cert x" + at:         "--cert needs --key",
		"bots plaza --room a --code b" + at: "one of --room, --code",
		"build a b":                         "at most 1 arg",
		"build --server example.com":        "--server is example.com; it must be a URL",
		"demo --bots 0" + at:                "--bots is 0",
		"demo --rtt -1s" + at:               "--rtt is -1s",
		"demo --fast" + at:                  "unknown flag: --fast",
		"bots plaza --addr 127.0.0.1:0":     "--addr .* host and a port",
		"bots plaza --json --for 10" + at:   "--for is 10; .* with a unit",
		"bots plaza --transport x" + at:     "--transport is x; it must be udp",
		"bench":                             "name one workload: plaza, ",
		"bench plaza --rtt 9ms..1ms":        "rising range",
		"bench plaza --loss NaN":            "--loss is NaN",
		"sim --json --runs 0":               "--runs is 0",
	} {
		c := start(t, line).exits(2)
		c.prints(&c.stderr, want)
		if c.prints(&c.stderr, "--help"); c.stdout.String() != "" {
			c.fail("it wrote to standard output")
		}
	}
}

func TestTakenPort(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"serve plaza", "demo"} {
		c := start(t, line+" --addr "+holdPort(t).Addr().String()).exits(1)
		c.prints(&c.stderr, "choose another with --addr")
	}
}

func TestBotsPlayOnAServer(t *testing.T) {
	t.Parallel()
	server, addr := startServer(t)
	bots := start(t, "bots plaza --count 5 --for 300ms --json --addr "+addr).exits(0)
	if r := bots.report(botsKeys...); r["joined"] != 5 || r["refused"]+r["dropped"] != 0 || r["updates"]*r["bytes_in"]*r["bytes_out"] == 0 {
		bots.fail("want five bots that played")
	}
	server.prints(&server.stderr, `(?s)(why=left.*){5}`)

	bots = start(t, "bots plaza --count 2 --for 0 --addr "+addr)
	bots.prints(&bots.stderr, "playing")
	bots.interrupt()
	bots.exits(0).prints(&bots.stdout, "2 joined, 0 refused, 0 dropped")
}

func TestBotsFailWhenTheServerGoes(t *testing.T) {
	t.Parallel()
	server, addr := startServer(t)
	line := "bots plaza --count 3 --for 0 --json --addr " + addr
	bots := start(t, line)
	bots.prints(&bots.stderr, "playing")
	server.interrupt()
	server.exits(0).prints(&server.stderr, `(?s)(why="server closed.*){3}`)
	if bots.exits(1).prints(&bots.stderr, "server closed"); bots.report(botsKeys...)["dropped"] != 3 {
		bots.fail("want three dropped")
	}

	bots = start(t, line).exits(1)
	if bots.prints(&bots.stderr, "3 could not join.*refused"); bots.report(botsKeys...)["refused"] != 3 {
		bots.fail("want three refused")
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	start(t, "demo --addr 127.0.0.1:0 --bots 1 --for 50ms").exits(0)
	scenes := t.TempDir()
	if err := os.WriteFile(filepath.Join(scenes, "squiggle.yaml"), []byte("version: 1\nentities:\n  - kind: ball\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	demo := start(t, "demo --addr 127.0.0.1:0 --bots 3 --scenes "+scenes)
	demo.prints(&demo.stdout, `(?s)Started from \S+squiggle.yaml.*Inspector: http\S+#token=\w+`)
	demo.prints(&demo.stdout, `9 players, .* [1-9]\d* updates/s`)
	if demo.interrupt(); strings.Contains(demo.exits(0).stdout.String(), "\x1b") {
		demo.fail("it wrote escape codes to what is not a terminal")
	}
}

func TestSim(t *testing.T) {
	t.Parallel()
	sim := start(t, "sim --runs 2 --seed 5 --json").exits(0)
	if r := sim.report("runs", "failures", "packets"); r["runs"] != 2 || r["failures"] != 0 || r["packets"] == 0 {
		sim.fail("want two clean runs")
	}
}

func TestInterruptedMeasurementFails(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"sim --runs 1000000", "bench plaza --json"} {
		c := start(t, line)
		c.prints(&c.stderr, "simulating|joining")
		c.interrupt()
		c.exits(1).prints(&c.stderr, "tickwire: interrupted")
	}
}
