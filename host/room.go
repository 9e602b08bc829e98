package host

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/seats"
)

// Room is a running world, with a tick of its own. Its methods are safe for
// concurrent use, but must not be called from the game's hooks.
type Room struct {
	server *Server
	game   *hosted
	spec   ledger.Room
	// run names this opening of the room, and runs are the last few, with it.
	run      string
	runs     []string
	openedAt time.Duration
	// cutShort is the last run, if players may have joined it after its save.
	cutShort string

	seats      *seats.Book
	properties atomic.Pointer[map[string]string]
	world      *tickwire.World
	core       driver.Server
	loop       *realtime.Room
	// started is closed once loop is set, or never will be, and halted once the core runs no more.
	started, halted chan struct{}
	// preloaded has the stays of the players in a save, while the world is made from it.
	preloaded map[string]*stay
	stays     work
	published RoomInfo // under the server's lock

	// keeping is held for a save, and shared by moves, so that no save sees half of one.
	keeping sync.RWMutex
	file    *ledger.SaveFile // nil unless it is saved
	journal journal
	// unsound is set, under keeping, once the world must not be saved again.
	unsound  atomic.Bool
	wantSave chan struct{}

	// frozen is set once the game's hooks run no more.
	stopping, frozen atomic.Bool
	endings          chan ending
	done             chan struct{}
	err              error
}

func infoOf(spec ledger.Room, node string) RoomInfo {
	info := RoomInfo{
		ID: spec.ID, Game: spec.Game, Version: spec.Version, Code: spec.Code, Node: node,
		Capacity: spec.Capacity, Private: spec.Private, Properties: map[string]string{},
	}
	maps.Copy(info.Properties, spec.Properties)
	return info
}

// current returns the room's description, with the properties that it has now.
func (r *Room) current() ledger.Room {
	spec := r.spec
	spec.Properties = *r.properties.Load()
	return spec
}

// Info describes the room.
func (r *Room) Info() RoomInfo {
	info, count := infoOf(r.current(), r.server.name), r.seats.Count(mono.Now())
	info.Players, info.Spectators, info.Locked = count.Players, count.Spectators, count.Locked
	return info
}

// Do runs a function on the world between two ticks, and waits for it. It is how other
// goroutines reach the game. Once the room is closing it returns [ErrClosed]. A panic crashes the room.
func (r *Room) Do(run func(w *tickwire.World)) error {
	return r.Look(func(w *tickwire.World) {
		r.core.Touch()
		run(w)
	})
}

// Look is Do for a function that changes nothing, which a recording of the room can then ignore.
func (r *Room) Look(run func(w *tickwire.World)) error {
	ran := false
	err := r.do(context.Background(), func() {
		// After the last save, a change would be lost.
		if ran = !r.stopping.Load(); ran {
			run(r.world)
		}
	})
	if err == nil && !ran {
		return ErrClosed
	}
	return err
}

// Game returns the room's.
func (r *Room) Game() *tickwire.Game { return r.game.Game }

func (r *Room) freeze() {
	r.frozen.Store(true)
	r.core.Freeze()
}

func (r *Room) do(ctx context.Context, run func()) error {
	if <-r.started; r.loop == nil {
		return ErrClosed
	}
	return r.loop.Do(ctx, run)
}

// Join connects a player in this process, which makes it a listen server. The
// client skips the sockets and the ticket and nothing else: it has its own
// world, and sees and may do just what a remote client would. Hosting.Admit is asked, and bans hold. It cannot follow a move.
func (r *Room) Join(ctx context.Context, player string) (*tickwire.Client, error) {
	if err := checkPlayer(player); err != nil {
		return nil, err
	}
	if err := r.game.admit(player, r.Info(), false); err != nil {
		return nil, err
	}
	return r.connect(ctx, player)
}

func (r *Room) connect(ctx context.Context, player string) (*tickwire.Client, error) {
	// Connecting would replace a player of the same name.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pipe := r.loop.NewPipe()
	core, client, err := driver.NewClient(r.game.Game, driver.ClientOptions{Now: mono.Now, Wait: pipe.Wait})
	if err == nil {
		err = pipe.Join(ctx, core, player)
	}
	if err != nil {
		return nil, err
	}
	return client.(*tickwire.Client), nil
}

// Close ends the room for good, as [tickwire.Room.Close] does, and waits until its players and its save have gone.
func (r *Room) Close(detail string) error {
	r.end(ending{ended, detail})
	<-r.done
	return r.err
}

// Done is closed once the room has stopped, for whatever reason.
func (r *Room) Done() <-chan struct{} { return r.done }
