package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/storekey"
)

const (
	chunkSize = 256 << 10
	maxValue  = 1<<31 - 1
	// Few, so that a lease's renewal never queues behind much.
	maxChunksInFlight = 8

	sweepEvery = time.Minute
	// By then a writer has given up, or was frozen for so long that NATS has closed its connection.
	abandonedAfter = 3 * longestOperation
)

var errChunkMissing = errors.New("it is damaged: a part is missing")

// chunked names a long value. Its chunks never change, and no other value has its ID.
type chunked struct {
	ID   string `json:"id"`
	Size int    `json:"size"`
}

func (c chunked) valid() bool { return storekey.Valid(c.ID) && c.Size > 0 && c.Size <= maxValue }

// intent is kept while a write could leave chunks that no key points to, so that they are found if its writer dies.
type intent struct {
	ID       string `json:"id"` // also that of the new chunks
	Key      string `json:"key"`
	Revision uint64 `json:"revision"`
	Old      string `json:"old"` // the ID of the chunks that it replaces
}

func intentKey(id string) string { return "intent." + id }

// eachChunk calls do for the parts of a value, several at once, until one fails.
func (n *node) eachChunk(ctx context.Context, id string, value []byte, do func(ctx context.Context, key string, part []byte) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var group sync.WaitGroup
	for i := 0; len(value) > 0 && ctx.Err() == nil; i++ {
		part := value[:min(chunkSize, len(value))]
		value = value[len(part):]
		select {
		case n.chunks <- struct{}{}:
			group.Go(func() {
				defer func() { <-n.chunks }()
				if err := do(ctx, fmt.Sprintf("chunk.%s.%d", id, i), part); err != nil {
					fail(err)
				}
			})
		case <-ctx.Done():
		}
	}
	group.Wait()
	return context.Cause(ctx)
}

func (n *node) upload(ctx context.Context, s *session, to chunked, value []byte) error {
	return n.eachChunk(ctx, to.ID, value, func(ctx context.Context, key string, part []byte) error {
		_, err := s.values.put(ctx, key, part)
		return err
	})
}

func (n *node) download(ctx context.Context, s *session, from chunked) ([]byte, error) {
	value := make([]byte, from.Size)
	return value, n.eachChunk(ctx, from.ID, value, func(ctx context.Context, key string, part []byte) error {
		data, err := s.chunk(ctx, key)
		if err == nil && len(data) != len(part) {
			return errChunkMissing
		}
		copy(part, data)
		return err
	})
}

// chunk asks any replica first, which is quicker, and right if it has the chunk at all.
func (s *session) chunk(ctx context.Context, key string) ([]byte, error) {
	brief, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if held, err := s.values.kv.Get(brief, key); err == nil {
		return held.Value(), nil
	}
	held, err := s.values.get(ctx, key)
	if err != nil {
		return nil, err
	}
	return held.Data, nil
}

func (s *session) purgeChunks(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	return s.values.purge(ctx, "chunk."+id+".*", 0)
}

// finish removes the chunks that a write has made useless, and then its intent.
func (s *session) finish(ctx context.Context, plan intent, useless string) error {
	if err := s.purgeChunks(ctx, useless); err != nil {
		return err
	}
	return s.values.purge(ctx, intentKey(plan.ID), 0)
}

// sweep clears up after writers that died.
func (s *session) sweep(abandonedAfter time.Duration) error {
	keys, now, err := s.values.keys(s.ctx, intentKey("*"))
	for _, key := range keys {
		err = errors.Join(err, s.settle(key, now.Add(-abandonedAfter)))
	}
	return err
}

func (s *session) settle(key string, abandonedBefore time.Time) error {
	held, err := s.values.get(s.ctx, key)
	if err != nil || held.Sequence == 0 {
		return err
	}
	var plan intent
	if err := json.Unmarshal(held.Data, &plan); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	h, err := s.head(s.ctx, plan.Key)
	if err != nil {
		return err
	}
	abandoned := held.Time.Before(abandonedBefore)
	// Of the revisions that a key has left behind, only zero can come back.
	if mayCommit := h.revision == plan.Revision || plan.Revision == 0; mayCommit && !abandoned {
		return nil
	}
	for _, id := range []string{plan.Old, plan.ID} {
		if id != h.chunked.ID {
			err = errors.Join(err, s.purgeChunks(s.ctx, id))
		}
	}
	if err != nil || !abandoned { // its writer may yet add chunks
		return err
	}
	return s.values.purge(s.ctx, key, 0)
}
