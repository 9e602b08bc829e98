package input

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
)

// aged returns a frame as it stands in for one so many ticks later.
func aged(frame Frame, ticks int64) Frame {
	frame = slices.Clone(frame)
	frame[len(frame)-1] += uint32(ticks) * LagUnits
	return frame
}

func TestInputSurvivesABadNetworkAcrossEveryWrap(t *testing.T) {
	const ticks, lead = 400, 8
	flat := flatControls(t)
	for _, start := range []int64{1, 1<<15 - 200, 1<<16 - 200, 1<<31 - 200, 1<<32 - 200, 1<<40 - 200} {
		for seed := range uint64(20) {
			random, loss := rand.New(rand.NewPCG(seed, 1)), float64(seed%4)*0.1
			recorder, buffer := NewRecorder(flat, rate, 4*ring), newBuffer(flat)
			made, frame, due := map[int64]Frame{}, frameOf(flat), map[int64][][]byte{}
			delivered, spent := map[int64]bool{}, map[int64]bool{}
			for tick := start; tick < start+ticks; tick++ {
				vary(flat, frame, random)
				made[tick+lead] = slices.Clone(frame)
				recorder.Record(tick+lead, frame, 0)
				packet := bytes.Clone(recorder.Encode().Bytes())
				recorder.Sent(uint64(tick))
				for range 1 + random.IntN(2) {
					if at := tick + random.Int64N(6); random.Float64() >= loss {
						due[at], delivered[tick] = append(due[at], packet), true
					}
				}
				for _, packet := range due[tick] {
					want(t, "a failed read", deliver(buffer, packet, tick).Failed(), false)
				}
				if old := tick - 6; old >= start {
					recorder.Verdict(uint64(old), delivered[old])
				}

				got, age := buffer.Use(tick)
				if got == nil {
					want(t, "no input, though it should have come", tick < start+lead+minCopies, true)
					continue
				}
				from := tick - int64(age)
				if got[fire] == 1 && !slices.Equal(got, made[from]) { // a late press, which keeps its view
					for from = tick - grace; from < tick && (made[from] == nil || spent[from] || !slices.Equal(got, aged(made[from], tick-from))); {
						from++
					}
					want(t, fmt.Sprint("a late press in tick ", tick), got, aged(made[from], tick-from))
				} else {
					expected := slices.Clone(made[from])
					if age > 0 {
						expected[fire] = 0
					}
					want(t, fmt.Sprint("tick ", tick, " of seed ", seed), got, expected)
				}
				spent[from] = spent[from] || got[fire] == 1
			}
			if s := buffer.Stats; s.Rejected > 0 || s.OnTime < ticks-lead-uint64(loss*20) {
				t.Errorf("from tick %d, with a loss of %v: %+v", start, loss, s)
			}
		}
	}
}

func TestEveryWidthOfWordSurvivesItsCode(t *testing.T) {
	for _, word := range append(slices.Clone(flatControls(t).Words), lagWord) {
		mask := uint32(1)<<word.Bits - 1
		for _, expected := range []uint32{0, 1, mask / 2, mask} {
			for miss := -1100; miss <= 1100; miss++ {
				for _, value := range []uint32{(expected + uint32(miss)) & mask, (expected + mask/2 + uint32(miss)) & mask} {
					var w bits.Writer
					writeWord(&w, value, expected, word)
					w.Write(0b101, 3)
					if r := bits.NewReader(w.Bytes()); readWord(&r, expected, word) != value || r.Read(3) != 0b101 {
						t.Fatalf("%+v: %d against %d was misread", word, value, expected)
					}
				}
			}
		}
	}
}

func TestTheFirstValueForATickStands(t *testing.T) {
	flat := flatControls(t)
	b := newBuffer(flat)
	deliver(b, packetOf(flat, 101, frameOf(flat, 0, 0, 7)), 100)
	deliver(b, packetOf(flat, 100, frameOf(flat, 0, 0, 1), frameOf(flat, 1, 1, 2), frameOf(flat, 0, 0, 3)), 100)
	for i, value := range []uint32{1, 7, 3} {
		got, _ := b.Use(100 + int64(i))
		want(t, "an input", got, frameOf(flat, 0, 0, value))
	}
}

func TestAMissingInputRepeatsWithoutItsPressAndALateOneCountsOnce(t *testing.T) {
	flat := flatControls(t)
	b := newBuffer(flat)
	use := func(tick int64, age int, words ...uint32) {
		t.Helper()
		got, gotAge := b.Use(tick)
		want(t, fmt.Sprint("tick ", tick), []any{got, gotAge}, []any{frameOf(flat, words...), age})
	}
	standIn := func(tick, from int64, words ...uint32) {
		t.Helper()
		got, age := b.Use(tick)
		lag, _ := b.Lag(tick)
		want(t, fmt.Sprint("tick ", tick), []any{got, age, lag}, []any{aged(frameOf(flat, words...), tick-from), 0, float64(tick - from)})
	}
	deliver(b, packetOf(flat, 100, frameOf(flat, 1, 1, 5)), 100)
	use(100, 0, 1, 1, 5)
	use(101, 1, 0, 1, 5)
	use(102, 2, 0, 1, 5)
	late := packetOf(flat, 101, frameOf(flat, 1, 0, 6), frameOf(flat, 0, 0, 7))
	deliver(b, late, 103)
	standIn(103, 101, 1, 0, 6)
	deliver(b, late, 104)
	use(104, 2, 0, 0, 7)
	deliver(b, packetOf(flat, 104, frameOf(flat, 1, 0, 8), frameOf(flat, 0, 0, 9)), 105)
	standIn(105, 104, 1, 0, 8)
	use(106, 1, 0, 0, 9)
	use(1<<30, MaxAge, 0, 0, 9)
}

