package inspect

import (
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
)

const maxListedClients = 200

// standing is what a client has of an entity.
type standing uint8

const (
	outOfScope standing = iota
	confirmed
	unconfirmed
	overBudget
)

type listedClient struct {
	ID        string  `json:"id"`
	Transport string  `json:"transport"`
	Connected bool    `json:"connected"`
	Spectator bool    `json:"spectator"`
	RTT       float64 `json:"rtt"`
	Loss      float64 `json:"loss"`
	Budget    int     `json:"budget"`
	BytesOut  uint64  `json:"bytesOut"`
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// status answers with a room's counts, and the clients whose ids hold q.
func (r *room) status(request *http.Request) (any, error) {
	wanted, out := request.URL.Query().Get("q"), object{"recording": r.recorder.state()}
	err := r.look(func(w world) error {
		clients, count := []listedClient{}, 0
		for _, group := range []iter.Seq[*tickwire.Player]{w.Players(), w.Spectators()} {
			for p := range group {
				if count++; len(clients) < maxListedClients && containsFold(p.ID(), wanted) {
					link := p.Stats()
					clients = append(clients, listedClient{
						p.ID(), fmt.Sprint(link.Transport), p.Connected(), p.Spectator(), milliseconds(link.RTT), link.Loss, link.Budget, link.BytesOut,
					})
				}
			}
		}
		out["tick"], out["entities"], out["clients"], out["clientCount"] = w.ConfirmedTick(), w.Len(), clients, count
		return nil
	})
	return out, err
}

func (r *room) client(w world, id string) (*tickwire.Player, error) {
	if r.live == nil {
		return nil, missing("a replay does not know what its clients had")
	}
	if p := w.Player(id); p != nil {
		return p, nil
	}
	for p := range w.Spectators() {
		if p.ID() == id {
			return p, nil
		}
	}
	return nil, missing(fmt.Sprintf("%.128q is not in the room", id))
}

func (r *room) follow(id string) (sight edit.Sight, err error) {
	err = r.look(func(w world) error {
		p, err := r.client(w, id)
		if err == nil {
			sight = w.editor.Follow(p)
		}
		return err
	})
	return sight, err
}

func scopeOf(sight edit.Sight) map[tickwire.Entity]standing {
	scope := make(map[tickwire.Entity]standing, len(sight.Ghosts))
	for _, ghost := range sight.Ghosts {
		switch {
		case ghost.Waiting:
			scope[ghost.Entity] = overBudget
		case ghost.Confirmed == 0:
			scope[ghost.Entity] = unconfirmed
		default:
			scope[ghost.Entity] = confirmed
		}
	}
	return scope
}

// sight answers with what a client has, what is on its way, and what became of its events.
func (r *room) sight(request *http.Request) (any, error) {
	sight, err := r.follow(request.URL.Query().Get("client"))
	if err != nil {
		return nil, err
	}
	counts, notes := map[standing]int{}, []object{}
	for _, s := range scopeOf(sight) {
		counts[s]++
	}
	for _, n := range sight.Notes {
		notes = append(notes, object{"tick": n.Tick, "sort": n.Sort, "name": n.Name, "target": handleOf(n.Target), "sent": n.Sent, "why": n.Why})
	}
	out := object{
		"zone": sight.Zone, "radius": sight.Radius, "scope": len(sight.Ghosts), "unconfirmed": counts[unconfirmed],
		"overBudget": counts[overBudget], "removals": sight.Removals, "queued": sight.Queued, "notes": notes,
	}
	if isDrawn(&edit.Row{At: sight.Eye, Placed: sight.Sighted}) {
		out["eye"] = axesOf(sight.Eye)
	}
	return out, nil
}

// handleOf is empty for no entity.
func handleOf(e tickwire.Entity) string {
	if e == (tickwire.Entity{}) {
		return ""
	}
	return e.String()
}
