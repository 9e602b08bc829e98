package host

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/proof"
)

const (
	maxPass = 1024
	// lateJoiners is how long a restored room takes back those who had joined after its save.
	lateJoiners = time.Minute
	// oldNodePatience keeps a node that has just died from holding up the rest of a rejoin.
	oldNodePatience = time.Second
)

// serveRejoin says where a player belongs whose connection has ended.
func (s *Server) serveRejoin(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, maxPass+2)) // one that is cut short fails its check
	pass := strings.TrimSpace(string(body))
	had, ok := proof.Check(s.secret, pass)
	if !ok {
		refuse(w, http.StatusForbidden, tickwire.Refused, "the pass is not from this server, or it has restarted")
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), requestPatience)
	defer cancel()
	seat, err := s.rejoin(ctx, had)
	seat.Ticket = cmp.Or(seat.Ticket, pass)
	s.answerSeat(w, r, seat, err)
}

func (s *Server) rejoin(ctx context.Context, had proof.Seat) (response, error) {
	// The usual case needs no store, and so works while that is down.
	brief, cancel := context.WithTimeout(ctx, oldNodePatience)
	defer cancel()
	seat, atOldNode := s.ask(brief, had.Node, request{Rejoin: &rejoinRequest{Room: had.Room, Had: had}})
	if atOldNode == nil && seat.Ticket == "" {
		return seat, nil
	}
	if err := s.checkBan(ctx, had.Player); err != nil {
		return response{}, err
	}
	if seat, err := s.followMove(ctx, had); !errors.Is(err, errSeatGone) {
		return seat, err
	}
	room, err := s.locate(ctx, had.Room, search{})
	if errors.Is(err, errNoRoom) {
		// A room that is not saved has no lease, so only its node can say that it is gone.
		if errors.Is(atOldNode, errUnsure) {
			if alive, err := s.alive(ctx, had.Node); alive || err != nil {
				return response{}, errUnsure
			}
		}
		return response{}, refusef(http.StatusGone, tickwire.Refused, "the room has closed")
	} else if err != nil {
		return response{}, err
	}
	return s.ask(ctx, room.NodeID, request{Rejoin: &rejoinRequest{Room: had.Room, Had: had, Settled: true}})
}

// followMove finishes the player's last move from where they were, and claims the seat that it holds for them.
func (s *Server) followMove(ctx context.Context, had proof.Seat) (response, error) {
	keys, err := s.ledger.MovesOf(ctx, had.Room, had.Player)
	if err != nil {
		return response{}, err
	}
	for _, key := range slices.Backward(keys) {
		move, err := s.ledger.Move(ctx, key.Key)
		if err != nil {
			return response{}, err
		}
		if move.Value.State == ledger.Committed && move.Value.Run == had.Run {
			room, err := s.settle(ctx, move)
			if errors.Is(err, errNoRoom) {
				break
			} else if err != nil {
				return response{}, err
			}
			return s.ask(ctx, room.NodeID, request{Rejoin: &rejoinRequest{Room: room.ID, Had: had, Moved: true}})
		}
	}
	return response{}, errSeatGone
}

// readmit is for the node that has the room.
func (s *Server) readmit(q rejoinRequest) (response, error) {
	r, had := s.Room(q.Room), q.Had
	if r == nil || r.stopping.Load() {
		return response{}, errNotHere
	}
	taken, awaited := r.seats.Status(had.Player)
	same, restored := had.Run == r.run, had.Run != r.run && slices.Contains(r.runs, had.Run)
	switch {
	case same && taken && !awaited && !q.Moved:
		return r.response(), nil
	case !q.Moved && !q.Settled:
		return response{}, errSeatGone
	case had.Build != proof.Build(r.game.Name(), r.game.Version()):
		return response{}, refusef(http.StatusConflict, tickwire.Incompatible, "the room now runs version %q; update the game", r.game.Version())
	case awaited && (same || restored || q.Moved):
	case had.Run == r.cutShort && !taken && mono.Now()-r.openedAt < lateJoiners:
		return s.reserve(seatRequest{Player: had.Player, Room: q.Room, Game: r.game.Name(), Spectator: had.Spectator})
	default:
		return response{}, errSeatGone
	}
	return r.ticket(had.Player)
}
