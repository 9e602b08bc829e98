package dissect

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/foreign/enetwire"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// enetSender goes by the handshake.
func enetSender(data []byte) side {
	var c enetwire.Command
	h, at, err := enetwire.DecodeHeader(data)
	if err == nil && !h.Compressed {
		_, err = c.Decode(data, at)
	}
	switch {
	case err == nil && c.Kind == enetwire.Connect:
		return client
	case err == nil && c.Kind == enetwire.Verify:
		return server
	}
	return unknown
}

// startsWithCommand reports whether a datagram, which may be cut short, starts with a time and a command that asks for
// it to be echoed. Read as a packet of Godot's, nearly any such bytes would pass for a call with an array of them.
func startsWithCommand(data []byte) bool {
	h, at, err := enetwire.DecodeHeader(data)
	return err == nil && h.Timed && at < len(data) && data[at]&^15 == enetwire.WantsAck && enetwire.Kind(data[at]&15).Size() > 0
}

func enetFault(err error) *fault {
	if bad, ok := errors.AsType[*enetwire.Error](err); ok {
		return &fault{8 * bad.Offset, bad.Reason}
	}
	return nil
}

// traceENet lays out a datagram, and returns the commands that are whole. It leaves their messages as bytes.
func traceENet(data []byte) (r reading, commands []enetwire.Command) {
	var t trace.Trace
	t.Open("header", 0)
	enetwire.TraceHeader(&t, data)
	t.Close()
	h, at, err := enetwire.DecodeHeader(data)
	switch {
	case err != nil:
	case h.Compressed:
		return conclude(data, &t, faultAt(8*at, "the commands are compressed, by a method that ENet does not name")), nil
	case at == len(data):
		return conclude(data, &t, faultAt(8*at, "no command follows the header")), nil
	}
	for err == nil && at < len(data) {
		var c enetwire.Command
		start := at
		at, err = c.Decode(data, start)
		if c.Trace(&t, data, start); err == nil {
			commands = append(commands, c)
		}
	}
	return conclude(data, &t, enetFault(err)), commands
}

func readENet(v *visit, data []byte) reading {
	r, commands := traceENet(data)
	for i, c := range commands {
		group, firstName, earlier := r.fields[1+i], len(r.names), 0
		sent := data[group.Bit/8:][:group.Bits/8]
		if c.Kind != enetwire.Ack {
			earlier = v.repeats(sent)
		}
		switch payload := find(group.Fields, "payload"); {
		case c.Kind == enetwire.Fragment || c.Kind == enetwire.UnreliableFragment:
			r.name(fmt.Sprintf("fragment %d of %d", c.Number+1, c.Count))
			if earlier == 0 {
				r.fail(v.enetFragment(&c, group))
			}
		case payload != nil:
			r.open(payload, v.godotMessage(c.Payload, carrier{channel: c.Channel}))
		default:
			r.name(c.Kind.String())
		}
		if c.Kind == enetwire.Connect {
			if earlier == 0 {
				v.restart()
				v.repeats(sent)
			}
			v.godotLink().clientID = int32(c.Offer().Data)
			remark(find(group.Fields, "data"), "the client's peer id")
		}
		if earlier > 0 {
			markRepeat(&r, firstName, group, earlier)
		}
	}
	return r
}

func (v *visit) enetFragment(c *enetwire.Command, group *trace.Field) *fault {
	if c.Total > maxMessage {
		return faultAt(group.Bit, "the message is over the limit of %d bytes", maxMessage)
	}
	name := uint64(c.Kind)<<40 | uint64(c.Channel)<<32 | uint64(c.Sub)
	if c.Kind == enetwire.UnreliableFragment { // its number starts again after each reliable message
		name |= uint64(c.Seq) << 16
	}
	key := v.own("fragments", name)
	p := state[pieces](v.memory, key, 0)
	var changed *fault
	if p.count != int(c.Count) || p.total != int(c.Total) {
		if p.count > 0 {
			changed = faultAt(group.Bit, "an earlier piece of this message said that it has %d bytes in %d", p.total, p.count)
		}
		*p = pieces{count: int(c.Count), total: int(c.Total)}
	}
	if p.add(int(c.Number), c.Payload); len(p.at) < p.count && p.size <= p.total {
		v.memory.keep(key, p, p.cost())
		return changed
	}
	if v.memory.drop(key); p.size != p.total {
		return cmp.Or(changed, faultAt(group.Bit, "the pieces have %d bytes, and their message %d", p.size, p.total))
	}
	v.packet.joined = append(v.packet.joined, joined{v.godotMessage(p.inOrder(), carrier{channel: c.Channel}), p.count})
	return changed
}
