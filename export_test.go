package tickwire

import (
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
