package dissect

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// actions explains those of a block or a level, which may repeat an earlier packet's.
func (v *visit) actions(r *reading, group *trace.Field, actions []ryzomwire.Action, earlier int) {
	from := len(r.names)
	for _, f := range group.Fields {
		if f.Name != "action" || len(actions) == 0 {
			continue
		}
		a, data := &actions[0], find(f.Fields, "data")
		actions = actions[1:]
		switch {
		case a.Code == ryzomwire.ActionGeneric && v.Messages != nil && data != nil:
			r.open(data, v.ryzomMessage(a.Data))
		case a.Code == ryzomwire.ActionMultiPart:
			r.name(fmt.Sprintf("part %d of %d", int(a.Part)+1, a.Count))
			if earlier == 0 {
				r.fail(v.ryzomPart(a, f))
			}
		default:
			r.name(a.Code.String())
		}
	}
	if earlier > 0 {
		markRepeat(r, from, group, earlier)
	}
}

// markRepeat marks a group, and the names that it gave.
func markRepeat(r *reading, firstName int, group *trace.Field, earlier int) {
	remark(group, fmt.Sprint("repeat of packet ", earlier))
	for i := firstName; i < len(r.names); i++ {
		r.names[i] += " (repeat)"
	}
}

// ryzomParts are those of one message.
type ryzomParts struct {
	ryzomwire.Parts
	size int
}

func (v *visit) ryzomPart(a *ryzomwire.Action, f *trace.Field) *fault {
	// A message that the capture has only some of must be gone before its number comes round again.
	v.memory.drop(v.own("parts", uint64(a.Number+128)))
	key := v.own("parts", uint64(a.Number))
	parts := state[ryzomParts](v.memory, key, 0)
	message, err := parts.Add(a, maxMessage)
	parts.size = min(parts.size+len(a.Data)+pieceCost, 2*maxMessage)
	if v.memory.keep(key, parts, parts.size); message != nil || len(parts.Incomplete()) == 0 {
		v.memory.drop(key)
	}
	if message != nil {
		v.packet.joined = append(v.packet.joined, joined{v.ryzomMessage(message), int(a.Count)})
	}
	switch {
	case errors.Is(err, ryzomwire.ErrPartsFull):
		return faultAt(f.Bit, "the message is over the limit of %d bytes", maxMessage)
	case err != nil:
		return faultAt(f.Bit, "%v", err)
	}
	return nil
}

// ryzomMessage reads what a GENERIC or joined parts carry. Only a header or a delta can be wrong:
// a format in msg.xml may be stale, and most bodies have none.
func (v *visit) ryzomMessage(data []byte) reading {
	r := reading{data: data}
	if v.Messages == nil {
		r.tail("message", "--msg would name it")
		return r
	}
	var t trace.Trace
	name, _, err := ryzomschema.Explain(&t, v.Messages, v.Database, data)
	if name == "" || err != nil && ryzomschema.IsCarrier(name) {
		r = conclude(data, &t, ryzomFault(err))
	} else {
		r.fields = pruned(t.Fields())
	}
	switch left := 8*len(data) - r.end(); {
	case err != nil:
		r.tail("body", "it does not fit the format in "+v.Messages.Name)
	case left < 8 || left == 8 && data[len(data)-1] == 0 && v.packet.from == client: // the stock client adds a zero byte
		r.tail("padding", "")
	case ryzomschema.IsCarrier(name) && v.Database == nil:
		r.tail("delta", "--database would explain it")
	default:
		r.tail("body", "the game's own")
	}
	if name != "" {
		r.name(name)
		if header := find(r.fields, "header"); header != nil && header.Note == "" {
			header.Note = name
		}
	}
	return r
}
