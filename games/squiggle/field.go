package squiggle

import (
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	// spacing is that of the grid over which balls are scattered, and clearing the radius that is left to the centrepiece.
	spacing  = 10
	clearing = 11
	// highest keeps a ball that has been lifted within reach.
	highest = 6
)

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

// standing places a ball of a size so that its waves just clear the ground.
func standing(at geom.Vec2, size float32) Transform {
	return Transform{Pos: geom.V3(at.X, at.Y, 1.4*size), Rot: geom.Quat{W: 1}, Scale: geom.V3(size, size, size)}
}

func (g *Game) populate(w *tickwire.World) {
	for _, team := range []tickwire.Team{Red, Blue} {
		w.Spawn(g.tally, team, g.Tallies.With(Tally{Team: team}))
	}
	layout := rand.New(rand.NewPCG(5, 23))
	add := func(team tickwire.Team, traits ...tickwire.Trait) {
		e := w.Spawn(append([]tickwire.Trait{g.ball}, traits...)...)
		g.paint(w, e, Member{Team: team}, layout)
	}

	add(Red, g.Transforms.With(standing(geom.Vec2{}, 2.4)))
	for i := range 3 {
		moon := plainBall
		moon.Amp1, moon.Repeats1, moon.Amp2 = 0.16, uint8(3+2*i), 0
		place := standing(geom.Vec2{}, 0.8)
		place.Pos.Z = 3 + float32(i)
		add(Blue, g.Balls.With(moon), g.Transforms.With(place), g.orbits.With(orbit{Radius: 5.5, Angle: geom.Angle(i) * 2 * math.Pi / 3, Speed: 0.7}))
	}
	for x := -edge + spacing/2; x < edge; x += spacing {
		for y := -edge + spacing/2; y < edge; y += spacing {
			at := geom.V2(x, y).Add(geom.V2(layout.Float32()-0.5, layout.Float32()-0.5).Scale(spacing / 2))
			if at.Len() > clearing {
				add(Red+tickwire.Team(layout.IntN(2)), g.variety(at, layout)...)
			}
		}
	}
}

// variety makes up a ball, so that between them they use every field.
func (g *Game) variety(at geom.Vec2, random *rand.Rand) []tickwire.Trait {
	between := func(least, most float32) float32 { return least + (most-least)*random.Float32() }
	ball, place := plainBall, standing(at, between(1, 2))
	ball.Vertices = 128
	ball.Amp1, ball.Freq1, ball.Repeats1 = between(0.08, 0.3), between(-0.8, 0.8), uint8(3+random.IntN(5))
	ball.Amp2, ball.Freq2, ball.Repeats2 = between(0.02, 0.09), between(-1.5, 1.5), 2*ball.Repeats1
	var motion []tickwire.Trait
	switch random.IntN(7) {
	case 0:
		ball.FaceCamera = false
		motion = append(motion, g.tumbles.With(tumble{Axis: geom.V3(between(-1, 1), between(-1, 1), 1), Speed: between(0.6, 1.4)}))
	case 1:
		ball.FaceCamera = false
		place.Rot = geom.AxisAngle(geom.V3(0, 0, 1), geom.Angle(between(-1, 1)))
	case 2:
		ball.Vertices, ball.Repeats1, ball.Amp2 = uint16(5+random.IntN(5)), 2, 0
	case 3:
		place.Scale.X *= 0.7
	case 4:
		motion = append(motion, g.orbits.With(orbit{Centre: at, Radius: 2.4, Speed: between(0.4, 0.9)}))
	}
	return append(motion, g.Balls.With(g.Balls.Quantize(ball)), g.Transforms.With(place))
}

func (g *Game) animate(t *tickwire.Tick) {
	for e, o := range g.orbits.EditAll(t.World) {
		if place := g.Transforms.Edit(t.World, e); place != nil {
			o.Angle = (o.Angle + geom.Angle(o.Speed*t.Dt)).Wrap()
			at := o.Centre.Add(o.Angle.Dir().Scale(o.Radius))
			place.Pos.X, place.Pos.Y = at.X, at.Y
		}
	}
	for e, spin := range g.tumbles.All(t.World) {
		if place := g.Transforms.Edit(t.World, e); place != nil {
			place.Rot = geom.AxisAngle(spin.Axis, geom.Angle(spin.Speed*t.Dt)).Mul(place.Rot).Normalize()
		}
	}
}
