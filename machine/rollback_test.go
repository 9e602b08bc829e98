package machine_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/machine"
	"github.com/tickwire/tickwire/netsim"
)

type (
	Fighter struct{ Swings, Luck uint16 }
	Buttons struct {
		Swing bool `net:"press"`
		Throw bool `net:"press"`
	}
)

// A fight has heroes who swing for 30 ticks, and throw things that do so and then vanish.
type fight struct {
	rig
	fighters *tickwire.Store[Fighter]
	buttons  *tickwire.Input[Buttons]
	// forbidden is a rule that only the server knows.
	forbidden bool
	predicted journal // the clients' enters and exits of swing
}

func declareFight() *fight {
	f := new(fight)
	note := func(t *Tick, what string) {
		if !t.World.IsServer() {
			f.predicted.add(map[bool]string{true: "replay "}[t.Replaying] + what)
		}
	}
	f.declare(machine.Rules[Stance]{States: states{idle: {}, stunned: {}, swing: {
		CanEnter: func(t *Tick, _ Entity, _ Stance) bool { return !f.forbidden || !t.World.IsServer() },
		Enter: func(t *Tick, e Entity, _ Stance) {
			if note(t, "enter"); f.fighters.Has(t.World, e) {
				f.fighters.Edit(t.World, e).Swings++
			}
		},
		Exit: func(t *Tick, e Entity, _ Stance) {
			if note(t, "exit"); !f.fighters.Has(t.World, e) {
				t.World.Despawn(e)
			}
		},
		Step: func(t *Tick, e Entity, ticks int64) {
			if ticks == 30 {
				f.Go(t, e, idle)
			}
		},
	}}})
	f.fighters = tickwire.Component[Fighter](f.game)
	f.buttons = tickwire.OnInput(f.game, func(t *Tick, e Entity, in Buttons) {
		if in.Swing {
			f.Go(t, e, swing)
		}
		if in.Throw && (!f.forbidden || !t.World.IsServer()) {
			t.World.Spawn(tickwire.SpawnedBy(e), f.With(swing))
		}
	})
	f.game.OnJoin(func(t *Tick, p *tickwire.Player) {
		if p.ID() != "spectator" {
			p.Control(t.World.Spawn(f.With(idle), f.fighters.With(Fighter{})))
		}
	})
	return f
}

func startFight(t *testing.T) (f *fight, ann *netsim.Client, screen *journal) {
	f = declareFight()
	f.start(t)
	ann = must(f.Join("ann"))
	screen = f.watch(ann)
	f.buttons.Set(ann.Client, Buttons{})
	f.Run(3 * time.Second)
	screen.want(t, "show idle")
	return f, ann, screen
}

// press runs until the client has shown its guess, but the server has not got there.
func (f *fight) press(c *netsim.Client, buttons Buttons) {
	f.buttons.Set(c.Client, buttons)
	f.buttons.Set(c.Client, Buttons{})
	f.Step()
	f.Step()
}

func (f *fight) swings(c *netsim.Client) uint16 {
	fighter, _ := f.fighters.Get(c.World(), c.Controlled())
	return fighter.Swings
}

func TestARightPredictionIsNeverCorrected(t *testing.T) {
	f, ann, screen := startFight(t)
	f.press(ann, Buttons{Swing: true})
	screen.want(t, "hide idle, show swing")
	check(t, f.In(f.World(), ann.Controlled(), idle), "the server was not behind")
	f.Run(2 * time.Second)
	screen.want(t, "hide swing, show idle")
	f.press(ann, Buttons{Throw: true})
	screen.want(t, "show swing")
	f.Run(2 * time.Second)
	screen.want(t, "hide swing")
	f.predicted.want(t, "enter, exit, enter, exit")
	check(t, ann.Stats().Corrections == 0 && f.swings(ann) == 1, "%d corrections, %d swings", ann.Stats().Corrections, f.swings(ann))
}

func TestAWrongTransitionIsUndoneWithNoCallbacks(t *testing.T) {
	f, ann, screen := startFight(t)
	f.forbidden = true
	f.press(ann, Buttons{Swing: true})
	screen.want(t, "hide idle, show swing")
	check(t, f.swings(ann) == 1, "Enter had no effect")
	f.Run(500 * time.Millisecond)
	screen.want(t, "hide swing, show idle")
	f.predicted.want(t, "enter")
	check(t, ann.Stats().Corrections == 1 && f.swings(ann) == 0, "%d corrections, %d swings", ann.Stats().Corrections, f.swings(ann))

	f.press(ann, Buttons{Throw: true})
	f.Run(500 * time.Millisecond)
	screen.want(t, "show swing, hide swing")
}

