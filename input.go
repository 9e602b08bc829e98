package tickwire

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// maxInputBytes keeps an input small beside a packet.
const maxInputBytes = 128

// Input is a game's type of input.
type Input[T any] struct {
	layout *schema.Layout
	handle func(*Tick, Entity, T)
}

// inputType is an Input of any type.
type inputType interface {
	read(r *bits.Reader, p *Player, tick state.Tick) bool
	run(t *Tick, p *Player)
}

// OnInput declares the game's one input type, whose fields take the same tags
// as a component's. In each tick the server calls handle once for each player's
// controlled entity, with their newest input. An input names no entity, so no
// client can drive another's. It is repeated for up to a quarter of a second
// while no newer one arrives. An entity in it that the player does not see is
// read as none.
func OnInput[T any](g *Game, handle func(t *Tick, e Entity, input T), tags ...Tags) *Input[T] {
	in := &Input[T]{handle: handle}
	g.declare(func() (err error) {
		if g.input != nil {
			return errors.New("the game has two input types; join them into one struct")
		}
		g.input = in
		if in.layout, err = compile[T](&g.schema.Inputs, tags); err == nil && in.layout.MaxBytes(schema.AnyPart) > maxInputBytes {
			err = fmt.Errorf("%s can take %d bytes, and an input at most %d; lower the max of its collections, or use a command",
				in.layout.Name, in.layout.MaxBytes(schema.AnyPart), maxInputBytes)
		}
		return errors.Join(err, checkHook(handle), checkPublic(in.layout))
	})
	return in
}

// Set gives a client the input to send, once a tick, until the next Set.
func (in *Input[T]) Set(c *Client, input T) {
	value, ok := c.inputValue.(*T)
	if !ok {
		value = new(T)
		c.inputValue = value
	}
	*value = input
	c.input.Reset()
	c.packer.Write(&c.input, in.layout, schema.AnyPart, unsafe.Pointer(value))
	c.world.misfits(&c.packer)
}

func (in *Input[T]) read(r *bits.Reader, p *Player, tick state.Tick) bool {
	if p.input == nil {
		p.input = new(T)
	}
	if p.inputTick = tick; in.layout.Read(r, schema.AnyPart, unsafe.Pointer(p.input.(*T)), p.conn.guard()) != nil {
		p.inputTick = 0
	}
	return p.inputTick != 0
}

func (in *Input[T]) run(t *Tick, p *Player) {
	if p.inputTick == 0 || p.conn.kicked() || t.Number-p.inputTick > int64(p.server.game.config.TickRate/4+1) {
		return
	}
	if e := p.Controlled(); e != (Entity{}) {
		in.handle(t, e, *p.input.(*T))
	}
}
