// Package state holds entities in their wire form, with about a second of
// history, and codes the difference between two ticks. The server keeps one
// store for its world, and each client one for its ghosts.
package state

import (
	"math/bits"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
)

// Tick numbers a step of the game. It starts at 1 and never wraps; zero means never.
type Tick = int64

// Table holds one part of one component, a row for each entity that has it.
//
// A row that changed lately also has a track: a column in a ring of frames,
// one frame for each tick. So history grows with what changes, and the writes
// and reads of one tick run along memory.
type Table struct {
	Part *schema.Part

	width  int
	coders []coder
	rows   []rowHistory
	words  column[uint32]
	blobs  column[string]

	ring    int // frames; a power of two
	tracks  queue.Indices
	tracked []int32 // the row on each track, or -1
	swept   int
}

type rowHistory struct {
	changed Tick
	track   int32  // plus one; zero at rest
	born    uint32 // the low bits of its first tick
}

// column is the current values and their past, in items of the table's width.
type column[T comparable] struct {
	now    []T
	past   []T
	stride int // of a frame
}

func newTable(part *schema.Part, ring int) *Table {
	t := &Table{Part: part, width: len(part.Words), ring: ring, coders: make([]coder, len(part.Words))}
	for i, word := range part.Words {
		t.coders[i] = newCoder(word)
	}
	return t
}

// Changed returns the tick in which a row last changed.
func (t *Table) Changed(row int32) Tick { return t.rows[row].changed }

// Words returns a row's current words.
func (t *Table) Words(row int32) []uint32 {
	at := int(row) * t.width
	return t.words.now[at : at+t.width]
}

// Blob returns a row's current blob.
func (t *Table) Blob(row int32) string { return t.blobs.now[row] }

// Form returns a row as a view sees it.
func (t *Table) Form(row int32, view View) (form schema.PartForm) {
	switch {
	case !view.Sees(t.Part.Audience):
		form.Hidden = true
	case t.width == 0:
		form.Blob = t.Blob(row)
	default:
		copy(form.Words[:], t.Words(row))
	}
	return form
}

// Equal reports whether a row holds these words.
func (t *Table) Equal(row int32, words *schema.Words) bool {
	var difference uint32
	for i, word := range t.Words(row) {
		difference |= word ^ words[i%schema.MaxWords]
	}
	return difference == 0
}

// versions returns a row's words now, and at the two ticks of a baseline.
func (t *Table) versions(row int32, base *Baseline) (now, newer, older []uint32) {
	h := &t.rows[row]
	now = t.Words(row)
	newer, older = now, now
	if h.track != 0 {
		if h.changed > base.newer {
			newer = t.frame(h, base.newer)
		}
		if h.changed > base.older {
			older = t.frame(h, base.older)
		}
	}
	return now, newer, older
}

// WordsAt returns a row's words at a tick within the ring, or its first if it is younger.
func (t *Table) WordsAt(row int32, tick Tick) []uint32 {
	h := &t.rows[row]
	if early := h.born - uint32(tick); early <= 2*uint32(t.ring) {
		tick += Tick(early)
	}
	if h.changed <= tick || h.track == 0 {
		return t.Words(row)
	}
	return t.frame(h, max(tick, h.changed-Tick(t.ring)))
}

// Born reports whether a row was made in a tick.
func (t *Table) Born(row int32, tick Tick) bool {
	return t.rows[row].changed == tick && t.rows[row].born == uint32(tick)
}

func (t *Table) blobAt(row int32, tick Tick) string {
	h := &t.rows[row]
	if h.changed <= tick || h.track == 0 {
		return t.blobs.now[row]
	}
	return t.blobs.past[(int(tick)&(t.ring-1))*t.blobs.stride+int(h.track-1)]
}

// SetWords gives a row its words as of a tick no earlier than its last change,
// and reports whether they differ from what it had.
func (t *Table) SetWords(row int32, tick Tick, words *schema.Words) bool {
	h, now := &t.rows[row], t.Words(row)
	if h.changed != tick-1 || h.track == 0 {
		if h.changed != tick && t.Equal(row, words) {
			return false
		}
		t.remember(row, tick)
		copy(now, words[:])
		return true
	}
	if !advance(now, t.frame(h, tick-1), words) {
		return false
	}
	h.changed = tick
	return true
}

