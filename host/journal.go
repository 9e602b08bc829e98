package host

import (
	"context"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// journal has the moves that a saved room's world reflects, until they are marked so in the store.
// A save lists them, so a restored room applies each exactly once.
type journal struct {
	mu    sync.Mutex
	moves map[journalKey]struct{}
	// unsaved is set while the world has entities from a move that its save lacks.
	unsaved bool
}

type journalKey struct {
	key     string
	arrival bool
}

func (j *journal) add(key string, arrival bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.moves == nil {
		j.moves = map[journalKey]struct{}{}
	}
	j.moves[journalKey{key, arrival}] = struct{}{}
}

func (j *journal) has(key string, arrival bool) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	_, has := j.moves[journalKey{key, arrival}]
	return has
}

func (j *journal) remove(key string, arrival bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.moves, journalKey{key, arrival})
}

func (j *journal) setUnsaved(unsaved bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.unsaved = unsaved
}

func (j *journal) isUnsaved() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.unsaved
}

func (j *journal) isEmpty() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.moves) == 0
}

func (j *journal) keys() (departures, arrivals []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for k := range j.moves {
		if k.arrival {
			arrivals = append(arrivals, k.key)
		} else {
			departures = append(departures, k.key)
		}
	}
	return departures, arrivals
}

// saved marks the moves of a save that is in the store. What fails waits for the next.
func (j *journal) saved(ctx context.Context, r *Room, saved ledger.Save) {
	j.setUnsaved(false)
	for i, key := range slices.Concat(saved.Departures, saved.Arrivals) {
		arrival := i >= len(saved.Departures)
		if _, err := r.server.ledger.Amend(ctx, key, func(m *ledger.Move) bool {
			if arrival {
				m.ArrivedIn = r.run
			} else {
				m.Departed = true
			}
			return true
		}); err != nil && !isUnreadable(err) {
			return
		}
		j.remove(key, arrival)
	}
}

// consult returns the parcels that left after a save, and the keys of moves that may have
// yet to arrive. A move that an earlier run had only proposed can commit no more.
func (j *journal) consult(ctx context.Context, r *Room, saved *ledger.Save) (departed []*snapshot.World, arrivals []string, err error) {
	for i, key := range slices.Concat(saved.Departures, saved.Arrivals) {
		j.add(key, i >= len(saved.Departures))
	}
	l, slug := r.server.ledger, ledger.Slug(r.spec.ID)
	keys, err := l.Moves(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		if key.From == slug || key.To == slug { // one that finds no room returns
			arrivals = append(arrivals, key.Key)
		}
		if key.From != slug || j.has(key.Key, false) {
			continue
		}
		move, err := l.Decide(ctx, key.Key, ledger.Aborted)
		if err != nil {
			return nil, nil, err
		}
		if move.State != ledger.Aborted && !move.Departed {
			parcel, err := r.unpack(key.Key, move)
			if err != nil {
				return nil, nil, err
			}
			departed = append(departed, parcel)
			j.add(key.Key, false)
		}
	}
	return departed, arrivals, nil
}
