package tickwire

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

// Message is an event or request as its handlers get it. They may change its
// Value for those that follow. It is valid during the call.
type Message[T any] struct {
	Value T
	// Target is the entity that it is about, or none.
	Target Entity
	// From is the sender, as the connection proves. It is nil on a client.
	From *Player

	consumed bool
	refusal  error
}

// Consume keeps the message from the handlers of lower priority.
func (m *Message[T]) Consume() { m.consumed = true }

// Refuse consumes a client's message, and tells them why.
func (m *Message[T]) Refuse(why error) { m.consumed, m.refusal = true, why }

// handlers run from the highest priority down, and at equal priority as they were added.
type handlers[T any] []handler[T]

type handler[T any] struct {
	priority int
	run      func(*Tick, *Message[T])
}

// with leaves the old list alone, since a handler may be adding to it.
func (hs handlers[T]) with(priority int, run func(*Tick, *Message[T])) handlers[T] {
	at := 0
	for at < len(hs) && hs[at].priority >= priority {
		at++
	}
	return append(append(hs[:at:at], handler[T]{priority, run}), hs[at:]...)
}

func (hs handlers[T]) run(t *Tick, m *Message[T]) {
	for i := 0; i < len(hs) && !m.consumed; i++ {
		hs[i].run(t, m)
	}
}

// receiver is the server's end of a type that clients send.
type receiver[T any] struct {
	game     *Game
	index    int
	layout   *schema.Layout
	gate     gate
	handlers handlers[T]
}

func (rc *receiver[T]) declare(g *Game, list *[]*schema.Layout, tags []Tags) (err error) {
	rc.game, rc.index = g, len(*list)
	rc.layout, err = compile[T](list, tags)
	return errors.Join(err, checkMessage(rc.layout))
}

func checkMessage(layout *schema.Layout) error {
	if size := layout.MaxBytes(schema.AnyPart); size > MaxMessage {
		return fmt.Errorf("%s can take %d bytes, and a message at most %d; lower the max of its collections", layout.Name, size, MaxMessage)
	}
	return checkPublic(layout)
}

func (rc *receiver[T]) addHandler(priority int, run func(*Tick, *Message[T])) {
	rc.game.declare(func() error {
		rc.handlers = rc.handlers.with(priority, run)
		return checkHook(run)
	})
}

func (rc *receiver[T]) receive(from *connection, target Entity, r *bits.Reader) (*Message[T], error) {
	if err := rc.gate.pass(from, target); err != nil {
		return nil, err
	}
	m := &Message[T]{Target: target, From: from.player}
	if err := from.checked(func(guard *schema.Guard) error {
		return rc.layout.Read(r, schema.AnyPart, unsafe.Pointer(&m.Value), guard)
	}); err != nil {
		return nil, err
	}
	rc.handlers.run(&from.server.tick, m)
	return m, m.refusal
}

// Events sends and handles the events of one type.
//
// An event may be about a target entity. A Reliable or Ordered one is then
// handled after the client has the target's state of that tick, or later, and
// before the target disappears. An unreliable one is dropped if the target is
// not there. docs/events.md has the whole order.
type Events[T any] struct {
	receiver[T]
	delivery Delivery
	isAction bool
}

// Event declares a type of event, whose fields take the same tags as a
// component's. Only the server may send it, until [Events.Allow].
func Event[T any](g *Game, delivery Delivery, tags ...Tags) *Events[T] {
	ev := &Events[T]{delivery: delivery}
	g.declare(func() error {
		g.events, g.schema.EventLanes = append(g.events, ev), append(g.schema.EventLanes, uint8(delivery))
		return errors.Join(ev.declare(g, &g.schema.Events, tags), checkRange("an event's Delivery", delivery, Unreliable, Ordered))
	})
	return ev
}

// Allow lets clients send the event, under a rule. One that fails it, or that
// names an entity outside the sender's scope, is refused.
func (ev *Events[T]) Allow(rule Rule) {
	ev.game.declare(func() error {
		ev.gate.rule = rule
		return nil
	})
}

// Limit refuses a player's events beyond count in any span of per, on average.
func (ev *Events[T]) Limit(count int, per time.Duration) { ev.gate.setLimit(ev.game, count, per) }

// OnServer adds a handler for the event from clients. Handlers run from the
// highest priority down, and at equal priority as they were added.
func (ev *Events[T]) OnServer(priority int, handle func(t *Tick, m *Message[T])) {
	if hasServer {
		ev.addHandler(priority, handle)
	}
}

