package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/seats"
	"github.com/tickwire/tickwire/internal/secure"
)

// wish is what a player asks /join for.
type wish struct {
	Player, Game, Version, Room, Code string
	Create, Private, Spectator        bool
	Capacity                          int
	Properties                        map[string]string
	// Tried has the rooms that have had no seat for them.
	Tried []string
}

func (s *Server) serveJoin(w http.ResponseWriter, r *http.Request) {
	if s.authenticate == nil {
		refuse(w, http.StatusForbidden, tickwire.Refused, "this server takes only tickets from the game's backend")
		return
	}
	if !s.joins.allow(time.Now(), r) {
		s.log.Warn("an address asks for tickets faster than JoinRate allows", "peer", r.RemoteAddr)
		refuse(w, http.StatusTooManyRequests, tickwire.Refused, "too many have joined from this address; try again in a minute")
		return
	}
	player, err := s.authenticate(r)
	if err != nil {
		refuse(w, http.StatusForbidden, tickwire.Refused, err.Error())
		return
	}
	if err := checkPlayer(player); err != nil {
		refuse(w, http.StatusInternalServerError, tickwire.Refused, err.Error())
		return
	}
	wanted, err := readWish(player, r.URL.Query())
	if err != nil {
		refuse(w, http.StatusBadRequest, tickwire.Refused, err.Error())
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), requestPatience)
	defer cancel()
	seat, err := s.join(ctx, wanted)
	s.answerSeat(w, r, seat, err)
}

func (s *Server) answerSeat(w http.ResponseWriter, r *http.Request, seat response, err error) {
	if err != nil && r.Context().Err() != nil {
		err = errNotHere // the client has gone, which is nothing to log
	}
	if err != nil {
		no := s.refusalFor(err)
		refuse(w, no.Status, no.Reason, no.Why)
		return
	}
	if seat.Room.NodeID == s.id {
		seat.URL = "" // the client knows best how it got here
	}
	answer(w, http.StatusOK, reply{Ticket: seat.Ticket, Room: seat.Room.ID, Code: seat.Room.Code, Server: seat.URL, Others: s.others(seat.Room.NodeID)})
}

func checkPlayer(name string) error {
	if name == "" || len(name) > secure.MaxName || !utf8.ValidString(name) {
		return fmt.Errorf("a player's name is 1 to %d bytes of UTF-8", secure.MaxName)
	}
	if seats.IsBot(name) {
		return fmt.Errorf("a player's name must not start with %q, as those of the server's own bots do", seats.BotPrefix)
	}
	return nil
}

func readWish(player string, query url.Values) (w wish, err error) {
	w = wish{Player: player, Game: query.Get("game"), Version: query.Get("version"), Room: query.Get("room"), Code: plainCode(query.Get("code"))}
	for name, flag := range map[string]*bool{"create": &w.Create, "private": &w.Private, "spectate": &w.Spectator} {
		if *flag, err = strconv.ParseBool(cmp.Or(query.Get(name), "0")); err != nil {
			return w, fmt.Errorf("%s must be 1 or 0", name)
		}
	}
	if w.Capacity, err = strconv.Atoi(cmp.Or(query.Get("capacity"), "0")); err != nil || w.Capacity < 0 {
		return w, errors.New("capacity must be a number of players")
	}
	w.Properties = map[string]string{}
	for name := range query {
		if property, is := strings.CutPrefix(name, "p."); is && query.Get(name) != "" {
			w.Properties[property] = query.Get(name)
		}
	}
	switch chosen := w.Room != "" || query.Get("code") != ""; {
	case query.Get("code") != "" && len(w.Code) != codeLength:
		return w, fmt.Errorf("a room's code has %d letters and digits", codeLength)
	case w.Room != "" && w.Code != "" || chosen && w.Create:
		return w, errors.New("give only one of room, code and create")
	case !w.Create && (w.Private || w.Capacity != 0):
		return w, errors.New("private and capacity go only with create")
	case w.Create && w.Spectator:
		return w, errors.New("a spectator cannot create a room")
	}
	return w, driver.CheckProperties(w.Properties)
}

