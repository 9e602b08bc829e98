package state

import (
	mathbits "math/bits"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

// shortBits is the longest code in the table. A part's codes then fit in one read.
const shortBits = bits.MaxWidth / schema.MaxWords

type shortCode struct {
	// zeros lead it. A code that is too long has more than any escape.
	zeros, width uint8
	miss         int16
}

var shortCodes = func() (table [1 << shortBits]shortCode) {
	for window := range table {
		k := mathbits.TrailingZeros(uint(window))
		if table[window].zeros = 0xff; 2*k+1 <= shortBits {
			zigzag := window>>(k+1)&(1<<k-1) + 1<<k - 1
			table[window] = shortCode{uint8(k), uint8(2*k + 1), int16(zigzag>>1 ^ -(zigzag & 1))}
		}
	}
	return table
}()

// readShortDelta is readWordsDelta for what most of a client's time goes on: a
// row in steady motion, with small misses. It reads nothing unless it is that.
func (t *Table) readShortDelta(r *bits.Reader, row int32, base *Baseline, tick Tick) (changed, short bool) {
	h := &t.rows[row]
	if h.changed != tick-1 || h.track == 0 {
		return false, false
	}
	words, past, mask := t.Part.Words, t.words.past[int(h.track-1)*t.width:], t.ring-1
	now := t.Words(row)[:len(words)]
	// The last tick's frame is due these values anyway, and may then serve as a baseline.
	last := past[(int(tick-1)&mask)*t.words.stride:][:len(words)]
	for i := range last {
		last[i] = now[i]
	}
	newer := past[(int(base.newer)&mask)*t.words.stride:][:len(words)]
	older := past[(int(base.older)&mask)*t.words.stride:][:len(words)]
	window, used, slope, difference := r.Peek(), uint(0), base.slope, uint32(0)
	var next schema.Words
	for i := range words {
		code := &shortCodes[window>>(used&63)%(1<<shortBits)]
		if code.zeros >= words[i].Escape {
			return false, false
		}
		used += uint(code.width)
		next[i%schema.MaxWords] = (predict(newer[i], older[i], slope, words[i]) + uint32(code.miss)) & (^uint32(0) >> (words[i].Unused & 31))
	}
	for i := range now {
		difference |= now[i] ^ next[i%schema.MaxWords]
		now[i] = next[i%schema.MaxWords]
	}
	if r.Skip(used); difference != 0 {
		h.changed = tick
	}
	return difference != 0, true
}
