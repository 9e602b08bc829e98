package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

func (g *game) start(w *tickwire.World) {
	g.addConstant(w)
	for range g.crowd {
		g.spawn(w, 1)
	}
}

func (g *game) addConstant(w *tickwire.World) {
	c, err := g.recipes.Add(w, fmt.Sprint("recipe", len(g.constants)), recipe{text(g.random), make([]uint8, g.random.IntN(200))})
	if g.constants = append(g.constants, c); err != nil {
		g.fail("adding a constant: %w", err)
	}
}

func (g *game) place(random *rand.Rand) geom.Vec3 {
	return geom.V3(side*random.Float32(), side*random.Float32(), g.depth*random.Float32())
}

func (g *game) spawn(w *tickwire.World, tick int64) tickwire.Entity {
	e := w.Spawn(pick(g.random, g.kinds...), g.stamps.With(stamp{tick}), g.echoes.With(echo{tick, g.random.Uint32()}))
	if g.random.IntN(10) != 0 {
		g.bodies.Set(w, e, body{Pos: g.place(g.random), velocity: geom.V3(pick(g.random, 0, 0, 3, -8), pick(g.random, 0, 0, 5), 0)})
	}
	g.entities = append(g.entities, e)
	return e
}

func (g *game) join(t *tickwire.Tick, p *tickwire.Player) {
	e := g.spawn(t.World, t.Number)
	t.World.Set(e, g.kinds[2], g.guns.With(gun{}))
	p.Control(e)
	p.SetTeam(tickwire.Team(g.random.IntN(3)))
}

func (g *game) step(t *tickwire.Tick) {
	w := t.World
	for e, b := range g.bodies.All(w) {
		if b.velocity != (geom.Vec3{}) {
			g.bodies.Edit(w, e).move(t.Dt)
		}
	}
	for range int(g.pace*t.Dt + g.random.Float32()) {
		g.entities = slices.DeleteFunc(g.entities, func(e tickwire.Entity) bool { return !w.Alive(e) })
		e, p := pick(g.random, g.entities...), pick(g.random, slices.Collect(w.Players())...)
		switch roll := g.random.IntN(20); {
		case len(g.entities) < g.crowd:
			g.spawn(w, t.Number)
		case roll < 9:
			g.changeValues(t, e)
		case roll < 11:
			g.changeShape(w, e)
		case roll < 13:
			g.changeScope(w, e)
		case roll < 16 && p != nil:
			g.changeAuthority(w, e, p)
		case p != nil:
			g.tell(t, e, p)
		}
	}
}

func (b *body) move(dt float32) {
	b.Pos, b.Turn = b.Pos.Add(b.velocity.Scale(dt)), b.Turn+geom.Angle(dt)
	if x := min(max(b.Pos.X, 0), side); x != b.Pos.X {
		b.Pos.X, b.velocity.X = x, -b.velocity.X
	}
	if y := min(max(b.Pos.Y, 0), side); y != b.Pos.Y {
		b.Pos.Y, b.velocity.Y = y, -b.velocity.Y
	}
}

func (g *game) touch(t *tickwire.Tick, e tickwire.Entity) {
	g.stamps.Edit(t.World, e).Tick, g.echoes.Edit(t.World, e).Tick = t.Number, t.Number
}

func (g *game) changeValues(t *tickwire.Tick, e tickwire.Entity) {
	w := t.World
	g.touch(t, e)
	if v := g.scalars.Edit(w, e); v != nil {
		g.scramble(v, g.random)
	}
	if v := g.lists.Edit(w, e); v != nil {
		g.scramble(v, g.random)
	}
	if v := g.wishes.Edit(w, e); v != nil {
		if v.Grants++; g.random.IntN(4) == 0 {
			g.scramble(v, g.random)
		}
	}
	if v := g.cargo.Edit(w, e); v != nil && g.random.IntN(2) == 0 {
		v.Load[g.random.IntN(len(v.Load))]++
	}
	if v := g.guns.Edit(w, e); v != nil {
		v.Heat = 10 * g.random.Float32()
	}
	if g.random.IntN(20) == 0 {
		g.weather.Edit(w).Day++
	}
	if g.random.IntN(400) == 0 {
		g.addConstant(w)
	}
}

func toggle[T any](w *tickwire.World, store *tickwire.Store[T], e tickwire.Entity, value T, random *rand.Rand) {
	// Sometimes it is removed and added again in one tick.
	if !store.Remove(w, e) || random.IntN(3) == 0 {
		store.Set(w, e, value)
	}
}

