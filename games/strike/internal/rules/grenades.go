package rules

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

const (
	maxFlashes, maxSmokes = 2, 1

	throwSpeed, throwLift = 20, 5
	grenadeGravity        = 15
	grenadeRadius         = 0.1
	// grenadeBounce is the share of its velocity that a grenade keeps at each bounce.
	grenadeBounce = 0.4

	flashFuse  = 1.5 * second
	flashRange = 30
	smokeFuse  = 2 * second

	cloudRadius, cloudHeight = 3, 4
	cloudLife                = 18 * second
)

func (gear *Gear) stock(grenade Item) *uint8 {
	if grenade == Flashbang {
		return &gear.Flashes
	}
	return &gear.Smokes
}

// chooseGrenade readies the one wanted, or else the other, or else none.
func (gear *Gear) chooseGrenade(wanted Item) {
	for _, grenade := range [...]Item{wanted, Flashbang + Smoke - wanted} {
		if *gear.stock(grenade) > 0 {
			gear.Slots[grenadeSlot].Item = grenade
			return
		}
	}
	if gear.Slots[grenadeSlot].Item = 0; gear.Drawn == grenadeSlot {
		gear.draw(knifeSlot)
	}
}

func (g *Game) throw(t *tickwire.Tick, e tickwire.Entity, body *Body, gear *Gear, in Controls) {
	item := gear.Slots[grenadeSlot].Item
	grenade := Grenade{
		Item: item, Pos: body.Eye(), Pops: t.Number + smokeFuse,
		Vel: Aim(in.Yaw, in.Pitch).Scale(throwSpeed).Add(geom.V3(0, throwLift, 0)),
	}
	if item == Flashbang {
		grenade.Pops = t.Number + flashFuse
	}
	t.World.Spawn(tickwire.SpawnedBy(e), g.Grenades.With(grenade),
		g.Space.Colliders.With(collide.Collider{Shape: geom.Sphere(grenadeRadius), Layers: grenadeLayer}))
	*gear.stock(item) -= min(*gear.stock(item), 1)
	gear.chooseGrenade(item)
	g.Shots.Do(t, e, Shot{Item: item, Yaw: in.Yaw, Pitch: in.Pitch})
	g.makeNoise(t.World, e, handlingNoise)
}

// flyGrenades meets only the map, so the thrower's prediction is exact.
func (g *Game) flyGrenades(t *tickwire.Tick) {
	for e, grenade := range g.Grenades.EditAll(t.World) {
		if t.Number >= grenade.Pops {
			if t.World.IsServer() {
				g.pop(t, *grenade)
			}
			t.World.Despawn(e)
			continue
		}
		grenade.Vel.Y -= grenadeGravity / float32(second)
		before := grenade.Vel
		grenade.Pos, grenade.Vel, _ = g.Space.Move(t, e, grenade.Pos, before, collide.Mover{Layers: collide.Default, Bounce: 1})
		if grenade.Vel != before {
			grenade.Vel = grenade.Vel.Scale(grenadeBounce)
		}
	}
}

func (g *Game) pop(t *tickwire.Tick, grenade Grenade) {
	w := t.World
	if grenade.Item == Smoke {
		w.Spawn(g.Clouds.With(Cloud{Pos: geom.V3(grenade.Pos.X, 0, grenade.Pos.Z), Lasts: Span{t.Number, t.Number + cloudLife}}))
		return
	}
	g.Flashes.ToAll(w, Flash{grenade.Pos})
	for _, body := range g.Bodies.All(w) {
		seat := g.Seats.Edit(w, body.Seat)
		if seat == nil || body.Dead || g.Space.Blocked(grenade.Pos, body.Eye()) {
			continue
		}
		if until := t.Number + blindness(body, grenade.Pos); until > max(seat.Blind.Until, t.Number) {
			seat.Blind = Span{t.Number, until}
		}
	}
}

// blindness is for how many ticks a flash in plain sight blinds.
func blindness(body Body, flash geom.Vec3) int64 {
	towards := flash.Sub(body.Eye())
	if towards.Len() > flashRange {
		return 0
	}
	seconds, share := 3.5-3*min(towards.Len()/25, 1), float32(0.3)
	if facing := towards.Normalize().Dot(Aim(body.Yaw, body.Pitch)); facing >= 0 {
		share = (1 + facing) / 2
	}
	return int64(seconds * share * second)
}

func (g *Game) clearClouds(t *tickwire.Tick) {
	for e, cloud := range g.Clouds.All(t.World) {
		if t.Number >= cloud.Lasts.Until {
			t.World.Despawn(e)
		}
	}
}

func (g *Game) groundBelow(w *tickwire.World, at geom.Vec3) geom.Vec3 {
	ground, _ := g.Space.Ray(w.View(), at, geom.V3(at.X, -1, at.Z), collide.Filter{Layers: collide.Default})
	return geom.V3(at.X, max(ground.Point.Y, 0), at.Z)
}
