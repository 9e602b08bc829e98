package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// keptRuns is through how many restorations a player's pass still leads back.
const keptRuns = 8

// Save writes the world to the store, and returns once it is there. The tick pauses only for a copy to be made.
func (r *Room) Save(ctx context.Context) error {
	if r.file == nil {
		return errors.New("the room is not saved: it is Transient, or the server has no Store")
	}
	r.keeping.Lock()
	defer r.keeping.Unlock()
	return r.save(ctx, false)
}

// save needs keeping. The last one freezes the world in the same instant.
func (r *Room) save(ctx context.Context, last bool) error {
	if r.unsound.Load() {
		return ErrClosed
	}
	var world *snapshot.World
	var saved ledger.Save
	if err := r.do(ctx, func() {
		world, saved = r.core.Snapshot(), r.envelope()
		for _, p := range world.Players {
			if st := r.core.Seat(p.ID).Stay().(*stay); st.held != nil {
				saved.Seats[p.ID] = st.token
			}
		}
		if saved.Final = last; last {
			r.freeze()
		}
	}); err != nil {
		return err
	}
	var err error
	if saved.World, err = encode(r.game.World, world); err == nil {
		err = r.write(ctx, saved)
		// There will be no next save to make up for the last.
		for last && err != nil && !isFinal(err) && pause(ctx, janitorGap) {
			r.server.log.Warn("a room's last save has failed, and is tried again", "room", r.spec.ID, "error", err)
			err = r.write(ctx, saved)
		}
	}
	if errors.Is(err, ledger.ErrSuperseded) {
		r.supersede()
	}
	if last {
		r.unsound.Store(true)
	}
	if err != nil {
		r.server.counts.failedSaves.Add(1)
		return fmt.Errorf("save the room %q: %w", r.spec.ID, err)
	}
	r.server.counts.saves.Add(1)
	r.journal.saved(ctx, r, saved)
	return nil
}

func (r *Room) write(ctx context.Context, saved ledger.Save) error {
	ctx, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	return r.file.Write(ctx, saved)
}

func (r *Room) envelope() ledger.Save {
	saved := ledger.Save{Room: r.current(), Locked: r.seats.Count(mono.Now()).Locked, Runs: r.runs, Seats: map[string]string{}}
	saved.Departures, saved.Arrivals = r.journal.keys()
	return saved
}

// writeFirstSave is before the first tick, so that the room can be resumed from then on.
func (r *Room) writeFirstSave(ctx context.Context) (err error) {
	saved := r.envelope()
	if saved.World, err = encode(r.game.World, r.core.Snapshot()); err != nil {
		return err
	}
	return r.file.Fence(ctx, saved)
}

// restored is what a room starts from. It is zero for a new one.
type restored struct {
	world  *driver.Restore
	locked bool
	// arrivals has the keys of moves that may lead here.
	arrivals []string
}

// readSave takes over the room's save, and brings it up to date with the moves since.
func (r *Room) readSave(ctx context.Context) (from restored, err error) {
	if r.game.unsavable != nil {
		return from, r.game.unsavable
	}
	var saved *ledger.Save
	var world *snapshot.World
	// An earlier run may get one more save in.
	for err = store.ErrConflict; errors.Is(err, store.ErrConflict) && ctx.Err() == nil; {
		if r.file, saved, err = r.server.ledger.OpenSave(ctx, r.spec.ID, r.run); saved != nil {
			world, err = r.takeOver(ctx, saved)
		}
	}
	if err == nil && r.spec.Named {
		err = r.server.ledger.List(ctx, r.spec)
	}
	if err != nil || saved == nil {
		return from, err
	}
	from = restored{world: &driver.Restore{World: world}, locked: saved.Locked}
	if from.world.Departed, from.arrivals, err = r.journal.consult(ctx, r, saved); err == nil {
		err = r.preload(ctx, world.Players, saved.Seats)
	}
	return from, err
}

// takeOver writes the save back as this run's, which fences off every earlier one; but only if it opens.
func (r *Room) takeOver(ctx context.Context, saved *ledger.Save) (*snapshot.World, error) {
	if saved.Room.Game != r.game.Name() {
		return nil, r.file.Unreadable(fmt.Errorf("it is a save of the game %q", saved.Room.Game))
	}
	world, dropped, err := decode(r.game.World, saved.World)
	if err = cmp.Or(err, driver.CheckProperties(saved.Room.Properties)); err != nil {
		return nil, r.file.Unreadable(err)
	}
	if len(dropped) > 0 {
		key, err := r.file.Backup(ctx, *saved)
		if err != nil {
			return nil, err
		}
		r.server.log.Warn("the game has no place for a part of a save, so a copy is kept", "room", r.spec.ID, "dropped", dropped, "copy", key)
	}
	if saved.Room.ID == r.spec.ID { // and not a copy of another's
		r.spec.Code = saved.Room.Code
	}
	r.spec.Properties = saved.Room.Properties
	if r.cutShort = ""; !saved.Final && len(saved.Runs) > 0 {
		r.cutShort = saved.Runs[len(saved.Runs)-1]
	}
	r.runs = append(slices.Clone(saved.Runs[max(len(saved.Runs)-keptRuns, 0):]), r.run)
	saved.Final, saved.Runs, saved.Room.ID, saved.Room.Code = false, r.runs, r.spec.ID, r.spec.Code
	return world, r.file.Fence(ctx, *saved)
}

// preload gets the records of a save's players, since the game's hooks may want them at any time.
func (r *Room) preload(ctx context.Context, players []snapshot.Player, tokens map[string]string) error {
	const atOnce = 16
	var loading sync.WaitGroup
	turn := make(chan struct{}, atOnce)
	r.preloaded = map[string]*stay{}
	for _, p := range players {
		st := r.newStay(p.ID)
		st.token, r.preloaded[p.ID] = tokens[p.ID], st
		turn <- struct{}{}
		loading.Go(func() {
			if st.err = st.load(ctx, true); st.err == nil {
				st.err = r.server.checkBan(ctx, p.ID)
			}
			r.stays.start(st.keep)
			<-turn
		})
	}
	loading.Wait()
	for _, st := range r.preloaded {
		// The rest are seen off as the room starts.
		if no, refused := errors.AsType[*refusal](st.err); st.err != nil && !isUnreadable(st.err) && (!refused || no.temporary()) {
			return st.err
		}
	}
	return nil
}
