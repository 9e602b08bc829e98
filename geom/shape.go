package geom

import "math"

// Shape is a box with rounded edges, centred on the origin: all points within Radius of the box
// from -Half to Half. That covers points, spheres, capsules and boxes, and in 2D, where Half.Z is 0,
// circles and rectangles. A negative size counts as zero.
type Shape struct {
	Half   Vec3
	Radius float32
}

// Sphere returns a sphere, which in 2D is a circle.
func Sphere(radius float32) Shape { return Shape{Radius: radius} }

// Capsule returns a capsule along Y. The height includes both caps, and is at least twice the radius.
func Capsule(height, radius float32) Shape {
	return Shape{Vec3{Y: max(float32(height*0.5)-float32(radius), 0)}, radius}
}

// Box returns a box with sharp edges and the given full size. In 2D, leave size.Z at 0.
func Box(size Vec3) Shape { return Shape{Half: size.Scale(0.5)} }

// Reach returns the distance from the centre to the farthest point, rounded up.
func (s Shape) Reach() float32 {
	half, radius := s.sizes()
	return roundUp(half.length() + radius)
}

func (s Shape) sizes() (half wide, radius float64) {
	return wide{notNegative(s.Half.X), notNegative(s.Half.Y), notNegative(s.Half.Z)}, notNegative(s.Radius)
}

// Solid is a Shape with its centre at At, rotated by Turn. One with a NaN or an infinity in its
// place, size or rotation touches nothing.
//
// Two solids meet in 2D if both have At.Z and Half.Z of 0 and are turned only about Z. Their normals
// then stay in the plane, however deep they overlap.
type Solid struct {
	Shape
	At   Vec3
	Turn Quat
}

// Extent returns how far s reaches from At along X, Y and Z, rounded up.
func (s Solid) Extent() Vec3 {
	var b body
	b.place(&s)
	e := b.extent()
	return Vec3{roundUp(e.x), roundUp(e.y), roundUp(e.z)}
}

// body is a Solid made ready for arithmetic.
type body struct {
	at, half wide
	radius   float64
	axes     [3]wide
	turned   bool // false if axes are the world's
	flat     bool // lies in the plane Z = 0
}

// place reports whether s is finite.
func (b *body) place(s *Solid) bool {
	b.at = widen(s.At)
	b.half, b.radius = s.sizes()
	b.turned = s.Turn.vector() != Vec3{} && b.half != wide{}
	b.flat = b.at.z == 0 && b.half.z == 0 && (!b.turned || s.Turn.X == 0 && s.Turn.Y == 0)
	v, w := widen(s.Turn.vector()), float64(s.Turn.W)
	b.axes = unitAxes
	if b.turned {
		// Dividing by the squared length keeps the axes square, however the Quat has drifted.
		twice := v.scale(2 / mulAdd(w, w, v.dot(v)))
		x, y, z, spin := twice.scale(v.x), twice.scale(v.y), twice.scale(v.z), twice.scale(w)
		b.axes = [3]wide{
			{1 - y.y - z.z, x.y + spin.z, x.z - spin.y},
			{x.y - spin.z, 1 - x.x - z.z, y.z + spin.x},
			{x.z + spin.y, y.z - spin.x, 1 - x.x - y.y},
		}
	}
	return finite(b.at.size() + b.half.size() + b.radius + v.size() + w)
}

func (b *body) extent() wide {
	e := wide{b.radius, b.radius, b.radius}
	return e.step(b.axes[0].abs(), b.half.x).step(b.axes[1].abs(), b.half.y).step(b.axes[2].abs(), b.half.z)
}

func notNegative(x float32) float64 {
	if x < 0 {
		return 0
	}
	return float64(x)
}

func roundUp(x float64) float32 {
	rounded := float32(x)
	if float64(rounded) < x {
		return math.Nextafter32(rounded, float32(math.Inf(1)))
	}
	return rounded
}
