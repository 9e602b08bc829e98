package store

import (
	"context"
	"errors"
	"sync"
)

var errClosed = errors.New("the store is closed")

// turns lets one call at a time at each key, and remembers only the keys in use.
type turns struct {
	mu     sync.Mutex
	busy   map[string]chan struct{}
	closed bool
	active sync.WaitGroup
}

// take waits for a key, and returns what gives it back.
func (t *turns) take(ctx context.Context, key string) (func(), error) {
	for ctx.Err() == nil {
		t.mu.Lock()
		if t.closed {
			t.mu.Unlock()
			return nil, errClosed
		}
		free, taken := t.busy[key]
		if !taken {
			t.busy[key] = make(chan struct{})
			t.active.Add(1)
			t.mu.Unlock()
			return func() { t.give(key) }, nil
		}
		t.mu.Unlock()
		select {
		case <-free:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

func (t *turns) give(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	close(t.busy[key])
	delete(t.busy, key)
	t.active.Done()
}

// close refuses new calls and waits for those under way. It says whether it was the first.
func (t *turns) close() bool {
	t.mu.Lock()
	first := !t.closed
	t.closed = true
	t.mu.Unlock()
	t.active.Wait()
	return first
}
