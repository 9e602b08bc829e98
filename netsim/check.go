package netsim

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/tickwire/tickwire"
)

// Scenario is a game to check, and how to play it. All its choices must follow
// from the seed and the generators that it is given.
type Scenario struct {
	// Game may be the same in every run, if it keeps all its state in the world.
	Game *tickwire.Game
	// Play, if set, is called for each new client, and returns what that does in a frame.
	Play func(c *tickwire.Client, random *rand.Rand) (frame func())
	// Hide, if set, turns on the check for leaks. It runs last in every tick,
	// and sets at random whatever the spy must not learn. If that player's
	// packets then depend on the generator, something has leaked. So nothing
	// that it sets may be shown later, or sway the game or Play.
	Hide func(w *tickwire.World, spy *tickwire.Player, random *rand.Rand)
	// Verify, if set, checks the game's own invariants after every tick.
	Verify func(w *tickwire.World) error
}

// CheckOptions adjusts [Check]. The zero value is 20 runs from seed 1.
type CheckOptions struct {
	_ [0]func() // rules out ==, so that any field can be added

	// Runs is how many. Each takes the seed after the last one's.
	Runs int
	Seed uint64
	// Players is how many come and go. The default is 4.
	Players int
	// Length is the virtual time for which faults rage. The default is 12 seconds.
	Length time.Duration
}

// Failure is a check that failed.
type Failure struct {
	// Seed replays it, with Runs at 1.
	Seed uint64
	Err  error
}

func (f *Failure) Error() string { return fmt.Sprintf("seed %d: %v", f.Seed, f.Err) }
func (f *Failure) Unwrap() error { return f.Err }

// Check plays a game while clients join, leave, stall, resume, reconnect and move, under
// up to 25% loss, 25% duplication, a second of latency each way, partitions and
// wrapping counters. It requires throughout that
//
//   - messages keep their Delivery within each connection,
//   - appearances and disappearances pair up,
//   - the engine's records agree and stay within their bounds,
//   - no problem is reported, and nothing hidden leaks.
//
// Then it heals the network and stops the game's systems, and requires that
// every client holds just its scope, with the server's values, and that nothing
// is left queued. It returns how many packets were sent, and the first [*Failure].
func Check(options CheckOptions, setup func(seed uint64) Scenario) (packets int, err error) {
	options.Players, options.Length = cmp.Or(options.Players, 4), cmp.Or(options.Length, 12*time.Second)
	if options.Runs < 0 || options.Players < 0 || options.Length < 0 {
		return 0, errors.New("CheckOptions.Runs, Players and Length must not be negative")
	}
	for i := range cmp.Or(options.Runs, 20) {
		seed := cmp.Or(options.Seed, 1) + uint64(i)
		if err := checkSeed(options, seed, setup, &packets); err != nil {
			return packets, &Failure{seed, err}
		}
	}
	return packets, nil
}

func checkSeed(options CheckOptions, seed uint64, setup func(uint64) Scenario, packets *int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	t := &trial{Scenario: setup(seed), options: options, packets: packets}
	if err := t.rage(seed); err != nil {
		return err
	}
	if err := t.heal(); err != nil || t.Hide == nil {
		return err
	}

	var seen [2][]spied
	options.Length /= 2
	for twin := range seen {
		t := &trial{Scenario: setup(seed), options: options, packets: packets, spying: true, secrets: rand.New(rand.NewPCG(seed, uint64(twin)))}
		if err := t.rage(^seed); err != nil {
			return err
		}
		seen[twin] = t.spied
	}
	return compareSpied(seen[0], seen[1])
}

// spied is a packet for the player from whom things are hidden.
type spied struct {
	at   time.Duration
	data []byte
}

func compareSpied(a, b []spied) error {
	for i := range min(len(a), len(b)) {
		if a[i].at != b[i].at || !bytes.Equal(a[i].data, b[i].data) {
			return fmt.Errorf("something hidden leaks: at %v, a packet for %q depends on what Hide has set", a[i].at, playerName(0))
		}
	}
	if len(a) != len(b) {
		return fmt.Errorf("something hidden leaks: the number of packets for %q depends on what Hide has set", playerName(0))
	}
	return nil
}
