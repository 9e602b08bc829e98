package host

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/seats"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// stay is one player's time in one room. In a game that has records, it holds theirs.
type stay struct {
	room       *Room
	id, player string
	// token is the Seat of its hold on the records.
	token string
	seat  driver.Seat
	// admitted is closed once the core has been told yes, or no with err.
	admitted chan struct{}
	err      error
	loaded   *snapshot.World
	held     *ledger.HeldRecords
	changed  chan struct{}
	done     chan struct{}

	suspended atomic.Bool

	mu      sync.Mutex
	pending *snapshot.World
	left    bool
}

var errPlayingElsewhere = &refusal{http.StatusConflict, tickwire.Replaced, "the player is in another room"}

func (r *Room) newStay(player string) *stay {
	return &stay{room: r, id: ledger.NewID(), player: player, admitted: make(chan struct{}), changed: make(chan struct{}, 1), done: make(chan struct{})}
}

func (r services) Arriving(player string, seat driver.Seat, awaited bool) driver.Stay {
	r.server.log.Debug("a player has a seat", "room", r.spec.ID, "player", player)
	if st := r.preloaded[player]; st != nil {
		st.seat = seat
		st.tellCore()
		close(st.admitted)
		return st
	}
	st := r.newStay(player)
	st.seat = seat
	r.stays.start(func() {
		ctx, cancel := context.WithTimeout(r.server.life, storePatience)
		defer cancel()
		// One who is banned on their way here still leaves properly, with what they bring.
		if !awaited {
			st.err = r.server.checkBan(ctx, player)
		}
		if st.err == nil {
			st.err = st.load(ctx, false)
		}
		if err := r.do(r.server.life, st.tellCore); err != nil {
			st.Leave(err)
		}
		close(st.admitted)
		st.keep()
	})
	return st
}

func (st *stay) tellCore() {
	if st.seat.Admit(st.loaded); st.err != nil {
		st.seat.Dismiss(st.room.server.refusalFor(st.err).farewell())
	}
	st.loaded = nil
}

// load claims the player's records. For a seat in a save it fails if they have left that since, as they
// have then been seen off once already; and their records are only read.
func (st *stay) load(ctx context.Context, restoring bool) (err error) {
	r, s := st.room, st.room.server
	if len(r.game.Records.Columns) == 0 || seats.IsBot(st.player) {
		return nil
	}
	s.mu.Lock()
	s.stays[st.id] = st
	s.mu.Unlock()
	check := func(values []byte) (lossy bool, err error) {
		var dropped []string
		if len(values) > 0 {
			st.loaded, dropped, err = decode(r.game.Records, values)
		}
		if len(dropped) > 0 {
			s.log.Warn("the game has no place for a part of a player's records, so a copy is kept", "player", st.player, "dropped", dropped)
		}
		return len(dropped) > 0, err
	}
	saved := st.token
	st.token = cmp.Or(saved, st.id)
	own := ledger.Holder{Node: s.id, Room: r.spec.ID, Stay: st.id, Seat: st.token}
	st.held, err = s.ledger.ClaimRecords(ctx, r.game.Name(), st.player, own, check, func(e *ledger.Entry[ledger.Records]) error {
		switch holder := e.Value.Holder; {
		case saved != "" && e.Exists() && holder.Seat != saved:
			return errPlayingElsewhere
		case holder == ledger.Holder{}:
			return nil
		default:
			return st.free(ctx, holder, restoring)
		}
	})
	return err
}

// free has another stay let go of the player's records.
func (st *stay) free(ctx context.Context, holder ledger.Holder, restoring bool) error {
	r, s := st.room, st.room.server
	alive, err := s.alive(ctx, holder.Node)
	if alive {
		_, err = s.ask(ctx, holder.Node, request{Evict: &evictRequest{Stay: holder.Stay, Restoring: restoring, Room: r.spec.ID}})
	}
	if err != nil || restoring || holder.Room == r.spec.ID {
		return err
	}
	// A room that waits to be resumed has yet to see the player off. Once it runs, it is the holder, and is asked.
	if _, err = s.locate(ctx, holder.Room, search{}); errors.Is(err, errNotHere) || errors.Is(err, errUnsure) {
		return err
	}
	return nil
}

type evictRequest struct {
	Stay string
	// Room wants the records.
	Room      string
	Restoring bool
}

// evict returns once a stay has written and let go of its records.
func (s *Server) evict(ctx context.Context, q evictRequest) error {
	s.mu.Lock()
	st := s.stays[q.Stay]
	s.mu.Unlock()
	if st == nil {
		return nil
	}
	switch _, left := st.state(); {
	case left:
	case !q.Restoring:
		st.room.stays.start(st.replace)
	case q.Room == st.room.spec.ID:
		st.room.supersede()
	default:
		return errPlayingElsewhere
	}
	select {
	case <-st.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (st *stay) replace() {
	// A room that has stopped ends its stays itself.
	_ = st.room.do(st.room.server.life, func() { st.seat.Dismiss(errPlayingElsewhere.farewell()) })
}

func (st *stay) Keep(records *snapshot.World) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if !st.left {
		st.pending = records
		nudge(st.changed)
	}
}

func (st *stay) Leave(why error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if !st.left {
		st.suspended.Store(st.room.spec.Saved && (st.room.frozen.Load() || errors.Is(why, ErrClosed)))
		st.room.server.log.Debug("a player has left", "room", st.room.spec.ID, "player", st.player, "why", why)
	}
	st.left = true
	nudge(st.changed)
}

func (st *stay) state() (pending *snapshot.World, left bool) {
	st.mu.Lock()
	defer st.mu.Unlock()
	return st.pending, st.left
}

// keep writes the records as they change, until the player has left.
func (st *stay) keep() {
	r, s := st.room, st.room.server
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.stays, st.id)
		close(st.done)
	}()
	var written *snapshot.World
	for left := st.held == nil; !left; {
		select {
		case <-st.changed:
		case <-r.halted:
			st.Leave(ErrClosed)
		}
		var pending *snapshot.World
		var values []byte
		var err error
		if pending, left = st.state(); pending != written {
			if values, err = encode(r.game.Records, pending); err != nil {
				s.log.Error("a player's records cannot be encoded", "player", st.player, "error", err)
			}
		}
		// One who is still in the room's save keeps their hold, for its next run.
		written = pending
		release := left && !st.suspended.Load()
		err = s.retry(isFinal, func(ctx context.Context) error { return st.held.Write(ctx, values, release) })
		if err != nil {
			if values != nil {
				s.log.Error("a change to a player's records may be lost", "player", st.player, "error", err)
			}
			st.loseHold()
			return
		}
	}
}

// loseHold is for records that another has taken, which may be the room's own successor.
func (st *stay) loseHold() {
	r, s := st.room, st.room.server
	verify := func(ctx context.Context) error { return s.ledger.Verify(ctx, r.spec.ID, r.run) }
	if r.leased() && errors.Is(s.retry(isFinal, verify), ledger.ErrSuperseded) {
		r.supersede()
	} else {
		st.replace()
	}
}

func isFinal(err error) bool { return errors.Is(err, ledger.ErrSuperseded) || isUnreadable(err) }

// These run the game's own codecs and migrations.

func encode(shape *snapshot.Shape, w *snapshot.World) (data []byte, err error) {
	err = safely(func() (err error) {
		data, err = save.Encode(shape, w)
		return err
	})
	return data, err
}

func decode(shape *snapshot.Shape, data []byte) (w *snapshot.World, dropped []string, err error) {
	err = safely(func() (err error) {
		w, dropped, err = save.Decode(shape, data)
		return err
	})
	return w, dropped, err
}
