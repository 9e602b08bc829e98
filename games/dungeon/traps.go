package dungeon

import (
	"math"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	bladeSwing  = 1.05
	bladePeriod = 2 * second
	bladeDamage = 3

	armLength     = 2
	wipeoutPeriod = 3.4 * second
	wipeoutDamage = 2

	fireballRadius = 0.22
	fireballRange  = 9
	muzzle         = 0.5
	// linger is the furthest back that a player's view may be. A spent fireball stays
	// for that long, since what has been despawned is in no view.
	linger = second * 4 / 5

	// spinUp is how long a trap takes to start or stop. It is armed only at full pace.
	spinUp = second * 2 / 3
	// presetReturn is how long an edit to one of the map's launchers lasts.
	presetReturn = 60 * second
)

// drive works a trap.
type drive struct {
	// Clock is the ticks since the trap's cycle began, which pass at Pace/spinUp.
	Clock float32
	Pace  int
	// Lead puts a blade or a wipe-out some ticks ahead of the rest.
	Lead float32
}

// preset is what one of the map's launchers goes back to, after a player's edit.
type preset struct {
	Settings Launcher
	Edited   int64
}

// flight moves a fireball, for Ticks more. Below zero it is spent.
type flight struct {
	Step  geom.Vec2
	Ticks int
}

func (g *Game) workTraps(t *tickwire.Tick) {
	w := t.World
	for e, d := range g.drives.EditAll(w) {
		if g.powered(w, e) {
			d.Pace = max(d.Pace-1, 0)
		} else {
			d.Pace = min(d.Pace+1, spinUp)
		}
		g.traps.Set(w, e, Trap{Armed: d.Pace == spinUp})
		d.Clock += float32(d.Pace) / spinUp

		f, _ := g.fixtures.Get(w, e)
		switch w.Kind(e) {
		case blade:
			sin, _ := d.phase(bladePeriod).Sincos()
			for part := range w.Children(e) {
				if p := g.parts.Edit(w, part); p != nil {
					p.Pos = axis(f.Turn).Scale(bladeSwing * sin)
				}
			}
		case wipeout:
			angle := d.phase(wipeoutPeriod)
			if f.Turn >= west {
				angle = -angle
			}
			g.rotors.Set(w, e, Rotor{angle})
		case launcher:
			g.workLauncher(t, e, d)
		}
	}
}

func (d *drive) phase(period float32) geom.Angle {
	if d.Clock >= period {
		d.Clock -= period
	}
	return geom.Angle(2 * math.Pi * (d.Clock + d.Lead) / period)
}

func (g *Game) workLauncher(t *tickwire.Tick, e tickwire.Entity, d *drive) {
	w := t.World
	if p, ok := g.presets.Get(w, e); ok && t.Number >= p.Edited+presetReturn {
		g.launchers.Set(w, e, p.Settings)
		g.presets.Remove(w, e)
	}
	if l, ok := g.launchers.Get(w, e); ok && d.Pace == spinUp && d.Clock >= float32(l.Period)*second/10 {
		d.Clock = 0
		g.fire(w, e)
	}
}

func (g *Game) fire(w *tickwire.World, e tickwire.Entity) {
	l, _ := g.launchers.Get(w, e)
	f, _ := g.fixtures.Get(w, e)
	heading := geom.Angle(float32(l.Aim) * math.Pi / 12)
	w.Spawn(g.kinds[fireball],
		g.fireballs.With(Fireball{Pos: f.Pos.Add(heading.Dir().Scale(muzzle)), Heading: heading, Damage: l.Damage}),
		g.flights.With(flight{heading.Dir().Scale(float32(l.Speed) / second), fireballRange * second / max(int(l.Speed), 1)}))
}

// noteEdit accepts any settings that fit their tags.
func (g *Game) noteEdit(t *tickwire.Tick, _ *tickwire.Player, e tickwire.Entity, before Launcher, _ *Launcher) error {
	if p := g.presets.Edit(t.World, e); p != nil {
		p.Edited = t.Number
	} else if t.World.Owner(e) == nil {
		g.presets.Set(t.World, e, preset{before, t.Number})
	}
	return nil
}

// flyFireballs lets them pass through heroes, each of whom sees them at another time.
// It runs before the launchers, so a fireball's first state, at which a view may wait, is unlit.
func (g *Game) flyFireballs(t *tickwire.Tick) {
	w := t.World
	for e, f := range g.flights.EditAll(w) {
		ball := g.fireballs.Edit(w, e)
		if ball == nil {
			continue
		}
		next := ball.Pos.Add(f.Step)
		if tile := tileAt(next); f.Ticks > 0 && (tile.ground() == wall || tile.safe() || g.shutDoorAt(t, next)) {
			f.Ticks = 0
		}
		if ball.Lit = f.Ticks > 0; ball.Lit {
			ball.Pos = next
		}
		if f.Ticks--; f.Ticks < -linger {
			w.Despawn(e)
		}
	}
}

// harm says what a fireball or a trap's part does, in a view.
func (g *Game) harm(seen tickwire.View, e tickwire.Entity) (hit Hit, harms bool) {
	if ball, ok := g.fireballs.At(seen, e); ok {
		return Hit{Damage: ball.Damage, Fire: true}, ball.Lit
	}
	trap, _ := g.traps.At(seen, seen.World().Parent(e))
	if seen.World().Kind(e) == edge {
		return Hit{Damage: bladeDamage}, trap.Armed
	}
	return Hit{Damage: wipeoutDamage}, trap.Armed
}
