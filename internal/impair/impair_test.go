package impair

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	ms      = time.Millisecond
	packets = 200_000
)

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 0.05*want) {
		t.Errorf("%s = %g, want about %g", what, got, want)
	}
}

// delays returns the delay of each copy that arrives.
func delays(c Conditions, seed uint64) (all []time.Duration) {
	p := NewPath(c, seed)
	for i := range packets {
		now := time.Duration(i) * ms
		arrivals, copies := p.Send(now, 100)
		for _, at := range arrivals[:copies] {
			all = append(all, at-now)
		}
	}
	return all
}

func TestValidateNamesTheField(t *testing.T) {
	for field, c := range map[string]Conditions{
		"RTT":       {RTT: -1},
		"Jitter":    {Jitter: time.Hour},
		"Loss":      {Loss: 5},
		"Burst":     {Burst: math.Inf(1)},
		"Duplicate": {Duplicate: math.NaN()},
		"Reorder":   {Reorder: -0.1},
		"Bandwidth": {Bandwidth: -1},
	} {
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("bad %s: got %v", field, err)
		}
	}
	for _, c := range []Conditions{{}, {time.Second, time.Second, 1, 20, 1, 1, 1}} {
		if err := c.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func TestDelayStaysInItsRange(t *testing.T) {
	for _, c := range []struct {
		Conditions
		low, high time.Duration
	}{
		{Conditions{}, 0, 0},
		{Conditions{RTT: 100 * ms}, 50 * ms, 50 * ms},
		{Conditions{RTT: 100 * ms, Jitter: 20 * ms}, 30 * ms, 70 * ms},
		{Conditions{RTT: 10 * ms, Jitter: 20 * ms}, 0, 25 * ms},
		{Conditions{Reorder: 1}, 10 * ms, 60 * ms},
	} {
		all := delays(c.Conditions, 1)
		low, high := slices.Min(all), slices.Max(all)
		if len(all) != packets || low < c.low || low > c.low+ms || high > c.high || high < c.high-ms {
			t.Errorf("%+v: %d packets took %v to %v", c, len(all), low, high)
		}
	}
}

func TestLossHasItsShareAndRunLength(t *testing.T) {
	for _, c := range []struct{ loss, burst, run float64 }{
		{0.1, 0, 1 / 0.9}, {0.5, 1, 2}, {0.1, 4, 4}, {0.9, 2, 9}, {1, 3, packets},
	} {
		p := NewPath(Conditions{Loss: c.loss, Burst: c.burst}, 2)
		var lost, runs float64
		previous := 1
		for range packets {
			_, copies := p.Send(0, 100)
			if copies == 0 {
				lost++
				runs += float64(previous)
			}
			previous = copies
		}
		near(t, "share lost", lost/packets, c.loss)
		near(t, "mean run", lost/runs, c.run)
	}
}

func TestDuplicatesAndReorderingHaveTheirShares(t *testing.T) {
	near(t, "duplicates", float64(len(delays(Conditions{Duplicate: 0.1}, 3))-packets), 0.1*packets)
	held := slices.DeleteFunc(delays(Conditions{Reorder: 0.2}, 3), func(d time.Duration) bool { return d == 0 })
	near(t, "held back", float64(len(held)), 0.2*packets)
}

func TestBandwidthQueuesThenDrops(t *testing.T) {
	all := delays(Conditions{Bandwidth: 25_000}, 4) // a quarter of what is offered
	near(t, "delivered", float64(len(all)), packets/4)
	near(t, "longest wait", slices.Max(all).Seconds(), 0.25)

	slow := NewPath(Conditions{Bandwidth: 1000}, 4)
	accepted := 0
	for range 10 {
		_, copies := slow.Send(0, 1200)
		accepted += copies
	}
	if accepted != bottleneckPackets {
		t.Errorf("a slow path queued %d packets, want %d", accepted, bottleneckPackets)
	}
}

func TestSetEndsAnOutageAtOnce(t *testing.T) {
	p := NewPath(Conditions{Loss: 1}, 5)
	p.Send(0, 100)
	p.Set(Conditions{RTT: 2 * ms})
	if arrivals, copies := p.Send(0, 100); copies != 1 || arrivals[0] != ms {
		t.Errorf("got %d copies at %v", copies, arrivals)
	}
}

func TestTheSeedDecidesEverything(t *testing.T) {
	c := Conditions{80 * ms, 10 * ms, 0.1, 3, 0.1, 0.1, 90_000}
	if !slices.Equal(delays(c, 6), delays(c, 6)) {
		t.Error("one seed gave two runs")
	}
	if slices.Equal(delays(c, 6), delays(c, 7)) {
		t.Error("two seeds gave one run")
	}
}

func TestQueueMatchesAStableSort(t *testing.T) {
	type item struct {
		at time.Duration
		id int
	}
	var q Queue[int]
	var want []item
	random := rand.New(rand.NewPCG(8, 9))
	for id := 0; id < 3000 || len(want) > 0; id++ {
		if id < 3000 && (len(want) == 0 || random.IntN(5) < 3) {
			at := time.Duration(random.IntN(20))
			q.Push(at, id)
			want = append(want, item{at, id})
			slices.SortStableFunc(want, func(a, b item) int { return int(a.at - b.at) })
			continue
		}
		at, ok := q.Next()
		if got := (item{at, q.Pop()}); !ok || got != want[0] || q.Len() != len(want)-1 {
			t.Fatalf("popped %v leaving %d, want %v leaving %d", got, q.Len(), want[0], len(want)-1)
		}
		want = want[1:]
	}
	if _, ok := q.Next(); ok {
		t.Error("an empty queue has a next value")
	}
}
