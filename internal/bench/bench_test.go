package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/bots"
)

// The test binary is also the server's process, in one of these roles.
const honest, nearsighted, leaky, dead = "honest", "nearsighted", "leaky", "dead"

func TestMain(m *testing.M) {
	var err error
	switch os.Args[len(os.Args)-1] {
	case honest:
		err = Serve(os.Stdin, os.Stdout)
	case nearsighted:
		err = serveNearsighted()
	case leaky:
		err = serveLeaky()
	case dead:
	default:
		goleak.VerifyTestMain(m)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// serveNearsighted sends clients less than the workload owes them.
func serveNearsighted() error {
	var s setup
	if err := json.NewDecoder(os.Stdin).Decode(&s); err != nil {
		return err
	}
	s.Config.ViewRadius /= 4
	changed, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return Serve(io.MultiReader(bytes.NewReader(changed), os.Stdin), os.Stdout)
}

var tiny = plaza.Config{Side: 600, Walkers: 40, Players: 3, Statues: 5, Landmarks: 5, ViewRadius: 180, TickRate: 128}

func options(t *testing.T, role string) Options {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// The race detector would otherwise sleep for a second as each process ends.
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return Options{Workload: Workload{Rooms: 1, Config: tiny}, For: 300 * time.Millisecond, Command: []string{self, role}, Stage: func(string, time.Duration) {}}
}

func TestRunMeasuresAndConverges(t *testing.T) {
	o := options(t, honest)
	o.Rooms = 3
	o.MinRTT, o.MaxRTT, o.Profile = 2*time.Millisecond, 20*time.Millisecond, filepath.Join(t.TempDir(), "cpu.prof")
	r, err := Run(t.Context(), o)
	if err != nil || !r.Converged || r.Clients != 9 {
		t.Fatalf("got %+v and the error %v", r, err)
	}
	var figures map[string]any
	text, err := json.Marshal(r)
	if err := errors.Join(err, json.Unmarshal(text, &figures)); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"achieved_tick_rate", "tick_p99_ms", "updates", "bits_per_update", "peak_rss_mib"} {
		if v, _ := figures[key].(float64); v <= 0 {
			t.Errorf("%s is %v, want a positive number", key, figures[key])
		}
	}
	// A coarse CPU clock can read zero over so short a run.
	for _, key := range []string{"missed_updates", "cpu_ms_per_tick", "cpu_ns_per_update", "floor_cpu_ms_per_tick", "allocs_per_tick"} {
		if v, ok := figures[key].(float64); !ok || v < 0 {
			t.Errorf("%s is %v, want a number", key, figures[key])
		}
	}
	if profile, err := os.ReadFile(o.Profile); len(profile) == 0 {
		t.Errorf("there is no profile: %v", err)
	}
}

func TestRunCatchesAServerThatSendsTooLittle(t *testing.T) {
	defer func(usual time.Duration) { settleTime = usual }(settleTime)
	settleTime = 0
	o, r := options(t, nearsighted), Result{}
	if _, err := runEngine(t.Context(), &o, &r); err != nil || r.Converged || !strings.Contains(r.Divergence, "lacks") {
		t.Errorf("got %+v and the error %v, want a client that lacks entities", r, err)
	}
}

func TestRunSaysWhyItStopped(t *testing.T) {
	if _, err := Run(t.Context(), options(t, dead)); err == nil || !strings.Contains(err.Error(), "stopped answering") {
		t.Errorf("with a dead server, got %v", err)
	}
	o := options(t, honest)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Stage = func(string, time.Duration) { cancel() }
	if _, err := Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled, got %v", err)
	}
	o.Profile = filepath.Join(t.TempDir(), "missing", "cpu.prof")
	if _, err := Run(t.Context(), o); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with a bad path for the profile, got %v", err)
	}
}

func TestCensusCatchesEachDifference(t *testing.T) {
	tiny := tiny
	tiny.Players = 1
	server, err := startPlaza(setup{Workload: Workload{Rooms: 1, Config: tiny}}, new(tickLog).observer)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.close() }()
	game, swarm := plaza.New(tiny), bots.Start[*bots.Player](10*time.Millisecond)
	defer swarm.Close()
	swarm.Join(t.Context(), 1, func(n int) (*bots.Player, error) {
		return bots.Dial(t.Context(), game.Game, server.addr, tickwire.DialOptions{}, game.Bot, n)
	})
	rooms, err := server.census()
	if err := errors.Join(err, rooms.await(t.Context(), game, swarm)); err != nil || swarm.Playing() != 1 {
		t.Fatalf("%d are playing, and the error is %v", swarm.Playing(), err)
	}
	truth := rooms["plaza"]
	if err := (censuses{"plaza": truth, "empty": {}}).await(t.Context(), game, swarm); !strings.Contains(fmt.Sprint(err), "empty has 0 players") {
		t.Errorf("with an empty room, got %v", err)
	}
	swarm.Each(func(p *bots.Player) {
		self := truth.Eyes[p.PlayerID()]
		seen := slices.Collect(p.World().Entities())
		other := seen[slices.IndexFunc(seen, func(e tickwire.Entity) bool { return e.String() != self })].String()
		for _, test := range []struct {
			entity string
			change func(*placed)
			want   string
		}{
			{other, func(b *placed) { b.Quantized.Health ^= 1 }, "and the server as"},
			{other, func(b *placed) { b.Exact.Pos = geom.V2(-500, -500) }, "out of its scope"},
			{"unsent", func(b *placed) { *b = truth.Bodies[self] }, "lacks 1 entities"},
		} {
			wrong, body := census{maps.Clone(truth.Bodies), truth.Eyes}, truth.Bodies[test.entity]
			test.change(&body)
			wrong.Bodies[test.entity] = body
			if err := wrong.check(game, wrong.exact(), p); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		}
	})
}

func TestOneSlowRoomMissesTheRate(t *testing.T) {
	o := &Options{Workload: Workload{Rooms: 100, Config: plaza.Standard()}}
	for fewest, holds := range map[int]bool{299: true, 200: false} {
		r := Result{TickRate: 30}
		r.summarize(o, usage{Elapsed: 10 * time.Second, CPU: 3 * time.Second, Ticks: 99*300 + fewest, FewestTicks: fewest}, bots.Totals{Ticks: 1, Updates: 1})
		if r.HoldsRate != holds || math.Abs(r.AchievedTickRate-30) > 0.2 || math.Abs(r.CPUPerTick-10) > 0.1 {
			t.Errorf("with %d ticks in one room: %+v", fewest, r)
		}
	}
}
