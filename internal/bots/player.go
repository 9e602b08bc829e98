package bots

import (
	"context"

	"github.com/tickwire/tickwire"
)

// Player is a bot that plays a game through the public API.
type Player struct {
	*tickwire.Client
	// Resumes lets it carry on after its connection has dropped. A load test wants to hear of that.
	Resumes bool
	play    func()
}

// Brain returns the function that plays one frame for a client.
type Brain func(c *tickwire.Client, seed uint64) (frame func())

// Dial joins a server with a bot.
func Dial(ctx context.Context, game *tickwire.Game, addr string, options tickwire.DialOptions, brain Brain, seed int) (*Player, error) {
	c, err := tickwire.Dial(ctx, game, addr, options)
	if err != nil {
		return nil, err
	}
	return &Player{Client: c, play: brain(c, uint64(seed))}, nil
}

// Frame plays and polls.
func (p *Player) Frame() error {
	p.play()
	err := p.Poll()
	if err == nil && !p.Resumes && p.Resuming() {
		return &tickwire.Disconnect{Reason: tickwire.TimedOut}
	}
	return err
}

// Totals sums the counters of a swarm's players.
type Totals struct {
	Players                                   int
	Ticks, Updates, Missed, BytesIn, BytesOut uint64
}

// Sum returns the totals so far.
func Sum(s *Swarm[*Player]) (t Totals) {
	s.Each(func(p *Player) {
		stats := p.Stats()
		t = Totals{
			t.Players + 1, t.Ticks + uint64(stats.Tick), t.Updates + stats.Updates, t.Missed + stats.Missed,
			t.BytesIn + stats.BytesIn, t.BytesOut + stats.BytesOut,
		}
	})
	return t
}

// Since returns what has been counted after an earlier sum.
func (t Totals) Since(earlier Totals) Totals {
	return Totals{
		t.Players, t.Ticks - earlier.Ticks, t.Updates - earlier.Updates, t.Missed - earlier.Missed,
		t.BytesIn - earlier.BytesIn, t.BytesOut - earlier.BytesOut,
	}
}
