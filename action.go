package tickwire

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/input"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// Actions are things that entities do in a step, such as firing, and that clients
// show as effects. However often a tick is replayed, a client hears once that an
// action has begun, and then once that it was confirmed or cancelled.
type Actions[T any] struct{ events *Events[T] }

// Act is one action, as a client hears of it.
type Act[T any] struct {
	// ID is the same at each stage, and unique on this client. Tick and Value may change.
	ID     uint64
	Entity Entity
	Tick   int64
	// Value is as predicted, or once confirmed the server's.
	Value T
	Stage Stage
}

// Stage is how far an action has got.
type Stage uint8

const (
	// Begun is the time for its effect: at once if it is predicted, and otherwise when the server tells of it.
	Begun Stage = iota + 1
	// Confirmed means that the server did it too, within a quarter of a second of the predicted tick.
	Confirmed
	// Cancelled means that the server did not, or that the connection has ended.
	Cancelled
)

func (s Stage) String() string {
	return [...]string{"no stage", "begun", "confirmed", "cancelled"}[s%4]
}

// Action declares a type of action. On the wire it is a Reliable event.
func Action[T any](g *Game, tags ...Tags) *Actions[T] {
	a := &Actions[T]{Event[T](g, Reliable, tags...)}
	g.declare(func() error {
		g.actions++
		a.events.isAction = true
		return nil
	})
	return a
}

// Do says that an entity does the action in this tick. The server tells all who
// see the entity. A client's step begins it, if it predicts the entity.
func (a *Actions[T]) Do(t *Tick, e Entity, value T) {
	w := t.World
	if w.IsServer() {
		a.events.post(w, letter{target: e, viewers: true, named: true}, value)
		return
	}
	log, listening := w.client.handlers.actions[a.events.index].(*actionLog[T])
	if index := w.find(e); !w.predicting {
		w.problem("do "+a.events.layout.Name, "a client did the action %s outside a step, so it had no effect", a.events.layout.Name)
	} else if listening && index != 0 && w.records[index].member != 0 && e.index&localBit == 0 {
		log.do(Act[T]{Entity: e, Tick: t.Number, Value: value}, t.Replaying)
	}
}

// OnClient adds a function that a client's Poll calls for each stage of each action.
func (a *Actions[T]) OnClient(c *Client, handle func(act Act[T])) {
	log, known := c.handlers.actions[a.events.index].(*actionLog[T])
	if !known {
		if c.handlers.actions == nil {
			c.handlers.actions = map[int]actionLogger{}
		}
		log = &actionLog[T]{client: c, layout: a.events.layout}
		c.handlers.actions[a.events.index], c.actions = log, append(c.actions, log)
	}
	log.handlers = append(log.handlers, handle)
}

// actionLogger is an actionLog of any type.
type actionLogger interface {
	// rewind says that the ticks after one will be run again, and begin that all have been.
	rewind(tick state.Tick)
	begin()
	// confirm takes the server's event, and decide says that none up to a tick is still to come.
	confirm(e *envelope) error
	decide(tick state.Tick)
	Len() int
}

// actionLog is one client's recent actions of a type.
type actionLog[T any] struct {
	client   *Client
	layout   *schema.Layout
	handlers []func(Act[T])
	// acts are by tick. Fresh ones have not begun yet.
	acts, fresh []loggedAct[T]
}

// maxRemembered bounds the actions that the server can have a log keep.
const maxRemembered = 1 << 14

type loggedAct[T any] struct {
	Act[T]
	// undone is set while no step has done it, and replayed if the one that did was a replay.
	undone, replayed bool
}

// tolerance is how many ticks a correction may move an action without making it
// another. It covers the latest that a press can count.
func (c *Client) tolerance() state.Tick { return state.Tick(input.Grace(c.clock.TickRate)) }

func (c *Client) nextAct() uint64 {
	c.acts++
	return c.acts
}

func (l *actionLog[T]) Len() int { return len(l.acts) }

func (l *actionLog[T]) firstFrom(tick state.Tick) int {
	at, _ := slices.BinarySearchFunc(l.acts, tick, func(a loggedAct[T], tick state.Tick) int { return cmp.Compare(a.Tick, tick) })
	return at
}

