package collide

import (
	"errors"
	"math"
	"slices"

	"github.com/tickwire/tickwire"
)

// maxVisits bounds the triggers that a visitor is in at once, and those that it crosses in a tick.
const maxVisits = 8

// visitList is a set of triggers, with none in its free places.
type visitList = [maxVisits]tickwire.Entity

// triggerVisitor marks what sets off triggers.
type triggerVisitor struct{ Layers Layers }

// triggerVisits is on a visitor only while that is in a trigger, so the rest pay nothing for it.
type triggerVisits struct{ Inside visitList }

// triggerLedger has no field to send. It is how a server's world keeps the
// visits that have lost their visitor, until their exits have been told.
type triggerLedger struct {
	Orphans *[]visit `net:"-" save:"-"`
}

type visit struct{ visitor, trigger tickwire.Entity }

// trail is what one side knows of a visitor.
type trail struct {
	// crossed are the triggers that its moves met in one tick, in order.
	tick    int64
	crossed visitList
	// known are the triggers that a client's last step found it in.
	known visitList
}

type handler = func(t *tickwire.Tick, visitor, trigger tickwire.Entity)

type triggers struct {
	visitors *tickwire.Store[triggerVisitor]
	visits   *tickwire.Store[triggerVisits]
	trails   *tickwire.Store[trail]
	ledger   *tickwire.Value[triggerLedger]

	enter, exit []handler
	watching    bool
}

func (tr *triggers) declare(game *tickwire.Game) {
	tr.visitors = tickwire.Component[triggerVisitor](game)
	tr.visits = tickwire.Component[triggerVisits](game)
	tr.trails = tickwire.Rewindable[trail](game)
	tr.ledger = tickwire.Global(game, triggerLedger{})
}

// Visitor returns the trait of an entity whose collider sets off the triggers on
// some layers, or with zero on all. It is in at most 8 at once; more wait their turn.
//
// All who see a visitor are sent the handles of the triggers that it is in, even
// of those outside their scope. Keep a secret one on a layer that has no visitors.
func (s *Space) Visitor(layers Layers) tickwire.Trait {
	return s.triggers.visitors.With(triggerVisitor{layers})
}

// OnEnter adds a function that hears when a [Space.Visitor] comes to overlap a
// trigger, or [Space.Move] has taken it through one. Add it before the game runs.
//
// It runs after the game's systems, as a part of the step: on the server, and on
// the clients that predict the visitor, replays included. It may change the world.
func (s *Space) OnEnter(enter func(t *tickwire.Tick, visitor, trigger tickwire.Entity)) {
	s.addHandler(&s.triggers.enter, enter)
}

// OnExit is OnEnter for the end of a visit. On the server each entry has exactly
// one exit, even if either entity has lost its collider or is no longer alive.
func (s *Space) OnExit(exit func(t *tickwire.Tick, visitor, trigger tickwire.Entity)) {
	s.addHandler(&s.triggers.exit, exit)
}

func (s *Space) addHandler(handlers *[]handler, h handler) {
	if h == nil {
		s.game.AddError(errors.New("a trigger's handler is nil; pass a function"))
		return
	}
	// Declaring for each handler has the game refuse one that comes too late.
	s.game.OnStart(s.triggers.openLedger)
	s.game.OnRestore(s.triggers.openLedger)
	*handlers = append(*handlers, h)
	// A step makes a game predicted, so one with no handlers is not given it.
	if !s.triggers.watching {
		s.triggers.watching = true
		s.game.System(tickwire.OnServer|tickwire.InPrediction, math.MaxInt, s.watch)
	}
}

func (tr *triggers) openLedger(w *tickwire.World) {
	if tr.ledger.Get(w).Orphans != nil {
		return
	}
	orphans := new([]visit)
	tr.ledger.Edit(w).Orphans = orphans
	tr.visits.OnRemove(w, func(e tickwire.Entity, last triggerVisits) {
		for _, trigger := range last.Inside {
			if trigger != (tickwire.Entity{}) {
				*orphans = append(*orphans, visit{e, trigger})
			}
		}
	})
}

