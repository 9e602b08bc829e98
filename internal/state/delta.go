package state

import (
	mathbits "math/bits"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

// Baseline names the two ticks, both known to the client, that a delta builds on.
type Baseline struct {
	newer, older Tick
	// slope is the age of the newer over the gap to the older, in 256ths.
	slope int64
}

// NewBaseline returns the baseline that lies age ticks before tick, and gap
// ticks before that. With no gap nothing is extrapolated.
func NewBaseline(tick Tick, age, gap int) Baseline {
	b := Baseline{newer: tick - Tick(age), older: tick - Tick(age+gap)}
	if gap > 0 {
		b.slope = int64((256*age + gap/2) / gap)
	}
	return b
}

// Newer returns the later of the two ticks.
func (b *Baseline) Newer() Tick { return b.newer }

// Older returns the earlier of the two ticks.
func (b *Baseline) Older() Tick { return b.older }

// predict returns what a word is expected to be, modulo its width.
func predict(newer, older uint32, slope int64, word schema.Word) uint32 {
	unused := word.Unused & 31
	drift := int64(int32((newer-older)<<unused) >> unused & int32(word.Drifts))
	return newer + uint32((drift*slope+128)>>8)
}

// WriteDelta appends how a view of an entity differs from a baseline. The
// entity must have changed since, and have kept its shape.
func (s *Store) WriteDelta(w *bits.Writer, e *Entity, view View, base *Baseline) {
	flagged := e.partsIn(view) != 1
	for _, a := range e.Attached {
		for _, t := range s.Tables[a.Component] {
			if t.Part.Once || !view.Sees(t.Part.Audience) {
				continue
			}
			changed := t.rows[a.Row].changed > base.newer
			if flagged {
				w.Bool(changed)
			}
			switch {
			case !changed:
			case t.width == 0:
				writeBlobDelta(w, t.blobs.now[a.Row], t.blobAt(a.Row, base.newer))
			default:
				t.writeWordsDelta(w, a.Row, base)
			}
		}
	}
}

func (t *Table) writeWordsDelta(w *bits.Writer, row int32, base *Baseline) {
	coders, slope := t.coders, base.slope
	now, newer, older := t.versions(row, base)
	now, newer, older = now[:len(coders)], newer[:len(coders)], older[:len(coders)]
	var pending uint64
	var pendingWidth uint
	for i := range coders {
		c := &coders[i]
		miss := c.miss(now[i], newer[i], older[i], slope)
		entry := c.small(miss)
		code, width := uint64(entry>>8), uint(uint8(entry))
		if entry == 0 {
			code, width = c.code(miss, now[i])
		}
		if pendingWidth+width > bits.MaxWidth {
			w.Write(pending, pendingWidth)
			pending, pendingWidth = 0, 0
		}
		pending |= code << (pendingWidth & 63)
		pendingWidth += width
	}
	w.Write(pending, pendingWidth)
}

// writeBlobDelta sends only what lies between the start and end that two blobs share.
func writeBlobDelta(w *bits.Writer, now, old string) {
	shortest, head, tail := min(len(now), len(old)), 0, 0
	for head < shortest && now[head] == old[head] {
		head++
	}
	for head+tail < shortest && now[len(now)-1-tail] == old[len(old)-1-tail] {
		tail++
	}
	w.Count(uint32(head))
	w.Count(uint32(tail))
	w.Text(now[head : len(now)-tail])
}

// Decoder applies records to a store.
type Decoder struct {
	*Store
	blob []byte
}

// Shape is all of an entity that reading its deltas needs. It is a fraction of
// the size, which counts when a thousand clients share one cache.
type Shape struct {
	// Attached is the entity's own list, until that next changes.
	Attached []Attachment
	View     View
	flagged  bool
}

// Shape returns the shape of a view of the entity.
func (e *Entity) Shape(view View) Shape { return Shape{e.Attached, view, e.partsIn(view) != 1} }

// ReadDelta applies what WriteDelta wrote, and reports whether a value changed.
func (d *Decoder) ReadDelta(r *bits.Reader, shape *Shape, base *Baseline, tick Tick) (changed bool) {
	view, flagged := shape.View, shape.flagged
	for _, a := range shape.Attached {
		for _, t := range d.Tables[a.Component] {
			if t.Part.Once || !view.Sees(t.Part.Audience) || flagged && !r.Bool() {
				continue
			}
			if t.width == 0 {
				changed = d.readBlobDelta(r, t, a.Row, base, tick) || changed
			} else if moved, short := t.readShortDelta(r, a.Row, base, tick); short {
				changed = moved || changed
			} else {
				changed = t.readWordsDelta(r, a.Row, base, tick) || changed
			}
		}
	}
	return changed
}

func (t *Table) readWordsDelta(r *bits.Reader, row int32, base *Baseline, tick Tick) bool {
	var now schema.Words
	words, slope := t.Part.Words, base.slope
	_, newer, older := t.versions(row, base)
	newer, older = newer[:len(words)], older[:len(words)]
	window, used := r.Peek(), uint8(0)
	for i, word := range words {
		if used+word.Escape+word.Bits > bits.MaxWidth {
			r.Skip(uint(used))
			window, used = r.Peek(), 0
		}
		next := window >> (used & 63)
		value := uint32(next >> (word.Escape & 31))
		if k := uint8(mathbits.TrailingZeros64(next | 1<<31)); k < word.Escape {
			zigzag := uint32(next>>((k+1)&31))&(1<<(k&31)-1) + 1<<(k&31) - 1
			value = predict(newer[i], older[i], slope, word) + (zigzag>>1 ^ -(zigzag & 1))
			used += 2*k + 1
		} else {
			used += word.Escape + word.Bits
		}
		now[i%schema.MaxWords] = value << (word.Unused & 31) >> (word.Unused & 31)
	}
	r.Skip(uint(used))
	return t.SetWords(row, tick, &now)
}

func (d *Decoder) readBlobDelta(r *bits.Reader, t *Table, row int32, base *Baseline, tick Tick) bool {
	old := t.blobAt(row, base.newer)
	head := int(r.Count(uint32(len(old))))
	tail := int(r.Count(uint32(len(old) - head)))
	d.blob = append(d.blob[:0], old[:head]...)
	d.blob = r.Bytes(d.blob, int(r.Count(uint32(t.Part.MaxBytes-head-tail))))
	d.blob = append(d.blob, old[len(old)-tail:]...)
	return t.SetBlob(row, tick, d.blob)
}
