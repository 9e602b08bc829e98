package squiggle

import (
	_ "embed"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/scene"
)

// highest keeps a ball that has been lifted within reach.
const highest = 6

//go:embed level.yaml
var level []byte

// plainBall has Torque's defaults.
var plainBall = Ball{
	FaceCamera: true, Vertices: 64,
	Fill: geom.Color{R: 255, G: 56, B: 88, A: 140}, Outline: geom.Color{R: 255, G: 255, B: 255, A: 255},
	Amp1: 0.3, Freq1: 1, Repeats1: 5,
	Amp2: 0.1, Freq2: -1.7, Repeats2: 23,
}

// Only the server knows why a ball moves. Speeds are in radians a second.
type (
	orbit struct {
		Centre geom.Vec2
		Radius float32
		Angle  geom.Angle
		Speed  float32
	}
	tumble struct {
		Axis  geom.Vec3
		Speed float32
	}
)

// standing has a ball's waves just clear the ground.
var standing = Transform{Pos: geom.V3(0, 0, 1.4), Rot: geom.Quat{W: 1}, Scale: geom.V3(1, 1, 1)}

func (g *Game) declareLevel() {
	scene.Use(g.Game, "squiggle/level.yaml", level)
	// A saved level has the balls, and nothing of the play around them. A ball's team follows its Claim.
	scene.OmitKinds(g.Game, "avatar", "tally")
	scene.OmitFields(g.Game, "Field", "Spotlight", "Claim.Worth", "Claim.Painter", "ball:team")
}

func onGround(at geom.Vec2) geom.Vec2 {
	return geom.V2(min(max(at.X, -edge), edge), min(max(at.Y, -edge), edge))
}

func (g *Game) animate(t *tickwire.Tick) {
	for e, o := range g.orbits.EditAll(t.World) {
		if place := g.transforms.Edit(t.World, e); place != nil {
			o.Angle = (o.Angle + geom.Angle(o.Speed*t.Dt)).Wrap()
			at := onGround(o.Centre.Add(o.Angle.Dir().Scale(o.Radius)))
			place.Pos.X, place.Pos.Y = at.X, at.Y
		}
	}
	for e, spin := range g.tumbles.All(t.World) {
		if place := g.transforms.Edit(t.World, e); place != nil {
			place.Rot = geom.AxisAngle(spin.Axis, geom.Angle(spin.Speed*t.Dt)).Mul(place.Rot).Normalize()
		}
	}
}