func TestOnlyTicksInTheWindowAreTaken(t *testing.T) {
	const next = 1 << 32
	flat := flatControls(t)
	for _, ahead := range []int64{-1 << 15, -1000, -grace - 1, -grace, 0, ring - 1, ring, 1000, 1<<15 - 1} {
		b, inside := newBuffer(flat), ahead >= -grace && ahead < ring
		deliver(b, packetOf(flat, next+ahead, frameOf(flat, 1)), next)
		want(t, fmt.Sprint("stored, and rejected, at ", ahead), []bool{slices.Max(b.data) > 0, b.Stats.Rejected == 1}, []bool{inside, !inside})
		reported, _ := reportOf(b, next, 0)
		want(t, "the report, which leads a client back", reported, next+max(ahead, -maxReported/2))
	}
}

func TestAPacketsWorkIsBounded(t *testing.T) {
	const next = 1 << 50 // a walk from any earlier tick would never end
	flat := flatControls(t)
	for ahead, copies := range map[int64]int{ring: 0, -1000: 0, ring - 1: maxCopies, 0: grace + 1} {
		b := newBuffer(flat)
		var w bits.Writer
		w.Write(uint64(uint16(next+ahead)), tickBits)
		b.writeWhole(&w, frameOf(flat))
		head := w.Len()
		for range 3000 { // another tick, the same, with the same lag
			w.Write(0b101, 3)
		}
		r := deliver(b, w.Bytes(), next)
		stored := 0
		for tick := int64(next - 2*ring); tick < next+2*ring; tick++ {
			if b.get(tick) != nil {
				stored++
			}
		}
		want(t, fmt.Sprint("frames stored at ", ahead), stored, copies)
		want(t, "it read on", 8*len(w.Bytes())-r.Left() > head+3*copies, false)
		want(t, "allocations", testing.AllocsPerRun(10, func() { *r = bits.NewReader(w.Bytes()); b.Read(r, next, 0, 0) }), 0.0)
	}
}

func TestTheReportNamesTheTightestInputOnce(t *testing.T) {
	flat := flatControls(t)
	b := newBuffer(flat)
	for i, tick := range []int64{103, 102, 109, 102} { // the last is not news
		b.Read(new(bits.NewReader(packetOf(flat, tick, frameOf(flat)))), 100, 100*period, 99*period+period/4*[]time.Duration{0, 2, 3, 4}[i])
	}
	tick, arrived := reportOf(b, 100, 100*period+period/64)
	want(t, "the report", []any{tick, arrived}, []any{int64(102), 99.5})
	tick, _ = reportOf(b, 101, 101*period)
	want(t, "the next report", tick, int64(0))
}

func FuzzBufferRead(f *testing.F) {
	flat, random := flatControls(f), rand.New(rand.NewPCG(1, 2))
	frames := []Frame{frameOf(flat, 1, 1, 500)}
	for range maxCopies {
		frames = append(frames, slices.Clone(frames[len(frames)-1]))
		vary(flat, frames[len(frames)-1], random)
	}
	for _, next := range []uint32{100, 1<<16 - 3, 1<<32 - 3} {
		whole := packetOf(flat, int64(next)-10, frames...)
		f.Add(next, whole, packetOf(flat, int64(next)+ring, frames[0]))
		f.Add(next, whole[:len(whole)/2], whole[:5])
	}
	f.Add(uint32(0), []byte{}, bytes.Repeat([]byte{0xff}, 1200))
	f.Fuzz(func(t *testing.T, start uint32, first, second []byte) {
		next, once, twice := int64(start)+1, newBuffer(flat), newBuffer(flat)
		for tick := next; tick < next+2*ring; tick++ {
			for _, b := range []*Buffer{once, twice, twice} {
				if packets := [][]byte{first, second}; tick-next < 2 {
					deliver(b, packets[tick-next], tick)
				}
			}
			frame, age := once.Use(tick)
			again, _ := twice.Use(tick)
			want(t, "the input, with each packet duplicated", again, frame)
			want(t, "a negative age, or input from beyond the ring", age < 0 || frame != nil && age == 0 && tick > next+ring, false)
			for i, word := range flat.Words[:max(len(frame)-1, 0)] {
				want(t, "the bits beyond a word's width", uint64(frame[i])>>word.Bits, uint64(0))
			}
			reportOf(once, tick, 0)
		}
	})
}
