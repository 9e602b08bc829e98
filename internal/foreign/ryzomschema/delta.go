package ryzomschema

import (
	"math"
	"math/bits"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// MaxChanges is the most that a delta's count can say.
const MaxChanges = math.MaxUint16

// An Entry is a value for the leaf that has a number.
type Entry struct {
	Leaf  int
	Value int64
}

// WriteDelta writes at most MaxChanges changes, all of one bank.
// The entries of a change have one Unit, and ascend.
func (d *Database) WriteDelta(w *bitstream.Writer, changes [][]Entry) {
	w.U16(uint16(len(changes)))
	for _, entries := range changes {
		id := entries[0].Leaf
		n := &d.banks[d.bankOf(id)]
		rest := id - n.firstLeaf
		for !n.atom && n.value == nil {
			child, sibling, within := n.byLeaf(rest)
			w.Bits(uint64(child.firstIndex+sibling), n.indexBits())
			n, rest = child, within
		}
		first := id - rest
		if n.atom {
			var few [4]uint32
			mask := append(few[:0], make([]uint32, (n.leaves+31)/32)...)
			for _, e := range entries {
				mask[(e.Leaf-first)/32] |= 1 << ((e.Leaf - first) % 32)
			}
			w.Mask(mask, n.leaves)
		}
		for _, e := range entries {
			n.typeOf(e.Leaf-first).write(w, e.Value)
		}
	}
}

func (n *node) typeOf(leaf int) *valueType {
	for n.value == nil {
		n, _, leaf = n.byLeaf(leaf)
	}
	return n.value
}

// ReadDelta returns a delta's entries in the order they came. They are incomplete if r has failed.
func (d *Database) ReadDelta(r *bitstream.Reader, t *trace.Trace, bank int) (entries []Entry) {
	start := r.Offset()
	count := r.U16()
	if r.Err() != nil {
		return nil
	}
	trace.Add(t, "changes", start, r.Offset(), count)
	for ; count > 0 && r.Err() == nil; count-- {
		t.Open("change", r.Offset())
		if n, first := d.readPath(r, t, bank); n != nil {
			entries = d.readValues(r, t, n, first, entries)
		}
		t.Close()
	}
	return entries
}

// readPath returns the leaf or atom that a change is for, and the number of its first leaf.
func (d *Database) readPath(r *bitstream.Reader, t *trace.Trace, bank int) (n *node, first int) {
	t.Open("path", r.Offset())
	defer t.Close()
	parent := &d.banks[bank]
	n, first = parent, parent.firstLeaf
	for sibling := 0; !n.atom && n.value == nil; {
		start := r.Offset()
		index := int(r.Bits(n.indexBits()))
		if r.Err() != nil {
			return nil, 0
		}
		trace.Add(t, "index", start, r.Offset(), index)
		if index >= n.indexes {
			name := "the bank " + BankNames[bank]
			if n != parent {
				name = "the branch " + string(n.appendName(nil, sibling))
			}
			r.Fail(start, indexError(index, n.indexes, name, d.Name))
			return nil, 0
		}
		n, sibling = n.byIndex(index)
		first += n.firstLeaf + sibling*n.leaves
		if t != nil {
			t.Note(string(n.appendName(nil, sibling)))
		}
	}
	return n, first
}

func (d *Database) readValues(r *bitstream.Reader, t *trace.Trace, n *node, first int, entries []Entry) []Entry {
	few := [4]uint32{1}
	mask := few[:1]
	if n.atom {
		start := r.Offset()
		if mask = r.Mask(few[:0], n.leaves); t != nil && r.Err() == nil {
			trace.Add(t, "mask", start, r.Offset(), flagText(mask, n.leaves))
			t.Note("first leaf first")
		}
	}
	for i, word := range mask {
		for ; word != 0; word &= word - 1 {
			leaf, start := 32*i+bits.TrailingZeros32(word), r.Offset()
			v := n.typeOf(leaf).read(r)
			if r.Err() != nil {
				return entries
			}
			if t != nil {
				trace.Add(t, d.Path(first+leaf), start, r.Offset(), v)
			}
			entries = append(entries, Entry{first + leaf, v})
		}
	}
	return entries
}

func flagText(mask []uint32, n int) string {
	flags := make([]byte, n)
	for i := range flags {
		flags[i] = '0' + byte(mask[i/32]>>(i%32)&1)
	}
	return string(flags)
}
