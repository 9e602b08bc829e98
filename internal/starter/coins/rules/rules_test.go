package rules

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/netsim"
)

// start joins two players over a bad network, in virtual time.
func start(t *testing.T) (network *netsim.Network, ann, bob *netsim.Client) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	network, err := netsim.New(Game, netsim.Options{
		Seed:       1,
		Conditions: tickwire.Conditions{RTT: 150 * time.Millisecond, Loss: 0.05},
	})
	must(err)
	ann, err = network.Join("ann")
	must(err)
	bob, err = network.Join("bob")
	must(err)
	network.Run(5 * time.Second)
	if !ann.Joined() || !bob.Joined() {
		t.Fatal("the players did not join")
	}
	t.Cleanup(func() { must(network.Err()) })
	return network, ann, bob
}

// runnerOf returns a player's runner as some world has it.
func runnerOf(player *netsim.Client, w *tickwire.World) Runner {
	runner, _ := runners.Get(w, player.Controlled())
	return runner
}

// chase has a player run for the coin.
func chase(player *netsim.Client) { player.OnFrame(Bot(player.Client, 0)) }

// stop has a player stand still, and waits until all agree with the server.
func stop(t *testing.T, network *netsim.Network, player *netsim.Client) {
	t.Helper()
	player.OnFrame(func() { moves.Set(player.Client, Move{}) })
	network.Run(time.Second)
	if err := network.Settle(5 * time.Second); err != nil {
		t.Fatal(err)
	}
}

func TestRunnerMovesBeforeTheServerHears(t *testing.T) {
	network, ann, _ := start(t)
	before := runnerOf(ann, ann.World())
	moves.Set(ann.Client, Move{X: 1})
	network.Step()
	network.Step()
	if runnerOf(ann, ann.World()).Pos.X < before.Pos.X+0.1 {
		t.Error("Ann's runner has not moved on her own client")
	}
	if runnerOf(ann, network.World()).Pos.X > before.Pos.X+0.1 {
		t.Error("the server has moved it already, so this shows no prediction")
	}
}

func TestOthersMoveSmoothly(t *testing.T) {
	network, ann, bob := start(t)
	const frameRate = 120 // several frames to a tick
	last := runnerOf(ann, bob.World()).Pos
	var longest float32
	bob.SetFrameRate(frameRate)
	bob.OnFrame(func() {
		seen, _ := runners.At(bob.View(), ann.Controlled())
		longest, last = max(longest, seen.Pos.Dist(last)), seen.Pos
	})
	moves.Set(ann.Client, Move{X: 1})
	network.Run(10 * time.Second)
	if last.X != size {
		t.Errorf("Bob sees Ann at %v, not at the wall", last)
	}
	if longest > 2.0*speed/frameRate {
		t.Errorf("Bob saw Ann jump by %v in one frame", longest)
	}
}

func TestScoringIsPredicted(t *testing.T) {
	network, ann, bob := start(t)
	player := network.World().Player("ann")
	corrections, missed := ann.Stats().Corrections, player.InputStats().Missed
	chase(ann)
	network.Run(20 * time.Second)
	stop(t, network, ann)
	if score := runnerOf(ann, bob.World()).Score; score < 10 {
		t.Errorf("Bob sees that Ann took only %d coins", score)
	}
	// With no rival, only an input that the server had to guess may need a correction.
	corrections, missed = ann.Stats().Corrections-corrections, player.InputStats().Missed-missed
	if corrections > missed {
		t.Errorf("Ann was corrected %d times, for %d missed inputs", corrections, missed)
	}
}

func TestWrongPredictionIsTakenBack(t *testing.T) {
	network, ann, _ := start(t)
	chase(ann)
	if !network.RunUntil(time.Minute, func() bool { return runnerOf(ann, ann.World()).Score > 0 }) {
		t.Fatal("Ann never reached the coin")
	}
	// The server is not there yet. Move its coin, as a quicker rival would.
	coin.Edit(network.World()).Pos = geom.V2(size, 0)
	stop(t, network, ann)
	if score := runnerOf(ann, ann.World()).Score; score != 0 {
		t.Errorf("Ann kept a score of %d", score)
	}
}
