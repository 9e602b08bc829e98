package tickwire

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire/internal/input"
	"github.com/tickwire/tickwire/internal/schema"
)

// maxInputBytes keeps an input small beside a packet.
const maxInputBytes = 128

// Input is a game's type of input.
type Input[T any] struct {
	game   *Game
	tags   []Tags
	layout *schema.Layout
	flat   *schema.Flat
	handle func(*Tick, Entity, T)
	guess  func(last T, age int) (T, bool)
	played broadcaster[T] // nil unless it is broadcast
}

// inputType is an Input of any type.
type inputType interface {
	words() *schema.Flat
	// serve runs a tick's inputs on the server, and predict on a client.
	serve(s *server)
	predict(c *Client, t *Tick)
	// withdraw stops broadcasting a player's input.
	withdraw(p *Player)
}

// OnInput declares the game's one input type. In each tick, handle gets each
// player's controlled entity and their input for that tick: on the server, and
// ahead of it on the client if that predicts the entity. An input names no entity
// to drive, so no client can drive another's.
//
// Its fields have fixed sizes, and take the same tags as a component's. Both
// sides get them as quantised. An entity that the player does not see is read as none.
func OnInput[T any](g *Game, handle func(t *Tick, e Entity, input T), tags ...Tags) *Input[T] {
	in := &Input[T]{game: g, tags: tags, handle: handle, flat: &schema.Flat{}}
	g.declare(func() (err error) {
		if g.input != nil {
			return errors.New("the game has two input types; join them into one struct")
		}
		g.input = in
		if in.layout, err = compile[T](&g.schema.Inputs, tags); err == nil {
			in.flat, err = in.layout.Flatten()
		}
		if size := in.layout.MaxBytes(schema.AnyPart); err == nil && size > maxInputBytes {
			err = fmt.Errorf("%s takes %d bytes, and an input at most %d; narrow its fields, or use an event", in.layout.Name, size, maxInputBytes)
		}
		return errors.Join(err, checkHook(handle), checkDirections(in.layout))
	})
	return in
}

// OnMissing replaces the rule for a tick whose input has not come. Guess gets the
// last that has, without its presses, and its age in ticks. It returns the input
// to use, or false for the handler not to run. By default the last is repeated for
// a quarter of a second. Until a connection's first input, last is zero and very old.
func (in *Input[T]) OnMissing(guess func(last T, age int) (T, bool)) {
	in.game.declare(func() error {
		in.guess = guess
		return checkHook(guess)
	})
}

// heldInput is a client's input as the game gave it.
type heldInput[T any] struct {
	value T
	words []uint32
}

// Set gives a client its input, until the next Set. Call it in every frame, before Poll.
//
// A bool that has become true is so in the next tick, even if it is false again
// by then. One tagged press is true in that tick alone, and the tick gets the
// other fields as they were at the press.
func (in *Input[T]) Set(c *Client, value T) {
	if c.game != in.game {
		panic("tickwire: the input was declared for another Game than this client's")
	}
	held, ok := c.held.(*heldInput[T])
	if !ok {
		held = &heldInput[T]{words: make([]uint32, len(in.flat.Words))}
		c.held, c.latch = held, input.NewLatch(in.flat)
	}
	held.value = value
	c.world.misfit(in.flat.Pack(unsafe.Pointer(&held.value), held.words))
	c.latch.Set(held.words, c.seenTime())
}

// Supply takes the place of Set, for input that is made for a given tick, as a gateway's peer or a script
// makes it. Poll calls next once for each tick that it begins, in order, and that tick gets just what it
// returns, or with false is missing its input. Ticks that are too late to reach the server are left out. Nil ends that.
func (in *Input[T]) Supply(c *Client, next func(tick int64) (T, bool)) {
	if c.supply = nil; next == nil {
		return
	}
	in.Set(c, *new(T))
	c.supply = func(tick int64) bool {
		value, ok := next(tick)
		if ok {
			c.latch.Release()
			in.Set(c, value)
		}
		return ok
	}
}

