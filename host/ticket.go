package host

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
)

// ticketLifetime covers a slow handshake.
const ticketLifetime = 30 * time.Second

func admitGuest(*http.Request) (string, error) {
	return "guest-" + strings.ToLower(rand.Text()[:13]), nil
}

func (s *Server) serveJoin(w http.ResponseWriter, r *http.Request) {
	if s.authenticate == nil {
		refuse(w, http.StatusForbidden, tickwire.Refused, "this server takes only tickets from the game's backend")
		return
	}
	player, err := s.authenticate(r)
	if err != nil {
		refuse(w, http.StatusForbidden, tickwire.Refused, err.Error())
		return
	}
	room, err := s.roomOf(r.URL.Query().Get("game"))
	if err != nil {
		refuse(w, http.StatusNotFound, tickwire.Incompatible, err.Error())
		return
	}
	ticket, err := s.key.Ticket(player, room.game.Name(), ticketLifetime)
	if err != nil {
		refuse(w, http.StatusInternalServerError, tickwire.Refused, err.Error())
		return
	}
	answer(w, http.StatusOK, reply{Ticket: ticket})
}

// roomOf finds a game's room, or with no name the first.
func (s *Server) roomOf(game string) (*Room, error) {
	var names []string
	for _, room := range s.openRooms() {
		if game == "" || game == room.game.Name() {
			return room, nil
		}
		names = append(names, room.game.Name())
	}
	return nil, fmt.Errorf("the server has no game %.128q, but %s", game, strings.Join(names, ", "))
}
