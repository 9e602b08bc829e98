// Package ryzomwire encodes and decodes the datagrams between Ryzom's client and its front end.
//
// A decoder stops at the first fault with a *bitstream.Error, which has the bit and the cause.
// It reuses the memory of the packet that it fills, and with a nil Trace allocates nothing else.
package ryzomwire

import (
	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// decoder reads named fields, and traces those that were there.
type decoder struct {
	r     *bitstream.Reader
	t     *trace.Trace
	arena []byte // holds every blob of the packet
}

func traced[T any](d *decoder, name string, start int, value T) T {
	if d.tracing() {
		trace.Add(d.t, name, start, d.r.Offset(), value)
	}
	return value
}

func (d *decoder) tracing() bool { return d.t != nil && d.r.Err() == nil }

func (d *decoder) note(text string) {
	if d.tracing() {
		d.t.Note(text)
	}
}

func (d *decoder) flag(name string) bool {
	start := d.r.Offset()
	return traced(d, name, start, d.r.Bool())
}

func (d *decoder) small(name string, bits int) uint8 {
	start := d.r.Offset()
	return traced(d, name, start, uint8(d.r.Bits(bits)))
}

func (d *decoder) u16(name string) uint16 {
	start := d.r.Offset()
	return traced(d, name, start, d.r.U16())
}

func (d *decoder) u32(name string) uint32 {
	start := d.r.Offset()
	return traced(d, name, start, d.r.U32())
}

func (d *decoder) s32(name string) int32 {
	start := d.r.Offset()
	return traced(d, name, start, d.r.S32())
}

// keep returns what was appended to the arena from an offset on, and traces a copy of it.
func (d *decoder) keep(name string, start, from int) []byte {
	data := d.arena[from:len(d.arena):len(d.arena)]
	if d.tracing() {
		traced(d, name, start, append([]byte{}, data...))
	}
	return data
}

func (d *decoder) blob(name string) []byte {
	length := d.length()
	start, from := d.r.Offset(), len(d.arena)
	d.arena = d.r.Raw(d.arena, length)
	return d.keep(name, start, from)
}

// length reads a count of bytes. A false one is traced as it is, and still fails the read that follows.
func (d *decoder) length() int {
	claimed := d.u32("length")
	return int(min(claimed, uint32(d.r.Remaining()/8+1)))
}

func (d *decoder) digest(name string) (sum [16]byte) {
	start, from := d.r.Offset(), len(d.arena)
	d.arena = d.r.Raw(d.arena, len(sum))
	copy(sum[:], d.keep(name, start, from))
	return sum
}
