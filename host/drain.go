package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/mono"
)

const (
	// closePatience is how long a closing server waits for its store.
	closePatience = 15 * time.Second
	// signposting is how long a node stays after its players have been sent on, to tell them where to.
	signposting  = time.Second
	shuttingDown = "the server is shutting down"
)

// Drain stops the server gently. It opens no more rooms, and fails /healthz. Saved rooms go to
// other nodes, if there are any. Matches may play on until the context ends. Then it closes.
func (s *Server) Drain(ctx context.Context) error {
	s.drain(ctx, false)
	return s.Close()
}

// drain returns once no room is left to wait for. A patient one also waits for rooms that never end by themselves to empty.
func (s *Server) drain(ctx context.Context, patient bool) {
	s.beginDraining()
	handedOver := false
	for waiting := true; waiting; waiting = waiting && pause(ctx, janitorGap/5) {
		waiting = false
		for _, r := range s.ownRooms() {
			heir := r.file != nil && len(s.heirs(r.spec.Game)) > 0
			if heir || r.spec.Named && !patient || r.seats.CloseIfEmpty(mono.Now(), 0) {
				r.end(ending{suspended, shuttingDown})
			}
			waiting, handedOver = true, handedOver || heir && r.Info().Players > 0
		}
	}
	if handedOver {
		pause(ctx, signposting)
	}
}

func (s *Server) beginDraining() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.draining {
		s.draining = true
		close(s.drainBegun)
		s.announce()
	}
}

func (s *Server) isDraining() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.draining
}

// giveUp drains a server that has lost a goroutine to a game, since only a new process gets that core back.
func (s *Server) giveUp(r *Room) {
	s.log.Error("a room's code does not return, so the room is abandoned and the server drains", "room", r.spec.ID)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return
	}
	s.err = fmt.Errorf("the code of the room %q did not return", r.spec.ID)
	go func() {
		s.drain(s.life, true)
		_ = s.Close() // its errors have been logged
	}()
}

// Close saves the rooms, tells the players, sees them off, and stops. Unless the
// store is slow, it takes at most about three seconds.
func (s *Server) Close() error { return s.close() }

// Done is closed once the server has stopped.
func (s *Server) Done() <-chan struct{} { return s.done }

// Err returns why the server is stopping or has stopped by itself, or nil.
func (s *Server) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *Server) stop() (err error) {
	defer close(s.done)
	defer s.log.Close()
	s.beginDraining()
	defer time.AfterFunc(closePatience, s.endLife).Stop()
	err = s.closeRooms()
	s.work.wait(storePatience)
	s.endLife()
	if s.http != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
		defer cancel()
		_ = s.http.Shutdown(ctx) // Close ends what this leaves
		err = errors.Join(err, s.http.Close())
	}
	if s.hub != nil {
		err = errors.Join(err, s.hub.Close())
	}
	if s.quic != nil {
		err = errors.Join(err, s.quic.Close())
	}
	if s.mesh != nil {
		err = errors.Join(err, s.mesh.Close())
	}
	s.serving.Wait()
	s.work.wait(time.Second)
	return err
}

// closeRooms includes those that were opening.
func (s *Server) closeRooms() error {
	for {
		s.mu.Lock()
		rooms, opening, err := slices.Collect(maps.Values(s.rooms)), s.opening, s.closeErr
		s.mu.Unlock()
		if len(rooms) == 0 && (opening == 0 || !pause(s.life, 10*time.Millisecond)) {
			return err
		}
		for _, r := range rooms {
			r.end(ending{suspended, shuttingDown})
		}
		for _, r := range rooms {
			<-r.done
		}
	}
}
