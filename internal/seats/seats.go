// Package seats counts a room's seats, once each from reservation to departure.
// A room's tick and the requests to join it share one Book, so neither waits for the other.
package seats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"
)

// The refusals.
var (
	ErrFull   = errors.New("no seat is free")
	ErrClosed = errors.New("the room is closing")
)

// BotPrefix starts the id of a bot that fills an empty seat. A Book does not count those, since they give way to anyone.
const BotPrefix = "bot:"

// IsBot reports whether a player's id is that of such a bot.
func IsBot(player string) bool { return strings.HasPrefix(player, BotPrefix) }

type full string

func (f full) Error() string { return string(f) }
func (full) Unwrap() error   { return ErrFull }

// Book is safe for concurrent use.
type Book struct {
	players, spectators int

	mu    sync.Mutex
	seats map[string]seat
	count Count
	// watchers says until when a spectator may have a ticket left, which must not get them a player's seat.
	watchers map[string]time.Duration
	// soonest is no later than the first end of a reservation.
	soonest, freedAt time.Duration
	closed           bool
}

// Count describes a Book.
type Count struct {
	Players, Spectators int
	Locked              bool
}

type seat struct {
	spectator, taken, fixed bool
	// awaited is set while it is kept for someone who has not been connected to this room.
	awaited bool
	// until is when its reservation ends.
	until time.Duration
}

// New returns a book of so many seats of each sort.
func New(players, spectators int) *Book {
	return &Book{players: players, spectators: spectators, seats: map[string]seat{}, watchers: map[string]time.Duration{}}
}

// Capacity returns the seats for players.
func (b *Book) Capacity() int { return b.players }

// Reserve keeps a seat of a sort for a while. A fixed one cannot be changed for one of the other sort.
func (b *Book) Reserve(now, lifetime time.Duration, player string, spectator, fixed bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.expire(now)
	s, has := b.seats[player]
	switch {
	case has && s.spectator != spectator && (s.taken || s.fixed):
		return full("the player has a seat of the other sort there")
	case has && s.spectator != spectator:
		b.free(now, player, s)
	case has && !s.taken && !spectator && b.count.Locked:
		return full("the room is locked")
	}
	s, err := b.find(now, player, spectator)
	if err != nil {
		return err
	}
	s.until, s.fixed, b.soonest = now+lifetime, s.fixed || fixed, min(b.soonest, now+lifetime)
	if b.seats[player] = s; spectator {
		b.watchers[player] = s.until
	} else {
		delete(b.watchers, player)
	}
	return nil
}

// Take gives a player the seat that they have, or else a free one.
func (b *Book) Take(now time.Duration, player string) (spectator bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if IsBot(player) && !b.closed {
		return false, nil
	}
	s, err := b.find(now, player, b.watchers[player] > now)
	if err == nil {
		s.taken, s.until = true, 0
		b.seats[player] = s
	}
	return s.spectator, err
}

// find counts a seat that is new, which the caller then stores.
func (b *Book) find(now time.Duration, player string, spectator bool) (seat, error) {
	b.expire(now)
	switch s, has := b.seats[player]; {
	case b.closed:
		return s, ErrClosed
	case has:
		return s, nil
	case spectator && b.spectators == 0:
		return s, full("the room takes no spectators")
	case spectator && b.count.Spectators >= b.spectators:
		return s, full(fmt.Sprintf("all %d spectators' seats are taken", b.spectators))
	case !spectator && b.count.Locked:
		return s, full("the room is locked")
	case !spectator && b.count.Players >= b.players:
		return s, full(fmt.Sprintf("all %d seats are taken", b.players))
	}
	*b.tally(spectator)++
	return seat{spectator: spectator}, nil
}

func (b *Book) tally(spectator bool) *int {
	if spectator {
		return &b.count.Spectators
	}
	return &b.count.Players
}

// Await seats someone from a save or another room, even beyond the limit: they
// bring entities, which must not be lost. It fails only if the book is closed.
func (b *Book) Await(player string, spectator bool) (isSpectator bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return false, ErrClosed
	} else if IsBot(player) {
		return false, nil
	}
	s, has := b.seats[player]
	if has && !s.taken {
		*b.tally(s.spectator)--
	}
	if !s.taken {
		s.spectator = spectator
		*b.tally(spectator)++
	}
	s.taken, s.awaited, s.until = true, true, 0
	b.seats[player] = s
	return s.spectator, nil
}

// Greet says that a player has connected, so is awaited no more.
func (b *Book) Greet(player string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.seats[player]; s.awaited {
		s.awaited = false
		b.seats[player] = s
	}
}

// Status says whether a player has taken a seat, and whether it is awaited.
func (b *Book) Status(player string) (taken, awaited bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.seats[player].taken, b.seats[player].awaited
}

// Release gives up a seat that was taken. If the player has reserved it
// since, as a page does that is reloaded, that still holds unless they were put out.
func (b *Book) Release(now time.Duration, player string, putOut bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s, has := b.seats[player]; s.until > now && !putOut {
		b.seats[player] = seat{spectator: s.spectator, fixed: s.fixed, until: s.until}
	} else if has {
		b.free(now, player, s)
	}
}

func (b *Book) free(now time.Duration, player string, s seat) {
	b.freedAt = max(b.freedAt, min(now, cmp.Or(s.until, now)))
	delete(b.seats, player)
	*b.tally(s.spectator)--
}

func (b *Book) expire(now time.Duration) {
	if now < b.soonest {
		return
	}
	b.soonest = math.MaxInt64
	for player, until := range b.watchers {
		if until > now {
			b.soonest = min(b.soonest, until)
		} else {
			delete(b.watchers, player)
		}
	}
	for player, s := range b.seats {
		if s.until > now {
			b.soonest = min(b.soonest, s.until)
		} else if !s.taken {
			b.free(now, player, s)
		}
	}
}

// Lock keeps new players out, or lets them in again.
func (b *Book) Lock(locked bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count.Locked = locked
}

// Count includes reservations.
func (b *Book) Count(now time.Duration) Count {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.expire(now)
	return b.count
}

// Close refuses everyone from now on.
func (b *Book) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
}

// CloseIfEmpty is Close if no seat has been taken or reserved for some time, and reports whether that is so.
func (b *Book) CloseIfEmpty(now, length time.Duration) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.expire(now)
	empty := len(b.seats) == 0 && now-b.freedAt >= length
	b.closed = b.closed || empty
	return empty
}
