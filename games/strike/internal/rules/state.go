package rules

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Side is a team. Zero is neither.
type Side uint8

// The sides.
const (
	Terrorists Side = iota + 1
	CounterTerrorists
)

func (s Side) enemy() Side { return Terrorists + CounterTerrorists - s }

// Phase is a part of a match.
type Phase uint8

// The phases.
const (
	WarmUp Phase = iota
	Freeze
	Active
	RoundEnd
	MatchEnd
)

// Ending is how a round was won.
type Ending uint8

// The endings.
const (
	Elimination Ending = iota + 1
	Explosion
	Defusal
	TimeUp
)

// Match is the state of play, which everyone gets.
type Match struct {
	Phase Phase `net:"range=0..4"`
	// Ends is the first tick of the next phase, or zero while a side is empty. Once the bomb is planted, it is when that explodes.
	Ends    int64 `net:"bits=41"`
	Planted bool
	Round   uint8
	// Wins has the terrorists' first.
	Wins [2]uint8
	// Winner is that of the last round, or at the end that of the match, with none for a draw.
	Winner Side   `net:"range=0..2"`
	Ending Ending `net:"range=0..4"`
}

// PhaseAt lets a client, which runs ahead, change phase on the same tick as the server.
func (m Match) PhaseAt(tick int64) Phase {
	if m.Phase == Freeze && tick >= m.Ends {
		return Active
	}
	return m.Phase
}

// Seat is a player's line on the scoreboard. Everyone has it, so it says nothing of where they are.
type Seat struct {
	Name   string `net:"max=24"`
	Side   Side   `net:"range=0..2"`
	Bot    bool
	Alive  bool
	Kills  uint16
	Deaths uint16

	Money  uint16 `net:"to=team,range=0..16000"`
	Health uint8  `net:"to=team,range=0..100"`
	Armour uint8  `net:"to=team,range=0..100"`
	Kit    bool   `net:"to=team"`
	// Blind is a flash's fading, and Work the planting or defusing.
	Blind Span `net:"to=team"`
	Work  Span `net:"to=team"`

	// Watching is the body that the player sees from: their own, until they are dead.
	Watching tickwire.Entity `net:"to=owner"`
}

// Span is a stretch of ticks. The zero Span is none.
type Span struct {
	From  int64 `net:"bits=41"`
	Until int64 `net:"bits=41"`
}

// Body is a player in the arena. Enemies have it only while they could see or hear it.
type Body struct {
	Seat tickwire.Entity
	Side Side `net:"range=0..2"`
	// Pos is the centre of its capsule. The steps are fine, since a predicted position is rounded in each tick.
	Pos geom.Vec3 `net:"range=-32..32/0..16/-32..32,step=0.0009765625,position,smooth"`
	// Yaw turns from +X towards +Z, which is to the right. Pitch is upwards.
	Yaw     geom.Angle `net:"bits=11,smooth"`
	Pitch   geom.Angle `net:"range=-1.57..1.57,bits=9,smooth"`
	Holding Item       `net:"range=0..10"`
	Dead    bool
	// Working is planting or defusing.
	Reloading, Working, HasBomb bool
}

// Gear is the rest of what a player predicts. No one else needs it.
type Gear struct {
	// Slots are the knife's, the pistol's, the primary's and the grenades'.
	Slots   [4]Slot `net:"to=owner"`
	Drawn   uint8   `net:"to=owner,range=0..3"`
	Flashes uint8   `net:"to=owner,range=0..2"`
	Smokes  uint8   `net:"to=owner,range=0..1"`
	// Reloaded is the tick at which the reload is done, or zero.
	Reloaded int64 `net:"to=owner,bits=41"`
	// Recoil is in 160ths of a degree, so that every weapon's kick and the decay are whole.
	Recoil   uint16  `net:"to=owner"`
	Rise     float32 `net:"to=owner,range=-32..32,step=0.0009765625"`
	Grounded bool    `net:"to=owner"`
	Using    bool    `net:"to=owner"`
}

