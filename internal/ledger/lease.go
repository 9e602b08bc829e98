package ledger

import (
	"context"
	"errors"
	"time"
)

// Room is what a room is, wherever it runs.
type Room struct {
	ID, Game, Version, Code string
	Properties              map[string]string
	// Named is set if the game chose the id.
	Named, Private, Saved bool
	Capacity, Spectators  int
	// Idle is zero for a room that stays open when empty.
	Idle time.Duration
}

// Lease says who runs a room that is named or saved. It is good while that node's own lease on the cluster is.
type Lease struct {
	Room Room
	// Node is "" while the room waits for one. Run names this opening of the room.
	Node, Run string
	// Crashes counts those in a row, and NotBefore, in Unix milliseconds, is when to try again.
	Crashes   int
	NotBefore int64
	// Halted is set after its code did not return. That costs a node, so it is not opened again unasked.
	Halted bool
}

// ErrSuperseded means that another run has taken over.
var ErrSuperseded = errors.New("another node has taken over")

// ErrHalted means that a room is not to be opened unasked.
var ErrHalted = errors.New("the room has crashed")

// HeldError means that a live node runs the room.
type HeldError struct{ Node string }

func (*HeldError) Error() string { return "the room is open already" }

const leases = "leases/"

// Lease returns a room's.
func (l Ledger) Lease(ctx context.Context, room string) (Entry[Lease], error) {
	return read[Lease](ctx, l, leases+Slug(room))
}

// Leases returns those of the rooms that skip does not know by their slugs, and any errors.
func (l Ledger) Leases(ctx context.Context, skip func(slug string) bool) (found []Lease, err error) {
	keys, err := l.Store.List(ctx, leases)
	for _, key := range keys {
		if !skip(key[len(leases):]) && ctx.Err() == nil {
			e, readErr := read[Lease](ctx, l, key)
			if err = errors.Join(err, readErr); e.Exists() {
				found = append(found, e.Value)
			}
		}
	}
	return found, err
}

// Claimed is what came of a claim.
type Claimed struct {
	// Before is the lease that was there, if any.
	Before *Lease
	// Written is set if the new one may be in the store, even after an error.
	Written bool
}

// Claim takes a room's lease unless holds says that its node still does. Only a deliberate one takes a halted room's.
func (l Ledger) Claim(ctx context.Context, lease Lease, deliberate bool, holds func(node string) (bool, error)) (c Claimed, err error) {
	_, err = update(ctx, l, leases+Slug(lease.Room.ID), func(e *Entry[Lease]) (action, error) {
		if c = (Claimed{}); e.Value.Halted && !deliberate {
			return leave, ErrHalted
		}
		if e.Value.Node != "" {
			if held, err := holds(e.Value.Node); err != nil {
				return leave, err
			} else if held {
				return leave, &HeldError{e.Value.Node}
			}
		}
		if e.Exists() {
			c.Before, lease.Crashes = new(e.Value), e.Value.Crashes
		}
		e.Value, c.Written = lease, true
		return put, nil
	})
	return c, err
}

// Verify returns [ErrSuperseded] unless a run has a room's lease.
func (l Ledger) Verify(ctx context.Context, room, run string) error {
	e, err := l.Lease(ctx, room)
	if err == nil && e.Value.Run != run {
		return ErrSuperseded
	}
	return err
}

// Release gives up a run's lease, if it has it still. The room then waits for
// another node, if change is set and says so.
func (l Ledger) Release(ctx context.Context, room, run string, change func(*Lease) (resume bool)) error {
	_, err := update(ctx, l, leases+Slug(room), func(e *Entry[Lease]) (action, error) {
		if !e.Exists() || e.Value.Run != run {
			return leave, nil
		}
		if e.Value.Node, e.Value.Run = "", ""; change != nil && change(&e.Value) {
			return put, nil
		}
		return remove, nil
	})
	return err
}
