package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh"
)

const redialEvery = 250 * time.Millisecond

var (
	errOffline = errors.New("no connection to NATS")
	errClosed  = errors.New("this node has left the cluster")
)

// node is a [mesh.Mesh] on NATS. It holds what outlasts a session.
type node struct {
	*target
	id      string
	life    context.Context
	leave   context.CancelFunc
	stopped chan struct{}
	session atomic.Pointer[session]

	member   mesh.Member // set before joining closes
	joining  chan struct{}
	joined   chan struct{}
	loaded   func() // closes joined
	own      entries
	peers    peers
	answers  chan struct{} // one for each request being answered
	hearing  sync.Mutex
	chunks   chan struct{} // one for each chunk on its way
	warnings throttle
}

func connect(ctx context.Context, to *target) (*node, error) {
	n := &node{
		target: to, id: newID(),
		stopped: make(chan struct{}), joining: make(chan struct{}), joined: make(chan struct{}),
		answers: make(chan struct{}, maxAnswers), chunks: make(chan struct{}, maxChunksInFlight),
		own:   entries{all: map[string]*entry{}, dirty: map[string]bool{}, changed: make(chan struct{}, 1)},
		peers: peers{byID: map[string]*peer{}},
	}
	n.loaded = sync.OnceFunc(func() { close(n.joined) })
	s, err := dial(ctx, to, n.id)
	if err != nil {
		return nil, err
	}
	n.life, n.leave = context.WithCancel(context.Background())
	n.session.Store(s)
	go func() {
		defer close(n.stopped)
		for ; s != nil; s = n.redial(s) {
			n.serve(s)
		}
	}()
	return n, nil
}

// newID returns 80 random bits.
func newID() string { return strings.ToLower(rand.Text()[:16]) }

// serve returns once the session has ended and nothing of it runs.
func (n *node) serve(s *session) {
	s.tasks.Go(s.post)
	s.every(sweepEvery, func() { n.warn(s, "cannot clear unfinished writes out of NATS", s.sweep(abandonedAfter)) })
	s.tasks.Go(func() {
		select {
		case <-n.joining:
			if err := n.attend(s); err != nil {
				s.end(err)
			}
		case <-s.ctx.Done():
		}
	})
	select {
	case <-s.ctx.Done():
	case <-n.life.Done():
		n.warn(s, "cannot give up the lease, which will run out instead", n.resign(s))
		s.end(errClosed)
	}
	s.conn.Close()
	s.tasks.Wait()
}

// attend starts all that a member does in a session.
func (n *node) attend(s *session) error {
	slow := time.AfterFunc(requestTimeout, func() { s.end(errors.New("NATS does not answer")) })
	defer slow.Stop()
	if err := n.listen(s); err != nil {
		return err
	}
	watcher, err := s.directory.kv.WatchAll(s.ctx)
	if err != nil {
		return err
	}
	n.peers.doubt()
	claimed, err := s.lease.claim(s, n.id)
	s.tasks.Go(func() { n.watch(s, watcher.Updates(), claimed) })
	if err != nil {
		return err
	}
	s.every(renewEvery, func() {
		if err := s.lease.renew(s, n.id); err != nil {
			s.end(err)
		}
	})
	s.every(renewEvery/4, func() { n.warn(s, "cannot tidy the directory in NATS", n.tidy(s)) })
	s.tasks.Go(func() { n.publish(s) })
	return nil
}

// redial returns the next session, or nil once the node has closed.
func (n *node) redial(last *session) *session {
	if n.life.Err() == nil {
		n.log.Warn("lost NATS; running rooms go on", "nats", n.shown, "error", context.Cause(last.ctx))
	}
	var reminders throttle
	for pause(n.life, redialEvery) {
		s, err := dial(n.life, n.target, n.id)
		if err == nil {
			n.log.Info("NATS is back", "nats", n.shown)
			n.session.Store(s)
			return s
		}
		if n.life.Err() == nil && reminders.allow() {
			n.log.Warn("still without NATS", "error", err)
		}
	}
	return nil
}

func (n *node) warn(s *session, what string, err error) {
	if err != nil && s.ctx.Err() == nil && n.warnings.allow() {
		n.log.Warn(what, "error", err)
	}
}

// online returns the session, if it lasts.
func (n *node) online() (*session, error) {
	if n.life.Err() != nil {
		return nil, errClosed
	}
	if s := n.session.Load(); s.ctx.Err() == nil {
		return s, nil
	}
	return nil, errOffline
}

func (n *node) ID() string         { return n.id }
func (n *node) Store() store.Store { return sharedStore{n} }

func (n *node) Join(ctx context.Context, member mesh.Member) error {
	if _, err := n.online(); err != nil {
		return fmt.Errorf("join the cluster: %w", err)
	}
	if n.member != nil {
		return errors.New("join the cluster: another server has this connection; connect once for each")
	}
	n.member = member
	close(n.joining)
	ctx, cancel := context.WithTimeout(ctx, 2*requestTimeout)
	defer cancel()
	select {
	case <-n.joined:
		return nil
	case <-n.life.Done():
		return errClosed
	case <-ctx.Done():
		return fmt.Errorf("join the cluster through NATS at %s: %w", n.shown, ctx.Err())
	}
}

func (n *node) Close() error {
	n.leave()
	<-n.stopped
	n.hearing.Lock() // waits for a message that is being heard
	defer n.hearing.Unlock()
	return nil
}
