package tickwire

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// untyped is a client as package bridge sees it: types go by their place in the
// schema, and values by pointer. A fill sets a value, and its error stops the call.
type untyped Client

type fill = func(value unsafe.Pointer) error

func init() {
	driver.DialUntyped = func(ctx context.Context, game any, addr string, options any, closed func()) (client, asUntyped any, err error) {
		c, err := dialWith(ctx, newTypedClient, game.(*Game), addr, options.(DialOptions))
		if err != nil {
			return nil, nil, err
		}
		// All of the game's code runs in the page's callbacks, where waiting would hang the tab.
		wait := c.wait
		c.wait = func() {
			go func() {
				wait()
				closed()
			}()
		}
		return c, (*untyped)(c), nil
	}
}

// Predicts reports whether the client runs an entity ahead of the server.
func (u *untyped) Predicts(e Entity) bool { return u.predictor.isMember(u.world.find(e)) }

func (u *untyped) Schema() *schema.Schema { return &u.game.schema }

type untypedColumn interface {
	pointers(v View, index int32) (newest, shown unsafe.Pointer)
	editUntyped(w *World, index int32) unsafe.Pointer
}

// Values reads an entity, or for none the world-wide values, until the next call.
// It gives nil for a component that is not there.
func (u *untyped) Values(e Entity, read func(component int, newest, shown unsafe.Pointer)) {
	v, index := (*Client)(u).View(), u.world.find(e)
	for i := builtinComponents; i < len(u.world.wire); i++ {
		if u.world.wire[i].row(index) < 0 {
			read(i, nil, nil)
		} else {
			newest, shown := u.world.wire[i].(untypedColumn).pointers(v, index)
			read(i, newest, shown)
		}
	}
}

func (c *column) pointers(v View, index int32) (newest, shown unsafe.Pointer) {
	row := c.row(index)
	return c.at(row), c.seen(v, index, row)
}

// Audiences returns those whose fields of an entity the player sees.
func (u *untyped) Audiences(e Entity) state.View { return u.world.records[u.world.find(e)].view }

func (c *column) editUntyped(w *World, index int32) unsafe.Pointer {
	return c.edit(w, index, c.row(index))
}

// changed returns an entity's component, and a copy that has been changed.
func (u *untyped) changed(component int, e Entity, change fill) (before, after reflect.Value, err error) {
	w, layout, index := u.world, u.game.schema.Components[component], u.world.find(e)
	if index == 0 || w.wire[component].row(index) < 0 {
		return before, after, fmt.Errorf("entity %v has no %s here", e, layout.Name)
	}
	newest, _ := w.wire[component].(untypedColumn).pointers(w.View(), index)
	before, after = reflect.NewAt(layout.Type.GoType(), newest), reflect.New(layout.Type.GoType())
	after.Elem().Set(before.Elem())
	return before, after, change(after.UnsafePointer()) // which replaces slices and maps whole
}

func (u *untyped) Write(component int, e Entity, change fill) error {
	w, layout := u.world, u.game.schema.Components[component]
	_, after, err := u.changed(component, e, change)
	switch {
	case err != nil:
		return err
	case layout.Revision == nil || !w.Owned(e):
		return fmt.Errorf("this player may not write the %s of entity %v", layout.Name, e)
	}
	reflect.NewAt(layout.Type.GoType(), w.wire[component].(untypedColumn).editUntyped(w, w.find(e))).Elem().Set(after.Elem())
	return nil
}

func (u *untyped) Propose(component int, e Entity, change fill, done func(error)) error {
	before, after, err := u.changed(component, e, change)
	if err != nil {
		return err
	}
	return (*Client)(u).propose(component, e, before.UnsafePointer(), after.UnsafePointer(), done)
}

func (u *untyped) SetInput(set fill) error {
	return u.game.input.(interface{ setUntyped(*Client, fill) error }).setUntyped((*Client)(u), set)
}

func (in *Input[T]) setUntyped(c *Client, set fill) error {
	var value T
	err := set(unsafe.Pointer(&value))
	if err == nil {
		in.Set(c, value)
	}
	return err
}

// PollIdly is Poll with no input made, for when the player is not looking.
func (u *untyped) PollIdly() error {
	u.idle = true
	defer func() { u.idle = false }()
	return (*Client)(u).Poll()
}

// heardEvent has no stage or id unless it is an action.
type heardEvent = func(target Entity, value unsafe.Pointer, stage Stage, id uint64)

type untypedEvents interface {
	listen(c *Client, heard heardEvent)
	send(c *Client, target Entity, set fill) error
}

func (u *untyped) Listen(event int, heard heardEvent) {
	u.game.events[event].(untypedEvents).listen((*Client)(u), heard)
}

func (ev *Events[T]) listen(c *Client, heard heardEvent) {
	if ev.isAction {
		(&Actions[T]{ev}).OnClient(c, func(act Act[T]) { heard(act.Entity, unsafe.Pointer(&act.Value), act.Stage, act.ID) })
	} else {
		ev.OnClient(c, math.MinInt, func(m *Message[T]) { heard(m.Target, unsafe.Pointer(&m.Value), 0, 0) })
	}
}

func (u *untyped) Send(event int, target Entity, set fill) error {
	return u.game.events[event].(untypedEvents).send((*Client)(u), target, set)
}

func (ev *Events[T]) send(c *Client, target Entity, set fill) error {
	var value T
	if err := set(unsafe.Pointer(&value)); err != nil {
		return err
	}
	return ev.Send(c, target, value)
}

type replied = func(reply unsafe.Pointer, err error)

func (u *untyped) Request(request int, target Entity, set fill, done replied) error {
	return u.game.requests[request].(interface {
		ask(*Client, Entity, fill, replied) error
	}).ask((*Client)(u), target, set, done)
}

func (rq *Requests[T, R]) ask(c *Client, target Entity, set fill, done replied) error {
	var value T
	if err := set(unsafe.Pointer(&value)); err != nil {
		return err
	}
	return rq.Send(c, target, value, func(reply R, err error) { done(unsafe.Pointer(&reply), err) })
}

// Command returns the one with an id, or nil.
func (u *untyped) Command(id uint8) *Command { return u.game.commands[id] }

// Constant returns the name and value of a table's entry, or no name.
func (u *untyped) Constant(table string, id uint16) (name string, value unsafe.Pointer) {
	t := u.world.tableNamed(table)
	if t < 0 || id == 0 || int(id) > len(u.world.constants[t].names) {
		return "", nil
	}
	list := &u.world.constants[t]
	return list.names[id-1], reflect.ValueOf(list.values[id-1]).UnsafePointer()
}

// ConstantID returns the id of a table's entry, or zero.
func (u *untyped) ConstantID(table, name string) uint16 {
	if t := u.world.tableNamed(table); t >= 0 {
		return u.world.constants[t].ids[name]
	}
	return 0
}
