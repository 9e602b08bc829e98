// Package ledger is what servers keep in their store, and the order of reads and writes
// that keeps it right when one of them dies or is cut off. docs/saves.md lists the keys.
package ledger

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/save"
)

// Ledger is safe for concurrent use.
type Ledger struct{ Store store.Store }

// Entry is a value as it was read, or a zero one for a key that has none.
type Entry[T any] struct {
	Value    T
	Key      string
	revision uint64
}

// Exists reports whether the store has it.
func (e *Entry[T]) Exists() bool { return e.revision != 0 }

// kindOf is the first part of a key.
func kindOf(key string) string {
	kind, _, _ := strings.Cut(key, "/")
	return kind
}

func read[T any](ctx context.Context, l Ledger, key string) (e Entry[T], err error) {
	data, revision, err := l.Store.Get(ctx, key)
	if e.Key = key; errors.Is(err, store.ErrNotFound) {
		return e, nil
	} else if err != nil {
		return e, err
	}
	if err = save.Open(data, kindOf(key), &e.Value); err != nil {
		return Entry[T]{Key: key}, l.Unreadable(key, err)
	}
	e.revision = revision
	return e, nil
}

// write fails with store.ErrConflict if the entry has changed since it was read.
func (e *Entry[T]) write(ctx context.Context, l Ledger) error {
	data, err := save.Seal(kindOf(e.Key), &e.Value)
	if err != nil {
		return err
	}
	revision, err := l.Store.Put(ctx, e.Key, data, e.revision)
	if err == nil {
		e.revision = revision
	}
	return err
}

func (e *Entry[T]) remove(ctx context.Context, l Ledger) error {
	if !e.Exists() {
		return nil
	}
	err := l.Store.Delete(ctx, e.Key, e.revision)
	if err == nil {
		e.revision = 0
	}
	return err
}

type action uint8

const (
	leave action = iota
	put
	remove
)

// update reads an entry and does as decide says, again if another writer comes between.
func update[T any](ctx context.Context, l Ledger, key string, decide func(e *Entry[T]) (action, error)) (Entry[T], error) {
	for {
		e, err := read[T](ctx, l, key)
		what := leave
		if err == nil {
			what, err = decide(&e)
		}
		switch {
		case err != nil || what == leave:
			return e, err
		case what == put:
			err = e.write(ctx, l)
		default:
			err = e.remove(ctx, l)
		}
		if !errors.Is(err, store.ErrConflict) {
			return e, err
		}
		if ctx.Err() != nil {
			return e, ctx.Err()
		}
	}
}

// UnreadableError names stored data that is of no use to this build. Nothing overwrites it.
type UnreadableError struct {
	Name string
	Err  error
}

func (e *UnreadableError) Error() string {
	return fmt.Sprintf("%s cannot be opened, and is left as it is: %v", e.Name, e.Err)
}

func (e *UnreadableError) Unwrap() error { return e.Err }

// Unreadable names a key as the user knows it: by its file, if it has one.
func (l Ledger) Unreadable(key string, err error) error {
	if folder, ok := l.Store.(interface{ Path(key string) string }); ok {
		key = folder.Path(key)
	}
	return &UnreadableError{key, err}
}

// Slug makes a name a part of a key. A plain one stays as it is, and no two have the same.
func Slug(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	if plain == name && name != "" && len(name) <= 64 {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return plain[:min(len(plain), 31)] + "_" + hex.EncodeToString(sum[:16])
}

// NewID returns 16 letters and digits that nothing else has.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

// Secret returns the one that all who share the store have.
func (l Ledger) Secret(ctx context.Context) ([]byte, error) {
	e, err := update(ctx, l, "secret", func(e *Entry[[]byte]) (action, error) {
		if e.Exists() {
			return leave, nil
		}
		e.Value = make([]byte, 32)
		_, _ = rand.Read(e.Value) // it never fails
		return put, nil
	})
	return e.Value, err
}
