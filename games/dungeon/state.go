package dungeon

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// The kinds of entity. Players can place those of the first group.
const (
	blade    = "blade"
	wipeout  = "wipeout"
	launcher = "launcher"
	door     = "door"
	altar    = "altar"
	plate    = "plate"
	lever    = "lever"
	chest    = "chest"

	hero      = "hero"
	pack      = "pack"
	gate      = "gate"
	sack      = "sack"
	treasure  = "treasure"
	edge      = "edge"
	rod       = "rod"
	surfboard = "surfboard"
	fireball  = "fireball"
)

// Controls is a player's input.
type Controls struct {
	Move geom.Vec2 `net:"range=-1..1,bits=4"`
}

// Quest is the state of the hunt for the treasure.
type Quest struct {
	Round uint32
	// Finder has taken the treasure, which is back at tick Renews.
	Finder string `net:"max=24"`
	Renews int64  `net:"bits=48"`
}

// Hero is a player's character. Lengths are in tiles, and Y runs south.
type Hero struct {
	Pos    geom.Vec2  `net:"range=0..40,bits=13,position,smooth"`
	Facing geom.Angle `net:"bits=5"`
	Name   string     `net:"once,max=24"`
	// Look picks the hero's colours and headgear.
	Look uint8 `net:"once"`
}

// Vitals is what traps do to a hero.
type Vitals struct {
	Health uint8 `net:"range=0..10"`
	// Guard is the ticks for which nothing can hit the hero.
	Guard uint8 `net:"range=0..63"`
	// Push is the speed that is left from the last hit.
	Push geom.Vec2 `net:"range=-16..16,bits=8,to=owner"`
}

// Pack is a hero's inventory, on an entity that only their player has.
type Pack struct {
	Items [4]Item
	// Altar is where the hero rises. With none, that is where they began.
	Altar tickwire.Entity
}

// Item is one of the dungeon's dozen. The zero Item is an empty slot.
type Item struct {
	ID uint8 `net:"range=0..12"`
	// Kind is 1 for a potion. The rest are valuables.
	Kind uint8 `net:"range=0..6"`
}

// Fixture is anything that stands on the floor.
type Fixture struct {
	Pos geom.Vec2 `net:"range=0..40,step=0.125,position"`
	// Turn is in quarters, from east towards south.
	Turn uint8 `net:"range=0..3"`
	// Maker names the hero who placed it, and Expires is the tick when it crumbles. The map's own have neither.
	Maker   string `net:"max=24,once"`
	Expires int64  `net:"bits=48,once"`
}

// Sign is the text that floats over an altar, or the hint on a door.
type Sign struct {
	Text string `net:"max=80"`
}

// Trap is a blade, a wipe-out or a launcher.
type Trap struct {
	Armed bool
}

// Rotor turns a wipe-out, and so its children.
type Rotor struct {
	Angle geom.Angle `net:"bits=10,rotation,smooth"`
}

// Part is a child of a trap: a blade's edge, or a wipe-out's rod or surfboard.
type Part struct {
	Pos geom.Vec2 `net:"range=-4..4,bits=9,position,smooth"`
}

// Launcher is the settings that nearby players may edit.
type Launcher struct {
	// Aim is in steps of 15°, from east towards south.
	Aim uint8 `net:"range=0..23"`
	// Period is in tenths of a second. The least leaves a gap to slip through.
	Period uint8 `net:"range=8..40"`
	Speed  uint8 `net:"range=3..10"`
	Damage uint8 `net:"range=1..4"`
}

// Fireball harms only while it is lit.
type Fireball struct {
	Pos     geom.Vec2  `net:"range=0..40,bits=12,position,smooth"`
	Heading geom.Angle `net:"bits=8,once"`
	Damage  uint8      `net:"range=1..4,once"`
	Lit     bool
}

// Door is a password door or a gate. Open holds from tick From on, and its opposite before.
type Door struct {
	Open  bool
	From  int64 `net:"bits=48"`
	Width uint8 `net:"range=1..3"`
}

// Switch is a lever or a plate. While it is on, its doors are open and its traps stop.
type Switch struct {
	On bool
	// Until is the tick when it springs back, or zero.
	Until   int64             `net:"bits=48"`
	Targets []tickwire.Entity `net:"max=4"`
}

// Chest is what a chest or a dropped sack holds. One has room for every item.
type Chest struct {
	Items [itemCount]Item
}

// Hit is the action of a hero whom a trap has struck.
type Hit struct {
	Damage uint8 `net:"range=1..4"`
	Fire   bool
	Fatal  bool
}

// Blessing is the event of a hero who has prayed at an altar, or risen from the dead.
type Blessing struct {
	Risen bool
}
