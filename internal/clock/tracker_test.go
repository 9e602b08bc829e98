package clock

import (
	"math"
	"math/rand/v2"
	"testing"
)

var rates = []int{1, 5, 20, 60, 128}

// A path gives a tracker one sample a tick. Its times are in seconds.
type path struct {
	Tracker
	now    float64
	random *rand.Rand
}

func newPath(rate int) *path {
	return &path{Tracker: NewTracker(rate), random: rand.New(rand.NewPCG(1, uint64(rate)))}
}

// feed returns how many samples were above the worst case of their time.
func (p *path) feed(samples int, delay, jitter float64) (above int) {
	for range samples {
		sample := (delay + jitter*(2*p.random.Float64()-1)) * p.rate
		if sample > p.Worst(p.rate) {
			above++
		}
		p.now++
		p.Add(p.now, sample)
	}
	return above
}

func (p *path) expect(t *testing.T, when string, typical, worst, within float64) {
	t.Helper()
	if mean, high := p.Typical()/p.rate, p.Worst(p.rate)/p.rate; math.Abs(mean-typical) > within || math.Abs(high-worst) > within {
		t.Errorf("%v Hz, %s: typical %.3f and worst %.3f, want %.3f and %.3f", p.rate, when, mean, high, typical, worst)
	}
}

func TestTheWorstCaseCoversJitter(t *testing.T) {
	for _, rate := range rates {
		for _, jitter := range []float64{0.005, 0.04, 0.1} {
			p := newPath(rate)
			p.feed(500, 0.2, jitter)
			above := p.feed(20_000, 0.2, jitter)
			// Slow rates have few samples in a bucket.
			if limit := map[bool]int{true: 20_000 / 12, false: 20_000 / 100}[rate < 20]; above == 0 || above > limit {
				t.Errorf("%d Hz, jitter %v: %d of 20,000 were above the worst case", rate, jitter, above)
			}
			p.expect(t, "under jitter", 0.2, 0.2+jitter, jitter/3)
			if got := p.Worst(0.001); got != p.Typical()+0.001 {
				t.Errorf("a spread of 0.001 gave %v over %v", got, p.Typical())
			}
		}
	}
}

func TestASingleSpikeMovesNothing(t *testing.T) {
	for _, rate := range rates {
		for _, spike := range []float64{3, -3} {
			for phase := range bucketSamples + 1 {
				p := newPath(rate)
				p.feed(400+phase, 0.1, 0.005)
				p.feed(1, spike, 0)
				for range 500 {
					p.expect(t, "after a spike", 0.1, 0.105, 0.005)
					p.feed(1, 0.1, 0.005)
				}
			}
		}
	}
}

func TestALastingShiftIsFollowedAtOnce(t *testing.T) {
	for _, rate := range rates {
		for _, age := range []int{3, 1000} {
			for _, to := range []float64{0.1, 0.9} {
				p := newPath(rate)
				p.feed(age, 0.5, 0.005)
				needed := max(streakSamples, int(math.Ceil(streakSeconds*p.rate))+1)
				p.feed(needed+1, to, 0.005)
				p.expect(t, "after a shift", to, to, 0.01)
				if p.Samples() > 2 {
					t.Errorf("%d Hz: it counts %d samples since the shift", rate, p.Samples())
				}
			}
		}
	}
}

func TestASmallShiftIsFollowedWithinTheBuckets(t *testing.T) {
	for _, rate := range rates {
		for _, to := range []float64{0.07, 0.13} {
			p := newPath(rate)
			p.feed(1000, 0.1, 0.002)
			p.feed((buckets+1)*bucketSamples, to, 0.002)
			p.expect(t, "after a small shift", to, to+0.002, 0.002)
		}
	}
}
