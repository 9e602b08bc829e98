package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/secure"
)

const warmUpTicks = 90

// settleTime is how long clients get to match the stopped world.
var settleTime = 5 * time.Second

// Options describes a run.
type Options struct {
	Workload
	// Transport is the clients'. The floor's is always UDP.
	Transport tickwire.Transport
	For       time.Duration
	// Clients' round trips are spread evenly from MinRTT to MaxRTT.
	MinRTT, MaxRTT time.Duration
	Loss           float64
	// Profile names a file for the server's CPU profile.
	Profile string
	// Command starts a process that calls Serve.
	Command []string
	// Stage hears of each stage as it starts, and about how long it will take.
	Stage func(name string, length time.Duration)
}

func (o *Options) period() time.Duration { return time.Second / time.Duration(o.Config.TickRate) }

func (o *Options) conditions(client int) tickwire.Conditions {
	spread := (o.MaxRTT - o.MinRTT) * time.Duration(client) / time.Duration(max(o.clients()-1, 1))
	return tickwire.Conditions{RTT: o.MinRTT + spread, Loss: o.Loss}
}

// Result is a run's figures.
type Result struct {
	Rooms            int     `json:"rooms"`
	Clients          int     `json:"clients"`
	TickRate         int     `json:"tick_rate"`
	AchievedTickRate float64 `json:"achieved_tick_rate"`
	TickP99          float64 `json:"tick_p99_ms"`
	HoldsRate        bool    `json:"holds_rate"`
	Updates          uint64  `json:"updates"`
	MissedUpdates    uint64  `json:"missed_updates"`
	BitsPerUpdate    float64 `json:"bits_per_update"`
	BytesPerSecond   float64 `json:"bytes_per_client_second"`
	CPUPerTick       float64 `json:"cpu_ms_per_tick"`
	CPUPerUpdate     float64 `json:"cpu_ns_per_update"`
	FloorPerTick     float64 `json:"floor_cpu_ms_per_tick"`
	FloorPerClient   float64 `json:"floor_cpu_us_per_client_tick"`
	AllocsPerTick    float64 `json:"allocs_per_tick"`
	PeakRSS          float64 `json:"peak_rss_mib"`
	Converged        bool    `json:"converged"`
	// Divergence says how a client differed, if one did.
	Divergence string `json:"divergence,omitempty"`
}

// Run measures the engine, and then the floor for the same traffic.
func Run(ctx context.Context, o Options) (Result, error) {
	r := Result{Rooms: o.Rooms, Clients: o.clients(), TickRate: o.Config.TickRate}
	if err := o.checkProfile(); err != nil {
		return r, err
	}
	engine, err := runEngine(ctx, &o, &r)
	if err == nil {
		err = runFloor(ctx, &o, engine, &r)
	}
	if ctx.Err() != nil {
		return r, ctx.Err()
	}
	return r, err
}

// checkProfile finds a bad path, which the server's process would only after the warm-up.
func (o *Options) checkProfile() error {
	if o.Profile == "" {
		return nil
	}
	if err := os.WriteFile(o.Profile, nil, 0o666); err != nil {
		return fmt.Errorf("cannot write the profile: %w", err)
	}
	return nil
}

// warmUp joins the clients and lets them play.
func warmUp[B bots.Bot](ctx context.Context, o *Options, what string, swarm *bots.Swarm[B], dial func(int) (B, error)) error {
	o.Stage(what+": joining", time.Duration(o.clients())*(4*time.Millisecond+o.MaxRTT/8))
	swarm.Join(ctx, o.clients(), dial)
	if refused, _ := swarm.Failures(); len(refused) > 0 {
		return fmt.Errorf("%d clients could not join: %w", len(refused), refused[0])
	}
	o.Stage(what+": warming up", warmUpTicks*o.period())
	if !wait(ctx, warmUpTicks*o.period()) {
		return ctx.Err()
	}
	o.Stage(what+": measuring", o.For)
	return nil
}

// wait reports whether the time passed before the context ended.
func wait(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return ctx.Err() == nil
	}
}

