package ryzomwire

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// MaxAge is the most ticks by which a record can be older than its packet.
const MaxAge = 15

// ErrCutRecord is the cause when a packet ends inside a record. A client takes that as the packet's end.
var ErrCutRecord = errors.New("the packet ends inside a visual record")

// Record is news of one slot. With no age, position or property it is a plain removal.
type Record struct {
	Slot, Association uint8
	HasAge            bool
	Age               uint8
	HasPosition       bool
	Position          Packed
	Properties
}

// Bits is how many Write writes.
func (rec *Record) Bits() int {
	n := 12
	if rec.HasAge {
		n += 4
	}
	if rec.HasPosition {
		n += positionBits
	}
	for i := 0; i < len(propertyTree); i++ {
		node := &propertyTree[i]
		n++
		switch {
		case rec.Has&node.below == 0:
			i += node.size - 1
		case node.leaf == PropTargetList:
			n += 8 + 8*min(len(rec.Targets), MaxTargets)
		case node.leaf == PropSheet && rec.Alias != 0:
			n += PropSheet.Bits() + 1 + 32
		case node.leaf == PropSheet:
			n += PropSheet.Bits() + 1
		default:
			n += node.leaf.Bits()
		}
	}
	return n
}

// Write writes the record, with each value cut to its width.
func (rec *Record) Write(w *bitstream.Writer) {
	w.U8(rec.Slot)
	w.Bits(uint64(rec.Association), 2)
	if w.Bool(rec.HasAge); rec.HasAge {
		w.Bits(uint64(min(rec.Age, MaxAge)), 4)
	}
	if w.Bool(rec.HasPosition); rec.HasPosition {
		rec.Position.Write(w)
	}
	for i := 0; i < len(propertyTree); i++ {
		node := &propertyTree[i]
		present := rec.Has&node.below != 0
		if w.Bool(present); !present {
			i += node.size - 1
		} else if node.size == 1 {
			rec.writeValue(w, node.leaf)
		}
	}
}

func (rec *Record) writeValue(w *bitstream.Writer, p Property) {
	w.Bits(rec.Values[p], p.Bits())
	switch p {
	case PropSheet:
		if w.Bool(rec.Alias != 0); rec.Alias != 0 {
			w.U32(rec.Alias)
		}
	case PropTargetList:
		targets := rec.Targets[:min(len(rec.Targets), MaxTargets)]
		w.U8(uint8(len(targets)))
		for i := range len(targets) {
			w.U8(targets[i])
		}
	}
}

// ReadRecords reads the rest of a server's packet, and hands each whole record to a function,
// which may be nil. An error is a *bitstream.Error.
func ReadRecords(r *bitstream.Reader, t *trace.Trace, each func(Record)) error {
	for r.Remaining() >= 8 {
		var rec Record
		t.Open("record", r.Offset())
		rec.read(visualReader{r, t})
		t.Close()
		if err := r.Err(); errors.Is(err, bitstream.ErrTruncated) {
			return &bitstream.Error{Bit: r.Offset(), Err: ErrCutRecord}
		} else if err == nil && each != nil {
			each(rec)
		}
	}
	return r.Err()
}

func (rec *Record) read(v visualReader) {
	rec.Slot, rec.Association = uint8(v.number("slot", 8)), uint8(v.number("association", 2))
	if rec.HasAge = v.flag("has_age"); rec.HasAge {
		rec.Age = uint8(v.number("age", 4))
	}
	if rec.HasPosition = v.flag("has_position"); rec.HasPosition {
		rec.Position = ReadPacked(v.r, v.t)
	}
	// The tree's bits are traced as one field for each run of them between two values.
	start, run := v.r.Offset(), []byte(nil)
	endRun := func() {
		if len(run) > 0 && v.r.Err() == nil {
			trace.Add(v.t, "tree", start, v.r.Offset(), string(run))
		}
	}
	for i := 0; i < len(propertyTree); i++ {
		node, bit := &propertyTree[i], v.r.Bits(1)
		if v.t != nil {
			run = append(run, '0'+byte(bit))
		}
		if bit == 0 {
			i += node.size - 1
		} else if node.size == 1 {
			endRun()
			rec.readValue(v, node.leaf)
			start, run = v.r.Offset(), run[:0]
		}
	}
	endRun()
}

func (rec *Record) readValue(v visualReader, p Property) {
	if p == PropTargetList {
		rec.Set(p, 0)
		rec.Targets = v.targets()
		return
	}
	value := v.number(p.String(), p.Bits())
	if rec.Set(p, value); v.t != nil && v.r.Err() == nil {
		switch p {
		case PropOrientation:
			v.t.Note(fmt.Sprintf("%g radians", math.Float32frombits(uint32(value))))
		case PropSheet:
			v.t.Note(fmt.Sprintf("sheet %d, row %d", uint32(value), value>>32))
		case PropMode:
			v.t.Note(fmt.Sprintf("mode %d, age %d, x16 %d, y16 %d", uint8(value), value>>8&15, uint16(value>>12), value>>28))
		}
	}
	if p == PropSheet && v.flag("has_alias") {
		rec.Alias = uint32(v.number("alias", 32))
	}
}

// visualReader traces what it reads, up to a failure.
type visualReader struct {
	r *bitstream.Reader
	t *trace.Trace
}

func (v visualReader) number(name string, bits int) uint64 {
	start := v.r.Offset()
	value := v.r.Bits(bits)
	if v.t != nil && v.r.Err() == nil {
		trace.Add(v.t, name, start, v.r.Offset(), value)
	}
	return value
}

func (v visualReader) flag(name string) bool {
	start := v.r.Offset()
	value := v.r.Bool()
	if v.t != nil && v.r.Err() == nil {
		trace.Add(v.t, name, start, v.r.Offset(), value)
	}
	return value
}

func (v visualReader) targets() string {
	start := v.r.Offset()
	count := int(v.number("target_bytes", 8))
	if count > MaxTargets {
		v.r.Fail(start, fmt.Errorf("a target list has %d bytes, and %d is the most", count, MaxTargets))
		return ""
	}
	var buffer [MaxTargets]byte
	list := string(v.r.Raw(buffer[:0], count))
	if v.t != nil && v.r.Err() == nil {
		trace.Add(v.t, PropTargetList.String(), start+8, v.r.Offset(), []byte(list))
	}
	return list
}
