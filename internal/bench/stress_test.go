package bench

import (
	"context"
	"io"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/games/plaza"
)

// leakyInput strands goroutines whenever the server is given an order.
type leakyInput struct{ io.Reader }

func (l leakyInput) Read(p []byte) (int, error) {
	for range 50 {
		go func() { select {} }()
	}
	return l.Reader.Read(p)
}

func serveLeaky() error { return Serve(leakyInput{os.Stdin}, os.Stdout) }

func hasProblem(problems []string, text string) bool {
	return slices.ContainsFunc(problems, func(p string) bool { return strings.Contains(p, text) })
}

func TestSoakCatchesALeakyServer(t *testing.T) {
	plan := soakPlan{
		config: tiny, matches: matches{Capacity: 2, Idle: time.Millisecond},
		warmUp: 30 * time.Millisecond, longestStay: 200 * time.Millisecond, matchOpen: time.Second, fates: []fate{leaves},
	}
	defer func(usual time.Duration) { emptyPatience = usual }(emptyPatience)
	emptyPatience = 0 // a join that the end cuts short keeps its seat for long
	r, err := plan.run(t.Context(), SoakOptions{Clients: 12, For: 300 * time.Millisecond, Command: options(t, leaky).Command, Sampled: func(Sample) {}})
	if err != nil || !hasProblem(r.Problems, "goroutines grew") || !hasProblem(r.Problems, "goroutines started") {
		t.Errorf("got the problems %q and the error %v", r.Problems, err)
	}
}

func TestEachLeakIsNamed(t *testing.T) {
	flat := func() []Sample {
		samples := []Sample{{Stage: stageStart, Rooms: 1, Heap: 2, RSS: 34, Goroutines: 14, Descriptors: 14}}
		for n := range soakSamples {
			samples = append(samples, Sample{Stage: stageSoak, Heap: 30 + float64(n%5), RSS: 90, Goroutines: 400 + n%7*10, Descriptors: 150})
		}
		return append(samples, Sample{Stage: stageEnd, Rooms: 1, Heap: 3, RSS: 50, Goroutines: 15, Descriptors: 14})
	}
	if problems := leaksIn(flat()); len(problems) > 0 {
		t.Errorf("with no leak: %q", problems)
	}
	for name, leak := range map[string]func(s *Sample, n int){
		"the live heap":   func(s *Sample, n int) { s.Heap += float64(n) / 2 },
		"resident memory": func(s *Sample, n int) { s.RSS += 2 * float64(n) },
		"goroutines":      func(s *Sample, n int) { s.Goroutines += 10 * n },
		"descriptors":     func(s *Sample, n int) { s.Descriptors += 3 * n },
	} {
		samples := flat()
		for n := range samples {
			leak(&samples[n], n)
		}
		if problems := leaksIn(samples); len(problems) != 2 || !hasProblem(problems, name+" grew") || !hasProblem(problems, name+" started") {
			t.Errorf("with a leak of %s: %q", name, problems)
		}
	}
	samples := flat()
	if samples[len(samples)-1].Players = 1; !hasProblem(leaksIn(samples), "1 players") {
		t.Error("a player who never went is no problem")
	}
}

// How the server fares is for the command to say. This shows that each blow lands, one at a time so that no machine is too slow.
func TestEveryPartOfASiegeReachesTheServer(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// patiently gives something more and more time, until it has worked.
	patiently := func(what string, worked func(ctx context.Context) bool) {
		t.Helper()
		for limit := 20 * time.Millisecond; limit < time.Minute; limit *= 2 {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			done := worked(ctx)
			if cancel(); done {
				return
			}
		}
		t.Errorf("this never worked: %s", what)
	}
	s := &siege{SiegeOptions: &SiegeOptions{Options: options(t, honest), HalfOpen: len(openings)}, game: plaza.New(tiny)}
	var err error
	s.server, err = startChild(t.Context(), s.Command, setup{Workload: s.Workload})
	check(err)
	defer s.server.stop()
	s.addr = netip.MustParseAddrPort(s.server.addr)
	defer s.taps.close()
	overheard, err := s.dial(t.Context(), 0)
	check(err)
	defer overheard.Close()

	junk, err := newJunk(s.addr, s.taps.all)
	check(err)
	defer junk.close()
	patiently("junk", func(ctx context.Context) bool {
		var after sampled
		rate := junk.pour(ctx, 500)
		check(s.server.ask(order{Sample: true}, &after))
		d := after.Dropped
		return rate > 0 && min(d.Malformed, d.Forged, d.Replayed, d.Refused) > 0
	})
	patiently("half-open connections", func(ctx context.Context) bool {
		mean, opened := s.holdHalfOpen(ctx)
		return mean > 0 && opened >= s.HalfOpen
	})
	for _, rogue := range rogues {
		patiently(rogue.name, func(ctx context.Context) bool { return rogue.play(ctx, s) })
	}
}

func TestEachFailureOfASiegeIsNamed(t *testing.T) {
	s := siege{SiegeOptions: &SiegeOptions{Junk: 50_000, HalfOpen: 1000}}
	for want, spoil := range map[string]func(*SiegeResult){
		"":                   func(*SiegeResult) {},
		"tick rate":          func(r *SiegeResult) { r.Siege.HoldsRate = false },
		"even in peace":      func(r *SiegeResult) { r.Calm.HoldsRate, r.Siege.HoldsRate = false, false },
		"1 real players":     func(r *SiegeResult) { r.Dropped = 1 },
		"missed their tick":  func(r *SiegeResult) { r.Siege.MissedUpdates = 20 },
		"not join over udp":  func(r *SiegeResult) { r.Newcomers[0].Tried++ },
		"only 40000 junk":    func(r *SiegeResult) { r.Junk = 40_000 },
		"only 900 half-open": func(r *SiegeResult) { r.HalfOpen = 900 },
		"never admitted":     func(r *SiegeResult) { delete(r.Rogues, rogues[0].name) },
	} {
		r := SiegeResult{
			Calm: Span{HoldsRate: true}, Siege: Span{HoldsRate: true, Updates: 1000}, Junk: 50_000, HalfOpen: 999,
			Rogues: map[string]int{}, Newcomers: []Newcomers{{Transport: "udp", Tried: 1, Joined: 1}},
		}
		for _, rogue := range rogues {
			r.Rogues[rogue.name] = 1
		}
		spoil(&r)
		if problems := s.judge(&r); len(problems) != min(len(want), 1) || want != "" && !hasProblem(problems, want) {
			t.Errorf("got %q, want %q", problems, want)
		}
	}
}
