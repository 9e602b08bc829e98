package host

import (
	"context"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/realtime"
)

// work counts goroutines. Unlike with a WaitGroup, they may start at any time, and a wait may give up.
type work struct {
	mu      sync.Mutex
	running int
	idle    chan struct{}
}

func (w *work) start(run func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running++; w.running == 1 {
		w.idle = make(chan struct{})
	}
	go func() {
		defer w.finish()
		run()
	}()
}

func (w *work) finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running--; w.running == 0 {
		close(w.idle)
	}
}

// wait returns at a moment when none is running, or after a time.
func (w *work) wait(limit time.Duration) {
	w.mu.Lock()
	idle := w.idle
	w.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-time.After(limit):
		}
	}
}

// turns is a lock for each name.
type turns struct {
	mu    sync.Mutex
	taken map[string]chan struct{}
}

func (t *turns) take(ctx context.Context, name string) (end func(), err error) {
	for {
		t.mu.Lock()
		other := t.taken[name]
		if other == nil {
			break
		}
		t.mu.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer t.mu.Unlock()
	if t.taken == nil {
		t.taken = map[string]chan struct{}{}
	}
	own := make(chan struct{})
	t.taken[name] = own
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.taken, name)
		close(own)
	}, nil
}

// pause reports false if the context ends first.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

// safely runs some of a game's code away from its room's goroutine, which has a guard of its own.
func safely(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = realtime.Recovered(value)
		}
	}()
	return run()
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// retry repeats a use of the store until it works, is of no use, or the server's life ends.
func (s *Server) retry(hopeless func(error) bool, try func(ctx context.Context) error) error {
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		ctx, cancel := context.WithTimeout(s.life, storePatience)
		err := try(ctx)
		if cancel(); err == nil || hopeless != nil && hopeless(err) {
			return err
		}
		if s.log.Warn("the store has failed, and is tried again", "error", err); !pause(s.life, wait) {
			return err
		}
	}
}
