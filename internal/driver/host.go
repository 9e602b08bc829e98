package driver

import (
	"time"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// Farewell is the root package's Disconnect.
type Farewell struct {
	Reason uint8
	Detail string
}

// Host is the process around a core, which has the store and the other rooms.
// The core calls it on its own goroutine, so no method waits.
type Host interface {
	// Arriving hears of a new seat. The player joins only after [Seat.Admit]. An
	// awaited seat is one from a save, or from [Keeper.Await].
	Arriving(player string, seat Seat, awaited bool) Stay
	// Proof returns what follows the dot in a player's pass.
	Proof(player string, spectator bool) string
	SetProperties(properties map[string]string)
	Save()
	Report(result any)
	// Closed says that the game has ended the room.
	Closed()
	Ban(player, reason string, lasts time.Duration)
	// Send is for all the game's other rooms if room is "".
	Send(room string, mail *snapshot.World) error
	// Remap rewrites the handles and constants in a slice.
	Remap(values any, entity func(snapshot.Handle) snapshot.Handle, constant func(table string, id uint16) uint16)
}

// Stay is the host's side of a seat.
type Stay interface {
	// Keep takes the player's records, which have changed.
	Keep(records *snapshot.World)
	// Move is answered by [Seat.Dismiss] or [Seat.Remain].
	Move(room string, spectator bool)
	// Leave is the last call.
	Leave(why error)
}

// Seat is the core's side of one, used between ticks. Once the player has left, its methods do nothing.
type Seat interface {
	// Admit gives the player their records, which may be nil.
	Admit(records *snapshot.World)
	Dismiss(why Farewell)
	Stay() Stay
	// Depart takes what the player owns out of the world, or returns nil if they have left.
	Depart() (parcel *snapshot.World)
	// Arrive puts a parcel in the world, and reports whether the seat is still there and admitted.
	Arrive(parcel *snapshot.World, from string) bool
	// Remain tells the game that a move has failed.
	Remain(err error)
}

// Keeper is what a host does with a core between ticks.
type Keeper interface {
	// Snapshot copies the world.
	Snapshot() *snapshot.World
	// Touch comes before code that is not the game's own is given the world.
	Touch()
	// Freeze stops the game's code for good. Ticks go on, to see the clients off.
	Freeze()
	// Await holds a seat for a player who is to arrive, unless they have one. It returns nil once the room is closing.
	Await(player string, spectator bool) (Seat, Stay)
	// Seat returns a player's, or nil.
	Seat(player string) Seat
	Deliver(from string, mail *snapshot.World)
}

// Restore is what a world is made from, in place of the game's OnStart.
type Restore struct {
	World *snapshot.World
	// Again is a copy of World, for a replay.
	Again *snapshot.World
	// Departed has the parcels that left after World was saved.
	Departed []*snapshot.World
}

// Declared is what a host needs to know of a game.
type Declared struct {
	MaxPlayers           int
	World, Records, Mail *snapshot.Shape
}

// Declarations ends those of a *Game, and returns them.
var Declarations func(game any) (Declared, error)
