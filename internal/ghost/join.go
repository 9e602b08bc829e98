package ghost

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/state"
)

// maxRun is the width from which a run ends.
const maxRun = 1024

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
// This loop is nearly all the work that an update costs each client.
func (w *Worker) join(src *Source, awake *[blockSize]int32, first int32, slots uint64) (done uint64) {
	start := len(w.scratch)
	w.scratch = slices.Grow(w.scratch, runBytes)
	out := (*[runBytes]byte)(w.scratch[start : start+runBytes])
	lane := w.lane.records
	var tail uint64
	var width, from, next uint
	put := func(code uint64, n uint) {
		tail |= code << (width & 7)
		binary.LittleEndian.PutUint64(out[width>>3%(runBytes/2):], tail)
		tail >>= (width&7 + n) & 56
		width += n
	}
	left := slots
	for ; left != 0 && width < maxRun; left &= left - 1 {
		i := lowest(left)
		r := unencoded
		if number := awake[i]; uint(number) < uint(len(lane)) {
			r = record(atomic.LoadUint64(&lane[number]))
		}
		if !r.isInline() {
			if r == unencoded && awake[i] != 0 {
				r = w.lookUpShort(src, awake[i])
			}
			if r == unchanged {
				continue
			}
			if !r.isInline() {
				break
			}
		}
		if width == 0 {
			from = i
		} else if i != next {
			code, n := bits.Golomb(uint64(i - next - 1))
			put(opSkip|code<<opSkipWidth, opSkipWidth+n)
			w.width -= int(opSkipWidth + n)
		}
		put(uint64(r>>8), uint(uint8(r)))
		next = i + 1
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

// runBytes is twice a power of two that holds any run, which spares the loop its bounds checks.
const runBytes = 512

// lookUpShort is lookUp for join, whose scratch space it must leave alone.
func (w *Worker) lookUpShort(src *Source, awake int32) record {
	r := w.share(src, src.sleepless[awake], state.Public, &w.lane.base)
	if w.lane.records != nil {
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
