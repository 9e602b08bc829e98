package agones

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// standIn answers as the documentation says that a sidecar does.
type standIn struct {
	options Options

	mu      sync.Mutex
	state   string
	ports   string
	failing int // calls
	ignored int // changes of state that are acknowledged and lost
	pings   int
}

func newStandIn(t *testing.T) *standIn {
	s := &standIn{state: "Scheduled", ports: `{"name":"game-tcp","port":7654},{"name":"game-udp","port":7654}`}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.options = Options{URL: server.URL, Logger: slog.New(slog.DiscardHandler)}
	return s
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	call := r.Method + " " + r.URL.Path
	next := map[string]string{"POST /ready": "Ready", "POST /allocate": "Allocated", "POST /shutdown": "Shutdown"}[call]
	switch {
	case s.failing > 0:
		s.failing--
		http.Error(w, "starting", http.StatusServiceUnavailable)
	case call == "GET /gameserver":
		fmt.Fprintf(w, `{"object_meta":{"name":"a","generation":"1"},"status":{"state":%q,"address":"2001:db8::1","ports":[%s]}}`, s.state, s.ports)
	case string(body) != "{}" || r.Header.Get("Content-Type") != "application/json":
		http.Error(w, "no JSON", http.StatusBadRequest)
	case call == "POST /health":
		s.pings++
	case next == "":
		http.NotFound(w, r)
	case s.ignored > 0:
		s.ignored--
	default:
		s.state = next
	}
}

func (s *standIn) with(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *standIn) await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline, done := time.Now().Add(time.Minute), false; ; time.Sleep(time.Millisecond) {
		if s.with(func() { done = holds() }); done {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (s *standIn) awaitState(t *testing.T, state string) {
	t.Helper()
	s.await(t, state, func() bool { return s.state == state })
}

func (s *standIn) connect(t *testing.T) *Sidecar {
	t.Helper()
	sidecar, err := Connect(t.Context(), s.options)
	must(t, err)
	sidecar.beat = 2 * time.Millisecond
	return sidecar
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestAServersLife(t *testing.T) {
	agones := newStandIn(t)
	agones.with(func() { agones.failing, agones.ignored = 1, 2 })
	sidecar := agones.connect(t)
	game := tickwire.NewGame("empty", tickwire.Config{})
	server, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0", Logger: agones.options.Logger})
	must(t, err)
	defer func() { must(t, server.Close()) }()
	ended := make(chan error, 1)
	go func() { ended <- sidecar.Run(t.Context(), server) }()
	agones.awaitState(t, "Ready")

	for range 2 {
		client, err := server.Join(t.Context(), "ada")
		must(t, err)
		agones.awaitState(t, "Allocated")
		client.Close()
		agones.awaitState(t, "Ready")
	}

	var pings int
	agones.with(func() { agones.state, pings = "Allocated", agones.pings })
	agones.await(t, "pings", func() bool { return agones.pings > pings+2*lingerBeats })
	agones.awaitState(t, "Allocated") // an allocator's choice stands

	agones.with(func() { agones.failing = shutdownAttempts - 1 })
	must(t, errors.Join(server.Drain(t.Context()), <-ended))
	agones.awaitState(t, "Shutdown")
}

func TestAHungServerGetsNoPings(t *testing.T) {
	agones := newStandIn(t)
	sidecar, done, hung, ended := agones.connect(t), make(chan struct{}), make(chan struct{}), make(chan error)
	var counts atomic.Int32
	go func() {
		ended <- sidecar.run(t.Context(), done, func() int {
			if counts.Add(1) == 3 {
				close(hung)
				<-t.Context().Done()
			}
			return 0
		})
	}()
	<-hung
	time.Sleep(20 * sidecar.beat)
	agones.with(func() {
		if agones.failing = shutdownAttempts; agones.pings != 2 {
			t.Errorf("%d pings for 2 answers", agones.pings)
		}
	})
	close(done)
	says(t, <-ended, "POST /shutdown: status 503")
}

func TestAddress(t *testing.T) {
	agones := newStandIn(t)
	t.Setenv("AGONES_SDK_HTTP_PORT", agones.options.URL[strings.LastIndex(agones.options.URL, ":")+1:])
	if s, err := newSidecar(Options{}); err != nil || s.url != strings.Replace(agones.options.URL, "127.0.0.1", "localhost", 1) {
		t.Errorf("by default: %v, %v", s, err)
	}
	if s := agones.connect(t); s.PublicAddr() != "[2001:db8::1]:7654" || s.WebTransport() {
		t.Errorf("with one port: %s, %v", s.PublicAddr(), s.WebTransport())
	}
	agones.with(func() { agones.ports += `,{"name":"webtransport","port":7655}` })
	if !agones.connect(t).WebTransport() {
		t.Error("the next port went unnoticed")
	}
}

func TestConnectFails(t *testing.T) {
	agones := newStandIn(t)
	agones.with(func() { agones.ports = "" })
	_, err := Connect(t.Context(), agones.options)
	says(t, err, "has no port")
	_, err = Connect(t.Context(), Options{URL: "9358"})
	says(t, err, "must look like")

	agones.with(func() { agones.failing = 1 << 20 })
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err = Connect(ctx, agones.options)
	says(t, err, "wait for the Agones sidecar at "+agones.options.URL)
}
