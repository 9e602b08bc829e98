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

// furnish fills the map, room by room along the way to the treasure.
func (g *Game) furnish(w *tickwire.World) {
	put := func(kind string, x, y int, turn uint8, traits ...tickwire.Trait) tickwire.Entity {
		e := g.build(w, kind, Fixture{Pos: Tile{x, y}.centre(), Turn: turn})
		w.Set(e, traits...)
		return e
	}
	wired := func(targets ...tickwire.Entity) tickwire.Trait { return g.switches.With(Switch{Targets: targets}) }
	saying := func(text string) tickwire.Trait { return g.signs.With(Sign{text}) }
	late := func(ticks int) tickwire.Trait { return g.drives.With(drive{Clock: float32(ticks)}) }
	firing := func(settings Launcher) []tickwire.Trait {
		return []tickwire.Trait{g.launchers.With(settings), g.presets.With(preset{Settings: settings})}
	}

	// The sanctuary and the workshop.
	put(altar, 4, 26, south, saying("Here the fallen rise"))
	put(chest, 7, 24, south)
	put(plate, 12, 30, east, wired(put(wipeout, 16, 29, east)))
	put(launcher, 23, 31, north, firing(Launcher{Aim: 18, Period: 20, Speed: 5, Damage: 1})...)
	put(lever, 30, 24, east, wired(put(gate, 27, 23, north)))

	// The corridor of blades, and the forge.
	for i := range 3 {
		put(blade, 27, 19-3*i, east, late(17*i))
	}
	put(wipeout, 27, 7, east)
	put(wipeout, 22, 4, west)

	// The gallery. One hero holds the plate for the rest, or runs for it; the first across can stop the fire.
	put(altar, 16, 2, south, saying("Halfway to the hoard"))
	var battery []tickwire.Entity
	for i, period := range []uint8{11, 14, 9} {
		battery = append(battery, put(launcher, 6+3*i, 2, south, firing(Launcher{Aim: 6, Period: period, Speed: 5, Damage: 2})...))
	}
	put(plate, 15, 7, east, wired(put(gate, 3, 9, south)))
	put(lever, 2, 2, east, wired(battery...))

	// The antechamber and the vault.
	put(blade, 3, 13, east)
	put(chest, 9, 16, south)
	put(altar, 19, 17, south, saying("One riddle remains"))
	g.hang(w, put(door, 13, 15, north), 3)
	put(treasure, 13, 12, south)

	g.poseRiddle(w)
	g.restock(w)
}

// build spawns a fixture with all its parts.
func (g *Game) build(w *tickwire.World, kind string, at Fixture) tickwire.Entity {
	e := w.Spawn(g.kinds[kind], g.fixtures.With(at))
	if radius := blueprints[kind].body; radius > 0 {
		w.Set(e, g.space.Colliders.With(collide.Collider{Shape: geom.Sphere(radius)}))
	}
	if blueprints[kind].sweep > 0 {
		w.Set(e, g.traps.With(Trap{}), g.drives.With(drive{}))
	}
	switch kind {
	case blade:
		g.addPart(w, e, edge, geom.Vec2{}, axis(at.Turn%2).Scale(0.38), 0.12)
	case wipeout:
		w.Set(e, g.rotors.With(Rotor{}))
		g.addPart(w, e, rod, geom.V2(armLength/2, 0), geom.V2(armLength/2, 0), 0.08)
		g.addPart(w, e, surfboard, geom.V2(armLength, 0), geom.V2(0, 0.5), 0.22)
	case launcher:
		w.Set(e, g.launchers.With(Launcher{Aim: 6 * at.Turn, Period: 15, Speed: 5, Damage: 2}))
	case door:
		g.hang(w, e, 1)
	case gate:
		g.hang(w, e, 3)
	case chest, sack:
		w.Set(e, g.chests.With(Chest{}))
	}
	return e
}

func (g *Game) addPart(w *tickwire.World, trap tickwire.Entity, kind string, at, half geom.Vec2, radius float32) {
	shape := geom.Shape{Half: half.Vec3(), Radius: radius}
	w.Spawn(g.kinds[kind], tickwire.ChildOf(trap), g.parts.With(Part{at}),
		g.space.Colliders.With(collide.Collider{Shape: shape, Layers: harmful}))
}

func axis(turn uint8) geom.Vec2 { return geom.V2(around[2*turn].X, around[2*turn].Y) }
