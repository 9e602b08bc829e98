package rtype

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

const (
	joinPatience = 20 * time.Second
	// joinTries allows for rooms that fill, launch or close while a player is on the way.
	joinTries = 8
)

var errTooManyMatches = errors.New("no lobby has a seat, and there are as many matches as allowed")

// rooms finds players their seats.
type rooms struct {
	server *host.Server
	game   string
	limit  int

	mu sync.Mutex
	// used are those that have players of the gateway's, or will have.
	used map[*host.Room]*use
}

type use struct{ seats, launched int }

// seat is a player's place in a room.
type seat struct {
	*tickwire.Client
	room           *host.Room
	solo, launched bool
}

func (r *rooms) join(ctx context.Context, solo bool) (_ *seat, err error) {
	ctx, cancel := context.WithTimeout(ctx, joinPatience)
	defer cancel()
	var tried []*host.Room
	for len(tried) < joinTries && ctx.Err() == nil {
		s := &seat{solo: solo}
		if s.room, err = r.reserve(ctx, solo, tried); err != nil {
			return nil, err
		}
		if s.Client, err = s.room.Join(ctx, "original-"+rand.Text()[:12]); err == nil {
			return s, nil
		}
		r.leave(s)
		tried = append(tried, s.room)
	}
	return nil, cmp.Or(err, ctx.Err())
}

func (r *rooms) reserve(ctx context.Context, solo bool, tried []*host.Room) (room *host.Room, err error) {
	// It is held while a room opens, so that players who come together meet.
	r.mu.Lock()
	defer r.mu.Unlock()
	if !solo {
		room = r.fullest(tried)
	}
	if room == nil && len(r.used) >= r.limit {
		return nil, errTooManyMatches
	}
	if room == nil {
		options := host.RoomOptions{Game: r.game, Private: solo, Transient: true, Capacity: maxPlayers}
		if solo {
			options.Capacity = 1
		}
		if room, err = r.server.Open(ctx, options); err != nil {
			return nil, err
		}
	}
	r.used[room] = cmp.Or(r.used[room], new(use))
	r.used[room].seats++
	return room, nil
}

// fullest chooses as the server does for a native client, so that the two meet whichever comes first.
func (r *rooms) fullest(tried []*host.Room) (best *host.Room) {
	var candidates []*host.Room
	for room := range r.used { // the server's list may lag
		candidates = append(candidates, room)
	}
	if len(r.used) < r.limit {
		for _, info := range r.server.Rooms() {
			if room := r.server.Room(info.ID); room != nil && info.Game == r.game && !info.Private {
				candidates = append(candidates, room)
			}
		}
	}
	most, bestID := -1, ""
	for _, room := range candidates {
		info, u := room.Info(), cmp.Or(r.used[room], new(use))
		players := max(info.Players, u.seats)
		if info.Private || info.Locked || u.launched > 0 || players >= min(info.Capacity, maxPlayers) || slices.Contains(tried, room) {
			continue
		}
		if info.ID == r.game {
			return room
		}
		if players > most || players == most && info.ID < bestID {
			best, most, bestID = room, players, info.ID
		}
	}
	return best
}

// launch keeps newcomers from the room until the seat is left, also when the game has unlocked it.
func (r *rooms) launch(s *seat) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.launched = true
	r.used[s.room].launched++
}

func (r *rooms) leave(s *seat) {
	if s.Client != nil {
		s.Close()
	}
	if s.solo {
		_ = s.room.Close("its player has left") // it has no save to fail
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	u := r.used[s.room]
	if s.launched {
		u.launched--
	}
	if u.seats--; u.seats == 0 {
		delete(r.used, s.room)
	}
}
