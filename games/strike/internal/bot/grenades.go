package bot

import (
	"sync"

	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

// lineup is a practised throw, from a place where bots gather.
type lineup struct {
	item     rules.Item
	from, to geom.Vec2
	// aim returns the yaw and the pitch, which are worked out once for all bots.
	aim func() (yaw, pitch geom.Angle)
}

func practise(item rules.Item, from, to geom.Vec2) *lineup {
	l := &lineup{item: item, from: from, to: to}
	l.aim = sync.OnceValues(l.search)
	return l
}

// search returns the aim that does best from the worst of the places where a bot might stop.
func (l *lineup) search() (yaw, pitch geom.Angle) {
	best, a := float32(unreachable), sharedAtlas()
	for turn := geom.Angle(-1.2); turn <= 1.2; turn += 0.06 {
		for tilt := geom.Angle(-0.5); tilt < 1.45; tilt += 0.06 {
			worst, heading := float32(0), l.to.Sub(l.from).Angle()+turn
			for _, off := range [...]geom.Vec2{{X: arrival}, {X: -arrival}, {Y: arrival}, {Y: -arrival}} {
				end := a.flight(l.item, l.from.Add(off), rules.Aim(heading, tilt))
				if l.item == rules.Smoke {
					end.Y = 0 // its cloud stands on the ground below
				}
				if worst = max(worst, end.Dist(raised(l.to, 0))); worst >= best {
					break
				}
			}
			if worst < best {
				best, yaw, pitch = worst, heading, tilt
			}
		}
	}
	return yaw, pitch
}

// flight is a player's feel for where a grenade goes off. A test holds it to the rules.
func (a *atlas) flight(item rules.Item, from geom.Vec2, aim geom.Vec3) geom.Vec3 {
	const dt, speed, lift, gravity, bounce, radius = 1.0 / 64, 20, 5, 15, 0.4, 0.1
	steps := 96
	if item == rules.Smoke {
		steps = 128
	}
	at, velocity := rules.Body{Pos: raised(from, 1)}.Eye(), aim.Scale(speed).Add(geom.V3(0, lift, 0))
	solid := func(p geom.Vec3) bool {
		for i := range a.Blocks {
			b := &a.Blocks[i]
			if p.X > b.Min.X-radius && p.X < b.Max.X+radius && p.Z > b.Min.Z-radius && p.Z < b.Max.Z+radius && p.Y < b.Max.Y+radius {
				return true
			}
		}
		return p.Y < radius
	}
	for range steps {
		velocity.Y -= gravity * dt
		next := at.Add(velocity.Scale(dt))
		switch {
		case !solid(next):
			at = next
			continue
		case solid(geom.V3(next.X, at.Y, at.Z)):
			velocity.X = -velocity.X
		case solid(geom.V3(at.X, at.Y, next.Z)):
			velocity.Z = -velocity.Z
		default:
			velocity.Y = -velocity.Y
		}
		velocity = velocity.Scale(bounce)
	}
	return at
}

// throw works at a throw, and reports false if the bot has no such grenade.
func (b *bot) throw(l *lineup) bool {
	if l.item == rules.Smoke && b.gear.Smokes == 0 || l.item == rules.Flashbang && b.gear.Flashes == 0 {
		return false
	}
	yaw, pitch := l.aim()
	miss, slot := b.turnTo(yaw, pitch, 0.004, b.talent.grip), l.item.Spec().Slot
	if b.draw(slot) || b.now < b.clickAt {
		return true
	}
	if b.gear.Slots[slot].Item != l.item {
		b.in.Draw[slot], b.clickAt = !b.last.Draw[slot], b.after(0.2)
	} else if miss < 0.015 {
		b.in.Trigger, b.clickAt = !b.last.Trigger, b.after(0.2)
	}
	return true
}
