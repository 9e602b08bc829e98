package host

import (
	"context"
	"errors"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/snapshot"
)

var (
	errLeft = errors.New("the player has left")
	// A restored room finds what has departed by its handles, so those must be in its save.
	errUnsavedArrival = errors.New("an arrival is not yet saved")
	errAborted        = errors.New("the move was called off")
)

func (st *stay) Move(to string, spectator bool) {
	r, s := st.room, st.room.server
	s.work.start(func() {
		key, err := st.move(to, spectator)
		if err == nil {
			s.counts.moves.Add(1)
			s.settleLater(key)
			return
		}
		s.counts.failedMoves.Add(1)
		_ = r.do(s.life, func() { st.seat.Remain(err) }) // if the room has stopped there is no one to tell
	})
}

// move returns once the move has committed, and the player has been sent on their way.
func (st *stay) move(to string, spectator bool) (key string, err error) {
	r, s := st.room, st.room.server
	ctx, cancel := context.WithTimeout(s.life, requestPatience)
	defer cancel()
	if r.game.unsavable != nil {
		return "", r.game.unsavable
	}
	target, err := s.locate(ctx, to, search{version: r.game.Version(), wake: true})
	if err == nil {
		_, err = s.ask(ctx, target.NodeID, request{Reserve: &seatRequest{
			Player: st.player, Room: to, Game: r.game.Name(), Version: r.game.Version(), Spectator: spectator, Moving: true,
		}})
	}
	if err != nil {
		return "", err
	}
	move := ledger.Move{Player: st.player, From: r.spec.ID, To: to, Node: s.id, Run: r.run, Spectator: spectator, Departed: r.file == nil}
	// Many may depart side by side. Only if others keep arriving does one take the room for itself.
	for tries := 0; ; tries++ {
		r.keeping.RLock()
		key, err = st.depart(ctx, move)
		if r.keeping.RUnlock(); !errors.Is(err, errUnsavedArrival) {
			return key, err
		}
		if r.keeping.Lock(); r.journal.isUnsaved() {
			err = r.save(ctx, false)
		} else {
			err = nil
		}
		done := err != nil || tries > 0
		if err == nil && done {
			key, err = st.depart(ctx, move)
		}
		if r.keeping.Unlock(); done {
			return key, err
		}
	}
}

// depart takes the entities out of the world, and either commits the move or puts them back.
func (st *stay) depart(ctx context.Context, move ledger.Move) (key string, err error) {
	r, s := st.room, st.room.server
	var parcel *snapshot.World
	var unsaved bool
	err = r.do(ctx, func() {
		if unsaved = r.journal.isUnsaved(); !unsaved {
			parcel = st.seat.Depart()
		}
	})
	switch {
	case err != nil:
		return "", err
	case unsaved:
		return "", errUnsavedArrival
	case parcel == nil:
		return "", errLeft
	}
	if move.Parcel, err = encode(r.game.World, parcel); err == nil {
		key, err = s.ledger.Propose(ctx, move, time.Now())
	}
	if err == nil && r.leased() {
		err = s.ledger.Verify(ctx, r.spec.ID, r.run)
	}
	if err == nil {
		// From here only the store knows, so there is no giving up.
		if err = s.retry(isUnreadable, func(ctx context.Context) (err error) {
			move, err = s.ledger.Decide(ctx, key, ledger.Committed)
			return err
		}); err != nil {
			r.supersede() // the last save and the store's record agree, whichever it is
			return "", err
		}
		if move.State == ledger.Aborted {
			err = errAborted
		}
	}
	if errors.Is(err, ledger.ErrSuperseded) {
		r.supersede()
	}
	if err != nil {
		st.giveBack(parcel)
		return "", err
	}
	if r.file != nil {
		r.journal.add(key, false)
	}
	// If the room has stopped, its next run sees to this.
	_ = r.do(s.life, func() { st.seat.Dismiss(farewell(tickwire.Moved, "")) })
	return key, nil
}

// giveBack is for a move that will never commit. Meanwhile the player may have left.
func (st *stay) giveBack(parcel *snapshot.World) {
	r := st.room
	if err := r.unload(r.server.life, st.player, parcel.Players[0].Spectator, parcel, r.spec.ID); err != nil && r.file != nil {
		r.server.log.Error("a player's entities could not be put back, so the room goes back to its save", "room", r.spec.ID, "error", err)
		r.supersede()
	}
}
