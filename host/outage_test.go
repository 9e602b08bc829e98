package host_test

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
	"github.com/tickwire/tickwire/internal/proof"
)

// newBank is a realm in which leaving the cave puts 100 in a player's record.
func newBank() *realm {
	g := newRealm(tickwire.Config{})
	g.OnLeave(func(t *tickwire.Tick, p *tickwire.Player, _ *tickwire.Disconnect) {
		if t.World.Room().ID() == "cave" {
			g.profiles.Edit(p).Visits += 100
		}
	})
	return g
}

func TestOnLeaveCountsOnceThroughACrash(t *testing.T) {
	t.Parallel()
	for _, left := range []bool{false, true} {
		g, network := newBank(), meshtest.New()
		a, b := g.join(t, network, host.Options{}), g.join(t, network, host.Options{})
		cave, c := b.open(host.RoomOptions{ID: "cave"}), b.dial(as("ann", tickwire.DialOptions{Room: "cave"}))
		var writes, releases atomic.Int32
		b.mesh.Intercept(func(op, key string, done bool) error {
			if op == "put" && done && strings.HasPrefix(key, "records/") {
				if writes.Add(1); cave.Info().Players == 0 {
					releases.Add(1)
				}
			}
			return nil
		})
		b.in("cave", func(w *tickwire.World) { g.profiles.Edit(w.Player(c.PlayerID())) })
		check(t, cave.Save(t.Context()))
		if eventually(t, "the record was written", func() bool { return writes.Load() > 0 }); left {
			c.Close()
			eventually(t, "the record was let go", func() bool { return releases.Load() > 0 })
		}
		b.mesh.Cut()
		defer b.mesh.Mend()
		if left {
			eventually(t, "the cave had resumed", func() bool { return a.Room("cave") != nil })
		}
		a.dial(as("ann", tickwire.DialOptions{}))
		g.diary.await(t, "realm joined", c.PlayerID(), 102)
	}
}

func TestAMatchThatEndsInAnOutageStaysEnded(t *testing.T) {
	t.Parallel()
	network := meshtest.New()
	n := newRealm(tickwire.Config{}).join(t, network, creating(host.RoomOptions{}))
	c := n.dial(tickwire.DialOptions{})
	match := n.Room(c.RoomID())
	n.mesh.Cut()
	n.in(c.RoomID(), func(w *tickwire.World) { w.Room().Close("") })
	wantDisconnect(t, awaitEnd(t, c), tickwire.Ended, "")
	n.log.await(t, "tried again")
	n.mesh.Mend()
	<-match.Done()
	for _, folder := range []string{"saves/", "leases/"} {
		if keys, err := network.Store().List(t.Context(), folder); len(keys) > 0 || err != nil {
			t.Errorf("the store has %v, %v", keys, err)
		}
	}
}

func TestAnEndlessStepCostsOneNode(t *testing.T) {
	t.Parallel()
	g, network, released := newRealm(tickwire.Config{}), meshtest.New(), make(chan struct{})
	defer close(released)
	g.trap(func() { <-released })
	a, b := g.join(t, network, host.Options{StallLimit: 3 * time.Second}), g.join(t, network, host.Options{})
	a.in("realm", setTrap)
	<-a.Done()
	eventually(t, "the room had left the directory", func() bool { return !b.lists("realm") })
	b.refuses(tickwire.DialOptions{}, tickwire.Crashed, "its code has failed")
	check(t, b.Err())
	b.open(host.RoomOptions{ID: "realm"})
	b.dial(tickwire.DialOptions{})
}

