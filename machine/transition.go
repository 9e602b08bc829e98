package machine

import "github.com/tickwire/tickwire"

// maxQueued bounds the transitions that follow from one.
const maxQueued = 8

// A chain is an entity's transition in progress, and the one that waits for it.
// Between transitions it is idle, so there is nothing in it to roll back.
type chain[S integer] struct {
	busy, guarding, waiting bool
	next                    S
	queued                  int
}

// Go moves an entity to another state: it asks the new state's CanEnter and the
// old one's CanExit, and then runs Exit, Enter and Changed. The state changes
// between Exit and Enter. Call it in the input handler, a step, or on the server
// any other hook that has a Tick.
//
// It reports false, with nothing changed, if the state is the current one or is
// not declared, if either guard refuses, or if the entity is not in the machine
// or is one that this client does not predict.
//
// From an entity's own Exit, Enter or Changed, Go only queues the transition, and
// reports whether it did. That is tried, guards and all, when the one in progress
// has ended. One can wait at a time, and at most eight follow from the first, so
// a cycle ends. From the entity's own guards, Go fails.
func (m *Machine[S]) Go(t *tickwire.Tick, e tickwire.Entity, to S) bool {
	w := t.World
	now, ok := m.current.Get(w, e)
	if _, known := m.lookUp(to); !ok || !known {
		return false
	}
	if c, _ := m.chains.Get(w, e); c != nil && c.busy {
		return c.queue(to)
	}
	// Only Set tells whether a client may change the component.
	if now.State == to && now.Since != 0 || !w.IsServer() && !m.current.Set(w, e, now) {
		return false
	}
	if _, ok = m.started(t, e); ok {
		m.runChain(t, e, func(c *chain[S]) { ok = m.transition(t, e, to, c) })
	}
	return ok
}

func (c *chain[S]) queue(to S) bool {
	if c.guarding || c.waiting || c.queued == maxQueued {
		return false
	}
	c.next, c.waiting = to, true
	c.queued++
	return true
}

// started returns an entity's state, having entered its first if that was still to do.
func (m *Machine[S]) started(t *tickwire.Tick, e tickwire.Entity) (Current[S], bool) {
	now, ok := m.current.Get(t.World, e)
	if !ok || now.Since != 0 {
		return now, ok
	}
	m.current.Set(t.World, e, Current[S]{now.State, t.Number})
	if state, _ := m.lookUp(now.State); state.Enter != nil {
		m.runChain(t, e, func(*chain[S]) { state.Enter(t, e, now.State) })
	}
	return m.current.Get(t.World, e)
}

// runChain runs first, and then the transitions that callbacks queue.
func (m *Machine[S]) runChain(t *tickwire.Tick, e tickwire.Entity, first func(*chain[S])) {
	c, _ := m.chains.Get(t.World, e)
	if c == nil {
		c = new(chain[S])
		m.chains.Set(t.World, e, c)
	}
	c.busy = true
	defer func() { *c = chain[S]{} }()
	for first(c); c.waiting; {
		c.waiting = false
		m.transition(t, e, c.next, c)
	}
}

func (m *Machine[S]) transition(t *tickwire.Tick, e tickwire.Entity, to S, c *chain[S]) bool {
	now, ok := m.current.Get(t.World, e)
	from := now.State
	if !ok || from == to {
		return false
	}
	left, _ := m.lookUp(from)
	entered, _ := m.lookUp(to)
	c.guarding = true
	ok = (entered.CanEnter == nil || entered.CanEnter(t, e, from)) && (left.CanExit == nil || left.CanExit(t, e, to))
	if c.guarding = false; !ok {
		return false
	}
	if left.Exit != nil {
		left.Exit(t, e, to)
	}
	current := m.current.Edit(t.World, e)
	if current == nil {
		return false // Exit has removed it
	}
	if *current = (Current[S]{to, t.Number}); entered.Enter != nil {
		entered.Enter(t, e, from)
	}
	if m.changed != nil {
		m.changed(t, e, from, to)
	}
	return true
}
