package geom

import "math"

const (
	// parallel is the sine below which two axes count as one. A Quat is no more exact than this.
	parallel = 2e-7

	// precision is the share of a distance that may be rounding error.
	precision = 1e-11

	// A sweep takes a few steps, or if it only grazes, one for each halving of the distance.
	maxSweepSteps = 64
)

// pair reduces two solids to a point and one solid: the mover shrinks to its centre, and the target
// grows by the mover's shape. What results is all points within radius of a core, which is a sum of
// segments. Usually the segments share three axes and the core is just a box.
//
// Its methods work in the pair's own frame, except where they say otherwise.
type pair struct {
	origin       wide
	frame        [3]wide
	turned, flat bool

	half   wide // the core's segments along the frame's axes
	slants int  // the number of segments that lie along none of them
	slant  [3]segment
	radius float64

	targetHalf   wide
	targetRadius float64
}

// segment runs from -half to half along a unit axis.
type segment struct {
	axis wide
	half float64
}

// set reports whether the target is finite.
func (p *pair) set(mover *body, target *Solid) bool {
	var b body
	if !b.place(target) {
		return false
	}
	p.origin, p.frame, p.turned, p.flat = b.at, b.axes, b.turned, b.flat && mover.flat
	p.half, p.slants, p.radius = b.half, 0, b.radius+mover.radius
	p.targetHalf, p.targetRadius = b.half, b.radius
	switch {
	case b.half == wide{}: // a sphere fits any frame
		p.frame, p.turned, p.half = mover.axes, mover.turned, mover.half
	case !b.turned && !mover.turned:
		p.half = b.half.add(mover.half)
	default:
		for i, half := range mover.half.array() {
			if half > 0 {
				p.grow(p.local(mover.axes[i]), half)
			}
		}
	}
	return true
}

func (p *pair) grow(axis wide, half float64) {
	switch a := axis.abs(); {
	case a.y+a.z < parallel:
		p.half.x += half
	case a.x+a.z < parallel:
		p.half.y += half
	case a.x+a.y < parallel:
		p.half.z += half
	default:
		p.slant[p.slants] = segment{axis, half}
		p.slants++
	}
}

// local turns a direction from the world's frame to the pair's.
func (p *pair) local(v wide) wide {
	if !p.turned {
		return v
	}
	return wide{v.dot(p.frame[0]), v.dot(p.frame[1]), v.dot(p.frame[2])}
}

// world undoes local.
func (p *pair) world(v wide) wide {
	if !p.turned {
		return v
	}
	return p.frame[0].scale(v.x).step(p.frame[1], v.y).step(p.frame[2], v.z)
}

// locate takes a place in the world to the pair's frame.
func (p *pair) locate(at wide) wide { return p.local(at.sub(p.origin)) }

// support returns how far the core reaches along a unit direction.
func (p *pair) support(direction wide) float64 {
	reach := direction.abs().dot(p.half)
	for _, s := range p.slant[:p.slants] {
		reach = mulAdd(math.Abs(direction.dot(s.axis)), s.half, reach)
	}
	return reach
}

// gapAlong returns the room between the solids as seen along one direction. No direction has more
// than gap's normal.
func (p *pair) gapAlong(at, direction wide) float64 {
	return at.dot(direction) - p.support(direction) - p.radius
}

// gap returns the distance between the solids, negative if they overlap, and the direction in which
// it grows fastest.
func (p *pair) gap(at wide) (gap float64, normal wide) {
	var away wide
	if p.slants == 0 {
		away = at.sub(wide{within(at.x, p.half.x), within(at.y, p.half.y), within(at.z, p.half.z)})
	} else {
		away, _ = p.nearest(at)
	}
	normal, distance := away.unit()
	if distance == 0 {
		return p.wayOut(at)
	}
	return distance - p.radius, normal
}