// join reserves a seat, on whichever node.
func (s *Server) join(ctx context.Context, w wish) (seat response, err error) {
	w.Game = cmp.Or(w.Game, s.game("").Name())
	if err := cmp.Or(s.checkBuild(w.Game, w.Version), s.checkBan(ctx, w.Player)); err != nil {
		return seat, err
	}
	var room listing
	switch {
	case w.Create:
		room, err = s.create(ctx, w)
	case w.Code != "":
		room, err = s.locateCode(ctx, w.Code, w.Version)
	case w.Room != "":
		room, err = s.locate(ctx, w.Room, search{version: w.Version, wake: true, public: true})
	default:
		return s.match(ctx, w)
	}
	if err != nil {
		return seat, err
	}
	return s.reserveIn(ctx, room, w)
}

// checkBuild says why no node could take a client.
func (s *Server) checkBuild(game, version string) error {
	games, versions := map[string]bool{}, map[string]bool{}
	for _, n := range s.nodes() {
		if n.runs(game, version) {
			return nil
		}
		for name, own := range n.Games {
			if games[name] = true; name == game {
				versions[own.Version] = true
			}
		}
	}
	if len(versions) > 0 {
		return outdated(version, slices.Sorted(maps.Keys(versions))...)
	}
	return refusef(http.StatusNotFound, tickwire.Incompatible, "the server has no game %.128q, but %s", game, strings.Join(slices.Sorted(maps.Keys(games)), ", "))
}

func outdated(client string, server ...string) error {
	for i, version := range server {
		server[i] = strconv.Quote(version)
	}
	return refusef(http.StatusConflict, tickwire.Incompatible, "the client is version %.64q, and the server %s; update the game", client, strings.Join(server, " or "))
}

// seatRequest is for the node that has the room.
type seatRequest struct {
	Player, Room, Game, Version string
	Spectator                   bool
	// Moving says that the game asks, and wants no ticket.
	Moving bool
}

func (s *Server) reserveIn(ctx context.Context, room listing, w wish) (response, error) {
	return s.ask(ctx, room.NodeID, request{Reserve: &seatRequest{Player: w.Player, Room: room.ID, Game: w.Game, Version: w.Version, Spectator: w.Spectator}})
}

func (s *Server) reserve(q seatRequest) (response, error) {
	r := s.Room(q.Room)
	switch {
	case r == nil:
		return response{}, errNotHere
	case q.Game != r.game.Name():
		return response{}, refusef(http.StatusConflict, tickwire.Incompatible, "the room's game is %s, not %.128q", r.game.Name(), q.Game)
	case q.Version != r.game.Version() && (q.Version != "" || q.Moving):
		return response{}, outdated(q.Version, r.game.Version())
	case q.Moving:
		return response{}, r.reserve(q)
	}
	if err := r.game.admit(q.Player, r.Info(), q.Spectator); err != nil {
		return response{}, err
	}
	if err := r.reserve(q); err != nil {
		return response{}, err
	}
	return r.ticket(q.Player)
}

func (g *hosted) admit(player string, room RoomInfo, spectator bool) error {
	if g.Admit == nil {
		return nil
	}
	return safely(func() error {
		if err := g.Admit(Applicant{player, room, spectator}); err != nil {
			return refusef(http.StatusForbidden, tickwire.Refused, "%s", err)
		}
		return nil
	})
}

func (r *Room) reserve(q seatRequest) error {
	switch err := r.seats.Reserve(mono.Now(), ticketLifetime, q.Player, q.Spectator, q.Moving); {
	case errors.Is(err, seats.ErrFull):
		return refusef(http.StatusConflict, tickwire.Full, "%s", err)
	case err != nil:
		return errNotHere
	}
	return nil
}

func (r *Room) response() response {
	return response{Room: listing{RoomInfo: r.Info(), NodeID: r.server.id}, URL: r.server.publicURL}
}

func (r *Room) ticket(player string) (reply response, err error) {
	reply = r.response()
	reply.Ticket, err = r.server.key.Ticket(player, r.spec.ID, ticketLifetime)
	return reply, err
}
