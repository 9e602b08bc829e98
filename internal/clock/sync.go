package clock

import "time"

const (
	// safetySeconds is added to each measured worst case.
	safetySeconds = 0.002
	// Jitter beyond these is not waited for: the delay would hurt more than it does.
	maxInputSpread = 0.2
	maxViewSpread  = 0.4
	// trustedTrips is how many reports replace the first guess at the input's trip.
	trustedTrips = 24
	// delaySlew is how fast the input delay follows its setting.
	delaySlew = 0.2
)

// Sync is a client's clocks, each in the server's ticks:
//
//	view < newest state < server < prediction ≤ input
type Sync struct {
	cadence Cadence
	period  float64 // in nanoseconds
	history float64
	newest  int64

	// Each of these follows the difference between a local time and a tick: when
	// a tick arrives, when news beyond a tick does, and, the other way round,
	// by which tick an input reaches the server.
	arrival, wait, trip Tracker

	input, view Follower
	// Delay is the ticks by which the prediction should trail the input.
	Delay        float64
	delay, floor float64
	// now is the local time of the last Advance, and elapsed the time since the one before.
	now, elapsed float64
	rtt          float64
}

// NewSync returns clocks that start once a tick has been heard of. The view stays
// within history ticks of the newest, and the prediction within twice that.
func NewSync(cadence Cadence, history int) Sync {
	rate := cadence.TickRate
	return Sync{
		cadence: cadence, period: float64(time.Second / time.Duration(rate)), history: float64(history),
		arrival: NewTracker(rate), wait: NewTracker(rate), trip: NewTracker(rate),
		input: leading(rate), view: trailing(rate),
	}
}

func (s *Sync) ticks(d time.Duration) float64 { return float64(d) / s.period }

func (s *Sync) seconds(n float64) float64 { return float64(n * float64(s.cadence.TickRate)) }

// Heard takes a packet's tick, with when it arrived and when it could be used.
// It reports whether that tick is news.
func (s *Sync) Heard(tick int64, arrived, usable time.Duration) bool {
	if tick <= s.newest {
		return false
	}
	now := s.ticks(usable)
	if s.newest == 0 {
		s.newest = tick - int64(s.cadence.Interval())
	}
	s.arrival.Add(now, s.ticks(arrived)-float64(tick))
	s.wait.Add(now, now-float64(s.newest))
	s.newest = tick
	return true
}

// Delivered takes the server's time at which an input arrived, and the local
// time from which that input was owed.
func (s *Sync) Delivered(arrived, owed float64) { s.trip.Add(s.now, arrived-owed) }

// Advance moves the clocks to a local time. The view may run up to
// extrapolation ticks beyond the newest state.
func (s *Sync) Advance(now, rtt, jitter time.Duration, extrapolation float64) {
	if s.newest == 0 {
		return
	}
	if s.elapsed = s.ticks(now) - s.now; s.now == 0 {
		s.elapsed, s.delay = 0, s.Delay
	}
	s.now, s.rtt = s.ticks(now), s.ticks(rtt)
	s.delay += min(max(s.Delay-s.delay, -delaySlew*s.elapsed), delaySlew*s.elapsed)
	newest, arriving, safety := float64(s.newest), s.now-s.arrival.Typical(), s.seconds(safetySeconds)

	lead := s.now + s.trip.Worst(max(s.seconds(maxInputSpread), 2)) + safety
	if guess := arriving + s.rtt + 2*s.ticks(jitter) + 1 + min(s.seconds(0.03), 2); s.trip.Samples() == 0 {
		lead = guess
	} else if s.trip.Samples() < trustedTrips {
		lead = max(lead, guess)
	}
	// Reports stop while input is far off, so the round trip has the last word.
	lead = min(max(lead, arriving+s.rtt/2), arriving+2*s.rtt+s.history/2)
	// However long the delay, the prediction must stay ahead of the earliest state.
	s.floor = arriving + s.arrival.Worst(s.seconds(maxInputSpread)) - s.arrival.Typical()
	s.input.Advance(s.elapsed, max(lead, s.floor+s.delay+0.5), newest+s.rtt+s.delay+s.history)

	interval := float64(s.cadence.Interval())
	view := s.now - s.wait.Worst(max(s.seconds(maxViewSpread), 2*interval)) - safety
	s.view.Advance(s.elapsed, max(view, newest-s.history+interval), newest+extrapolation)
}

// Started reports whether the clocks have a reading.
func (s *Sync) Started() bool { return s.now != 0 }

// Local returns the local time of the last Advance, and how far that moved it.
func (s *Sync) Local() (now, elapsed float64) { return s.now, s.elapsed }

// Server returns the estimate of the server's clock.
func (s *Sync) Server() float64 { return s.now - s.arrival.Typical() + s.rtt/2 }

// Reachable returns about the first tick for which an input sent now can be in time.
func (s *Sync) Reachable() float64 { return s.Server() + s.rtt/2 + 0.5 }

// Input returns the time whose input is due.
func (s *Sync) Input() float64 { return s.input.At }

// Prediction returns the time that is predicted.
func (s *Sync) Prediction() float64 {
	return min(max(s.input.At-s.delay, s.floor), s.input.At, float64(s.newest)+min(s.rtt, s.history)+s.history)
}

// View returns the time at which what is not predicted is shown.
func (s *Sync) View() float64 { return s.view.At }
