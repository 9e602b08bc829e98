// Package input carries a player's input from the frames in which it is made
// to the tick that it is for.
//
// A frame is one tick's input as words, followed by its lag: how far the view
// that it was made in trails that tick.
package input

import (
	mathbits "math/bits"
	"slices"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

const (
	// LagUnits is the steps of a lag in one tick.
	LagUnits = 64
	lagBits  = 16
	tickBits = 16
	// maxCopies bounds the frames in a packet.
	maxCopies = 32
)

var lagWord = schema.Word{Bits: lagBits, Escape: lagBits / 2, Unused: 32 - lagBits}

// Frame is one tick's input.
type Frame []uint32

// Lag returns how many ticks the view trailed the frame's tick.
func (f Frame) Lag() float64 { return float64(f[len(f)-1]) / LagUnits }

// Grace returns for how many ticks an input that is late is still of use.
func Grace(tickRate int) int { return tickRate/4 + 1 }

// log is the frames of the latest ticks, each behind a tag that says which.
type log struct {
	flat         *schema.Flat
	stride, mask int
	data         []uint32
}

func newLog(flat *schema.Flat, ticks int) log {
	stride := len(flat.Words) + 2
	return log{flat, stride, ticks - 1, make([]uint32, stride*ticks)}
}

func (l *log) place(tick int64) []uint32 { return l.data[(int(tick)&l.mask)*l.stride:][:l.stride] }

// The place tells the lowest bit, so setting that keeps a tag from being zero.
func tag(tick int64) uint32 { return uint32(tick) | 1 }

// get returns a tick's frame, or nil.
func (l *log) get(tick int64) Frame {
	if place := l.place(tick); place[0] == tag(tick) {
		return place[1:]
	}
	return nil
}

func (l *log) put(tick int64, frame Frame) {
	place := l.place(tick)
	place[0] = tag(tick)
	copy(place[1:], frame)
}

func (l *log) newFrame() Frame { return make(Frame, l.stride-1) }

func (l *log) hasPress(frame Frame) bool {
	return frame != nil && slices.ContainsFunc(l.flat.Presses, func(i int) bool { return frame[i] != 0 })
}

// release clears the presses, which never repeat.
func (l *log) release(frame Frame) {
	for _, i := range l.flat.Presses {
		frame[i] = 0
	}
}

func (l *log) writeWhole(w *bits.Writer, frame Frame) {
	for i, word := range l.flat.Words {
		w.Write(uint64(frame[i]), uint(word.Bits))
	}
	w.Write(uint64(frame[len(frame)-1]), lagBits)
}

func (l *log) readWhole(r *bits.Reader, frame Frame) {
	for i, word := range l.flat.Words {
		frame[i] = uint32(r.Read(uint(word.Bits)))
	}
	frame[len(frame)-1] = uint32(r.Read(lagBits))
}

// writeChange codes a frame against that of the tick after it.
func (l *log) writeChange(w *bits.Writer, frame, later Frame) {
	lag, differs := len(frame)-1, false
	for i := range lag {
		differs = differs || frame[i] != later[i]
	}
	w.Bool(differs)
	for i := 0; differs && i < lag; i++ {
		writeWord(w, frame[i], later[i], l.flat.Words[i])
	}
	writeWord(w, frame[lag], later[lag], lagWord)
}

// readChange turns a frame into that of the tick before it.
func (l *log) readChange(r *bits.Reader, frame Frame) {
	lag := len(frame) - 1
	for i, differs := 0, r.Bool(); differs && i < lag; i++ {
		frame[i] = readWord(r, frame[i], l.flat.Words[i])
	}
	frame[lag] = readWord(r, frame[lag], lagWord)
}

// writeWord uses the code of a delta in the state, with no drift.
func writeWord(w *bits.Writer, value, expected uint32, word schema.Word) {
	miss := int32((value-expected)<<word.Unused) >> word.Unused
	if zigzag := uint64(uint32(miss<<1 ^ miss>>31)); (zigzag+1)>>word.Escape == 0 {
		w.Write(bits.Golomb(zigzag))
	} else {
		w.Write(uint64(value)<<word.Escape, uint(word.Escape+word.Bits))
	}
}

func readWord(r *bits.Reader, expected uint32, word schema.Word) uint32 {
	if mathbits.TrailingZeros64(r.Peek()) >= int(word.Escape) {
		r.Skip(uint(word.Escape))
		return uint32(r.Read(uint(word.Bits)))
	}
	zigzag := r.Count(1 << word.Escape)
	return (expected + (zigzag>>1 ^ -(zigzag & 1))) << word.Unused >> word.Unused
}
