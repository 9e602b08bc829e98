package cluster

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/storekey"
)

func entryKey(node, key string) string { return node + ".entry." + dotted(key) }

// entries are this node's own. Only the newest value of each waits to go out.
type entries struct {
	mu      sync.Mutex
	all     map[string]*entry
	dirty   map[string]bool
	changed chan struct{}
}

type entry struct {
	value []byte // nil while its removal waits
	sent  bool   // others may have heard of it
}

func (n *node) Publish(key string, value []byte) {
	if !storekey.Valid(key) || len(value) > mesh.MaxMessage {
		if n.warnings.allow() {
			n.log.Warn("an entry has a bad key or is too long for the directory", "key", key, "bytes", len(value))
		}
		return
	}
	own := &n.own
	own.mu.Lock()
	defer own.mu.Unlock()
	e := own.all[key]
	switch {
	case value == nil && (e == nil || !e.sent):
		delete(own.all, key)
		delete(own.dirty, key)
		return
	case e == nil:
		e = new(entry)
		own.all[key] = e
	case (value == nil) == (e.value == nil) && bytes.Equal(value, e.value):
		return
	}
	e.value, own.dirty[key] = bytes.Clone(value), true
	select {
	case own.changed <- struct{}{}:
	default:
	}
}

// publish sends every entry, as NATS may have lost any, and then those that change.
func (n *node) publish(s *session) {
	own := &n.own
	own.mu.Lock()
	for key := range own.all {
		own.dirty[key] = true
	}
	own.mu.Unlock()
	for {
		own.mu.Lock()
		keys := slices.Collect(maps.Keys(own.dirty))
		own.mu.Unlock()
		for _, key := range keys {
			for err := n.publishOne(s, key); err != nil; err = n.publishOne(s, key) {
				// After anything but a refusal, the write could still arrive, and undo a later one.
				if _, refused := errors.AsType[*jetstream.APIError](err); !refused {
					s.end(err)
				}
				if n.warn(s, "cannot write to the directory in NATS", err); !pause(s.ctx, renewEvery) {
					return
				}
			}
		}
		select {
		case <-own.changed:
		case <-s.ctx.Done():
			return
		}
	}
}

func (n *node) publishOne(s *session, key string) error {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	if n.life.Err() != nil { // no entry may follow the lease's end
		return nil
	}
	own := &n.own
	own.mu.Lock()
	e := own.all[key]
	if e == nil {
		own.mu.Unlock()
		return nil
	}
	value := e.value
	e.sent = true
	delete(own.dirty, key)
	own.mu.Unlock()

	if value != nil {
		_, err := s.directory.put(s.ctx, entryKey(n.id, key), value)
		return err
	}
	ctx, cancel := context.WithTimeout(s.ctx, requestTimeout)
	defer cancel()
	if err := s.directory.kv.Delete(ctx, entryKey(n.id, key)); err != nil {
		return err
	}
	own.mu.Lock()
	defer own.mu.Unlock()
	if e.value == nil {
		delete(own.all, key)
		delete(own.dirty, key)
	}
	return nil
}
