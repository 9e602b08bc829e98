package cluster

import (
	"bytes"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// The mark of a removal stays until every watch has shown it, or fallen so far behind that it starts again.
const keepRemovals = leaseLength + 2*renewEvery

// peers is what the watch has shown of the other nodes. Only the watch changes them.
type peers struct {
	mu     sync.Mutex
	byID   map[string]*peer
	litter []litter // oldest first
}

type peer struct {
	life    context.Context // ends with its lease
	end     context.CancelFunc
	lease   uint64    // its lease's revision
	renewed time.Time // when that was seen
	entries map[string]*heard
}

type heard struct {
	value []byte
	stale bool // not seen in this session
}

// litter is what to purge from the directory, and when.
type litter struct {
	pattern string
	through uint64
	due     time.Time
}

// watch tells the member of the directory's changes. What it knew from the last
// session stands until the others have had time to write it again.
func (n *node) watch(s *session, updates <-chan jetstream.KeyValueEntry, claimed uint64) {
	defer func() { go discard(updates) }()
	doubting := true
	for {
		var update jetstream.KeyValueEntry
		var open bool
		select {
		case update, open = <-updates:
		case <-s.ctx.Done():
		}
		if !open {
			s.end(errOffline)
			return
		}
		if update == nil {
			continue
		}
		id, rest, _ := strings.Cut(update.Key(), ".")
		key, isEntry := strings.CutPrefix(rest, "entry.")
		switch {
		case isEntry && id == n.id:
			if update.Operation() != jetstream.KeyValuePut {
				n.peers.drop(update.Key(), update.Revision())
			}
		case isEntry:
			n.hearEntry(id, slashed(key), update)
		case rest != "lease":
		case id != n.id:
			n.hearLease(id, update)
		case claimed != 0 && update.Revision() >= claimed:
			s.lease.echo()
			n.loaded()
			if doubting && s.lease.steady() {
				doubting = false
				n.removeStale()
			}
		}
	}
}

// discard frees a watcher's goroutine, which may be waiting to hand over an update.
func discard(updates <-chan jetstream.KeyValueEntry) {
	for open := true; open; {
		select {
		case _, open = <-updates:
		case <-time.After(time.Second):
			return
		}
	}
}

func (n *node) hearEntry(id, key string, update jetstream.KeyValueEntry) {
	p := n.peers.ensure(id)
	old := p.entries[key]
	switch {
	case update.Operation() != jetstream.KeyValuePut:
		if delete(p.entries, key); old != nil {
			n.member.Entry(id, key, nil)
		}
	case old != nil && bytes.Equal(old.value, update.Value()):
		old.stale = false
	default:
		p.entries[key] = &heard{value: update.Value()}
		n.member.Entry(id, key, append([]byte{}, update.Value()...))
	}
}

func (n *node) hearLease(id string, update jetstream.KeyValueEntry) {
	p := n.peers.ensure(id)
	n.peers.mu.Lock()
	p.lease, p.renewed = update.Revision(), time.Now()
	n.peers.mu.Unlock()
	if len(update.Value()) > 0 {
		return
	}
	n.peers.forget(id)
	for key := range p.entries {
		n.member.Entry(id, key, nil)
	}
	n.peers.drop(id+".>", update.Revision())
}

func (n *node) removeStale() {
	for id, p := range n.peers.byID {
		for key, e := range p.entries {
			if e.stale {
				delete(p.entries, key)
				n.member.Entry(id, key, nil)
			}
		}
	}
}

// ensure also admits a node whose lease has not been seen, as the watch may skip to its next renewal.
func (ps *peers) ensure(id string) *peer {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p := ps.byID[id]
	if p == nil {
		p = &peer{renewed: time.Now(), entries: map[string]*heard{}}
		p.life, p.end = context.WithCancel(context.Background())
		ps.byID[id] = p
	}
	return p
}

// life returns what ends with a node's lease, or nil if it is not known to hold one.
func (ps *peers) life(id string) context.Context {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if p := ps.byID[id]; p != nil {
		return p.life
	}
	return nil
}

// doubt begins a session, in which revisions may have started again.
func (ps *peers) doubt() {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.litter = nil
	for _, p := range ps.byID {
		p.lease, p.renewed = 0, time.Now()
		for _, e := range p.entries {
			e.stale = true
		}
	}
}

func (ps *peers) forget(id string) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.byID[id].end()
	delete(ps.byID, id)
}

func (ps *peers) drop(pattern string, through uint64) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.litter = append(ps.litter, litter{pattern, through, time.Now().Add(keepRemovals)})
}

// chores returns the leases that have run out, with their revisions, and takes the litter that is due.
func (ps *peers) chores() (expired map[string]uint64, due []litter) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	expired = map[string]uint64{}
	for id, p := range ps.byID {
		if time.Since(p.renewed) >= leaseLength {
			expired[id] = p.lease
		}
	}
	for len(ps.litter) > 0 && time.Now().After(ps.litter[0].due) {
		due, ps.litter = append(due, ps.litter[0]), ps.litter[1:]
	}
	return expired, due
}

// tidy ends the leases that have run out, and purges what nobody needs. A node that wrote
// an entry after its lease had ended is ended again, once the first end has been purged.
func (n *node) tidy(s *session) (last error) {
	expired, due := n.peers.chores()
	for id, revision := range expired {
		if !s.lease.steady() {
			break
		}
		_, err := s.directory.swap(s.ctx, leaseKey(id), nil, revision)
		if err == nil {
			n.log.Warn("a node has stopped renewing its lease", "id", id)
		} else if !outdated(err) {
			last = err
		}
	}
	for _, l := range due {
		if err := s.directory.purge(s.ctx, l.pattern, l.through); err != nil {
			last = err
			n.peers.drop(l.pattern, l.through)
		}
	}
	return last
}
