package link

import "github.com/tickwire/tickwire/internal/queue"

// keptAssembly is the largest joining buffer that outlives its message.
const keptAssembly = 16 << 10

// inLane puts one lane's chunks back in order and joins them into messages.
type inLane struct {
	next, follower uint16
	early          queue.Ring[earlyChunk] // item i is chunk next+i
	message        []byte
	// discard is set while the rest of a broken message goes by.
	discard bool
}

type earlyChunk struct {
	body          []byte
	tag           Lane
	present, last bool
}

// receive takes a chunk, and reports whether it kept to the protocol.
func (ls *lanes) receive(c chunkHeader, body []byte, limit int, h Handler) bool {
	if !c.lane.numbered() && !c.split {
		h.Message(c.lane|c.tag, body)
		return true
	}
	if ls.in[c.lane] == nil {
		ls.in[c.lane] = &inLane{next: uint16(ls.first)}
	}
	in, lane := ls.in[c.lane], c.lane
	if lane == large {
		lane = Reliable
	}
	if c.split {
		if c.first || c.number != in.next {
			in.message, in.discard = in.message[:0], !c.first
		}
		in.next = c.number + 1
		return in.join(lane|c.tag, body, c.last, limit, h)
	}

	ahead := int((c.number - in.next) & (1<<numberWidths[c.numbering] - 1))
	if c.numbering == follows {
		ahead = int(in.follower - in.next)
	}
	if in.follower = in.next + uint16(ahead) + 1; ahead >= window {
		return false
	}
	if ahead == 0 && in.early.Len() == 0 {
		in.next++
		return in.join(lane|c.tag, body, c.last, limit, h)
	}
	for in.early.Len() <= ahead {
		in.early.Push().present = false
	}
	slot := in.early.At(ahead)
	ok := !slot.present
	*slot = earlyChunk{append(slot.body[:0], body...), c.tag, true, c.last}
	for in.early.Len() > 0 && in.early.At(0).present {
		front := in.early.Pop()
		in.next++
		ok = in.join(lane|front.tag, front.body, front.last, limit, h) && ok
	}
	return ok
}

func (in *inLane) join(lane Lane, body []byte, last bool, limit int, h Handler) bool {
	fits := len(in.message)+len(body) <= limit
	switch {
	case !fits:
		in.message, in.discard = nil, true
	case in.discard:
	case last && len(in.message) == 0:
		h.Message(lane, body)
	default:
		if in.message = append(in.message, body...); last {
			h.Message(lane, in.message)
		}
	}
	if last {
		in.message, in.discard = in.message[:0], false
		if cap(in.message) > keptAssembly {
			in.message = nil
		}
	}
	return fits
}
