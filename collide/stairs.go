package collide

import (
	"slices"

	"github.com/tickwire/tickwire/geom"
)

// A round foot meets the edge of a stair at a steep angle, and would slide off it.
// So a walker with a Step also stands on any edge near its sole that has ground on
// top. Only the position says so, which leaves nothing more to roll back.

// glancing is the cosine below which a surface is alongside a rise or a drop, and not in its way.
const glancing = 0.03

// walk improves on the plain outcome of a move that does not go upwards.
func (m *motion) walk(move geom.Vec3, plain outcome) outcome {
	level := move.Sub(m.Up.Scale(move.Dot(m.Up)))
	hindered := slices.ContainsFunc(plain.contacts, func(c geom.Contact) bool {
		return !c.Ground && (c.Normal.Dot(level) < 0 || c.Normal.Dot(m.Up) > glancing)
	})
	if plain.grounded && !hindered {
		return plain
	}
	// Ground is within two skins at the end of a move, and rounding may add one.
	if floor, standing := m.footing(m.mover.At, 3); standing {
		low := plain
		if !plain.grounded {
			low = m.stride(level, 0, floor, &m.contacts[1])
		}
		// The high way wins a tie: it comes straight down on an edge, where the low one is pushed aside.
		high, way := m.stride(level, m.step+m.Skin, floor, &m.contacts[2]), level.Normalize()
		wanted := min(low.at.Sub(m.mover.At).Dot(way), level.Len()) - m.noise
		if high.grounded && (!low.grounded || high.at.Sub(m.mover.At).Dot(way) >= wanted) {
			return high
		}
		if low.grounded {
			return low
		}
	}
	if !plain.grounded {
		if _, landed := m.footing(plain.at, 2); landed {
			return m.stand(plain.at, &m.contacts[0])
		}
	}
	return plain
}

// stride rises, moves on the level, and comes down. It is grounded if that ends within a step of the floor.
func (m *motion) stride(level geom.Vec3, lift, floor float32, contacts *[]geom.Contact) outcome {
	from := m.mover.At
	if lift > 0 {
		roof, _ := m.cast(from, m.Up, lift)
		lift = float32(lift * roof.Fraction)
		from = from.Add(m.Up.Scale(lift))
	}
	end := m.slide(from, level, contacts)
	drop := lift + m.step + m.Skin
	hit, landed := m.cast(end.at, m.Up.Scale(-1), drop)
	end.at, end.grounded = end.at.Sub(m.Up.Scale(float32(drop*hit.Fraction))), false
	if !landed || hit.Point.Dot(m.Up)-floor > m.step+m.noise || !m.bears(hit) {
		return end
	}
	return m.stand(end.at, contacts)
}

// stand adds the contact that takes the fall out of a velocity.
func (m *motion) stand(at geom.Vec3, contacts *[]geom.Contact) outcome {
	*contacts = append(*contacts, geom.Contact{Index: -1, Normal: m.Up, Ground: true})
	return outcome{at, *contacts, true}
}

// cast finds what stops the mover, with its skin, on a straight way. If nothing does, Fraction is 1.
func (m *motion) cast(from, way geom.Vec3, length float32) (first geom.Hit, found bool) {
	mover, move := padded(m.mover, from, m.Skin), way.Scale(length)
	first.Fraction = 1
	for i := range m.solids {
		if hit, ok := mover.Sweep(move, m.solids[i]); ok && hit.Fraction < first.Fraction && hit.Normal.Dot(way) < -glancing {
			first, found = hit, true
		}
	}
	return first, found
}

// footing returns the height of the lowest thing, within so many skins, that bears the mover at a place.
func (m *motion) footing(at geom.Vec3, skins float32) (height float32, found bool) {
	mover := padded(m.mover, at, float32(skins*m.Skin))
	for _, solid := range m.solids {
		if hit, ok := mover.Penetration(solid); ok && (!found || hit.Point.Dot(m.Up) < height) && m.bears(hit) {
			height, found = hit.Point.Dot(m.Up), true
		}
	}
	return height, found
}

// bears reports whether the mover can stand on a point that it touches.
func (m *motion) bears(touch geom.Hit) bool {
	rise := touch.Normal.Dot(m.Up)
	if rise >= m.upright || rise <= glancing {
		return rise >= m.upright
	}
	// On a round foot, this is the height of the point above the sole.
	if float32(m.mover.Radius*(1-rise)) > m.step+m.Skin {
		return false
	}
	// Look down at what is just beyond the edge. In a wall of blocks, that starts inside the next one.
	inset := max(float32(m.Skin/4), m.noise)
	beyond := touch.Point.Sub(touch.Normal.Sub(m.Up.Scale(rise)).Normalize().Scale(inset))
	height := m.Up.Scale(inset/m.upright + inset)
	ground := false
	for _, solid := range m.solids {
		if hit, ok := solid.Ray(beyond.Add(height), beyond.Sub(height)); ok {
			if hit.Fraction == 0 {
				return false
			}
			ground = ground || hit.Normal.Dot(m.Up) >= m.upright
		}
	}
	return ground
}
