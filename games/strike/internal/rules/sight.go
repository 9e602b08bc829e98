package rules

import (
	"math"

	"github.com/tickwire/tickwire/geom"
)

// region is a box from the floor up to top, in which an eye or a thing may be.
type region struct{ x0, z0, x1, z1, top float32 }

func regionAt(at geom.Vec3) region { return region{at.X, at.Z, at.X, at.Z, at.Y} }

func (r region) grown(out, up float32) region {
	return region{r.x0 - out, r.z0 - out, r.x1 + out, r.z1 + out, r.top + up}
}

func (r region) middle() geom.Vec3 { return geom.V3((r.x0+r.x1)/2, r.top, (r.z0+r.z1)/2) }

func (r region) corners() [4]geom.Vec3 {
	return [4]geom.Vec3{geom.V3(r.x0, r.top, r.z0), geom.V3(r.x1, r.top, r.z1), geom.V3(r.x0, r.top, r.z1), geom.V3(r.x1, r.top, r.z0)}
}

func (r region) size() float32 { return max(r.x1-r.x0, r.z1-r.z0) }

func (r region) halves() (a, b region) {
	if a, b = r, r; r.x1-r.x0 > r.z1-r.z0 {
		a.x1 = (r.x0 + r.x1) / 2
		b.x0 = a.x1
	} else {
		a.z1 = (r.z0 + r.z1) / 2
		b.z0 = a.z1
	}
	return a, b
}

// gap is the least level distance to another.
func (r region) gap(to region) float32 {
	return geom.V2(max(r.x0-to.x1, to.x0-r.x1, 0), max(r.z0-to.z1, to.z0-r.z1, 0)).Len()
}

// reachOf returns where a body's centre can get to within some ticks, whatever its player does.
func reachOf(f fighter, ticks float32) region {
	at := f.body.Pos
	if f.body.Dead {
		return regionAt(at)
	}
	seconds := ticks / second
	r := regionAt(at).grown(topSpeed*seconds, climb(f.gear.Rise, seconds))
	jumpFrom := func(ground, after float32) { r.top = max(r.top, ground+bodyHeight/2+climb(jumpSpeed, seconds-after)) }
	feet := at.Y - bodyHeight/2
	if jumpFrom(0, 0); f.gear.Grounded {
		jumpFrom(feet, 0)
	}
	// Its round foot can land on an edge that is this far above its lowest point.
	const edge = 0.3 * bodyRadius
	for i := range blocks {
		b := &blocks[i]
		if b.Max.X+bodyRadius < r.x0 || b.Min.X-bodyRadius > r.x1 || b.Max.Z+bodyRadius < r.z0 || b.Min.Z-bodyRadius > r.z1 {
			continue
		}
		if b.Max.Y <= r.top-bodyHeight/2+edge {
			jumpFrom(b.Max.Y, min(max(b.Max.Y-edge-feet, 0)/jumpSpeed, seconds))
		} else if b.Material != Crate {
			r.stopAt(b, at)
		}
	}
	return r
}

// climb is the most height that a speed upwards gains within a time.
func climb(speed, seconds float32) float32 {
	seconds = min(seconds, max(speed, 0)/gravity)
	return (speed - gravity*seconds/2) * seconds
}

// stopAt ends a reach at a wall that lies right across it.
func (r *region) stopAt(wall *Block, from geom.Vec3) {
	if wall.Min.Z <= r.z0 && r.z1 <= wall.Max.Z {
		if from.X < wall.Min.X {
			r.x1 = min(r.x1, max(wall.Min.X-bodyRadius, from.X))
		} else if from.X > wall.Max.X {
			r.x0 = max(r.x0, min(wall.Max.X+bodyRadius, from.X))
		}
	}
	if wall.Min.X <= r.x0 && r.x1 <= wall.Max.X {
		if from.Z < wall.Min.Z {
			r.z1 = min(r.z1, max(wall.Min.Z-bodyRadius, from.Z))
		} else if from.Z > wall.Max.Z {
			r.z0 = max(r.z0, min(wall.Max.Z+bodyRadius, from.Z))
		}
	}
}

// sight proves that no line joins two regions. Sampling rays would miss a narrow gap.
//
// A convex thing's shadow is convex, so one that cuts every line between the regions'
// corners cuts every line between them. It stands on the floor, so the top corners
// do. Where it takes several things, the regions are halved until one does for each pair.
type sight struct {
	// clouds are the bases of those that are thick.
	clouds []geom.Vec3
}

// finest is the size of region below which what is not proven hidden counts as seen.
const finest = 0.75

func (s *sight) hides(a, b region, smoke bool) bool {
	from, to, cut := a.middle(), b.middle(), false
	for i := range blocks {
		if wall := &blocks[i]; wall.cuts(from, to) {
			if cut = true; cutsAll(a, b, wall.cuts) {
				return true
			}
		}
	}
	for i := 0; smoke && i < len(s.clouds); i++ {
		if core := cloudAt(s.clouds[i]); core.cuts(from, to) {
			if cut = true; cutsAll(a, b, core.cuts) {
				return true
			}
		}
	}
	if a.size() < b.size() {
		a, b = b, a
	}
	if !cut || a.size() < finest {
		return false
	}
	first, other := a.halves()
	return s.hides(first, b, smoke) && s.hides(other, b, smoke)
}

func cutsAll(a, b region, cuts func(from, to geom.Vec3) bool) bool {
	ends := b.corners()
	for _, from := range a.corners() {
		for _, to := range ends {
			if !cuts(from, to) {
				return false
			}
		}
	}
	return true
}

// cuts reports whether the line between two points above the floor meets the block.
func (b *Block) cuts(from, to geom.Vec3) bool {
	if from.X < b.Min.X && to.X < b.Min.X || from.X > b.Max.X && to.X > b.Max.X ||
		from.Z < b.Min.Z && to.Z < b.Min.Z || from.Z > b.Max.Z && to.Z > b.Max.Z {
		return false
	}
	enter, exit := within(from.X, to.X, b.Min.X, b.Max.X, 0, 1)
	enter, exit = within(from.Z, to.Z, b.Min.Z, b.Max.Z, enter, exit)
	return dipsUnder(from.Y, to.Y, enter, exit, b.Max.Y)
}

// within narrows a stretch of a line, given in shares of its length, to where it is between two bounds that it reaches.
func within(from, to, low, high, enter, exit float32) (float32, float32) {
	if from == to {
		return enter, exit
	}
	// The built-in min and max look for NaN, which here costs more than the rest.
	step := 1 / (to - from)
	first, last := (low-from)*step, (high-from)*step
	if step < 0 {
		first, last = last, first
	}
	if first > enter {
		enter = first
	}
	if last < exit {
		exit = last
	}
	return enter, exit
}

func dipsUnder(from, to, enter, exit, height float32) bool {
	return enter <= exit && (from+(to-from)*enter <= height || from+(to-from)*exit <= height)
}

// cloudAt is the core of the cloud with its base at a point.
type cloudAt geom.Vec3

func (c cloudAt) cuts(from, to geom.Vec3) bool {
	line, centre := geom.V2(to.X-from.X, to.Z-from.Z), geom.V2(c.X-from.X, c.Z-from.Z)
	length := line.Len()
	nearest := centre.Dot(line) / (length * length)
	off := centre.Dist(line.Scale(nearest))
	if !(off < cloudCore) {
		return false
	}
	half := float32(math.Sqrt(float64(cloudCore*cloudCore-off*off))) / length
	return dipsUnder(from.Y, to.Y, max(nearest-half, 0), min(nearest+half, 1), c.Y+cloudCoreHeight)
}
