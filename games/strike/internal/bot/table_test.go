package bot

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/netsim"
)

// badNetwork is the one that the game's targets are for.
var badNetwork = tickwire.Conditions{RTT: 100 * time.Millisecond, Loss: 0.02}

type table struct {
	*rules.Game
	*netsim.Network
	t       *testing.T
	seed    uint64
	clients []*netsim.Client
}

func newTable(t *testing.T, seed uint64, conditions tickwire.Conditions) *table {
	t.Helper()
	g := rules.New()
	network, err := netsim.New(g.Game, netsim.Options{Seed: seed, Conditions: conditions})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := network.Err(); err != nil {
			t.Error(err)
		}
	})
	return &table{Game: g, Network: network, t: t, seed: seed}
}

// seat adds a client that does nothing. The first is a terrorist, and then the sides take turns.
func (tb *table) seat() *netsim.Client {
	tb.t.Helper()
	c, err := tb.Join(fmt.Sprint("player ", len(tb.clients)))
	if err != nil {
		tb.t.Fatal(err)
	}
	tb.clients = append(tb.clients, c)
	tb.until("the join", 10*time.Second, func() bool { return c.Controlled() != tickwire.Entity{} })
	return c
}

func (tb *table) seatBot(skill Skill) (c *netsim.Client, frame func()) {
	tb.t.Helper()
	c = tb.seat()
	frame = New(tb.Game, skill)(c.Client, tb.seed<<8|uint64(len(tb.clients)))
	c.OnFrame(frame)
	return c, frame
}

func (tb *table) until(what string, limit time.Duration, done func() bool) {
	tb.t.Helper()
	if !tb.RunUntil(limit, done) {
		tb.t.Fatalf("%s did not come within %v; the match is %+v", what, limit, tb.match())
	}
}

func (tb *table) match() rules.Match { return tb.Match.Get(tb.World()) }

func (tb *table) await(phase rules.Phase) {
	tb.t.Helper()
	tb.until(fmt.Sprint("phase ", phase), 3*time.Minute, func() bool { return tb.match().Phase == phase })
}

func (tb *table) seatOf(w *tickwire.World, c *netsim.Client) rules.Seat {
	body, _ := tb.Bodies.Get(w, c.Controlled())
	seat, _ := tb.Seats.Get(w, body.Seat)
	return seat
}
