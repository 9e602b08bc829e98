package tickwire

import (
	"errors"
	"slices"
)

// Tick is one step of a world.
type Tick struct {
	World *World
	// Number is the server's count of steps, and never wraps. A client is ahead of it.
	Number int64
	// Dt is the length of a step, in seconds.
	Dt float32
	// Replaying is set when a client runs a tick again, after a correction. An
	// effect that must not repeat can wait for it to be clear, or be an [Action].
	Replaying bool
}

// Side says where a system runs.
type Side uint8

const (
	// OnServer is for the authority.
	OnServer Side = 1 << iota
	// OnClients is for presentation. It runs once in each tick, and is never replayed.
	OnClients
	// InPrediction is for the steps that clients predict and replay.
	InPrediction
	// OnBoth is the server and presentation.
	OnBoth = OnServer | OnClients
)

type system struct {
	side  Side
	order int
	run   func(*Tick)
}

// System adds a function that runs once in every tick. Systems run by rising
// order, and at equal order as they were added. On the server they follow joins,
// owners' writes, messages, leaves and input. On a client, Poll runs those
// InPrediction after the input, and those OnClients last of all.
func (g *Game) System(side Side, order int, run func(t *Tick)) {
	if hasServer || side != OnServer {
		g.addSystem(side, order, run)
	}
}

func (g *Game) addSystem(side Side, order int, run func(t *Tick)) {
	g.declare(func() error {
		at := slices.IndexFunc(g.systems, func(s system) bool { return s.order > order })
		if at < 0 {
			at = len(g.systems)
		}
		g.systems = slices.Insert(g.systems, at, system{side, order, run})
		if side&InPrediction != 0 {
			g.steps++
		}
		if side == 0 || side > OnServer|InPrediction {
			return errors.New("a system's Side must be OnServer, OnClients, OnBoth, InPrediction or OnServer|InPrediction")
		}
		return checkHook(run)
	})
}

// OnStep adds the game's rules: a system of order 0 that runs on the server, and
// ahead of it on clients. There it changes only what the client predicts: EditAll
// skips the rest, other changes to it do not last, and events are not sent.
//
// Both sides must come to the same result, so a step reads nothing but the world,
// and draws from [Tick.Rand]. Its loops over stores and children go in the order
// of handles. On the server Get, All and Position give what is not predicted as
// clients have it, quantised.
func (g *Game) OnStep(step func(t *Tick)) { g.System(OnServer|InPrediction, 0, step) }

func (g *Game) runSystems(side Side, t *Tick) {
	w := t.World
	for _, s := range g.systems {
		if s.side&side == 0 {
			continue
		}
		if side == OnServer {
			w.server.share(s.side&InPrediction != 0)
		}
		s.run(t)
		w.near.release()
	}
}

// share says whether the server is in code that clients run too.
func (s *server) share(shared bool) {
	s.world.stepping, s.world.mirrored = shared, shared && s.foreseen
}

func (c *Client) runSystems() {
	t, now := &c.step, c.predictor.tick
	if c.game == nil || c.paused {
		return
	}
	if t.Number == 0 {
		t.Number = max(now-1, 0)
	}
	for t.Number = max(t.Number, now-int64(maxCatchUp(c.clock.TickRate))); t.Number < now; {
		t.Number++
		c.world.forgetDraws()
		c.game.runSystems(OnClients, t)
	}
}
