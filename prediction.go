package tickwire

import (
	"cmp"

	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/schema"
)

// Prediction says which clients run an entity ahead of the server, with the
// game's input handler and step. An entity that is given none has that of its
// holder or parent, or else Config.Prediction.
//
// After each step a predicted entity's fields are rounded to what their tags
// allow, on the server too. So a change of under half a step is lost.
type Prediction uint8

const (
	// PredictedByOwner is the default.
	PredictedByOwner Prediction = iota + 1
	// PredictedByAll is for what players push around, such as a ball.
	PredictedByAll
	// Unpredicted entities are shown interpolated, even to their owner.
	Unpredicted
)

func (p Prediction) apply(w *World, index int32) {
	if err := checkRange("a Prediction", p, 0, Unpredicted); err != nil {
		w.problem("prediction", "%w", err)
	} else if w.mayChange(index, "A Prediction") && w.IsServer() {
		w.records[index].foresight = p
		w.server.foreseen = w.server.foreseen || p != 0 && p != Unpredicted && w.game.predicts()
		w.server.inherit(index)
	}
}

// predicts reports whether the game has any code for a client to run ahead.
func (g *Game) predicts() bool { return g != nil && (g.input != nil || g.steps > 0) }

func (s *server) predictionOf(r *record) Prediction {
	if !s.foreseen {
		return Unpredicted
	}
	return cmp.Or(r.prediction, s.game.config.Prediction)
}

// repredict works out whether anyone predicts an entity.
func (s *server) repredict(index int32) {
	r := &s.world.records[index]
	by, before := s.predictionOf(r), r.predicted
	if r.predicted = by == PredictedByAll || by == PredictedByOwner && r.owner != nil; r.predicted && !before {
		for _, a := range s.store.Entities[index].Attached {
			s.world.wire[a.Component].(serverColumn).touch(a.Row) // which has it rounded
		}
	}
}

// predicts reports whether a player predicts an entity while it is in their scope.
func (s *server) predicts(p *Player, index int32) bool {
	r := &s.world.records[index]
	return r.predicted && (r.owner == p || s.predictionOf(r) == PredictedByAll)
}

// modeFor returns what a player's client does with an entity.
func (s *server) modeFor(index int32, p *Player) (mode ghost.Mode) {
	if s.predicts(p, index) {
		mode |= ghost.Predicted
	}
	if s.world.records[index].owner == p && p.controlled == s.world.ids[index] {
		mode |= ghost.Controlled
	}
	return mode
}

// Rewindable declares a component that stays on its side, as [Local] does, and
// that a client rolls back with its predictions. Steps may change it on any
// entity. Change it only there: a rollback can undo any other change to a
// value that they have changed. Its slices and maps are copied, but not what its
// pointers lead to.
func Rewindable[T any](g *Game) *Store[T] {
	s := Local[T](g)
	s.base.rewindable, s.base.unshare = true, schema.Unsharer(s.base.goType)
	return s
}

// OnRollback adds a function that a client calls when it has put its world back
// to the end of tick t.Number, before it replays the later ones. It is the place
// to restore an outside physics engine, from what a step has saved, and to give
// it the server's values. No tick before [World.ConfirmedTick] is asked for.
// On joining and after a stall the tick is one that no step has run, so there
// is nothing to restore.
func (g *Game) OnRollback(restore func(t *Tick)) { addHook(g, &g.onRollback, restore) }

// ConfirmedTick returns the latest tick that is final. On a client it is never
// replayed, and the server's state of it has come for all that is predicted, but
// for any entity that has had no news for a second. Resuming starts it again from zero.
func (w *World) ConfirmedTick() int64 {
	if w.IsServer() {
		return w.server.tick.Number - 1
	}
	return w.client.predictor.confirmed
}

// Tick returns the number of the tick that is running, for code that is given no [Tick], such as a Rule
// or a Filter. Between ticks it is the server's next, or the last that a client has predicted.
func (w *World) Tick() int64 {
	if w.IsServer() {
		return w.server.tick.Number
	}
	return w.client.predictor.tick
}

func (w *World) rules() *timeRules {
	if w.IsServer() {
		return &w.server.rules
	}
	return &w.client.rules
}
