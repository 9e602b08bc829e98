package geom

import "math"

// footing tells ground from walls.
type footing struct {
	up      wide    // zero if the mover does not walk
	upright float64 // the least cosine between up and the normal of ground
}

func (s Slider) footing() footing {
	up, length := widen(s.Up).unit()
	if length == 0 || !finite(length) {
		return footing{upright: 1}
	}
	// The margin lets a ramp that was built at exactly Slope count. A wall never does.
	const margin, steepest = 1e-5, 0.01
	_, cos := s.Slope.Sincos()
	if upright := float64(cos) - margin; upright > steepest {
		return footing{up, upright}
	}
	return footing{up, steepest}
}

func (f *footing) walks() bool { return f.up != wide{} }

func (f *footing) isGround(normal wide) bool { return normal.dot(f.up) >= f.upright }

// level returns the level part of wish, less what goes into walls. Steep slopes count as upright
// walls, or walking into one would climb it. So do overhangs, for a mover that has ground under it.
func (f *footing) level(wish wide, touching *planes, leeway float64) wide {
	grounded := false
	for _, p := range touching.list() {
		grounded = grounded || f.isGround(p.normal)
	}
	var walls planes
	for _, p := range touching.list() {
		if f.isGround(p.normal) || !grounded && p.normal.dot(f.up) < -parallel {
			continue
		}
		if normal, tilt := p.normal.across(f.up).unit(); tilt > 1e-3 { // a level ceiling is no wall
			walls.block(normal)
		}
	}
	return walls.slide(wish.across(f.up), leeway)
}

// steer bends a walker's wish to follow the ground that it touches.
func (f *footing) steer(wish wide, touching *planes, leeway float64) wide {
	if !f.walks() {
		return wish
	}
	level, rise := f.level(wish, touching, leeway), wish.dot(f.up)
	climb := math.Inf(-1)
	for _, p := range touching.list() {
		if f.isGround(p.normal) {
			climb = max(climb, -p.normal.dot(level)/p.normal.dot(f.up))
		}
	}
	if finite(climb) && (rise <= 0 || climb > rise) {
		rise = climb
	}
	return level.step(f.up, rise)
}

// land lowers a walker onto ground that is within two skins, from which rounding may have lifted it.
func (m *motion) land() {
	var near planes
	m.gather(&near, 2*m.skin)
	drop := math.Inf(1)
	for _, p := range near.list() {
		if m.isGround(p.normal) {
			drop = min(drop, (p.gap-m.skin)/p.normal.dot(m.up))
		}
	}
	if drop <= m.noise || !finite(drop) {
		return
	}
	step := m.up.scale(-drop)
	share, _ := m.cast(step, &planes{})
	m.at = m.at.step(step, share)
}
