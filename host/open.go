package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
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

// ErrElsewhere means that a room is open on another node.
var ErrElsewhere = errors.New("the room is open on another node")

// opening is a room to be opened.
type opening struct {
	Room ledger.Room
	// Deliberate says that the game asks, and not a player or the janitor.
	Deliberate bool
	onTick     func(time.Duration)
}

// Open opens a room on this node. One with an ID is restored from its save, if it has one, and keeps
// that one's code and properties. If it is open already, Open returns it as it is, or [ErrElsewhere].
func (s *Server) Open(ctx context.Context, options RoomOptions) (*Room, error) {
	g, spec, err := s.describe(options)
	if err != nil {
		return nil, err
	}
	r, err := s.open(ctx, g, opening{spec, true, options.onTick})
	if _, held := errors.AsType[*ledger.HeldError](err); held {
		if r, err = s.Room(spec.ID), nil; r == nil {
			err = ErrElsewhere
		} else if r.stopping.Load() || r.game != g {
			err = errors.New("it is closing, or is of another game")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open the room %q: %w", spec.ID, err)
	}
	return r, nil
}

// Create is Open on the least loaded node that has this version of the game, unless the room is open on any.
// A refusal is also a [*tickwire.Disconnect], such as for [tickwire.Full].
func (s *Server) Create(ctx context.Context, options RoomOptions) (RoomInfo, error) {
	_, spec, err := s.describe(options)
	if err != nil {
		return RoomInfo{}, err
	}
	room, listed := s.find(spec.ID)
	if !listed {
		room, err = s.place(ctx, s.places(spec.Game, spec.Version), request{Open: &opening{Room: spec, Deliberate: true}})
	}
	room.Properties = maps.Clone(room.Properties)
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
func (s *Server) openHere(ctx context.Context, o opening) (_ listing, err error) {
	g := s.game(o.Room.Game)
	if g == nil {
		return listing{}, errNotHere
	}
	if at := slices.IndexFunc(g.standing, func(own RoomOptions) bool { return own.ID == o.Room.ID }); at >= 0 {
		if o.Room, err = g.describe(g.standing[at]); err != nil {
			return listing{}, err
		}
		o.onTick = g.standing[at].onTick
	}
	o.Room.Version, o.Room.Capacity = g.Version(), min(o.Room.Capacity, g.MaxPlayers)
	spec := o.Room
	// Whoever asked may give up, but a large world would then never open.
	r, err := s.open(context.WithoutCancel(ctx), g, o)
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

func (s *Server) open(ctx context.Context, g *hosted, o opening) (*Room, error) {
	spec := o.Room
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
	var claimed ledger.Claimed
	if r.leased() {
		// This node's own lease, of a room that it does not have, is left over.
		claimed, err = s.ledger.Claim(ctx, ledger.Lease{Room: spec, Node: s.id, Run: r.run}, o.Deliberate, func(node string) (bool, error) {
			alive, err := s.alive(ctx, node)
			return alive && node != s.id, err
		})
	}
	if errors.Is(err, ledger.ErrHalted) {
		err = errCrashed
	} else if err == nil {
		err = r.start(ctx, o.onTick)
	}
	if err != nil {
		r.abort(claimed, err)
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
	if s.work.start(r.keep); r.game.Fill > 0 {
		go r.fill()
	}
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
		Seed: rand.Uint64(), OwnSeed: rand.Uint64(), Fill: r.game.Fill,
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
func (r *Room) abort(claimed ledger.Claimed, cause error) {
	s := r.server
	p, panicked := errors.AsType[*realtime.Panic](cause)
	if close(r.halted); panicked {
		s.log.Error("a room has crashed", "room", r.spec.ID, "error", cause, "stack", string(p.Stack))
	}
	if !claimed.Written {
		return
	}
	release := func(ctx context.Context) error {
		return s.ledger.Release(ctx, r.spec.ID, r.run, func(lease *ledger.Lease) bool {
			lease.Room = cmp.Or(claimed.Before, lease).Room
			if stuck := errors.Is(cause, realtime.ErrStuck); stuck || panicked && claimed.Before != nil {
				return crash(lease, stuck)
			}
			// Another try, or another build, may get further; but none with a damaged save.
			lease.NotBefore = time.Now().Add(retryOpening).UnixMilli()
			return claimed.Before != nil && !errors.Is(cause, save.ErrDamaged)
		})
	}
	ctx, cancel := context.WithTimeout(s.life, storePatience)
	defer cancel()
	if release(ctx) != nil {
		// A lease that names a live node would keep the room closed for good.
		s.work.start(func() { _ = s.retry(isUnreadable, release) }) // it logs its failures
	}
}
