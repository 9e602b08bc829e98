package wirecheck

import "slices"

const (
	unreliable, sequenced, reliable, ordered, large, control, bulk, farewell = 0, 1, 2, 3, 4, 5, 6, 7

	more = 271 // the size of a chunk that does not end its message
)

type chunk struct {
	lane, number, size   int
	tagged, split, first bool
	body                 []byte
}

type gap struct{ low, high, noted int }

type lane struct {
	numbered, next int
	held           map[int]chunk
	message        []byte
}

type link struct {
	last, sent, judged int
	gaps               []gap // newest first
	queue              []chunk
	flying             map[int][]chunk
	delivered          int // the newest packet that was
	lanes              [8]lane
	deliver            func(lane int, tagged bool, message []byte)
}

// send takes no message that lanes 0 to 2 would have to split.
func (l *link) send(on int, tagged bool, message []byte) {
	for at := 0; at < len(message); at += 256 {
		c := chunk{lane: on, number: l.lanes[on].numbered, size: len(message) - at, tagged: tagged, body: message[at:]}
		if c.size > 256 {
			c.size, c.body = more, c.body[:256]
		}
		l.lanes[on].numbered++
		l.queue = append(l.queue, c)
	}
}

// packet holds up to three chunks, which leaves room for the gaps and the payload.
func (l *link) packet(payload func(*stream)) []byte {
	l.sent++
	s, cursor := new(stream).put(l.sent, 16).put(l.last, 16).put(255, 8), l.last
	for _, g := range l.gaps {
		s.put(1, 1).putCount(cursor - g.high - 1).putCount(g.high - g.low)
		cursor = g.low - 1
	}
	s.put(0, 1)
	n := min(3, len(l.queue))
	l.flying[l.sent], l.queue = l.queue[:n], l.queue[n:]
	var bodies []byte
	for _, c := range l.flying[l.sent] {
		s.put(1, 1).put(c.lane, 3)
		if c.lane <= large {
			s.putBit(c.tagged)
		}
		if c.lane <= sequenced {
			s.put(0, 1)
		} else if c.lane >= ordered && c.lane <= bulk {
			s.put(2, 2).put(c.number, 10)
		}
		if s.putBit(c.size >= 16); c.size >= 16 {
			s.put(c.size-16, 8)
		} else {
			s.put(c.size, 4)
		}
		bodies = append(bodies, c.body...)
	}
	payload(s.put(0, 1))
	return append(s.data, bodies...)
}

// receive returns the packet's payload, or nil if it is not processed.
func (l *link) receive(packet []byte) *stream {
	s := &stream{data: packet}
	number := l.last + signed(s.u(16)-l.last, 16)
	if number <= l.last {
		return nil
	}
	l.judge(s)
	if number > l.last+1 {
		expect(len(l.gaps) < 63, "the server never acknowledges gaps")
		l.gaps = slices.Insert(l.gaps, 0, gap{l.last + 1, number - 1, l.sent})
	}
	l.last = number
	chunks, end := l.headers(s), len(packet)
	for i, c := range slices.Backward(chunks) {
		chunks[i].body, end = packet[end-min(c.size, 256):end], end-min(c.size, 256)
	}
	for _, c := range chunks {
		l.join(c)
	}
	s.data = packet[:end]
	return s
}

func (l *link) judge(s *stream) {
	newest, lost := l.sent-(l.sent-s.u(16))&0xffff, map[int]bool{}
	s.u(8)
	for cursor := newest; s.bit(); {
		cursor -= s.count() + 1
		for range s.count() + 1 {
			lost[cursor] = true
			cursor--
		}
	}
	for ; l.judged < newest; l.judged++ {
		for _, c := range l.flying[l.judged+1] {
			if lost[l.judged+1] && c.lane >= reliable {
				l.queue = append(l.queue, c)
			}
		}
	}
	l.delivered = newest
	l.gaps = slices.DeleteFunc(l.gaps, func(g gap) bool { return newest > g.noted })
}

func (l *link) headers(s *stream) (chunks []chunk) {
	previous := map[int]int{}
	for s.bit() {
		c := chunk{lane: s.u(3)}
		c.tagged = c.lane <= large && s.bit()
		if c.split = c.lane <= sequenced && s.bit(); c.split {
			c.number, c.first = s.u(16), s.bit()
		}
		if next := l.lanes[c.lane].next; c.lane >= ordered && c.lane <= bulk {
			numbering := s.u(2)
			if c.number = previous[c.lane] + 1; numbering < 3 {
				n := []int{0, 4, 10}[numbering]
				c.number = next + (s.u(n)-next)&(1<<n-1)
			}
			previous[c.lane] = c.number
		}
		if s.bit() {
			c.size = 16 + s.u(8)
		} else {
			c.size = s.u(4)
		}
		chunks = append(chunks, c)
	}
	return chunks
}

func (l *link) join(c chunk) {
	ln := &l.lanes[c.lane]
	switch {
	case c.first:
		ln.next, ln.message = c.number, nil
	case c.split && (c.number != ln.next&0xffff || ln.message == nil):
		ln.message = nil
		return
	case c.split:
		ln.next = c.number
	case c.lane <= reliable || c.lane == farewell:
		l.deliver(c.lane, c.tagged, c.body)
		return
	}
	_, twice := ln.held[c.number]
	expect(!twice, "chunk %d of lane %d came twice", c.number, c.lane)
	if ln.held == nil {
		ln.held = map[int]chunk{}
	}
	ln.held[c.number] = c
	for c, ok := ln.held[ln.next]; ok; c, ok = ln.held[ln.next] {
		delete(ln.held, ln.next)
		ln.next++
		if ln.message = append(ln.message, c.body...); c.size != more {
			l.deliver(c.lane, c.tagged, ln.message)
			ln.message = nil
		}
	}
}
