package ryzomschema

import (
	"fmt"
	"math/bits"
	"strconv"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
)

// A valueType is how a database leaf travels.
type valueType struct {
	name                     string
	bits                     int
	signed, packed, nullable bool
}

func parseValueType(name string, nullable bool) *valueType {
	t := &valueType{name: name, nullable: nullable}
	switch {
	case name == "TEXT":
		t.bits = 32
	case name == "PACKED":
		t.bits, t.packed = 64, true
	case name != "" && (name[0] == 'I' || name[0] == 'U' || name[0] == 'S'):
		n, err := strconv.ParseUint(name[1:], 10, 8)
		if err != nil || n < 1 || n > 64 {
			return nil
		}
		t.bits, t.signed = int(n), name[0] == 'S'
	default:
		return nil
	}
	return t
}

// narrow returns what a reader makes of the low bits of v.
func (t *valueType) narrow(v uint64) int64 {
	spare := 64 - t.bits
	if t.signed {
		return int64(v<<spare) >> spare
	}
	return int64(v << spare >> spare)
}

// Check refuses a value that would arrive as another.
func (l Leaf) Check(v int64) error {
	t := l.value
	if t.narrow(uint64(v)) == v {
		return nil
	}
	low, high := int64(0), int64(uint64(1)<<t.bits-1)
	if t.signed {
		low, high = ^(high >> 1), high>>1
	}
	return fmt.Errorf("%d does not fit in %s, which holds %d to %d", v, t.name, low, high)
}

func (t *valueType) write(w *bitstream.Writer, v int64) {
	if t.nullable {
		w.Bool(v == 0)
		if v == 0 {
			return
		}
	}
	n := t.bits
	if t.packed {
		k := max(bits.Len64(uint64(v))-1, 0) / 4
		w.Bits(uint64(k), 4)
		n = 4*k + 4
	}
	w.Bits(uint64(v), n)
}

func (t *valueType) read(r *bitstream.Reader) int64 {
	if t.nullable && r.Bool() {
		return 0
	}
	n := t.bits
	if t.packed {
		n = 4*int(r.Bits(4)) + 4
	}
	return t.narrow(r.Bits(n))
}
