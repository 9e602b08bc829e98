package godot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/tickwire/tickwire/geom"
)

func noteMove(j *journal) Method {
	return Method{Name: "move", Handler: func(c Call, n int, to geom.Vec2) { j.add("move %d %s %d %v", c.Sender, c.Path, n, to) }}
}

func TestCrossPlay(t *testing.T) {
	for _, o := range []ClientOptions{{Version: Godot4}, {Version: Godot4, Before43: true}, {Version: Godot3}} {
		t.Run(fmt.Sprint(o.Version, o.Before43), func(t *testing.T) {
			t.Parallel()
			s, served := listen(t, Options{Version: o.Version}, func(s *Server, j *journal) { must(t, s.Node("Players/{owner}", noteMove(j))) })
			declare := func(c *Client, j *journal) { must(t, c.Node("Players/{owner}", noteMove(j))) }
			a, aSaw, err := dial(t, s.Addr(), o, declare)
			must(t, err)
			b, bSaw, err := dial(t, "ws://"+s.Addr()+"/any/path", o, declare)
			must(t, err)
			aSaw.await(t, "join 1.", fmt.Sprintf("join %d.", b.ID()))
			bSaw.await(t, "join 1.", fmt.Sprintf("join %d.", a.ID()))

			for from, heard := range map[*Client]*journal{a: bSaw, b: aSaw} {
				path := fmt.Sprint("Players/", from.ID())
				for n := range 3 {
					must(t, from.RPC(Everyone, path, "move", n, geom.Vec2{X: 1, Y: 2}))
					line := fmt.Sprintf("move %d %s %d %v", from.ID(), path, n, geom.Vec2{X: 1, Y: 2})
					heard.await(t, line)
					served.await(t, line)
				}
				must(t, from.SendBytes(Everyone, bytes.Repeat([]byte("x"), 100_000), Reliable, 0))
				heard.await(t, fmt.Sprintf("bytes %d 100000 x", from.ID()))
				served.await(t, fmt.Sprintf("bytes %d 100000 x", from.ID()))
			}
			must(t, s.RPC(Everyone, "Players/1", "move", 9, geom.Vec2{}))
			aSaw.await(t, "move 1 Players/1 9")
			bSaw.await(t, "move 1 Players/1 9")

			must(t, errors.Join(a.SendBytes(b.ID(), []byte("bye"), Reliable, 0), a.Close()))
			bSaw.await(t, "3 bye.", fmt.Sprintf("leave %d <nil>", a.ID()))
			served.await(t, fmt.Sprintf("leave %d <nil>", a.ID()))
			must(t, errors.Join(s.SendBytes(Everyone, []byte("end"), Reliable, 0), s.Close()))
			bSaw.await(t, "3 end.", "leave 1 ")
			if all := fmt.Sprint(served, aSaw, bSaw); strings.Contains(all, "level=") {
				t.Errorf("something was logged:\n%s", all)
			}
		})
	}
}

func TestClientsAuthenticateAndAreRefused(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"", "ws://"} {
		s, served := listen(t, Options{Authenticate: password, Limits: Limits{MaxPeers: 1}}, nil)
		with := func(token string) ClientOptions {
			return ClientOptions{Authenticate: func(_ context.Context, a *Auth) error {
				_, err := a.Receive()
				return errors.Join(err, a.Send([]byte(token)))
			}}
		}
		if _, _, err := dial(t, scheme+s.Addr(), with("no"), nil); err == nil {
			t.Fatal("a wrong password was let in")
		}
		c, _, err := dial(t, scheme+s.Addr(), with("ok\x00"), nil)
		must(t, errors.Join(err, c.SendBytes(ServerID, []byte("in"), Reliable, 0)))
		if _, _, err := dial(t, scheme+s.Addr(), with("ok\x00"), nil); err == nil || errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("one peer too many got %v", err)
		}
		served.await(t, "wrong password", "2 in.", "MaxPeers")
	}
}

func TestWebSocketLimits(t *testing.T) {
	t.Parallel()
	s, served := listen(t, Options{Limits: Limits{MaxMessage: 1 << 16, MaxQueue: 1 << 17}}, nil)
	open := func() *websocket.Conn {
		options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"https://games.example"}}, Subprotocols: []string{"mine", "other"}}
		socket, _, err := websocket.Dial(t.Context(), "ws://"+s.Addr(), options) //nolint:bodyclose // the library does
		must(t, err)
		t.Cleanup(func() { _ = socket.CloseNow() })
		if _, id, err := socket.Read(t.Context()); err != nil || len(id) != 4 || socket.Subprotocol() != "mine" {
			t.Fatalf("the greeting is %x under %q: %v", id, socket.Subprotocol(), err)
		}
		return socket
	}
	open()
	for slow := s.Peers()[0]; s.SendBytes(slow, make([]byte, 1<<16), Reliable, 0) == nil; {
		time.Sleep(time.Millisecond)
	}
	served.await(t, "over a limit: MaxQueue")
	_ = open().Write(t.Context(), websocket.MessageBinary, make([]byte, 1<<17)) // it may be cut short
	served.await(t, "over a limit: MaxMessage")
}

func TestIdleConnectionsKeepNoOneOut(t *testing.T) {
	t.Parallel()
	s, _ := listen(t, Options{Limits: Limits{MaxPending: 1}}, nil)
	idle, err := net.Dial("tcp", s.Addr())
	must(t, err)
	defer func() { _ = idle.Close() }()
	_, _, err = dial(t, "ws://"+s.Addr(), ClientOptions{}, nil)
	must(t, errors.Join(err, idle.SetDeadline(time.Now().Add(time.Minute))))
	if _, err := idle.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
}

func TestBadOptions(t *testing.T) {
	for why, o := range map[string]Options{
		"neither": {Version: 5}, "no authentication": {Version: Godot3, Authenticate: password},
		"negative": {Limits: Limits{MaxRate: -1}}, "twice MaxMessage": {Limits: Limits{MaxQueue: 10}},
		"AckTimeout": {Limits: Limits{AckTimeout: time.Hour}},
	} {
		s := NewServer(o)
		if err := errors.Join(s.Listen("127.0.0.1:0"), s.Close()); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("wanted %q, got %v", why, err)
		}
	}
}
