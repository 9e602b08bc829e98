package ryzom

import (
	"math"

	"github.com/tickwire/tickwire/compat/ryzom/internal/slots"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// Position is in millimetres. X and Y travel in steps of 16, and Z in steps of 64, within 524 m of zero.
type Position struct {
	X, Y, Z int32
	// A Relative position reaches a client as the three raw numbers of the wire.
	Relative, Interior bool
}

// Property is a visual property whose meaning is the game's. Its number is the protocol's index.
type Property uint8

// The properties, with their widths in bits.
const (
	PropBehaviour    Property = 5  // 48
	PropName         Property = 6  // 32: the id of a string
	PropTarget       Property = 7  // 8: a slot
	PropMode         Property = 8  // 44: from bit 0, a mode in 8, an age in 4, and x and y in 16 each
	PropAppearanceA  Property = 9  // 64
	PropAppearanceB  Property = 10 // 47
	PropAppearanceC  Property = 11 // 58
	PropMount        Property = 12 // 8: a slot
	PropRider        Property = 13 // 8: a slot
	PropContextual   Property = 14 // 16
	PropBars         Property = 15 // 32
	PropGuildSymbol  Property = 20 // 60
	PropGuildName    Property = 21 // 32: the id of a string
	PropEffects      Property = 22 // 11
	PropEventFaction Property = 23 // 32
	PropPvPMode      Property = 24 // 10
	PropPvPClan      Property = 25 // 32
	PropOwnerPeople  Property = 26 // 3
	PropOutpost      Property = 27 // 16
)

// String returns a name such as "guild_symbol".
func (p Property) String() string { return ryzomwire.Property(p).String() }

// inFields are the properties that an Entity has fields for.
const inFields = 1<<ryzomwire.PropOrientation | 1<<ryzomwire.PropSheet | 1<<ryzomwire.PropTargetList

// Entity is what a client sees in a slot.
type Entity struct {
	// ID tells one entity from another, and is not sent. A server chooses its own. A client
	// numbers entities from 1 as they appear, so a new ID in a slot is a new entity.
	ID uint64
	Position
	// Heading is in radians.
	Heading float32
	// Sheet is the entity's type, Row has 20 bits for the server's own use, and Alias is optional.
	// A change in any of them makes the client create the entity anew.
	Sheet, Row, Alias uint32
	// Targets has up to 32 bytes: pairs of a slot and a distance.
	Targets string
	// Moved is the server's tick for Position, as a client has it. Show ignores it.
	Moved uint32

	has    uint32
	values [ryzomwire.PropertyCount]uint64
}

// Set gives a property as many low bits of a value as it is wide. It panics for a Property that has no constant.
func (e *Entity) Set(p Property, value uint64) {
	bits := ryzomwire.Property(p).Bits()
	if bits == 0 || uint32(inFields)>>p&1 != 0 {
		panic("ryzom: Entity.Set cannot set " + p.String())
	}
	e.has, e.values[p] = e.has|1<<p, value&(math.MaxUint64>>(64-bits))
}

// Get returns a property, and whether the entity has it.
func (e *Entity) Get(p Property) (value uint64, ok bool) {
	if e.has>>p&1 == 0 {
		return 0, false
	}
	return e.values[p], true
}

func (e *Entity) toSlot(to *slots.Entity) {
	to.ID, to.Position, to.Has, to.Values = e.ID, ryzomwire.Position(e.Position), e.has, e.values
	to.Set(ryzomwire.PropOrientation, uint64(math.Float32bits(e.Heading)))
	to.Set(ryzomwire.PropSheet, uint64(e.Row&(1<<20-1))<<32|uint64(e.Sheet))
	if to.Alias, to.Targets = e.Alias, e.Targets[:min(len(e.Targets), ryzomwire.MaxTargets)]; to.Targets != "" {
		to.Set(ryzomwire.PropTargetList, 0)
	}
}

func entityOf(from *slots.Entity, moved uint32) Entity {
	sheet := from.Values[ryzomwire.PropSheet]
	e := Entity{
		ID: from.ID, Position: Position(from.Position), Moved: moved,
		Heading: math.Float32frombits(uint32(from.Values[ryzomwire.PropOrientation])),
		Sheet:   uint32(sheet), Row: uint32(sheet >> 32), Alias: from.Alias, Targets: from.Targets,
		has: from.Has &^ inFields, values: from.Values,
	}
	e.values[ryzomwire.PropOrientation], e.values[ryzomwire.PropSheet] = 0, 0
	return e
}
