package host_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
)

func TestRecordsFollowAGuestFromRoomToRoom(t *testing.T) {
	t.Parallel()
	g, network := newRealm(tickwire.Config{}), meshtest.New()
	a, b := g.join(t, network, host.Options{}), g.join(t, network, host.Options{})
	b.open(host.RoomOptions{ID: "cave"})
	var last *tickwire.Client
	for visit := 1; visit <= 6; visit++ {
		room := []string{"realm", "cave"}[visit%2]
		c := a.dial(as("ann", tickwire.DialOptions{Room: room}))
		g.diary.await(t, room, "joined", c.PlayerID(), visit)
		if last != nil {
			wantDisconnect(t, awaitEnd(t, last), tickwire.Replaced, "another room")
		}
		if last = c; visit%3 == 0 {
			c.Close()
			last = nil
		}
	}
	stranger := a.dial(as("bob", tickwire.DialOptions{}))
	g.diary.await(t, "joined", stranger.PlayerID(), 1)
}

func TestADamagedRecordKeepsItsPlayerOutAndIsKept(t *testing.T) {
	t.Parallel()
	g, kept := newRealm(tickwire.Config{}), store.Memory()
	n := g.serve(t, host.Options{Store: kept})
	key := "records/realm/" + n.dial(as("ann", tickwire.DialOptions{})).PlayerID()
	check(t, n.Close())
	_, revision, err := kept.Get(t.Context(), key)
	check(t, err)
	revision, err = kept.Put(t.Context(), key, []byte("scribble"), revision)
	check(t, err)

	n = g.serve(t, host.Options{Store: kept})
	n.refuses(as("ann", tickwire.DialOptions{}), tickwire.Refused, "cannot be opened")
	n.log.await(t, key)
	check(t, n.Close())
	if _, now, _ := kept.Get(t.Context(), key); now != revision {
		t.Error("the damaged record was overwritten")
	}
}

func TestKicksAndBansReachEveryNode(t *testing.T) {
	t.Parallel()
	g, network, key := newRealm(tickwire.Config{}), meshtest.New(), host.NewKey()
	byToken := func(r *http.Request) (string, error) { return r.Header.Get("Authorization")[7:10], nil }
	a, b := g.join(t, network, host.Options{Key: key, Authenticate: byToken}), g.join(t, network, host.Options{Authenticate: byToken})
	ann := as("ann", tickwire.DialOptions{})

	c := b.dial(ann)
	check(t, b.Kick("ann", "cool off"))
	wantDisconnect(t, awaitEnd(t, c), tickwire.Kicked, "cool off")
	g.diary.await(t, "left ann kicked")

	c = b.dial(ann)
	check(t, b.Ban(t.Context(), "ann", "cheating", time.Hour))
	wantDisconnect(t, awaitEnd(t, c), tickwire.Banned, "cheating (until ")
	a.refuses(ann, tickwire.Banned, "cheating")
	g.diary.await(t, "left ann banned")
	a.refuses(tickwire.DialOptions{Ticket: mint(t, key, "ann", "realm", time.Minute)}, tickwire.Banned, "cheating")

	check(t, a.Unban(t.Context(), "ann"))
	c = b.dial(ann)
	a.in("realm", func(w *tickwire.World) { w.Player("ann").Ban("again", 0) })
	wantDisconnect(t, awaitEnd(t, c), tickwire.Banned, "again")
	a.refuses(ann, tickwire.Banned, "again")

	check(t, a.Ban(t.Context(), "bob", "briefly", time.Nanosecond))
	a.dial(as("bob", tickwire.DialOptions{}))
}
