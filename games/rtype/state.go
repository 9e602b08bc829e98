package rtype

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Kind is what a body is.
type Kind uint8

// The kinds. Those from PataPata to Pod, and from Missile on, are in the order of the original's codes.
const (
	PataPata Kind = iota
	Bink
	Scant
	Bug
	Cancer
	Blaster
	Boss
	Pod
	Fighter // a player's ship
	Missile
	Beam
	Bullet
	wall
)

// Team says who can hurt whom: bodies of different teams can. Below Neutral it is a ship's slot.
type Team uint8

// The teams, numbered as in the original.
const (
	Neutral Team = iota + 5
	Ally
	Enemy
)

// Body is every ship, mob, pod and shot. The four walls are not entities.
type Body struct {
	Kind Kind `net:"range=0..11,once"`
	Team Team `net:"bits=3"` // the pod's is Neutral while no one has it
	// Slot is a ship's place in the match and its colour, or that of the ship that fired a shot or has the pod.
	Slot     uint8 `net:"bits=2"`
	Strength uint8 `net:"range=0..5,once"` // a beam's
	Health   uint8 `net:"range=0..50"`
	Shielded bool  // it cannot be hurt yet
	// Pos is the top left corner of the hit box, in a field of 960 by 540.
	Pos geom.Vec2 `net:"range=-1024..2048,step=0.015625,smooth"`
	// Vel is in pixels a second. As in the original it leaves out scrolling, and is zero for a ship.
	Vel geom.Vec2 `net:"range=-2048..2048,step=0.015625"`
}

// Ship is what a player's Body has besides.
type Ship struct {
	// Charge grows by about 2 a second. From 0.5 on the shot is a beam, whose strength is its whole part.
	Charge float32 `net:"to=owner"`
	// Glow is the strength that the shot would have now, for all to see.
	Glow uint8 `net:"range=0..5"`
	Helm helm  `net:"to=owner"`
}

// Controls is a player's input. A native client holds Move, Fire and Drop. The original
// client sends one datagram for each step, which a gateway counts in Totals. Both ways have the
// same top speed and rate of charge, also when they are mixed.
type Controls struct {
	Move geom.Vec2 `net:"range=-1..1,bits=4"` // Y is down, and each axis has the full speed
	Fire bool      // charges while held, and fires when let go
	Drop bool      `net:"press"`

	Totals Totals
	// Hold keeps a charge from firing in a tick in which Totals.Fire has not risen.
	Hold bool
}

// Totals are running counts of the original's key messages, which wrap. So an input
// that is lost or repeated changes nothing. A ship's first input only says where they stand.
type Totals struct {
	Up, Down, Left, Right, Fire, Drop uint8
}

// Mode is the sort of match.
type Mode uint8

// The modes, in the order of the original's codes.
const (
	Classic Mode = iota
	Endless
	FriendlyFire
	PvP
)

// Phase is how far a room has got.
type Phase uint8

// The phases. Launch leads to Launching from any but a match that people are still flying in.
const (
	Gathering Phase = iota
	Launching       // until every seat is ready, or for five seconds
	Playing
	Over
)

// Outcome is how a match has ended.
type Outcome uint8

// The outcomes. From Won on they are in the order of the original's codes.
const (
	Undecided Outcome = iota
	Won
	Lost
	RightWon // also a draw
	LeftWon
)

// Match is a room's lobby and score.
type Match struct {
	Original bool   // see Options
	Seats    []Seat `net:"max=4"` // in the order of joining, with no gaps
	Phase    Phase  `net:"bits=2"`
	Mode     Mode   `net:"bits=2"`
	// Launches counts the launches, those that only changed the mode included.
	Launches uint16
	// Begins is the tick of the first step. The ships are there half a second before
	// it. While Launching it is the tick at which the wait ends.
	Begins int64

	Stage uint8  `net:"range=0..3"` // from 1 while a match is on
	Lap   uint16 // how often an endless match has gone through all three
	Clock uint32 `net:"delta=linear"` // steps in this stage: the original's tick counter
	Score uint32

	Outcome Outcome `net:"range=0..4"`
	Final   uint32  // the score when the outcome was last decided

	// Spawned is the id of the last body, and BossID that of this stage's boss once it has come.
	Spawned, BossID uint32 `net:"-"`
}

// Seat is a player in the room.
type Seat struct {
	Player string // as Client.PlayerID has it
	Name   string `net:"max=24"`
	Bot    bool
	Ready  bool
	// Flying says that the player is in this match, alive or not, with Slot as their ship's.
	Flying bool
	Slot   uint8 `net:"bits=2"`
	Ship   tickwire.Entity
}

// Spawn is an event about each new body but a ship, in the order in which they are made, and
// with the state that it was made in. It has no target if the body did not outlast its first step.
type Spawn struct {
	// ID is the original's: ships are 0 to 3, walls 4 to 7, and the rest count on from 8 in each match.
	ID       uint32
	Kind     Kind  `net:"range=0..11"`
	Team     Team  `net:"bits=3"`
	Strength uint8 `net:"range=0..5"`
	Side     uint8 `net:"range=0..2"` // of no effect
	// Pos is the shooter's for a missile or beam, which itself starts at the whole pixel.
	Pos geom.Vec2 `net:"range=-1024..2048,step=0.015625"`
	Vel geom.Vec2 `net:"range=-512..512,step=0.015625"`
}

// Launch asks for a match. Asking again while Launching changes the mode.
type Launch struct {
	Mode Mode `net:"bits=2"`
}

// Ready says, while Launching, that the sender need not be waited for.
type Ready struct{}

// Introduce names the sender's seat. A match in which only bots fly leaves the room open, and gives way to a launch.
type Introduce struct {
	Name string `net:"max=24"`
	Bot  bool
}
