package collide

import (
	"math"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Mover says how an entity moves. The zero Mover suits a top-down game.
type Mover struct {
	// Layers are those that block it. Zero is all.
	Layers Layers
	// Skip, if set, names entities to pass through. It must not change the world.
	Skip func(e tickwire.Entity) bool
	// Skin is the gap that it keeps from solids. Make it at least the step of its
	// position's field. The default is a sixteenth of its radius, or of its least half-size.
	Skin float32
	// Bounce is the share of its speed into a surface that comes back, from 0 to 1.
	Bounce float32

	// Up, unless it is zero, makes it walk, as in [geom.Slider]. Gravity is the game's to add.
	Up geom.Vec3
	// Slope is the steepest ground. The default is 45°.
	Slope geom.Angle
	// Step is the highest ledge that it walks up, or down without leaving the ground.
	Step float32
}

// maxGathers bounds how often a buried mover looks further afield for its way out.
const maxGathers = 4

// Move takes an entity's collider from a position along a velocity for one tick,
// sliding along the map and other colliders. It returns the new position, the
// velocity less what went into surfaces, and whether a walker is on the ground.
// Store them in the entity: Move only notes the triggers on the way.
//
// For a child, position and velocity are relative to its parent, as its field is.
// An entity with no collider passes through everything. A velocity that is not
// finite counts as zero.
func (s *Space) Move(t *tickwire.Tick, e tickwire.Entity, at, velocity geom.Vec3, how Mover) (to, left geom.Vec3, grounded bool) {
	if !finiteVec(velocity) || !finiteVec(at) {
		velocity = geom.Vec3{}
	}
	w := t.World
	solid, _ := s.Solid(w.View(), e)
	if !s.Colliders.Has(w, e) || !finite(solid.Reach()) || !finiteVec(at) {
		return at.Add(velocity.Scale(t.Dt)), velocity, false
	}
	parent := w.Parent(e)
	if parent == (tickwire.Entity{}) {
		solid.At = at
		return s.move(t, e, solid, velocity, &how)
	}
	origin, turn, _ := w.View().Pose(parent)
	solid.At = origin.Add(turn.Rotate(at))
	to, left, grounded = s.move(t, e, solid, turn.Rotate(velocity), &how)
	back := turn.Inverse()
	return at.Add(back.Rotate(to.Sub(solid.At))), back.Rotate(left), grounded
}

// Move2D is Move in the plane.
func (s *Space) Move2D(t *tickwire.Tick, e tickwire.Entity, at, velocity geom.Vec2, how Mover) (to, left geom.Vec2, grounded bool) {
	end, rest, grounded := s.Move(t, e, at.Vec3(), velocity.Vec3(), how)
	return end.XY(), rest.XY(), grounded
}

func (s *Space) move(t *tickwire.Tick, e tickwire.Entity, solid geom.Solid, velocity geom.Vec3, how *Mover) (to, left geom.Vec3, grounded bool) {
	mem := borrow()
	defer scratches.Put(mem)
	m, move := newMotion(mem, solid, how), velocity.Scale(t.Dt)
	travel := m.travel(move)
	var end outcome
	for spread, tries := travel, 1; ; tries++ {
		s.gather(mem, t.World.View(), solid.At, solid.Reach()+spread+float32(4*m.Skin), &Filter{Layers: how.Layers, Self: e, Skip: how.Skip})
		end = m.run(move)
		// To end beyond what was gathered, it must have been pushed out of something.
		went := end.at.Dist(solid.At)
		if went <= spread+m.Skin || tries == maxGathers {
			break
		}
		spread = went + travel
	}
	s.noteCrossings(t, e, solid, end.at.Sub(solid.At), mem.around)

	left = m.Clip(velocity, end.contacts)
	if how.Bounce > 0 {
		left = left.Add(left.Sub(velocity).Scale(min(how.Bounce, 1)))
	}
	return end.at, left, end.grounded
}

// gather lists the entities and the solids around a point, in the same order on every side.
func (s *Space) gather(mem *scratch, v tickwire.View, at geom.Vec3, radius float32, f *Filter) {
	mem.solids, mem.around = mem.solids[:0], mem.around[:0]
	if f.meetsMap() {
		for _, i := range s.mapAlong(mem, at, at, radius) {
			mem.solids = append(mem.solids, s.solids[i])
		}
	}
	for e := range v.Near(at, radius) {
		mem.around = append(mem.around, e)
		if solid, c, ok := s.admit(v, e, f); ok && !c.Trigger {
			mem.solids = append(mem.solids, solid)
		}
	}
}

// motion is a mover in the course of one Move. Its Up has length 1 or 0.
type motion struct {
	geom.Slider
	*scratch
	mover   geom.Solid
	step    float32
	upright float32 // the cosine of Slope
	noise   float32
}

// outcome is where a way of moving ends.
type outcome struct {
	at       geom.Vec3
	contacts []geom.Contact
	grounded bool
}

func newMotion(mem *scratch, mover geom.Solid, how *Mover) motion {
	m := motion{Slider: geom.Slider{Skin: how.Skin}, scratch: mem, mover: mover, upright: 1, noise: noise(mover.At, mover.Reach())}
	if !positive(m.Skin) {
		m.Skin = defaultSkin(mover.Shape)
	}
	m.Skin = max(m.Skin, m.noise)
	if how.Up == (geom.Vec3{}) || !finiteVec(how.Up) {
		return m
	}
	if m.Up, m.Slope = how.Up.Normalize(), math.Pi/4; how.Slope > 0 {
		m.Slope = min(how.Slope, math.Pi/2)
	}
	// The margin and the floor are those of geom.
	_, cos := m.Slope.Sincos()
	if m.upright = max(cos-1e-5, 0.01); positive(how.Step) {
		m.step = how.Step
	}
	return m
}

func positive(x float32) bool { return x > 0 && finite(x) }

func defaultSkin(shape geom.Shape) float32 {
	least := min(shape.Half.X, shape.Half.Y)
	if shape.Half.Z > 0 {
		least = min(least, shape.Half.Z)
	}
	return float32((max(least, 0) + max(shape.Radius, 0)) / 16)
}

// travel bounds how far a move can take the mover, if that overlaps nothing.
func (m *motion) travel(move geom.Vec3) float32 {
	return move.Len()/m.upright + m.step + m.Skin
}

func (m *motion) run(move geom.Vec3) outcome {
	plain := m.slide(m.mover.At, move, &m.contacts[0])
	if m.step > 0 && move.Dot(m.Up) <= 0 {
		return m.walk(move, plain)
	}
	return plain
}

func (m *motion) slide(from, move geom.Vec3, contacts *[]geom.Contact) (end outcome) {
	mover := m.mover
	mover.At = from
	end.at, *contacts = m.Slide(mover, move, m.solids, (*contacts)[:0])
	end.contacts = *contacts
	for _, c := range end.contacts {
		// A jump has left the ground, however little it has risen.
		end.grounded = end.grounded || c.Ground && (move.Dot(m.Up) <= 0 || move.Dot(c.Normal) <= 0)
	}
	return end
}
