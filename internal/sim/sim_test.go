package sim_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/sim"
	"github.com/tickwire/tickwire/netsim"
)

func TestMadeUpGamesSurviveFaults(t *testing.T) {
	runs := 40
	if testing.Short() {
		runs = 4
	}
	if _, err := netsim.Check(netsim.CheckOptions{Runs: runs}, sim.Scenario); err != nil {
		t.Fatalf("%v\nReplay it with `go run ./cmd/tickwire sim --runs 1 --seed N`.", err)
	}
}

func TestASeedReplaysARun(t *testing.T) {
	run := func(seed uint64) int {
		packets, err := netsim.Check(netsim.CheckOptions{Runs: 1, Seed: seed}, sim.Scenario)
		if err != nil {
			t.Fatal(err)
		}
		return packets
	}
	if first, again, other := run(3), run(3), run(4); first != again || first == other {
		t.Errorf("seed 3 sent %d packets and then %d, and seed 4 sent %d", first, again, other)
	}
}
