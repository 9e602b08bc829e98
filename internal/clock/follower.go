package clock

const (
	// maxStretch is the most that a clock runs fast or slow to close a small gap.
	maxStretch = 0.25
	// A clock that is this far behind jumps, and one this far ahead crawls.
	farSeconds = 0.3
	farTicks   = 4
	crawl      = 0.25

	// These are the times in which most of a gap is closed.
	urgentSeconds  = 0.2
	relaxedSeconds = 1
)

// Follower is a clock that keeps to a target by stretching time. It never goes back.
type Follower struct {
	// At is its reading, or zero before it has started.
	At float64

	far, speedUp, slowDown float64
}

// leading returns a follower for which being late does the harm, and trailing
// one for which being early does.
func leading(tickRate int) Follower  { return newFollower(tickRate, urgentSeconds, relaxedSeconds) }
func trailing(tickRate int) Follower { return newFollower(tickRate, relaxedSeconds, urgentSeconds) }

func newFollower(tickRate int, speedUp, slowDown float64) Follower {
	rate := float64(tickRate)
	return Follower{far: max(farSeconds*rate, farTicks), speedUp: speedUp * rate, slowDown: slowDown * rate}
}

// Advance moves the clock on, but not beyond limit.
func (f *Follower) Advance(elapsed, target, limit float64) {
	next := f.At + elapsed
	switch gap := target - next; {
	case gap > f.far || f.At == 0:
		next = target
	case gap < -f.far:
		next = max(f.At+float64(crawl*elapsed), target)
	case gap > 0:
		next += min(gap*min(elapsed/f.speedUp, 1), maxStretch*elapsed)
	default:
		next += max(gap*min(elapsed/f.slowDown, 1), -maxStretch*elapsed)
	}
	f.At = max(min(next, limit), f.At, 1)
}
