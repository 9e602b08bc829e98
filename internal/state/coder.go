package state

import (
	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

// smallMiss is the largest miss whose code is looked up.
const smallMiss = 31

// missCodes has each small miss's code above a byte of width, by the miss's low bits.
var missCodes = func() (table [2 * (smallMiss + 1)]uint32) {
	for miss := int32(-smallMiss); miss <= smallMiss; miss++ {
		code, width := bits.Golomb(uint64(uint32(miss<<1 ^ miss>>31)))
		table[uint32(miss)%uint32(len(table))] = uint32(code<<8) | uint32(width)
	}
	return table
}()

// coder is a schema.Word laid out for writing. Masks extend signs, since a
// shift by a variable costs three times as much.
type coder struct {
	mask uint32
	// driftMask and driftSign are zero if the word is not extrapolated.
	driftMask, driftSign uint32
	// A miss is looked up if adding reach makes it less than span.
	reach, span uint32
	word        schema.Word
}

func newCoder(word schema.Word) coder {
	c := coder{mask: ^uint32(0) >> word.Unused, word: word}
	if word.Drifts != 0 {
		c.driftMask, c.driftSign = c.mask, 1<<(word.Bits-1)
	}
	if word.Escape > 0 {
		c.reach = min(uint32(1)<<(word.Escape-1)-1, smallMiss)
		c.span = 2*c.reach + 1
	}
	return c
}

// miss returns how far a word is from its prediction, in the word's low bits.
func (c *coder) miss(now, newer, older uint32, slope int64) uint32 {
	drift := int32((newer-older+c.driftSign)&c.driftMask - c.driftSign)
	return now - newer - uint32((int64(drift)*slope+128)>>8)
}

// small returns the code of a miss above a byte of width, or zero if it is not in the table.
func (c *coder) small(miss uint32) uint32 {
	if at := (miss + c.reach) & c.mask; at < c.span {
		return missCodes[(at-c.reach)%uint32(len(missCodes))]
	}
	return 0
}

// code returns the code of any miss, or the word itself if that would be too long.
func (c *coder) code(miss, now uint32) (code uint64, width uint) {
	signed := int32(miss<<(c.word.Unused&31)) >> (c.word.Unused & 31)
	zigzag := uint64(uint32(signed<<1 ^ signed>>31))
	if escape := c.word.Escape & 31; (zigzag+1)>>escape != 0 {
		return uint64(now) << escape, uint(escape + c.word.Bits)
	}
	return bits.Golomb(zigzag)
}
