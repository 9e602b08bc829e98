package geom

import "slices"

const (
	// maxSlides bounds the changes of direction in one move. The rest of the move is dropped.
	maxSlides = 12

	// maxMove shortens absurd moves, whose rounding errors would be wider than a skin.
	maxMove = 1 << 24
)

// Slider moves a solid among others, sliding it along those in its way. The zero Slider suits a
// top-down game or a projectile whose position is never rounded.
type Slider struct {
	// Skin is the gap that the mover keeps from solids, so an opening must be two skins wider than
	// the mover. If positions are rounded to a grid between moves, make it at least the grid's step:
	// with less, a mover at rest still stays put, but may hover too far off to report the contact.
	// It is raised to two millionths of the mover's coordinates, which float32 needs.
	Skin float32

	// Up, unless it is zero, makes the mover walk. A surface that is tilted from Up by at most Slope
	// is then ground: the mover stands on it without slipping, and follows it uphill and downhill at
	// its full level speed unless it moves upwards. It cannot walk up anything steeper.
	Up    Vec3
	Slope Angle
}

// Contact is a solid that a mover ran into, or ended within two skins of.
type Contact struct {
	Index  int  // in the solids that were given to Slide
	Normal Vec3 // of length 1, out of the solid
	Ground bool // the solid is ground, and the mover ended on it
}

// Slide pushes mover out of any solid that it overlaps, then moves it as far as it can, and returns
// where it ends. No move is so long that it passes through a solid, and the seam between flush solids
// does not slow it. A move that is not finite counts as zero.
//
// A mover with too little room stays between the solids that squeeze it, overlapping them. Once its
// centre is inside one, it is lifted out by a short way, which may lead through others.
//
// It appends at most one Contact for a solid to contacts, and allocates only if that must grow. Of
// flush solids that form one surface, it may name only one.
//
// Each solid costs time, so in a large world pass those within mover.Reach() + move.Len() + 4*Skin
// of mover.At; when walking, divide the length by the cosine of Slope. Add the depth of any overlap
// at the start. The result may depend on their order, so keep that the same on every machine.
func (s Slider) Slide(mover Solid, move Vec3, solids []Solid, contacts []Contact) (Vec3, []Contact) {
	m := motion{solids: solids, footing: s.footing()}
	if !m.place(&mover) {
		return mover.At, contacts
	}
	m.reach = m.half.length() + m.radius
	m.noise = float64(0x1p-23 * (m.at.size() + m.reach + 1))
	m.skin = float64(16 * m.noise)
	if skin := float64(s.Skin); skin > m.skin && finite(skin) {
		m.skin = skin
	}
	m.flush = float64(m.skin / 16)
	m.box = m.extent()

	wish := widen(move)
	if size := wish.size(); !finite(size) {
		wish = wide{}
	} else if size > maxMove {
		wish = wish.scale(maxMove / size)
	}

	m.pushOut()
	if m.walks() && wish.dot(m.up) <= 0 {
		m.land()
	}
	first := len(contacts)
	note := func(p plane, ground bool) {
		c := Contact{p.solid, p.normal.narrow(), ground}
		if i := slices.IndexFunc(contacts[first:], func(c Contact) bool { return c.Index == p.solid }); i >= 0 {
			contacts[first+i] = c
		} else {
			contacts = append(contacts, c)
		}
	}
	var near planes
	for range maxSlides {
		m.gather(&near, m.skin+m.noise)
		var touching planes
		for _, p := range near.list() {
			touching.block(p.normal)
			if p.normal.dot(wish) < 0 {
				note(p, false)
			}
		}
		// Steering the wish, not what the last surface left of it, is what keeps corners still.
		step := touching.slide(m.steer(wish, &touching, m.flush), m.flush)
		share, obstacle := m.cast(step, &near)
		m.at = m.at.step(step, share)
		if obstacle.solid < 0 {
			break
		}
		note(obstacle, false)
		wish = wish.scale(1 - share)
	}
	m.gather(&near, 2*m.skin)
	for _, p := range near.list() {
		note(p, m.isGround(p.normal))
	}
	return m.at.narrow(), contacts
}

// Clip returns a velocity without the part that goes into the contacts. On ground that is the whole
// fall, and the level speed is kept. A velocity that is not finite becomes zero.
func (s Slider) Clip(velocity Vec3, contacts []Contact) Vec3 {
	f, v := s.footing(), widen(velocity)
	if !finite(v.size()) {
		return Vec3{}
	}
	var touching, blocking planes
	for _, c := range slices.Backward(contacts) { // the latest matter most, if there are too many
		normal, _ := widen(c.Normal).unit()
		touching.block(normal)
		if f.isGround(normal) {
			normal = f.up
		}
		blocking.block(normal)
	}
	if f.walks() {
		v = f.level(v, &touching, v.size()).step(f.up, v.dot(f.up))
	}
	return blocking.slide(v, v.size()).narrow()
}

// motion is a mover in the course of one Slide.
type motion struct {
	body
	footing
	solids []Solid
	box    wide // the mover's extent
	reach  float64
	skin   float64
	noise  float64 // float32's rounding here; any more play would let a rounded mover rock in a corner
	flush  float64 // surfaces that are level to within this count as one
}

// meet sets p to the mover and solid i, unless they plainly stay more than margin apart during move.
func (m *motion) meet(p *pair, i int, move wide, margin float64) bool {
	s := &m.solids[i]
	half, radius := s.sizes()
	if s.Turn.vector() != (Vec3{}) {
		radius += half.size()
		half = wide{}
	}
	move = move.scale(0.5)
	room := widen(s.At).sub(m.at).sub(move).abs().sub(move.abs()).sub(half).sub(m.box)
	radius += margin
	return room.x <= radius && room.y <= radius && room.z <= radius && p.set(&m.body, s)
}

// behind reports whether the pair's target lies behind a plane, so that a mover which respects the
// plane cannot meet it. This is what hides the edge of the next floor tile.
func (m *motion) behind(p *pair, front plane) bool {
	return p.gapAlong(p.locate(m.at), p.local(front.normal)) >= front.gap-m.flush
}

func (m *motion) hidden(p *pair, near *planes) bool {
	for _, front := range near.list() {
		if m.behind(p, front) {
			return true
		}
	}
	return false
}

// gather sets near to the surfaces within margin, less those that lie behind another.
func (m *motion) gather(near *planes, margin float64) {
	near.count = 0
	var p pair
	for i := range m.solids {
		if !m.meet(&p, i, wide{}, margin) {
			continue
		}
		gap, normal := p.gap(p.locate(m.at))
		if gap > margin || m.hidden(&p, near) {
			continue
		}
		found := plane{p.world(normal), gap, i}
		near.count = len(slices.DeleteFunc(near.list(), func(old plane) bool {
			return p.set(&m.body, &m.solids[old.solid]) && m.behind(&p, found)
		}))
		near.add(found)
	}
}

// cast finds how much of a step is free, and what ends it: a solid of -1 if nothing does. The step
// must go into no plane of near.
func (m *motion) cast(step wide, near *planes) (share float64, obstacle plane) {
	share, obstacle.solid = 1, -1
	if step == (wide{}) {
		return share, obstacle
	}
	var p pair
	for i := range m.solids {
		if !m.meet(&p, i, step, m.skin) || m.hidden(&p, near) {
			continue
		}
		if s, normal, hit := p.sweep(p.locate(m.at), p.local(step), m.skin, share); hit {
			share, obstacle = s, plane{p.world(normal), m.skin, i}
		}
	}
	return share, obstacle
}
