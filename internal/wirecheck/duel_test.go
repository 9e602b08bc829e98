package wirecheck

import (
	"math"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

type (
	// Controls takes two parts.
	Controls struct {
		Serial     int32      `net:"delta=linear"`
		Push       float64    `net:"range=-1..1,step=0.25"`
		Yaw        geom.Angle `net:"bits=16"`
		Zoom       float32
		A, B, C, D bool
		Fire       bool `net:"press"`
		Gear       int8
	}
	Rail struct {
		X    float64 `net:"range=-200..200,step=0.125,smooth"`
		Step int32
	}
	Bullet struct {
		Born, Place int32
		Roll, Wind  uint64
	}
	Shot struct{ Born int32 }
	Peek struct{ View int32 }
)

// A sight is what a handler on the server got.
type sight struct {
	tick   int
	rail   Rail // in the player's view
	input  Controls
	onTime bool
	view   int // as a message's value names it
}

// A duel is the game for time and prediction.
type duel struct {
	*tickwire.Game
	rails  *tickwire.Store[Rail]
	rail   tickwire.Entity
	onTime uint64

	mu                  sync.Mutex
	inputs, peeks, asks []sight
}

func newDuel() *duel {
	g := tickwire.NewGame("duel", tickwire.Config{
		TickRate: 60, SendRate: 25, Timeout: time.Minute, MessageRate: 999,
		MaxRewind: 205 * time.Millisecond, Extrapolation: 70 * time.Millisecond, Smoothing: 90 * time.Millisecond,
	})
	d := &duel{Game: g, rails: tickwire.Component[Rail](g)}
	bullets, shots := tickwire.Component[Bullet](g), tickwire.Action[Shot](g)
	hero, ball, rail := g.Kind("hero"), g.Kind("ball", tickwire.PredictedByAll), g.Kind("rail", d.rails.With(Rail{}))
	pet, bullet := g.Kind("pet", tickwire.Unpredicted), g.Kind("bullet")
	g.OnStart(func(w *tickwire.World) { d.rail, _ = w.Spawn(rail), w.Spawn(ball) })
	g.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) {
		p.Control(t.World.Spawn(hero))
		t.World.Spawn(pet, tickwire.OwnedBy(p))
	})
	tickwire.Broadcast(tickwire.OnInput(g, func(t *tickwire.Tick, e tickwire.Entity, in Controls) {
		player := t.World.Owner(e)
		s, onTime := d.look(t, player, 0), player.InputStats().OnTime
		s.input, s.onTime, d.onTime = in, onTime > d.onTime, onTime
		if d.keep(&d.inputs, s); !in.Fire {
			return
		}
		shots.Do(t, e, Shot{int32(t.Number)})
		for place := range int32(2) {
			b := Bullet{int32(t.Number), place, t.Rand(e).Uint64(), t.Rand(tickwire.Entity{}).Uint64()}
			t.World.Spawn(bullet, tickwire.SpawnedBy(e), bullets.With(b))
		}
	}))
	g.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		d.rails.Set(t.World, d.rail, Rail{150 * math.Sin(float64(t.Number)/3), int32(t.Number)})
		if t.Number%11 == 0 {
			t.World.Teleport(d.rail)
		}
		for e, b := range bullets.All(t.World) {
			if t.Number > int64(b.Born)+12 {
				t.World.Despawn(e)
			}
		}
	})
	peeks := tickwire.Event[Peek](g, tickwire.Unreliable)
	peeks.Allow(tickwire.Anyone)
	peeks.OnServer(0, func(t *tickwire.Tick, m *tickwire.Message[Peek]) {
		d.keep(&d.peeks, d.look(t, m.From, m.Value.View))
	})
	tickwire.Request(g, tickwire.Anyone, func(t *tickwire.Tick, m *tickwire.Message[Peek]) (Score, error) {
		d.keep(&d.asks, d.look(t, m.From, m.Value.View))
		return Score{}, nil
	})
	return d
}

func (d *duel) look(t *tickwire.Tick, p *tickwire.Player, view int32) sight {
	rail, _ := d.rails.At(p.View(), d.rail)
	return sight{tick: int(t.Number), rail: rail, view: int(view)}
}

func (d *duel) keep(list *[]sight, s sight) {
	d.mu.Lock()
	defer d.mu.Unlock()
	*list = append(*list, s)
}
