package tickwire

import (
	"slices"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// clientHandlers is what a game has hung on one client.
type clientHandlers struct {
	commands  map[uint8]func(from string, data []byte)
	events    map[int]eventHandlers
	actions   map[int]actionLogger
	anyEvent  func(layout *schema.Layout, target Entity, body bits.Reader)
	refusal   func(*Refusal)
	corrected []func(Correction)
	polled    []func()
}

type eventHandlers interface {
	handle(target Entity, r *bits.Reader) error
}

// sorter decides which of the server's messages the game gets in this Poll,
// and holds back those that are ahead of their entity's state.
type sorter struct {
	due, held []envelope
	// handled is the number up to which all events have been, and ahead has later ones.
	handled uint64
	ahead   map[uint64]bool
	reader  bits.Reader
}

type envelope struct {
	lane   link.Lane
	data   []byte
	body   bits.Reader
	kind   uint32
	target Entity
	// A reliable message about an entity has a number, and waits for its slot to reach its tick.
	number uint64
	tick   state.Tick
	slot   int32
}

// heldCost is about what an envelope takes besides its data.
const heldCost = 128

// sort runs under c.mu, just after the world was brought up to date.
func (s *sorter) sort(c *Client) {
	if c.receiver == nil || c.world.wire == nil {
		return
	}
	c.inbox, c.taken = c.taken, c.inbox
	blocked := false
	// Nothing more will come on a connection that has ended.
	ready := func(e *envelope) bool {
		ordered := e.lane == Ordered.tagged() && e.kind != messageRelay
		ok := c.why != nil || c.replicator.hasGlobals && (!ordered || !blocked) &&
			(e.number == 0 || c.receiver.Settled(e.target.id(), e.slot, e.tick) && c.predictor.reflects(e.target, e.tick))
		blocked = blocked || ordered && !ok
		return ok
	}
	s.held = slices.DeleteFunc(s.held, func(e envelope) bool {
		if !ready(&e) {
			return false
		}
		s.due, c.heldBytes = append(s.due, e), c.heldBytes-len(e.data)-heldCost
		return true
	})
	c.taken.each(func(_ struct{}, lane link.Lane, data []byte) {
		if e := s.open(c, lane, data); ready(&e) {
			s.due = append(s.due, e)
		} else {
			s.held, c.heldBytes = append(s.held, s.open(c, lane, slices.Clone(data))), c.heldBytes+len(data)+heldCost
		}
	})
}

func (s *sorter) open(c *Client, lane link.Lane, data []byte) envelope {
	e := envelope{lane: lane, data: data}
	if lane&link.Tagged == 0 {
		return e
	}
	s.reader = bits.NewReader(data)
	r := &s.reader
	if e.kind = r.Count(messageKinds - 1); e.kind != messageRelay {
		e.target = readTarget(r)
	}
	if e.target != (Entity{}) && deliveryOf(lane) >= Reliable {
		e.number = s.handled + 1 + (r.Read(ghost.EventBits)-s.handled-1)%(1<<ghost.EventBits)
		const unused = 64 - eventTickBits
		e.tick = c.receiver.Tick + (state.Tick(r.Read(eventTickBits))-c.receiver.Tick)<<unused>>unused
		e.slot = int32(r.Count(ghost.MaxGhosts - 1))
	}
	e.body = *r
	return e
}

func (s *sorter) deliver(c *Client) {
	for i := range s.due {
		e := &s.due[i]
		c.handled(e.lane, e.data)
		if err := c.handle(e); err != nil {
			c.mu.Lock()
			c.close(c.now(), newDisconnect(ProtocolError, "a message could not be decoded: "+err.Error()))
			c.mu.Unlock()
		}
		s.note(e.number)
	}
	clear(s.due)
	s.due = s.due[:0]
	c.taken.reset()
}

func (s *sorter) note(number uint64) {
	if number > s.handled+1 {
		if s.ahead == nil {
			s.ahead = map[uint64]bool{}
		}
		s.ahead[number] = true
	} else if number == s.handled+1 {
		for s.handled++; s.ahead[s.handled+1]; s.handled++ {
			delete(s.ahead, s.handled+1)
		}
	}
}

func (c *Client) handle(e *envelope) (err error) {
	r := &e.body
	switch {
	case e.lane&link.Tagged == 0 && len(e.data) > 0:
		c.receiveCommand(e.data[0], "", e.data[1:])
		return nil
	case e.kind == messageRelay:
		id, _ := uint8(r.Count(maxCommands-1)), readTarget(r)
		if from, data := readRelay(r); !r.Failed() {
			c.receiveCommand(id, from, data)
		}
	case e.kind == messageReply:
		c.requests.receive(r)
	case e.kind == messageRefusal:
		c.receiveRefusal(r)
	default:
		err = c.receiveEvent(e)
	}
	if err == nil && r.Failed() {
		return schema.ErrMalformed
	}
	return err
}

func (c *Client) receiveEvent(e *envelope) error {
	w, index := c.world, int(e.body.Count(schema.MaxListed))
	if index >= len(w.schema.Events) || e.body.Failed() {
		return schema.ErrMalformed
	}
	if e.number == 0 && e.target != (Entity{}) && !w.Alive(e.target) {
		return nil
	}
	if handle := c.handlers.anyEvent; handle != nil {
		handle(w.schema.Events[index], e.target, e.body)
	}
	if log := c.handlers.actions[index]; log != nil {
		return log.confirm(e)
	}
	if handlers := c.handlers.events[index]; handlers != nil {
		return handlers.handle(e.target, &e.body)
	}
	return nil
}
