package agones

import (
	"context"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/host"
)

const (
	// A server stays allocated for so many beats after its last player, who may be on their way back.
	lingerBeats      = 10
	shutdownAttempts = 3
)

// Run reports on a server until it has stopped, and then tells Agones to shut it down. It pings while the
// server answers, marks it Ready, then Allocated while it has players, and Ready again 20 seconds after the last.
//
// The pings must go on through a drain, so give it a context that SIGTERM
// does not end. If the context does end, Run returns and tells Agones nothing.
func (s *Sidecar) Run(ctx context.Context, server *host.Server) error {
	return s.run(ctx, server.Done(), func() int { return server.Stats().Players })
}

func (s *Sidecar) run(ctx context.Context, done <-chan struct{}, players func() int) error {
	var life lifecycle
	counted := make(chan int, 1)
	// A server that hangs gives no count, and so gets no ping.
	count := func() { counted <- players() }
	go count()
	var next <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-done:
			return s.shutdown(ctx)
		case <-next:
			go count()
		case n := <-counted:
			next = time.After(s.beat)
			s.warn("cannot ping the Agones sidecar", s.post(ctx, "/health"))
			s.warn("cannot set the GameServer's state", life.advance(ctx, s, n))
		}
	}
}

// lifecycle moves a GameServer between Ready and Allocated.
type lifecycle struct {
	played bool // since it was last made Ready
	empty  int  // beats since the last player
}

// advance goes by the state that it reads, as a call that succeeds may yet change nothing.
func (l *lifecycle) advance(ctx context.Context, s *Sidecar, players int) error {
	if l.empty++; players > 0 {
		l.played, l.empty = true, 0
	}
	now, err := s.status(ctx)
	if err != nil {
		return err
	}
	switch now.State {
	case "Shutdown", "Unhealthy", "Error":
	case "Allocated":
		// One that an allocator has taken waits for its players.
		if l.played && l.empty >= lingerBeats {
			err = s.post(ctx, "/ready")
			l.played = err != nil
		}
	case "Ready", "RequestReady", "Reserved":
		if l.played = players > 0; l.played {
			err = s.post(ctx, "/allocate")
		}
	default:
		err = s.post(ctx, "/ready")
	}
	return err
}

func (s *Sidecar) shutdown(ctx context.Context) error {
	for attempt := 1; ; attempt++ {
		err := s.post(ctx, "/shutdown")
		if err == nil {
			return nil
		}
		if attempt == shutdownAttempts {
			return fmt.Errorf("tell Agones of the shutdown: %w", err)
		}
		time.Sleep(s.beat / 8)
	}
}
