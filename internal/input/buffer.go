package input

import (
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/warm"
)

const (
	// MaxAge is where the age of a guess stops counting.
	MaxAge = 1 << 20
	// reportUnits is the steps of a reported time in one tick.
	reportUnits = 32
	maxReported = 1<<16 - 1
)

// Buffer is the server's end. It gives out one input a tick, so a client gains
// nothing by sending more, and its size and work are fixed.
type Buffer struct {
	log
	period       time.Duration
	grace, ahead int64
	// through is a tick up to which nothing more is wanted, and used the last one given out.
	through, used int64
	usedLag       float64
	// last is the newest frame whose tick has come, without its presses. Late is
	// one with a press that came too late for its tick, and has those of the others.
	last, scratch, late Frame
	lastTick, lateTick  int64

	// tightest is the input that came with the least time to spare, since the last report.
	tightest   int64
	tightestAt time.Duration

	Stats Stats
}

// Stats counts a buffer's inputs.
type Stats struct {
	OnTime, Missed, Rejected uint64
	// Waited sums the time from arrival to tick of those that were buffered.
	Waited   time.Duration
	Buffered uint64
}

// Init readies a zero buffer that takes input up to ring ticks ahead.
func (b *Buffer) Init(flat *schema.Flat, tickRate, ring int) {
	b.log, b.period = newLog(flat, 2*ring), time.Second/time.Duration(tickRate)
	b.grace, b.ahead = int64(Grace(tickRate)), int64(ring)
	n := b.stride - 1
	frames := make(Frame, 3*n)
	b.last, b.scratch, b.late = frames[:n:n], frames[n:2*n:2*n], frames[2*n:]
}

// Warm reads what a tick is about to need.
func (b *Buffer) Warm() warm.Sum {
	if b.data == nil {
		return 0
	}
	return warm.Slice(b.last) + warm.Slice(b.place(b.used+1)) + warm.Slice(b.place(b.through+1))
}

// Read takes what Recorder.Encode wrote. The next tick to run is due at about
// due. Packets may be read in any order, and more than once.
func (b *Buffer) Read(r *bits.Reader, next int64, due, arrived time.Duration) {
	tick := next + int64(int16(uint16(r.Read(tickBits))-uint16(next)))
	if b.readWhole(r, b.scratch); r.Failed() {
		return
	}
	if tick < next-b.grace || tick >= next+b.ahead {
		b.Stats.Rejected++
		b.note(tick, arrived) // which lets an honest client find its way back
		return
	}
	b.through = max(b.through, next-b.grace-1)
	for copies := 1; tick > b.through; copies, tick = copies+1, tick-1 {
		if b.get(tick) == nil {
			b.accept(tick, next, due, arrived)
		}
		if copies == maxCopies || !r.Bool() {
			break
		}
		if b.readChange(r, b.scratch); r.Failed() {
			break
		}
	}
	for b.get(b.through+1) != nil {
		b.through++
	}
}

func (b *Buffer) accept(tick, next int64, due, arrived time.Duration) {
	b.put(tick, b.scratch)
	if b.note(tick, arrived); tick >= next {
		b.Stats.Buffered++
		b.Stats.Waited += max(due+time.Duration(tick-next)*b.period-arrived, 0)
		return
	}
	switch {
	case !b.hasPress(b.scratch):
	case b.lateTick == 0:
		b.lateTick = tick
		copy(b.late, b.scratch)
	default:
		b.addPresses(b.late, b.scratch)
	}
	if tick > b.lastTick {
		b.keep(tick, b.scratch)
	}
}

func (b *Buffer) keep(tick int64, frame Frame) {
	b.lastTick = tick
	copy(b.last, frame)
	b.release(b.last)
}

func (b *Buffer) addPresses(to, from Frame) {
	for _, i := range b.flat.Presses {
		to[i] |= from[i]
	}
}

func (b *Buffer) note(tick int64, arrived time.Duration) {
	if b.tightest == 0 || time.Duration(tick-b.tightest)*b.period < arrived-b.tightestAt {
		b.tightest, b.tightestAt = tick, arrived
	}
}

// Use returns a tick's frame, valid until the next call. Failing that it returns
// the last one, without its presses, and its age in ticks; or nil if there has been none.
//
// A frame whose press came late stands in for the next, so that a shot still goes where it was aimed.
func (b *Buffer) Use(tick int64) (frame Frame, age int) {
	if b.used, frame = tick, b.get(tick); frame != nil {
		b.Stats.OnTime++
		b.keep(tick, frame)
	} else if b.lastTick == 0 {
		return nil, 0
	} else {
		b.Stats.Missed++
		frame, age = b.last, int(min(tick-b.lastTick, MaxAge))
	}
	if b.lateTick != 0 {
		lag := &b.late[len(b.late)-1]
		*lag += uint32(min(tick-b.lateTick, MaxAge)) * LagUnits
		b.addPresses(b.late, frame)
		for _, i := range b.flat.Buttons {
			b.late[i] |= frame[i] // or a tap in this tick would be lost
		}
		frame, age, b.lateTick = b.late, 0, 0
	}
	b.usedLag = frame.Lag()
	return frame, age
}

// Lag returns that of a tick's frame, or else of the last, if there has been one.
func (b *Buffer) Lag(tick int64) (lag float64, known bool) {
	switch {
	case b.data == nil:
		return 0, false
	case tick == b.used && b.lastTick != 0:
		return b.usedLag, true
	case b.get(tick) != nil:
		return b.get(tick).Lag(), true
	}
	return b.last.Lag(), b.lastTick != 0
}

// WriteReport appends when the tightest input arrived, for the packets of a tick that ran at now.
func (b *Buffer) WriteReport(w *bits.Writer, tick int64, now time.Duration) {
	if w.Bool(b.tightest != 0); b.tightest == 0 {
		return
	}
	ahead := int32(min(max(b.tightest-tick, -maxReported/2), maxReported/2))
	w.Count(uint32(ahead<<1 ^ ahead>>31))
	w.Count(uint32(min(max(now-b.tightestAt, 0)*reportUnits/b.period, maxReported)))
	b.tightest = 0
}

// ReadReport returns the tick of an input and the server's time of its arrival, or zero.
func ReadReport(r *bits.Reader, tick int64) (input int64, arrived float64) {
	if !r.Bool() {
		return 0, 0
	}
	zigzag := r.Count(maxReported)
	return tick + int64(int32(zigzag>>1^-(zigzag&1))), float64(tick) - float64(r.Count(maxReported))/reportUnits
}
