package timer

import (
	"math"
	"testing"
	"time"
)

func newTimer(t testing.TB) *Timer {
	t.Helper()
	timer, err := New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(timer.Stop)
	return timer
}

func TestSleepIsNeverShort(t *testing.T) {
	timer := newTimer(t)
	for range 5 {
		for _, d := range []time.Duration{-time.Hour, 0, 1, 50 * time.Microsecond, 3 * time.Millisecond} {
			start := time.Now()
			if ok := timer.Sleep(d); !ok || time.Since(start) < d {
				t.Fatalf("Sleep(%v) = %t after %v", d, ok, time.Since(start))
			}
		}
	}
}

func TestStopWakesTheSleeperForGood(t *testing.T) {
	for wait := range 50 {
		timer := newTimer(t)
		time.AfterFunc(time.Duration(wait)*10*time.Microsecond, timer.Stop)
		for _, d := range []time.Duration{math.MaxInt64, time.Hour, 0} {
			if timer.Sleep(d) {
				t.Fatalf("Sleep(%v) missed the Stop", d)
			}
		}
	}
}

func TestSleepDoesNotAllocate(t *testing.T) {
	timer := newTimer(t)
	if allocs := testing.AllocsPerRun(100, func() { timer.Sleep(time.Microsecond) }); allocs != 0 {
		t.Errorf("%v allocations a sleep", allocs)
	}
}
