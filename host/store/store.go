// Package store keeps what outlives a server: saves, players' records and bans.
package store

import (
	"context"
	"errors"
)

// Store holds values by key. Implement it to keep them in a database of your own.
//
// A key is 1 to 512 bytes: parts of lower-case letters, digits, '-' and '_', each of
// at most 200, joined by '/'. No key is also the leading parts of another.
//
// Methods are called on many goroutines. Each takes effect at one instant, and a read sees every write
// that has returned. After any error but those named, a write may or may not have happened.
type Store interface {
	// Get returns a value and its revision, or [ErrNotFound].
	Get(ctx context.Context, key string) (value []byte, revision uint64, err error)
	// Put replaces the value that has a revision, or with zero makes the first, and
	// otherwise returns [ErrConflict]. The write is whole and durable when it returns.
	// A key never has the same revision twice, even after Delete.
	Put(ctx context.Context, key string, value []byte, revision uint64) (next uint64, err error)
	// Delete removes the value that has a revision, and otherwise returns [ErrConflict].
	Delete(ctx context.Context, key string, revision uint64) error
	// List returns the keys that begin with a prefix, which ends with '/', in any order.
	List(ctx context.Context, prefix string) ([]string, error)
}

var (
	// ErrNotFound means that the key has no value.
	ErrNotFound = errors.New("not found")
	// ErrConflict means that the key has another revision than the one given.
	ErrConflict = errors.New("changed by another writer")
)
