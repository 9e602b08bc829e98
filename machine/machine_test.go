package machine_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/machine"
)

// traced starts a machine whose callbacks are noted, and then ask a function what to do and answer.
func traced(t *testing.T, then func(r *rig, t *Tick, e Entity, call string) bool) (*rig, Entity, *journal) {
	r, j, all := new(rig), new(journal), states{}
	call := func(t *Tick, e Entity, words ...any) bool {
		j.add(words...)
		return then(r, t, e, (*j)[len(*j)-1])
	}
	for s := idle; s <= stunned; s++ {
		all[s] = machine.State[Stance]{
			CanEnter: func(t *Tick, e Entity, from Stance) bool { return call(t, e, "guard", s, "from", from) },
			CanExit:  func(t *Tick, e Entity, to Stance) bool { return call(t, e, "veto", s, "to", to) },
			Enter:    func(t *Tick, e Entity, from Stance) { call(t, e, "enter", s, "from", from) },
			Exit:     func(t *Tick, e Entity, to Stance) { call(t, e, "exit", s, "to", to) },
		}
	}
	r.declare(machine.Rules[Stance]{States: all, Changed: func(t *Tick, e Entity, from, to Stance) { call(t, e, "changed", from, to) }})
	r.start(t)
	e := r.World().Spawn(r.With(idle))
	r.Step()
	j.want(t, "enter idle from idle")
	return r, e, j
}

func calls(from, to string) string {
	return strings.NewReplacer("A", from, "B", to).Replace("guard B from A, veto A to B, exit A to B, enter B from A, changed A B")
}

func TestATransitionAsksFirstAndThenRunsInOrder(t *testing.T) {
	var refuse string
	r, e, j := traced(t, func(r *rig, tick *Tick, e Entity, call string) bool {
		after := strings.HasPrefix(call, "enter swing") || strings.HasPrefix(call, "changed")
		check(t, r.In(tick.World, e, swing) == after, "the wrong state during %s", call)
		return call != refuse
	})
	for _, to := range []Stance{idle, 0, 4, -1, 1 << 30} {
		check(t, !r.move(e, to), "went to %d", int(to))
	}
	check(t, !r.move(r.World().Spawn(), swing) && !r.move(Entity{}, swing), "moved what is not in the machine")
	j.want(t, "")

	refuse = "guard swing from idle"
	check(t, !r.move(e, swing), "passed the guard")
	j.want(t, refuse)
	refuse = "veto idle to swing"
	check(t, !r.move(e, swing), "passed the veto")
	j.want(t, "guard swing from idle, "+refuse)
	refuse = ""
	check(t, r.move(e, swing), "was refused")
	j.want(t, calls("idle", "swing"))
}

func TestGoEntersTheFirstStateIfNoStepHas(t *testing.T) {
	r, _, j := traced(t, func(*rig, *Tick, Entity, string) bool { return true })
	r.do(func(t *Tick) { r.Go(t, t.World.Spawn(r.With(stunned)), swing) })
	j.want(t, "enter stunned from stunned, "+calls("stunned", "swing"))
}

func TestCallbacksQueueOneTransitionAndGuardsNone(t *testing.T) {
	for _, from := range strings.Split(calls("idle", "swing"), ", ") {
		var answers []bool
		r, e, j := traced(t, func(r *rig, t *Tick, e Entity, call string) bool {
			if call == from {
				answers = []bool{r.Go(t, e, 9), r.Go(t, e, stunned), r.Go(t, e, idle)}
			}
			return true
		})
		r.move(e, swing)
		want, queued := calls("idle", "swing"), !strings.HasPrefix(from, "guard") && !strings.HasPrefix(from, "veto")
		if queued {
			want += ", " + calls("swing", "stunned")
		}
		j.want(t, want)
		check(t, slices.Equal(answers, []bool{false, queued, false}), "from %s, Go said %v", from, answers)
	}
}

func TestACycleOfTransitionsEnds(t *testing.T) {
	changes := 0
	r, e, _ := traced(t, func(r *rig, t *Tick, e Entity, call string) bool {
		if strings.HasPrefix(call, "changed") {
			changes++
			r.Go(t, e, map[bool]Stance{true: stunned, false: swing}[r.In(t.World, e, swing)])
		}
		return true
	})
	r.move(e, swing)
	check(t, changes == 9, "%d changes", changes)
	r.move(e, idle)
	check(t, changes == 18, "%d changes after a second chain", changes)
}

