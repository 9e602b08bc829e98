//go:build !js

package dungeon

import (
	_ "embed"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/scene"
)

//go:embed level.yaml
var level []byte

// defaults has what a level or the inspector may change of a kind. Equip adds what follows from that.
func (g *Game) defaults(kind string) []tickwire.Trait {
	at := spawnTile.centre()
	standing := func(traits ...tickwire.Trait) []tickwire.Trait {
		return append(traits, g.fixtures.With(Fixture{Pos: at}))
	}
	trap, driven, latched := g.traps.With(Trap{}), g.drives.With(drive{}), g.latches.With(latch{})
	switch kind {
	case blade:
		return standing(trap, driven)
	case wipeout:
		return standing(trap, driven, g.rotors.With(Rotor{}))
	case launcher:
		return standing(trap, driven, g.launchers.With(Launcher{Period: 15, Speed: 5, Damage: 2}))
	case door:
		return standing(latched, g.doors.With(Door{Width: 1}))
	case gate:
		return standing(latched, g.doors.With(Door{Width: 3}))
	case altar:
		return standing(g.signs.With(Sign{}))
	case plate, lever:
		return standing(g.switches.With(Switch{}))
	case chest, sack:
		return standing(g.chests.With(Chest{}))
	case treasure:
		return standing()
	case hero:
		return []tickwire.Trait{g.heroes.With(Hero{Pos: at, Name: "Dummy"}), g.vitals.With(Vitals{Health: fullHealth})}
	case fireball:
		return []tickwire.Trait{
			g.fireballs.With(Fireball{Pos: at, Damage: 1}), g.flights.With(flight{geom.V2(5.0/second, 0), second}),
			g.space.Colliders.With(collide.Collider{Shape: geom.Sphere(fireballRadius), Layers: harmful}),
		}
	case pack:
		return []tickwire.Trait{tickwire.OwnerOnly, g.packs.With(Pack{})}
	}
	return nil
}

func (g *Game) declareLevel() {
	scene.Use(g.Game, "dungeon/level.yaml", level)
	g.OnStart(func(w *tickwire.World) {
		g.tend(w)
		g.restock(w)
	})
	g.System(tickwire.OnServer, -1, func(t *tickwire.Tick) { g.tend(t.World) })

	// A saved level has what stands on the floor, and nothing of the play around it.
	scene.OmitKinds(g.Game, hero, pack, sack, fireball, edge, rod, surfboard)
	scene.OmitFields(g.Game, "Quest", "Spotlight", "Collider", "Trap", "Rotor", "Chest", "Door.Open", "Door.From",
		"Switch.On", "Switch.Until", "Fixture.Expires", "door:Sign", "password", "latch", "preset", "drive.Clock", "drive.Pace")
	g.declareMethods()
}

// tend finishes what the level or the inspector has made, and mends what that has deleted.
func (g *Game) tend(w *tickwire.World) {
	for e, f := range g.fixtures.All(w) {
		if g.equip(w, e, f); w.Kind(e) == door && !g.passwords.Has(w, e) {
			g.poseRiddle(w)
		}
	}
	for p := range w.Players() {
		if p.Controlled() == (tickwire.Entity{}) {
			g.embody(w, p)
		}
	}
}
