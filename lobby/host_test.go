package lobby_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/lobby"
)

// hosted is a server in real time, for what netsim has not: saves and moves.
type hosted struct {
	*lobby.Lobby
	*host.Server
	t       *testing.T
	clients []*tickwire.Client
}

// serve starts a game that has a lobby, or with no options one that has none.
func serve(t *testing.T, saves store.Store, options *lobby.Options) *hosted {
	t.Helper()
	h, game := &hosted{t: t}, tickwire.NewGame("duel", tickwire.Config{Timeout: time.Minute})
	if options != nil {
		h.Lobby = lobby.New(game, *options)
	}
	var err error
	h.Server, err = host.Listen(game, host.Options{Addr: "127.0.0.1:0", NoWebTransport: true, Store: saves, StallLimit: -1, Logger: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { must(t, h.Close()) })
	return h
}

func (h *hosted) until(what string, done func() bool) {
	h.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("gave up waiting for %s", what)
		}
		for _, c := range h.clients {
			_ = c.Poll() // one that has ended shows in what is awaited
		}
	}
}

func (h *hosted) join(player string) *tickwire.Client {
	h.t.Helper()
	c, err := h.Join(h.t.Context(), player)
	must(h.t, err)
	h.t.Cleanup(c.Close)
	h.clients = append(h.clients, c)
	h.until("joining", func() (joined bool) {
		must(h.t, h.Do(func(w *tickwire.World) { joined = w.Player(player) != nil && w.Player(player).Connected() }))
		return joined
	})
	return c
}

func (h *hosted) has(want string) {
	h.t.Helper()
	h.until(want, func() (same bool) {
		must(h.t, h.Do(func(w *tickwire.World) { same = describe(h.Lobby, w) == want }))
		return same
	})
}

func TestRestoring(t *testing.T) {
	t.Parallel()
	saves := store.Memory()
	h := serve(t, saves, nil)
	h.join("ann")
	h.join("bob")
	must(t, h.Close())

	h = serve(t, saves, &lobby.Options{Auto: true})
	h.has("gathering 0/2 ann:host:away bob:away")
	for _, player := range []string{"bob", "ann"} {
		must(t, h.SetReady(h.join(player), true, nil))
	}
	h.has("launched 2/2 ann:host:ready bob:ready")
	must(t, h.Close())

	h = serve(t, saves, &lobby.Options{Auto: true, OnLaunch: func(*tickwire.Tick) { t.Error("the match was launched again") }})
	h.has("launched 0/2 ann:host:ready:away bob:ready:away")
	if !h.Room("duel").Info().Locked {
		t.Error("the restored match is not locked")
	}
	h.join("bob")
	h.has("launched 1/2 ann:host:ready:away bob:ready")
}

func TestMoving(t *testing.T) {
	t.Parallel()
	h := serve(t, store.Memory(), &lobby.Options{})
	_, err := h.Open(t.Context(), host.RoomOptions{ID: "next"})
	must(t, err)
	must(t, h.SetReady(h.join("ann"), true, nil))
	h.join("bob")
	h.has("gathering 1/2 ann:host:ready bob")
	must(t, h.Do(func(w *tickwire.World) {
		w.Player("ann").Move("next", func(_ *tickwire.Tick, err error) { t.Error(err) })
	}))
	h.has("gathering 0/1 bob:host")
	h.until("ann to arrive", func() (arrived bool) {
		must(t, h.Room("next").Do(func(w *tickwire.World) {
			members := h.Members(w)
			arrived = len(members) == 1 && members[0].Player == "ann" && members[0].Host && !members[0].Ready
		}))
		return arrived
	})
}
