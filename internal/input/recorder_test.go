package input

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestTheLatchKeepsWhatHappenedBetweenTicks(t *testing.T) {
	flat := flatControls(t)
	l := NewLatch(flat)
	set := func(view float64, words ...uint32) { l.Set(frameOf(flat, words...)[:len(flat.Words)], view) }
	take := func(what string, view, lag float64, words ...uint32) {
		t.Helper()
		got := l.Take(100, view)
		want(t, what, []any{got[:aim+1], got.Lag()}, []any{Frame(words), lag})
	}
	set(90, 0, 1, 5)
	set(91, 0, 0, 6)
	take("a brief button", 92.5, 7.5, 0, 1, 6)
	take("the tick after it", 101, 0, 0, 0, 6)
	set(93, 1, 0, 7)
	set(94, 0, 0, 8)
	set(95, 1, 0, 9)
	take("the aim and view of the first press", 96, 7, 1, 0, 7)
	set(97, 1, 0, 10)
	take("a held press, with a view too old to tell", -5000, 65535.0/LagUnits, 0, 0, 10)
}

// carried returns how many frames the next packet has.
func carried(r *Recorder) uint64 {
	w, b := r.Encode(), newBuffer(r.flat)
	if w != nil {
		deliver(b, w.Bytes(), r.newest-ring+1)
	}
	return b.Stats.Buffered
}

func TestFramesAreRepeatedUntilDelivered(t *testing.T) {
	flat := flatControls(t)
	r := NewRecorder(flat, rate, 4*ring)
	want(t, "before any", carried(r), uint64(0))
	for packet := range uint64(30) {
		r.Record(100+int64(packet), frameOf(flat), 0)
		want(t, "cheap frames", carried(r), min(packet+1, 1+(cheapBits-uint64(wholeBits(r)))/3, grace+1))
		r.Sent(packet)
	}
	r.Verdict(27, true)
	want(t, "after a delivery", carried(r), uint64(2))
	r.Verdict(28, false)
	want(t, "after a loss", carried(r), uint64(2))
	r.Verdict(29, true)
	want(t, "after all", []any{carried(r), r.flying.Len()}, []any{uint64(0), 0})
}

func wholeBits(r *Recorder) int {
	n := tickBits + lagBits
	for _, word := range r.flat.Words {
		n += int(word.Bits)
	}
	return n
}

func TestCostlyFramesGoAFewTimesButAtLeastOnce(t *testing.T) {
	flat, random := flatControls(t), rand.New(rand.NewPCG(1, 2))
	r, tick := NewRecorder(flat, rate, 4*ring), int64(100)
	for packet, fresh := range []int{100, 1, 1, 10, 1} {
		for range fresh {
			tick++
			r.Record(tick, frameOf(flat, 0, 0, uint32(random.IntN(1<<16)), 0, random.Uint32()), 0)
		}
		want(t, fmt.Sprint("packet ", packet), carried(r), uint64(min(fresh-1+minCopies, maxCopies)))
		r.Sent(uint64(packet))
	}
}

func TestTheRecorderGuessesAsTheServerDoes(t *testing.T) {
	flat, random := flatControls(t), rand.New(rand.NewPCG(3, 4))
	r, b, frame := NewRecorder(flat, rate, 4*ring), newBuffer(flat), frameOf(flat)
	for tick := int64(1<<32 - 500); tick < 1<<32+500; tick++ {
		if tick%50 < 30 { // with a stall between
			vary(flat, frame, random)
			r.Record(tick, frame, float64(tick))
			deliver(b, r.Encode().Bytes(), tick)
		}
		lag, known := r.Lag(tick)
		serverLag, serverKnows := b.Lag(tick)
		mine, myAge := r.Use(tick)
		theirs, age := b.Use(tick)
		want(t, fmt.Sprint("tick ", tick), []any{mine, myAge, lag, known}, []any{theirs, age, serverLag, serverKnows})
		owed, known := r.Owed(tick)
		want(t, "when it was owed", known && owed == float64(tick), tick%50 < 30)
	}
	_, age := r.Use(1 << 60)
	want(t, "the age of a far-off tick", age, MaxAge)
	forgotten, _ := r.Use(1)
	want(t, "a tick long past", forgotten, Frame(nil))
}

func TestAPressIsRepeatedForAsLongAsItIsOfUse(t *testing.T) {
	flat, random := flatControls(t), rand.New(rand.NewPCG(1, 2))
	r := NewRecorder(flat, rate, 4*ring)
	for age := range uint64(grace + 3) {
		r.Record(100+int64(age), frameOf(flat, map[uint64]uint32{0: 1}[age], 0, 0, 0, random.Uint32()), 0)
		want(t, fmt.Sprint("frames, ", age, " ticks after the press"), carried(r), map[bool]uint64{true: age + 1, false: minCopies}[age <= grace])
		r.Sent(age)
	}
}