func runEngine(ctx context.Context, o *Options, r *Result) (u usage, err error) {
	server, err := startChild(ctx, o.Command, setup{Workload: o.Workload})
	if err != nil {
		return u, err
	}
	defer server.stop()
	game, swarm := plaza.New(o.Config), bots.Start[*bots.Player](o.period())
	defer swarm.Close()
	if err := warmUp(ctx, o, "engine", swarm, func(n int) (*bots.Player, error) {
		options := tickwire.DialOptions{Room: o.roomOf(n), Transport: o.Transport, Conditions: o.conditions(n)}
		return bots.Dial(ctx, game.Game, server.addr, options, game.Bot, n)
	}); err != nil {
		return u, err
	}

	before := bots.Sum(swarm)
	if err := server.ask(order{Measure: o.For, Profile: o.Profile}, &u); err != nil {
		return u, err
	}
	got := bots.Sum(swarm).Since(before)
	if _, dropped := swarm.Failures(); len(dropped) > 0 {
		return u, fmt.Errorf("%d clients lost their connection: %w", len(dropped), dropped[0])
	}
	if got.Updates == 0 {
		return u, errors.New("no update arrived during the measurement")
	}
	r.summarize(o, u, got)

	o.Stage("engine: comparing", time.Second)
	var worlds censuses
	if err := server.ask(order{}, &worlds); err != nil {
		return u, err
	}
	divergence := worlds.await(ctx, game, swarm)
	if r.Converged = divergence == nil; !r.Converged {
		r.Divergence = divergence.Error()
	}
	return u, nil
}

// ticksOf counts a tick of every room as one, so that the figures per tick are the whole server's.
func (o *Options) ticksOf(u usage) float64 { return float64(u.Ticks) / float64(o.Rooms) }

// rateOf returns the ticks in a second, and whether that holds the workload's rate.
func (o *Options) rateOf(u usage) (achieved float64, holds bool) {
	// The span is of the first room's whole ticks, so its ends may cut one of another room's.
	slowest := min(o.ticksOf(u), float64(u.FewestTicks+1)) / u.Elapsed.Seconds()
	return o.ticksOf(u) / u.Elapsed.Seconds(), slowest >= 0.99*float64(o.Config.TickRate) && u.TickP99 < o.period()
}

func (r *Result) summarize(o *Options, u usage, got bots.Totals) {
	ticks, clients := o.ticksOf(u), float64(o.clients())
	// The two processes' spans differ by a tick or two, so compare per tick.
	updatesPerTick := float64(got.Updates) / (float64(got.Ticks) / clients)
	r.AchievedTickRate, r.HoldsRate = o.rateOf(u)
	r.TickP99 = 1e3 * u.TickP99.Seconds()
	r.Updates, r.MissedUpdates = got.Updates, got.Missed
	// Bytes are the server's count, so those that were lost count too.
	r.BitsPerUpdate = 8 * float64(u.BytesOut) / ticks / updatesPerTick
	r.BytesPerSecond = float64(u.BytesOut) / clients / u.Elapsed.Seconds()
	r.CPUPerTick = 1e3 * u.CPU.Seconds() / ticks
	r.CPUPerUpdate = 1e6 * r.CPUPerTick / updatesPerTick
	r.AllocsPerTick, r.PeakRSS = float64(u.Allocations)/ticks, float64(u.PeakRSS)/mebibyte
}

func runFloor(ctx context.Context, o *Options, engine usage, r *Result) error {
	clientTicks := o.ticksOf(engine) * float64(o.clients())
	payload := func(bytes, packets uint64, header int) int {
		return int(math.Round(float64(bytes)/float64(max(packets, 1)))) - header - secure.TagSize
	}
	floor := floorSetup{Down: float64(engine.PacketsOut) / clientTicks, Size: payload(engine.BytesOut, engine.PacketsOut, secure.ServerHeader)}
	_, _ = rand.Read(floor.Key[:]) // it never fails
	server, err := startChild(ctx, o.Command, setup{Workload: o.Workload, Floor: &floor})
	if err != nil {
		return err
	}
	defer server.stop()
	swarm := bots.Start[*floorClient](o.period())
	defer swarm.Close()
	if err := warmUp(ctx, o, "floor", swarm, func(n int) (*floorClient, error) {
		return dialFloor(ctx, server.addr, floor.Key, secure.Claims{Player: fmt.Sprint(n), Room: o.roomOf(n)}, impair.Conditions(o.conditions(n)), &floorClient{
			rate: float64(engine.PacketsIn) / clientTicks / (1 - o.Loss),
			size: max(payload(engine.BytesIn, engine.PacketsIn, secure.ClientHeader), 0),
		})
	}); err != nil {
		return err
	}
	var u usage
	if err := server.ask(order{Measure: o.For}, &u); err != nil {
		return err
	}
	r.FloorPerTick = 1e3 * u.CPU.Seconds() / o.ticksOf(u)
	r.FloorPerClient = 1e3 * r.FloorPerTick / float64(o.clients())
	return nil
}
