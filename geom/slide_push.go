package geom

import (
	"math"
	"slices"
)

// maxBurials bounds how many solids in a row a buried mover is lifted through.
const maxBurials = 16

// pushOut takes the mover to the nearest place that is a skin from every solid, or as near to that
// as there is room for.
func (m *motion) pushOut() {
	push, roomy := m.findPush()
	if !roomy && m.unbury() {
		push, _ = m.findPush()
	}
	m.at = m.at.add(push)
}

// findPush adds planes, the worst offender first, until a push that clears them clears every solid.
// The planes are all taken where the mover is now, so the push goes through nothing.
func (m *motion) findPush() (push wide, roomy bool) {
	var held planes
	clearance := m.skin
	for {
		worst, found := m.offender(push, clearance, &held)
		if !found {
			return push, clearance == m.skin
		}
		if !held.add(worst) {
			return wide{}, false
		}
		push, clearance = m.widest(&held)
	}
}

// offender returns the nearest solid, of those not yet held, that a push ends too close to or crosses.
func (m *motion) offender(push wide, clearance float64, held *planes) (worst plane, found bool) {
	var p pair
	for i := range m.solids {
		if !m.meet(&p, i, push, m.skin) || slices.ContainsFunc(held.list(), func(h plane) bool { return h.solid == i }) {
			continue
		}
		from, move := p.locate(m.at), p.local(push)
		gap, normal := p.gap(from)
		if found && gap >= worst.gap {
			continue
		}
		end, crosses, goal := gap, false, m.goal(gap, clearance)
		if push != (wide{}) {
			end, _ = p.gap(from.add(move))
			_, _, crosses = p.sweep(from, move, min(gap, goal)-m.flush, 1)
		}
		if crosses || end < goal-m.noise {
			worst, found = plane{p.world(normal), gap, i}, true
		}
	}
	return worst, found
}

// goal returns the gap to aim for from one solid. However hard another presses, the mover is pushed
// into it by no more than half the way to its own centre, so that it cannot be squeezed through.
func (m *motion) goal(gap, clearance float64) float64 {
	thinnest := min(m.half.x, m.half.y)
	if !m.flat {
		thinnest = min(thinnest, m.half.z)
	}
	return max(clearance, min(gap, float64(-0.5*(thinnest+m.radius))))
}

// widest returns the push that leaves the most clearance from the planes, up to a skin.
func (m *motion) widest(held *planes) (push wide, clearance float64) {
	clearance = m.skin
	for _, p := range held.list() {
		clearance = min(clearance, p.gap)
	}
	// Between walls that are all but parallel, the room may be miles away. Do not shoot off to it.
	depth := m.skin - clearance
	limit := min(float64(16*depth), float64(2*depth)+m.reach)

	slack := float64(m.noise / 16)
	trial, tooMuch := m.skin, m.skin
	for range 24 {
		goals := *held
		for i, p := range held.list() {
			goals.all[i].gap -= m.goal(p.gap, trial)
		}
		if move, ok := goals.allow(wide{}, slack); ok && move.length() <= limit {
			push, clearance = move, trial
		} else {
			tooMuch = trial
		}
		if tooMuch-clearance <= slack {
			break
		}
		trial = float64((clearance + tooMuch) * 0.5)
	}
	return push, clearance
}

// unbury frees a mover whose centre is in a solid whose nearest face is covered by another, as in a
// wall of blocks. It takes the shortest way out along that solid's axes, and reports whether it did.
func (m *motion) unbury() bool {
	var p pair
	centre := body{at: m.at, flat: m.flat}
	for i := range m.solids {
		if !p.set(&centre, &m.solids[i]) {
			continue
		}
		if gap, _ := p.gap(p.locate(m.at)); gap > m.flush {
			continue
		}
		axes := p.frame[:]
		if p.flat {
			axes = axes[:2]
		}
		way, shortest := wide{}, math.Inf(1)
		for _, axis := range axes {
			for _, direction := range [2]wide{axis, axis.scale(-1)} {
				if distance := m.wayThrough(direction); distance < shortest {
					way, shortest = direction.scale(distance), distance
				}
			}
		}
		m.at = m.at.add(way)
		return finite(shortest)
	}
	return false
}

// wayThrough returns how far the mover must go along a direction until it is a skin clear of every
// solid, or infinity if that is too many solids away.
func (m *motion) wayThrough(direction wide) float64 {
	var p pair
	var distance float64
	for range maxBurials {
		before := distance
		for i := range m.solids {
			if !p.set(&m.body, &m.solids[i]) {
				continue
			}
			at, along := p.locate(m.at.step(direction, distance)), p.local(direction)
			if gap, _ := p.gap(at); gap >= 0 {
				continue
			}
			// Come back from beyond the solid to find where the line leaves it.
			beyond := float64(2*m.skin) - p.gapAlong(at, along)
			if share, _, hit := p.sweep(at.step(along, beyond), along.scale(-beyond), m.skin, 1); hit {
				distance = mulAdd(beyond, 1-share, distance)
			}
		}
		if distance == before {
			return distance
		}
	}
	return math.Inf(1)
}