func (g *game) changeShape(w *tickwire.World, e tickwire.Entity) {
	switch g.random.IntN(12) {
	case 0, 1:
		toggle(w, g.marks, e, marker{}, g.random)
	case 2:
		toggle(w, g.scalars, e, scalars{Count: 7}, g.random)
	case 3:
		toggle(w, g.lists, e, lists{Name: "new"}, g.random)
	case 4:
		toggle(w, g.wishes, e, wish{Volume: 3}, g.random)
	case 5:
		toggle(w, g.bodies, e, body{Pos: g.place(g.random)}, g.random)
	case 6:
		if g.cargo.Len(w) < 2 || g.cargo.Has(w, e) {
			toggle(w, g.cargo, e, cargo{make([]byte, 1500+g.random.IntN(3000))}, g.random)
		}
	case 7:
		toggle(w, g.secrets, e, secrets{}, g.random)
	default:
		w.Despawn(e)
	}
}

// above reports whether an entity lies under another, through parents and holders.
func above(w *tickwire.World, top, e tickwire.Entity) bool {
	return e != tickwire.Entity{} && (e == top || above(w, top, w.Parent(e)) || above(w, top, w.Holder(e)))
}

// superior picks an entity that another can hang under, or none.
func (g *game) superior(w *tickwire.World, e tickwire.Entity) tickwire.Entity {
	if other := pick(g.random, g.entities...); !above(w, e, other) && g.random.IntN(3) != 0 {
		return other
	}
	return tickwire.Entity{}
}

func (g *game) changeScope(w *tickwire.World, e tickwire.Entity) {
	switch g.random.IntN(8) {
	case 0:
		w.Set(e, pick[tickwire.Zone](g.random, 0, 0, 0, 1))
	case 1:
		w.Set(e, pick(g.random, tickwire.Nearby, tickwire.Nearby, tickwire.Always, tickwire.OwnerOnly))
	case 2:
		w.Set(e, pick[tickwire.Radius](g.random, 0, 0, 2, 20, 200), tickwire.Priority(4*g.random.Float32()))
	case 3, 4:
		w.Set(e, tickwire.ChildOf(g.superior(w, e)))
	case 5:
		if !g.cloaks.Remove(w, e) && g.random.IntN(2) == 0 {
			g.cloaks.Set(w, e, struct{}{})
		}
	default:
		if b := g.bodies.Edit(w, e); b != nil && g.random.IntN(4) == 0 {
			b.Pos = g.place(g.random)
		} else if b != nil {
			b.velocity = geom.V3(pick(g.random, 0, 6), 0, 0)
		}
	}
}

func (g *game) changeAuthority(w *tickwire.World, e tickwire.Entity, p *tickwire.Player) {
	switch g.random.IntN(12) {
	case 0, 1:
		w.Set(e, tickwire.OwnedBy(pick(g.random, p, p, nil)))
	case 2, 3:
		w.Set(e, tickwire.HeldBy(g.superior(w, e)))
	case 4:
		w.Set(e, tickwire.Team(g.random.IntN(3)), tickwire.Prediction(g.random.IntN(4)))
	case 5:
		p.SetTeam(tickwire.Team(g.random.IntN(3)))
	case 6:
		if p.LookFrom(pick(g.random, e, tickwire.Entity{})); !w.Alive(p.Controlled()) {
			p.Control(e)
		}
	case 7, 8, 9:
		g.scramble(g.scalars.EditFor(p, pick(g.random, g.entities[:min(4, len(g.entities))]...)), g.random)
	case 10:
		g.scalars.ResetFor(p, pick(g.random, g.entities[:min(4, len(g.entities))]...))
	default:
		if g.random.IntN(30) == 0 {
			p.Kick("at random")
		}
	}
}

// hide changes, at times of its own, what the spy may not see. What the spy
// may see it keeps at zero.
func (g *game) hide(w *tickwire.World, spy *tickwire.Player, random *rand.Rand) {
	secret := func(hidden bool, old uint32) uint32 {
		if !hidden {
			return 0
		}
		return pick(random, old, old, old, old, old+1, random.Uint32())
	}
	for e, s := range g.secrets.EditAll(w) {
		owned := w.Owner(e) == spy
		friend := owned || w.Team(e) != 0 && w.Team(e) == spy.Team()
		s.Mine, s.Ours, s.Disguise = secret(!owned, s.Mine), uint16(secret(!friend, uint32(s.Ours))), uint16(secret(friend, uint32(s.Disguise)))
		s.Note = "for its owner's eyes"[:s.Mine%20]
	}
	for e, d := range g.diaries.EditAll(w) {
		d.Page = secret(w.Owner(e) != spy, d.Page)
	}
	for p := range w.Players() {
		// Another player's own version of a component, and the ordinary one behind the spy's.
		if e := p.Controlled(); w.Alive(e) && p != spy {
			g.secrets.EditFor(p, e).Ours = uint16(random.Uint32())
		} else if w.Alive(e) && g.secrets.Has(w, e) {
			*g.secrets.EditFor(spy, e) = secrets{}
			g.secrets.Edit(w, e).Mine = random.Uint32()
		}
	}
}
