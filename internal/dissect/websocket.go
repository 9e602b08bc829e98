package dissect

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// maxHandshake bounds the HTTP that opens a WebSocket.
const maxHandshake = 16 << 10

const (
	opContinuation, opText, opBinary = 0, 1, 2
	opClose, opPing, opPong          = 8, 9, 10
)

var opcodeNames = [16]string{opContinuation: "continuation", opText: "text", opBinary: "binary", opClose: "close", opPing: "ping", opPong: "pong"}

// handshake says who sends the HTTP that data starts with, and its size if it is whole. No frame starts as HTTP does.
func handshake(data []byte) (from side, size int) {
	switch startsAs := func(text string) bool { return strings.HasPrefix(text, string(data[:min(len(data), len(text))])) }; {
	case startsAs("GET "):
		from = client
	case startsAs("HTTP/1."):
		from = server
	default:
		return unknown, 0
	}
	if end := bytes.Index(data[:min(len(data), maxHandshake)], []byte("\r\n\r\n")); end >= 0 {
		size = end + 4
	}
	return from, size
}

// webSocketOpens takes a stream up at its handshake, or else at a segment that holds whole binary frames.
func webSocketOpens(_ *visit, data []byte) (from side, tooFew bool) {
	if from, size := handshake(data); from != unknown {
		if bytes.Contains(bytes.ToLower(data[:size]), []byte("websocket")) && bytes.Contains(bytes.ToLower(data[:size]), []byte("\nupgrade:")) {
			return from, false
		}
		return unknown, size == 0 && len(data) < maxHandshake
	}
	for rest := data; len(rest) > 0; {
		h, whole := traceFrameHeader(nil, rest)
		switch {
		case rest[0] != 0x80|opBinary:
			return unknown, false
		case len(rest) == len(data) && (!whole || h.size == len(data)): // a header may have a segment to itself
			return unknown, true
		case !whole || h.length > uint64(len(rest)-h.size):
			return unknown, false
		}
		if rest, from = rest[h.size+int(h.length):], server; h.mask != nil {
			from = client
		}
	}
	return from, false
}

type frameHeader struct {
	final            bool
	reserved, opcode uint8
	mask             []byte
	length           uint64
	size             int
}

func traceFrameHeader(t *trace.Trace, data []byte) (h frameHeader, whole bool) {
	if len(data) < 2 {
		return h, false
	}
	h = frameHeader{final: data[0] >= 0x80, reserved: data[0] >> 4 & 7, opcode: data[0] & 15, length: uint64(data[1] & 0x7f), size: 2}
	masked := data[1] >= 0x80
	t.Open("frame", 0)
	defer t.Close()
	trace.Add(t, "final", 0, 1, h.final)
	trace.Add(t, "reserved", 1, 4, h.reserved)
	trace.Add(t, "opcode", 4, 8, h.opcode)
	t.Note(opcodeNames[h.opcode])
	trace.Add(t, "masked", 8, 9, masked)
	trace.Add(t, "length", 9, 16, h.length)
	if h.length >= 126 {
		if h.size = 4; h.length == 127 {
			h.size = 10
		}
		if len(data) < h.size {
			return h, false
		}
		var wide [8]byte
		copy(wide[10-h.size:], data[2:h.size])
		h.length = binary.BigEndian.Uint64(wide[:])
		trace.Add(t, "long length", 16, 8*h.size, h.length)
	}
	if masked {
		if len(data) < h.size+4 {
			return h, false
		}
		h.mask, h.size = data[h.size:][:4], h.size+4
		trace.Add(t, "mask", 8*(h.size-4), 8*h.size, h.mask)
	}
	return h, true
}

func webSocketCut(v *visit, data []byte, last bool) (int, reading) {
	var t trace.Trace
	if from, size := handshake(data); size > 0 {
		return size, v.readHandshake(data[:size], from)
	} else if from != unknown && !last && len(data) < maxHandshake {
		return 0, reading{}
	}
	h, whole := traceFrameHeader(&t, data)
	switch {
	case whole && opcodeNames[h.opcode] == "":
		return len(data), conclude(data, &t, faultAt(4, "no frame has the opcode %d", h.opcode))
	case whole && h.length > maxMessage:
		return h.size + int(min(h.length, 1<<30)), conclude(data[:h.size], &t, faultAt(8*h.size, "the frame is over the limit of %d bytes", maxMessage))
	case whole && int(h.length) <= len(data)-h.size:
		size := h.size + int(h.length)
		return size, v.readFrame(data[:size], h, &t)
	case last:
		return len(data), conclude(data, &t, faultAt(8*len(data), "the rest of the frame was not captured"))
	}
	return 0, reading{}
}

func (v *visit) readHandshake(data []byte, from side) reading {
	var t trace.Trace
	at := 0
	for line := range strings.Lines(string(data)) {
		trace.Add(&t, "line", 8*at, 8*(at+len(line)), strings.TrimRight(line, "\r\n"))
		at += len(line)
	}
	if from == server {
		v.godotLink().greetingDue = true
	}
	r := conclude(data, &t, nil)
	r.name("WebSocket handshake")
	return r
}

func (v *visit) readFrame(data []byte, h frameHeader, t *trace.Trace) reading {
	payload := bytes.Clone(data[h.size:])
	for i := 0; h.mask != nil && i < len(payload); i++ {
		payload[i] ^= h.mask[i%4]
	}
	trace.Add(t, "payload", 8*h.size, 8*len(data), payload)
	if h.mask != nil {
		t.Note("unmasked")
	}
	r := conclude(data, t, nil)
	switch f := r.fields[1]; {
	case h.reserved != 0:
		r.fail(faultAt(f.Bit, "an extension, such as compression, has changed the payload"))
	case h.opcode >= opClose:
		if r.name("WebSocket " + opcodeNames[h.opcode]); h.opcode == opClose && len(payload) >= 2 {
			var closing trace.Trace
			trace.Add(&closing, "status", 0, 16, binary.BigEndian.Uint16(payload))
			trace.Add(&closing, "reason", 16, 8*len(payload), string(payload[2:]))
			r.open(f, conclude(payload, &closing, nil))
		}
	case h.final && h.opcode != opContinuation:
		r.open(f, v.godotMessage(payload, carrier{webSocket: true}))
	default:
		r.name("WebSocket fragment")
		r.fail(v.webSocketFragment(h, payload))
	}
	return r
}

func (v *visit) webSocketFragment(h frameHeader, payload []byte) *fault {
	key := v.own("frames", 0)
	p, begun := recall[*pieces](v.memory, key)
	if h.opcode != opContinuation {
		p = new(pieces)
	} else if !begun {
		return faultAt(4, "the start of its message is missing")
	}
	p.add(len(p.at), payload)
	if v.memory.drop(key); p.size > maxMessage {
		return faultAt(8*h.size, "the message is over the limit of %d bytes", maxMessage)
	}
	if !h.final {
		v.memory.keep(key, p, p.cost())
		return nil
	}
	v.packet.joined = append(v.packet.joined, joined{v.godotMessage(p.inOrder(), carrier{webSocket: true}), len(p.at)})
	return nil
}