// Slot holds a weapon, or the type of grenade that is chosen.
type Slot struct {
	Item    Item  `net:"range=0..10"`
	Loaded  uint8 `net:"range=0..30"`
	Reserve uint8 `net:"range=0..120"`
	// Ready is the first tick in which it can fire again.
	Ready int64 `net:"bits=41"`
}

// Grenade is one in flight.
type Grenade struct {
	Item Item      `net:"range=0..10"`
	Pos  geom.Vec3 `net:"range=-32..32/0..32/-32..32,step=0.0009765625,position,smooth"`
	// An enemy could trace these back to the thrower.
	Vel  geom.Vec3 `net:"to=owner,range=-32..32,step=0.0009765625"`
	Pops int64     `net:"to=owner,bits=41"`
}

// Cloud is a smoke grenade's. It stands above the walls, so everyone has it.
type Cloud struct {
	// Pos is the middle of its base, which is on the floor wherever the grenade lay.
	Pos   geom.Vec3 `net:"range=-32..32/0..32/-32..32,step=0.015625"`
	Lasts Span
}

// Bomb is the bomb on the ground. While it is carried, it is only Body.HasBomb.
type Bomb struct {
	Pos     geom.Vec3 `net:"range=-32..32/0..32/-32..32,step=0.015625"`
	Planted bool
}

// Controls is a player's input. Aim is a direction and not a change, so a lost input cannot shift it.
type Controls struct {
	Forward int8       `net:"range=-1..1"`
	Right   int8       `net:"range=-1..1"`
	Yaw     geom.Angle `net:"bits=15"`
	Pitch   geom.Angle `net:"range=-1.57..1.57,bits=14"`
	Jump    bool
	Use     bool
	// Set both from the one button: rifles fire while it is held, and the rest when it is pressed.
	Fire    bool
	Trigger bool `net:"press"`

	Reload   bool    `net:"press"`
	Next     bool    `net:"press"`
	Previous bool    `net:"press"`
	Draw     [4]bool `net:"press"`
}

// Shot is the action of firing, stabbing or throwing. It has no end point, which could give away a hidden enemy.
type Shot struct {
	Item  Item       `net:"range=0..10"`
	Yaw   geom.Angle `net:"bits=12"`
	Pitch geom.Angle `net:"range=-1.57..1.57,bits=11"`
	// Hit is set if it met an enemy.
	Hit bool
}

// Hurt tells a player that they were hit, and from what yaw.
type Hurt struct {
	Damage  uint8
	Bearing geom.Angle `net:"bits=6"`
}

// Kill is a line of the feed. It names seats.
type Kill struct {
	Killer, Victim tickwire.Entity
	Item           Item `net:"range=0..10"`
}

// Flash is a flashbang's going off, which the whole arena hears.
type Flash struct {
	Pos geom.Vec3 `net:"range=-32..32/0..32/-32..32,step=0.015625"`
}

// Buy asks for a weapon or equipment.
type Buy struct {
	Item Item `net:"range=0..10"`
}

// Watch asks, for a dead player, to see from the next living team-mate.
type Watch struct{ Back bool }

// Rename asks for another name on the scoreboard.
type Rename struct {
	Name string `net:"max=24"`
}

// career is what only the server knows of a player. It is on their body.
type career struct {
	// Number is their place among the seats, and Losses their run of lost rounds.
	Number, Losses uint8
	Died           int64
	// Struck is who this tick's shot has met, with StruckWith.
	Struck     tickwire.Entity
	StruckWith Item
}

// exposure says who may be sent a body, a grenade or a dropped bomb.
type exposure struct {
	// Until is, for each seat, the tick from which they may not.
	Until [MaxPlayers]int64
	// Noise is from how far it can be heard in this tick.
	Noise float32
}
