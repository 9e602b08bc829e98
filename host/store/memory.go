package store

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/tickwire/tickwire/internal/storekey"
)

// Memory returns an empty store that lasts as long as the process.
func Memory() Store { return &memory{values: map[string]revised{}} }

type memory struct {
	mu     sync.Mutex
	values map[string]revised
	last   uint64
}

type revised struct {
	value    []byte // never written to
	revision uint64
}

func (m *memory) Get(ctx context.Context, key string) ([]byte, uint64, error) {
	if err := cmp.Or(storekey.Check(key), ctx.Err()); err != nil {
		return nil, 0, err
	}
	m.mu.Lock()
	held, ok := m.values[key]
	m.mu.Unlock()
	if !ok {
		return nil, 0, ErrNotFound
	}
	return bytes.Clone(held.value), held.revision, nil
}

func (m *memory) Put(ctx context.Context, key string, value []byte, revision uint64) (uint64, error) {
	if err := cmp.Or(storekey.Check(key), ctx.Err()); err != nil {
		return 0, err
	}
	value = bytes.Clone(value)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values[key].revision != revision {
		return 0, ErrConflict
	}
	m.last++
	m.values[key] = revised{value, m.last}
	return m.last, nil
}

func (m *memory) Delete(ctx context.Context, key string, revision uint64) error {
	if err := cmp.Or(storekey.Check(key), ctx.Err()); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if revision == 0 || m.values[key].revision != revision {
		return ErrConflict
	}
	delete(m.values, key)
	return nil
}

func (m *memory) List(ctx context.Context, prefix string) ([]string, error) {
	if err := cmp.Or(storekey.CheckPrefix(prefix), ctx.Err()); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var keys []string
	for key := range m.values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
