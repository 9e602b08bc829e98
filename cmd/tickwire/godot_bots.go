package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/mono"
)

const (
	godotPatience = 30 * time.Second
	// godotSilence without a delivery means that the rest is lost, unless it may yet be sent again.
	godotSilence = 2 * time.Second
	// godotJoiners is how many bots connect at once.
	godotJoiners = 16
	// A message begins with its run's mark, and when it was sent.
	godotHeader = 16
)

var godotModes = map[string]godot.Mode{"reliable": godot.Reliable, "unreliable": godot.Unreliable, "ordered": godot.UnreliableOrdered}

type godotBots struct {
	addr, version, transport, to, mode string
	count, rate, size                  int
	length                             time.Duration
	json                               bool

	mark      uint64
	delivered atomic.Int64
	latencies latencies
	report    godotReport
}

type godotReport struct {
	Joined     int     `json:"joined"`
	Refused    int     `json:"refused"`
	Dropped    int     `json:"dropped"`
	Seconds    float64 `json:"seconds"`
	Sent       int64   `json:"sent"`
	Delivered  int64   `json:"delivered"`
	Lost       int64   `json:"lost"`
	LatencyP50 float64 `json:"latency_p50_ms"`
	LatencyP99 float64 `json:"latency_p99_ms"`
	LatencyMax float64 `json:"latency_max_ms"`
}

