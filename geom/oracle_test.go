package geom

import (
	"math"
	"math/rand/v2"
)

// The oracle works from corners and edges by search, and shares only vector arithmetic with the code
// that it checks.

type model struct {
	at, half wide
	axes     [3]wide
	radius   float64
}

func modelOf(s Solid) model {
	m := model{at: widen(s.At), half: widen(s.Half), radius: float64(s.Radius), axes: unitAxes}
	if axis, sin := widen(s.Turn.vector()).unit(); sin > 0 {
		sin, cos := math.Sincos(2 * math.Atan2(sin, float64(s.Turn.W)))
		for i, v := range m.axes {
			m.axes[i] = v.scale(cos).step(axis.cross(v), sin).step(axis, axis.dot(v)*(1-cos))
		}
	}
	return m
}

func (m model) moved(by Vec3, share float64) model {
	m.at = m.at.step(widen(by), share)
	return m
}

func (m *model) corner(i int) wide {
	c := m.at
	for k, half := range m.half.array() {
		c = c.step(m.axes[k], half*float64(i>>k&1*2-1))
	}
	return c
}

// from returns the signed distance from the surface to a point.
func (m *model) from(point wide) float64 {
	d := point.sub(m.at)
	d = wide{d.dot(m.axes[0]), d.dot(m.axes[1]), d.dot(m.axes[2])}.abs().sub(m.half)
	return wide{max(d.x, 0), max(d.y, 0), max(d.z, 0)}.length() + min(max(d.x, d.y, d.z), 0) - m.radius
}

// lowest returns the least value of a convex function from 0 to 1.
func lowest(f func(float64) float64) float64 {
	const golden = math.Phi - 1
	a, b := 0.0, 1.0
	x, fx := golden, f(golden)
	for range 32 {
		y := b + golden*(a-b)
		if fy := f(y); fy < fx {
			b, x, fx = x, y, fy
		} else {
			a, b = b, y
		}
	}
	return fx
}

// apart returns the distance between two solids, or no more than zero if they overlap. The nearest
// points of two boxes always include one on an edge.
func apart(a, b model) float64 {
	least := math.Inf(1)
	for range 2 {
		for i := range 8 {
			for k, half := range a.half.array() {
				if i>>k&1 == 0 && (half > 0 || i == 0) {
					start := a.corner(i)
					least = min(least, lowest(func(s float64) float64 { return b.from(start.step(a.axes[k], 2*half*s)) })-a.radius)
				}
			}
		}
		a, b = b, a
	}
	return least
}

// shadowGap returns the room between the solids' shadows on a direction, with a in front.
func shadowGap(a, b model, direction wide) float64 {
	back, front := math.Inf(1), math.Inf(-1)
	for i := range 8 {
		back, front = min(back, a.corner(i).dot(direction)), max(front, b.corner(i).dot(direction))
	}
	return back - front - a.radius - b.radius
}

// scenery makes random solids. It favours what is special: zero sizes, shared axes and round numbers.
type scenery struct {
	*rand.Rand
	flat bool
}

func newScenery(seed int) scenery {
	return scenery{rand.New(rand.NewPCG(uint64(seed), 9)), seed%3 == 0}
}

func (g scenery) vector(size float32) Vec3 {
	v := V3(g.Float32()*2-1, g.Float32()*2-1, g.Float32()*2-1).Scale(size)
	if g.IntN(4) == 0 {
		v = rounded(v, 0.5)
	}
	if g.flat {
		v.Z = 0
	}
	return v
}

func (g scenery) solid(spread float32) Solid {
	s := Solid{At: g.vector(spread)}
	half, radius := widen(g.vector(1.5)).abs().narrow(), 0.1+g.Float32()
	s.Shape = []Shape{Sphere(radius), Capsule(3, radius), {Half: half}, {Half: half}, {half, radius / 2}}[g.IntN(5)]
	axis := []Vec3{{}, {Y: 1}, g.vector(1), g.vector(1)}[g.IntN(4)]
	if g.flat && axis != (Vec3{}) {
		axis = Vec3{Z: 1}
	}
	s.Turn = AxisAngle(axis, []Angle{math.Pi / 2, 1e-5, Angle(g.Float32() * 7), Angle(g.Float32() * 7)}[g.IntN(4)])
	return s
}

// rounded is what the engine does to a predicted position after each step.
func rounded(v Vec3, grid float32) Vec3 {
	if grid == 0 {
		return v
	}
	round := func(x float32) float32 { return float32(math.Round(float64(x)/float64(grid)) * float64(grid)) }
	return Vec3{round(v.X), round(v.Y), round(v.Z)}
}
