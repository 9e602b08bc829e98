package rtype

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Pilot plays a game for one original client, through an ordinary client of the
// engine. The gateway polls that client, and calls the pilot on the same goroutine.
type Pilot interface {
	// Look describes the client's world after a Poll. What it returns is good until the next.
	Look() Scene
	// Launch asks for a match in a mode, from Classic to PvP.
	Launch(mode Code)
	// Ready says, once, that the player can be reached over UDP.
	Ready()
	// Steer sets the input for the next Poll. Totals count the keys from Up to Drop, and wrap.
	// While charging, a tick in which the count of Fire does not rise is no release.
	Steer(totals [6]uint8, charging bool)
}

// Scene is a room as one player has it.
type Scene struct {
	// Players are the ids of those in the lobby, by index.
	Players []string
	// Launches is zero until the player's match is launched, and changes with each further launch of it.
	Launches int
	// Started says that the match takes input. The rest counts only then.
	Started bool
	// Slot is that of the player's own ship.
	Slot   int32
	Stage  int32 // from 1 to 4
	Bodies []Body
	// Ending is zero, or from Won to LeftWon.
	Ending Code
	Score  int32
}

// Body is a ship, mob, pod or shot.
type Body struct {
	Entity tickwire.Entity
	// Code is that of its spawn.
	Code Code
	// Slot is a ship's colour, from 0 to 3. A pod's Team is 5 while no one has it.
	Slot, Team, Side, Strength, Health int32
	Pos, Vel                           geom.Vec2
	// From is where it was made, if that was since the last Look, and otherwise Pos.
	From geom.Vec2
}
