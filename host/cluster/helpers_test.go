package cluster

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"maps"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tickwire/tickwire/internal/mesh"
)

var quiet = slog.New(slog.DiscardHandler)

func must(t testing.TB, err error) {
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

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func embed(t testing.TB, options EmbedOptions) *Embedded {
	t.Helper()
	if options.Logger == nil {
		options.Logger = quiet
	}
	e, err := Embed(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

func listening(t testing.TB) *Embedded { return embed(t, EmbedOptions{Addr: "127.0.0.1:0"}) }

// natsServer runs one that is set up in ways that Embed does not offer.
func natsServer(t *testing.T, options *server.Options) *server.Server {
	t.Helper()
	options.Host, options.Port, options.NoSigs, options.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, t.TempDir()
	options.AuthTimeout, options.TLSTimeout = 30, 30
	s, err := server.NewServer(options)
	must(t, err)
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if s.Start(); !s.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	return s
}

func connected(t testing.TB, options Options) *node {
	t.Helper()
	if options.Logger == nil {
		options.Logger = quiet
	}
	c, err := Connect(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return mesh.Of(c).(*node)
}

// member records what its node hears, and answers with the request.
type member struct {
	*node
	mu       sync.Mutex
	entries  map[string]string
	changes  int
	messages []string
}

func joined(t *testing.T, options Options) *member {
	t.Helper()
	m := &member{node: connected(t, options), entries: map[string]string{}}
	must(t, m.Join(t.Context(), m))
	return m
}

func (m *member) Entry(_, key string, value []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.changes++; value == nil {
		delete(m.entries, key)
	} else {
		m.entries[key] = string(value)
	}
}

func (m *member) Answer(ctx context.Context, request []byte) []byte {
	switch string(request) {
	case "wait":
		<-ctx.Done()
	case "too much":
		return make([]byte, mesh.MaxMessage+1)
	}
	return request
}

func (m *member) Hear(message []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.messages = append(m.messages, string(message))
}

func (m *member) has(want map[string]string) func() bool {
	return m.check(func() bool { return maps.Equal(m.entries, want) })
}

func (m *member) check(holds func() bool) func() bool {
	return func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return holds()
	}
}

func (n *node) finds(other string, want bool) func() bool {
	return func() bool {
		alive, err := n.Alive(context.Background(), other)
		return err == nil && alive == want
	}
}

// relay is a network between nodes and NATS that a test can break. Its address outlasts a server's.
type relay struct {
	url    string
	frozen sync.RWMutex
	mu     sync.Mutex
	to     string
	conns  []net.Conn
}

func relayTo(t *testing.T, url string) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	r := &relay{url: "nats://" + listener.Addr().String()}
	r.point(url)
	t.Cleanup(func() { _ = listener.Close(); r.point("") })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			r.carry(near)
		}
	}()
	return r
}

// point breaks all connections, and sends new ones to a server, or with "" nowhere.
func (r *relay) point(url string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.to, r.conns = strings.TrimPrefix(url, "nats://"), nil
}

func (r *relay) carry(near net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	far, err := net.Dial("tcp", r.to)
	if err != nil {
		_ = near.Close()
		return
	}
	r.conns = append(r.conns, near, far)
	for from, to := range map[net.Conn]net.Conn{near: far, far: near} {
		go func() {
			_, _ = io.Copy(gate{&r.frozen, to}, from)
			_ = to.Close()
		}()
	}
}

type gate struct {
	shut *sync.RWMutex
	to   io.Writer
}

func (g gate) Write(p []byte) (int, error) {
	g.shut.RLock()
	defer g.shut.RUnlock()
	return g.to.Write(p)
}

// journal is a log that a test can read.
type journal struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

func (j *journal) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(j, &slog.HandlerOptions{Level: slog.LevelDebug}))
}
