package ryzom

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

const patience = 2 * time.Minute

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never %s", what)
		}
	}
}

func next[T any](t *testing.T, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return v
}

// connect joins a client to a new server on loopback. Both have the sample schemas.
func connect(t *testing.T, o Options, co ClientOptions) (*Server, *Peer, *Client) {
	t.Parallel()
	joined := make(chan *Peer, 1)
	o.Addr, o.AnyCookie, o.TickPeriod, o.Timeout, o.JoinTimeout = "127.0.0.1:0", true, 20*time.Millisecond, patience, patience
	o.Messages, o.Database, o.Logger, o.OnJoin = schema.SampleMessages(), schema.SampleDatabase(), silent, func(p *Peer) { joined <- p }
	server, err := Listen(o)
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	if co.KeepTrying = true; co.Messages == nil {
		co.Messages, co.Database, co.Logger = o.Messages, o.Database, silent
	}
	client, err := Dial(t.Context(), server.Addr(), co)
	check(t, err)
	t.Cleanup(func() {
		_ = client.Close() // some tests leave messages behind
		next(t, client.Done())
	})
	return server, next(t, joined), client
}

func TestMessagesAndTargetsKeepTheirOrder(t *testing.T) {
	heard := make(chan string, 9)
	server, peer, client := connect(t, Options{
		TicksPerPacket: 2,
		OnMessage:      func(_ *Peer, m Message) { heard <- fmt.Sprintf("%s %x", m.Name, m.Data) },
		OnTarget:       func(_ *Peer, target Target) { heard <- fmt.Sprint(target) },
		OnLeave:        func(_ *Peer, reason error) { heard <- fmt.Sprint("left: ", reason) },
	}, ClientOptions{TicksPerPacket: 2, Reorder: time.Second})
	check(t, errors.Join(client.Send("DEBUG:PING", 1), client.Target(Target{3, 1}), client.SendRaw(nil), client.Flush(t.Context())))
	if client.Send("NO:SUCH") == nil || client.Target(Target{Mode: 4}) == nil {
		t.Error("a mistake went unreported")
	}
	if client.RTT() <= 0 || client.Tick() > server.Tick() || client.Mismatch() != nil || client.Stats().BytesIn == 0 {
		t.Errorf("ping %v, tick %d, %v, %+v", client.RTT(), client.Tick(), client.Mismatch(), client.Stats())
	}
	waitFor(t, "a ping", func() bool { return peer.RTT() > 0 })
	check(t, client.Close())
	for _, want := range []string{"DEBUG:PING 8000000008", "{3 1}", "CONNECTION:READY 00", "left: <nil>"} {
		if got := next(t, heard); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if !errors.Is(client.SendRaw(nil), ErrClosed) || !errors.Is(peer.SendRaw(Urgent, nil), ErrClosed) {
		t.Error("a send after the end went unreported")
	}
}

func TestADigestMismatchIsReportedOnce(t *testing.T) {
	other, err := schema.ParseMessages("mine.xml", []byte(`<messages><leaf name="A"/><leaf name="B"/></messages>`))
	check(t, err)
	var log bytes.Buffer
	_, _, client := connect(t, Options{}, ClientOptions{Messages: other, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	check(t, client.Close())
	next(t, client.Done())
	report := fmt.Sprint(client.Mismatch())
	if !strings.Contains(report, "mine.xml") || !strings.Contains(report, fmt.Sprintf("%x", schema.SampleMessages().Digest())) {
		t.Errorf("got %s", report)
	}
	if strings.Count(log.String(), "WARN") != 1 {
		t.Errorf("logged %s", &log)
	}
}

func TestQuitSendsWhatWaitsAndStartsAfresh(t *testing.T) {
	heard, changes := make(chan string, 9), make(chan schema.Change, 9)
	_, peer, client := connect(t,
		Options{OnMessage: func(_ *Peer, m Message) { heard <- m.Name }, OnQuit: func(*Peer) { heard <- "quit" }},
		ClientOptions{OnChange: func(_ *Client, c schema.Change) { changes <- c }})
	check(t, peer.SetValue("HERO:HEALTH", 50))
	next(t, changes)
	check(t, client.Send("CHAT:SAY", strings.Repeat("bye ", 200)))
	if client.Quit(); client.SendRaw(nil) == nil {
		t.Error("a send while quitting went unreported")
	}
	if first, second := next(t, heard), next(t, heard); first != "CHAT:SAY" || second != "quit" || client.State() != "quit" {
		t.Fatalf("heard %s and %s, in %s", first, second, client.State())
	}
	check(t, peer.SetValue("HERO:KARMA", -3))
	change := next(t, changes)
	if health, _ := client.Value("HERO:HEALTH"); change != (schema.Change{Path: "HERO:KARMA", New: -3}) || health != 0 {
		t.Errorf("got %v, with health %d", change, health)
	}
	if check(t, client.Send("DEBUG:PING", 1)); next(t, heard) != "DEBUG:PING" {
		t.Error("something else came")
	}
}

func TestAClientHearsOfAKick(t *testing.T) {
	_, peer, client := connect(t, Options{}, ClientOptions{})
	waitFor(t, "a ping", func() bool { return peer.RTT() > 0 })
	peer.Kick(nil)
	if next(t, client.Done()); !errors.Is(client.Err(), ErrKicked) {
		t.Errorf("got %v", client.Err())
	}
}

func TestClosingTheServerTellsBothSides(t *testing.T) {
	var reason error
	server, _, client := connect(t, Options{OnLeave: func(_ *Peer, err error) { reason = err }}, ClientOptions{})
	check(t, server.Close())
	if next(t, client.Done()); !errors.Is(client.Err(), ErrServerDown) || !errors.Is(reason, ErrClosed) {
		t.Errorf("the client has %v, and the server %v", client.Err(), reason)
	}
}

func TestAPanicEndsItsClientAndWhatWasUnsentIsReported(t *testing.T) {
	_, peer, client := connect(t, Options{}, ClientOptions{OnMessage: func(c *Client, _ Message) {
		panic(fmt.Sprint("oops ", c.SendRaw(nil)))
	}})
	check(t, peer.Send("DEBUG:PING", 1))
	next(t, client.Done())
	for _, err := range []error{client.Flush(t.Context()), client.Close()} {
		if !strings.Contains(fmt.Sprint(err), "oops <nil>, with unacknowledged messages: 1") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDialGivesUp(t *testing.T) {
	t.Parallel()
	mute, err := net.ListenPacket("udp", "127.0.0.1:0")
	check(t, err)
	defer func() { check(t, mute.Close()) }()
	addr := mute.LocalAddr().String()
	if _, err := Dial(t.Context(), addr, ClientOptions{Timeout: 10 * time.Millisecond}); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := Dial(ctx, addr, ClientOptions{KeepTrying: true}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if _, err := Dial(t.Context(), addr, ClientOptions{Cookie: "abc"}); !strings.Contains(fmt.Sprint(err), "cookie") {
		t.Errorf("got %v", err)
	}
}
