package ledger

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/host/store"
)

// Save is a room's world, and what goes with it.
type Save struct {
	Room   Room
	Locked bool
	// Runs are the last few that wrote it, the newest last.
	Runs []string
	// Final is set if no one joined after it. Seats has, by player, the Holder.Seat of their records.
	Final bool
	Seats map[string]string
	// Departures and Arrivals have the keys of the moves that World reflects, until those say so themselves.
	Departures, Arrivals []string
	World                []byte
}

// SaveFile is one run's hold on a room's save. One goroutine at a time may use it.
//
// A write needs the revision that the run last saw, and a run learns one only by reading
// it and then finding that it has the lease. So once a successor has written, no earlier run can.
type SaveFile struct {
	ledger    Ledger
	room, run string
	entry     Entry[Save]
}

// OpenSave reads a room's save for the run that has its lease, or returns nil if there is none.
func (l Ledger) OpenSave(ctx context.Context, room, run string) (*SaveFile, *Save, error) {
	f := &SaveFile{ledger: l, room: room, run: run}
	saved, err := f.read(ctx)
	return f, saved, err
}

func (f *SaveFile) read(ctx context.Context) (saved *Save, err error) {
	e, err := read[Save](ctx, f.ledger, "saves/"+Slug(f.room))
	if err == nil {
		err = f.ledger.Verify(ctx, f.room, f.run)
	}
	if err != nil {
		return nil, err
	}
	if e.Exists() {
		saved = new(e.Value)
	}
	f.entry = Entry[Save]{Key: e.Key, revision: e.revision}
	return saved, nil
}

// Unreadable names the save in an error.
func (f *SaveFile) Unreadable(err error) error { return f.ledger.Unreadable(f.entry.Key, err) }

// Fence is a run's first write. It fails with store.ErrConflict if an earlier run has saved since the read.
func (f *SaveFile) Fence(ctx context.Context, saved Save) error {
	f.entry.Value = saved
	defer func() { f.entry.Value = Save{} }()
	return f.entry.write(ctx, f.ledger)
}

// Write replaces the save, or returns [ErrSuperseded].
func (f *SaveFile) Write(ctx context.Context, saved Save) error {
	return f.fenced(ctx, func() error { return f.Fence(ctx, saved) })
}

// Delete removes the save, and the room's other names.
func (f *SaveFile) Delete(ctx context.Context, room Room) error {
	err := f.fenced(ctx, func() error { return f.entry.remove(ctx, f.ledger) })
	for _, key := range [...]string{roomKey(room.ID), codeKey(room.Code)} {
		if err == nil && room.Named {
			_, err = update(ctx, f.ledger, key, func(*Entry[Room]) (action, error) { return remove, nil })
		}
	}
	return err
}

// fenced tells a successor from a write of its own that seemed to fail and did not.
func (f *SaveFile) fenced(ctx context.Context, write func() error) error {
	err := write()
	if errors.Is(err, store.ErrConflict) {
		if _, err = f.read(ctx); err == nil {
			err = write()
		}
	}
	return err
}

// Backup keeps a copy of a save, of which the game has no place for some part, and returns its key.
func (f *SaveFile) Backup(ctx context.Context, saved Save) (string, error) {
	return backup(ctx, f.ledger, f.entry.Key, saved, saved.World)
}

// backup seals a copy as the original is, so that it can be put in that one's place.
func backup[T any](ctx context.Context, l Ledger, key string, value T, content []byte) (string, error) {
	kind, name, _ := strings.Cut(key, "/")
	sum := sha256.Sum256(content)
	e := Entry[T]{Key: fmt.Sprintf("%s/_before/%s-%x", kind, name, sum[:8]), Value: value}
	if err := e.write(ctx, l); !errors.Is(err, store.ErrConflict) {
		return e.Key, err
	}
	return e.Key, nil
}

func roomKey(id string) string   { return "rooms/" + Slug(id) }
func codeKey(code string) string { return "codes/" + Slug(strings.ToLower(code)) }

// List makes a named room findable while it is closed.
func (l Ledger) List(ctx context.Context, room Room) (err error) {
	for _, key := range [...]string{roomKey(room.ID), codeKey(room.Code)} {
		if err == nil {
			_, err = update(ctx, l, key, func(e *Entry[Room]) (action, error) {
				e.Value = room
				return put, nil
			})
		}
	}
	return err
}

// Listed finds such a room by its id, and Coded by its code.
func (l Ledger) Listed(ctx context.Context, id string) (Entry[Room], error) {
	return read[Room](ctx, l, roomKey(id))
}

// Coded is Listed for a code.
func (l Ledger) Coded(ctx context.Context, code string) (Entry[Room], error) {
	return read[Room](ctx, l, codeKey(code))
}
