package tickwire

import (
	"errors"
	"slices"
	"time"
)

// Tick is one step of a world.
type Tick struct {
	World *World
	// Number rises with each step, and never wraps. A client counts by its own
	// clock, and skips ahead if it falls behind the server.
	Number int64
	// Dt is the length of a step, in seconds.
	Dt float32
}

// Side says where a system runs.
type Side uint8

// The sides.
const (
	OnServer Side = 1 << iota
	OnClients
	OnBoth = OnServer | OnClients
)

type system struct {
	side  Side
	order int
	run   func(*Tick)
}

// System adds a function that runs once in every tick. Systems run by rising
// order, and at equal order as they were added. On the server they follow joins,
// owners' writes, messages, leaves and input. On a client, Poll runs them last.
func (g *Game) System(side Side, order int, run func(t *Tick)) {
	g.declare(func() error {
		at := slices.IndexFunc(g.systems, func(s system) bool { return s.order > order })
		if at < 0 {
			at = len(g.systems)
		}
		g.systems = slices.Insert(g.systems, at, system{side, order, run})
		return errors.Join(checkHook(run), checkRange("a system's Side", side, OnServer, OnBoth))
	})
}

// OnStep adds a system of order 0 on the server.
func (g *Game) OnStep(step func(t *Tick)) { g.System(OnServer, 0, step) }

func (g *Game) runSystems(side Side, t *Tick) {
	for _, s := range g.systems {
		if s.side&side != 0 {
			s.run(t)
		}
	}
}

// maxClientSteps bounds the ticks that one Poll makes up for.
const maxClientSteps = 8

func (c *Client) runSystems() {
	if c.game == nil || !c.replicator.hasGlobals || c.paused {
		return
	}
	c.mu.Lock()
	now, period, newest := c.now(), c.period, c.receiver.Tick
	c.mu.Unlock()
	if c.step.World == nil {
		c.step = Tick{World: c.world, Number: newest - 1, Dt: 1 / float32(time.Second/period)}
		c.nextStep = now - period/2
	}
	if behind := now - c.nextStep; behind >= maxClientSteps*period {
		c.nextStep += (behind/period - maxClientSteps + 1) * period
	}
	c.step.Number = max(c.step.Number, newest-maxClientSteps)
	for ; c.nextStep <= now; c.nextStep += period {
		c.step.Number++
		c.game.runSystems(OnClients, &c.step)
	}
}