func TestACallbackMayDespawnItsEntity(t *testing.T) {
	for at, want := range map[string]string{
		"exit idle to swing":    "guard swing from idle, veto idle to swing, exit idle to swing",
		"enter swing from idle": calls("idle", "swing"),
	} {
		r, e, j := traced(t, func(r *rig, t *Tick, e Entity, call string) bool {
			return call != at || r.Go(t, e, stunned) && t.World.Despawn(e)
		})
		check(t, r.move(e, swing) == strings.HasPrefix(at, "enter"), "the wrong answer after a despawn in %s", at)
		j.want(t, want)
	}
}

func TestAnEntityHasOneStepInEachTick(t *testing.T) {
	r, j := new(rig), new(journal)
	step := func(name, next Stance) machine.State[Stance] {
		return machine.State[Stance]{Step: func(tick *Tick, e Entity, ticks int64) {
			check(t, r.Ticks(tick, e) == ticks, "Ticks says %d, and Step got %d", r.Ticks(tick, e), ticks)
			if j.add(name, ticks); ticks == 2 {
				r.Go(tick, e, next)
			}
		}}
	}
	r.declare(machine.Rules[Stance]{States: states{idle: step(idle, swing), swing: step(swing, idle)}})
	r.start(t)
	e := r.World().Spawn(r.With(idle))
	for range 5 {
		r.Step()
	}
	r.move(e, swing)
	j.want(t, "idle 0, idle 1, idle 2, swing 1, swing 2, swing 0")
}

func TestStayingInAStateSendsNothing(t *testing.T) {
	r := new(rig)
	r.declare(machine.Rules[Stance]{States: states{idle: {Step: func(*Tick, Entity, int64) {}}, swing: {}}})
	var ticks, want int64
	var e Entity
	r.game.System(tickwire.OnClients, 0, func(t *Tick) { ticks, want = r.Ticks(t, e), t.Number })
	r.start(t)
	c := must(r.Join("ann"))
	var born int64
	r.do(func(t *Tick) { e, born = t.World.Spawn(r.With(idle)), t.Number })
	r.Run(2 * time.Second)
	before := c.Stats().Updates
	r.Run(5 * time.Second)
	check(t, c.Stats().Updates == before, "%d updates at rest", c.Stats().Updates-before)
	check(t, ticks == want-born, "the client counts %d ticks, not %d", ticks, want-born)
}

func TestMachinesAreIndependent(t *testing.T) {
	r := new(rig)
	var guns *machine.Machine[Gun]
	r.declare(machine.Rules[Stance]{States: states{idle: {}, swing: {Enter: func(tick *Tick, e Entity, _ Stance) {
		check(t, guns.Go(tick, e, Reloading) && guns.In(tick.World, e, Reloading), "the other machine waited")
	}}}})
	guns = machine.New(r.game, machine.Rules[Gun]{States: map[Gun]machine.State[Gun]{Ready: {}, Reloading: {}}})
	r.start(t)
	c, e := must(r.Join("ann")), r.World().Spawn(r.With(idle), guns.With(Ready))
	r.move(e, swing)
	r.move(e, idle)
	r.Run(2 * time.Second)
	check(t, r.In(c.World(), e, idle) && guns.In(c.World(), e, Reloading), "the client has %v", c.World().Inspect(e))
}

func TestMistakesAreNamed(t *testing.T) {
	for want, all := range map[string]states{
		"Stance needs two or more states, and has 0": nil,
		"Stance needs two or more states, and has 1": {idle: {}},
		"Stance lacks the state 2":                   {idle: {}, stunned: {}},
		"Current[Stance] is declared twice":          {idle: {}, swing: {}},
	} {
		game := tickwire.NewGame("mistakes", tickwire.Config{})
		machine.New(game, machine.Rules[Stance]{States: states{-1: {}, 0: {}}})
		machine.New(game, machine.Rules[Stance]{States: all})
		err := game.Err()
		check(t, err != nil && strings.Contains(err.Error(), want), "got %v, want %s", err, want)
	}
}

func TestAnUndeclaredFirstStateIsReportedAndCanBeLeft(t *testing.T) {
	r, j := new(rig), new(journal)
	r.declare(machine.Rules[Stance]{States: states{idle: {}, swing: {}}})
	r.game.OnProblem(func(err error) { j.add(strings.Fields(err.Error())[0]) })
	r.start(t)
	e := r.World().Spawn(r.With(7))
	r.Step()
	j.want(t, "Current[Stance].State")
	check(t, r.move(e, idle), "it is stuck")
}
