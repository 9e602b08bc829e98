package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
)

const (
	joinPatience = 20 * time.Second
	// warnEvery keeps those who are refused from filling the log.
	warnEvery = 10 * time.Second
)

// World is where players are seated: a *host.Server or a *host.Room.
type World interface {
	Join(ctx context.Context, player string) (*tickwire.Client, error)
}

// An Adapter translates between a game and the protocol. It runs with the server's handlers, one at a time.
type Adapter interface {
	// Describe fills in how an entity of the seat's world looks, or returns false to hide it. The gateway sets the ID.
	// It is asked in each tick, or at least in every tenth while the peer's packets cannot keep up with a crowd.
	Describe(s *Seat, e tickwire.Entity, look *ryzom.Entity) bool
	// Move asks the game to move the player, with a request or a proposal that its rules check. The
	// heading is from -π to π. Unless it returns an error, done must be called once the answer is in
	// the seat's world, with any refusal. Until then no other move is asked for, and only the newest waits.
	Move(s *Seat, to ryzom.Position, heading float32, done func(error)) error
}

// Options adjusts Listen.
type Options struct {
	// Options are the front end's. Its handlers run after the gateway's own, and need not be set.
	ryzom.Options
	// OnSeat runs when a peer has entered the world, before its client's first Poll.
	// It is the place to listen for the game's events. The client's hooks run with the handlers,
	// but for those that closing it runs, such as OnDisappear: they come later, on another goroutine.
	OnSeat func(*Seat)
}

// Stats adds the gateway's counters to the front end's.
type Stats struct {
	ryzom.ServerStats
	// Seated counts the peers that entered the world, and Unseated those that it refused or dropped.
	Seated, Unseated uint64
	// Moves were put to the game, which turned down RefusedMoves of them. BadMoves
	// never got that far: they were cut short, or had a heading that is no number.
	Moves, RefusedMoves, BadMoves uint64
}

// Gateway is a front end whose peers are players of a world.
type Gateway struct {
	*ryzom.Server

	world   World
	adapter Adapter
	options Options
	dialect dialect

	ctx     context.Context
	stop    func()
	running sync.WaitGroup
	counts  struct{ seated, unseated, moves, refusedMoves, badMoves atomic.Uint64 }

	// The rest belongs to the server's handlers.
	seats  map[*ryzom.Peer]*Seat
	looks  []ryzom.Entity
	ids    []uint64
	warned time.Time
}

// Listen opens a gateway, and returns once clients can log in. Close it before the world's server.
// A peer plays as "ryzom-" and its user id.
func Listen(world World, adapter Adapter, options Options) (*Gateway, error) {
	if world == nil || adapter == nil {
		return nil, errors.New("a Ryzom gateway needs a world and an adapter")
	}
	dialect, err := dialectOf(options.Messages)
	if err != nil {
		return nil, err
	}
	options.Logger = cmp.Or(options.Logger, slog.Default())
	g := &Gateway{world: world, adapter: adapter, options: options, dialect: dialect, seats: map[*ryzom.Peer]*Seat{}}
	g.ctx, g.stop = context.WithCancel(context.Background())
	front := options.Options
	front.OnJoin, front.OnMessage, front.OnQuit, front.OnLeave, front.OnTick = g.join, g.hear, g.quit, g.leave, g.tick
	if g.Server, err = ryzom.Listen(front); err != nil {
		g.stop()
		return nil, err
	}
	return g, nil
}

// Close stops the front end, and waits until its players have left the world. A handler must not call it.
func (g *Gateway) Close() error {
	err := g.Server.Close()
	g.stop()
	g.running.Wait()
	return err
}

// Stats returns the counters so far.
func (g *Gateway) Stats() Stats {
	c := &g.counts
	return Stats{
		ServerStats: g.Server.Stats(), Seated: c.seated.Load(), Unseated: c.unseated.Load(),
		Moves: c.moves.Load(), RefusedMoves: c.refusedMoves.Load(), BadMoves: c.badMoves.Load(),
	}
}

func (g *Gateway) join(p *ryzom.Peer) {
	if g.seat(p); g.options.OnJoin != nil {
		g.options.OnJoin(p)
	}
}

// seat gives a peer a new place, once it has left any that it had.
func (g *Gateway) seat(p *ryzom.Peer) {
	former := g.seats[p]
	g.release(p)
	ctx, cancel := context.WithCancel(g.ctx)
	s := &Seat{Peer: p, gateway: g, arrival: make(chan arrival, 1), release: cancel, left: make(chan struct{})}
	g.seats[p] = s
	// Joining and leaving wait for the world, which the front end's tick must not.
	g.running.Go(func() {
		defer close(s.left)
		if former != nil {
			<-former.left
		}
		if ctx.Err() == nil {
			g.occupy(ctx, s)
		}
	})
}

func (g *Gateway) occupy(ctx context.Context, s *Seat) {
	joining, stop := context.WithTimeout(ctx, joinPatience)
	client, err := g.world.Join(joining, fmt.Sprintf("ryzom-%d", s.Peer.User()))
	stop()
	if s.arrival <- (arrival{client, err}); err == nil {
		<-ctx.Done()
		_ = g.guard(func() error { client.Close(); return nil }) // the game's hooks run in Close
	}
}

func (g *Gateway) hear(p *ryzom.Peer, m ryzom.Message) {
	if s := g.seats[p]; s != nil && m.Name == positionMessage {
		if to, ok := g.dialect.read(m); ok {
			s.wish, s.wishing = to, true
		} else {
			g.counts.badMoves.Add(1)
		}
	}
	if g.options.OnMessage != nil {
		g.options.OnMessage(p, m)
	}
}

// quit starts the player again. The original goes back to the choice of a character, and a world has none.
func (g *Gateway) quit(p *ryzom.Peer) {
	defer g.seat(p)
	if g.options.OnQuit != nil {
		g.options.OnQuit(p)
	}
}

func (g *Gateway) leave(p *ryzom.Peer, why error) {
	defer g.release(p) // after the handler, which may still use the seat
	if g.options.OnLeave != nil {
		g.options.OnLeave(p, why)
	}
}

func (g *Gateway) release(p *ryzom.Peer) {
	if s := g.seats[p]; s != nil {
		delete(g.seats, p)
		s.release()
	}
}

func (g *Gateway) tick(server *ryzom.Server) {
	now := server.Tick()
	for p, s := range g.seats {
		if s.lost {
			continue
		}
		if err := g.guard(func() error { return s.step(now) }); err != nil {
			g.counts.unseated.Add(1)
			s.lost = true
			p.Kick(err)
			if time.Since(g.warned) > warnEvery {
				g.warned = time.Now()
				g.options.Logger.Warn("a Ryzom client has no place in the world", "user", p.User(), "error", err)
			}
		}
	}
	if g.options.OnTick != nil {
		g.options.OnTick(server)
	}
}

// guard keeps a panic in the game's code to one seat.
func (g *Gateway) guard(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
			g.options.Logger.Error("the game panicked for a Ryzom client", "panic", value, "stack", string(debug.Stack()))
		}
	}()
	return run()
}
