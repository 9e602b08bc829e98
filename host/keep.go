package host

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/realtime"
)

const (
	// maxCrashes in a row end a match.
	maxCrashes = 3
	// retryOpening is how long a room waits after a failure to open, or a crash. That doubles with each in a row, so often.
	retryOpening, maxDoublings = 2 * time.Second, 7
)

// ending says why a room stops.
type ending struct {
	how    outcome
	detail string
}

type outcome uint8

const (
	ended      outcome = iota // for good
	idle                      // a named room, until someone joins it
	suspended                 // until another node, or a restart, resumes it
	superseded                // the save is no longer this run's to write
	crashed
)

// end asks the room to stop, unless it has been asked.
func (r *Room) end(e ending) {
	select {
	case r.endings <- e:
	default:
	}
}

func (r *Room) supersede() {
	r.unsound.Store(true)
	r.end(ending{how: superseded})
}

// keep looks after a room, on a goroutine that is not its tick's, until it has stopped.
func (r *Room) keep() {
	s := r.server
	e := r.watch()
	r.stopping.Store(true)
	r.seats.Close()
	s.withdraw(r)
	if r.err = r.stop(e); r.err != nil {
		s.log.Error("a room did not close cleanly", "room", r.spec.ID, "error", r.err)
	}
	s.mu.Lock()
	if delete(s.rooms, r.spec.ID); s.draining {
		s.closeErr = errors.Join(s.closeErr, r.err)
	}
	s.mu.Unlock()
	nudge(s.changed)
	s.log.Info("a room has closed", "room", r.spec.ID, "why", [...]string{"ended", "idle", "suspended", "superseded", "crashed"}[e.how])
	close(r.done)
}

func (r *Room) watch() ending {
	s := r.server
	var saves, looks <-chan time.Time
	// Rooms that opened together do not save together.
	saving := time.NewTimer(s.saveEvery/2 + rand.N(s.saveEvery/2+1))
	defer saving.Stop()
	if r.file != nil {
		saves = saving.C
	}
	if r.spec.Idle > 0 {
		looking := time.NewTicker(min(max(r.spec.Idle/4, time.Millisecond), time.Second))
		defer looking.Stop()
		looks = looking.C
	}
	for {
		select {
		case e := <-r.endings:
			return e
		case <-r.loop.Done():
			return ending{how: crashed}
		case <-saves:
			saving.Reset(s.saveEvery)
			r.saveOrWarn()
		case <-r.wantSave:
			r.saveOrWarn()
		case <-looks:
			if now := mono.Now(); now-r.openedAt < r.spec.Idle || !r.seats.CloseIfEmpty(now, r.spec.Idle) {
				continue
			}
			if r.spec.Named {
				return ending{how: idle}
			}
			return ending{how: ended}
		}
	}
}

func (r *Room) saveOrWarn() {
	if r.file == nil {
		return
	}
	ctx, cancel := context.WithTimeout(r.server.life, savePatience)
	defer cancel()
	err := r.Save(ctx)
	if err != nil && !errors.Is(err, ErrClosed) {
		r.server.log.Warn("a save has failed", "room", r.spec.ID, "error", err)
	}
}

// stop saves the world if it should be, sees the players off, and gives up the lease.
func (r *Room) stop(e ending) (err error) {
	s := r.server
	ctx := s.life // only its own closing makes a server give up on the store
	why := farewell(tickwire.ServerClosed, e.detail)
	switch {
	case e.how == ended:
		why.Reason = uint8(tickwire.Ended)
	case e.how == superseded && r.file != nil, e.how == suspended && r.file != nil && len(s.heirs(r.spec.Game)) > 0:
		why = farewell(tickwire.Moved, "")
	}
	// Moves that are under way finish first.
	r.keeping.Lock()
	switch {
	case r.file == nil || e.how == crashed:
	case e.how == superseded || r.unsound.Load():
		_ = r.do(ctx, r.freeze) // it fails only if the room has stopped
	case e.how != ended:
		err = r.save(ctx, true)
	case !r.journal.isEmpty(): // moves must be marked as done before the save goes
		err = s.retry(func(err error) bool { return isFinal(err) || errors.Is(err, ErrClosed) }, func(context.Context) error {
			if err := r.save(ctx, false); err != nil || r.journal.isEmpty() {
				return err
			}
			return errors.New("a move could not be marked as saved")
		})
	}
	r.unsound.Store(true)
	r.keeping.Unlock()
	r.loop.Stop(why)
	close(r.halted)
	r.reportCrash()
	r.stays.wait(storePatience)
	if e.how == ended && r.file != nil && err == nil {
		err = s.retry(isFinal, func(ctx context.Context) error { return r.file.Delete(ctx, r.spec) })
	}
	return errors.Join(err, r.release(e.how))
}

func (r *Room) reportCrash() {
	s, err := r.server, r.loop.Err()
	if err == nil {
		return
	}
	s.counts.crashes.Add(1)
	if p, panicked := errors.AsType[*realtime.Panic](err); panicked {
		s.log.Error("a room has crashed", "room", r.spec.ID, "error", err, "stack", string(p.Stack))
	} else {
		s.giveUp(r)
	}
}

func (r *Room) release(how outcome) error {
	s := r.server
	if !r.leased() {
		return nil
	}
	change := func(lease *ledger.Lease) bool {
		if lease.Room, lease.NotBefore = r.current(), 0; r.loop.Err() == nil || mono.Now()-r.openedAt > time.Minute {
			lease.Crashes = 0
		}
		if err := r.loop.Err(); err != nil && how != ended {
			return crash(lease, errors.Is(err, realtime.ErrStuck))
		}
		return r.file != nil && how >= suspended
	}
	return s.retry(isUnreadable, func(ctx context.Context) error { return s.ledger.Release(ctx, r.spec.ID, r.run, change) })
}

// crash notes one in a lease, and reports whether that is to be kept.
func crash(lease *ledger.Lease, stuck bool) bool {
	lease.NotBefore = time.Now().Add(retryOpening << min(lease.Crashes, maxDoublings)).UnixMilli()
	lease.Crashes, lease.Halted = lease.Crashes+1, stuck
	return lease.Room.Named || !stuck && lease.Crashes < maxCrashes
}
