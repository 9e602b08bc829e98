package clustertest

import (
	"maps"
	"slices"
	"sync"
	"testing"
	"time"
)

// These mostly wait for time-outs, so they run at once however few cores there are.
func TestProcesses(t *testing.T) {
	var group sync.WaitGroup
	for name, test := range map[string]func(*testing.T){
		"a node is killed":   nodeIsKilled,
		"NATS is killed":     natsIsKilled,
		"a node is frozen":   nodeIsFrozen,
		"kills lose no save": killsLoseNoSave,
	} {
		group.Go(func() { t.Run(name, test) })
	}
	group.Wait()
}

func nodeIsKilled(t *testing.T) {
	rooms, players := 3, 4
	if testing.Short() { // as under the race detector, where one process cannot play for so many
		rooms, players = 1, 2
	}
	r := newRig(t, rooms, players)
	within := func(limit time.Duration, since time.Time, what string) {
		took := time.Since(since).Round(10 * time.Millisecond)
		if t.Logf("%s after %v", what, took); took > limit {
			t.Errorf("that is more than %v", limit)
		}
	}
	killed := time.Now()
	r.nodes["a"].kill()
	for _, name := range []string{"b", "c"} {
		eventually(t, name+" lists no room on a", func() bool { return !slices.Contains(slices.Collect(maps.Values(r.list(name))), "a") })
	}
	within(10*time.Second, killed, "its rooms left the directory")
	r.awaitAway("a")
	r.awaitWalking()
	within(15*time.Second, killed, "its players were walking in their restored rooms")

	r.undisturbed("b", "c")
	if restored := r.restored(); !slices.Equal(restored, r.nodes["a"].rooms) {
		t.Errorf("the rooms restored were %q", restored)
	}
}

func natsIsKilled(t *testing.T) {
	const longerThanALease = 7 * time.Second
	r := newRig(t, 1, 2)
	before := r.list("a")
	r.nats.kill()
	time.Sleep(longerThanALease)
	r.awaitWalking()

	r.nats = start(t, r.natsRole...)
	r.nats.expect("ready")
	r.awaitSaves()
	time.Sleep(longerThanALease)
	r.join("b", "field-a0", "a")
	r.awaitWalking()
	r.undisturbed("a", "b", "c")
	for name := range r.nodes {
		if after := r.list(name); !maps.Equal(before, after) {
			t.Errorf("%s lists %v, and before it was %v", name, after, before)
		}
	}
	if restored := r.restored(); len(restored) > 0 {
		t.Errorf("running rooms were taken: %q", restored)
	}
}
