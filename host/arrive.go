package host

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// A committed move is settled by whoever comes first: its source, the player's
// client, the target as it is restored, or the janitor. Any number may try.

func (s *Server) settleLater(key string) {
	ctx, cancel := context.WithTimeout(s.life, requestPatience)
	defer cancel()
	move, err := s.ledger.Move(ctx, key)
	if err == nil && move.Value.State == ledger.Committed && move.Value.ArrivedIn == "" {
		_, err = s.settle(ctx, move)
	}
	if err != nil {
		s.log.Warn("a move is delayed", "move", key, "error", err)
	}
}

// settle gets a move's entities into its target, or back into its source if that is gone, and says where they are.
func (s *Server) settle(ctx context.Context, move ledger.Entry[ledger.Move]) (listing, error) {
	room, err := s.locate(ctx, move.Value.To, search{wake: true})
	if errors.Is(err, errNoRoom) && move.Value.ArrivedIn == "" && move.Value.To != move.Value.From {
		if move, err = s.ledger.Amend(ctx, move.Key, func(m *ledger.Move) bool {
			if m.ArrivedIn == "" {
				m.To = m.From
			}
			return true
		}); err == nil {
			room, err = s.locate(ctx, move.Value.To, search{wake: true})
		}
	}
	if err == nil {
		_, err = s.ask(ctx, room.NodeID, request{Collect: &collectRequest{room.ID, move.Key}})
	}
	return room, err
}

type collectRequest struct{ Room, Move string }

// collect is for the node that has the target. It returns once the entities are there, or have been.
func (s *Server) collect(ctx context.Context, q collectRequest) error {
	r := s.Room(q.Room)
	if r == nil {
		return errNotHere
	}
	end, err := s.turns.take(ctx, "collect "+q.Move)
	if err != nil {
		return err
	}
	defer end()
	// No save comes between this read and the arrival, so the store and the journal tell the whole story.
	r.keeping.RLock()
	defer r.keeping.RUnlock()
	e, err := s.ledger.Move(ctx, q.Move)
	move := e.Value
	switch {
	case err != nil:
		return err
	case move.State != ledger.Committed || move.To != r.spec.ID:
		return errNotHere
	case move.ArrivedIn != "" || r.journal.has(q.Move, true):
		return nil
	}
	parcel, err := r.unpack(q.Move, move)
	if err != nil {
		return err
	}
	if r.file == nil {
		err = r.collectOnce(ctx, q.Move, parcel)
	} else if err = r.unload(ctx, move.Player, move.Spectator, parcel, move.From); err == nil {
		r.journal.add(q.Move, true)
	}
	if errors.Is(err, errPoison) {
		return cmp.Or(r.turnAway(q.Move), error(errNotHere))
	}
	return err
}

var errPoison = errors.New("the room crashed as the player arrived")

// turnAway keeps a move from crashing a room each time that it is restored.
func (r *Room) turnAway(key string) error {
	s := r.server
	s.log.Error("an arrival has crashed a room, so it goes back, or else stays in the store", "room", r.spec.ID, "move", key)
	return s.retry(isUnreadable, func(ctx context.Context) error {
		_, err := s.ledger.Amend(ctx, key, func(m *ledger.Move) bool {
			if m.To != r.spec.ID || m.ArrivedIn != "" {
				return false
			}
			if m.To == m.From {
				m.State = ledger.Parked
			}
			m.To = m.From
			return true
		})
		return err
	})
}

// collectOnce is for a room that has no save, and so marks the move first.
func (r *Room) collectOnce(ctx context.Context, key string, parcel *snapshot.World) error {
	s := r.server
	e, err := s.ledger.Amend(ctx, key, func(m *ledger.Move) bool {
		if m.To != r.spec.ID || m.ArrivedIn != "" {
			return false
		}
		m.ArrivedIn = r.run
		return true
	})
	if err == nil && e.Value.ArrivedIn == r.run {
		err = r.unload(ctx, e.Value.Player, e.Value.Spectator, parcel, e.Value.From)
	}
	if err != nil {
		// Whoever tries next must not take it for done.
		err = errors.Join(err, s.retry(isUnreadable, func(ctx context.Context) error {
			_, err := s.ledger.Amend(ctx, key, func(m *ledger.Move) bool {
				if m.ArrivedIn == r.run {
					m.ArrivedIn = ""
				}
				return true
			})
			return err
		}))
	}
	return err
}

func (r *Room) unpack(key string, move ledger.Move) (*snapshot.World, error) {
	parcel, dropped, err := decode(r.game.World, move.Parcel)
	if err == nil && (len(parcel.Players) != 1 || parcel.Generations != nil) {
		err = save.ErrDamaged
	}
	if err != nil {
		return nil, r.server.ledger.Unreadable(key, err)
	}
	if len(dropped) > 0 {
		r.server.log.Warn("the game has no place for a part of what a player brings", "room", r.spec.ID, "dropped", dropped)
	}
	return parcel, nil
}

// unload seats a player and puts a parcel in the world, or fails and does not.
func (r *Room) unload(ctx context.Context, player string, spectator bool, parcel *snapshot.World, from string) error {
	// A seat that they had here may be on its way out.
	for range 8 {
		var seat driver.Seat
		var held driver.Stay
		if err := r.do(ctx, func() { seat, held = r.core.Await(player, spectator) }); err != nil || seat == nil {
			return errNotHere
		}
		st := held.(*stay)
		if <-st.admitted; st.err != nil {
			return st.err
		}
		var began atomic.Bool
		arrived := false
		err := r.do(ctx, func() {
			began.Store(true)
			if arrived = seat.Arrive(parcel, from); arrived && r.file != nil {
				r.journal.setUnsaved(true)
			}
		})
		if err != nil && began.Load() {
			return errPoison
		} else if err != nil || arrived {
			return err
		}
		pause(ctx, 50*time.Millisecond)
	}
	return errNotHere
}
