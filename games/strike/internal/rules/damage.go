package rules

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

// applyHits comes after all of a tick's shots, so joining first wins no duel.
func (g *Game) applyHits(t *tickwire.Tick, all []fighter) {
	for _, shooter := range all {
		for _, victim := range all {
			if victim.entity == shooter.career.Struck && !victim.body.Dead {
				g.wound(t, shooter, victim, shooter.career.StruckWith)
			}
		}
		shooter.career.Struck = tickwire.Entity{}
	}
}

func (g *Game) wound(t *tickwire.Tick, shooter, victim fighter, weapon Item) {
	spec := weapon.Spec()
	absorbed := min(victim.seat.Armour, uint8(int(spec.Damage)*int(100-spec.Penetration)/100))
	damage := min(spec.Damage-absorbed, victim.seat.Health)
	victim.seat.Armour, victim.seat.Health = victim.seat.Armour-absorbed, victim.seat.Health-damage

	from := shooter.body.Pos.Sub(victim.body.Pos)
	g.Hurts.ToOwner(t.World, victim.entity, Hurt{damage, geom.V2(from.X, from.Z).Angle()})
	if victim.seat.Health == 0 {
		g.kill(t, victim)
		g.Kills.ToAll(t.World, Kill{shooter.body.Seat, victim.body.Seat, weapon})
		shooter.seat.Kills++
		shooter.seat.earn(spec.Reward)
	}
}

func (g *Game) kill(t *tickwire.Tick, f fighter) {
	g.dropBomb(t.World, f.body)
	f.stopWork()
	f.seat.Alive, f.seat.Health, f.seat.Blind, f.career.Died = false, 0, Span{}, t.Number
	f.seat.Deaths++
	f.body.Dead, f.body.Reloading = true, false
	f.body.Pos.Y = g.groundBelow(t.World, f.body.Pos).Y + bodyHeight/2
	g.Space.Colliders.Remove(t.World, f.entity)
}
