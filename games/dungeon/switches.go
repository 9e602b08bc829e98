package dungeon

import (
	"iter"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	plateRadius = 0.6
	// plateTicks is how long a plate stays down after it is left.
	plateTicks = 4 * second
	// leverTicks is how long one of the map's levers stays pulled, so that each newcomer finds it to pull.
	leverTicks = 20 * second
)

func (g *Game) workSwitches(t *tickwire.Tick) {
	w := t.World
	for e, s := range g.switches.EditAll(w) {
		if w.Kind(e) == plate {
			if g.trodden(w, e) {
				s.On, s.Until = true, 0
			} else if s.On && s.Until == 0 {
				s.Until = t.Number + plateTicks
			}
		}
		if s.Until != 0 && t.Number >= s.Until {
			s.On, s.Until = false, 0
		}
	}
}

func (g *Game) trodden(w *tickwire.World, e tickwire.Entity) bool {
	f, _ := g.fixtures.Get(w, e)
	for range g.livingNear(w, f.Pos, plateRadius) {
		return true
	}
	return false
}

// pull toggles a player's lever. One of the map's is only wound up again, so no one can hold its gate shut.
func (g *Game) pull(t *tickwire.Tick, e tickwire.Entity) {
	switch s := g.switches.Edit(t.World, e); {
	case s == nil:
	case t.World.Owner(e) != nil:
		s.On = !s.On
	default:
		s.On, s.Until = true, t.Number+leverTicks
	}
}

// powered reports whether any switch that is wired to a door or trap is on.
func (g *Game) powered(w *tickwire.World, target tickwire.Entity) bool {
	for _, s := range g.switches.EditAll(w) { // All would copy each one's targets
		if s.On && slices.Contains(s.Targets, target) {
			return true
		}
	}
	return false
}

func (g *Game) livingNear(w *tickwire.World, at geom.Vec2, radius float32) iter.Seq[Hero] {
	return func(yield func(Hero) bool) {
		for e, h := range g.heroes.All(w) {
			if h.Pos.Dist(at) > radius {
				continue
			}
			if v, _ := g.vitals.Get(w, e); v.Health > 0 && !yield(h) {
				return
			}
		}
	}
}
