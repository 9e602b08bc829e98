package dungeon

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

// A fixture's Turn.
const (
	east = iota
	south
	west
	north
)

// build spawns a fixture with all its parts.
func (g *Game) build(w *tickwire.World, kind string, at Fixture) tickwire.Entity {
	e := w.Spawn(g.kinds[kind], g.fixtures.With(at))
	g.equip(w, e, at)
	return e
}

// equip gives a fixture the collider and the parts that suit it, unless it has them.
func (g *Game) equip(w *tickwire.World, e tickwire.Entity, f Fixture) {
	kind := w.Kind(e)
	if d, ok := g.doors.Get(w, e); ok { // all run from east to west
		g.shape(w, e, collide.Collider{Shape: geom.Box(geom.V3(float32(d.Width), doorDepth, 0))})
	} else if radius := blueprints[kind].body; radius > 0 {
		g.shape(w, e, collide.Collider{Shape: geom.Sphere(radius)})
	}
	switch kind {
	case blade:
		g.fitPart(w, e, edge, geom.Vec2{}, axis(f.Turn%2).Scale(0.38), 0.12)
	case wipeout:
		g.fitPart(w, e, rod, geom.V2(armLength/2, 0), geom.V2(armLength/2, 0), 0.08)
		g.fitPart(w, e, surfboard, geom.V2(armLength, 0), geom.V2(0, 0.5), 0.22)
	}
}

func (g *Game) fitPart(w *tickwire.World, trap tickwire.Entity, kind string, at, half geom.Vec2, radius float32) {
	var part tickwire.Entity
	for child := range w.Children(trap) {
		if w.Kind(child) == kind {
			part = child
		}
	}
	if !g.parts.Has(w, part) {
		w.Despawn(part)
		part = w.Spawn(g.kinds[kind], tickwire.ChildOf(trap), g.parts.With(Part{at}))
	}
	g.shape(w, part, collide.Collider{Shape: geom.Shape{Half: half.Vec3(), Radius: radius}, Layers: harmful})
}

func (g *Game) shape(w *tickwire.World, e tickwire.Entity, wanted collide.Collider) {
	if has, _ := g.space.Colliders.Get(w, e); has != wanted {
		g.space.Colliders.Set(w, e, wanted)
	}
}

func axis(turn uint8) geom.Vec2 { return geom.V2(around[2*turn].X, around[2*turn].Y) }
