package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/seats"
)

// startShare is how many times the stall limit a world may take to start, since it may load a level.
const startShare = 12

// Open opens a room on this node. One with an ID is restored from its save, if it has
// one, and keeps that one's code and properties. It fails if the room is open on any node.
func (s *Server) Open(ctx context.Context, options RoomOptions) (*Room, error) {
	g, spec, err := s.describe(options)
	if err != nil {
		return nil, err
	}
	r, err := s.open(ctx, g, spec, options.OnTick)
	if err != nil {
		return nil, fmt.Errorf("open the room %q: %w", spec.ID, err)
	}
	return r, nil
}

// Create is Open on the least loaded node that has this version of the game. If
// the room is open already it returns that, so every node may create a game's lasting rooms.
func (s *Server) Create(ctx context.Context, options RoomOptions) (RoomInfo, error) {
	_, spec, err := s.describe(options)
	if err != nil {
		return RoomInfo{}, err
	}
	room, listed := s.find(spec.ID)
	if !listed {
		room, err = s.place(ctx, s.places(spec.Game, spec.Version), request{Open: &spec})
	}
	return room.RoomInfo, err
}

func (s *Server) describe(options RoomOptions) (*hosted, ledger.Room, error) {
	g := s.game(options.Game)
	if g == nil {
		return nil, ledger.Room{}, fmt.Errorf("the server has no game %q", options.Game)
	}
	spec, err := g.describe(options)
	return g, spec, err
}

// openHere is for a room that another node, or an earlier one, has described. It says where the room then is.
func (s *Server) openHere(ctx context.Context, spec ledger.Room) (listing, error) {
	g := s.game(spec.Game)
	if g == nil {
		return listing{}, errNotHere
	}
	var onTick func(time.Duration)
	var err error
	if spec.ID == g.Name() && !g.NoMain {
		spec, err = g.describe(g.Main)
		onTick = g.Main.OnTick
	}
	if err != nil {
		return listing{}, err
	}
	spec.Version, spec.Capacity = g.Version(), min(spec.Capacity, g.MaxPlayers)
	// Whoever asked may give up, but a large world would then never open.
	r, err := s.open(context.WithoutCancel(ctx), g, spec, onTick)
	if held, ok := errors.AsType[*ledger.HeldError](err); ok {
		if room, listed := s.find(spec.ID); listed {
			return room, nil
		}
		return listing{RoomInfo: infoOf(spec, ""), NodeID: held.Node}, nil
	} else if err != nil {
		return listing{}, err
	}
	return r.response().Room, nil
}

func (s *Server) open(ctx context.Context, g *hosted, spec ledger.Room, onTick func(time.Duration)) (*Room, error) {
	ctx, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	end, err := s.turns.take(ctx, "open "+spec.ID)
	if err != nil {
		return nil, err
	}
	defer end()
	if err := s.beginOpening(spec.ID); err != nil {
		return nil, err
	}
	r := &Room{
		server: s, game: g, spec: spec, run: ledger.NewID(), started: make(chan struct{}), halted: make(chan struct{}),
		wantSave: make(chan struct{}, 1), endings: make(chan ending, 1), done: make(chan struct{}),
	}
	var before *ledger.Lease
	if r.leased() {
		// This node's own lease, of a room that it does not have, is left over.
		before, err = s.ledger.Claim(ctx, ledger.Lease{Room: spec, Node: s.id, Run: r.run}, func(node string) (bool, error) {
			alive, err := s.alive(ctx, node)
			return alive && node != s.id, err
		})
	}
	if claimed := err == nil; claimed {
		if err = r.start(ctx, onTick); err != nil {
			r.abort(before, err)
		}
	}
	return s.finishOpening(r, err)
}

func (r *Room) leased() bool { return r.spec.Named || r.spec.Saved }

func (s *Server) beginOpening(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.rooms[id] != nil:
		return &ledger.HeldError{Node: s.id}
	case s.draining:
		return errDraining
	case len(s.rooms)+s.opening >= s.maxRooms:
		return errCrowded
	}
	s.opening++
	return nil
}