// nearest finds an entity's action that is wanted and at most reach ticks from one, or returns -1.
func (l *actionLog[T]) nearest(e Entity, tick, reach state.Tick, wanted func(*loggedAct[T]) bool) int {
	best := -1
	for i := l.firstFrom(tick - reach); i < len(l.acts) && l.acts[i].Tick <= tick+reach; i++ {
		if a := &l.acts[i]; a.Entity == e && wanted(a) {
			best, reach = i, max(a.Tick-tick, tick-a.Tick)-1
		}
	}
	return best
}

func (a *loggedAct[T]) isUndone() bool  { return a.undone }
func (a *loggedAct[T]) isPending() bool { return a.Stage == Begun }

func (l *actionLog[T]) insert(a loggedAct[T]) {
	l.acts = slices.Insert(l.acts, l.firstFrom(a.Tick+1), a)
}

func (l *actionLog[T]) tell(act Act[T], stage Stage) {
	act.Stage = stage
	for _, handle := range l.handlers {
		handle(act)
	}
}

func (l *actionLog[T]) rewind(tick state.Tick) {
	for i := l.firstFrom(tick + 1); i < len(l.acts); i++ {
		l.acts[i].undone = true
	}
}

func (l *actionLog[T]) do(act Act[T], replaying bool) {
	if at := l.nearest(act.Entity, act.Tick, 0, (*loggedAct[T]).isUndone); at >= 0 {
		l.acts[at].undone = false
		return
	}
	l.fresh = append(l.fresh, loggedAct[T]{Act: act, replayed: replaying})
	value := unsafe.Pointer(&l.fresh[len(l.fresh)-1].Value)
	l.layout.Unshare(value)
	l.client.packer.Round(l.layout, value)
}

func (l *actionLog[T]) begin() {
	for _, a := range l.fresh {
		at := l.nearest(a.Entity, a.Tick, l.client.tolerance(), (*loggedAct[T]).isUndone)
		if at < 0 || !a.replayed && l.acts[at].Stage == Confirmed {
			a.ID, a.Stage = l.client.nextAct(), Begun
			l.insert(a)
			l.tell(a.Act, Begun)
			continue
		}
		a.ID, a.Stage = l.acts[at].ID, l.acts[at].Stage
		l.acts = slices.Delete(l.acts, at, at+1)
		l.insert(a)
	}
	clear(l.fresh)
	l.fresh = l.fresh[:0]
}

func (l *actionLog[T]) confirm(e *envelope) error {
	act, r := Act[T]{Entity: e.target, Tick: cmp.Or(e.tick, l.client.shownTick), Stage: Confirmed}, e.body
	if err := l.layout.Read(&r, schema.AnyPart, unsafe.Pointer(&act.Value), nil); err != nil {
		return err
	}
	if at := l.nearest(act.Entity, act.Tick, l.client.tolerance(), (*loggedAct[T]).isPending); at >= 0 {
		act.ID, l.acts[at].Stage = l.acts[at].ID, Confirmed
	} else {
		act.ID = l.client.nextAct()
		if l.client.world.Role(act.Entity) == Predicted && act.Tick <= l.client.shownTick && len(l.acts) < maxRemembered {
			l.insert(loggedAct[T]{Act: act, undone: true}) // a replay may yet do it
		}
		l.tell(act, Begun)
	}
	l.tell(act, Confirmed)
	return nil
}

func (l *actionLog[T]) decide(tick state.Tick) {
	settled := l.client.predictor.settled - l.client.tolerance()
	if tick == never {
		settled = never - 1
	}
	var cancelled []Act[T]
	l.acts = slices.DeleteFunc(l.acts, func(a loggedAct[T]) bool {
		done := a.Tick <= settled && (a.Stage == Confirmed || a.Tick <= tick-l.client.tolerance())
		if done && a.Stage == Begun {
			cancelled = append(cancelled, a.Act)
		}
		return done
	})
	for _, act := range cancelled {
		l.tell(act, Cancelled)
	}
}

// verdicts follows the tick through which all of the server's events have been handled.
type verdicts struct {
	decided state.Tick
	// The tick awaited is decided once the event numbered last has been handled.
	awaited state.Tick
	last    uint64
}

func (c *Client) decideActions(newest heard) {
	const unused = 64 - ghost.EventBits
	v, handled := &c.verdicts, c.sorter.handled
	if v.last <= handled {
		v.decided, v.awaited = v.awaited, newest.tick
		if v.last = handled + uint64(int64(newest.events-handled)<<unused>>unused); v.last <= handled {
			v.decided = v.awaited
		}
	}
	for _, log := range c.actions {
		log.decide(v.decided)
	}
}
