package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/ledger"
)

// match is join-or-create.
func (s *Server) match(ctx context.Context, w wish) (response, error) {
	full := error(refusef(http.StatusNotFound, tickwire.Full, "no room of that sort has a free seat"))
	candidates, err := s.firstChoices(ctx, w)
	if err != nil {
		return response{}, err
	}
	for candidates = append(candidates, s.candidates(w)...); ctx.Err() == nil; candidates = s.candidates(w) {
		made := len(candidates) == 0
		if made {
			room, err := s.askForMatch(ctx, w)
			if errors.Is(err, errNoCreating) {
				err = full
			}
			if err != nil {
				return response{}, err
			}
			candidates = append(candidates, room)
		}
		for _, room := range candidates {
			seat, err := s.reserveIn(ctx, room, w)
			if w.Tried = append(w.Tried, room.ID); isUnsuitable(err) {
				// Or one who is let into no room would have rooms made without end.
				if full = err; made && !isFull(err) {
					return seat, err
				}
			} else if room.ID == w.Game || !errors.Is(err, errNotHere) && !errors.Is(err, errUnsure) {
				// A main room that is changing nodes is waited for, or the players would split.
				return seat, err
			}
		}
	}
	return response{}, ctx.Err()
}

// firstChoices are a room of this node's where the player has a seat, and the main room. Those
// are asked even if they look full.
func (s *Server) firstChoices(ctx context.Context, w wish) (rooms []listing, err error) {
	for _, r := range s.ownRooms() {
		if taken, _ := r.seats.Status(w.Player); taken && w.fits(r.Info()) {
			rooms = append(rooms, r.response().Room)
		}
	}
	main, listed := s.find(w.Game)
	if g := s.game(w.Game); !listed && g != nil && !g.NoMain && len(w.Properties) == 0 {
		if main, err = s.locate(ctx, w.Game, search{version: w.Version, wake: true}); errors.Is(err, errNoRoom) {
			err = errNotHere // the janitor will open it
		} else if errors.Is(err, errCrashed) && g.Created != nil {
			return rooms, nil
		}
	}
	if err == nil && w.fits(main.RoomInfo) {
		rooms = append(rooms, main)
	}
	return rooms, err
}

func (w *wish) fits(room RoomInfo) bool {
	for name, value := range w.Properties {
		if room.Properties[name] != value {
			return false
		}
	}
	return room.Game == w.Game && !room.Private && (w.Version == "" || room.Version == w.Version) && !slices.Contains(w.Tried, room.ID)
}

// candidates returns the rooms that seem to have a seat. The fullest is first, so that matches fill.
func (s *Server) candidates(w wish) []listing {
	rooms := s.listings(func(l *listing) bool {
		return !l.draining && (w.Spectator || !l.Locked && l.Players < l.Capacity) && w.fits(l.RoomInfo)
	})
	slices.SortFunc(rooms, func(a, b listing) int { return cmp.Or(cmp.Compare(b.Players, a.Players), cmp.Compare(a.ID, b.ID)) })
	return rooms
}

var errNoCreating = &refusal{http.StatusForbidden, tickwire.Refused, "this game does not let players create rooms"}

// sort names the rooms that would suit a wish.
func (w *wish) sort() string { return fmt.Sprintf("match %q %q %q", w.Game, w.Version, w.Properties) }

// askForMatch leaves the making of each sort of room to one node, so that
// players who come at once, to any nodes, meet in one room.
func (s *Server) askForMatch(ctx context.Context, w wish) (listing, error) {
	nodes, sort := slices.DeleteFunc(s.nodes(), func(n node) bool { return !n.Games[w.Game].Creates }), w.sort()
	if len(nodes) == 0 || w.Spectator {
		return listing{}, errNoCreating
	}
	maker := slices.MaxFunc(nodes, func(a, b node) int {
		return cmp.Compare(crc32.ChecksumIEEE([]byte(a.ID+sort)), crc32.ChecksumIEEE([]byte(b.ID+sort)))
	})
	reply, err := s.ask(ctx, maker.ID, request{Match: &w})
	if errors.Is(err, errUnsure) && ctx.Err() == nil {
		return s.matchmake(ctx, w) // it may be dead, and a second room is better than none
	}
	return reply.Room, err
}

// newestRooms has the room of each sort that a node has just had made, until the directory shows it.
type newestRooms struct{ sync.Map }

func (s *Server) matchmake(ctx context.Context, w wish) (listing, error) {
	sort := w.sort()
	end, err := s.turns.take(ctx, sort)
	if err != nil {
		return listing{}, err
	}
	defer end()
	if rooms := s.candidates(w); len(rooms) > 0 {
		return rooms[0], nil
	}
	if room, ok := s.newest.Load(sort); ok && w.fits(room.(*listing).RoomInfo) {
		if _, listed := s.find(room.(*listing).ID); !listed {
			return *room.(*listing), nil
		}
	}
	room, err := s.create(ctx, w)
	if err == nil {
		s.newest.Store(sort, &room)
		time.AfterFunc(directoryLag, func() { s.newest.CompareAndDelete(sort, &room) })
	}
	return room, err
}

