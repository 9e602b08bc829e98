package ghost

import (
	"encoding/binary"
	mathbits "math/bits"
	"slices"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/state"
)

// openLane is the lane of the cache that a plan is reading.
type openLane struct {
	span    span
	base    state.Baseline
	records []uint64 // nil if the cache has no lane left
}

func (l *openLane) open(src *Source, s span) {
	*l = openLane{s, state.NewBaseline(src.tick, int(s.age), int(s.gap)), src.cache.lane(s, state.Public, true)}
}

// lookUp returns an awake entity's record in the open lane, encoding it if need be.
func (w *Worker) lookUp(src *Source, awake int32) record {
	cell := &w.unshared
	if w.lane.records != nil {
		cell = &w.lane.records[awake]
		if r := record(atomic.LoadUint64(cell)); r != unencoded {
			return r
		}
	}
	return w.fill(src, src.sleepless[awake], state.Public, &w.lane.base, cell)
}

// join splices the shared deltas of a block's slots into one item, until it
// meets one that is not short, and returns the slots that it has dealt with.
func (w *Worker) join(src *Source, awake *[blockSize]int32, first int32, slots uint64) (done uint64) {
	start := len(w.scratch)
	w.scratch = slices.Grow(w.scratch, runBytes)
	out := (*[runBytes]byte)(w.scratch[start : start+runBytes])
	var tail uint64
	var width, from, next uint
	left := slots
	for left != 0 {
		i, r := lowest(left), individual
		if awake[i] != 0 {
			r = w.lookUpShort(src, awake[i])
		}
		if r == unchanged {
			left &= left - 1
			continue
		} else if !r.isInline() {
			break
		}
		if width == 0 {
			from = i
		} else if i != next {
			code, n := bits.Golomb(uint64(i - next - 1))
			tail, width = put(out, tail, width, opSkip|code<<opSkipWidth, opSkipWidth+n)
			w.width -= int(opSkipWidth + n)
		}
		tail, width = put(out, tail, width, uint64(r>>8), uint(uint8(r)))
		next, tail, width = splice(out, tail, width, w.lane.records, awake[i+1:i+uint(mathbits.TrailingZeros64(^(left>>i)))])
		next += i + 1
		left &^= 1<<next - 1
	}
	if width > 0 {
		w.scratch = w.scratch[:start+int(width+7)/8]
		w.items = append(w.items, item{
			record: stored(inScratch, start, int(width)), slot: first + int32(from), more: uint8(next - from - 1), span: w.lane.span,
		})
		w.width += int(width)
	}
	return slots &^ left
}

// runBytes is a power of two that holds any run, and a word more. That spares put its bounds checks.
const runBytes = 512 + 8

// put is bits.Writer.Write with its state in registers.
func put(out *[runBytes]byte, tail uint64, width uint, code uint64, n uint) (uint64, uint) {
	tail |= code << (width & 7)
	binary.LittleEndian.PutUint64(out[width>>3%(runBytes-8):], tail)
	return tail >> ((width&7 + n) & 56), width + n
}

// splice puts the records of neighbours while they are inline, and returns how many it has put.
// This loop is nearly all the work that an update costs each client. It must call nothing, or it spills.
//
//go:noinline
func splice(out *[runBytes]byte, tail uint64, width uint, lane []uint64, awake []int32) (uint, uint64, uint) {
	all := len(awake)
	for ; len(awake) >= 4; awake = awake[4:] {
		i, j, k, l := uint(awake[0]), uint(awake[1]), uint(awake[2]), uint(awake[3])
		if n := uint(len(lane)); i >= n || j >= n || k >= n || l >= n {
			break
		}
		a, b, c, d := atomic.LoadUint64(&lane[i]), atomic.LoadUint64(&lane[j]), atomic.LoadUint64(&lane[k]), atomic.LoadUint64(&lane[l])
		// Less one, every mark has the top bit of its byte set, and no width has.
		n := uint(uint8(a + b + c + d))
		if ((a-1)|(b-1)|(c-1)|(d-1))&0x80 != 0 || n > bits.MaxWidth {
			break
		}
		tail, width = put(out, tail, width, ((d>>8<<(c&63)|c>>8)<<(b&63)|b>>8)<<(a&63)|a>>8, n)
	}
	// Up to four more, so that one long record does not slow all that follow it.
	for end := max(len(awake)-4, 0); len(awake) > end && uint(awake[0]) < uint(len(lane)); awake = awake[1:] {
		r := record(atomic.LoadUint64(&lane[uint(awake[0])]))
		if !r.isInline() {
			break
		}
		tail, width = put(out, tail, width, uint64(r>>8), uint(uint8(r)))
	}
	return uint(all - len(awake)), tail, width
}

// lookUpShort is lookUp for join, whose scratch space it must leave alone.
func (w *Worker) lookUpShort(src *Source, awake int32) record {
	if w.lane.records == nil {
		return w.share(src, src.sleepless[awake], state.Public, &w.lane.base)
	}
	r := record(atomic.LoadUint64(&w.lane.records[awake]))
	if r == unencoded {
		r = w.share(src, src.sleepless[awake], state.Public, &w.lane.base)
		atomic.StoreUint64(&w.lane.records[awake], uint64(r))
	}
	return r
}

// split replaces the next item, a run, with its deltas. Where runs begin and
// end can depend on hidden changes, so it must never decide where a packet ends.
func (w *Worker) split(s *Sender) {
	run := w.items[w.next]
	b, from := s.locate(run.slot)
	w.lane.open(s.source, run.span)
	var single [blockSize]item
	singles := single[:0]
	for i := from; i <= from+uint(run.more); i++ {
		if b.active>>i&1 == 0 || b.awake[i] == 0 {
			continue
		}
		if r := w.lookUp(s.source, b.awake[i]); r.isInline() {
			singles = append(singles, item{record: r, slot: run.slot + int32(i-from), span: run.span})
		}
	}
	w.items = slices.Replace(w.items, w.next, w.next+1, singles...)
}
