package host_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func onEveryTransport(t *testing.T, test func(t *testing.T, over tickwire.DialOptions)) {
	t.Parallel()
	for _, transport := range []tickwire.Transport{tickwire.UDP, tickwire.WebSocket, tickwire.WebTransport} {
		t.Run(transport.String(), func(t *testing.T) {
			t.Parallel()
			test(t, tickwire.DialOptions{Transport: transport})
		})
	}
}

func TestEveryTransportPlaysInOneWorld(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, over tickwire.DialOptions) {
		s := serve(t, host.Options{Conditions: tickwire.Conditions{RTT: 20 * time.Millisecond, Loss: 0.1}})
		c, native := s.dial(over), s.dial(tickwire.DialOptions{})
		s.play(c, 7, native)
		s.play(native, 8, c)
		var seen tickwire.LinkStats
		check(t, s.Do(func(w *tickwire.World) { seen = w.Player(c.PlayerID()).Stats() }))
		if own := c.Stats(); own.Transport != over.Transport || seen.Transport != over.Transport || own.BytesIn*seen.BytesIn == 0 {
			t.Errorf("the client has %+v, and the server %+v", own, seen)
		}
		c.Close()
		s.awaitLeave(tickwire.Left)
	})
}

func TestLargeMessagesCrossEveryTransport(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, over tickwire.DialOptions) {
		g, sent := newTable(tickwire.Config{}), bytes.Repeat([]byte("0123456789"), 10_000)
		var echo *tickwire.Command
		echo = g.Command(tickwire.Ordered, func(_ *tickwire.Tick, from *tickwire.Player, data []byte) { check(t, echo.SendTo(from, data)) })
		c, back := serveTable(t, g, host.Options{}).dial(over), false
		echo.OnReceive(c, func(_ string, data []byte) { back = bytes.Equal(data, sent) })
		check(t, echo.Send(c, sent))
		eventually(t, "it came back", func() bool { return c.Poll() == nil && back })
	})
}

func TestEveryTransportRefusesAlike(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, over tickwire.DialOptions) {
		key := host.NewKey()
		s := serveTable(t, newTable(tickwire.Config{MaxPlayers: 1}), host.Options{Key: key})
		used := mint(t, key, "ann", "table", time.Minute)
		s.dial(tickwire.DialOptions{Ticket: used})
		for _, test := range []struct {
			ticket string
			reason tickwire.Reason
			want   string
		}{
			{used, tickwire.Refused, "already been used"},
			{mint(t, host.NewKey(), "bob", "table", time.Minute), tickwire.Refused, "not valid"},
			{mint(t, key, "bob", "table", time.Nanosecond), tickwire.Refused, "expired"},
			{mint(t, key, "bob", "attic", time.Minute), tickwire.Refused, "room is not on this server"},
			{mint(t, key, "bob", "table", time.Minute), tickwire.Full, "seats are taken"},
			{"junk", tickwire.Refused, "not valid"},
			{string(bytes.Repeat([]byte("A"), 9000)), tickwire.Refused, "not valid"},
		} {
			over.Ticket = test.ticket
			_, err := s.try(s.Addr(), over)
			wantDisconnect(t, err, test.reason, test.want)
		}
	})
}

func TestEveryTransportTellsWhyItEnded(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, over tickwire.DialOptions) {
		s := serve(t, host.Options{})
		kicked, stayer := s.dial(over), s.dial(over)
		check(t, s.Do(func(w *tickwire.World) { w.Player(kicked.PlayerID()).Kick("out") }))
		wantDisconnect(t, awaitEnd(t, kicked), tickwire.Kicked, "out")
		check(t, s.Close())
		wantDisconnect(t, awaitEnd(t, stayer), tickwire.ServerClosed, "")
	})
}

func TestEveryTransportResumesAfterAnOutage(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, over tickwire.DialOptions) {
		s := serveTable(t, newTable(tickwire.Config{Timeout: 2 * time.Second, Grace: time.Hour}), host.Options{})
		c := s.dial(over)
		s.play(c, 1)
		pawn := c.Controlled()
		check(t, c.SetConditions(tickwire.Conditions{Loss: 1}))
		eventually(t, "it dropped", func() bool { return c.Poll() == nil && c.Resuming() })
		check(t, c.SetConditions(tickwire.Conditions{}))
		if s.play(c, 2); c.Controlled() != pawn || len(s.left) != 0 || c.Stats().Transport != over.Transport {
			t.Errorf("it controls %v instead of %v, over %v, and %d have left", c.Controlled(), pawn, c.Stats().Transport, len(s.left))
		}
	})
}

func TestClosingDoesNotWaitForAnAttemptToResume(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, over tickwire.DialOptions) {
		s := serveTable(t, newTable(tickwire.Config{Timeout: 2 * time.Second, Grace: time.Hour}), host.Options{})
		c := s.dial(over)
		check(t, c.SetConditions(tickwire.Conditions{Loss: 1}))
		eventually(t, "it dropped", func() bool { return c.Poll() == nil && c.Resuming() })
		check(t, c.Poll())
		c.Close()
		wantDisconnect(t, c.Poll(), tickwire.Left, "")
	})
}

// relay is a TCP proxy whose connections can be cut.
type relay struct {
	net.Listener
	mu    sync.Mutex
	conns []net.Conn
}

func newRelay(t *testing.T, to string) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	r := &relay{Listener: listener}
	t.Cleanup(func() {
		_ = r.Close()
		r.cut()
	})
	go func() {
		for near, err := r.Accept(); err == nil; near, err = r.Accept() {
			far, err := net.Dial("tcp", to)
			if err != nil {
				_ = near.Close()
				continue
			}
			r.mu.Lock()
			r.conns = append(r.conns, near, far)
			r.mu.Unlock()
			for from, to := range map[net.Conn]net.Conn{near: far, far: near} {
				go func() {
					_, _ = io.Copy(to, from)
					_ = to.Close()
				}()
			}
		}
	}()
	return r
}

