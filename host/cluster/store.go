package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/storekey"
)

const (
	maxInline        = 32 << 10
	longestOperation = 10 * time.Minute

	// The first byte of what a key holds. One that holds no bytes is being deleted.
	inlineTag  = 'v'
	chunkedTag = 'c'

	valuePrefix = "value."
)

func valueKey(key string) string { return valuePrefix + dotted(key) }

// sharedStore is a [store.Store] in a bucket. A revision is the bucket's.
type sharedStore struct{ *node }

// head is what a key holds: a short value, or where to find a long one.
type head struct {
	revision uint64
	inline   []byte
	chunked  chunked
}

func (st sharedStore) do(ctx context.Context, key string, invalid error, operate func(context.Context, *session) error) error {
	if err := cmp.Or(invalid, ctx.Err()); err != nil {
		return err
	}
	s, err := st.online()
	if err == nil {
		ctx, cancel := s.bind(ctx, longestOperation)
		defer cancel()
		err = s.blame(operate(ctx, s))
	}
	if err == nil || errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrNotFound) {
		return err
	}
	return fmt.Errorf("%s in NATS: %w", key, err)
}

func (s *session) head(ctx context.Context, key string) (head, error) {
	held, err := s.values.get(ctx, valueKey(key))
	if err != nil || held.Sequence == 0 {
		return head{}, err
	}
	h := head{revision: held.Sequence}
	switch {
	case len(held.Data) == 0:
		// List sees the key until it is purged, so whoever learns of a deletion first finishes it.
		return head{}, s.values.purge(ctx, valueKey(key), held.Sequence)
	case held.Data[0] == inlineTag:
		h.inline = held.Data[1:]
	case held.Data[0] != chunkedTag || json.Unmarshal(held.Data[1:], &h.chunked) != nil || !h.chunked.valid():
		return head{}, errors.New("it is damaged, or was written by something else")
	}
	return h, nil
}

func (st sharedStore) Get(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	err = st.do(ctx, key, storekey.Check(key), func(ctx context.Context, s *session) error {
		for {
			h, err := s.head(ctx, key)
			switch {
			case err != nil:
				return err
			case h.revision == 0:
				return store.ErrNotFound
			case h.revision == revision: // so it was no writer that took the chunk away
				return errChunkMissing
			}
			if value, revision = h.inline, h.revision; h.chunked.ID == "" {
				return nil
			}
			if value, err = st.download(ctx, s, h.chunked); !errors.Is(err, errChunkMissing) {
				return err
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	return value, revision, nil
}

func (st sharedStore) Put(ctx context.Context, key string, value []byte, revision uint64) (next uint64, err error) {
	err = st.do(ctx, key, storekey.Check(key), func(ctx context.Context, s *session) error {
		if len(value) > maxValue {
			return fmt.Errorf("%d bytes are more than the %d that a value may have", len(value), maxValue)
		}
		if len(value) > maxInline {
			next, err = st.replace(ctx, s, key, revision, nil, value)
		} else {
			next, err = st.replace(ctx, s, key, revision, append([]byte{inlineTag}, value...), nil)
		}
		return err
	})
	return next, err
}

func (st sharedStore) Delete(ctx context.Context, key string, revision uint64) error {
	return st.do(ctx, key, storekey.Check(key), func(ctx context.Context, s *session) error {
		if revision == 0 {
			return store.ErrConflict
		}
		emptied, err := st.replace(ctx, s, key, revision, nil, nil)
		if err != nil {
			return err
		}
		return s.values.purge(ctx, valueKey(key), emptied)
	})
}

// replace makes a key that has a revision hold data or, if there is one, point to a long value.
func (st sharedStore) replace(ctx context.Context, s *session, key string, revision uint64, data, long []byte) (uint64, error) {
	old, err := s.head(ctx, key)
	if err != nil {
		return 0, err
	}
	if old.revision != revision {
		return 0, store.ErrConflict
	}
	if long == nil && old.chunked.ID == "" {
		return s.commit(ctx, key, data, revision)
	}
	plan := intent{ID: newID(), Key: key, Revision: revision, Old: old.chunked.ID}
	if _, err := s.values.put(ctx, intentKey(plan.ID), encode(nil, plan)); err != nil {
		return 0, err
	}
	if long != nil {
		where := chunked{ID: plan.ID, Size: len(long)}
		if err := st.upload(ctx, s, where, long); err != nil {
			st.warn(s, "cannot clear a failed write out of NATS", s.purgeChunks(s.ctx, plan.ID))
			return 0, err
		}
		data = encode([]byte{chunkedTag}, where)
	}
	next, err := s.commit(ctx, key, data, revision)
	switch {
	case err == nil:
		st.warn(s, "cannot clear an old value out of NATS", s.finish(ctx, plan, plan.Old))
	case errors.Is(err, store.ErrConflict):
		st.warn(s, "cannot clear a refused write out of NATS", s.finish(ctx, plan, plan.ID))
	}
	return next, err
}

// commit swaps a key. NATS also refuses while another write to it is under
// way, which may yet fail, so only a read shows that there is a conflict.
func (s *session) commit(ctx context.Context, key string, data []byte, revision uint64) (uint64, error) {
	for {
		next, err := s.values.swap(ctx, valueKey(key), data, revision)
		if !outdated(err) {
			return next, err
		}
		if h, err := s.head(ctx, key); err != nil || h.revision != revision {
			return 0, cmp.Or(err, store.ErrConflict)
		}
	}
}

func (st sharedStore) List(ctx context.Context, prefix string) (keys []string, err error) {
	err = st.do(ctx, prefix, storekey.CheckPrefix(prefix), func(ctx context.Context, s *session) error {
		keys, _, err = s.values.keys(ctx, valueKey(prefix)+">")
		return err
	})
	for i, key := range keys {
		keys[i] = slashed(strings.TrimPrefix(key, valuePrefix))
	}
	return keys, err
}

func encode[T chunked | intent](to []byte, value T) []byte {
	text, _ := json.Marshal(value) // they hold only strings and numbers
	return append(to, text...)
}
