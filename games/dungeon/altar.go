package dungeon

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	deathTicks = 3 * second
	riseGuard  = 2 * second
)

// grave marks a dead hero.
type grave struct{ Rises int64 }

// pray heals a hero, and makes the altar the place where they rise.
func (g *Game) pray(w *tickwire.World, e, at tickwire.Entity) {
	g.packOf(w, e).Altar = at
	g.vitals.Edit(w, e).Health = fullHealth
	g.blessings.ToViewers(w, e, Blessing{})
}

// raiseDead drops what the newly dead carried, and later brings them back.
func (g *Game) raiseDead(t *tickwire.Tick) {
	w := t.World
	for e, v := range g.vitals.All(w) {
		if v.Health > 0 {
			continue
		}
		h, _ := g.heroes.Get(w, e)
		p := g.packOf(w, e)
		if dead, ok := g.graves.Get(w, e); !ok {
			g.graves.Set(w, e, grave{t.Number + deathTicks})
			g.spill(t, h.Pos, p.Items[:])
		} else if t.Number >= dead.Rises {
			at := spawnPoint(h.Look)
			if f, ok := g.fixtures.Get(w, p.Altar); ok {
				at = beside(tileAt(f.Pos))
			}
			g.revive(w, e, at)
		}
	}
}

func (g *Game) revive(w *tickwire.World, e tickwire.Entity, at geom.Vec2) {
	g.graves.Remove(w, e)
	g.vitals.Set(w, e, Vitals{Health: fullHealth, Guard: riseGuard})
	if h := g.heroes.Edit(w, e); h != nil {
		h.Pos = at
	}
	w.Teleport(e)
	g.blessings.ToViewers(w, e, Blessing{Risen: true})
}

// beside returns a place next to a solid fixture, where no other may stand.
func beside(tile Tile) geom.Vec2 {
	for _, turn := range []int{south, east, west} {
		if next := tile.plus(around[2*turn]); next.walkable() {
			return next.centre()
		}
	}
	return tile.plus(around[2*north]).centre()
}