func (s *Server) finishOpening(r *Room, err error) (*Room, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opening--; err != nil {
		return nil, err
	}
	s.rooms[r.spec.ID] = r
	s.publishRoom(r)
	s.log.Info("a room is open", "room", r.spec.ID, "game", r.spec.Game, "restored", len(r.runs) > 1)
	s.work.start(r.keep)
	return r, nil
}

func (r *Room) start(ctx context.Context, onTick func(time.Duration)) (err error) {
	defer close(r.started)
	var from restored
	if r.runs = []string{r.run}; r.spec.Saved {
		if from, err = r.readSave(ctx); err != nil {
			return err
		}
	}
	r.seats, r.openedAt = seats.New(r.spec.Capacity, r.spec.Spectators), mono.Now()
	r.seats.Lock(from.locked)
	r.properties.Store(new(r.spec.Properties))
	if err := r.makeWorld(from.world); err != nil {
		return err
	}
	if r.preloaded = nil; r.spec.Saved && from.world == nil {
		if err := r.writeFirstSave(ctx); err != nil {
			return err
		}
	}
	if r.loop, err = r.server.hub.Open(r.spec.ID, r.core, onTick); err != nil {
		return err
	}
	for _, key := range from.arrivals {
		r.server.work.start(func() { r.server.settleLater(key) })
	}
	return nil
}

// makeWorld runs the game's first hooks on a goroutine that can be given up.
func (r *Room) makeWorld(from *driver.Restore) error {
	type made struct {
		core  driver.Server
		world any
		err   error
	}
	s, result := r.server, make(chan made, 1)
	options := driver.ServerOptions{
		Room: r.spec.ID, Code: r.spec.Code, Properties: r.spec.Properties, Seats: r.seats, Host: services{r}, Now: mono.Now(), Restore: from,
		Seed: rand.Uint64(), OwnSeed: rand.Uint64(),
		Problems: driver.Problems{Report: func(err error) { s.log.Warn("the game has made a mistake", "room", r.spec.ID, "problem", err) }},
	}
	go func() {
		m := made{err: realtime.Recovered(nil)}
		defer func() { result <- m }()
		m.err = safely(func() (err error) {
			m.core, m.world, err = driver.NewServer(r.game.Game, options)
			return err
		})
	}()
	var stuck <-chan time.Time
	if s.stallLimit > 0 {
		stuck = time.After(startShare * s.stallLimit)
	}
	select {
	case m := <-result:
		r.core = m.core
		r.world, _ = m.world.(*tickwire.World)
		return m.err
	case <-stuck:
		s.giveUp(r)
		return realtime.ErrStuck
	}
}

// abort undoes a start that has failed.
func (r *Room) abort(before *ledger.Lease, cause error) {
	s := r.server
	if close(r.halted); r.leased() {
		ctx, cancel := context.WithTimeout(s.life, storePatience)
		defer cancel()
		_, panicked := errors.AsType[*realtime.Panic](cause)
		err := s.ledger.Release(ctx, r.spec.ID, r.run, func(lease *ledger.Lease) bool {
			// Another try, or another build, may get further; but none with a damaged save.
			lease.NotBefore = time.Now().Add(retryOpening).UnixMilli()
			if panicked || errors.Is(cause, realtime.ErrStuck) {
				lease.Crashes++
			}
			lease.Room = cmp.Or(before, lease).Room
			return before != nil && lease.Crashes < maxCrashes && !errors.Is(cause, save.ErrDamaged)
		})
		if err != nil {
			s.log.Warn("a lease could not be given up", "room", r.spec.ID, "error", err)
		}
	}
	if p, panicked := errors.AsType[*realtime.Panic](cause); panicked {
		s.log.Error("a room has crashed", "room", r.spec.ID, "error", cause, "stack", string(p.Stack))
	}
}
