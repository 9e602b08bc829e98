package sdkcheck

import (
	"time"

	"github.com/tickwire/tickwire"
)

type Fighter struct {
	Steps int32 `net:"smooth"`
}

type Stance struct {
	Pace int8 `net:"range=-3..3"`
}

type Round struct{ Clock uint32 }

// newRing declares a game that is predicted whole, broadcasts input, sends in every third tick and is quick to time out.
func newRing() *tickwire.Game {
	g := tickwire.NewGame("ring", tickwire.Config{
		TickRate: 60, SendRate: 20, Prediction: tickwire.PredictedByAll, Timeout: 2 * time.Second, Grace: time.Minute,
	})
	fighters := tickwire.Component[Fighter](g)
	round := tickwire.Global(g, Round{})
	stances := tickwire.OnInput(g, func(t *tickwire.Tick, e tickwire.Entity, in Stance) {
		fighters.Edit(t.World, e).Steps += int32(in.Pace)
	})
	tickwire.Broadcast(stances)
	stances.OnMissing(func(last Stance, _ int) (Stance, bool) { return last, true })
	g.OnStep(func(t *tickwire.Tick) { round.Edit(t.World).Clock++ })
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(fighters.With(Fighter{}), tickwire.OwnedBy(p)))
	})
	return g
}
