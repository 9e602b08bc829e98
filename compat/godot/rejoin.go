package godot

import (
	"time"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// departureLife is far longer than the news that a peer has left takes to reach the others.
const departureLife = 15 * time.Minute

// departures remembers which ids have left lately. Ids share its places, so it may err toward yes.
//
// An ENet client picks its own id, and on another channel its packets can overtake the news that this id has left. A
// target would then read a cache id as the earlier connection numbered it, and a guard as this one did.
type departures [4096]time.Time

func (d *departures) note(id PeerID)        { d[int(id)%len(d)] = time.Now() }
func (d *departures) recent(id PeerID) bool { return time.Since(d[int(id)%len(d)]) < departureLife }

// inFull writes a resolved call or rset with its path in place of a cache id.
func (s *Server) inFull(p godotwire.Packet) []byte {
	if p.Count == 0 {
		p.Data = nil // it would become a bare argument
	}
	return s.codec.Append(nil, &p)
}
