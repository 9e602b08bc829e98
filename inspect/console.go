package inspect

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/console"
)

const (
	maxSessions, maxSessionID = 16, 128
	sessionLife               = time.Hour
)

// sessions holds the consoles' Lua states, the least recently used first.
type sessions struct {
	mu   sync.Mutex
	held []session
}

type session struct {
	*console.Session
	room *room
	id   string
	used time.Time
}

func (s *sessions) get(r *room, id string) *console.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := session{room: r, id: id}
	if at := slices.IndexFunc(s.held, func(held session) bool { return held.room == r && held.id == id }); at >= 0 {
		found = s.held[at]
		s.held = slices.Delete(s.held, at, at+1)
	} else {
		found.Session = console.New(func(run func(*tickwire.World)) error {
			defer r.index.outdate()
			return r.live.Do(run)
		})
	}
	if found.used = time.Now(); len(s.held) == maxSessions {
		s.dropOldest()
	}
	s.held = append(s.held, found)
	return found.Session
}

func (s *sessions) expire(before time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.held) > 0 && s.held[0].used.Before(before) {
		s.dropOldest()
	}
}

func (s *sessions) dropOldest() {
	s.held[0].Close()
	s.held = slices.Delete(s.held, 0, 1)
}

func (i *Inspector) runConsole(r *room, request *http.Request) (any, error) {
	var body struct{ Session, Code string }
	switch err := readJSON(request, &body); {
	case err != nil:
		return nil, err
	case r.live == nil:
		return nil, errors.New("a replay has no console, since it cannot be changed")
	case len(body.Session) > maxSessionID:
		return nil, errors.New("the session's id is too long")
	}
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	defer context.AfterFunc(i.ctx, cancel)()
	output, err := i.sessions.get(r, body.Session).Run(ctx, body.Code)
	out := object{"output": output}
	if err != nil {
		out["error"] = err.Error()
	}
	return out, nil
}
