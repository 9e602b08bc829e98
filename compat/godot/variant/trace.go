package variant

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/tickwire/tickwire/internal/foreign/trace"
	"github.com/tickwire/tickwire/internal/foreign/varianthook"
)

func init() { varianthook.Decode = decodeTraced }

func decodeTraced(t *trace.Trace, name string, data []byte, at int, godot3, compact bool) (any, int, error) {
	d := decoder{data: data, at: at, unclaimed: (len(data) - at) / 4, trace: t}
	if godot3 {
		d.Version = Godot3
	}
	if !compact || !d.shortened(data[at:]) {
		value := d.traced(name, 0)
		return value, d.at, d.err
	}
	value, n, err := d.DecodeCompact(data[at:])
	if bad, ok := errors.AsType[*SyntaxError](err); ok {
		return nil, at, &SyntaxError{at + bad.Offset, bad.Reason}
	}
	trace.Add(t, name, 8*at, 8*(at+n), value)
	t.Note(fmt.Sprint("compact ", typeOfGo[reflect.TypeOf(value)]))
	return value, at + n, nil
}

// traced is value with a trace. A container or a byte array is a group, and any other value is one field.
func (d *decoder) traced(name string, depth int) any {
	if d.err != nil {
		return nil
	}
	start, t := d.at, TypeNil
	if len(d.data)-start >= 4 {
		t, _ = d.typeOf(uint32(d.data[start]))
	}
	if t != TypeArray && t != TypeDictionary && t != TypePackedByteArray {
		value := d.value(depth)
		if d.err == nil {
			trace.Add(d.trace, name, 8*start, 8*d.at, value)
			d.trace.Note(t.String())
		}
		return value
	}
	d.trace.Open(name, 8*start)
	defer d.trace.Close()
	d.trace.Note(t.String())
	trace.Add(d.trace, "header", 8*start, 8*start+32, le.Uint32(d.data[start:]))
	value := d.value(depth)
	if b, ok := value.([]byte); ok && d.err == nil {
		end := start + 8 + len(b)
		trace.Add(d.trace, "count", 8*(start+4), 8*(start+8), len(b))
		trace.Add(d.trace, "bytes", 8*(start+8), 8*end, b)
		if end < d.at {
			trace.Add(d.trace, "padding", 8*end, 8*d.at, d.data[end:d.at])
		}
	}
	return value
}

// traceOpening records what lies between a container's header and its members.
func (d *decoder) traceOpening(start, count int, of ...Element) {
	if d.err != nil {
		return
	}
	if start < d.at-4 {
		var names []string
		for _, e := range of {
			names = append(names, cmp.Or(e.Class, e.Type.String()))
		}
		trace.Add(d.trace, "types", 8*start, 8*(d.at-4), names)
	}
	trace.Add(d.trace, "count", 8*(d.at-4), 8*d.at, count)
}
