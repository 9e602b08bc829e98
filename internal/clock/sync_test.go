package clock

import (
	"math"
	"testing"
	"time"
)

// A client polls 200 times a second, 50 ms each way from a server whose clock is far from its own.
func TestClocksSettleInOrderAtEveryTickRate(t *testing.T) {
	const way, frame, epoch = 50 * time.Millisecond, 5 * time.Millisecond, 1 << 32
	for rate := 1; rate <= 128; rate++ {
		for _, sendRate := range []int{rate, (rate + 2) / 3, (rate + MaxInterval - 1) / MaxInterval} {
			c := Cadence{rate, sendRate}
			s, period := NewSync(c, max(c.History(), 16)), time.Second/time.Duration(rate)
			trip, tick, now := s.ticks(way), int64(0), time.Duration(0)
			for ; now < 40*time.Second; now += frame {
				for ; time.Duration(tick)*period+way <= now; tick++ {
					if arrived := time.Duration(tick)*period + way; c.Sends(epoch+tick) && s.Heard(epoch+tick, arrived, arrived) && s.Started() {
						local, _ := s.Local()
						s.Delivered(epoch+local+trip, local)
					}
				}
				input, view := s.Input(), s.View()
				if s.Advance(now, 2*way, 0, 0); s.Input() < input || s.View() < view {
					t.Fatalf("%+v: a clock went back at %v", c, now)
				}
			}
			server := epoch + s.ticks(now-frame)
			// Input also keeps half a tick ahead of the state that is arriving.
			early, behind := s.Input()-server-max(trip, 0.5-trip), server-trip-s.View()-float64(c.Interval())
			if slack := s.seconds(0.005); math.Abs(s.Server()-server) > 0.01 || early < -0.001 || early > slack || behind < 0 || behind > slack || s.Prediction() != s.Input() {
				t.Errorf("%+v: the server's clock is off by %v, input is %v early, and the view %v further behind than needed", c, s.Server()-server, early, behind)
			}
		}
	}
}
