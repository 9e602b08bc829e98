package tickwire

import (
	"cmp"
	"sync"

	"github.com/tickwire/tickwire/internal/driver"
)

// roster has a server's open connections and its tape, for when its game has panicked or never
// returns. Nothing else of the server can be trusted, or touched, then.
type roster struct {
	mu          sync.Mutex
	connections map[*connection]struct{}
	said        uint64
	tape        driver.Tape
}

func (r *roster) add(c *connection) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.connections[c] = struct{}{}
}

// close closes a connection's path, unless that has been done.
func (r *roster) close(c *connection) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, open := r.connections[c]; open {
		delete(r.connections, c)
		c.path.Close()
	}
}

func (s *server) Forsake(why driver.Farewell) {
	r := &s.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	r.said++
	reason := newDisconnect(Reason(why.Reason), why.Detail).encode()
	for c := range r.connections {
		c.path.Send(0, c.link.LastWord(r.said, reason))
	}
}

func (r *roster) setTape(tape driver.Tape) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tape = cmp.Or(r.tape, tape)
	return r.tape == tape
}

func (r *roster) currentTape() driver.Tape {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tape
}

func (r *roster) endTape() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tape != nil {
		r.tape.End()
	}
	r.tape = nil
}

func (s *server) ClosePaths(gone bool) {
	r := &s.roster
	// With the tick that panicked, a replay panics too.
	if gone && s.taping != nil {
		t := s.taping
		if t.last != nil {
			t.tape.Add(t.last)
		}
		if t.stepping || len(t.frame.Before) > 0 {
			t.tape.Add(t.frame)
		}
	}
	r.endTape()
	r.mu.Lock()
	defer r.mu.Unlock()
	for c := range r.connections {
		c.path.Close()
	}
	clear(r.connections)
}