func TestReplaysRepeatEnterButNotTheDisplay(t *testing.T) {
	f, ann, screen := startFight(t)
	f.press(ann, Buttons{Swing: true})
	for range 2 { // each corrects a tick before the swing
		f.do(func(t *Tick) { f.fighters.Edit(t.World, ann.Controlled()).Luck++ })
	}
	f.Run(500 * time.Millisecond)
	f.predicted.want(t, "enter, replay enter, replay enter")
	screen.want(t, "hide idle, show swing")
	check(t, f.swings(ann) == 1, "%d swings", f.swings(ann))
}

func TestTheServersTransitionIsShownButNotRun(t *testing.T) {
	f, ann, screen := startFight(t)
	f.move(ann.Controlled(), swing)
	f.Run(500 * time.Millisecond)
	f.predicted.want(t, "")
	screen.want(t, "hide idle, show swing")
	check(t, f.swings(ann) == 1, "%d swings", f.swings(ann))
}

func TestAClientMovesOnlyWhatItPredicts(t *testing.T) {
	f := declareFight()
	var other Entity
	tries := 0
	f.game.System(tickwire.InPrediction, 0, func(tick *Tick) {
		if f.In(tick.World, other, swing) {
			tries++
			check(t, !f.Go(tick, other, stunned), "it moved")
		}
	})
	f.start(t)
	must(f.Join("ann"))
	f.Run(2 * time.Second)
	other = f.World().Spawn(f.With(swing), f.fighters.With(Fighter{}))
	f.Run(2 * time.Second)
	check(t, tries > 0, "it was never tried")
	f.predicted.want(t, "")
}

func TestAnUnpredictedStateIsShownWithTheView(t *testing.T) {
	f, ann, _ := startFight(t)
	spectator, hero := must(f.Join("spectator")), ann.Controlled()
	screen := f.watch(spectator)
	f.OnDisplay(spectator.Client, func(e Entity, state Stance) {
		now, _ := f.Store().Get(spectator.World(), e)
		check(t, state != swing || spectator.Clock().Interpolated >= float64(now.Since), "shown at %v, before %d", spectator.Clock().Interpolated, now.Since)
	}, nil)
	f.RunUntil(3*time.Second, func() bool { return spectator.World().Alive(hero) })
	screen.want(t, "show idle")
	f.Run(time.Second)
	f.press(ann, Buttons{Swing: true})
	f.Run(2 * time.Second)
	screen.want(t, "hide idle, show swing, hide swing, show idle")

	late := f.watch(spectator)
	for _, step := range []struct {
		change func(w *tickwire.World)
		want   string
	}{
		{func(w *tickwire.World) { f.Store().Remove(w, hero) }, "hide idle"},
		{func(w *tickwire.World) { w.Set(hero, f.With(stunned)) }, "show stunned"},
		{func(w *tickwire.World) { w.Set(hero, tickwire.OwnerOnly) }, "hide stunned"},
		{func(w *tickwire.World) { w.Set(hero, tickwire.Always) }, "show stunned"},
		{func(*tickwire.World) { spectator.Close() }, "hide stunned"},
	} {
		step.change(f.World())
		f.Run(time.Second)
		screen.want(t, step.want)
	}
	late.want(t, "show idle, hide idle, show stunned, hide stunned, show stunned, hide stunned")
}

func TestDisplaysPairUpUnderFaults(t *testing.T) {
	shows := 0
	must(netsim.Check(netsim.CheckOptions{Runs: 6}, func(uint64) netsim.Scenario {
		f := declareFight()
		return netsim.Scenario{Game: f.game, Play: func(c *tickwire.Client, random *rand.Rand) func() {
			shown := map[Entity]Stance{}
			f.OnDisplay(c, func(e Entity, s Stance) {
				check(t, shown[e] == 0 && s != 0, "%v shows %v over %v", e, s, shown[e])
				shown[e] = s
				shows++
			}, func(e Entity, s Stance) {
				check(t, shown[e] == s && c.World().Alive(e), "%v hides %v, not %v, or is gone", e, s, shown[e])
				delete(shown, e)
			})
			return func() {
				check(t, len(shown) == f.Store().Len(c.World()), "%d of %d are shown", len(shown), f.Store().Len(c.World()))
				f.buttons.Set(c, Buttons{random.IntN(20) == 0, random.IntN(30) == 0})
			}
		}}
	}))
	check(t, shows > 100, "only %d shows", shows)
}
