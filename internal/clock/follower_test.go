package clock

import (
	"math"
	"math/rand/v2"
	"testing"
)

func eachFollower(visit func(f Follower, rate float64)) {
	for rate := 1; rate <= 128; rate++ {
		visit(leading(rate), float64(rate))
		visit(trailing(rate), float64(rate))
	}
}

func TestFollowersNeverGoBackAndKeepToTheirStretch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	eachFollower(func(f Follower, rate float64) {
		target, far := 1e6, max(0.3*rate, 4)
		f.Advance(0, target, math.Inf(1))
		for range 2000 {
			elapsed, limit, before := rate*[]float64{0, 0.001, 0.016, 0.1, 3}[random.IntN(5)], math.Inf(1), f.At
			if target += elapsed; random.IntN(10) == 0 {
				target += random.NormFloat64() * far
			}
			if random.IntN(10) == 0 {
				limit = f.At + random.NormFloat64()*elapsed
			}
			f.Advance(elapsed, target, limit)

			gap, low, high := target-before-elapsed, 0.75*elapsed, 1.25*elapsed
			switch {
			case gap > far:
				low, high = target-before, target-before
			case gap < -far:
				low, high = 0.25*elapsed, max(0.25*elapsed, target-before)
			case gap > 0:
				low, high = elapsed, min(high, elapsed+gap)
			default:
				low, high = max(low, elapsed+gap), elapsed
			}
			room := max(limit-before, 0)
			if moved := f.At - before; moved < 0 || moved < min(low, room)-1e-6 || moved > min(high, room)+1e-6 {
				t.Fatalf("%v Hz: moved %v in %v, with a gap of %v and room for %v", rate, moved, elapsed, gap, room)
			}
		}
	})
}

func TestFollowersCloseAGap(t *testing.T) {
	eachFollower(func(start Follower, rate float64) {
		for _, seconds := range []float64{-2, -0.1, 0.1, 2} {
			f, target := start, 1000.0
			f.Advance(0, target, math.Inf(1))
			target += seconds * rate
			for range 20 * 60 {
				target += rate / 60
				f.Advance(rate/60, target, math.Inf(1))
			}
			if math.Abs(f.At-target) > 0.001 {
				t.Fatalf("%v Hz: of a gap of %v s, %v ticks are left", rate, seconds, target-f.At)
			}
		}
	})
}

func TestEachFollowerHurriesAwayFromItsHarm(t *testing.T) {
	closed := func(f Follower, gap float64) float64 {
		f.At = 100
		f.Advance(1, 101+gap, math.Inf(1))
		return (f.At - 101) / gap
	}
	if closed(leading(60), 1) <= closed(leading(60), -1) || closed(trailing(60), -1) <= closed(trailing(60), 1) {
		t.Error("a follower is no quicker on its urgent side")
	}
}
