package link

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/queue"
)

// Lane is a queue of messages with one delivery guarantee. A loss in one lane
// never delays another.
type Lane uint8

// The lanes, numbered as on the wire.
const (
	Unreliable Lane = iota // at most once
	Sequenced              // at most once, and never after a later one
	Reliable               // exactly once
	Ordered                // exactly once, in order
	large                  // Reliable messages of more than one chunk
	Control                // as Ordered, for the engine's own messages
	Bulk                   // as Ordered, for entities too large for a packet
	Farewell               // the reason for closing
)

// Tagged may be added to the first four lanes. It is one bit that goes with a
// message, and makes no difference to its delivery.
const Tagged Lane = 8

func (l Lane) reliable() bool { return l >= Reliable && l < Farewell }
func (l Lane) numbered() bool { return l >= Ordered && l < Farewell }

const (
	// MaxQueuedBytes bounds what one lane holds until it is sent or, on a
	// reliable lane, acknowledged.
	MaxQueuedBytes = 4 << 20
	// MaxQueuedChunks bounds the same by count.
	MaxQueuedChunks = 1 << 15
	// MaxFarewell bounds the reason for closing.
	MaxFarewell = chunkSize

	// chunkSize is small against a packet, so chunks pack well around state.
	chunkSize = 256
	// window bounds how far a reliable lane runs ahead of its oldest
	// unacknowledged chunk, and so what the receiver must hold.
	window = 1024
	// shelfLife is how long an unreliable message waits for room.
	shelfLife = 500 * time.Millisecond
)

// ErrBacklog means that a lane is full.
var ErrBacklog = errors.New("too many messages are waiting for the peer")

type lanes struct {
	waiting  int // bytes, with headers, that want a place in a packet
	farewell []byte
	first    uint64 // each lane's first chunk
	turn     Lane
	spent    int                  // in this turn
	flying   queue.Ring[chunkRef] // reliable chunks in packets without a verdict
	out      [Farewell]*outLane
	in       [Farewell]*inLane
}

type chunkRef struct {
	lane   Lane
	number uint64
}

type outLane struct {
	chunks    queue.Ring[chunk]
	base      uint64 // the number of the front chunk
	next      uint64 // the first chunk never sent
	lost      queue.Ring[uint64]
	bytes     int
	messages  uint64
	delivered uint64
	// The chunk after the last one written needs no number in the same packet.
	packet, follower uint64
}

type chunk struct {
	body        []byte
	queuedAt    time.Duration
	tag         Lane
	first, last bool
	acked       bool
}

// cost is about what the chunk takes in a packet.
func (c *chunk) cost() int { return len(c.body) + 3 }

// Send queues a copy of a message, and returns how many the lane has taken.
func (l *Link) Send(now time.Duration, lane Lane, data []byte) (uint64, error) {
	tag := lane & Tagged
	if lane &^= Tagged; lane == Reliable && len(data) > chunkSize {
		lane = large
	}
	if l.lanes.out[lane] == nil {
		l.lanes.out[lane] = &outLane{base: l.lanes.first, next: l.lanes.first}
	}
	out := l.lanes.out[lane]
	l.lanes.expire(lane, now)
	if out.bytes+len(data) > MaxQueuedBytes || out.chunks.Len()+len(data)/chunkSize >= MaxQueuedChunks {
		return 0, ErrBacklog
	}
	out.bytes += len(data)
	for first := true; first || len(data) > 0; first = false {
		n := min(len(data), chunkSize)
		c := out.chunks.Push()
		*c = chunk{body: append(c.body[:0], data[:n]...), queuedAt: now, tag: tag, first: first, last: n == len(data)}
		l.lanes.waiting += c.cost()
		data = data[n:]
	}
	out.messages++
	return out.messages, nil
}

// Waiting returns about how many bytes of messages want sending.
func (l *Link) Waiting() int { return l.lanes.waiting }

// Delivered returns how many messages of an ordered lane the peer has processed.
func (l *Link) Delivered(lane Lane) uint64 {
	if out := l.lanes.out[lane]; out != nil {
		return out.delivered
	}
	return 0
}