// watch is the system that tells of entries and exits.
func (s *Space) watch(t *tickwire.Tick) {
	w, tr := t.World, &s.triggers
	// Before, so that a plate is free for whoever comes next, and after, for what handlers despawn.
	tr.tellOrphans(t)
	for e, visitor := range tr.visitors.All(w) {
		if w.IsServer() || w.Role(e) == tickwire.Predicted {
			s.visit(t, e, &Filter{Layers: visitor.Layers, Self: e, Triggers: true})
		}
	}
	tr.tellOrphans(t)
}

func (tr *triggers) tellOrphans(t *tickwire.Tick) {
	orphans := tr.ledger.Get(t.World).Orphans
	if orphans == nil {
		return
	}
	for i := 0; i < len(*orphans); i++ { //nolint:intrange // a handler may add more
		tell(tr.exit, t, (*orphans)[i].visitor, (*orphans)[i].trigger)
	}
	*orphans = (*orphans)[:0]
}

func tell(handlers []handler, t *tickwire.Tick, visitor, trigger tickwire.Entity) {
	for _, handle := range handlers {
		handle(t, visitor, trigger)
	}
}

// visit tells of one visitor's exits, then its crossings, then its entries.
// Each change is stored before its handlers run, since those may despawn anything.
func (s *Space) visit(t *tickwire.Tick, e tickwire.Entity, f *Filter) {
	w, tr, none := t.World, &s.triggers, tickwire.Entity{}
	before, _ := tr.visits.Get(w, e)
	past, _ := tr.trails.Get(w, e)
	var known visitList
	for i, trigger := range before.Inside {
		// A client cannot judge a trigger that it has not been shown.
		if trigger == none || !w.IsServer() && !w.Alive(trigger) && !slices.Contains(past.known[:], trigger) {
			continue
		}
		if s.inside(w, trigger, f) {
			known[i] = trigger
		} else if tr.replace(w, e, trigger, none) >= 0 {
			tell(tr.exit, t, e, trigger)
		}
	}
	for _, trigger := range past.crossed {
		if past.tick != t.Number || trigger == none {
			break
		}
		if w.Alive(e) && w.Alive(trigger) && !slices.Contains(before.Inside[:], trigger) && !s.inside(w, trigger, f) {
			tell(tr.enter, t, e, trigger)
			tell(tr.exit, t, e, trigger)
		}
	}
	if solid, ok := s.Solid(w.View(), e); ok {
		s.overlaps(w.View(), solid, f, func(hit Hit) bool {
			if i := tr.replace(w, e, none, hit.Entity); i >= 0 {
				known[i] = hit.Entity
				tell(tr.enter, t, e, hit.Entity)
			}
			return true
		})
	}
	if !w.IsServer() {
		tr.remember(w, e, known)
	}
}

// inside reports whether a filter's Self is in a trigger that it sets off.
func (s *Space) inside(w *tickwire.World, trigger tickwire.Entity, f *Filter) bool {
	visitor, placed := s.Solid(w.View(), f.Self)
	solid, c, ok := s.admit(w.View(), trigger, f)
	if !placed || !ok || !c.Trigger {
		return false
	}
	_, ok = visitor.Penetration(solid)
	return ok
}

// replace puts one trigger, or none, in the place of another among a visitor's, and returns where, or -1.
func (tr *triggers) replace(w *tickwire.World, e, out, in tickwire.Entity) int {
	visits, _ := tr.visits.Get(w, e)
	at := slices.Index(visits.Inside[:], out)
	if at < 0 || in != (tickwire.Entity{}) && slices.Contains(visits.Inside[:], in) {
		return -1
	}
	if visits.Inside[at] = in; !tr.visits.Set(w, e, visits) {
		return -1
	}
	if visits == (triggerVisits{}) {
		tr.visits.Remove(w, e)
	}
	return at
}

// remember lets a client's next step tell a trigger that has gone from one that it never had.
func (tr *triggers) remember(w *tickwire.World, e tickwire.Entity, known visitList) {
	if past, _ := tr.trails.Get(w, e); past.known != known {
		past.known = known
		tr.trails.Set(w, e, past)
	}
}
