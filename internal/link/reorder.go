package link

import (
	"cmp"
	"slices"
	"time"
)

const (
	// maxHeld bounds the packets that wait for an earlier one.
	maxHeld = 128
	// maxPatience bounds how long they wait.
	maxPatience = 50 * time.Millisecond
)

// reorder holds early packets, because processing one turns all before it into
// losses. It waits only as long as this path has been seen to need, so a path
// that keeps order pays a delay after its first loss alone.
type reorder struct {
	held     []heldPacket // by rising number
	patience time.Duration
	gaveUpAt time.Duration // arrival of the last packet processed across a gap
	needed   bool          // the path has been seen to reorder
}

type heldPacket struct {
	number uint64
	at     time.Duration
	data   []byte
}

func (r *reorder) hold(number uint64, at time.Duration, packet []byte) {
	i, duplicate := slices.BinarySearchFunc(r.held, number, func(p heldPacket, number uint64) int {
		return cmp.Compare(p.number, number)
	})
	if duplicate {
		return
	}
	n := len(r.held)
	r.needed = r.needed || i < n
	r.held = slices.Grow(r.held, 1)[:n+1]
	spare := r.held[n].data
	copy(r.held[i+1:], r.held[i:])
	r.held[i] = heldPacket{number, at, append(spare[:0], packet...)}
}

// take removes the lowest packet, whose data is valid until the next hold.
func (r *reorder) take() heldPacket {
	first := r.held[0]
	n := copy(r.held, r.held[1:])
	r.held[n] = first
	r.held = r.held[:n]
	return first
}

// gaveUp shortens the wait a little, on the guess that the gap was a true loss.
func (r *reorder) gaveUp(at time.Duration) {
	r.gaveUpAt = at
	if r.patience -= r.patience / 32; !r.needed {
		r.patience = 0
	}
}

// sawLate lengthens the wait to what would have saved a late packet.
func (r *reorder) sawLate(at time.Duration) {
	enough := (at-r.gaveUpAt)*5/4 + time.Millisecond
	r.patience, r.needed = min(max(r.patience, enough), maxPatience), true
}
