package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/internal/bots"
)

// fate is how a visit goes after its first stay.
type fate int

const (
	leaves fate = iota
	vanishes
	// One that resumes loses its network until it has timed out, comes back for another stay, and leaves.
	resumes
)

const (
	// lurkTime keeps a vanished client's socket open until the server has timed it out.
	lurkTime = 12 * time.Second
	// resumePatience is beyond the time-out and the grace, by when a client should have given up by itself.
	resumePatience = time.Minute
)

// Visits counts what a soak's clients did.
type Visits struct {
	// Joined is by transport.
	Joined   map[string]int `json:"joined"`
	Left     int            `json:"left"`
	Vanished int            `json:"vanished"`
	Resumed  int            `json:"resumed"`
	// Failed ones could not join or resume, or dropped unasked.
	Failed int `json:"failed"`
	Rooms  int `json:"rooms"`
}

// churn is a soak's clients.
type churn struct {
	*soakPlan
	game *plaza.Game
	addr string

	mu           sync.Mutex
	visits       Visits
	rooms        map[string]bool
	firstFailure error
}

func (c *churn) count(add func(*Visits)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	add(&c.visits)
}

// optionsFor gives a tenth of the clients to each web transport, and half of every sort to the main room.
func (c *churn) optionsFor(n int) tickwire.DialOptions {
	options := tickwire.DialOptions{Transport: transports[max(n%10-7, 0)], Conditions: tickwire.Conditions{Loss: c.loss}}
	if n/10%2 == 0 {
		options.Room = c.game.Name()
	} else {
		// Nobody asks for an old match again, so it empties and closes.
		options.Properties = map[string]string{"match": fmt.Sprint(time.Now().UnixNano() / int64(c.matchOpen))}
	}
	return options
}

// comeAndGo is one client after another, each a new player.
func (c *churn) comeAndGo(ctx context.Context, n int, delay time.Duration) {
	var lurking sync.WaitGroup
	defer lurking.Wait()
	random := rand.New(rand.NewPCG(uint64(n), 0))
	for wait(ctx, delay) {
		options := c.optionsFor(n)
		p, err := bots.Dial(ctx, c.game.Game, c.addr, options, c.game.Bot, random.Int())
		if err == nil {
			c.count(func(v *Visits) { v.Joined[options.Transport.String()]++; c.rooms[p.RoomID()] = true })
			err = c.visit(ctx, p, random, &lurking)
		}
		if delay = 0; err != nil && ctx.Err() == nil {
			delay = time.Second
			c.count(func(v *Visits) {
				v.Failed++
				c.firstFailure = cmp.Or(c.firstFailure, fmt.Errorf("over %v: %w", options.Transport, err))
			})
		}
	}
}

func (c *churn) visit(ctx context.Context, p *bots.Player, random *rand.Rand, lurking *sync.WaitGroup) error {
	stay := func() error {
		end := time.Now().Add(time.Duration(random.Int64N(int64(c.longestStay))))
		return c.frames(ctx, p.Frame, func() bool { return time.Now().After(end) })
	}
	err := stay()
	switch fate := c.fates[random.IntN(len(c.fates))]; {
	case err != nil:
	case fate == vanishes:
		c.count(func(v *Visits) { v.Vanished++ })
		lurking.Go(func() {
			wait(ctx, lurkTime)
			p.Close()
		})
		return p.SetConditions(tickwire.Conditions{Loss: 1})
	case fate == resumes:
		if err = c.outage(ctx, p); err == nil {
			c.count(func(v *Visits) { v.Resumed++ })
			err = stay()
		}
	}
	if p.Close(); err == nil || ctx.Err() != nil {
		c.count(func(v *Visits) { v.Left++ })
	}
	return err
}

func (c *churn) outage(ctx context.Context, p *bots.Player) error {
	ctx, cancel := context.WithTimeoutCause(ctx, resumePatience, errors.New("it neither resumed nor gave up"))
	defer cancel()
	if err := cmp.Or(p.SetConditions(tickwire.Conditions{Loss: 1}), c.frames(ctx, p.Poll, p.Resuming)); err != nil {
		return err
	}
	return cmp.Or(p.SetConditions(tickwire.Conditions{Loss: c.loss}), c.frames(ctx, p.Poll, func() bool { return !p.Resuming() }))
}

// frames plays until it is done.
func (c *churn) frames(ctx context.Context, frame func() error, done func() bool) error {
	period := time.Second / time.Duration(c.config.TickRate)
	for ; ctx.Err() == nil; time.Sleep(period) {
		if err := frame(); err != nil || done() {
			return err
		}
	}
	return context.Cause(ctx)
}
