// Package bots runs many real clients in one process.
package bots

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// phases spreads the frames over the tick, as separate machines' would be.
	phases = 8
	// joiningAtOnce keeps a crowd within the server's rate of handshakes.
	joiningAtOnce = 32
)

// Bot is one client.
type Bot interface {
	// Frame plays one frame, and fails once the connection has ended.
	Frame() error
	Close()
}

// Swarm is a set of bots that each play a frame in every period.
type Swarm[B Bot] struct {
	// mu is shared by the phases, so that one which is late holds up no other.
	mu sync.RWMutex
	// joining guards the lists, so that a join waits for no frame.
	joining sync.Mutex
	members []*member[B]
	refused []error

	stop    chan struct{}
	playing sync.WaitGroup
}

type member[B Bot] struct {
	bot   B
	ended error
}

// Start returns an empty swarm, which Close stops.
func Start[B Bot](period time.Duration) *Swarm[B] {
	s := &Swarm[B]{stop: make(chan struct{})}
	start := time.Now()
	for phase := range phases {
		s.playing.Go(func() {
			for due := start.Add(period * time.Duration(phase) / phases); ; due = due.Add(period) {
				if late := time.Since(due); late > period {
					due = due.Add(late / period * period) // frames that are long overdue are skipped
				}
				time.Sleep(time.Until(due))
				select {
				case <-s.stop:
					return
				default:
					s.play(phase)
				}
			}
		})
	}
	return s
}

func (s *Swarm[B]) play(phase int) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	members := s.all()
	for i := phase; i < len(members); i += phases {
		if m := members[i]; m.ended == nil {
			m.ended = m.bot.Frame()
		}
	}
}

func (s *Swarm[B]) all() []*member[B] {
	s.joining.Lock()
	defer s.joining.Unlock()
	return s.members
}

// Join adds bots, a few at a time, and returns when each has joined or failed.
func (s *Swarm[B]) Join(ctx context.Context, count int, dial func(n int) (B, error)) {
	var next atomic.Int64
	var dialling sync.WaitGroup
	for range min(count, joiningAtOnce) {
		dialling.Go(func() {
			for n := int(next.Add(1)) - 1; n < count && ctx.Err() == nil; n = int(next.Add(1)) - 1 {
				bot, err := dial(n)
				s.joining.Lock()
				if err == nil {
					s.members = append(s.members, &member[B]{bot: bot})
				} else if ctx.Err() == nil {
					s.refused = append(s.refused, err)
				}
				s.joining.Unlock()
			}
		})
	}
	dialling.Wait()
}

// Each visits every bot that ever joined, between frames.
func (s *Swarm[B]) Each(visit func(B)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.all() {
		visit(m.bot)
	}
}

// Playing counts the bots that are connected.
func (s *Swarm[B]) Playing() (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.all() {
		if m.ended == nil {
			n++
		}
	}
	return n
}

// Failures returns why bots could not join, and why others lost their connection.
func (s *Swarm[B]) Failures() (refused, dropped []error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.all() {
		if m.ended != nil {
			dropped = append(dropped, m.ended)
		}
	}
	s.joining.Lock()
	defer s.joining.Unlock()
	return s.refused, dropped
}

// Err sums up the Failures, or is nil if there are none.
func (s *Swarm[B]) Err() error {
	switch refused, dropped := s.Failures(); {
	case len(refused) > 0:
		return fmt.Errorf("%d could not join; the first: %w", len(refused), refused[0])
	case len(dropped) > 0:
		return fmt.Errorf("%d lost their connection; the first: %w", len(dropped), dropped[0])
	}
	return nil
}

// Close has every bot leave.
func (s *Swarm[B]) Close() {
	close(s.stop)
	s.playing.Wait()
	var leaving sync.WaitGroup
	for _, m := range s.all() {
		leaving.Go(m.bot.Close)
	}
	leaving.Wait()
}
