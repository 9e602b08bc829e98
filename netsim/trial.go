package netsim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/simhook"
)

const (
	// faultGap is the mean time between two things happening to one player.
	faultGap = 1200 * time.Millisecond
	// healLimit covers a queue draining at the least budget that congestion leaves.
	healLimit = 5 * time.Minute
)

// trial is one run of a scenario.
type trial struct {
	Scenario
	options CheckOptions
	packets *int
	network *Network
	random  *rand.Rand
	// seats has each player's newest client, and guests all that have not ended.
	seats, guests []*guest
	// While spying, faults strike only the first player, whose packets are kept.
	// The others' packets differ between twins, and must not change what they do.
	spying bool
	spied  []spied
	// secrets is all that differs between twins.
	secrets *rand.Rand
}

// guest is a client, and the entities that have appeared to it.
type guest struct {
	*Client
	present map[tickwire.Entity]bool
}

func playerName(seat int) string { return fmt.Sprint("player", seat) }

func (t *trial) rage(seed uint64) (err error) {
	t.random = rand.New(rand.NewPCG(seed, 3))
	nearWrap := func(widths ...int) uint64 { return 1<<widths[t.random.IntN(len(widths))] - 1 - t.random.Uint64N(200) }
	hooks := simhook.Hooks{Strict: true, FirstTick: int64(nearWrap(8, 16, 24, 32)), FirstNumber: nearWrap(8, 16, 20, 24)}
	// The first run has checked the game and the books, and its twins only compare packets.
	if hooks.Unaudited = t.spying; t.spying {
		hooks.Last = func() {
			if spy := t.network.world.Player(playerName(0)); spy != nil {
				t.Hide(t.network.world, spy, t.secrets)
			}
		}
		hooks.Tap = func(player string, packet []byte) {
			if player == playerName(0) {
				t.spied = append(t.spied, spied{t.network.Now(), slices.Clone(packet)})
			}
		}
	}
	if t.network, err = newNetwork(t.Game, Options{Seed: seed}, hooks); err != nil {
		return err
	}
	n := t.network
	t.seats = make([]*guest, t.options.Players)
	for chance := float64(n.core.Period()) / float64(faultGap); n.Now() < t.options.Length; {
		for seat, g := range t.seats {
			// The draws come first, so that twins stay in step whatever their clients do.
			strike, random := t.random.Float64() < chance, rand.NewPCG(t.random.Uint64(), 4)
			if g == nil || strike {
				t.strike(seat, rand.New(random))
			}
		}
		if err := t.step(); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) strike(seat int, random *rand.Rand) {
	g, roll := t.seats[seat], random.IntN(20)
	switch {
	case g == nil || g.err != nil || roll == 0:
		t.join(seat, random)
	case roll == 1:
		g.Stall(false)
		g.Close()
	case t.spying && seat != 0:
	case g.partitioned && roll < 16:
		g.Partition(false)
	case g.stalled && roll < 16:
		g.Stall(false)
	case roll < 5:
		g.Partition(true)
	case roll < 8:
		g.Stall(true)
	case roll < 10:
		g.ChangeAddress()
	case roll == 10:
		g.Drop()
	default:
		g.setConditions(randomConditions(random))
	}
}

func randomConditions(random *rand.Rand) tickwire.Conditions {
	// Each is often nothing, usually mild, and sometimes the worst.
	share := func() float64 {
		return [...]float64{0, 0.3 * random.Float64(), 0.3 * random.Float64(), random.Float64(), 1}[random.IntN(5)]
	}
	c := tickwire.Conditions{
		RTT: time.Duration(share() * share() * float64(2*time.Second)), Jitter: time.Duration(share() * float64(60*time.Millisecond)),
		Loss: 0.25 * share(), Burst: 6 * share(), Duplicate: 0.25 * share(), Reorder: 0.2 * share(),
	}
	if random.IntN(5) == 0 {
		c.Bandwidth = 4000 + random.IntN(30_000)
	}
	return c
}

func (t *trial) join(seat int, random *rand.Rand) {
	n := t.network
	if n.conditions = (tickwire.Conditions{}); !t.spying || seat == 0 {
		n.conditions = randomConditions(random)
	}
	c, err := n.Join(playerName(seat))
	if err != nil {
		n.report(err)
		return
	}
	if t.spying && seat != 0 {
		c.burst = time.Hour
	} else if random.IntN(4) == 0 {
		c.SetFrameRate(5 + random.IntN(40))
	}
	g, w := &guest{c, map[tickwire.Entity]bool{}}, c.World()
	t.seats[seat], t.guests = g, append(t.guests, g)
	w.OnAppear(func(e tickwire.Entity) {
		if g.present[e] || !w.Alive(e) {
			n.report(fmt.Errorf("entity %v appeared to %q twice, or was not there", e, c.player))
		}
		g.present[e] = true
	})
	w.OnDisappear(func(e tickwire.Entity, why tickwire.Departure) {
		if !g.present[e] || !w.Alive(e) || why == tickwire.Destroyed && n.world.Alive(e) {
			n.report(fmt.Errorf("entity %v disappeared from %q as %v without appearing, or while alive", e, c.player, why))
		}
		delete(g.present, e)
	})
	// Faults make for refusals, which are no mistake.
	if c.OnRefusal(func(*tickwire.Refusal) {}); t.Play != nil {
		c.OnFrame(t.Play(c.Client, random))
	}
}

func (t *trial) step() error {
	n := t.network
	before := n.packets
	n.Step()
	*t.packets += n.packets - before
	err := n.Err()
	if !t.spying {
		err = errors.Join(err, driver.CheckBooks(n.core))
	}
	if err == nil && t.Verify != nil {
		err = t.Verify(n.world)
	}
	for i := 0; i < len(t.guests) && err == nil; i++ {
		err = t.guests[i].check()
	}
	t.guests = slices.DeleteFunc(t.guests, func(g *guest) bool { return g.err != nil })
	if err != nil {
		return fmt.Errorf("at %v: %w", n.Now().Round(time.Millisecond), err)
	}
	return nil
}

func (g *guest) check() error {
	replicas := 0
	for e := range g.World().Entities() {
		if g.World().Role(e) != tickwire.LocalOnly {
			replicas++
		}
	}
	if replicas != len(g.present) || g.err != nil && replicas != 0 {
		return fmt.Errorf("%q has %d of the server's entities, and %d have appeared and not disappeared", g.player, replicas, len(g.present))
	}
	if why, ended := errors.AsType[*tickwire.Disconnect](g.err); ended {
		switch why.Reason {
		case tickwire.ProtocolError, tickwire.Incompatible, tickwire.Flooding, tickwire.Overwhelmed:
			return fmt.Errorf("%q was disconnected: %w", g.player, why)
		default:
		}
	}
	return nil
}

func (t *trial) heal() error {
	n := t.network
	driver.Pause(n.core)
	for _, g := range t.guests {
		driver.Pause(n.core, g.Client.Client)
		g.OnFrame(nil)
		g.Partition(false)
		g.Stall(false)
		g.setConditions(tickwire.Conditions{})
	}
	var unsettled error
	for end, ticks := n.Now()+healLimit, 1; n.Now() < end; ticks++ {
		if err := t.step(); err != nil {
			return err
		}
		if ticks%16 == 0 {
			if unsettled = t.atRest(); unsettled == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("after the network healed, %w", unsettled)
}

func (t *trial) atRest() error {
	n := t.network
	for _, g := range t.guests {
		err := driver.Compare(n.core, g.Client.Client)
		if err == nil {
			err = errors.Join(driver.CheckAtRest(n.core, g.Client.Client), g.ledger.balanced())
		}
		if err != nil {
			return fmt.Errorf("the client of %q is wrong: %w", g.player, err)
		}
	}
	if stats := n.core.Stats(); n.acceptor.Gate.Passes() > 2*stats.Players {
		return fmt.Errorf("%d passes are good for %d players", n.acceptor.Gate.Passes(), stats.Players)
	} else if stats.Malformed != 0 || stats.Connections != len(t.guests) {
		return fmt.Errorf("the server has %d connections for %d clients, and has counted %d malformed packets",
			stats.Connections, len(t.guests), stats.Malformed)
	}
	return nil
}