func godotBotsCommand() *cobra.Command {
	b := &godotBots{addr: godot.DefaultAddr, transport: "enet", to: "next", mode: "reliable", count: 2, rate: 30, size: 64, length: 10 * time.Second}
	cmd := &cobra.Command{
		Use: "bots", Short: "Join a Godot server with clients that send each other bytes, and measure the relay", Args: cobra.NoArgs,
		Example: "  tickwire godot bots --count 500 --rate 30\n  tickwire godot bots --count 500 --to one --mode unreliable --json",
		RunE:    cli.Action(b.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(cli.Text(&b.addr, "address", cli.DialAddr), "addr", "the server's host and port")
	addGodotVersion(flags, &b.version)
	flags.Var(cli.Count(&b.count, 2), "count", "how many bots")
	flags.Var(cli.Count(&b.rate, 1), "rate", "messages a second from each")
	flags.Var(cli.Duration(&b.length, 0, 0), "for", "how long they send once all have joined; 0 is until interrupted")
	flags.Var(cli.Choice(&b.to, "next", "one", "all"), "to", "next for a peer of its own, one for the first bot, or all")
	flags.Var(cli.Choice(&b.mode, "reliable", "unreliable", "ordered"), "mode", "reliable, unreliable or ordered")
	flags.Var(cli.Count(&b.size, godotHeader), "size", "bytes in a message")
	flags.Var(cli.Choice(&b.transport, "enet", "websocket", "both"), "transport", "enet, websocket, or both in turn")
	flags.BoolVar(&b.json, "json", false, "write the result as JSON")
	return cmd
}

func (b *godotBots) run(cmd *cobra.Command) error {
	log := cli.NewLog(cmd.ErrOrStderr(), "warn", false)
	defer log.Close()
	ctx := cmd.Context()
	b.mark = rand.Uint64()
	bots, failure := b.join(ctx, godot.ClientOptions{Version: godotVersions[b.version], Logger: log.Logger})
	if len(bots) > 1 && ctx.Err() == nil {
		if err := acquainted(ctx, bots); err != nil {
			failure = cmp.Or(failure, err)
		} else {
			err = b.send(ctx, bots)
			failure = cmp.Or(failure, err)
		}
	}
	r := &b.report
	for _, bot := range bots {
		if err := bot.Err(); err != nil {
			r.Dropped++
			failure = cmp.Or(failure, fmt.Errorf("a bot was dropped: %w", err))
		}
	}
	var closing sync.WaitGroup
	for _, bot := range bots {
		closing.Go(func() { _ = bot.Close() }) // it cannot fail
	}
	closing.Wait()
	if r.Lost > 0 && b.mode == "reliable" {
		failure = cmp.Or(failure, fmt.Errorf("%d reliable messages did not arrive", r.Lost))
	}
	r.LatencyP50, r.LatencyP99, r.LatencyMax = b.latencies.quantile(0.5), b.latencies.quantile(0.99), b.latencies.quantile(1)
	if b.json {
		return cmp.Or(json.NewEncoder(cmd.OutOrStdout()).Encode(r), failure)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%d joined, %d refused, %d dropped\n%d sent in %.1f s, %d delivered, %d lost\nlatency %.2f ms at the median, %.2f ms at the 99th percentile, %.2f ms at most\n",
		r.Joined, r.Refused, r.Dropped, r.Sent, r.Seconds, r.Delivered, r.Lost, r.LatencyP50, r.LatencyP99, r.LatencyMax)
	return failure
}

func (b *godotBots) join(ctx context.Context, options godot.ClientOptions) (bots []*godot.Client, failure error) {
	patient, cancel := context.WithTimeoutCause(ctx, godotPatience, fmt.Errorf("no answer in %v", godotPatience))
	defer cancel()
	bots = make([]*godot.Client, b.count)
	errs := make([]error, b.count)
	var joining sync.WaitGroup
	for first := range godotJoiners {
		joining.Go(func() {
			for i := first; i < b.count; i += godotJoiners {
				addr := b.addr
				if b.transport == "websocket" || b.transport == "both" && i%2 == 1 {
					addr = "ws://" + addr
				}
				bot := godot.NewClient(options)
				bot.OnBytes(b.receive)
				if errs[i] = bot.Connect(patient, addr); errs[i] == nil {
					bots[i] = bot
				}
			}
		})
	}
	joining.Wait()
	bots = slices.DeleteFunc(bots, func(bot *godot.Client) bool { return bot == nil })
	if b.report.Joined = len(bots); ctx.Err() == nil {
		b.report.Refused, failure = b.count-len(bots), cmp.Or(errs...)
	}
	return bots, failure
}

// acquainted waits until each bot has been told of all the others.
func acquainted(ctx context.Context, bots []*godot.Client) error {
	deadline := time.Now().Add(godotPatience)
	for _, bot := range bots {
		for len(bot.Peers()) < len(bots) && bot.Err() == nil && ctx.Err() == nil {
			if time.Now().After(deadline) {
				return fmt.Errorf("the bots were not told of each other in %v: does the server relay, and is --godot right?", godotPatience)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	return nil
}

func (b *godotBots) receive(_ godot.PeerID, data []byte) {
	if len(data) == b.size && binary.LittleEndian.Uint64(data) == b.mark {
		b.latencies.add(mono.Now() - time.Duration(binary.LittleEndian.Uint64(data[8:])))
		b.delivered.Add(1)
	}
}

// send spreads the bots' messages evenly over time, as those of unrelated games are, and waits for the last.
func (b *godotBots) send(ctx context.Context, bots []*godot.Client) (failure error) {
	message := make([]byte, b.size)
	binary.LittleEndian.PutUint64(message, b.mark)
	perSecond, start, r := float64(b.rate)*float64(len(bots)), mono.Now(), &b.report
	for n := 0; ctx.Err() == nil; n++ {
		due := time.Duration(float64(n) / perSecond * float64(time.Second))
		elapsed := mono.Now() - start
		if b.length > 0 && (due >= b.length || elapsed >= b.length+godotSilence) {
			break
		}
		if due > elapsed {
			time.Sleep(max(due-elapsed, time.Millisecond/2))
		}
		i := n % len(bots)
		to := bots[(i+1)%len(bots)].ID()
		if b.to == "all" {
			to = godot.Everyone
		} else if b.to == "one" && i > 0 {
			to = bots[0].ID()
		}
		binary.LittleEndian.PutUint64(message[8:], uint64(mono.Now()))
		r.Sent++
		if err := bots[i].SendBytes(to, message, godotModes[b.mode], 0); err != nil {
			failure = fmt.Errorf("a bot could not send: %w", err)
			break
		}
	}
	r.Seconds = math.Round((mono.Now()-start).Seconds()*1000) / 1000
	expected := r.Sent
	if b.to == "all" {
		expected *= int64(len(bots) - 1)
	}
	silence := godotSilence
	if b.mode == "reliable" && failure == nil && ctx.Err() == nil {
		silence = godotPatience
	}
	for heard := time.Now(); r.Delivered < expected && time.Since(heard) < silence; time.Sleep(10 * time.Millisecond) {
		if now := b.delivered.Load(); now > r.Delivered {
			r.Delivered, heard = now, time.Now()
		}
	}
	r.Lost = expected - r.Delivered
	return failure
}

// latencies counts microseconds in steps of 2%, up to ten minutes.
type latencies [1024]atomic.Int64

const latencyStep = 1.02

func (l *latencies) add(d time.Duration) {
	step := math.Ceil(math.Log(float64(max(d.Microseconds(), 1))) / math.Log(latencyStep))
	l[min(int(step), len(l)-1)].Add(1)
}

// quantile is in milliseconds.
func (l *latencies) quantile(share float64) float64 {
	var total, below int64
	for i := range l {
		total += l[i].Load()
	}
	for i := range l {
		if below += l[i].Load(); below > 0 && float64(below) >= share*float64(total) {
			return math.Round(math.Pow(latencyStep, float64(i))) / 1000
		}
	}
	return 0
}
