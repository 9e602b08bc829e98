package link

import "github.com/tickwire/tickwire/internal/bits"

const (
	// maxChunkHeader bounds a chunk's header, in bits.
	maxChunkHeader = 1 + 3 + 1 + 19 + 9
	// A size below shortSize takes 5 bits, and any other 9.
	shortSize = 16
	// continued, for a size, means a whole chunk that is not its message's last.
	continued = shortSize + 255
)

// numbering says how a chunk's number is sent. The receiver's next number lies
// between the sender's oldest unacknowledged one and this one, so a lane with
// little in flight needs few bits or none.
type numbering uint8

const (
	next numbering = iota
	near
	far
	follows // the lane's chunk before it in the packet
)

var numberWidths = [...]uint{next: 0, near: 4, far: 10, follows: 0}

func numberingFor(ahead int) numbering {
	n := next
	for n < far && ahead >= 1<<numberWidths[n] {
		n++
	}
	return n
}

type chunkHeader struct {
	lane, tag          Lane
	numbering          numbering
	number             uint16
	split, first, last bool
	size               int
}

func (c chunkHeader) write(p *Packet, body []byte) {
	if p.Write(1|uint64(c.lane)<<1, 4); c.lane <= large {
		p.Bool(c.tag != 0)
	}
	switch {
	case c.lane.numbered():
		width := numberWidths[c.numbering]
		p.Write(uint64(c.numbering), 2)
		p.Write(uint64(c.number)&(1<<width-1), width)
	case c.lane <= Sequenced:
		if p.Bool(c.split); c.split {
			p.Write(uint64(c.number), 16)
			p.Bool(c.first)
		}
	}
	switch {
	case !c.last:
		p.Write((continued-shortSize)<<1|1, 9)
	case c.size < shortSize:
		p.Write(uint64(c.size)<<1, 5)
	default:
		p.Write(uint64(c.size-shortSize)<<1|1, 9)
	}
	p.bodies = append(p.bodies, body...)
}

func (p *parsed) readChunks(r *bits.Reader) {
	p.chunks = p.chunks[:0]
	total := 0
	for r.Bool() {
		c := chunkHeader{lane: Lane(r.Read(3))}
		if c.lane <= large && r.Bool() {
			c.tag = Tagged
		}
		switch {
		case c.lane.numbered():
			c.numbering = numbering(r.Read(2))
			c.number = uint16(r.Read(numberWidths[c.numbering]))
		case c.lane <= Sequenced:
			if c.split = r.Bool(); c.split {
				c.number, c.first = uint16(r.Read(16)), r.Bool()
			}
		}
		if r.Bool() {
			c.size = shortSize + int(r.Read(8))
		} else {
			c.size = int(r.Read(4))
		}
		if c.last = c.size != continued; !c.last && (c.split || c.lane.numbered()) {
			c.size = chunkSize
		}
		if c.size > chunkSize {
			r.Fail()
		}
		total += c.size
		p.chunks = append(p.chunks, c)
	}
	p.bodies = r.CutTail(total)
}
