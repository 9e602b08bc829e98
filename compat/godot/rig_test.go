package godot

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// journal collects lines from any goroutine.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) Write(line []byte) (int, error) {
	j.add("%s", bytes.TrimSpace(line))
	return len(line), nil
}

func (j *journal) add(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, fmt.Sprintf(format, args...))
}

func (j *journal) take() (lines []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	lines, j.lines = j.lines, nil
	return lines
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Join(j.lines, "\n")
}

func (j *journal) logger() *slog.Logger { return slog.New(slog.NewTextHandler(j, nil)) }

// await waits in real time for lines that contain each text.
func (j *journal) await(t *testing.T, texts ...string) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for _, text := range texts {
		for !strings.Contains(j.String(), text) {
			if time.Now().After(deadline) {
				t.Fatalf("%q never came; there is:\n%s", text, j)
			}
			time.Sleep(2 * time.Millisecond)
		}
	}
}

// rig is a server in virtual time, whose peers are written by hand.
type rig struct {
	*Server
	t            *testing.T
	logged, seen journal
}

func withRig(t *testing.T, o Options, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		o.Logger = r.logged.logger()
		r.Server = NewServer(o)
		defer func() { must(t, r.Close()) }()
		r.OnBytes(func(from PeerID, data []byte) { r.seen.add("bytes %d %x", from, data) })
		r.OnLeave(func(id PeerID, reason error) { r.seen.add("leave %d %v", id, reason) })
		test(r)
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) saw(want ...string) {
	r.t.Helper()
	synctest.Wait()
	if got := r.seen.take(); !slices.Equal(got, want) {
		r.t.Fatalf("handlers saw %q, not %q; the log has:\n%s", got, want, &r.logged)
	}
}

// warned also lets the log's limit on repeats lapse.
func (r *rig) warned(text string) {
	r.t.Helper()
	synctest.Wait()
	if got := strings.Join(r.logged.take(), "\n"); !strings.Contains(got, text) {
		r.t.Fatalf("the log lacks %q:\n%s", text, got)
	}
	time.Sleep(10 * time.Second)
}

// puppet is a link that notes what it is sent.
type puppet struct {
	r    *rig
	peer *peer
	sent journal
	// room, if not zero, is the bytes that it takes before it is full.
	room, held int
}

func (p *puppet) send(l lane, message []byte) error {
	if p.room > 0 {
		if p.held+len(message) > p.room {
			return errQueueFull
		}
		p.held += len(message)
	}
	p.sent.add("%s", spell(l, message))
	return nil
}

func (p *puppet) queued() int            { return p.held }
func (*puppet) roundTrip() time.Duration { return 0 }
func (p *puppet) close(error)            { p.sent.add("closed") }

func spell(l lane, message []byte) string {
	if l == (lane{}) {
		return hex.EncodeToString(message)
	}
	return fmt.Sprintf("%c%d:%x", "ruo"[l.mode], l.channel, message)
}

// parse reads hex, with 'text' for a string and its final zero, after an optional mode and ENet channel like "u1:".
func parse(t testing.TB, text string) (l lane, message []byte) {
	t.Helper()
	if len(text) > 2 && text[2] == ':' {
		l, text = lane{Mode(strings.IndexByte("ruo", text[0])), text[1] - '0'}, text[3:]
	}
	for i, part := range strings.Split(text, "'") {
		if i%2 == 1 {
			message = append(append(message, part...), 0)
			continue
		}
		data, err := hex.DecodeString(strings.ReplaceAll(part, " ", ""))
		must(t, err)
		message = append(message, data...)
	}
	return l, message
}

func (r *rig) try(id PeerID, addr string) (p *puppet, err error) {
	p = &puppet{r: r}
	p.peer, err = r.connect(p, netip.MustParseAddrPort(addr), false, id)
	return p, err
}

func (r *rig) join(id PeerID) *puppet {
	r.t.Helper()
	p, err := r.try(id, "127.0.0.1:1")
	must(r.t, err)
	return p
}

// trio joins peers 2, 3 and 4, and forgets the introductions.
func (r *rig) trio() (a, b, c *puppet) {
	a, b, c = r.join(2), r.join(3), r.join(4)
	for _, p := range []*puppet{a, b, c} {
		p.sent.take()
	}
	return a, b, c
}

func (p *puppet) says(messages ...string) {
	p.r.t.Helper()
	for _, text := range messages {
		l, message := parse(p.r.t, text)
		p.r.receive(p.peer, l, message)
		clear(message) // a transport reuses its buffer
	}
}

func (p *puppet) got(want ...string) {
	p.r.t.Helper()
	synctest.Wait()
	for i, text := range want {
		if text != "closed" {
			want[i] = spell(parse(p.r.t, text))
		}
	}
	if got := p.sent.take(); !slices.Equal(got, want) {
		p.r.t.Fatalf("peer %d got\n%q, not\n%q; the log has:\n%s", p.peer.id, got, want, &p.r.logged)
	}
}

// listen starts a server on real sockets, whose handlers and log write to one journal.
func listen(t *testing.T, o Options, declare func(*Server, *journal)) (*Server, *journal) {
	t.Helper()
	j := new(journal)
	o.Logger, o.Limits.JoinTimeout, o.Limits.AckTimeout = j.logger(), time.Hour, time.Minute
	s := NewServer(o)
	t.Cleanup(func() { must(t, s.Close()) })
	j.follow(&s.scene)
	if declare != nil {
		declare(s, j)
	}
	must(t, s.Listen("127.0.0.1:0"))
	return s, j
}

func (j *journal) follow(s *scene) {
	s.OnJoin(func(id PeerID) { j.add("join %d.", id) })
	s.OnLeave(func(id PeerID, reason error) { j.add("leave %d %v", id, reason) })
	s.OnBytes(func(from PeerID, data []byte) { j.add("bytes %d %d %.16s.", from, len(data), data) })
}

func dial(t *testing.T, addr string, o ClientOptions, declare func(*Client, *journal)) (*Client, *journal, error) {
	t.Helper()
	j := new(journal)
	o.Logger, o.Limits.AckTimeout = j.logger(), time.Minute
	c := NewClient(o)
	t.Cleanup(func() { must(t, c.Close()) })
	j.follow(&c.scene)
	if declare != nil {
		declare(c, j)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return c, j, c.Connect(ctx, addr)
}
