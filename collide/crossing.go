package collide

import (
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// Crossings come from the moves of one step, and not from the last step's
// position. So a teleport crosses nothing, and a correction leaves no stale path.

// noteCrossings keeps the triggers, of the entities around it, that a visitor crosses in a move, for the end of the step.
func (s *Space) noteCrossings(t *tickwire.Tick, e tickwire.Entity, mover geom.Solid, move geom.Vec3, around []tickwire.Entity) {
	w, tr := t.World, &s.triggers
	visitor, ok := tr.visitors.Get(w, e)
	if !ok || !tr.watching || move == (geom.Vec3{}) {
		return
	}
	type crossing struct {
		trigger  tickwire.Entity
		fraction float32
	}
	var room [maxVisits + 1]crossing
	met, f := room[:0], Filter{Layers: visitor.Layers, Self: e}
	for _, trigger := range around {
		solid, c, ok := s.admit(w.View(), trigger, &f)
		if !ok || !c.Trigger {
			continue
		}
		if fraction, ok := crosses(mover, move, solid); ok {
			at := len(met)
			for at > 0 && met[at-1].fraction > fraction {
				at--
			}
			met = slices.Insert(met, at, crossing{trigger, fraction})[:min(len(met)+1, maxVisits)]
		}
	}
	if len(met) == 0 {
		return
	}
	past, _ := tr.trails.Get(w, e)
	if past.tick != t.Number {
		past.tick, past.crossed = t.Number, visitList{}
	}
	for _, c := range met {
		if at := slices.Index(past.crossed[:], tickwire.Entity{}); at >= 0 && !slices.Contains(past.crossed[:], c.trigger) {
			past.crossed[at] = c.trigger
		}
	}
	tr.trails.Set(w, e, past)
}

// crosses reports whether a move takes a solid into a trigger and at least half way out, and when
// it enters. Rounding may shift either end across the surface, which must not count as one more visit.
func crosses(mover geom.Solid, move geom.Vec3, trigger geom.Solid) (fraction float32, ok bool) {
	entry, ok := mover.Sweep(move, trigger)
	if !ok || entry.Normal.Dot(move) >= 0 {
		return 0, false
	}
	end := mover.At.Add(move)
	last, touching := padded(mover, end, noise(end, mover.Reach())).Penetration(trigger)
	return entry.Fraction, !touching || last.Normal.Dot(move) >= 0
}