// create has the least loaded node make a room as a player asks.
func (s *Server) create(ctx context.Context, w wish) (listing, error) {
	if !slices.ContainsFunc(s.nodes(), func(n node) bool { return n.Games[w.Game].Creates }) {
		return listing{}, errNoCreating
	}
	return s.place(ctx, slices.DeleteFunc(s.places(w.Game, w.Version), func(n node) bool { return !n.Games[w.Game].Creates }), request{Create: &w})
}

// place asks nodes in turn, until one has space and answers.
func (s *Server) place(ctx context.Context, nodes []node, r request) (listing, error) {
	err := error(errCrowded)
	if s.isDraining() {
		err = errDraining
	}
	for _, n := range nodes {
		var reply response
		if reply, err = s.ask(ctx, n.ID, r); err == nil {
			s.expect(reply.Room)
		}
		if !errors.Is(err, errCrowded) && !errors.Is(err, errDraining) && !errors.Is(err, errUnsure) {
			return reply.Room, err
		}
	}
	return listing{}, err
}

func (s *Server) createHere(ctx context.Context, w wish) (listing, error) {
	g := s.game(w.Game)
	if g == nil || g.Created == nil {
		return listing{}, errNoCreating
	}
	options := *g.Created
	if limit := cmp.Or(options.Capacity, g.MaxPlayers); w.Capacity > limit {
		return listing{}, refusef(http.StatusBadRequest, tickwire.Refused, "a room takes at most %d players", limit)
	}
	options.Private, options.Capacity = options.Private || w.Private, cmp.Or(w.Capacity, options.Capacity)
	options.Properties = map[string]string{}
	maps.Copy(options.Properties, g.Created.Properties)
	for name, value := range w.Properties {
		if fixed, has := options.Properties[name]; has && fixed != value {
			return listing{}, refusef(http.StatusBadRequest, tickwire.Refused, "a room that a player creates has the %s %q", name, fixed)
		}
		options.Properties[name] = value
	}
	spec, err := g.describe(options)
	if err != nil {
		return listing{}, refusef(http.StatusBadRequest, tickwire.Refused, "%s", err)
	}
	planned := infoOf(spec, s.name)
	if planned.ID, planned.Code = "", ""; spec.Private && !w.Create {
		return listing{}, errNoCreating // no one else could be matched into it
	}
	if err := g.admit(w.Player, planned, false); err != nil {
		return listing{}, err
	}
	r, err := s.open(ctx, g, opening{Room: spec, onTick: options.onTick})
	if err != nil {
		return listing{}, err
	}
	return r.response().Room, nil
}

// search says how to look for a room by its id.
type search struct {
	// version is preferred if the room has to be opened, and no node has its own.
	version string
	// wake opens a named room that was closed, and public overlooks a private one.
	wake, public bool
}

// locate finds a room's node, and has the room resumed if its node is dead.
func (s *Server) locate(ctx context.Context, id string, how search) (listing, error) {
	room, listed := s.find(id)
	if listed {
		if how.public && room.Private {
			return listing{}, errNoRoom
		}
		return room, nil
	}
	lease, err := s.ledger.Lease(ctx, id)
	spec, found := lease.Value.Room, lease.Exists()
	if err == nil && !found && how.wake {
		var closed ledger.Entry[ledger.Room]
		closed, err = s.ledger.Listed(ctx, id)
		spec, found = closed.Value, closed.Exists()
	}
	if err != nil || !found || how.public && spec.Private {
		return listing{}, cmp.Or(err, error(errNoRoom))
	}
	if holder := lease.Value.Node; holder != "" && holder != s.id {
		if alive, err := s.alive(ctx, holder); alive || err != nil {
			return listing{RoomInfo: infoOf(spec, ""), NodeID: holder}, err
		}
	}
	switch waits := time.Until(time.UnixMilli(lease.Value.NotBefore)); {
	case lease.Value.Halted || waits > 2*retryOpening:
		return listing{}, errCrashed
	case !spec.Saved && lease.Value.Node != s.id:
		return listing{}, errNoRoom
	case !spec.Saved || waits > 0:
		return listing{}, errNotHere
	}
	return s.place(ctx, s.heirs(spec.Game, spec.Version, how.version), request{Open: &opening{Room: spec}})
}

func (s *Server) locateCode(ctx context.Context, code, version string) (listing, error) {
	coded := func(l *listing) bool { return l.Code == code }
	if rooms := s.listings(coded); len(rooms) > 0 {
		return rooms[0], nil
	}
	// A saved match is known by its code only once it is open again.
	select {
	case <-s.swept:
	case <-s.drainBegun:
	case <-ctx.Done():
		return listing{}, errNotHere
	}
	if rooms := s.listings(coded); len(rooms) > 0 {
		return rooms[0], nil
	}
	closed, err := s.ledger.Coded(ctx, code)
	if err != nil || !closed.Exists() {
		return listing{}, cmp.Or(err, error(refusef(http.StatusNotFound, tickwire.Refused, "no room has the code %s", code)))
	}
	return s.locate(ctx, closed.Value.ID, search{version: version, wake: true})
}
