package host_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/store"
)

// trap runs a function in the next step of the room that has the property "trap".
func (g *realm) trap(spring func()) {
	g.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		if t.World.Room().Property("trap") != "" {
			spring()
		}
	})
}

func setTrap(w *tickwire.World) { w.Room().SetProperty("trap", "set") }

func TestAPanicEndsOnlyItsRoom(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	g.trap(func() { panic("the secret plan") })
	n := g.serve(t, host.Options{})
	doomed := n.open(host.RoomOptions{ID: "doomed"})
	safe := n.dial(tickwire.DialOptions{})
	local, err := doomed.Join(t.Context(), "host")
	check(t, err)
	defer local.Close()
	victims := []*tickwire.Client{local, n.dial(as("ann", tickwire.DialOptions{Room: "doomed"})), n.dial(tickwire.DialOptions{Room: "doomed", Transport: tickwire.WebSocket})}
	check(t, doomed.Do(setTrap))
	for _, c := range victims {
		why := awaitEnd(t, c)
		if wantDisconnect(t, why, tickwire.Crashed, "code failed"); strings.Contains(why.Error(), "secret") {
			t.Errorf("a player was told %q", why)
		}
	}
	<-doomed.Done()
	wantError(t, doomed.Do(func(*tickwire.World) {}), "the secret plan")
	n.log.await(t, "crash_test.go")
	g.awaitHero(t, safe, "realm")
	g.awaitHero(t, n.dial(as("ann", tickwire.DialOptions{})), "realm") // her records are free again
	check(t, n.Err())
}

func TestACrashedRoomGoesBackToItsSave(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	g.trap(func() { panic("oops") })
	n := g.serve(t, host.Options{Store: store.Memory()})
	first := n.Room("realm")
	n.in("realm", func(w *tickwire.World) { g.weather.Edit(w).Storms = 5 })
	check(t, first.Save(t.Context()))
	n.in("realm", func(w *tickwire.World) {
		g.weather.Edit(w).Storms = 6
		setTrap(w)
	})
	<-first.Done()
	eventually(t, "the room was open again", func() bool { return n.Room("realm") != nil })
	n.in("realm", func(w *tickwire.World) {
		if got := g.weather.Get(w).Storms; got != 5 {
			t.Errorf("it has %d storms, want the 5 of the save", got)
		}
	})
}

func TestAPanicInOnStartIsAnError(t *testing.T) {
	t.Parallel()
	g := newRealm(tickwire.Config{})
	g.OnStart(func(w *tickwire.World) {
		if w.Room().ID() == "cursed" {
			panic("no floor")
		}
	})
	n := g.serve(t, host.Options{})
	for range 2 {
		_, err := n.Open(t.Context(), host.RoomOptions{ID: "cursed"})
		wantError(t, err, "no floor")
	}
	if n.open(host.RoomOptions{ID: "realm"}) != n.Room("realm") {
		t.Error("opening a room that is open gave another")
	}
}

func TestAnEndlessStepIsAbandonedAndTheNodeDrains(t *testing.T) {
	t.Parallel()
	g, released, steps := newRealm(tickwire.Config{}), make(chan struct{}), new(atomic.Int32)
	g.trap(func() {
		steps.Add(1)
		<-released
	})
	n := g.serve(t, host.Options{StallLimit: 3 * time.Second})
	stuck := n.open(host.RoomOptions{})
	safe, victim := n.dial(tickwire.DialOptions{}), n.dial(tickwire.DialOptions{Room: stuck.Info().ID})
	check(t, stuck.Do(setTrap))
	wantDisconnect(t, awaitEnd(t, victim), tickwire.Crashed, "did not return")
	eventually(t, "the node was unhealthy", func() bool {
		status, _ := call(t, http.MethodGet, n.URL()+"healthz", "", "")
		return status == http.StatusServiceUnavailable
	})
	_, err := n.Open(t.Context(), host.RoomOptions{})
	wantError(t, err, "shutting down")

	close(released)
	n.in("realm", func(w *tickwire.World) { g.weather.Edit(w).Storms = 9 })
	eventually(t, "the other room played on", func() bool {
		check(t, safe.Poll())
		return g.weather.Get(safe.World()).Storms == 9
	})
	safe.Close()
	<-n.Done()
	if wantError(t, n.Err(), "did not return"); steps.Load() != 1 {
		t.Errorf("the abandoned room ran %d steps", steps.Load())
	}
}

func TestDrainLetsMatchesFinishUntilItsDeadline(t *testing.T) {
	t.Parallel()
	n := newRealm(tickwire.Config{}).serve(t, host.Options{Hosting: host.Hosting{Created: &host.RoomOptions{}}})
	resident, short, long := n.dial(tickwire.DialOptions{}), n.dial(tickwire.DialOptions{Create: true}), n.dial(tickwire.DialOptions{Create: true})
	ctx, deadline := context.WithCancel(t.Context())
	drained := make(chan error)
	go func() { drained <- n.Drain(ctx) }()
	wantDisconnect(t, awaitEnd(t, resident), tickwire.ServerClosed, "shutting down")
	if status, text := call(t, http.MethodPost, n.URL()+"join?create=1", "", ""); status != http.StatusServiceUnavailable || !strings.Contains(text, "shutting down") {
		t.Errorf("creating a room gave %d %s", status, text)
	}
	n.in(short.RoomID(), func(w *tickwire.World) { w.Room().Close("") })
	wantDisconnect(t, awaitEnd(t, short), tickwire.Ended, "")
	n.awaitHero(t, long, "")
	deadline()
	wantDisconnect(t, awaitEnd(t, long), tickwire.ServerClosed, "shutting down")
	check(t, <-drained)
}
