package sdkcheck

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Everything has every kind of field.
type Everything struct {
	Flag     bool
	Small    int8   `net:"range=-5..90"`
	Fixed    uint8  `net:"range=7..8"`
	Count    uint32 `net:"delta=linear"`
	Wide     int64  `net:"range=-1000000000000..1000000000000,delta=linear"`
	Big      int64
	Biggest  uint64 `net:"delta=none"`
	Wait     time.Duration
	Share    float32 `net:"range=-1..1,bits=9"`
	Fine     float64 `net:"range=3..4000,bits=32"`
	Stepped  float64 `net:"range=-10..30,step=0.1,delta=last"`
	Single   float32
	Double   float64 `net:"delta=linear"`
	Heading  geom.Angle
	Pitch    geom.Angle `net:"range=-1.5..1.5,bits=10"`
	Radians  float64    `net:"angle,bits=20"`
	Plane    geom.Vec2  `net:"range=-100..100/0..50,bits=14"`
	Space    geom.Vec3
	Facing   geom.Vec2 `net:"unit"`
	Normal   geom.Vec3 `net:"unit"`
	Turn     geom.Quat
	Paint    geom.Color
	Friend   tickwire.Entity
	Weapon   tickwire.Const[Weapon]
	Name     string `net:"max=40"`
	Data     []byte `net:"max=20"`
	Cell     Cell
	Grid     [2][3]int16 `net:"range=-300..300"`
	Path     []geom.Vec2 `net:"max=6,range=0..64,bits=8"`
	Bag      []Item      `net:"max=3"`
	Scores   map[string]int16
	ByNumber map[int16]bool
	ByEntity map[tickwire.Entity]uint8
	Nested   struct {
		Inner Item
		Last  bool
	}
}

type Item struct {
	Label string   `net:"max=12"`
	Marks []uint8  `net:"max=4"`
	Words []string `net:"max=2,elem.max=8"`
	Mass  float32  `net:"range=0..10,bits=7"`
}

// Cell has a codec of its own.
type Cell struct{ x, y uint8 }

func (c Cell) MarshalBinary() ([]byte, error) { return []byte{c.x, c.y}, nil }

func (c *Cell) UnmarshalBinary(data []byte) error {
	var both [2]byte
	copy(both[:], data)
	c.x, c.y = both[0], both[1]
	return nil
}

// Version counts an entity's changes, so that any state that a client holds can be looked up.
type Version struct{ Number uint32 }

// Secrets has every audience. The names of its fields tell the tests who sees them.
type Secrets struct {
	Public     uint8
	OwnerCode  uint16 `net:"to=owner"`
	TeamPlan   string `net:"to=team"`
	OthersLie  uint8  `net:"to=others"`
	Born       uint16 `net:"once"`
	OwnerBorn  string `net:"once,to=owner"`
	MorePublic [9]uint8
	TeamInner  struct{ A, B uint8 } `net:"to=team"`
}

// Huge does not fit in a packet.
type Huge struct {
	Tiles [1500]uint16
	Story string `net:"max=20000"`
}

type Place struct {
	Pos  geom.Vec2  `net:"range=-1000..1000,bits=18,position,smooth"`
	Turn geom.Angle `net:"rotation,smooth"`
}

// Pacer moves one unit in each tick, so that its view can be checked against the clock.
type Pacer struct {
	Along float64 `net:"smooth"`
	Tick  uint32
}

type Tag struct{}

// Ship is what a player drives and predicts.
type Ship struct {
	Pos     geom.Vec2  `net:"range=-50..50,bits=16,position,smooth"`
	Vel     geom.Vec2  `net:"range=-20..20,bits=12"`
	Heading geom.Angle `net:"bits=10,smooth"`
	Fuel    float32
	Shots   uint16
	Luck    uint32
	Hits    map[int16]uint8 `net:"max=8"`
	Words   map[string]bool `net:"max=8"`
	Trail   []uint16        `net:"max=3"`
	Aim     geom.Vec3       `net:"unit"`
	Spin    geom.Quat
	Ammo    uint8 `net:"to=owner"`
}

// Ball is predicted by everyone, in the world-wide step.
type Ball struct {
	Height float32 `net:"range=0..100,bits=16,smooth"`
	Speed  float32 `net:"range=-50..50,bits=14"`
	Rank   uint8
}

type Controls struct {
	Move  geom.Vec2 `net:"range=-1..1,bits=6"`
	Yaw   geom.Angle
	Aim   geom.Vec3 `net:"unit"`
	Boost bool
	Fire  bool `net:"press"`
}

// Cursor is written by its owner.
type Cursor struct {
	At     geom.Vec2 `net:"from=owner,range=0..100,bits=10"`
	Note   string    `net:"from=owner,max=30"`
	Secret uint8     `net:"from=owner,to=server"`
	Level  uint8
}

// Settings takes proposals.
type Settings struct {
	Speed  uint8 `net:"range=0..100"`
	Title  string
	Colour geom.Color
	Steps  []uint16
	Maker  uint8 `net:"once"`
}

type Weather struct {
	Wind float32 `net:"range=0..30,bits=10,smooth"`
	Day  uint16
}

type Weapon struct {
	Damage uint16
	Ranges []float32 `net:"max=3"`
	Lore   string    `net:"max=2000"`
}

// Each of these goes by the Delivery of its name, and is sent back.
type (
	Unreliable struct{ N uint32 }
	Sequenced  struct{ N uint32 }
	Reliable   struct {
		N    uint32
		Data []byte `net:"max=100000"`
	}
	Ordered struct{ N uint32 }
)

// Changed is about an entity as of a version. Last says that it was then despawned.
type Changed struct {
	Version uint32
	Last    bool
	Weapon  tickwire.Const[Weapon]
}

// Forbidden may not be sent by clients.
type Forbidden struct{}

// Probe asks how the sender's input has fared, and what they saw.
type Probe struct{ Refuse bool }

type Probed struct {
	OnTime, Missed uint32
	// Seen is the pacer in the view of the request, and SeenByInput in that of the last press.
	Seen, SeenByInput float64
	Rejoins           uint8
}
