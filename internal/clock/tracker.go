// Package clock keeps a client's clocks in step with the server's ticks. It
// measures in ticks, as float64, and is given the time like the rest of the core.
package clock

import "math"

const (
	// The worst case is the second highest of the buckets' maxima. One sample in
	// about 200 is above it, and a single stall does not move it.
	buckets       = 8
	bucketSamples = 48
	bucketSeconds = 2
	// meanSamples is the memory of the mean.
	meanSamples = 32

	// A sample this far outside the usual spread is an outlier. Enough in a row,
	// over a long enough time, show that the path or the server's clock has changed.
	outlierSeconds = 0.05
	streakSamples  = 4
	streakSeconds  = 0.2
)

// Tracker follows a delay that jitters, spikes and sometimes shifts for good.
type Tracker struct {
	rate        float64 // ticks a second
	mean, worst float64
	samples     int

	// streak counts outliers in a row, and is negative for low ones.
	streak      int
	streakStart float64

	filled, bucket int
	bucketStart    float64
	highest        [buckets]float64
}

// NewTracker returns a tracker with no samples.
func NewTracker(tickRate int) Tracker { return Tracker{rate: float64(tickRate)} }

// Samples returns how many there have been since the delay last shifted.
func (t *Tracker) Samples() int { return t.samples }

// Typical returns the mean, without outliers.
func (t *Tracker) Typical() float64 { return t.mean }

// Worst returns a delay that is seldom passed, at most spread above the mean.
func (t *Tracker) Worst(spread float64) float64 { return min(max(t.worst, t.mean), t.mean+spread) }

// Add takes a sample.
func (t *Tracker) Add(now, sample float64) {
	if t.samples == 0 || t.shifted(now, sample) {
		*t = Tracker{rate: t.rate, mean: sample, worst: sample, bucketStart: now}
		t.highest[0] = sample
	}
	if t.samples++; t.streak == 0 {
		t.mean += (sample - t.mean) / float64(min(t.samples, meanSamples))
	}
	current := &t.highest[t.bucket%buckets]
	switch t.filled++; {
	case t.filled > bucketSamples || t.filled > streakSamples && now-t.bucketStart > bucketSeconds*t.rate:
		t.bucket, t.filled, t.bucketStart = t.bucket+1, 1, now
		t.highest[t.bucket%buckets] = sample
	case sample > *current:
		*current = sample
	default:
		return
	}
	first, second := math.Inf(-1), math.Inf(-1)
	for _, high := range t.highest[:min(t.bucket+1, buckets)] {
		first, second = max(first, high), max(second, min(first, high))
	}
	if t.worst = second; t.bucket < 3 {
		t.worst = first // too few samples to discard any
	}
}

func (t *Tracker) shifted(now, sample float64) bool {
	miss, side := sample-t.mean, 1
	if miss < 0 {
		side = -1
	}
	// The spread that outliers add to a young tracker must not hide their own streak.
	spread := max(t.worst-t.mean, 0)
	if t.streak*side > 0 {
		spread = 0
	}
	switch {
	case math.Abs(miss) <= spread+float64(outlierSeconds*t.rate):
		t.streak = 0
	case t.streak*side > 0:
		t.streak += side
	default:
		t.streak, t.streakStart = side, now
	}
	return t.streak*side >= streakSamples && now-t.streakStart >= streakSeconds*t.rate
}
