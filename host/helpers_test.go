package host_test

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// These tests mostly wait, so more fit at once than there are cores. The command line still has the last word.
	_ = flag.Set("test.parallel", "8")
	goleak.VerifyTestMain(m)
}

// patience is for a loaded machine. No test waits it out unless it fails.
const patience = time.Minute

const startingCoins = 50

type Pawn struct {
	Name  string `net:"max=32"`
	Score uint16
	Coins uint8 `net:"to=owner"`
}

type Aim struct{ Score uint16 }

// table is a game in which each player's input sets their pawn's score.
type table struct {
	*tickwire.Game
	pawns *tickwire.Store[Pawn]
	aims  *tickwire.Input[Aim]
	left  chan *tickwire.Disconnect
}

func newTable(config tickwire.Config) *table {
	config.TickRate = 100
	config.Prediction = tickwire.Unpredicted // so that what a client shows has been to the server
	g := &table{Game: tickwire.NewGame("table", config), left: make(chan *tickwire.Disconnect, 64)}
	g.pawns = tickwire.Component[Pawn](g.Game)
	g.aims = tickwire.OnInput(g.Game, func(t *tickwire.Tick, e tickwire.Entity, in Aim) {
		g.pawns.Edit(t.World, e).Score = in.Score
	})
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(g.pawns.With(Pawn{Name: p.ID(), Coins: startingCoins})))
	})
	g.OnLeave(func(_ *tickwire.Tick, _ *tickwire.Player, why *tickwire.Disconnect) { g.left <- why })
	return g
}

func (g *table) pawn(w *tickwire.World, player string) (tickwire.Entity, Pawn) {
	for e, pawn := range g.pawns.All(w) {
		if pawn.Name == player {
			return e, pawn
		}
	}
	return tickwire.Entity{}, Pawn{}
}

// served is a table on a port of its own.
type served struct {
	*table
	*host.Server
	t *testing.T
}

func serve(t *testing.T, options host.Options) *served {
	t.Helper()
	return serveTable(t, newTable(tickwire.Config{}), options)
}

func serveTable(t *testing.T, g *table, options host.Options) *served {
	t.Helper()
	if options.Addr == "" {
		options.Addr = "127.0.0.1:0"
	}
	server, err := host.Listen(g.Game, options)
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	return &served{g, server, t}
}

func (s *served) try(addr string, options tickwire.DialOptions) (*tickwire.Client, error) {
	return dial(s.t, s.Game, addr, options)
}

func (s *served) dial(options tickwire.DialOptions) *tickwire.Client {
	s.t.Helper()
	c, err := s.try(s.Addr(), options)
	check(s.t, err)
	return c
}

func (s *served) joinAsHost() *tickwire.Client {
	s.t.Helper()
	c, err := s.Join(s.t.Context(), "host")
	check(s.t, err)
	s.t.Cleanup(c.Close)
	return c
}

// play sends a score from one client, and waits for it and the watchers to see it.
func (s *served) play(c *tickwire.Client, score uint16, watchers ...*tickwire.Client) {
	s.t.Helper()
	s.aims.Set(c, Aim{score})
	eventually(s.t, "the score came back", func() bool {
		all := true
		for _, watcher := range append(watchers, c) {
			check(s.t, watcher.Poll())
			_, pawn := s.pawn(watcher.World(), c.PlayerID())
			all = all && pawn.Score == score
		}
		return all
	})
}

func (s *served) awaitLeave(reason tickwire.Reason) {
	s.t.Helper()
	select {
	case why := <-s.left:
		wantDisconnect(s.t, why, reason, "")
	case <-time.After(patience):
		s.t.Fatal("no player left")
	}
}

func dial(t *testing.T, game *tickwire.Game, addr string, options tickwire.DialOptions) (*tickwire.Client, error) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	c, err := tickwire.Dial(ctx, game, addr, options)
	if err == nil {
		t.Cleanup(c.Close)
	}
	return c, err
}

func mint(t *testing.T, key host.Key, player, room string, lifetime time.Duration) string {
	t.Helper()
	ticket, err := key.Ticket(player, room, lifetime)
	check(t, err)
	return ticket
}

// listenUDP returns a socket that answers nothing.
func listenUDP(t *testing.T, addr string) net.PacketConn {
	t.Helper()
	socket, err := net.ListenPacket("udp", addr)
	check(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	return socket
}

func needIPv6(t *testing.T) {
	t.Helper()
	socket, err := net.ListenPacket("udp", "[::1]:0")
	if err != nil {
		t.Skipf("this machine has no IPv6 loopback: %v", err)
	}
	check(t, socket.Close())
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// awaitEnd polls until the connection has ended, and returns why.
func awaitEnd(t *testing.T, c *tickwire.Client) (why error) {
	t.Helper()
	eventually(t, "the connection ended", func() bool {
		why = c.Poll()
		return why != nil
	})
	return why
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}

func wantDisconnect(t *testing.T, err error, reason tickwire.Reason, text string) {
	t.Helper()
	if why, ok := errors.AsType[*tickwire.Disconnect](err); !ok || why.Reason != reason {
		t.Fatalf("got %v, want a Disconnect for the reason %q", err, reason)
	}
	wantError(t, err, text)
}
