package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/input"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/state"
)

// These let tests play a client that has been tampered with.

// Post queues any message, with no regard for the message rate.
func (c *Client) Post(lane link.Lane, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.queue(c.now(), lane, data)
}

// Pretend makes the client believe that it owns an entity.
func (c *Client) Pretend(e Entity) { c.world.records[c.world.find(e)].view = state.Owned }

// SendAnyway sends an event that clients may not.
func (ev *Events[T]) SendAnyway(c *Client, target Entity, value T) error {
	open := *ev
	open.gate.rule = Anyone
	return open.Send(c, target, value)
}

// Flood sends packets with no regard for the budget.
func (c *Client) Flood(packets int) {
	for range packets {
		(*clientCore)(c).send(c.now(), true)
	}
}

// Forge sends an input at once, for any tick and with any time for its view.
func (in *Input[T]) Forge(c *Client, tick int64, view float64, value T) {
	words, latch := make([]uint32, len(in.flat.Words)), input.NewLatch(in.flat)
	in.flat.Pack(unsafe.Pointer(&value), words)
	latch.Set(words, view)
	honest := c.recorder
	c.recorder = input.NewRecorder(in.flat, c.clock.TickRate, 4)
	c.recorder.Record(tick, latch.Take(tick, view), 0)
	c.Flood(1)
	c.recorder = honest
}
