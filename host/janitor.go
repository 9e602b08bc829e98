package host

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/ledger"
)

const (
	// janitorGap is how often the directory hears of seats.
	janitorGap = 250 * time.Millisecond
	// The store is looked at so often for a while after a room has gone, and otherwise seldom.
	busyGap, busyTime, calmGap = 500 * time.Millisecond, 15 * time.Second, 10 * time.Second
	// A move is left to its source for a moment, kept a while for a client to follow, and given up in the end.
	moveLate, moveKept, moveStale = 10 * time.Second, 3 * time.Minute, time.Hour
)

// janitor does what no request asks for.
func (s *Server) janitor() {
	s.work.start(s.sweep)
	for s.mesh != nil && pause(s.life, janitorGap) {
		s.publishRooms()
	}
}

// sweep looks after what the store says of rooms and moves, until the server drains.
func (s *Server) sweep() {
	busyUntil, swept := time.Now().Add(busyTime), sync.OnceFunc(func() { close(s.swept) })
	for movesAt := time.Now(); ; {
		ctx, cancel := context.WithTimeout(s.life, savePatience)
		err := errors.Join(s.checkLeases(ctx), s.resumeOrphans(ctx))
		swept()
		for _, g := range s.hosting() {
			err = errors.Join(err, s.reopenStanding(ctx, g))
		}
		if time.Since(movesAt) >= moveLate {
			movesAt, err = time.Now(), errors.Join(err, s.sweepMoves(ctx))
		}
		if cancel(); err != nil && !errors.Is(err, errUnsure) && !s.isDraining() {
			s.log.Warn("rooms could not be looked after", "error", err)
		}
		gap := calmGap
		if time.Now().Before(busyUntil) {
			gap = busyGap
		}
		select {
		case <-s.changed:
			busyUntil = time.Now().Add(busyTime)
			pause(s.life, janitorGap/2) // a node's rooms go together
		case <-time.After(gap):
		case <-s.drainBegun:
			return
		}
	}
}

// checkLeases closes the rooms that another node has taken over, while this one was cut off or paused.
func (s *Server) checkLeases(ctx context.Context) (err error) {
	for _, r := range s.ownRooms() {
		if _, twice := s.findElsewhere(r.spec.ID); twice && r.leased() {
			if err = s.ledger.Verify(ctx, r.spec.ID, r.run); errors.Is(err, ledger.ErrSuperseded) {
				r.supersede()
				err = nil
			}
		}
	}
	return err
}

// resumeOrphans opens the saved rooms whose node is gone. One node does so for all, to spread them by load.
func (s *Server) resumeOrphans(ctx context.Context) error {
	if !s.leads() {
		return nil
	}
	listed := map[string]bool{}
	for _, l := range s.listings(func(*listing) bool { return true }) {
		listed[ledger.Slug(l.ID)] = true
	}
	leases, err := s.ledger.Leases(ctx, func(slug string) bool { return listed[slug] })
	var opening sync.WaitGroup
	defer opening.Wait()
	turn := make(chan struct{}, 8)
	for _, lease := range leases {
		if lease.Node != "" && lease.Node != s.id {
			if alive, aliveErr := s.alive(ctx, lease.Node); alive || aliveErr != nil {
				continue
			}
		}
		turn <- struct{}{}
		opening.Go(func() {
			if err := s.resume(ctx, lease); err != nil && !errors.Is(err, errNotHere) && !s.isDraining() {
				s.log.Warn("a room could not be resumed", "room", lease.Room.ID, "error", err)
			}
			<-turn
		})
	}
	return err
}

func (s *Server) resume(ctx context.Context, lease ledger.Lease) error {
	switch room := lease.Room; {
	case lease.Halted || time.Now().UnixMilli() < lease.NotBefore:
		return nil
	case !room.Saved:
		return s.releaseUnsaved(ctx, lease)
	case len(s.heirs(room.Game)) == 0:
		return nil
	}
	if _, err := s.locate(ctx, lease.Room.ID, search{}); !errors.Is(err, errNoRoom) {
		return err
	}
	return nil
}

// releaseUnsaved deletes the lease of a room that has gone with its node, which may be an earlier process of this one's.
func (s *Server) releaseUnsaved(ctx context.Context, lease ledger.Lease) error {
	end, err := s.turns.take(ctx, "open "+lease.Room.ID)
	if err != nil {
		return err
	}
	defer end()
	if s.Room(lease.Room.ID) != nil {
		return nil
	}
	return s.ledger.Release(ctx, lease.Room.ID, lease.Run, nil)
}

// reopenStanding is for a standing room that has ended, or has no save to be resumed from.
func (s *Server) reopenStanding(ctx context.Context, g *hosted) (err error) {
	if time.Since(g.triedAt) < retryOpening {
		return nil
	}
	for _, options := range g.standing {
		if _, listed := s.find(options.ID); listed || options.Idle != 0 {
			continue
		}
		lease, leaseErr := s.ledger.Lease(ctx, options.ID)
		if err = errors.Join(err, leaseErr); leaseErr == nil && !lease.Exists() {
			g.triedAt, err = time.Now(), errors.Join(err, s.openStanding(ctx, g, options, false))
		}
	}
	return err
}

// leads reports whether this node does the chores that one is enough for. Two doing them does no harm.
func (s *Server) leads() bool {
	return !slices.ContainsFunc(s.nodes(), func(n node) bool { return !n.Draining && n.ID < s.id })
}

// sweepMoves settles the moves that no one else has, and deletes those that are done with.
func (s *Server) sweepMoves(ctx context.Context) error {
	if !s.leads() {
		return nil
	}
	keys, err := s.ledger.Moves(ctx)
	for _, key := range keys {
		if age := time.Since(key.At); age > moveLate && ctx.Err() == nil {
			err = errors.Join(err, s.sweepMove(ctx, key.Key, age))
		}
	}
	return err
}

func (s *Server) sweepMove(ctx context.Context, key string, age time.Duration) error {
	e, err := s.ledger.Move(ctx, key)
	move := e.Value
	switch {
	case err != nil || !e.Exists():
		return err
	case move.State == ledger.Parked:
		return nil
	case move.State != ledger.Committed && age > moveStale:
		return s.ledger.Forget(ctx, e)
	case move.State != ledger.Committed:
		return nil
	case move.ArrivedIn == "":
		if _, err = s.settle(ctx, e); errors.Is(err, errNoRoom) && age > moveStale {
			s.log.Warn("a move is given up, since both of its rooms are gone", "player", move.Player, "from", move.From)
			return s.ledger.Forget(ctx, e)
		} else if errors.Is(err, errNoRoom) {
			return nil
		}
		return err
	case move.Departed && age > moveKept:
		return s.ledger.Forget(ctx, e)
	}
	return nil
}