func (ev *Events[T]) accept(from *connection, target Entity, r *bits.Reader, _ *bits.Writer) error {
	if ev.gate.rule != nil && len(ev.handlers) == 0 {
		return errNoHandler
	}
	_, err := ev.receive(from, target, r)
	return err
}

// OnClient adds a handler that a client's Poll calls, in the same order.
func (ev *Events[T]) OnClient(c *Client, priority int, handle func(m *Message[T])) {
	if c.handlers.events == nil {
		c.handlers.events = map[int]eventHandlers{}
	}
	known, _ := c.handlers.events[ev.index].(clientEvent[T])
	c.handlers.events[ev.index] = clientEvent[T]{ev.layout, known.handlers.with(priority, func(_ *Tick, m *Message[T]) { handle(m) })}
}

// clientEvent is one client's handlers for a type.
type clientEvent[T any] struct {
	layout   *schema.Layout
	handlers handlers[T]
}

func (ce clientEvent[T]) handle(target Entity, r *bits.Reader) error {
	m := &Message[T]{Target: target}
	err := ce.layout.Read(r, schema.AnyPart, unsafe.Pointer(&m.Value), nil)
	if err == nil {
		ce.handlers.run(nil, m)
	}
	return err
}

// Send queues the event for the server, about an entity or none.
func (ev *Events[T]) Send(c *Client, target Entity, value T) error {
	if ev.gate.rule == nil {
		return fmt.Errorf("clients may not send %s; declare a rule for it with Allow", ev.layout.Name)
	}
	w, err := c.compose(messageEvent, ev.index, target)
	if err != nil {
		return err
	}
	c.packer.Write(w, ev.layout, schema.AnyPart, unsafe.Pointer(&value))
	defer c.world.misfits(&c.packer) // its handler may send, too
	return c.post(ev.delivery.tagged(), w.Bytes())
}

// ToViewers sends the event to all who have the target in scope at the end of
// the tick, or had when it was despawned, but for some. An instigator who has
// shown the effect already is the usual exception.
func (ev *Events[T]) ToViewers(w *World, target Entity, value T, except ...*Player) {
	ev.post(w, letter{target: target, viewers: true, to: connectionsOf(except)}, value)
}

// ToOwner sends the event to the target's owner, if it has one.
func (ev *Events[T]) ToOwner(w *World, target Entity, value T) {
	ev.ToPlayers(w, target, value, w.Owner(target))
}

// ToPlayers sends the event to chosen players. The target may be none, and is
// none for those who do not have it in scope.
func (ev *Events[T]) ToPlayers(w *World, target Entity, value T, players ...*Player) {
	ev.post(w, letter{target: target, to: connectionsOf(players)}, value)
}

// ToAll sends the event, with no target, to every player and spectator.
func (ev *Events[T]) ToAll(w *World, value T) {
	ev.ToPlayers(w, Entity{}, value, w.everyone()...)
}

func connectionsOf(players []*Player) (connections []*connection) {
	for _, p := range players {
		if p != nil && p.conn != nil && p.conn.why == nil {
			connections = append(connections, p.conn)
		}
	}
	return connections
}

func (ev *Events[T]) post(w *World, l letter, value T) {
	l.kind, l.delivery = messageEvent, ev.delivery
	w.postEvent(l, ev.index, ev.layout, unsafe.Pointer(&value))
}

func (w *World) postEvent(l letter, index int, layout *schema.Layout, value unsafe.Pointer) {
	s := w.server
	switch {
	case w.predicting: // the server's step sends it
	case s == nil:
		w.problem("send "+layout.Name, "a client tried to send %s to players, so it was not sent; use Send", layout.Name)
	case l.viewers && !w.Alive(l.target):
		w.problem("send "+layout.Name, "%s was for the viewers of entity %v, which is not alive; send before despawning", layout.Name, l.target)
	default:
		s.outbox.add(s, l, func(body *bits.Writer) {
			body.Count(uint32(index))
			s.packer.Write(body, layout, schema.AnyPart, value)
		})
		w.misfits(&s.packer)
	}
}

// OnEvent sets what Poll calls for every event, before its own handlers, with
// its fields as [World.Inspect] gives them. It is how a generic client gets events.
func (c *Client) OnEvent(handle func(name string, target Entity, fields Fields)) {
	if c.handlers.anyEvent = nil; handle == nil {
		return
	}
	c.handlers.anyEvent = func(layout *schema.Layout, target Entity, body bits.Reader) {
		if fields := c.world.decoder().Read(&body, layout); !body.Failed() {
			handle(layout.Name, target, fields)
		}
	}
}
