package conn

import (
	"slices"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const channels = 1<<ryzomwire.Levels - 1

// MaxWhole is the longest message that some level carries unsplit without force.
const MaxWhole = 195

// A batch stays below its level's limit, in bits.
var levelLimits = [ryzomwire.Levels]int{160, 1600, 1600}

// An impulse is an action on its way to a client.
type impulse struct {
	code  ryzomwire.Code
	force bool
	part  uint16
	data  []byte
	split *split
}

// A split is a multi-part message that is not wholly acknowledged.
type split struct {
	number      uint8
	count, left uint16
}

func (i *impulse) action() ryzomwire.Action {
	a := ryzomwire.Action{Code: i.code, Data: i.data}
	if i.split != nil {
		a.Number, a.Part, a.Count = i.split.number, i.part, i.split.count
	}
	return a
}

// A channel repeats its batch, unchanged, until a packet from first on is delivered.
type channel struct {
	batch []impulse
	first uint32
}

// impulses is the reliable stream from server to client.
type impulses struct {
	queues   [ryzomwire.Levels][]impulse
	channels [channels]channel
	cost     int
	messages int

	nextNumber uint8
	// holders has the messages that have begun to leave. Stock servers reuse a number blindly,
	// and the client then mixes the parts of two messages, so here the second waits.
	holders map[uint8]*split
	spoilt  map[uint8]bool // numbers of which the client may hold parts for good
}

func (q *impulses) push(level int, data []byte, force bool, limits Limits, counters *Counters) error {
	limit := levelLimits[level]
	whole := force || ryzomwire.GenericBits+8*len(data) < limit
	partSize, count := (limit-ryzomwire.MultiPartBits)/8, 1
	if !whole {
		count = partsOf(len(data), partSize)
	}
	cost, err := limits.admit(q.cost, len(data), count, counters)
	if err != nil {
		return err
	}
	q.cost += cost
	q.messages++
	data = slices.Clone(data)
	if whole {
		q.queues[level] = append(q.queues[level], impulse{code: ryzomwire.ActionGeneric, force: force, data: data})
		return nil
	}
	s, part := q.newSplit(uint16(count)), uint16(0)
	for chunk := range slices.Chunk(data, partSize) {
		q.queues[level] = append(q.queues[level], impulse{code: ryzomwire.ActionMultiPart, part: part, data: chunk, split: s})
		part++
	}
	return nil
}

func (q *impulses) newSplit(count uint16) *split {
	for q.spoilt[q.nextNumber] {
		q.nextNumber++
	}
	if q.holders == nil {
		q.holders = map[uint8]*split{}
	}
	s := &split{number: q.nextNumber, count: count, left: count}
	q.nextNumber++
	return s
}

// pushKick is outside the bound, so that a client with a full queue can be kicked.
func (q *impulses) pushKick() {
	q.queues[0] = append(q.queues[0], impulse{code: ryzomwire.ActionDisconnection})
}

// write adds the three levels of a packet.
func (q *impulses) write(w *bitstream.Writer, number uint32) {
	for level := range ryzomwire.Levels {
		c := &q.channels[ryzomwire.Channel(level, number)]
		if len(c.batch) == 0 {
			c.first = number
			q.fill(c, level)
		}
		for i := range c.batch {
			a := c.batch[i].action()
			w.Bool(true)
			a.Write(w)
		}
		w.Bool(false)
	}
}

func (q *impulses) fill(c *channel, level int) {
	queue, bits := q.queues[level], 0
	for _, next := range queue {
		a := next.action()
		if bits += a.Bits(); bits >= levelLimits[level] && (!next.force || len(c.batch) > 0) {
			break
		}
		if s := next.split; s != nil {
			if holder := q.holders[s.number]; holder != nil && holder != s {
				break
			}
			q.holders[s.number] = s
		}
		c.batch = append(c.batch, next)
	}
	q.queues[level] = dropFirst(queue, len(c.batch))
}

// dropFirst keeps the memory of a queue that it empties, as most ticks do.
func dropFirst[T any](queue []T, n int) []T {
	if clear(queue[:n]); n == len(queue) {
		return queue[:0]
	}
	return queue[n:]
}

// delivered frees the channels of a packet that the client took.
func (q *impulses) delivered(number uint32) {
	for level := range ryzomwire.Levels {
		c := &q.channels[ryzomwire.Channel(level, number)]
		if number < c.first {
			continue
		}
		for i := range c.batch {
			q.settle(&c.batch[i])
		}
		c.batch = dropFirst(c.batch, len(c.batch))
	}
}

func (q *impulses) settle(i *impulse) {
	if i.code == ryzomwire.ActionDisconnection {
		return
	}
	q.cost -= len(i.data) + ryzomwire.ActionCost
	if s := i.split; s != nil {
		if s.left--; s.left > 0 {
			return
		}
		delete(q.holders, s.number)
	}
	q.messages--
}

// maxSpoilt keeps numbers to use, however often a client quits.
const maxSpoilt = 192

// abandon forgets every message, for a client that has quit. That client keeps the parts that it
// has, so their numbers are not used again.
func (q *impulses) abandon() {
	spoilt := q.spoilt
	if spoilt == nil || len(spoilt) >= maxSpoilt {
		spoilt = map[uint8]bool{}
	}
	for number := range q.holders {
		if len(spoilt) < maxSpoilt {
			spoilt[number] = true
		}
	}
	*q = impulses{nextNumber: q.nextNumber, spoilt: spoilt}
}
