package tickwire

import (
	"errors"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/ghost"
)

// eventTickBits is the width in which an event gives its tick.
const eventTickBits = 24

// outbox holds a tick's events and replies, each encoded once, until scopes
// are settled. So one about an entity that was just spawned finds its viewers.
type outbox struct {
	letters    []letter
	bodies     bits.Writer
	recipients []recipient
	stamp      uint64
}

type letter struct {
	kind     uint32
	delivery Delivery
	target   Entity
	// to lists who gets it, or if viewers is set, who does not.
	to      []*connection
	viewers bool
	// named keeps its target and tick even if no ghost of that is ever made.
	named bool

	start, width int // of the body
	// earlier is the target's letter before this one, plus one.
	earlier int32
	// Once it is addressed, its recipients run from first up to end.
	addressed  bool
	first, end int
}

type recipient struct {
	conn *connection
	slot int32 // of the target, or noSlot
}

func (o *outbox) add(s *server, l letter, writeBody func(*bits.Writer)) {
	o.bodies.Write(0, uint(-o.bodies.Len()&7))
	l.start = o.bodies.Len() / 8
	writeBody(&o.bodies)
	l.width = o.bodies.Len() - 8*l.start
	if index := s.world.find(l.target); index != 0 {
		l.earlier, s.world.records[index].lastEvent = s.world.records[index].lastEvent, int32(len(o.letters)+1)
	}
	o.letters = append(o.letters, l)
}

// address finds the recipients of an entity's letters, while it has its ghosts.
func (o *outbox) address(s *server, index int32) {
	r := &s.world.records[index]
	for ; r.lastEvent != 0; r.lastEvent = o.letters[r.lastEvent-1].earlier {
		o.addressLetter(s, &o.letters[r.lastEvent-1], index)
	}
}

// addressNewborn is for an entity despawned in its first tick, which never has
// a ghost. Its letters go, usually with no target, to those who would have had it.
func (o *outbox) addressNewborn(s *server, index int32) {
	for r := &s.world.records[index]; r.lastEvent != 0; r.lastEvent = o.letters[r.lastEvent-1].earlier {
		l := &o.letters[r.lastEvent-1]
		o.addressLetter(s, l, 0)
		for i := 0; l.viewers && i < len(s.everyone); i++ {
			if p := s.everyone[i]; p.conn.playing() && p.conn.addressed != o.stamp {
				if why, _ := p.excludes(index); why == "" {
					to := recipient{p.conn, noSlot}
					if l.named {
						// It waits for the world's own entity instead.
						if slot, held := p.conn.sender.Slot(0); held {
							to.slot = slot
						}
					}
					o.recipients = append(o.recipients, to)
				}
			}
		}
		l.end = len(o.recipients)
	}
}

func (o *outbox) addressLetter(s *server, l *letter, index int32) {
	o.stamp++
	for _, c := range l.to {
		c.addressed, c.addressedSlot = o.stamp, noSlot
	}
	l.addressed, l.first = true, len(o.recipients)
	if index != 0 {
		for sender, slot := range s.source.Watchers(index) {
			if c := sender.Ranker.(*connection); c.addressed == o.stamp {
				c.addressedSlot = slot
			} else if l.viewers {
				o.recipients = append(o.recipients, recipient{c, slot})
			}
		}
	}
	for _, c := range l.to {
		if !l.viewers && c.addressed == o.stamp && c.server == s {
			c.addressed = 0 // once, even if named twice
			o.recipients = append(o.recipients, recipient{c, c.addressedSlot})
		}
	}
	l.end = len(o.recipients)
}

func (o *outbox) flush(s *server) {
	for i := range o.letters {
		l := &o.letters[i]
		if o.address(s, s.world.find(l.target)); !l.addressed {
			o.addressLetter(s, l, 0)
		}
		o.noteLetter(s, l)
		for _, to := range o.recipients[l.first:l.end] {
			o.send(s, l, to)
		}
	}
	clear(o.letters)
	clear(o.recipients)
	o.letters, o.recipients = o.letters[:0], o.recipients[:0]
	o.bodies.Reset()
}

func (o *outbox) send(s *server, l *letter, to recipient) {
	c, w := to.conn, &s.message
	w.Reset()
	w.Count(l.kind)
	if to.slot == noSlot {
		writeTarget(w, Entity{})
	} else if writeTarget(w, l.target); l.delivery >= Reliable {
		c.events++
		c.sender.NoteEvent(to.slot, c.events)
		w.Write(c.events%(1<<ghost.EventBits), ghost.EventBits)
		w.Write(uint64(s.tick.Number)%(1<<eventTickBits), eventTickBits)
		w.Count(uint32(to.slot))
	}
	w.Bits(o.bodies.Bytes()[l.start:], l.width)
	if s.meter != nil {
		sort, name := o.describe(s, l)
		s.meter.message(sort, name, len(w.Bytes()))
	}
	c.overflowed(l.delivery, c.queue(s.now, l.delivery.tagged(), w.Bytes()))
}

// overflowed ends a connection that could not take a reliable message.
func (c *connection) overflowed(delivery Delivery, err error) {
	if delivery >= Reliable && errors.Is(err, ErrBacklog) {
		c.close(c.server.now, newDisconnect(Overwhelmed, err.Error()))
	}
}
