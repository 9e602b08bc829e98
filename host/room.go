package host

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
	"unicode/utf8"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/secure"
)

// Room is a running world, with a tick of its own. Its methods are safe for
// concurrent use, but must not be called from the game's hooks.
type Room struct {
	game  *tickwire.Game
	world *tickwire.World
	loop  *realtime.Room
}

// Open starts a world of another game, in a room named as the game is, on the same addresses.
func (s *Server) Open(game *tickwire.Game) (*Room, error) { return s.open(game, nil) }

func (s *Server) open(game *tickwire.Game, onTick func(time.Duration)) (*Room, error) {
	if game == nil {
		return nil, errors.New("a server needs a game, and this one is nil")
	}
	core, world, err := driver.NewServer(game, driver.ServerOptions{Room: game.Name(), Seed: rand.Uint64(), OwnSeed: rand.Uint64()})
	if err != nil {
		return nil, err
	}
	room := &Room{game: game, world: world.(*tickwire.World)}
	if room.loop, err = s.hub.Open(game.Name(), core, onTick); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rooms = append(s.rooms, room)
	return room, nil
}

func (s *Server) openRooms() []*Room {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rooms
}

// Do runs a function on the world between two ticks, and waits for it. It is
// how other goroutines reach the game. After Close it returns [ErrClosed].
func (r *Room) Do(run func(w *tickwire.World)) error {
	return r.loop.Do(func() { run(r.world) })
}

// Join connects a player in this process, which makes it a listen server. The
// client skips the sockets and the ticket and nothing else: it has its own
// world, and sees and may do just what a remote client would.
func (r *Room) Join(ctx context.Context, player string) (*tickwire.Client, error) {
	if player == "" || len(player) > secure.MaxName || !utf8.ValidString(player) {
		return nil, fmt.Errorf("a player's name is 1 to %d bytes of UTF-8", secure.MaxName)
	}
	// Connecting would replace a player of the same name.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pipe := r.loop.NewPipe()
	core, client, err := driver.NewClient(r.game, driver.ClientOptions{Now: mono.Now, Wait: pipe.Wait})
	if err == nil {
		err = pipe.Join(ctx, core, player)
	}
	if err != nil {
		return nil, err
	}
	return client.(*tickwire.Client), nil
}
