package app

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is for a loaded machine. No test waits it out unless it fails.
const patience = time.Minute

// output can be read while a program writes it.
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

// running is a program, with both of its outputs in one.
type running struct {
	t *testing.T
	output
	interrupt func()
	done      chan struct{}
	status    int
}

func start(t *testing.T, game Game, args ...string) *running {
	ctx, cancel := context.WithCancel(t.Context())
	r := &running{t: t, interrupt: cancel, done: make(chan struct{})}
	go func() {
		defer close(r.done)
		r.status = Run(ctx, game, append([]string{"game"}, args...), r, r)
	}()
	t.Cleanup(func() { <-r.done })
	return r
}

func serve(t *testing.T, game Game, args ...string) (r *running, server *host.Server) {
	t.Helper()
	game.OnReady = func(s *host.Server) error { server = s; return nil }
	r = start(t, game, append(args, "-addr", "127.0.0.1:0")...)
	r.prints("Ctrl-C stops it")
	return r, server
}

func (r *running) await(what string, reached func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patience); !reached(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited in vain for %s:\n%s", what, r)
		}
	}
}

func (r *running) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (r *running) exits(status int) *running {
	r.t.Helper()
	if r.await("the end", r.ended); r.status != status {
		r.t.Fatalf("the status is %d, want %d:\n%s", r.status, status, r)
	}
	return r
}

// prints waits for a pattern, and returns its last group.
func (r *running) prints(pattern string) string {
	r.t.Helper()
	wanted := regexp.MustCompile(pattern)
	r.await(pattern, func() bool { return r.ended() || wanted.MatchString(r.String()) })
	match := wanted.FindStringSubmatch(r.String())
	if match == nil {
		r.t.Fatalf("it did not print %q:\n%s", pattern, r)
	}
	return match[len(match)-1]
}

func get(t *testing.T, url, token string) (status int, body string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	request.Close, request.Header["Authorization"] = true, []string{"Bearer " + token}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(text)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyGame() *tickwire.Game { return tickwire.NewGame("test", tickwire.Config{}) }
