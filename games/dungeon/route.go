package dungeon

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// route is the steps from each tile to a goal.
type route map[Tile]int

// routeTo finds the ways to a tile round the solid fixtures that a world has. It takes doors to be open.
func (g *Game) routeTo(w *tickwire.World, goal Tile) route {
	filled := map[Tile]bool{}
	for e, f := range g.fixtures.All(w) {
		if blueprints[w.Kind(e)].body > 0 {
			filled[tileAt(f.Pos)] = true
		}
	}
	steps := route{goal: 0}
	for queue := []Tile{goal}; len(queue) > 0; queue = queue[1:] {
		for side := 0; side < 8; side += 2 {
			next := queue[0].plus(around[side])
			if _, found := steps[next]; !found && next.walkable() && !filled[next] {
				steps[next] = steps[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return steps
}

// heading returns the direction to walk in from a place.
func (r route) heading(from geom.Vec2) geom.Vec2 {
	has := func(t Tile) bool { _, ok := r[t]; return ok }
	here := tileAt(from)
	best := here
	for _, d := range around {
		next := here.plus(d)
		cutsCorner := !has(Tile{next.X, here.Y}) || !has(Tile{here.X, next.Y})
		if has(next) && (!has(best) || r[next] < r[best] && !cutsCorner) {
			best = next
		}
	}
	return best.centre().Sub(from).Normalize()
}
