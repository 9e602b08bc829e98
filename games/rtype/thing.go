package rtype

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// The rules keep to the original's arithmetic, so that its recordings replay without drift.
// State is float32, and what involves dt is worked out in float64 and then rounded. A
// conversion around a product is there to forbid a fused multiply-add.

// dt is a step's length in the game's time, whatever the tick rate.
const dt = float64(float32(0.016))

const (
	fieldWidth, fieldHeight = 960, 540
	// Beyond the margin a body is removed.
	margin = 75
	// entry is where mobs come in.
	entry = 970
	// firstID follows the ships and the walls.
	firstID = 8
)

// traits are what all bodies of a kind share.
var traits = [...]struct {
	box    geom.Vec2
	health uint8
	score  uint32
	reload float64 // the seconds between a mob's shots
}{
	PataPata: {geom.V2(20, 24), 1, 1, 0},
	Bink:     {geom.V2(28, 33), 1, 1, 1},
	Scant:    {geom.V2(58, 54), 20, 5, 1},
	Bug:      {geom.V2(30, 23), 1, 1, 1.5},
	Cancer:   {geom.V2(32, 32), 1, 1, 0},
	Blaster:  {geom.V2(16, 15), 1, 1, 1},
	Boss:     {geom.V2(155, 205), 50, 10, 0},
	Pod:      {box: geom.V2(16, 14)},
	Fighter:  {box: geom.V2(33, 14), health: 1},
	Missile:  {box: geom.V2(16, 14)},
	Beam:     {box: geom.V2(16, 14)},
	Bullet:   {box: geom.V2(7, 7)},
	wall:     {},
}

// walls are the floor, the ceiling and the sides, which let enemies through.
var walls = [...]thing{
	{Body: Body{Kind: wall, Team: Neutral, Pos: geom.V2(-480, 486)}, ID: 4, Box: geom.V2(1920, 554)},
	{Body: Body{Kind: wall, Team: Neutral, Pos: geom.V2(-480, -500)}, ID: 5, Box: geom.V2(1920, 554)},
	{Body: Body{Kind: wall, Team: Enemy, Pos: geom.V2(-510, 55)}, ID: 6, Box: geom.V2(510, 430)},
	{Body: Body{Kind: wall, Team: Enemy, Pos: geom.V2(960, 55)}, ID: 7, Box: geom.V2(510, 430)},
}

// thing is a body in full precision, with its mind. The server keeps one on each entity.
type thing struct {
	Body
	ID     uint32
	Box    geom.Vec2
	Damage uint8

	Shield   float64 // seconds
	Entrance float64 // seconds left of the boss's
	Wave     float32
	Armed    bool
	// Timer is a mob's weapon's. The pod and the boss count in float32, in Timers.
	Timer  float64
	Timers [2]float32

	Aiming bool
	Target uint32
	// Aim leads from Muzzle to the target, as of when that was last alive.
	Muzzle, Aim geom.Vec2
	Distance    float32

	// These last for one step.
	entity   tickwire.Entity
	ship     *Ship
	gone     bool
	contacts []*thing
}

func newThing(b Body, original bool) thing {
	th := thing{Body: b, Box: b.box(original), Damage: 1}
	switch {
	case b.Kind == Pod:
		th.Damage = 0
	case b.Kind == Beam && !original:
		th.Damage = 2 * b.Strength
	}
	return th
}

// box is the size of the hit box. The original's client has always given beams theirs by
// strength, and only its server takes them for missiles.
func (b Body) box(original bool) geom.Vec2 {
	if b.Kind == Beam && !original {
		return geom.V2(16*float32(b.Strength)+1, 12)
	}
	return traits[b.Kind].box
}

func (k Kind) solid() bool { return k == wall || k == Pod }

// advance returns a position after a share of a step: 1 for all of it, 10 for a tenth.
func advance(pos, vel geom.Vec2, parts float64) geom.Vec2 {
	return geom.V2(
		float32(float64(pos.X)+float64(float64(vel.X)*dt/parts)),
		float32(float64(pos.Y)+float64(float64(vel.Y)*dt/parts)))
}

// less returns a value that has fallen for a step, at a rate a second.
func less(value float32, rate float64) float32 { return float32(float64(value) - float64(rate*dt)) }

func abs(v float32) float32 { return max(v, -v) }