// wayOut is gap for a point in the core. It leaves by a face, and each face lies along two segments.
func (p *pair) wayOut(at wide) (gap float64, normal wide) {
	gap = math.Inf(-1)
	try := func(direction wide) {
		if direction.dot(at) < 0 {
			direction = direction.scale(-1)
		}
		if g := p.gapAlong(at, direction); g > gap {
			gap, normal = g, direction
		}
	}
	tryAcross := func(a, b wide) {
		if direction, sine := a.cross(b).unit(); sine > 0 {
			try(direction)
		}
	}
	try(unitAxes[0])
	try(unitAxes[1])
	if !p.flat {
		try(unitAxes[2])
	}
	for i, s := range p.slant[:p.slants] {
		tryAcross(s.axis, unitAxes[2])
		if p.flat {
			continue
		}
		tryAcross(s.axis, unitAxes[0])
		tryAcross(s.axis, unitAxes[1])
		for _, other := range p.slant[:i] {
			tryAcross(s.axis, other.axis)
		}
	}
	return gap, normal
}

// sweep finds the first share of a move, up to limit, at which the gap is down to margin and closing.
//
// The gap is convex along a line, so a step to where its tangent reaches margin never goes too far.
func (p *pair) sweep(from, move wide, margin, limit float64) (share float64, normal wide, hit bool) {
	box := p.half
	for _, s := range p.slant[:p.slants] {
		box = box.step(s.axis.abs(), s.half)
	}
	rounding := p.radius + margin
	pad := max(rounding, 0)
	if share, normal, hit = enterBox(from, move, box.add(wide{pad, pad, pad}), limit); !hit {
		return 0, wide{}, false
	}
	tolerance := float64(precision * (from.size() + pad))
	for range maxSweepSteps {
		gap, direction := p.gap(from.step(move, share))
		gap -= margin
		// On a sharp surface the direction is noise, and the plane that led there is the normal.
		if gap > tolerance || rounding > tolerance || normal == (wide{}) {
			normal = direction
		}
		closing := -normal.dot(move)
		if gap <= tolerance {
			return share, normal, closing > 0 || share > 0
		}
		if closing <= 0 {
			return 0, wide{}, false
		}
		if share += gap / closing; share > limit {
			return 0, wide{}, false
		}
	}
	return share, normal, true
}

// enterBox finds where a move enters the box from -half to half. The normal is zero if it starts there.
func enterBox(from, move, half wide, limit float64) (share float64, normal wide, hit bool) {
	starts, moves, halves := from.array(), move.array(), half.array()
	for i := range 3 {
		start, speed, side := starts[i], moves[i], -1.0
		if speed < 0 {
			start, speed, side = -start, -speed, 1
		}
		near, far := -halves[i]-start, halves[i]-start
		if far < 0 || near > float64(limit*speed) {
			return 0, wide{}, false
		}
		if near > float64(share*speed) {
			share, normal = near/speed, unitAxes[i].scale(side)
		}
		if far < float64(limit*speed) {
			limit = far / speed
		}
	}
	return share, normal, share <= limit
}

// contact returns, in the world's frame, the point of the target's surface that faces the mover.
// Where a line or a face touches, it is one of the points that do.
func (p *pair) contact(at, normal wide) wide {
	onCore := at.step(normal, -(p.gapAlong(at, normal) + p.radius))
	if p.slants > 0 {
		_, onCore = p.nearest(onCore)
	}
	// Each axis is shared between the solids. Take the middle of what the target's part can be.
	middle := func(x, both, own float64) float64 {
		return float64((within(x-(both-own), own) + within(x+(both-own), own)) * 0.5)
	}
	point := wide{
		middle(onCore.x, p.half.x, p.targetHalf.x),
		middle(onCore.y, p.half.y, p.targetHalf.y),
		middle(onCore.z, p.half.z, p.targetHalf.z),
	}
	return p.origin.add(p.world(point.step(normal, p.targetRadius)))
}
