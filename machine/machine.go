// Package machine gives entities a state machine that is replicated, predicted
// and rolled back.
//
// An entity's state is an ordinary component, [Current], so a rollback or the
// server's word restores it without running any callback. It changes only in a
// transition, so staying in a state costs no bandwidth.
//
// There are two sorts of callback. Those in [Rules] are part of the step: they
// run on the server, on the clients that predict the entity, and again in every
// replay, so they should change only the world. Those of [Machine.OnDisplay] are
// for animation and sound: they run on a client once for each change that its
// player gets to see.
//
// A game may have several machines, and an entity may be in any number of them.
// Each needs its own type of state, with a name of its own.
package machine

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/tickwire/tickwire"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Rules declares a machine whose states are the values of S.
type Rules[S integer] struct {
	// States has every state, even one with no callbacks. They are two or more
	// numbers in a row, as iota gives, and take just enough bits for that many.
	States map[S]State[S]
	// Changed, if set, runs last in each transition, even if Enter has despawned the entity.
	Changed func(t *tickwire.Tick, e tickwire.Entity, from, to S)
}

// State is one state's callbacks, any of which may be nil.
type State[S integer] struct {
	// CanEnter guards the state, and CanExit can veto leaving it. Both are asked
	// before anything happens, and should change nothing.
	CanEnter func(t *tickwire.Tick, e tickwire.Entity, from S) bool
	CanExit  func(t *tickwire.Tick, e tickwire.Entity, to S) bool
	// Enter also runs for an entity's first state, with that as from. Exit does
	// not run when the entity or its component is removed.
	Enter func(t *tickwire.Tick, e tickwire.Entity, from S)
	Exit  func(t *tickwire.Tick, e tickwire.Entity, to S)
	// Step gets the result of [Machine.Ticks]. An entity has one Step in each
	// tick: that of the state that it is in when its turn comes.
	Step func(t *tickwire.Tick, e tickwire.Entity, ticks int64)
}

// Current is the component that holds an entity's state.
type Current[S integer] struct {
	State S
	// Since is the tick in which the state was entered, or zero until the first has been.
	Since int64 `net:"range=0..281474976710655"`
}

// Machine is a declared state machine. Like its game, it serves any number of worlds.
type Machine[S integer] struct {
	first   S
	states  []State[S]
	changed func(t *tickwire.Tick, e tickwire.Entity, from, to S)

	current *tickwire.Store[Current[S]]
	chains  *tickwire.Store[*chain[S]]
}

// New declares a machine. Its states' Step functions run where a call of
// [tickwire.Game.OnStep] in its place would. A mistake shows in [tickwire.Game.Err].
func New[S integer](game *tickwire.Game, rules Rules[S]) *Machine[S] {
	m, tags := &Machine[S]{changed: rules.Changed}, tickwire.Tags{}
	if err := m.list(rules.States); err != nil {
		game.AddError(fmt.Errorf("the machine of %s %w", reflect.TypeFor[S]().Name(), err))
	} else {
		tags["State"] = fmt.Sprintf("range=%d..%d", m.first, m.first+S(len(m.states)-1))
	}
	m.current, m.chains = tickwire.Component[Current[S]](game, tags), tickwire.Local[*chain[S]](game)
	game.OnStep(m.step)
	return m
}

func (m *Machine[S]) list(all map[S]State[S]) error {
	states := slices.Sorted(maps.Keys(all))
	if len(states) < 2 {
		return fmt.Errorf("needs two or more states, and has %d; list each in Rules.States", len(states))
	}
	m.first = states[0]
	for i, state := range states {
		if i > 0 && state != states[i-1]+1 {
			return fmt.Errorf("lacks the state %d; list it in Rules.States, even with no callbacks", states[i-1]+1)
		}
		m.states = append(m.states, all[state])
	}
	return nil
}

// With returns the trait that starts an entity in a state, with no guard asked.
// The machine's next step, or a Go before that, enters it. A state that was not
// declared has no callbacks, and is reported through [tickwire.Game.OnProblem].
func (m *Machine[S]) With(state S) tickwire.Trait { return m.current.With(Current[S]{State: state}) }

// Store returns the component's store, for loops, views and taking an entity out
// of the machine. A change through it runs none of the Rules' callbacks.
func (m *Machine[S]) Store() *tickwire.Store[Current[S]] { return m.current }

// In reports whether an entity is in a state.
func (m *Machine[S]) In(w *tickwire.World, e tickwire.Entity, state S) bool {
	now, ok := m.current.Get(w, e)
	return ok && now.State == state
}

// Ticks returns how long an entity has been in its state. That is zero in the tick
// in which it entered, and for an entity that is not in the machine.
func (m *Machine[S]) Ticks(t *tickwire.Tick, e tickwire.Entity) int64 {
	if now, _ := m.current.Get(t.World, e); now.Since != 0 {
		return max(t.Number-now.Since, 0)
	}
	return 0
}

func (m *Machine[S]) lookUp(state S) (callbacks State[S], known bool) {
	if place := uint64(state) - uint64(m.first); place < uint64(len(m.states)) {
		return m.states[place], true
	}
	return callbacks, false
}

var rosters = sync.Pool{New: func() any { return new([]tickwire.Entity) }}

func (m *Machine[S]) step(t *tickwire.Tick) {
	// The list is made first, so that what a callback spawns waits for the next tick on every side.
	w, roster := t.World, rosters.Get().(*[]tickwire.Entity)
	defer rosters.Put(roster)
	if *roster = (*roster)[:0]; w.IsServer() {
		for e := range m.current.All(w) {
			*roster = append(*roster, e)
		}
	} else {
		for e := range m.current.EditAll(w) { // which is only what the client predicts
			*roster = append(*roster, e)
		}
	}
	for _, e := range *roster {
		now, ok := m.started(t, e)
		if state, _ := m.lookUp(now.State); ok && state.Step != nil {
			state.Step(t, e, max(t.Number-now.Since, 0))
		}
	}
}
