package link

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
)

// greedy returns a rig whose first end wants more than any budget.
func greedy(t *testing.T, c impair.Conditions, sendRate int) *rig {
	r := newRig(t, c, 1, time.Second/time.Duration(sendRate))
	r.a.demand, r.b.demand = 1<<20, 10
	return r
}

// measure returns the bytes a second that get through, and the median and 95th
// percentile of their time on the way.
func (r *rig) measure(span time.Duration) (rate float64, median, high time.Duration) {
	r.a.carried, r.a.delays = 0, nil
	r.run(span)
	delays := slices.Sorted(slices.Values(r.a.delays))
	return float64(r.a.carried) / span.Seconds(), delays[len(delays)/2], delays[len(delays)*95/100]
}

func TestRateSettlesAtABottleneckAndRecovers(t *testing.T) {
	// Waits include a packet's own time in the bottleneck.
	for _, want := range []struct {
		sendRate               int
		share                  float64
		median, high, recovery time.Duration
	}{
		{128, 0.9, 15 * ms, 60 * ms, 6 * time.Second},
		{30, 0.85, 45 * ms, 100 * ms, 8 * time.Second},
		{10, 0.9, 150 * ms, 270 * ms, 10 * time.Second},
		// One burst a second gets through only what the bottleneck's queue holds.
		{1, 0.22, 170 * ms, 270 * ms, 45 * time.Second},
	} {
		for _, bandwidth := range []int{20_000, 100_000} {
			narrow := impair.Conditions{RTT: clean.RTT, Bandwidth: bandwidth}
			for name, start := range map[string]impair.Conditions{"always": narrow, "sudden": clean} {
				t.Run(fmt.Sprintf("%dHz/%d/%s", want.sendRate, bandwidth, name), func(t *testing.T) {
					r := greedy(t, start, want.sendRate)
					r.run(3 * time.Second)
					r.set(narrow)
					r.run(10 * time.Second)
					rate, median, high := r.measure(40 * time.Second)
					median, high = median-clean.RTT/2, high-clean.RTT/2
					if rate < want.share*float64(bandwidth) || median > want.median || high > want.high || r.a.Rate() > 2*bandwidth {
						t.Error("the rate did not settle")
					}
					loss := r.a.Loss()
					r.set(clean)
					took := r.await("recovery", want.recovery, func() bool { return r.a.Rate() > maxRate*9/10 })
					t.Logf("%.0f B/s, waits %v and %v, loss %.2f, recovery %v", rate, median, high, loss, took)
				})
			}
		}
	}
}

func TestRateSurvivesWhatIsNotCongestion(t *testing.T) {
	for name, c := range map[string]struct {
		impair.Conditions
		share float64
	}{
		"light loss":   {impair.Conditions{RTT: 60 * ms, Loss: 0.02}, 0.95},
		"bursty loss":  {impair.Conditions{RTT: 60 * ms, Loss: 0.1, Burst: 3}, 0.8},
		"heavy loss":   {impair.Conditions{RTT: 60 * ms, Loss: 0.2}, 0.5},
		"heavy jitter": {impair.Conditions{RTT: 150 * ms, Jitter: 50 * ms}, 0.33},
		"longer path":  {impair.Conditions{RTT: 260 * ms}, 0.95},
	} {
		for _, sendRate := range []int{1, 30, 128} {
			r := greedy(t, clean, sendRate)
			r.run(3 * time.Second)
			r.set(c.Conditions)
			r.run(8 * time.Second)
			rate, _, _ := r.measure(20 * time.Second)
			if t.Logf("%s at %d Hz: %.0f%%", name, sendRate, 100*rate/maxRate); rate < c.share*maxRate || rate > 1.01*maxRate {
				t.Errorf("%s at %d Hz: %.0f B/s of %d", name, sendRate, rate, maxRate)
			}
		}
	}
}

func TestRateReturnsAfterAnOutage(t *testing.T) {
	r := greedy(t, clean, 30)
	r.run(3 * time.Second)
	r.set(severed)
	r.run(3 * time.Second)
	r.set(clean)
	r.run(7 * time.Second)
	if rate, _, _ := r.measure(time.Second); rate < 0.9*maxRate {
		t.Errorf("%.0f B/s of %d", rate, maxRate)
	}
}

func TestIdleLinkEarnsNeitherRateNorBurst(t *testing.T) {
	r := newRig(t, clean, 1, 33*ms)
	r.run(20 * time.Second)
	if rate, budget := r.a.Rate(), r.a.Budget(r.now); rate != initialRate || budget > 2*initialRate/30 {
		t.Errorf("a rate of %d, and a budget of %d", rate, budget)
	}
}

// modest returns a rig whose first end wants so many bytes a second, far below its budget.
func modest(t *testing.T, rate int, seed uint64) *rig {
	r := newRig(t, impair.Conditions{RTT: 2 * ms}, seed, time.Second/30)
	r.a.demand, r.b.demand = rate/30, 10
	r.run(3 * time.Second)
	return r
}

func TestAModestLinkIsNotStarvedByDelayThatIsNotItsOwn(t *testing.T) {
	steadily := func(c impair.Conditions) func(int) impair.Conditions { return func(int) impair.Conditions { return c } }
	for name, test := range map[string]struct {
		// at gives the conditions for each tenth of a second.
		at    func(tenth int) impair.Conditions
		share float64
	}{
		"a longer path": {steadily(impair.Conditions{RTT: 200 * ms}), 0.95},
		"with jitter":   {steadily(impair.Conditions{RTT: 200 * ms, Jitter: 50 * ms}), 0.95},
		"mostly jitter": {steadily(impair.Conditions{RTT: 60 * ms, Jitter: 25 * ms}), 0.95},
		"with loss":     {steadily(impair.Conditions{RTT: 200 * ms, Jitter: 20 * ms, Loss: 0.1}), 0.95},
		"a slider dragged": {func(n int) impair.Conditions {
			return impair.Conditions{RTT: min(time.Duration(n)*15*ms, 300*ms), Jitter: 10 * ms}
		}, 0.8},
		"a busy peer": {func(n int) impair.Conditions { return impair.Conditions{RTT: time.Duration(max(3-n%10, 0)) * 100 * ms} }, 0.95},
	} {
		for _, rate := range []int{6_000, 60_000} {
			worst := 1.0
			for seed := range uint64(10) {
				r := modest(t, rate, seed)
				before := r.a.Stats().BytesOut
				for tenth := range 150 {
					r.set(test.at(tenth))
					r.run(100 * ms)
				}
				worst = min(worst, float64(r.a.Stats().BytesOut-before)/15/float64(rate))
			}
			if t.Logf("%s at %d B/s: %.2f", name, rate, worst); worst < test.share {
				t.Errorf("%s: only %.2f of %d B/s were sent", name, worst, rate)
			}
		}
	}
}

func TestAModestLinkBacksOffFromItsOwnQueue(t *testing.T) {
	for _, bandwidth := range []int{15_000, 40_000, 55_000, 61_000} {
		r := modest(t, 60_000, 1)
		r.set(impair.Conditions{RTT: 2 * ms, Bandwidth: bandwidth})
		r.run(10 * time.Second)
		rate, median, high := r.measure(20 * time.Second)
		if t.Logf("%d B/s: %.0f, waits %v and %v", bandwidth, rate, median, high); rate < 0.8*float64(bandwidth) || median > 70*ms || high > 150*ms {
			t.Errorf("at %d B/s the rate did not settle", bandwidth)
		}
	}
}
