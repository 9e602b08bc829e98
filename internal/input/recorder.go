package input

import (
	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
)

const (
	// minCopies frames go in each packet while they are unacknowledged. Older
	// ones seldom come in time, so they go only while all take under cheapBits,
	// or to get a press there late.
	minCopies = 4
	cheapBits = 160
	// maxBits leaves room in the smallest packet.
	maxBits = 8 * 400
)

// Latch gathers what a game sets between two ticks.
type Latch struct {
	flat *schema.Flat
	// held is the newest input, and next what the coming tick will get.
	held, next []uint32
	// frozen says that a press has fixed next, and the time of its view.
	frozen bool
	view   float64
	rose   []bool
}

// NewLatch returns a latch with nothing held.
func NewLatch(flat *schema.Flat) *Latch {
	n := len(flat.Words)
	return &Latch{flat: flat, held: make([]uint32, n), next: make([]uint32, n+1), rose: make([]bool, n)}
}

// Set takes an input that was made while looking at a time. The first press in a
// tick fixes the rest of that tick's input, so a shot goes where it was aimed.
func (l *Latch) Set(words []uint32, view float64) {
	for _, i := range l.flat.Buttons {
		l.rose[i] = l.rose[i] || words[i] > l.held[i]
	}
	for _, i := range l.flat.Presses {
		if words[i] > l.held[i] {
			if l.rose[i] = true; !l.frozen {
				l.frozen, l.view = true, view
				copy(l.next, words)
			}
		}
	}
	copy(l.held, words)
}

// Release lets go of all that is held, so that each true bool of the next Set is a press.
func (l *Latch) Release() { clear(l.held) }

// Take returns the frame for a tick, which is valid until the next call.
func (l *Latch) Take(tick int64, view float64) Frame {
	if l.frozen {
		l.frozen, view = false, l.view
	} else {
		copy(l.next, l.held)
	}
	for _, i := range l.flat.Presses {
		l.next[i] = 0
	}
	for i, rose := range l.rose {
		if rose {
			l.next[i], l.rose[i] = 1, false
		}
	}
	l.next[len(l.held)] = uint32(min(max(float64((float64(tick)-view)*LagUnits)+0.5, 0), 1<<lagBits-1))
	return l.next
}

// Recorder is a client's inputs, kept for sending and for replay.
type Recorder struct {
	log
	grace         int64
	first, newest int64
	// pressed is the oldest tick with a press that the server may lack and can still use.
	pressed int64
	// owed has the local time from which each tick's input was.
	owed []float64

	acked   int64
	flying  queue.Ring[flight]
	encoded bits.Writer
	guess   Frame
}

type flight struct {
	packet uint64
	newest int64
}

// NewRecorder returns a recorder for so many ticks, a power of two.
func NewRecorder(flat *schema.Flat, tickRate, ticks int) *Recorder {
	r := &Recorder{log: newLog(flat, ticks), grace: int64(Grace(tickRate)), owed: make([]float64, ticks)}
	r.guess = r.newFrame()
	return r
}

// Record adds the frame of a tick later than all before it.
func (r *Recorder) Record(tick int64, frame Frame, owed float64) {
	if r.first == 0 {
		r.first = tick
	}
	r.put(tick, frame)
	r.newest, r.owed[int(tick)&r.mask] = tick, owed
}

// Owed returns what Record was told of a tick, if it is still known.
func (r *Recorder) Owed(tick int64) (owed float64, known bool) {
	return r.owed[int(tick)&r.mask], r.get(tick) != nil
}

// Lag is as Buffer.Lag would be if nothing were lost.
func (r *Recorder) Lag(tick int64) (lag float64, known bool) {
	if frame, _ := r.Use(tick); frame != nil {
		return frame.Lag(), true
	}
	return 0, false
}

// Use returns what the server has for a tick if nothing is lost: as Buffer.Use does.
func (r *Recorder) Use(tick int64) (frame Frame, age int) {
	for at := min(tick, r.newest); r.first != 0 && at >= max(r.first, r.newest-int64(r.mask)); at-- {
		switch frame = r.get(at); {
		case frame == nil:
		case at == tick:
			return frame, 0
		default:
			copy(r.guess, frame)
			r.release(r.guess)
			return r.guess, int(min(tick-at, MaxAge))
		}
	}
	return nil, 0
}

// Encode returns the frames that the server may lack, newest first, or nil if there are none.
func (r *Recorder) Encode() *bits.Writer {
	if r.newest <= r.acked {
		return nil
	}
	for r.pressed = max(r.pressed, r.acked+1, r.newest-r.grace); r.pressed < r.newest && !r.hasPress(r.get(r.pressed)); {
		r.pressed++
	}
	w, later := &r.encoded, r.get(r.newest)
	w.Reset()
	w.Write(uint64(uint16(r.newest)), tickBits)
	r.writeWhole(w, later)
	for copies := int64(1); copies < maxCopies && r.newest-copies > r.acked; copies++ {
		frame, before := r.get(r.newest-copies), w.Len()
		if frame == nil {
			break
		}
		w.Bool(true)
		r.writeChange(w, frame, later)
		if later = frame; w.Len() > maxBits || copies >= minCopies+r.unsent() && r.newest-copies < r.pressed && (copies > r.grace || w.Len() > cheapBits) {
			w.Truncate(before)
			break
		}
	}
	w.Bool(false)
	return w
}

// unsent counts the frames, besides the newest, that no packet has carried yet.
func (r *Recorder) unsent() int64 {
	sent := r.acked
	if n := r.flying.Len(); n > 0 {
		sent = r.flying.At(n - 1).newest
	}
	return max(r.newest-sent-1, 0)
}

// Sent says that a packet carries what Encode returned.
func (r *Recorder) Sent(packet uint64) { *r.flying.Push() = flight{packet, r.newest} }

// Verdict takes the link's verdict on a packet.
func (r *Recorder) Verdict(packet uint64, delivered bool) {
	for r.flying.Len() > 0 && r.flying.At(0).packet <= packet {
		if f := r.flying.Pop(); delivered && f.packet == packet {
			r.acked = f.newest
		}
	}
}
