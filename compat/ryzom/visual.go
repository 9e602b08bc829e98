package ryzom

import (
	"iter"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/compat/ryzom/internal/slots"
)

// NoSlot is the slot of an entity that a client does not see. Slot 0 is the client's own character.
const NoSlot = slots.None

var shownPool = sync.Pool{New: func() any { return new([]slots.Entity) }}

// Show replaces what the client sees. Call it whenever that may have changed, usually from
// OnTick: the server sends only the differences, and sends again what is lost.
//
// The client's character takes slot 0, but is not told its position, heading or bars. Of the
// others, the nearest 254 within 500 m of it on each axis get a slot, and keep it by their ID.
// A property that an entity no longer has is sent as 0, or as [NoSlot] if it is a slot.
func (p *Peer) Show(own Entity, others []Entity) {
	p.withSlotEntities(&own, others, p.visual.Show)
}

// withSlotEntities converts entities, and then runs use under the lock.
func (p *Peer) withSlotEntities(own *Entity, others []Entity, use func(own *slots.Entity, others []slots.Entity)) {
	pooled := shownPool.Get().(*[]slots.Entity)
	defer shownPool.Put(pooled)
	shown := slices.Grow((*pooled)[:0], 1+len(others))[:1+len(others)]
	*pooled = shown
	own.toSlot(&shown[0])
	for i := range others {
		others[i].toSlot(&shown[1+i])
	}
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	use(&shown[0], shown[1:])
}

// refresher lets the gateway show a crowd in part, which is not a promise to anyone else.
type refresher struct{}

func init() { slots.Refresher = refresher{} }

func (refresher) Upcoming(p *Peer, ids []uint64) ([]uint64, bool) {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	return p.visual.Upcoming(ids)
}

func (refresher) Refresh(p *Peer, own *Entity, some []Entity, gone []uint64) {
	p.withSlotEntities(own, some, func(own *slots.Entity, some []slots.Entity) { p.visual.Refresh(own, some, gone) })
}

// Slot returns the slot that the latest Show gave to an ID, or [NoSlot].
func (p *Peer) Slot(id uint64) uint8 {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	return p.visual.Slot(id)
}

// Shown returns the ID of the entity in a slot, such as the one that a client targets.
func (p *Peer) Shown(slot uint8) (id uint64, ok bool) {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	return p.visual.Shown(slot)
}

// SetReference says where the client's own character is, in millimetres. Positions
// come modulo 1,048 m, and are read as the nearest to that, also those that came
// before. It starts at the origin, and how a client learns better is up to the game.
func (c *Client) SetReference(x, y int32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.visual.X, c.visual.Y = x, y
}

// Slot returns the entity in a slot. One that has been sent no position, as in slot 0, stands at the reference.
func (c *Client) Slot(slot uint8) (e Entity, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found, moved, ok := c.visual.Get(slot); ok {
		return entityOf(&found, moved), true
	}
	return Entity{}, false
}

// Slots yields each slot that has an entity, from 0 up. Within a handler they are all as of one packet.
func (c *Client) Slots() iter.Seq2[uint8, Entity] {
	return func(yield func(uint8, Entity) bool) {
		for slot := range uint8(NoSlot) {
			if e, ok := c.Slot(slot); ok && !yield(slot, e) {
				return
			}
		}
	}
}
