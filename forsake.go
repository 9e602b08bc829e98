package tickwire

import (
	"sync"

	"github.com/tickwire/tickwire/internal/driver"
)

// roster has a server's open connections, for when its game has panicked or never
// returns. Nothing else of the server can be trusted, or touched, then.
type roster struct {
	mu          sync.Mutex
	connections map[*connection]struct{}
	said        uint64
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

func (s *server) ClosePaths() {
	r := &s.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	for c := range r.connections {
		c.path.Close()
	}
	clear(r.connections)
}
