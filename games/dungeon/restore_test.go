package dungeon

import (
	"errors"
	"log/slog"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
)

// The test in package games sees only what is replicated.
func TestTheRiddlesAnswerOutlastsARestart(t *testing.T) {
	g, saves := New(), store.Memory()
	run := func(visit func(*tickwire.World)) {
		t.Helper()
		server, err := host.Listen(g.Game, host.Options{Addr: "127.0.0.1:0", NoWebTransport: true, Store: saves, StallLimit: -1, Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(server.Do(visit), server.Close()); err != nil {
			t.Fatal(err)
		}
	}
	run(func(w *tickwire.World) {
		g.quest.Edit(w).Round = 2
		g.poseRiddle(w)
	})
	run(func(w *tickwire.World) {
		var secrets []password
		for _, secret := range g.passwords.All(w) {
			secrets = append(secrets, secret)
		}
		if err := g.conserved(w); err != nil || len(secrets) != 1 || secrets[0] != newPassword(riddles[1].answer) {
			t.Errorf("the passwords are %q, and the items: %v", secrets, err)
		}
	})
}
