package rules

import (
	"math"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

const recoilDecay = 10 * degree / second

func (g *Game) handleWeapons(t *tickwire.Tick, e tickwire.Entity, body *Body, gear *Gear, in Controls, allowed bool) {
	gear.Recoil -= min(gear.Recoil, recoilDecay)
	if gear.Reloaded != 0 && t.Number >= gear.Reloaded {
		gear.finishReload()
	}
	if allowed {
		gear.choose(in)
		slot := &gear.Slots[gear.Drawn]
		spec := slot.Item.Spec()
		switch pulled := in.Trigger || in.Fire && spec.Automatic; {
		case gear.Reloaded != 0:
		case in.Reload && slot.Loaded < spec.Magazine && slot.Reserve > 0:
			gear.Reloaded = t.Number + int64(spec.Reload)
			g.makeNoise(t.World, e, handlingNoise)
		case !pulled || t.Number < slot.Ready:
		case gear.Drawn == grenadeSlot:
			slot.Ready = t.Number + int64(spec.Interval)
			g.throw(t, e, body, gear, in)
		case slot.Loaded > 0 || slot.Item == Knife:
			slot.Ready, slot.Loaded = t.Number+int64(spec.Interval), slot.Loaded-min(slot.Loaded, 1)
			g.fire(t, e, body, slot.Item, in.Yaw, min(in.Pitch+gear.Tilt(), maxPitch))
			gear.Recoil += spec.Kick // after the ray, so that a first shot is true
		}
	}
	body.Holding, body.Reloading = gear.Slots[gear.Drawn].Item, gear.Reloaded != 0
}

// Tilt returns how far above the aim the next shot goes.
func (gear *Gear) Tilt() geom.Angle {
	return geom.Angle(float32(gear.Recoil) * (math.Pi / 180 / degree))
}

func (gear *Gear) finishReload() {
	slot := &gear.Slots[gear.Drawn]
	moved := min(slot.Item.Spec().Magazine-slot.Loaded, slot.Reserve)
	slot.Loaded, slot.Reserve, gear.Reloaded = slot.Loaded+moved, slot.Reserve-moved, 0
}

func (gear *Gear) choose(in Controls) {
	const slots = uint8(len(gear.Slots))
	for slot, pressed := range in.Draw {
		if pressed && slot == grenadeSlot && gear.Drawn == grenadeSlot {
			gear.chooseGrenade(Flashbang + Smoke - gear.Slots[grenadeSlot].Item)
		} else if pressed {
			gear.draw(uint8(slot))
		}
	}
	for step := uint8(1); in.Next != in.Previous && step < slots; step++ {
		slot := gear.Drawn + step
		if in.Previous {
			slot = gear.Drawn + slots - step
		}
		if gear.draw(slot % slots) {
			break
		}
	}
}

func (gear *Gear) draw(slot uint8) bool {
	if slot == gear.Drawn || gear.Slots[slot].Item == 0 {
		return false
	}
	gear.Drawn, gear.Reloaded, gear.Recoil = slot, 0, 0
	return true
}

// fire casts one ray through the world as the shooter saw it. A client does so too, to show its hit at once.
func (g *Game) fire(t *tickwire.Tick, e tickwire.Entity, body *Body, weapon Item, yaw, pitch geom.Angle) {
	w := t.World
	met, _ := g.Trace(t.ViewOf(e), e, body.Eye(), Aim(yaw, pitch), weapon)
	target, isBody := g.Bodies.Get(w, met.Entity)
	hit := isBody && target.Side != body.Side
	g.Shots.Do(t, e, Shot{Item: weapon, Yaw: yaw, Pitch: pitch, Hit: hit})
	if weapon == Knife {
		g.makeNoise(w, e, handlingNoise)
	} else {
		g.makeNoise(w, e, gunNoise)
	}
	if hit && w.IsServer() {
		if c := g.careers.Edit(w, e); c != nil {
			c.Struck, c.StruckWith = met.Entity, weapon
		}
	}
}

// Trace returns the first wall or living body that a weapon's ray meets in a view.
func (g *Game) Trace(v tickwire.View, shooter tickwire.Entity, eye, aim geom.Vec3, weapon Item) (collide.Hit, bool) {
	// Nothing is further off than the arena's far corner, and a shorter ray is more exact.
	end := eye.Add(aim.Scale(min(weapon.Spec().Range, 4*arenaHalf)))
	// Team-mates can overlap, and a ray that starts inside one would stop there.
	overlaps := func(e tickwire.Entity) bool {
		at, _, _ := v.Pose(e)
		return geom.V2(at.X-eye.X, at.Z-eye.Z).Len() < bodyRadius && max(at.Y-eye.Y, eye.Y-at.Y) < bodyHeight/2
	}
	met, ok := g.Space.Ray(v, eye, end, collide.Filter{Self: shooter, Layers: collide.Default | bodyLayers, Skip: overlaps})
	if !ok {
		met.Point = end
	}
	return met, ok
}
