package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/mesh"
)

// requestTimeout bounds one round trip, which may wait for a disk.
const requestTimeout = 10 * time.Second

// session is one connection to NATS. Any doubt ends it, with all that it had under way, and
// the node starts another. So nothing waits for an outage to pass or is sent after one.
type session struct {
	ctx   context.Context
	end   context.CancelCauseFunc
	tasks sync.WaitGroup

	conn      *nats.Conn
	directory bucket // leases and entries, in memory
	values    bucket // the store, on disk

	lease      lease
	publishing sync.Mutex // held while an entry is written
	outbox     chan letter
	queued     atomic.Int64 // bytes in the outbox
}

func dial(ctx context.Context, to *target, id string) (*session, error) {
	s := &session{outbox: make(chan letter, maxQueuedMessages)}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	var warnings throttle
	var err error
	s.conn, err = nats.Connect(to.urls, append([]nats.Option{
		nats.Name(to.name + "-" + id),
		nats.NoReconnect(),
		nats.SetCustomDialer(abruptDialer{ctx}),
		nats.Timeout(leaseLength),
		nats.FlusherTimeout(leaseLength),
		nats.PingInterval(2 * renewEvery),
		nats.ClosedHandler(func(conn *nats.Conn) { s.end(cmp.Or(conn.LastError(), nats.ErrConnectionClosed)) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if warnings.allow() {
				to.log.Warn("NATS reports an error", "error", err)
			}
		}),
	}, to.options...)...)
	if err == nil {
		if err = s.openBuckets(ctx, to); err != nil {
			s.conn.Close()
		}
	}
	if err != nil {
		s.end(err)
		return nil, fmt.Errorf("connect to NATS at %s: %w", to.shown, explain(cmp.Or(ctx.Err(), err)))
	}
	return s, nil
}

func explain(err error) error {
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return fmt.Errorf("the credentials are wrong or missing: %w", err)
	case errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return fmt.Errorf("JetStream is off; start nats-server with -js, and allow it for the account: %w", err)
	}
	return err
}

func (s *session) openBuckets(ctx context.Context, to *target) error {
	if limit := s.conn.MaxPayload(); limit < 2*mesh.MaxMessage {
		return fmt.Errorf("its max_payload is %d, and must be at least %d", limit, 2*mesh.MaxMessage)
	}
	ctx, cancel := s.bind(ctx, requestTimeout)
	defer cancel()
	js, err := jetstream.New(s.conn)
	if err != nil {
		return err
	}
	account, err := js.AccountInfo(ctx)
	if err != nil {
		return err
	}
	if s.values, err = openBucket(ctx, js, to.name+"-store", jetstream.FileStorage, to.replicas); err != nil {
		return err
	}
	if s.values.replicated && account.API.Level < 1 {
		return errors.New("more than one replica needs nats-server 2.11 or later")
	}
	s.directory, err = openBucket(ctx, js, to.name+"-nodes", jetstream.MemoryStorage, to.replicas)
	return err
}

// bind returns a context that also ends with the session, and after a time.
func (s *session) bind(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	stop := context.AfterFunc(s.ctx, cancel)
	return ctx, func() { stop(); cancel() }
}

// blame replaces an error that is only the echo of the session's end.
func (s *session) blame(err error) error {
	if s.ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, nats.ErrConnectionClosed)) {
		return errOffline
	}
	return err
}

// every calls do at intervals, until the session ends.
func (s *session) every(interval time.Duration, do func()) {
	s.tasks.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				do()
			case <-s.ctx.Done():
				return
			}
		}
	})
}

// pause waits, and says whether the context outlasted that.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

// throttle keeps a repeated warning from filling the log.
type throttle struct{ next atomic.Int64 }

func (t *throttle) allow() bool {
	now, next := time.Now().Unix(), t.next.Load()
	return now >= next && t.next.CompareAndSwap(next, now+30)
}
