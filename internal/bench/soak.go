package bench

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tickwire/tickwire/games/plaza"
)

// The stages of a soak's samples.
const (
	stageStart, stageWarmUp, stageSoak, stageEnd = "start", "warm-up", "soak", "end"

	soakSamples = 24
)

// emptyPatience is several times what the last seat and room should take to go.
var emptyPatience = 2 * time.Minute

// SoakOptions describes a soak.
type SoakOptions struct {
	Clients int
	// For is how long it goes on after the warm-up.
	For time.Duration
	// Command starts a process that calls Serve.
	Command []string
	// Sampled hears of each sample as it is taken.
	Sampled func(Sample)
}

// soakPlan is what the options leave fixed.
type soakPlan struct {
	config  plaza.Config
	matches matches
	// A client plays for up to longestStay, and matches take newcomers for matchOpen.
	warmUp, longestStay, matchOpen time.Duration
	loss                           float64
	// fates are how visits go, each as likely as the others.
	fates []fate
}

var standardSoak = soakPlan{
	config:  plaza.Config{Side: 1000, Walkers: 100, Players: 100, ViewRadius: 180, TickRate: 30},
	matches: matches{Capacity: 16, Idle: time.Second},
	// The warm-up outlasts a stay, a time-out and the grace, by when seats are freed as fast as they are taken.
	warmUp: 75 * time.Second, longestStay: 30 * time.Second, matchOpen: 5 * time.Second,
	loss: 0.05, fates: []fate{leaves, leaves, leaves, vanishes, resumes},
}

// SoakResult is what a soak saw.
type SoakResult struct {
	Clients int `json:"clients"`
	Visits
	Samples []Sample `json:"samples"`
	// Problems is empty if the server passed.
	Problems []string `json:"problems"`
}

// Soak has clients come and go for a long time, and checks that the server keeps nothing of them.
func Soak(ctx context.Context, o SoakOptions) (SoakResult, error) { return standardSoak.run(ctx, o) }

func (p *soakPlan) run(ctx context.Context, o SoakOptions) (r SoakResult, err error) {
	server, err := startChild(ctx, o.Command, setup{Workload: Workload{Rooms: 1, Config: p.config}, Matches: &p.matches})
	if err != nil {
		return r, err
	}
	defer server.stop()
	log := soakLog{server: server, start: time.Now(), sampled: o.Sampled}
	if err := log.sample(stageStart); err != nil {
		return r, err
	}

	c := &churn{soakPlan: p, game: plaza.New(p.config), addr: server.addr, rooms: map[string]bool{}, visits: Visits{Joined: map[string]int{}}}
	playing, leave := context.WithCancel(ctx)
	var clients sync.WaitGroup
	for n := range o.Clients {
		clients.Go(func() { c.comeAndGo(playing, n, p.warmUp/10*time.Duration(n)/time.Duration(o.Clients)) })
	}
	if err = log.watch(ctx, stageWarmUp, p.warmUp, 3); err == nil {
		err = log.watch(ctx, stageSoak, o.For, soakSamples)
	}
	leave()
	clients.Wait()
	if err == nil {
		err = log.awaitEmpty(ctx)
	}
	if ctx.Err() != nil {
		return r, ctx.Err()
	} else if err != nil {
		return r, err
	}
	c.visits.Rooms = len(c.rooms)
	r = SoakResult{Clients: o.Clients, Visits: c.visits, Samples: log.samples, Problems: leaksIn(log.samples)}
	if r.Failed > 0 {
		r.Problems = append(r.Problems, fmt.Sprintf("%d visits failed; the first: %v", r.Failed, c.firstFailure))
	}
	return r, nil
}

type soakLog struct {
	server  *child
	start   time.Time
	sampled func(Sample)
	samples []Sample
}

func (l *soakLog) sample(stage string) error {
	var s Sample
	if err := l.server.ask(order{Sample: true, Release: stage == stageStart || stage == stageEnd}, &s); err != nil {
		return err
	}
	s.Stage, s.Seconds = stage, time.Since(l.start).Seconds()
	l.samples = append(l.samples, s)
	l.sampled(s)
	return nil
}

func (l *soakLog) watch(ctx context.Context, stage string, length time.Duration, samples int) error {
	for n, start := 1, time.Now(); n <= samples; n++ {
		if !wait(ctx, length*time.Duration(n)/time.Duration(samples)-time.Since(start)) {
			return ctx.Err()
		}
		if err := l.sample(stage); err != nil {
			return err
		}
	}
	return nil
}

// awaitEmpty takes the last sample, once held seats and idle rooms have gone or have had their time.
func (l *soakLog) awaitEmpty(ctx context.Context) error {
	const gap = time.Second
	for start := time.Now(); time.Since(start) < emptyPatience; {
		var s Sample
		if err := l.server.ask(order{Sample: true}, &s); err != nil {
			return err
		}
		// The wait also lets the last room finish closing.
		if !wait(ctx, gap) || s.isEmpty() {
			break
		}
	}
	return l.sample(stageEnd)
}

// isEmpty reports whether there is only the main room, and nobody in it.
func (s Sample) isEmpty() bool { return s.Rooms == 1 && s.Players == 0 && s.Connections == 0 }
