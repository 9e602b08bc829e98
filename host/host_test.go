package host_test

import (
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/hosthook"
)

func TestListenRefusesBadOptions(t *testing.T) {
	t.Parallel()
	game, broken := newTable(tickwire.Config{}).Game, tickwire.NewGame("broken", tickwire.Config{})
	tickwire.Component[Pawn](broken, tickwire.Tags{"Score": "bitz=3"})
	const free = "127.0.0.1:0"
	for _, test := range []struct {
		game    *tickwire.Game
		options host.Options
		text    string
	}{
		{nil, host.Options{Addr: free}, "needs a game"},
		{broken, host.Options{Addr: free}, "bitz"},
		{game, host.Options{Addr: "7777"}, "give a host and a port"},
		{game, host.Options{Addr: free, Conditions: tickwire.Conditions{RTT: -1}}, "RTT"},
		{game, host.Options{Addr: serve(t, host.Options{}).Addr()}, "listen tcp"},
		{game, host.Options{Addr: listenUDP(t, free).LocalAddr().String()}, "bind"},
	} {
		_, err := host.Listen(test.game, test.options)
		wantError(t, err, test.text)
	}
}

func TestRoutes(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{})
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/join": http.StatusMethodNotAllowed} {
		response, err := http.Get("http://" + s.Addr() + path)
		check(t, err)
		if check(t, response.Body.Close()); response.StatusCode != want {
			t.Errorf("GET %s gave %d, want %d", path, response.StatusCode, want)
		}
	}
}

func TestFullServerAdmitsOnceASeatIsFree(t *testing.T) {
	t.Parallel()
	s := serveTable(t, newTable(tickwire.Config{MaxPlayers: 1}), host.Options{})
	first := s.dial(tickwire.DialOptions{})
	_, err := s.try(s.Addr(), tickwire.DialOptions{})
	wantDisconnect(t, err, tickwire.Full, "seats are taken")
	_, err = s.Join(t.Context(), "host")
	wantDisconnect(t, err, tickwire.Full, "seats are taken")

	first.Close()
	s.awaitLeave(tickwire.Left)
	s.play(s.dial(tickwire.DialOptions{}), 7)
}

func TestClientThatDoesNotPollStaysConnected(t *testing.T) {
	t.Parallel()
	const timeout = 2 * time.Second
	s := serveTable(t, newTable(tickwire.Config{Timeout: timeout}), host.Options{})
	remote, local := s.dial(tickwire.DialOptions{}), s.joinAsHost()
	time.Sleep(timeout + timeout/2)
	s.play(remote, 7, local)
}

func TestConditionsOnEitherEnd(t *testing.T) {
	t.Parallel()
	bad := tickwire.Conditions{RTT: 60 * time.Millisecond, Loss: 0.1, Duplicate: 0.2}
	for name, ends := range map[string][2]tickwire.Conditions{"server": {bad, {}}, "client": {{}, bad}} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, host.Options{Conditions: ends[0]})
			c := s.dial(tickwire.DialOptions{Conditions: ends[1]})
			start := time.Now()
			if s.play(c, 7); time.Since(start) < bad.RTT {
				t.Errorf("an input came back in %v, sooner than the round trip", time.Since(start))
			}
			eventually(t, "loss and duplicates showed", func() bool {
				check(t, c.Poll())
				return c.Stats().Loss > 0 && s.Stats().Dropped.Replayed > 0
			})
		})
	}
}

func TestCloseTellsEveryone(t *testing.T) {
	t.Parallel()
	var ticks atomic.Uint64
	s := serve(t, host.Options{Hosting: host.Hosting{Main: hosthook.Timed(host.RoomOptions{}, func(time.Duration) { ticks.Add(1) })}})
	clients := []*tickwire.Client{s.dial(tickwire.DialOptions{}), s.joinAsHost()}
	s.play(clients[0], 7, clients[1])

	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for s.Do(func(*tickwire.World) {}) == nil {
				s.Stats()
			}
		})
		callers.Go(func() {
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	for _, c := range clients {
		s.awaitLeave(tickwire.ServerClosed)
		if wantDisconnect(t, awaitEnd(t, c), tickwire.ServerClosed, ""); c.World().Len() != 0 {
			t.Errorf("%s still has %d entities", c.PlayerID(), c.World().Len())
		}
	}
	if _, err := s.Join(t.Context(), "late"); !errors.Is(err, host.ErrClosed) {
		t.Errorf("Join gave %v, want ErrClosed", err)
	}
	if stats := s.Stats(); stats.Players != 0 || stats.Ticks != ticks.Load() || stats.BytesIn == 0 || stats.BytesOut == 0 {
		t.Errorf("got %+v, want no players, %d ticks and the traffic so far", stats, ticks.Load())
	}
	listener, err := net.Listen("tcp", s.Addr())
	check(t, err)
	check(t, listener.Close())
	listenUDP(t, s.Addr())
}
