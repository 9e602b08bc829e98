package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/storekey"
)

// A lease is a key that its node rewrites by compare-and-swap. Any node that sees it
// unchanged for leaseLength empties it, by the same means, so NATS decides every race.
// JetStream's own expiry would not do: it runs on through an outage, when nobody can renew.
const (
	renewEvery  = time.Second
	leaseLength = 5 * time.Second
	// After a longer time between this node's own renewals, it assumes that others were kept from theirs.
	longestGap = leaseLength / 2
)

var leaseHeld = []byte("held")

func leaseKey(node string) string { return node + ".lease" }

// lease is this node's own, for one session.
type lease struct {
	writing  sync.Mutex
	revision uint64 // zero unless it is held
	resigned bool

	mu      sync.Mutex
	renewed time.Time // when the last good renewal was sent
	since   time.Time // when the last gap ended
	echoed  time.Time // when the watch last showed a renewal
}

func (l *lease) claim(s *session, node string) (_ uint64, err error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.resigned {
		return 0, errClosed
	}
	sent := time.Now()
	if l.revision, err = s.directory.put(s.ctx, leaseKey(node), leaseHeld); err != nil {
		return 0, fmt.Errorf("take out the lease: %w", err)
	}
	l.note(sent)
	l.echo()
	return l.revision, nil
}

func (l *lease) renew(s *session, node string) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.resigned {
		return nil
	}
	ctx, cancel := context.WithTimeout(s.ctx, leaseLength-2*renewEvery)
	defer cancel()
	sent := time.Now()
	revision, err := s.directory.swap(ctx, leaseKey(node), leaseHeld, l.revision)
	if outdated(err) {
		return errors.New("this node's lease ran out")
	} else if err != nil {
		return fmt.Errorf("renew the lease: %w", err)
	}
	l.revision = revision
	if unheard := l.note(sent); unheard > leaseLength {
		return errors.New("the directory has fallen behind")
	}
	return nil
}

// note records a renewal, and returns for how long the watch has shown none.
func (l *lease) note(sent time.Time) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.renewed) > longestGap {
		l.since = time.Now()
	}
	l.renewed = sent
	return time.Since(l.echoed)
}

func (l *lease) echo() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.echoed = time.Now()
}

// steady says whether NATS has worked for so long that every live node has renewed.
func (l *lease) steady() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.renewed) <= longestGap && time.Since(l.since) >= leaseLength
}

// resign sends the last messages, ends the lease and removes the entries.
func (n *node) resign(s *session) error {
	ctx, cancel := context.WithTimeout(s.ctx, longestGap)
	defer cancel()
	defer context.AfterFunc(ctx, func() { s.end(errClosed) })()
	s.flush(ctx)
	s.publishing.Lock()
	defer s.publishing.Unlock()
	s.lease.writing.Lock()
	defer s.lease.writing.Unlock()
	if s.lease.resigned = true; s.lease.revision == 0 {
		return nil
	}
	ended, err := s.directory.put(ctx, leaseKey(n.id), nil)
	if err != nil {
		return err
	}
	return s.directory.purge(ctx, entryKey(n.id, ">"), ended)
}

func (n *node) Alive(ctx context.Context, node string) (bool, error) {
	s, err := n.reach(ctx, node)
	if err != nil {
		return false, err
	}
	ctx, cancel := s.bind(ctx, longestGap)
	defer cancel()
	steady := s.lease.steady()
	held, err := s.directory.get(ctx, leaseKey(node))
	if err != nil {
		return false, s.blame(err)
	}
	if held.Sequence == 0 && (!steady || !s.lease.steady()) {
		return false, errors.New("too soon after reaching NATS to tell whether a node is alive")
	}
	return len(held.Data) > 0, nil
}

// reach returns the session in which to ask about a node.
func (n *node) reach(ctx context.Context, node string) (*session, error) {
	if !storekey.Valid(node) || dotted(node) != node {
		return nil, fmt.Errorf("%.40q is not a node's id", node)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return n.online()
}
