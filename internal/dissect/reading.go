package dissect

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// A reading is what a decoder made of some bytes. Its fields cover them.
type reading struct {
	data   []byte
	fields []*trace.Field
	// names are those of what it holds, for a heading.
	names []string
	fault *fault // the first
	// odd is set for what is legal, but hints at the wrong sender, version or layer.
	odd bool
}

// A fault is where and why reading stopped.
type fault struct {
	bit    int
	reason string
}

func faultAt(bit int, format string, args ...any) *fault {
	return &fault{bit, fmt.Sprintf(format, args...)}
}

// conclude makes a reading of what was traced. What follows the last field is named for why it was not read.
func conclude(data []byte, t *trace.Trace, f *fault) reading {
	r := reading{data: data, fields: pruned(t.Fields()), fault: f}
	switch left := 8*len(data) - r.end(); {
	case f != nil:
		r.tail("unread", "")
	case left < 8:
		r.tail("padding", "")
		r.odd = left > 0 && r.fields[len(r.fields)-1].Value != uint8(0)
	default:
		r.tail("trailing", "nothing reads this")
		r.odd = true
	}
	return r
}

// pruned leaves out the groups in which nothing was read.
func pruned(fields []*trace.Field) []*trace.Field {
	return slices.DeleteFunc(fields, func(f *trace.Field) bool {
		f.Fields = pruned(f.Fields)
		return f.Value == nil && f.Bits == 0
	})
}

func (r *reading) end() int {
	if len(r.fields) == 0 {
		return 0
	}
	last := r.fields[len(r.fields)-1]
	return last.Bit + last.Bits
}

// tail gives the remaining bits a field: a number if they are less than a byte, and else bytes, padded with zeros.
func (r *reading) tail(name, note string) {
	start := r.end()
	f := &trace.Field{Name: name, Bit: start, Bits: 8*len(r.data) - start, Note: note}
	if f.Bits <= 0 {
		return
	}
	rest, shift := slices.Clone(r.data[start/8:]), start%8
	for i := range rest {
		if rest[i] <<= shift; i+1 < len(rest) {
			rest[i] |= rest[i+1] >> (8 - shift)
		}
	}
	if f.Value = rest; f.Bits < 8 {
		f.Value = rest[0] >> shift
	}
	r.fields = append(r.fields, f)
}

func (r *reading) name(name string) { r.names = append(r.names, name) }

func (r *reading) fail(f *fault) {
	if r.fault == nil || f != nil && f.bit < r.fault.bit {
		r.fault = f
	}
}

// open turns a field of bytes into a group of what was read in them.
func (r *reading) open(f *trace.Field, inner reading) {
	if len(inner.fields) > 0 {
		f.Value = nil
	}
	start := f.Bit
	for field := range walk(inner.fields) {
		field.Bit += start
	}
	f.Fields = inner.fields
	if inner.fault != nil {
		r.fail(&fault{start + inner.fault.bit, inner.fault.reason})
	}
	r.names, r.odd = append(r.names, inner.names...), r.odd || inner.odd
}

// Doubts about a reading, by which the likeliest of several is chosen.
const (
	clean = iota
	odd
	faulty
)

func (r *reading) doubt() int {
	switch {
	case r.fault != nil:
		return faulty
	case r.odd:
		return odd
	}
	return clean
}

// walk yields fields in the order of the wire, each group before its own.
func walk(fields []*trace.Field) func(yield func(*trace.Field) bool) {
	return func(yield func(*trace.Field) bool) { descend(fields, yield) }
}

func descend(fields []*trace.Field, yield func(*trace.Field) bool) bool {
	for _, f := range fields {
		if !yield(f) || !descend(f.Fields, yield) {
			return false
		}
	}
	return true
}

func find(fields []*trace.Field, name string) *trace.Field {
	if i := slices.IndexFunc(fields, func(f *trace.Field) bool { return f.Name == name }); i >= 0 {
		return fields[i]
	}
	return nil
}

// remark adds to the note of a field, if there is one.
func remark(f *trace.Field, text string) {
	switch {
	case f == nil || text == "":
	case f.Note == "":
		f.Note = text
	default:
		f.Note += "; " + text
	}
}

func bytesOf(f *trace.Field) []byte {
	data, _ := f.Value.([]byte)
	return data
}

// origin is where in the input a packet was.
type origin struct {
	number              int // of the frame, as Wireshark counts them, or of the packet in hex
	time                time.Time
	firstLine, lastLine int
}

// A packet is one entry of the output.
type packet struct {
	origin
	reading
	transport           string // empty for hex that is no frame
	source, destination netip.AddrPort
	from                side
	guessed             bool
	repeatOf            int
	notes               []string
	// joined are the messages whose last part it has.
	joined []joined
}

type joined struct {
	reading
	parts int
}

func (p *packet) bad() bool {
	return p.fault != nil || slices.ContainsFunc(p.joined, func(j joined) bool { return j.fault != nil })
}