func TestAnArrivalThatCrashesItsRoomGoesBack(t *testing.T) {
	t.Parallel()
	g, crashes := newRealm(tickwire.Config{}), new(atomic.Int32)
	g.OnArrive(func(t *tickwire.Tick, _ *tickwire.Player, _ string) {
		if t.World.Room().ID() == "cave" {
			crashes.Add(1)
			panic("poison")
		}
	})
	n := g.serve(t, host.Options{Store: store.Memory(), Hosting: host.Hosting{Places: []host.RoomOptions{{ID: "cave"}}}})
	cave, c := n.Room("cave"), n.dial(tickwire.DialOptions{})
	n.move(c, "realm", "cave")
	<-cave.Done()
	eventually(t, "the player was back, and the cave open", func() bool {
		check(t, c.Poll())
		swords := swordsIn(g, n)
		return len(swords) == 2 && swords["realm"] == 1
	})
	if g.awaitHero(t, c, "realm"); crashes.Load() != 1 {
		t.Errorf("it crashed %d times", crashes.Load())
	}
}

func TestARoomMaySendAnArrivalOn(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	g.OnArrive(func(t *tickwire.Tick, p *tickwire.Player, _ string) {
		if t.World.Room().ID() == "hall" {
			p.Move("cave", nil)
		}
	})
	n := g.serve(t, host.Options{Hosting: host.Hosting{Places: []host.RoomOptions{{ID: "hall"}, {ID: "cave"}}}})
	c := n.dial(tickwire.DialOptions{Conditions: tickwire.Conditions{RTT: 100 * time.Millisecond}})
	n.move(c, "realm", "hall")
	if g.awaitHero(t, c, "cave"); strings.Count(g.diary.String(), "joined") != 1 {
		t.Errorf("the hooks were\n%s", &g.diary)
	}
}

func TestMatchingLooksPastARoomThatRefuses(t *testing.T) {
	t.Parallel()
	options := creating(host.RoomOptions{Properties: map[string]string{"ranked": "no"}})
	options.Hosting.Admit = func(a host.Applicant) error {
		return map[bool]error{true: errors.New("not your clan")}[a.Room.Properties["clan"] != "" && a.Room.Players > 0]
	}
	n := newRealm(tickwire.Config{}).serve(t, options)
	clan := n.dial(tickwire.DialOptions{Create: true, Properties: map[string]string{"clan": "x"}})
	if n.dial(tickwire.DialOptions{}).RoomID() == clan.RoomID() {
		t.Error("a stranger got in")
	}
	n.refuses(tickwire.DialOptions{Create: true, Properties: map[string]string{"ranked": "yes"}}, tickwire.Refused, `has the ranked "no"`)
}

func TestRecordsHoldNoHandles(t *testing.T) {
	t.Parallel()
	type Pets struct{ Best map[string][]tickwire.Entity }
	g := newRealm(tickwire.Config{})
	tickwire.Record[Pets](g.Game)
	_, err := g.try(t, host.Options{})
	wantError(t, err, "Pets.Best is an entity")
}

// Only after a crash can a player have had a seat that the save knows nothing of.
func TestAnOldPassOpensARestoredRoomOnlyAfterACrash(t *testing.T) {
	t.Parallel()
	for crashed, want := range map[bool]int{false: http.StatusGone, true: http.StatusOK} {
		g, network := newRealm(tickwire.Config{}), meshtest.New()
		a, b, kept := g.join(t, network, host.Options{}), g.join(t, network, host.Options{}), ledger.Ledger{Store: network.Store()}
		secret, err := kept.Secret(t.Context())
		check(t, err)
		lease, err := kept.Lease(t.Context(), "realm")
		check(t, err)
		pass := "." + proof.Sign(secret, proof.Seat{Player: "ann", Room: "realm", Node: lease.Value.Node, Run: lease.Value.Run, Build: proof.Build("realm", "")})
		if crashed {
			a.mesh.Cut()
			defer a.mesh.Mend()
		} else {
			check(t, a.Close())
		}
		eventually(t, "the room had resumed", func() bool { return b.Room("realm") != nil })
		if status, text := call(t, http.MethodPost, b.URL()+"rejoin", "", pass); status != want {
			t.Errorf("after a crash is %v, and the answer %d %s", crashed, status, text)
		}
	}
}
