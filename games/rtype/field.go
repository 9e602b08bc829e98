package rtype

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// field is the world laid out for one step. On a client it holds only the walls and what that predicts.
type field struct {
	*Match
	tick   int64
	things []*thing // by rising id, which is the order of every rule
	births []birth
}

type birth struct {
	*thing
	event Spawn
	// by is the ship that fired it, whose client predicts it.
	by tickwire.Entity
}

// step is the game's rules. The order is the original's, and every part of it shows in play.
func (g *Game) step(t *tickwire.Tick) {
	w := t.World
	m := g.Match.Edit(w)
	if m.Phase < Playing || t.Number < m.Begins {
		return
	}
	f := g.layOut(t, m)
	stage := m.Stage
	if w.IsServer() {
		f.direct()
	}
	f.findContacts()
	f.hurt()
	f.handlePod()
	f.move()
	f.drive()
	f.pushOut()
	f.takeAim()
	f.walk()
	f.fireMobs()
	f.fireShips()
	f.moveShips()
	g.writeBack(w, f)
	if w.IsServer() && m.Stage != stage && f.endless() {
		g.reviveFallen(w, m)
	}
}

func (g *Game) layOut(t *tickwire.Tick, m *Match) *field {
	w := t.World
	f := &field{Match: m, tick: t.Number, things: make([]*thing, 0, 2*len(walls)+g.Bodies.Len(w))}
	add := func(e tickwire.Entity, th *thing) {
		th.entity, th.ship = e, nil
		if th.Kind == Fighter {
			th.ship = g.Ships.Edit(w, e)
			th.Pos = th.ship.Helm.At
		}
		f.things = append(f.things, th)
	}
	if w.IsServer() {
		for e, th := range g.things.EditAll(w) {
			add(e, th)
		}
	} else {
		for e, b := range g.Bodies.EditAll(w) {
			th := newThing(*b, m.Original)
			if b.Kind != Fighter {
				th.ID = firstID
			}
			add(e, &th)
		}
	}
	own := walls
	for i := range own {
		f.things = append(f.things, &own[i])
	}
	slices.SortStableFunc(f.things, func(a, b *thing) int { return cmp.Compare(a.ID, b.ID) })
	return f
}

// writeBack gives the world what the step has changed, made and removed.
func (g *Game) writeBack(w *tickwire.World, f *field) {
	var removed []tickwire.Entity
	for _, th := range f.things {
		th.contacts = nil
		if w.IsServer() {
			th.Shielded = th.Shield > 0
		}
		switch {
		case th.entity == tickwire.Entity{}:
		case th.gone:
			removed = append(removed, th.entity)
		default:
			*g.Bodies.Edit(w, th.entity) = th.Body
			if th.ship != nil {
				th.ship.Helm.At, th.ship.Helm.Orders = th.Pos, orders{}
			}
		}
	}
	for _, b := range f.births {
		g.deliver(w, b)
	}
	for _, e := range removed {
		w.Despawn(e)
	}
}

func (g *Game) deliver(w *tickwire.World, b birth) {
	if b.gone {
		g.Spawns.ToAll(w, b.event)
		return
	}
	traits := []tickwire.Trait{g.Bodies.With(b.Body)}
	if b.by != (tickwire.Entity{}) {
		traits = append(traits, tickwire.SpawnedBy(b.by))
	}
	e := w.Spawn(traits...)
	if w.IsServer() {
		g.things.Set(w, e, *b.thing)
		g.Spawns.ToViewers(w, e, b.event)
	}
}

// create adds a body, which takes part in the rest of the step.
func (f *field) create(b Body, side uint8, by tickwire.Entity) *thing {
	f.Spawned = max(f.Spawned+1, firstID)
	event := Spawn{ID: f.Spawned, Kind: b.Kind, Team: b.Team, Strength: b.Strength, Side: side, Pos: b.Pos, Vel: b.Vel}
	if b.Kind == Missile || b.Kind == Beam {
		b.Pos = geom.V2(float32(int(b.Pos.X)), float32(int(b.Pos.Y)))
	}
	b.Health = traits[b.Kind].health
	th := newThing(b, f.Original)
	th.ID = f.Spawned
	f.things = append(f.things, &th)
	f.births = append(f.births, birth{&th, event, by})
	return &th
}

// remove scores a body, however it goes.
func (f *field) remove(th *thing) {
	th.gone = true
	if !f.decided() {
		f.Score += traits[th.Kind].score
	}
}

// decided reports whether nothing counts any more. The original plays on after its end.
func (f *field) decided() bool { return f.Phase == Over && !f.Original }

// living yields what has not been removed.
func (f *field) living(yield func(*thing) bool) {
	for _, th := range f.things {
		if !th.gone && !yield(th) {
			return
		}
	}
}

func (f *field) first(match func(*thing) bool) *thing {
	for th := range f.living {
		if match(th) {
			return th
		}
	}
	return nil
}

func (f *field) find(id uint32) *thing {
	return f.first(func(th *thing) bool { return th.ID == id })
}
