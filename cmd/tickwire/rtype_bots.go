package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	compat "github.com/tickwire/tickwire/compat/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/internal/cli"
)

// rtypePatience is how long a lobby may take to answer a hello.
const rtypePatience = 30 * time.Second

var rtypeModes = map[string]compat.Code{
	"classic": compat.Classic, "endless": compat.Endless, "friendly-fire": compat.FriendlyFire, "pvp": compat.PvP,
}

type rtypeBots struct {
	addr, mode   string
	count        int
	length, wait time.Duration
	json         bool

	mu      sync.Mutex
	report  rtypeReport
	failure error
}

type rtypeReport struct {
	Joined      int    `json:"joined"`
	Refused     int    `json:"refused"`
	Dropped     int    `json:"dropped"`
	Endings     int    `json:"endings"`
	BestScore   int32  `json:"best_score"`
	DatagramsIn uint64 `json:"datagrams_in"`
	BytesIn     uint64 `json:"bytes_in"`
	BytesOut    uint64 `json:"bytes_out"`
}

func rtypeBotsCommand() *cobra.Command {
	b := &rtypeBots{addr: compat.DefaultAddr, mode: "classic", count: 2, length: 10 * time.Second, wait: time.Second}
	cmd := &cobra.Command{
		Use: "bots", Short: "Join a server with bots that speak the original protocol", Args: cobra.NoArgs,
		Example: "  tickwire rtype bots --count 8 --for 1m\n  tickwire rtype bots --count 1 --mode none --for 0",
		RunE:    cli.Action(b.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(cli.Text(&b.addr, "address", cli.DialAddr), "addr", "host and TCP port of the lobby")
	flags.Var(cli.Count(&b.count, 1), "count", "how many bots")
	flags.Var(cli.Duration(&b.length, 0, 0), "for", "how long they play once joined; 0 is until interrupted")
	flags.Var(cli.Choice(&b.mode, "classic", "endless", "friendly-fire", "pvp", "solo", "none"), "mode",
		"what they launch: classic, endless, friendly-fire or pvp; solo for a match each; none to leave it to a person")
	flags.Var(cli.Duration(&b.wait, 0, 0), "wait", "how long they wait for others before that")
	flags.BoolVar(&b.json, "json", false, "write the result as JSON")
	return cmd
}

func (b *rtypeBots) run(cmd *cobra.Command) error {
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	var joining, playing sync.WaitGroup
	joining.Add(b.count)
	for range b.count {
		playing.Go(func() {
			c := b.join(ctx, &b.report.Refused, "could not join")
			if joining.Done(); c != nil {
				b.note(func() { b.report.Joined++ })
			}
			for c != nil && b.play(ctx, c) {
				c = b.join(ctx, &b.report.Dropped, "could not join another match")
			}
		})
	}
	if joining.Wait(); b.length > 0 {
		defer time.AfterFunc(b.length, stop).Stop()
	}
	playing.Wait()
	r := b.report
	if b.json {
		return cmp.Or(json.NewEncoder(cmd.OutOrStdout()).Encode(r), b.failure)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%d joined, %d refused, %d dropped; %d endings, best score %d\n%d datagrams and %d bytes in, %d bytes out\n",
		r.Joined, r.Refused, r.Dropped, r.Endings, r.BestScore, r.DatagramsIn, r.BytesIn, r.BytesOut)
	return b.failure
}

func (b *rtypeBots) note(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

func (b *rtypeBots) fail(counter *int, what string, err error) {
	b.note(func() {
		*counter++
		b.failure = cmp.Or(b.failure, fmt.Errorf("a bot %s: %w", what, err))
	})
}

func (b *rtypeBots) join(ctx context.Context, failures *int, what string) *compat.Client {
	hello := compat.Multi
	if b.mode == "solo" {
		hello = compat.Solo
	}
	patient, cancel := context.WithTimeout(ctx, rtypePatience)
	defer cancel()
	c, err := compat.Dial(patient, b.addr, hello)
	if err != nil && ctx.Err() == nil {
		b.fail(failures, what, err)
	}
	return c
}

// play reports whether the match was played to its end.
func (b *rtypeBots) play(ctx context.Context, c *compat.Client) bool {
	ending, err := legacy.Bot{Mode: rtypeModes[b.mode], Wait: b.wait}.Play(ctx, c)
	if c.Close(); err != nil && ctx.Err() == nil {
		b.fail(&b.report.Dropped, "lost its connection", err)
	}
	b.note(func() {
		r, stats := &b.report, c.Stats()
		r.DatagramsIn, r.BytesIn, r.BytesOut = r.DatagramsIn+stats.DatagramsIn, r.BytesIn+stats.BytesIn, r.BytesOut+stats.BytesOut
		if err == nil {
			r.Endings, r.BestScore = r.Endings+1, max(r.BestScore, ending.Score)
		}
	})
	return err == nil
}
