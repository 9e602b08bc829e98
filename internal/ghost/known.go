package ghost

import "github.com/tickwire/tickwire/internal/state"

// The store has a value for every tick, but one that went unconfirmed is only
// the value before it. Interpolation has to know which are real.

// Remember has the receiver note from now on which ticks it knows each ghost at.
func (c *Receiver) Remember() {
	if c.known == nil {
		c.known = [][]confirmation{}
	}
}

func (c *Receiver) remember(block int) {
	for len(c.known) <= block {
		c.known = append(c.known, make([]confirmation, c.Store.Ring))
	}
	c.known[block][int(c.Tick)&(c.Store.Ring-1)] = c.blocks[block].confirmation
}

// Known returns the first tick at which a ghost is known, going from one tick
// by step as far as another, or zero.
func (c *Receiver) Known(slot int32, from, to, step state.Tick) state.Tick {
	if int(slot/blockSize) >= len(c.known) {
		return 0
	}
	known := c.known[slot/blockSize]
	for tick := from; (to-tick)*step >= 0; tick += step {
		if at := &known[int(tick)&(len(known)-1)]; at.tick == tick && at.slots>>(slot%blockSize)&1 != 0 {
			return tick
		}
	}
	return 0
}
