package dissect

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// jsonVersion changes only if a key goes, or changes its meaning.
const jsonVersion = 1

// The output is one object, with each packet on a line of its own. It is written by hand because
// encoding/json would hold a packet whole, refuse NaN, and let a terminal's control characters through.

func (w *printer) beginJSON(protocol string) {
	w.write(fmt.Appendf(w.line, `{"version":%d,"protocol":%q,"packets":[`, jsonVersion, protocol))
}

func (w *printer) endJSON(s Summary, failure error) {
	counts, _ := json.Marshal(s) // it has only numbers
	b := append(append(w.line, "\n],\"summary\":"...), counts...)
	if errors.Is(failure, context.Canceled) {
		b = appendMember(b, "error", "interrupted")
	} else if failure != nil {
		b = appendMember(b, "error", failure.Error())
	}
	w.write(append(b, "}\n"...))
}

func appendKey(b []byte, key string) []byte {
	return append(append(append(b, `,"`...), key...), `":`...)
}

func appendMember(b []byte, key, text string) []byte {
	return appendJSONString(appendKey(b, key), text)
}

func appendCount(b []byte, key string, n int) []byte {
	return strconv.AppendInt(appendKey(b, key), int64(n), 10)
}

func (w *printer) packetJSON(p *packet) {
	b := w.line
	if w.count > 0 {
		b = append(b, ',')
	}
	b = strconv.AppendInt(append(b, "\n{\"number\":"...), int64(p.number), 10)
	if !p.time.IsZero() {
		b = appendMember(b, "time", p.time.Format(time.RFC3339Nano))
	}
	if p.firstLine > 0 {
		b = fmt.Appendf(b, `,"lines":[%d,%d]`, p.firstLine, p.lastLine)
	}
	if p.transport != "" {
		b = appendMember(b, "transport", p.transport)
		b = appendMember(appendMember(b, "source", p.source.String()), "destination", p.destination.String())
	}
	if p.from != unknown {
		b = appendMember(b, "from", p.from.String())
	}
	if p.guessed {
		b = append(b, `,"guessed":true`...)
	}
	if p.repeatOf > 0 {
		b = appendCount(b, "repeat_of", p.repeatOf)
	}
	if len(p.notes) > 0 {
		b = appendValue(appendKey(b, "notes"), p.notes, true)
	}
	b = w.readingJSON(b, &p.reading)
	separator := `,"joined":[`
	for _, j := range p.joined {
		b = append(w.readingJSON(fmt.Appendf(b, `%s{"parts":%d`, separator, j.parts), &j.reading), '}')
		separator = ","
	}
	if len(p.joined) > 0 {
		b = append(b, ']')
	}
	w.write(append(b, '}'))
}

func (w *printer) readingJSON(b []byte, r *reading) []byte {
	b = appendValue(appendKey(b, "holds"), r.names, true)
	b = append(hex.AppendEncode(append(appendKey(b, "hex"), '"'), r.data), '"')
	b = w.fieldsJSON(b, r.fields)
	if r.fault != nil {
		b = fmt.Appendf(b, `,"error":{"bit_offset":%d`, r.fault.bit)
		b = append(appendMember(b, "reason", r.fault.reason), '}')
	}
	return b
}

func (w *printer) fieldsJSON(b []byte, fields []*trace.Field) []byte {
	b = append(b, `,"fields":[`...)
	for i, f := range fields {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSONString(append(b, `{"name":`...), f.Name)
		b = appendCount(appendCount(b, "bit_offset", f.Bit), "bit_width", f.Bits)
		if len(f.Fields) == 0 {
			b = appendValue(appendKey(b, "value"), f.Value, true)
		}
		if f.Note != "" {
			b = appendMember(b, "note", f.Note)
		}
		if len(f.Fields) > 0 {
			b = w.fieldsJSON(b, f.Fields)
		}
		w.write(append(b, '}'))
		b = w.line
	}
	return append(b, ']')
}