// Backlog returns about the bytes that a lane holds, and no less than its share
// of MaxQueuedBytes by count.
func (l *Link) Backlog(lane Lane) (bytes int) {
	if out := l.lanes.out[lane]; out != nil {
		bytes = max(out.bytes, out.chunks.Len()*(MaxQueuedBytes/MaxQueuedChunks))
	}
	if lane == Reliable {
		return max(bytes, l.Backlog(large))
	}
	return bytes
}

// Drained reports whether all was sent, and all that is reliable acknowledged.
func (l *Link) Drained() bool { return l.lanes.waiting == 0 && l.lanes.flying.Len() == 0 }

// Close makes every further packet carry the reason, of up to MaxFarewell bytes.
func (l *Link) Close(reason []byte) {
	l.lanes.farewell = append([]byte{}, reason[:min(len(reason), MaxFarewell)]...)
}

// expire drops the unreliable messages that waited too long to start.
func (ls *lanes) expire(lane Lane, now time.Duration) {
	out := ls.out[lane]
	for dropping := false; !lane.reliable() && out.chunks.Len() > 0; dropping = true {
		c := out.chunks.At(0)
		if now-c.queuedAt <= shelfLife || !c.first && !dropping {
			return
		}
		ls.waiting -= c.cost()
		out.next++
		out.retire()
	}
}

func (out *outLane) retire() {
	c := out.chunks.Pop()
	out.base++
	out.bytes -= len(c.body)
	if c.last {
		out.delivered++
	}
}

// write adds chunks, and returns their cost and how many of them are reliable.
// Lanes take turns of about a chunk's size, so that small messages get as many
// bytes as a large one.
func (ls *lanes) write(p *Packet, now time.Duration, allowance int) (used, reliable int) {
	before := ls.flying.Len()
	for idle := Lane(0); idle < Farewell && used < allowance; {
		cost, fits := ls.writeChunk(p, ls.turn, now)
		if !fits {
			break
		}
		if idle++; cost > 0 {
			idle = 0
		}
		used += cost
		if ls.spent += cost; cost == 0 || ls.spent >= chunkSize {
			ls.turn, ls.spent = (ls.turn+1)%Farewell, 0
		}
	}
	return used, ls.flying.Len() - before
}

func (ls *lanes) writeChunk(p *Packet, lane Lane, now time.Duration) (cost int, fits bool) {
	out := ls.out[lane]
	if out == nil {
		return 0, true
	}
	ls.expire(lane, now)
	number := out.next
	if out.lost.Len() > 0 {
		number = *out.lost.At(0)
	}
	ahead := int(number - out.base)
	if ahead >= min(out.chunks.Len(), window) {
		return 0, true
	}
	c := out.chunks.At(ahead)
	// Leave room for the end mark, a byte of payload and any farewell.
	if 8*(len(c.body)+len(ls.farewell))+2*maxChunkHeader+9 > p.Room() {
		return 0, false
	}
	numbering := numberingFor(ahead)
	if out.packet == p.Number && out.follower == number {
		numbering = follows
	}
	out.packet, out.follower = p.Number, number+1
	chunkHeader{
		lane: lane, tag: c.tag, number: uint16(number), numbering: numbering,
		split: !c.first || !c.last, first: c.first, last: c.last, size: len(c.body),
	}.write(p, c.body)

	ls.waiting -= c.cost()
	if out.lost.Len() > 0 {
		out.lost.Pop()
	} else {
		out.next++
	}
	if lane.reliable() {
		*ls.flying.Push() = chunkRef{lane, number}
	} else {
		out.retire()
	}
	return c.cost(), true
}

func (ls *lanes) writeFarewell(p *Packet) {
	chunkHeader{lane: Farewell, last: true, size: len(ls.farewell)}.write(p, ls.farewell)
}

// verdict settles the oldest reliable chunk in flight.
func (ls *lanes) verdict(delivered bool) {
	ref := *ls.flying.Pop()
	out := ls.out[ref.lane]
	c := out.chunks.At(int(ref.number - out.base))
	if !delivered {
		*out.lost.Push() = ref.number
		ls.waiting += c.cost()
		return
	}
	c.acked = true
	for out.chunks.Len() > 0 && out.chunks.At(0).acked {
		out.retire()
	}
}