// SetRows is SetWords for the rows from first that a mask picks, and returns those that differ.
func (t *Table) SetRows(first int32, picked uint64, tick Tick, words *[64]schema.Words) (changed uint64) {
	rows, width := t.rows[first:], t.width
	now, last := t.words.now[int(first)*width:], t.words.past[(int(tick-1)&(t.ring-1))*t.words.stride:]
	var slow uint64
	for ; picked != 0; picked &= picked - 1 {
		i := bits.TrailingZeros64(picked) % 64
		if h := &rows[i]; h.changed != tick-1 || h.track == 0 {
			slow |= picked & -picked
		} else if advance(now[i*width:][:width], last[int(h.track-1)*width:], &words[i]) {
			h.changed, changed = tick, changed|picked&-picked
		}
	}
	// These may move the frames, so they come last.
	for ; slow != 0; slow &= slow - 1 {
		if i := bits.TrailingZeros64(slow) % 64; t.SetWords(first+int32(i), tick, &words[i]) {
			changed |= slow & -slow
		}
	}
	return changed
}

// advance sets a row that is on the move. Its frame for the last tick is right whether it changes or not.
func advance(now, frame []uint32, words *schema.Words) (changed bool) {
	var difference uint32
	frame = frame[:len(now)]
	for i, old := range now {
		word := words[i%schema.MaxWords]
		frame[i], now[i] = old, word
		difference |= old ^ word
	}
	return difference != 0
}

// remember puts a row's value into every frame since it was set, before a change.
func (t *Table) remember(row int32, tick Tick) {
	h := &t.rows[row]
	if h.changed < tick && h.track == 0 {
		t.startTrack(row)
	}
	for past := max(h.changed, tick-Tick(t.ring)); past < tick; past++ {
		if t.width > 0 {
			copy(t.frame(h, past), t.Words(row))
		} else {
			t.blobs.past[(int(past)&(t.ring-1))*t.blobs.stride+int(h.track-1)] = t.blobs.now[row]
		}
	}
	h.changed = tick
}

func (t *Table) frame(h *rowHistory, tick Tick) []uint32 {
	at := (int(tick)&(t.ring-1))*t.words.stride + int(h.track-1)*t.width
	return t.words.past[at : at+t.width]
}

// SetBlob is SetWords for a blob. It copies only a blob that differs.
func (t *Table) SetBlob(row int32, tick Tick, blob []byte) bool {
	h := &t.rows[row]
	if h.changed != tick && t.blobs.now[row] == string(blob) {
		return false
	}
	t.remember(row, tick)
	t.blobs.now[row] = string(blob)
	return true
}

// reset makes a row new as of tick: zero, with no past.
func (t *Table) reset(row int32, tick Tick) {
	t.rows = queue.Extend(t.rows, int(row)+1)
	t.endTrack(row)
	t.rows[row].changed, t.rows[row].born = tick, uint32(tick)
	if t.width == 0 {
		t.blobs.now = queue.Extend(t.blobs.now, int(row)+1)
		t.blobs.now[row] = ""
	} else {
		t.words.now = queue.Extend(t.words.now, (int(row)+1)*t.width)
		clear(t.Words(row))
	}
}

func (t *Table) startTrack(row int32) {
	track := int(t.tracks.Take())
	t.tracked = queue.Extend(t.tracked, track+1)
	t.tracked[track], t.rows[row].track = row, int32(track+1)
	if t.width == 0 {
		t.blobs.widen(track+1, t.ring)
	} else {
		t.words.widen((track+1)*t.width, t.ring)
	}
}

func (c *column[T]) widen(stride, ring int) {
	if stride <= c.stride {
		return
	}
	stride += stride / 2
	wider := make([]T, stride*ring)
	for frame := range ring {
		copy(wider[frame*stride:], c.past[frame*c.stride:][:c.stride])
	}
	c.past, c.stride = wider, stride
}

func (t *Table) endTrack(row int32) {
	track := t.rows[row].track - 1
	if track < 0 {
		return
	}
	t.rows[row].track, t.tracked[track] = 0, -1
	t.tracks.Give(track)
	for frame := 0; t.width == 0 && frame < t.ring; frame++ {
		t.blobs.past[frame*t.blobs.stride+int(track)] = ""
	}
}

// sweep looks at a share of the tracks, and ends those whose whole ring would
// repeat the current value.
func (t *Table) sweep(tick Tick) {
	for range (len(t.tracked) + t.ring - 1) / t.ring {
		if t.swept++; t.swept >= len(t.tracked) {
			t.swept = 0
		}
		if row := t.tracked[t.swept]; row >= 0 && t.rows[row].changed <= tick-Tick(t.ring) {
			t.endTrack(row)
		}
	}
}