// Get returns what Set was last given, unquantised. Adding the mouse's movement
// to it, and drawing from it, gives an aim that turns in every frame.
func (in *Input[T]) Get(c *Client) (value T) {
	if held, ok := c.held.(*heldInput[T]); ok {
		return held.value
	}
	return value
}

func (in *Input[T]) words() *schema.Flat { return in.flat }

// scratch returns a world's place for an input, which spares each tick an allocation.
func (in *Input[T]) scratch(w *World) *T {
	if w.input == nil {
		w.input = new(T)
	}
	return w.input.(*T)
}

// apply runs the handler for an input of some age.
func (in *Input[T]) apply(t *Tick, e Entity, value *T, age int) {
	var use bool
	switch {
	case age == 0:
	case in.guess != nil:
		if *value, use = in.guess(*value, age); !use {
			return
		}
		in.layout.RoundWords(unsafe.Pointer(value))
	case age > input.Grace(t.World.rules().cadence.TickRate):
		return
	}
	in.handle(t, e, *value)
	t.World.near.release()
}

// applyNone is for a connection that has sent no input. If it ran no rule, a player could hang in the air by connecting again.
func (in *Input[T]) applyNone(t *Tick, e Entity) {
	value := in.scratch(t.World)
	*value = *new(T)
	in.apply(t, e, value, input.MaxAge)
}

func (in *Input[T]) serve(s *server) {
	w, t, players := s.world, &s.tick, s.players
	if in.played != nil {
		players = in.played.turns(s)
	}
	value := in.scratch(w)
	for _, p := range players {
		frame, age := s.use(p)
		e := p.Controlled()
		if e == (Entity{}) || p.conn.dismissed() {
			continue
		} else if frame == nil {
			in.applyNone(t, e)
			continue
		}
		if *value = *new(T); in.flat.Unpack(unsafe.Pointer(value), frame, p.conn.guard()) != nil && age == 0 {
			s.counts.Malformed++
		}
		if p.played = e; in.played != nil {
			in.played.record(w, e, *value, age)
		}
		in.apply(t, e, value, age)
	}
}

func (in *Input[T]) withdraw(p *Player) {
	if in.played != nil {
		in.played.withdraw(p)
	}
	p.played = Entity{}
}

func (in *Input[T]) predict(c *Client, t *Tick) {
	if in.played != nil {
		in.played.predict(c, t)
	} else if index := c.world.find(c.world.controlled); index != 0 && c.predictor.isMember(index) {
		in.predictOwn(c, t)
	}
}

func (in *Input[T]) predictOwn(c *Client, t *Tick) {
	var frame input.Frame
	var age int
	if c.recorder != nil {
		frame, age = c.recorder.Use(t.Number)
	}
	if frame == nil {
		in.applyNone(t, c.world.controlled)
		return
	}
	w, value := c.world, in.scratch(c.world)
	if c.guard.Sees == nil {
		c.guard.Sees = func(index, generation uint32) bool { return w.Alive(Entity{index, generation}) }
	}
	*value = *new(T)
	if err := in.flat.Unpack(unsafe.Pointer(value), frame, &c.guard); err != nil {
		w.problem("input", "%w, so it was taken as zero", err)
	}
	in.apply(t, w.controlled, value, age)
}

// Controlled returns the entity that the client's input drives, or none.
func (c *Client) Controlled() Entity {
	if c.world.Alive(c.world.controlled) {
		return c.world.controlled
	}
	return Entity{}
}

// InputStats counts the inputs of a player's connection.
type InputStats struct {
	// OnTime counts the ticks that had their own input, and Missed those since the first that had not.
	OnTime, Missed uint64
	// Rejected counts the packets whose input was over a second early, or over a quarter of one late.
	Rejected uint64
	// Wait is the mean time from an input's arrival to its tick.
	Wait time.Duration
}

// InputStats returns the counters.
func (p *Player) InputStats() InputStats {
	if p.conn == nil {
		return InputStats{}
	}
	s := p.conn.inputs.Stats
	return InputStats{s.OnTime, s.Missed, s.Rejected, s.Waited / time.Duration(max(s.Buffered, 1))}
}
