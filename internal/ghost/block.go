package ghost

import (
	"math/bits"

	"github.com/tickwire/tickwire/internal/state"
)

const (
	blockSize = 64
	// reach is how many acknowledgements back the older tick of a baseline
	// lies. One would amplify rounding noise; more would lag behind turns.
	reach = 2
)

// block is 64 slots, each a bit in its masks. A tick in which all goes well
// reads only the masks and the awake numbers.
type block struct {
	live uint64
	// active ghosts are awake or behind.
	active uint64
	// special ghosts cannot take the block's shared baseline on trust.
	special uint64
	// withheld ghosts are not vouched for in this tick, and waiting ones were
	// left out for lack of budget.
	withheld, waiting uint64
	// dying slots await the acknowledgement of their removal.
	dying, destroyed uint64
	// acked has the latest ticks in which the client confirmed any of these slots.
	acked [reach + 1]confirmation
	// joined is when a ghost was last added.
	joined state.Tick
	// restless blocks take entities that change, so that their records come in runs.
	restless bool

	// awake has each entity's awake number, or zero.
	awake  *[blockSize]int32
	ghosts *[blockSize]ghost
	notes  *[blockSize]note // nil until one is needed
}

type confirmation struct {
	tick  state.Tick
	slots uint64
}

// ghost is what only exceptions need.
type ghost struct {
	entity, watcher int32
	member          uint16 // its place in Sender.members
	view            state.View
	// known is the part of the view that the client has surely had all along.
	known state.View
	mode  Mode
	sent  bool
	// overridden ghosts have components of their own, so share nothing and never rest.
	overridden bool
	bulk       bulkState
	// confirmed and older are the last two ticks at which the ghost fell out of
	// the block's newest confirmation.
	confirmed, older state.Tick
	joined           state.Tick
	// restated is when it was admitted, changed its view or was removed.
	restated state.Tick
	// trusted is the first tick that may serve as a baseline.
	trusted state.Tick
	// heavySent is when a record too large to repeat was last sent.
	heavySent state.Tick
}

// note is what few ghosts ever need. Without it a ghost is one cache line.
type note struct {
	waitingSince state.Tick
	// lastEvent is the number of the last reliable event about it.
	lastEvent uint64
}

func (b *block) note(i uint) note {
	if b.notes == nil {
		return note{}
	}
	return b.notes[i]
}

func (b *block) editNote(i uint) *note {
	if b.notes == nil {
		b.notes = new([blockSize]note)
	}
	return &b.notes[i]
}

// confirmed returns the last tick for which the client is known to have a slot's values.
func (b *block) confirmed(i uint) state.Tick {
	if b.acked[0].slots>>i&1 != 0 {
		return max(b.acked[0].tick, b.ghosts[i].confirmed)
	}
	return b.ghosts[i].confirmed
}

// joinedAfter returns the ghosts added since a tick that still awaits its verdict.
func (b *block) joinedAfter(tick state.Tick) (slots uint64) {
	// No later tick has had its verdict either, so they are all unconfirmed.
	for left := b.live &^ b.acked[0].slots; left != 0; left &= left - 1 {
		if b.ghosts[lowest(left)].joined > tick {
			slots |= 1 << lowest(left)
		}
	}
	return slots
}

func (b *block) acknowledge(tick state.Tick, slots uint64) {
	newest := b.acked[0]
	switch slots &= b.live; {
	case slots == 0:
	case tick == newest.tick:
		b.acked[0].slots |= slots
	default:
		for left := newest.slots &^ slots; left != 0; left &= left - 1 {
			if g := &b.ghosts[lowest(left)]; newest.tick > g.confirmed {
				g.older, g.confirmed = g.confirmed, newest.tick
			}
		}
		for i := reach; i > 0; i-- {
			b.acked[i] = b.acked[i-1]
		}
		b.acked[0] = confirmation{tick, slots}
	}
}

// shared returns the baseline that most of the block has, and who has it.
func (b *block) shared(tick, oldest state.Tick) (span, uint64) {
	newer := b.acked[0]
	for i := reach; i >= 0; i-- {
		if older := b.acked[i]; older.tick >= oldest {
			return spanOf(tick, newer.tick, older.tick), newer.slots & older.slots &^ b.special
		}
	}
	return span{}, 0
}

// own returns the best baseline of one slot that is no older than oldest.
func (b *block) own(i uint, tick, oldest state.Tick) span {
	newer := b.confirmed(i)
	if newer < oldest {
		return span{}
	}
	for k := reach; k > 0; k-- {
		if c := b.acked[k]; c.slots>>i&1 != 0 && c.tick >= oldest && c.tick < newer {
			return spanOf(tick, newer, c.tick)
		}
	}
	for _, older := range [...]state.Tick{b.ghosts[i].confirmed, b.ghosts[i].older} {
		if older >= oldest && older < newer {
			return spanOf(tick, newer, older)
		}
	}
	return spanOf(tick, newer, newer)
}

func spanOf(tick, newer, older state.Tick) span {
	return span{age: uint8(tick - newer), gap: uint8(newer - older)}
}

func lowest(mask uint64) uint { return uint(bits.TrailingZeros64(mask)) % blockSize }

// within returns the slots of a block that lie from first up to end.
func within(block int, first, end int32) uint64 {
	base := int32(block) * blockSize
	below := func(slot int32) uint64 { return 1<<min(max(slot-base, 0), blockSize) - 1 }
	return below(end) &^ below(first)
}
