package rtype

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	// The original client sends keyRate messages a second for a held key, which make up shipSpeed.
	shipSpeed, keyRate = 500, 120
	// keysPerTick is the most of them that count in a tick, and what a native client's held key is worth.
	keysPerTick = 2
	// burst is how many of them may come early, after as many have not come.
	burst = 8
	// beamCharge is the least that fires a beam.
	beamCharge = 0.5
)

// helm is what a ship's owner needs in order to predict it exactly.
type helm struct {
	At geom.Vec2 // Body.Pos, unrounded

	Counting bool
	Counted  Totals
	Spent    struct{ X, Y, Fire allowance }

	Charging bool
	Since    int64 // the tick at which the charge was opened

	Orders orders
}

// orders take a tick's input from the handler to the step, which clears them.
type orders struct {
	Steps              geom.Vec2
	Moving, Drop, Hold bool
	Fire               uint8
}

// allowance is how much of a burst is used up, in key messages.
type allowance float32

// spend starts a tick, and returns how many of the wanted messages, with their sign, count in it.
func (a *allowance) spend(wanted float32) float32 {
	used := max(float32(*a)-keysPerTick, 0)
	left := keysPerTick + burst - used
	allowed := min(max(wanted, -left), left)
	*a = allowance(used + abs(allowed))
	return allowed
}

// steer turns both sorts of input into orders.
func (g *Game) steer(t *tickwire.Tick, e tickwire.Entity, in Controls) {
	ship, m := g.Ships.Edit(t.World, e), g.Match.Get(t.World)
	if ship == nil {
		return
	}
	h := &ship.Helm
	var keys Totals
	if h.Counting {
		keys = in.Totals.since(h.Counted)
	}
	if h.Counting, h.Counted = true, in.Totals; t.Number < m.Begins {
		return
	}
	if in.Fire {
		keys.Fire = max(keys.Fire, keysPerTick)
	}
	counted := geom.V2(float32(int(keys.Right)-int(keys.Left)), float32(int(keys.Down)-int(keys.Up)))
	o := orders{
		Steps:  counted.Add(in.Move.Scale(keysPerTick)),
		Moving: keys.Up|keys.Down|keys.Left|keys.Right != 0 || in.Move != geom.Vec2{},
		Fire:   keys.Fire, Hold: in.Hold, Drop: in.Drop || keys.Drop > 0,
	}
	if !m.Original {
		o.Steps = geom.V2(h.Spent.X.spend(o.Steps.X), h.Spent.Y.spend(o.Steps.Y))
		o.Fire = uint8(h.Spent.Fire.spend(float32(o.Fire)))
	}
	h.Orders = o
}

func (t Totals) since(before Totals) Totals {
	return Totals{
		t.Up - before.Up, t.Down - before.Down, t.Left - before.Left,
		t.Right - before.Right, t.Fire - before.Fire, t.Drop - before.Drop,
	}
}

// ships returns the living ones, from the highest slot down.
func (f *field) ships() (ships []*thing) {
	for th := range f.living {
		if th.ship != nil {
			ships = append(ships, th)
		}
	}
	slices.Reverse(ships)
	return ships
}

// fireShips charges while the key is down, and fires in the first tick that it is not: the newest charge first.
func (f *field) fireShips() {
	ships := f.ships()
	slices.SortStableFunc(ships, func(a, b *thing) int { return cmp.Compare(b.ship.Helm.Since, a.ship.Helm.Since) })
	for _, th := range ships {
		s, h := th.ship, &th.ship.Helm
		for range h.Orders.Fire {
			if h.Charging {
				s.Charge = min(less(s.Charge, -1), maxStrength)
			} else {
				h.Charging, h.Since = true, f.tick
			}
		}
		if h.Orders.Fire == 0 && !h.Orders.Hold && s.Charge > 0 {
			f.shoot(th, s.Glow)
			s.Charge, h.Charging = 0, false
		}
		if s.Glow = 0; s.Charge >= beamCharge {
			s.Glow = max(uint8(s.Charge), 1)
		}
	}
}

func (f *field) moveShips() {
	// These are variables so that each operation rounds, as the original's do.
	frame, step := float32(1.0/keyRate), float32(dt)
	for _, th := range f.ships() {
		o := th.ship.Helm.Orders
		if !o.Moving {
			continue
		}
		th.Vel = geom.V2(o.Steps.X*shipSpeed/(step/frame), o.Steps.Y*shipSpeed/(step/frame))
		f.findSolidContacts()
		f.pushOut()
		th.Pos, th.Vel = advance(th.Pos, th.Vel, 1), geom.Vec2{}
		if th.Team == Enemy && !f.Original { // the side walls let that team through
			th.Pos.X = min(max(th.Pos.X, 0), fieldWidth-th.Box.X)
		}
	}
}
