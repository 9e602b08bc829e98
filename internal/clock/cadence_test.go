package clock

import "testing"

func TestEveryCadenceSendsEvenlyAtItsRate(t *testing.T) {
	for tickRate := 1; tickRate <= 128; tickRate++ {
		for sendRate := (tickRate + MaxInterval - 1) / MaxInterval; sendRate <= tickRate; sendRate++ {
			for _, start := range []int64{0, 1<<32 - 50} {
				checkCadence(t, Cadence{tickRate, sendRate}, start)
			}
		}
	}
}

// checkCadence walks through one second, from a tick that is sent.
func checkCadence(t *testing.T, c Cadence, start int64) {
	last, next := c.Around(start)
	start, sends, longest := last, 0, int64(0)
	for tick := start + 1; tick <= start+int64(c.TickRate); tick++ {
		if c.Sends(tick) != (tick == next) {
			t.Fatalf("%+v: Sends(%d) is %v, and the next was to be %d", c, tick, c.Sends(tick), next)
		}
		before, after := c.Around(tick)
		if tick == next {
			if tick-last < int64(c.TickRate/c.SendRate) {
				t.Fatalf("%+v sends %d too soon after %d", c, tick, last)
			}
			sends, longest, last, next = sends+1, max(longest, tick-last), tick, after
		}
		if before != last || after != next || c.Count(tick)-c.Count(start) != int64(sends) {
			t.Fatalf("%+v: %d is between %d and %d, not %d and %d, or is miscounted", c, tick, last, next, before, after)
		}
	}
	if sends != c.SendRate || longest != int64(c.Interval()) || longest > MaxInterval || c.History() < max(c.TickRate, 4*int(longest)) {
		t.Fatalf("%+v: %d sends, up to %d apart; interval %d, history %d", c, sends, longest, c.Interval(), c.History())
	}
}
