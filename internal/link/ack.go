package link

import (
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/queue"
)

const (
	// maxGaps bounds the runs of lost packets that the peer has yet to hear of.
	// Every acknowledgement reports them all.
	maxGaps = 64

	holdUnit    = 500 * time.Microsecond
	holdUnknown = 255
)

// gap is a run of packets that will never be processed.
type gap struct{ first, last uint64 }

// receipts remembers which of the peer's packets were processed, until the
// peer is known to have heard.
type receipts struct {
	newest   uint64
	newestAt time.Duration
	seen     uint64 // bit i: packet newest-i arrived, in time or not
	gaps     queue.Ring[unheardGap]
	// peerGap ends the newest gap that a processed packet has reported.
	peerGap uint64
}

type unheardGap struct {
	gap
	after uint64 // our packets after this one report it
}

// record notes a packet newer than all before it, or refuses it for want of
// room, which makes it a lost packet like any other.
//
// The last place is kept for a packet that reports a new gap, since
// acknowledging that makes room at the peer. Otherwise both ends could fill up,
// and each wait for the other for ever.
func (r *receipts) record(number uint64, at time.Duration, ack *acknowledgement, sent uint64) bool {
	news := len(ack.gaps) > 0 && ack.gaps[0].last > r.peerGap
	if number > r.newest+1 {
		if free := maxGaps - r.gaps.Len(); free == 0 || free == 1 && !news {
			return false
		}
		*r.gaps.Push() = unheardGap{gap{r.newest + 1, number - 1}, sent}
	}
	if news {
		r.peerGap = ack.gaps[0].last
	}
	r.seen = r.seen<<(number-r.newest) | 1
	r.newest, r.newestAt = number, at
	return true
}

// firstSight reports whether a late packet is recent and not a duplicate.
func (r *receipts) firstSight(behind uint) bool {
	if behind >= 64 || uint64(behind) >= r.newest || r.seen>>behind&1 != 0 {
		return false
	}
	r.seen |= 1 << behind
	return true
}

// forget drops the gaps that a packet of ours has told the peer of.
func (r *receipts) forget(delivered uint64) {
	for r.gaps.Len() > 0 && r.gaps.At(0).after < delivered {
		r.gaps.Pop()
	}
}

func (r *receipts) write(w *bits.Writer, now time.Duration) {
	held := uint64(min(max(now-r.newestAt, 0)/holdUnit, holdUnknown))
	w.Write(r.newest&0xffff|held<<16, 24)
	cursor := r.newest
	for i := r.gaps.Len() - 1; i >= 0; i-- {
		g := r.gaps.At(i)
		w.Bool(true)
		w.Count(uint32(cursor - g.last - 1))
		w.Count(uint32(g.last - g.first))
		cursor = g.first - 1
	}
	w.Bool(false)
}

// acknowledgement is the peer's report: all up to newest arrived, but for gaps.
type acknowledgement struct {
	newest uint64
	held   time.Duration // since newest arrived; negative if unknown
	gaps   []gap         // newest first
}

func (a *acknowledgement) read(r *bits.Reader, sent uint64) {
	fixed := r.Read(24)
	behind := uint64(uint16(sent) - uint16(fixed))
	if behind > sent || behind >= 2*maxUnacknowledged {
		r.Fail()
		return
	}
	a.newest, a.held, a.gaps = sent-behind, -1, a.gaps[:0]
	if held := fixed >> 16; held != holdUnknown {
		a.held = time.Duration(held) * holdUnit
	}
	for cursor := a.newest; r.Bool(); {
		arrived := uint64(r.Count(1<<16)) + 1
		lost := uint64(r.Count(1<<16)) + 1
		if arrived+lost > cursor || len(a.gaps) == maxGaps {
			r.Fail()
			return
		}
		cursor -= arrived + lost
		a.gaps = append(a.gaps, gap{cursor + 1, cursor + lost})
	}
}
