package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Move takes a player and their entities from one room to another.
//
// The source proposes it, finds that it still has its lease, and commits it. A successor
// aborts what it finds proposed. So no move commits without the source's next run seeing it.
type Move struct {
	Player, From, To string
	// Node and Run are the source's.
	Node, Run string
	Spectator bool
	State     State
	// Departed is set once the source can no longer be restored with the entities.
	// ArrivedIn names the run from which on the target cannot be without them.
	Departed  bool
	ArrivedIn string
	Parcel    []byte
}

// State is a move's.
type State uint8

// The states.
const (
	Proposed State = iota
	Committed
	Aborted
	// Parked is for one that has crashed both of its rooms. It is committed, and stays in the store.
	Parked
)

const moves = "moves/"

// MoveKey is what a move's key tells: the slugs of its first rooms, and its time.
type MoveKey struct {
	Key, From, To string
	At            time.Time
}

func movesOf(from, player string) string { return moves + Slug(from) + "/" + Slug(player) + "/" }

// Propose writes a move, and returns its key even if that fails.
func (l Ledger) Propose(ctx context.Context, m Move, now time.Time) (string, error) {
	e := Entry[Move]{Key: fmt.Sprintf("%s%s/%d-%s", movesOf(m.From, m.Player), Slug(m.To), now.UnixMilli(), NewID()), Value: m}
	return e.Key, e.write(ctx, l)
}

// Decide gives a proposed move a state, and returns the one that it has. It may be repeated.
func (l Ledger) Decide(ctx context.Context, key string, state State) (Move, error) {
	e, err := update(ctx, l, key, func(e *Entry[Move]) (action, error) {
		switch {
		case !e.Exists():
			e.Value.State = state // only one that is done with is deleted soon
		case e.Value.State == Proposed:
			e.Value.State = state
			return put, nil
		}
		return leave, nil
	})
	return e.Value, err
}

// Move reads one.
func (l Ledger) Move(ctx context.Context, key string) (Entry[Move], error) {
	return read[Move](ctx, l, key)
}

// Amend changes a committed move if change says so, and returns it as it then is.
func (l Ledger) Amend(ctx context.Context, key string, change func(*Move) bool) (Entry[Move], error) {
	return update(ctx, l, key, func(e *Entry[Move]) (action, error) {
		if (e.Value.State == Committed || e.Value.State == Parked) && change(&e.Value) {
			return put, nil
		}
		return leave, nil
	})
}

// Forget deletes a move, unless it has changed since it was read.
func (l Ledger) Forget(ctx context.Context, e Entry[Move]) error { return e.remove(ctx, l) }

// Moves lists all, the oldest first.
func (l Ledger) Moves(ctx context.Context) ([]MoveKey, error) { return l.listMoves(ctx, moves) }

// MovesOf lists a player's from one room.
func (l Ledger) MovesOf(ctx context.Context, from, player string) ([]MoveKey, error) {
	return l.listMoves(ctx, movesOf(from, player))
}

func (l Ledger) listMoves(ctx context.Context, prefix string) (found []MoveKey, err error) {
	keys, err := l.Store.List(ctx, prefix)
	for _, key := range keys {
		if parts := strings.Split(key, "/"); len(parts) == 5 {
			digits, _, _ := strings.Cut(parts[4], "-")
			millis, parseErr := strconv.ParseInt(digits, 10, 64)
			err, found = errors.Join(err, parseErr), append(found, MoveKey{key, parts[1], parts[3], time.UnixMilli(millis)})
		}
	}
	slices.SortFunc(found, func(a, b MoveKey) int { return a.At.Compare(b.At) })
	return found, err
}
