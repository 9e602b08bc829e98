package bots

import (
	"context"
	"time"

	"github.com/tickwire/tickwire"
)

// Player is a bot that plays a game through the public API.
type Player struct {
	*tickwire.Client
	play func()
	// resumes lets it carry on after a drop or a move. A benchmark wants to hear of those.
	resumes       bool
	away, resumed bool
}

// Brain returns the function that plays one frame for a client. A nil one only watches.
type Brain func(c *tickwire.Client, seed uint64) (frame func())

// Dial joins a server with a bot, which does not resume.
func Dial(ctx context.Context, game *tickwire.Game, addr string, options tickwire.DialOptions, brain Brain, seed int) (*Player, error) {
	c, err := tickwire.Dial(ctx, game, addr, options)
	if err != nil {
		return nil, err
	}
	p := &Player{Client: c}
	if brain != nil {
		p.play = brain(c, uint64(seed))
	}
	return p, nil
}

// Invite starts a swarm of bots that resume and follow moves, and returns when each has joined or failed.
func Invite(ctx context.Context, game *tickwire.Game, brain Brain, addr string, count int, options func(n int) tickwire.DialOptions) *Swarm[*Player] {
	swarm := Start[*Player](time.Second / time.Duration(max(game.TickRate(), 1)))
	swarm.Join(ctx, count, func(n int) (*Player, error) {
		p, err := Dial(ctx, game, addr, options(n), brain, n)
		if err == nil {
			p.resumes = true
		}
		return p, err
	})
	return swarm
}

// Frame plays and polls.
func (p *Player) Frame() error {
	if p.play != nil && !p.away {
		p.play()
	}
	err, was := p.Poll(), p.away
	p.away = err == nil && p.Resuming()
	p.resumed = p.resumed || was && !p.away && err == nil
	if p.away && !p.resumes {
		return &tickwire.Disconnect{Reason: tickwire.TimedOut}
	}
	return err
}

// Away counts the players who are between two connections.
func Away(s *Swarm[*Player]) (n int) {
	s.Each(func(p *Player) {
		if p.away {
			n++
		}
	})
	return n
}

// Totals sums the counters of a swarm's players.
type Totals struct {
	// Resumed is how many of the Players have got back, after a drop or a move.
	Players, Resumed                          int
	Ticks, Updates, Missed, BytesIn, BytesOut uint64
}

// Sum returns the totals so far.
func Sum(s *Swarm[*Player]) (t Totals) {
	s.Each(func(p *Player) {
		stats := p.Stats()
		t = Totals{
			t.Players + 1, t.Resumed, t.Ticks + uint64(stats.Tick), t.Updates + stats.Updates, t.Missed + stats.Missed,
			t.BytesIn + stats.BytesIn, t.BytesOut + stats.BytesOut,
		}
		if p.resumed {
			t.Resumed++
		}
	})
	return t
}

// Since returns what has been counted after an earlier sum.
func (t Totals) Since(earlier Totals) Totals {
	return Totals{
		t.Players, t.Resumed - earlier.Resumed, t.Ticks - earlier.Ticks, t.Updates - earlier.Updates, t.Missed - earlier.Missed,
		t.BytesIn - earlier.BytesIn, t.BytesOut - earlier.BytesOut,
	}
}