func (r *relay) cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
}

func TestACutWebSocketResumesWithoutTheBackendOrATimeOut(t *testing.T) {
	t.Parallel()
	key, g := host.NewKey(), newTable(tickwire.Config{Timeout: 2 * time.Minute})
	s := serveTable(t, g, host.Options{Key: key})
	proxy := newRelay(t, s.Addr())
	c, err := s.try(proxy.Addr().String(), tickwire.DialOptions{Transport: tickwire.WebSocket, Ticket: mint(t, key, "ann", "table", time.Minute)})
	check(t, err)
	gone := 0
	c.World().OnDisappear(func(tickwire.Entity, tickwire.Departure) { gone++ })
	s.play(c, 1)
	for score := range uint16(6) { // more than one pass is good for
		proxy.cut()
		eventually(t, "it noticed", func() bool { return c.Poll() == nil && gone > int(score) })
		s.play(c, 2+score)
	}
	if len(s.left) != 0 || c.PlayerID() != "ann" {
		t.Errorf("%d have left, and it is %q", len(s.left), c.PlayerID())
	}
}

func (s *served) openWebSocket(subprotocols ...string) *websocket.Conn {
	s.t.Helper()
	conn, _, err := websocket.Dial(s.t.Context(), s.URL()+"play", &websocket.DialOptions{Subprotocols: subprotocols}) //nolint:bodyclose // the library does
	check(s.t, err)
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func TestAWebSocketThatBreaksTheProtocolIsClosed(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{})
	c := s.dial(tickwire.DialOptions{})
	for name, misbehave := range map[string]func() *websocket.Conn{
		"no subprotocol": func() *websocket.Conn { return s.openWebSocket() },
		"silence":        func() *websocket.Conn { return s.openWebSocket("tickwire.1") },
		"text": func() *websocket.Conn {
			conn := s.openWebSocket("tickwire.1")
			check(t, conn.Write(t.Context(), websocket.MessageText, []byte("hello")))
			return conn
		},
		"too long": func() *websocket.Conn {
			conn := s.openWebSocket("tickwire.1")
			_ = conn.Write(t.Context(), websocket.MessageBinary, make([]byte, 1<<20)) // it may be closed half way
			return conn
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		if _, message, err := misbehave().Read(ctx); err == nil || ctx.Err() != nil {
			t.Errorf("%s got %q and %v", name, message, err)
		}
		cancel()
	}
	s.play(c, 3)
}

func TestGamesShareAServer(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, over tickwire.DialOptions) {
		s, attic := serve(t, host.Options{StallLimit: -1}), tickwire.NewGame("attic", tickwire.Config{TickRate: 5})
		check(t, s.Add(attic, host.Hosting{}))
		wantError(t, s.Add(attic, host.Hosting{}), `already has a game named "attic"`)
		room := s.Room("attic")
		_, err := dial(t, tickwire.NewGame("cellar", tickwire.Config{}), s.Addr(), over)
		wantDisconnect(t, err, tickwire.Incompatible, `no game "cellar", but attic, table`)

		c := s.dial(over)
		over.Game = "attic"
		generic, err := dial(t, nil, s.Addr(), over)
		check(t, err)
		// One room's step holds up no other.
		check(t, room.Do(func(w *tickwire.World) {
			if s.play(c, 4); w.Player(generic.PlayerID()) == nil || w.Player(c.PlayerID()) != nil {
				t.Error("the players are in the wrong rooms")
			}
		}))
		if stats := s.Stats(); stats.Players != 2 {
			t.Errorf("got %+v", stats)
		}
	})
}

func TestOtherRoutesGoToTheHandler(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })})
	for path, want := range map[string]int{"": http.StatusTeapot, "a/b": http.StatusTeapot, "healthz": http.StatusOK} {
		if response, _ := request(t, http.MethodGet, s.URL()+path, nil); response.status != want {
			t.Errorf("/%s has status %d", path, response.status)
		}
	}
}

func TestWebTransportNeedsTheNextPort(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{NoWebTransport: true})
	_, err := s.try(s.Addr(), tickwire.DialOptions{Transport: tickwire.WebTransport})
	wantError(t, err, "does not offer WebTransport")

	// The port before a taken one may be taken too.
	eventually(t, "only the next port was taken", func() bool {
		port := listenUDP(t, "127.0.0.1:0").LocalAddr().(*net.UDPAddr).Port
		_, err := host.Listen(s.Game, host.Options{Addr: "127.0.0.1:" + strconv.Itoa(port-1)})
		wantError(t, err, "127.0.0.1:")
		return strings.Contains(err.Error(), "WebTransport takes the next port")
	})
}

func TestAFloodingWebSocketIsReadSlowly(t *testing.T) {
	t.Parallel()
	key := host.NewKey()
	s, start := serve(t, host.Options{Key: key}), time.Now()
	conn := s.openWebSocket("tickwire.1")
	check(t, conn.Write(t.Context(), websocket.MessageBinary, []byte(mint(t, key, "eve", "table", time.Minute))))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	for junk := make([]byte, 8000); ctx.Err() == nil; {
		_ = conn.Write(ctx, websocket.MessageBinary, junk) // the last is cut off
	}
	if read := s.Stats().BytesIn; float64(read) > (time.Since(start).Seconds()+1.1)*(640<<10) {
		t.Errorf("%d bytes were read in %v", read, time.Since(start))
	}
}
