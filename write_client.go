package tickwire

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// writtenRow is a client's state of a component that owners write.
type writtenRow struct {
	revision uint32
	// wrote is set once this client has written under that revision.
	wrote, drafted bool
}

// revise takes the server's revision. It reports whether the client had
// written, and if so whether that is now overridden.
func (ow *ownerWrites) revise(row int32, revision uint32, owned bool) (wrote, overridden bool) {
	ow.rows = queue.Extend(ow.rows, int(row)+1)
	r := &ow.rows[row]
	wrote, overridden = r.wrote, !owned || revision != r.revision
	r.revision, r.wrote = revision, wrote && !overridden
	return wrote, overridden
}

// draft is a component as it was before the game got to edit it.
type draft struct {
	entity Entity
	before unsafe.Pointer
}

// drafter is a column with drafts.
type drafter interface{ collect(c *Client) }

func (c *column) ownerMayWrite(w *World, index int32) bool {
	return c.store.layout != nil && c.store.layout.Revision != nil && w.records[index].view == state.Owned && w.records[index].slot != 0
}

func (c *column) draft(w *World, index, row int32) {
	ow := &c.writes
	if ow.rows[row].drafted {
		return
	}
	if len(ow.drafts) == 0 {
		w.client.drafting = append(w.client.drafting, c)
	}
	ow.rows[row].drafted = true
	ow.drafts = append(ow.drafts, draft{w.ids[index], c.deepen(c.borrow(c.at(row)))})
}

// collectWrites queues what the game has changed of what it owns.
func (c *Client) collectWrites() {
	c.world.setBusy(true)
	defer c.world.setBusy(false)
	for _, column := range c.drafting {
		column.collect(c)
	}
	c.drafting = c.drafting[:0]
}

func (c *column) collect(client *Client) {
	w, ow := client.world, &c.writes
	for i := range ow.drafts {
		d := &ow.drafts[i]
		row := c.row(w.lookup(d.entity))
		if row < 0 || int(row) >= len(ow.rows) || !ow.rows[row].drafted {
			continue
		}
		ow.rows[row].drafted = false
		client.collectWrite(writeKey{d.entity, c.store.wire}, &ow.rows[row], d.before, c.at(row))
	}
	for _, d := range ow.drafts {
		c.giveBack(d.before)
	}
	ow.drafts = ow.drafts[:0]
}

// collectWrite queues a component if the owner's fields differ from before, and puts the others back.
func (c *Client) collectWrite(key writeKey, row *writtenRow, before, now unsafe.Pointer) {
	layout, changed := c.game.schema.Components[key.component], false
	for _, part := range layout.Parts {
		same := c.packer.Same(part, before, now)
		if changed = changed || part.FromOwner && !same; !part.FromOwner {
			if part.Copy(now, before); !same {
				c.world.problem("write "+part.Name(), "a client changed %s, which is not tagged from=owner, so that was undone", part.Name())
			}
		}
	}
	if !changed {
		return
	}
	row.wrote = true
	c.message.Reset()
	c.packer.Write(&c.message, layout, schema.FromOwner, now)
	c.world.misfits(&c.packer)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writes.set(key, row.revision, c.message.Bytes())
}

// writeQueue sends each component's newest write until it is acknowledged.
type writeQueue struct {
	byKey  map[writeKey]*write
	queued queue.Ring[*write]
	flying queue.Ring[flyingWrite]
	spare  []*write
}

type write struct {
	key     writeKey
	encoded bits.Writer
	queued  bool
	// flights counts the packets with any version of it that await a verdict.
	flights int
}

type flyingWrite struct {
	packet uint64
	write  *write
}

func (q *writeQueue) waiting() bool { return q.queued.Len() > 0 }
func (q *writeQueue) settled() bool { return len(q.byKey) == 0 }

func (q *writeQueue) set(key writeKey, revision uint32, fields []byte) {
	w := q.byKey[key]
	if w == nil {
		if n := len(q.spare); n > 0 {
			w, q.spare = q.spare[n-1], q.spare[:n-1]
		} else {
			w = new(write)
		}
		if q.byKey == nil {
			q.byKey = map[writeKey]*write{}
		}
		w.key, q.byKey[key] = key, w
	}
	w.encoded.Reset()
	w.encoded.Bool(true)
	key.entity.id().Write(&w.encoded)
	w.encoded.Count(uint32(key.component))
	w.encoded.Write(uint64(revision), schema.RevisionBits)
	w.encoded.Count(uint32(len(fields)))
	w.encoded.Bits(fields, 8*len(fields))
	q.enqueue(w)
}

func (q *writeQueue) enqueue(w *write) {
	if !w.queued {
		w.queued, *q.queued.Push() = true, w
	}
}

// write adds the list of writes to a packet, with those that leave some bits
// of room if allowed, and reports whether there were any.
func (q *writeQueue) write(p *link.Packet, allowed bool, leave int) (wrote bool) {
	for ; allowed && q.waiting() && (*q.queued.At(0)).encoded.Len()+leave <= p.Room(); wrote = true {
		w := *q.queued.Pop()
		p.Bits(w.encoded.Bytes(), w.encoded.Len())
		w.queued = false
		w.flights++
		*q.flying.Push() = flyingWrite{p.Number, w}
	}
	p.Bool(false)
	return wrote
}

func (q *writeQueue) verdict(packet uint64, delivered bool) {
	for q.flying.Len() > 0 && q.flying.At(0).packet == packet {
		w := q.flying.Pop().write
		switch w.flights--; {
		case w.flights > 0 || w.queued: // a newer version follows
		case delivered:
			delete(q.byKey, w.key)
			q.spare = append(q.spare, w)
		default:
			q.enqueue(w)
		}
	}
}
