package enetwire

import "github.com/tickwire/tickwire/internal/foreign/trace"

// TraceHeader lays out as much of a header as a datagram has.
func TraceHeader(t *trace.Trace, datagram []byte) {
	if len(datagram) < 2 {
		return
	}
	h, next, _ := DecodeHeader(datagram)
	trace.Add(t, "timed", 0, 1, h.Timed)
	trace.Add(t, "compressed", 1, 2, h.Compressed)
	trace.Add(t, "session", 2, 4, h.Session)
	trace.Add(t, "peer_id", 4, 16, h.Slot)
	if next == MaxHeader {
		trace.Add(t, "sent_time", 16, 32, h.Time)
	}
}

// Trace lays out the command for which Decode was just called at an offset, or as much of a bad one as is there.
func (c *Command) Trace(t *trace.Trace, datagram []byte, at int) {
	code := datagram[at]
	kind := Kind(code &^ flagsOfCode)
	t.Open(kind.String(), 8*at)
	defer t.Close()
	trace.Add(t, "wants_ack", 8*at, 8*at+1, code&WantsAck != 0)
	trace.Add(t, "unsequenced", 8*at+1, 8*at+2, code&NoSequence != 0)
	trace.Add(t, "unused", 8*at+2, 8*at+4, code>>4&3)
	trace.Add(t, "code", 8*at+4, 8*at+8, uint8(kind))
	at++
	for _, columns := range [...][]column{common, layouts[kind].columns} {
		for _, col := range columns {
			if len(datagram) < at+col.size {
				return
			}
			var value uint32
			for _, b := range datagram[at:][:col.size] {
				value = value<<8 | uint32(b)
			}
			trace.Add(t, col.name, 8*at, 8*(at+col.size), value)
			at += col.size
		}
	}
	if kind.CarriesMessage() && c.Payload != nil {
		trace.Add(t, "payload", 8*at, 8*(at+len(c.Payload)), c.Payload)
	}
}
