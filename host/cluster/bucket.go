package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// bucket is a JetStream key-value bucket, with reads that are never stale.
// Its keys have dots between their parts.
type bucket struct {
	kv         jetstream.KeyValue
	js         jetstream.JetStream
	stream     jetstream.Stream
	leader     nats.JetStreamContext // the bucket's own Get may ask a replica that lags
	replicated bool
}

// barrier is a key that is written only to learn that a quorum follows the leader.
const barrier = "barrier"

func openBucket(ctx context.Context, js jetstream.JetStream, name string, storage jetstream.StorageType, replicas int) (b bucket, err error) {
	b.js = js
	if b.kv, err = js.KeyValue(ctx, name); errors.Is(err, jetstream.ErrBucketNotFound) {
		b.kv, err = js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, Storage: storage, Replicas: replicas})
	}
	if err == nil {
		b.stream, err = js.Stream(ctx, "KV_"+name)
	}
	if err != nil {
		return b, fmt.Errorf("open the bucket %s: %w", name, err)
	}
	b.replicated = b.stream.CachedInfo().Config.Replicas > 1
	b.leader, err = js.Conn().JetStream()
	return b, err
}

func dotted(key string) string  { return strings.ReplaceAll(key, "/", ".") }
func slashed(key string) string { return strings.ReplaceAll(key, ".", "/") }

func (b *bucket) subject(key string) string { return "$KV." + b.kv.Bucket() + "." + key }

// get returns what a key holds. Its Sequence is zero if that is nothing.
func (b *bucket) get(ctx context.Context, key string) (*nats.RawStreamMsg, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for {
		held, err := b.leader.GetLastMsg("KV_"+b.kv.Bucket(), b.subject(key), nats.Context(ctx))
		if errors.Is(err, nats.ErrMsgNotFound) {
			held, err = new(nats.RawStreamMsg), nil
		}
		if err != nil || !b.replicated {
			return held, err
		}
		// A leader that was deposed goes on answering for a while, but can commit nothing.
		_, err = b.js.Publish(ctx, b.subject(barrier), nil, jetstream.WithExpectLastSequenceForSubject(held.Sequence, b.subject(key)))
		if !outdated(err) {
			return held, err
		}
		pause(ctx, time.Millisecond)
	}
}

// keys returns the keys that match a pattern, and the server's time.
func (b *bucket) keys(ctx context.Context, pattern string) (keys []string, now time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var committed uint64
	if b.replicated {
		if committed, err = b.kv.Put(ctx, barrier, nil); err != nil {
			return nil, now, err
		}
	}
	info, err := b.stream.Info(ctx, jetstream.WithSubjectFilter(b.subject(pattern)))
	if err != nil {
		return nil, now, err
	}
	if info.State.LastSeq < committed {
		return nil, now, errors.New("NATS is changing its leader")
	}
	prefix := b.subject("")
	for subject := range info.State.Subjects {
		keys = append(keys, strings.TrimPrefix(subject, prefix))
	}
	return keys, cmp.Or(info.TimeStamp, time.Now()), nil // servers before 2.10 give none
}

func (b *bucket) put(ctx context.Context, key string, value []byte) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return b.kv.Put(ctx, key, value)
}

// swap writes a key that has a revision, or with zero one that has none.
func (b *bucket) swap(ctx context.Context, key string, value []byte, revision uint64) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return b.kv.Update(ctx, key, value, revision)
}

// outdated says whether a swap failed because its key has changed, or is changing.
func outdated(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence ||
		refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}

// purge removes, without a trace, what matches a pattern up to a revision, or with zero all of it.
func (b *bucket) purge(ctx context.Context, pattern string, through uint64) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	options := []jetstream.StreamPurgeOpt{jetstream.WithPurgeSubject(b.subject(pattern))}
	if through != 0 {
		options = append(options, jetstream.WithPurgeSequence(through+1))
	}
	return b.stream.Purge(ctx, options...)
}
