package conn

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"
)

// MaxReordered bounds the datagrams in a Reorder. Past it, the gap before them is given up.
const MaxReordered = 8

// Reorder stands before a Client, and holds a datagram that has overtaken others until they come
// or Wait has passed. With no Wait it holds nothing.
type Reorder struct {
	Wait time.Duration
	held []heldDatagram // by number
}

type heldDatagram struct {
	number int32
	due    time.Duration
	data   []byte
}

// Receive passes a datagram to the client, now or later.
func (q *Reorder) Receive(c *Client, datagram []byte, now time.Duration) {
	// Before the first packet, and after quitting, there is no number to follow.
	if q.Wait > 0 && len(datagram) >= 4 && c.state != Login && c.state != Quit {
		if number := int32(binary.BigEndian.Uint32(datagram)); int64(number) > int64(c.window.last)+1 {
			at, _ := slices.BinarySearchFunc(q.held, number, func(h heldDatagram, n int32) int { return cmp.Compare(h.number, n) })
			q.held = slices.Insert(q.held, at, heldDatagram{number, now + q.Wait, slices.Clone(datagram)})
			q.Release(c, now)
			return
		}
	}
	if c.state == Quit {
		q.held = nil // they have the old numbering
	}
	c.Receive(datagram, now)
	q.Release(c, now)
}

// Release passes on what is in turn, or has waited long enough.
func (q *Reorder) Release(c *Client, now time.Duration) {
	for {
		due, ok := q.Due()
		if !ok || due > now && len(q.held) <= MaxReordered && int64(q.held[0].number) > int64(c.window.last)+1 {
			return
		}
		c.Receive(q.held[0].data, now)
		q.held = slices.Delete(q.held, 0, 1)
	}
}

// Due is when Release next has something to do.
func (q *Reorder) Due() (at time.Duration, ok bool) {
	if len(q.held) == 0 {
		return 0, false
	}
	return slices.MinFunc(q.held, func(a, b heldDatagram) int { return cmp.Compare(a.due, b.due) }).due, true
}
