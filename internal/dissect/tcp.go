package dissect

import (
	"bytes"
	"slices"

	"github.com/tickwire/tickwire/internal/dissect/capture"
)

// maxEarly bounds the segments that wait for one before them. Past it, or past maxMessage, that one counts as lost.
const maxEarly = 256

// A streamProtocol finds messages in a TCP stream.
type streamProtocol struct {
	// opens says who sent bytes with which a stream may be taken up, or that they are too few to tell.
	opens func(v *visit, data []byte) (from side, tooFew bool)
	// cut reads what data starts with, and returns its size, which may be more than is there. Zero waits for more,
	// unless no more will come.
	cut func(v *visit, data []byte, last bool) (size int, r reading)
}

// A stream is one direction of a connection.
type stream struct {
	started bool
	first   uint32 // the number of its SYN
	next    uint32
	unread  []byte
	early   []capture.Segment // in order

	// ours is set once it is known to be the protocol's, and unread starts with a message.
	ours    bool
	surplus int // bytes of a message that was too long, which are still to come
	lost    int // bytes since the last message
	latest  visit
}

func (s *stream) cost() int {
	size := 600 + cap(s.unread)
	for _, e := range s.early {
		size += len(e.Payload) + 2*pieceCost
	}
	return size
}

func (d *dissector) segment(at origin, seg capture.Segment, told side) {
	v := d.visitBetween(at, seg.Source, seg.Destination, true)
	s := state[stream](v.memory, v.own("stream", 0), 0)
	if seg.Flags&capture.SYN != 0 {
		if s.started && s.first != seg.Seq && seg.Flags&capture.ACK == 0 {
			v.restart()
			s = new(stream)
		}
		from := client
		if seg.Flags&capture.ACK != 0 {
			from = server
		}
		v.settle(from, certain)
		s.first = seg.Seq
		seg.Seq++
	}
	if !s.started {
		s.started, s.next = true, seg.Seq
	}
	// What the other end has had, and the capture has not, will not come again.
	if back, ok := recall[*stream](v.memory, v.others("stream", 0)); ok && seg.Flags&capture.ACK != 0 {
		for len(back.early) > 0 && int32(seg.Ack-back.early[0].Seq) >= 0 {
			back.skipGap()
		}
	}
	if len(seg.Payload)+seg.Missing > 0 {
		s.latest, v.packet.from = *v, told
		s.add(seg)
	}
	if seg.Flags&capture.RST != 0 || seg.Flags&capture.FIN != 0 && len(s.early) == 0 {
		s.end()
	}
	v.memory.keep(v.own("stream", 0), s, s.cost())
}

func (s *stream) add(seg capture.Segment) {
	ahead := int32(seg.Seq - s.next)
	if ahead <= 0 {
		if int(ahead)+len(seg.Payload)+seg.Missing <= 0 {
			s.latest.skip("TCP segment sent again")
		}
		s.deliver(seg)
		s.catchUp()
		return
	}
	seg.Payload = bytes.Clone(seg.Payload)
	i, _ := slices.BinarySearchFunc(s.early, ahead, func(e capture.Segment, ahead int32) int { return int(int32(e.Seq-s.next) - ahead) })
	s.early = slices.Insert(s.early, i, seg)
	for len(s.early) > maxEarly || len(s.early) > 0 && s.cost() > maxMessage+cap(s.unread) {
		s.skipGap()
	}
}

func (s *stream) catchUp() {
	for len(s.early) > 0 && int32(s.early[0].Seq-s.next) <= 0 {
		s.deliver(s.early[0])
		s.early = slices.Delete(s.early, 0, 1)
	}
}

// deliver takes a segment that starts at or before the next byte.
func (s *stream) deliver(seg capture.Segment) {
	if old := s.next - seg.Seq; old < uint32(len(seg.Payload)) {
		fresh := seg.Payload[old:]
		s.next += uint32(len(fresh))
		skipped := min(s.surplus, len(fresh))
		s.surplus, s.unread = s.surplus-skipped, append(s.unread, fresh[skipped:]...)
		s.read(false)
	}
	if missing := int32(seg.Seq + uint32(len(seg.Payload)+seg.Missing) - s.next); missing > 0 {
		s.lose(int(missing))
	}
}

func (s *stream) skipGap() {
	s.lose(int(s.early[0].Seq - s.next))
	s.catchUp()
}

func (s *stream) lose(size int) {
	s.read(true)
	s.next += uint32(size)
	if s.surplus -= size; s.surplus < 0 {
		s.ours, s.surplus, s.lost = false, 0, s.lost+size
	}
}

func (s *stream) end() {
	for len(s.early) > 0 {
		s.skipGap()
	}
	s.read(true)
}

// read shows the whole messages that have come, or all that has if it is the last.
func (s *stream) read(last bool) {
	for len(s.unread) > 0 {
		v, p := s.latest, *s.latest.packet
		v.packet = &p
		from := unknown
		if !s.ours {
			var tooFew bool
			if from, tooFew = v.protocol.stream.opens(&v, s.unread); tooFew && !last {
				return
			}
			if s.ours = from != unknown; !s.ours {
				v.skip(otherTraffic)
				break
			}
		}
		v.orient(p.from, func() side { return from }, func() side { return unknown })
		size, r := v.protocol.stream.cut(&v, s.unread, last)
		if size == 0 {
			return
		}
		if s.lost > 0 {
			v.note("the capture lacks %d bytes of the stream before this", s.lost)
		}
		p.reading = r
		v.emit(&p)
		s.lost, s.surplus, s.unread = 0, max(size-len(s.unread), 0), s.unread[min(size, len(s.unread)):]
	}
	s.unread = nil
}

func (d *dissector) endStreams() {
	var open []*stream
	for value := range d.memory.values() {
		if s, ok := value.(*stream); ok {
			open = append(open, s)
		}
	}
	for _, s := range open {
		s.end()
	}
}
