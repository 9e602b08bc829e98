package geom

import "math"

// maxNearestSteps is a guard against rounding. Each step gets closer, and a handful is the rule.
const maxNearestSteps = 32

// nearest finds the point of a slanted core that is nearest to at. It returns the way from there to
// at, which is zero in the core, and the part of the point that the frame's three segments supply.
//
// This is least squares with bounds, by the active-set method. Each segment is pinned at an end or
// loose, and the loose ones span the corner, edge or face that is being tried.
func (p *pair) nearest(at wide) (away, alongFrame wide) {
	segments := [6]segment{
		{unitAxes[0], p.half.x}, {unitAxes[1], p.half.y}, {unitAxes[2], p.half.z},
		p.slant[0], p.slant[1], p.slant[2],
	}
	var (
		offsets [6]float64 // where the point is on each segment
		loose   [3]int
		count   int
	)
	used, noise := segments[:3+p.slants], at.size()
	away = at
	for i, s := range used {
		offsets[i] = s.half
		if s.axis.dot(at) < 0 {
			offsets[i] = -s.half
		}
		away = away.step(s.axis, -offsets[i])
		noise += s.half
	}
	noise *= 1e-14

	for range maxNearestSteps {
		// Loosen the segment that is pulled hardest from its end.
		pulled, hardest := -1, float64(1e-9*away.size())
		for i, s := range used {
			pull := s.axis.dot(away)
			if float64(pull*offsets[i]) < 0 && math.Abs(pull) > hardest {
				pulled, hardest = i, math.Abs(pull)
			}
		}
		if pulled < 0 {
			break
		}
		loose[count] = pulled
		count++

		// Head for the best point of the span. Pin any segment that runs out, and try again.
		for count > 0 {
			shifts, rest := decompose(away, segments[loose[0]].axis, segments[loose[1]].axis, segments[loose[2]].axis, count)
			share, spent := 1.0, -1
			for k, i := range loose[:count] {
				goal := offsets[i] + shifts[k]
				if end := within(goal, segments[i].half); end != goal {
					if s := (end - offsets[i]) / shifts[k]; s < share {
						share, spent = s, k
					}
				}
			}
			for k, i := range loose[:count] {
				offsets[i] = within(mulAdd(shifts[k], share, offsets[i]), segments[i].half)
			}
			if spent < 0 {
				away = rest
				break
			}
			away = away.step(rest.sub(away), share)
			i := loose[spent]
			offsets[i] = math.Copysign(segments[i].half, shifts[spent])
			count--
			loose[spent] = loose[count]
		}
		if count == 3 || away.size() <= noise {
			away = wide{}
			break
		}
	}
	return away, wide{offsets[0], offsets[1], offsets[2]}
}

// decompose splits v into multiples of the first count of three unit vectors, which are independent,
// and a rest at right angles to them.
func decompose(v, a, b, c wide, count int) (multiples [3]float64, rest wide) {
	if count == 1 {
		return [3]float64{v.dot(a)}, v.across(a).across(a) // twice, as the rest may be tiny beside v
	}
	normal := a.cross(b)
	if count == 2 {
		c = normal
	}
	volume := normal.dot(c)
	if volume == 0 {
		return multiples, wide{}
	}
	multiples = [3]float64{v.dot(b.cross(c)) / volume, v.dot(c.cross(a)) / volume, v.dot(normal) / volume}
	if count == 2 {
		rest = normal.scale(multiples[2])
	}
	return multiples, rest
}
