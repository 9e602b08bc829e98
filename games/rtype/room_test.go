package rtype

import (
	"log/slog"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestAVisitorGetsAnotherRoomOnlyWhilePeopleFly(t *testing.T) {
	g := New(Options{})
	must := (&rig{t: t}).must
	server, err := host.Listen(g.Game, host.Options{
		Addr: "127.0.0.1:0", NoWebTransport: true, StallLimit: -1, Logger: slog.New(slog.DiscardHandler),
		Hosting: host.Hosting{Created: &host.RoomOptions{}},
	})
	must(err)
	t.Cleanup(func() { must(server.Close()) })
	visit := func() *tickwire.Client {
		c, err := tickwire.Dial(t.Context(), g.Game, server.URL(), tickwire.DialOptions{})
		must(err)
		t.Cleanup(c.Close)
		return c
	}
	first := visit()
	await := func(done func(m Match) bool) {
		for deadline := time.Now().Add(time.Minute); !done(g.Match.Get(first.World())); time.Sleep(5 * time.Millisecond) {
			if must(first.Poll()); time.Now().After(deadline) {
				t.Fatalf("gave up waiting: %+v", g.Match.Get(first.World()))
			}
		}
	}
	answered := func(_ struct{}, err error) { must(err) }

	// With no step to come, the match cannot end meanwhile.
	must(g.Launches.Send(first, tickwire.Entity{}, Launch{}, answered))
	await(func(m Match) bool { return m.Phase != Gathering })
	must(server.Room(g.Name()).Do(func(w *tickwire.World) { g.Match.Edit(w).Begins += 1e6 }))
	if visit().RoomID() == first.RoomID() {
		t.Error("a visitor has joined a person's match")
	}

	must(g.Introductions.Send(first, tickwire.Entity{}, Introduce{Bot: true}, answered))
	await(func(m Match) bool { return m.Seats[0].Bot })
	equal(t, "the room of a visitor to a bot's match", visit().RoomID(), first.RoomID())
}
