package bvh

import "github.com/tickwire/tickwire/geom"

// Bounds is an axis-aligned box, borders included.
type Bounds struct{ Min, Max geom.Vec3 }

// Around returns the bounds of a sphere. A negative radius counts as zero.
func Around(at geom.Vec3, radius float32) Bounds {
	radius = greater(radius, 0)
	reach := geom.Vec3{X: radius, Y: radius, Z: radius}
	return Bounds{at.Sub(reach), at.Add(reach)}
}

// Union returns the smallest bounds that contain both. It ignores a NaN, so that one bad item
// cannot spoil the bounds of its neighbours.
func (b Bounds) Union(o Bounds) Bounds {
	return Bounds{
		geom.Vec3{X: lesser(b.Min.X, o.Min.X), Y: lesser(b.Min.Y, o.Min.Y), Z: lesser(b.Min.Z, o.Min.Z)},
		geom.Vec3{X: greater(b.Max.X, o.Max.X), Y: greater(b.Max.Y, o.Max.Y), Z: greater(b.Max.Z, o.Max.Z)},
	}
}

// Contains reports whether all of o is in b. It is false if either has a NaN.
func (b Bounds) Contains(o Bounds) bool {
	return b.Min.X <= o.Min.X && b.Min.Y <= o.Min.Y && b.Min.Z <= o.Min.Z &&
		b.Max.X >= o.Max.X && b.Max.Y >= o.Max.Y && b.Max.Z >= o.Max.Z
}

// girth is the cost of a node. Unlike a volume or an area, it does not vanish in a flat world.
func (b Bounds) girth() float32 {
	return (b.Max.X - b.Min.X) + (b.Max.Y - b.Min.Y) + (b.Max.Z - b.Min.Z)
}

func lesser(a, b float32) float32 {
	if a < b || b != b {
		return a
	}
	return b
}

func greater(a, b float32) float32 {
	if a > b || b != b {
		return a
	}
	return b
}
