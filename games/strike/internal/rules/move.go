package rules

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/collide"
	"github.com/tickwire/tickwire/geom"
)

const (
	bodyHeight = 2
	bodyRadius = 0.5
	// eyeHeight is above the centre.
	eyeHeight = 0.706
	jumpSpeed = 5
	gravity   = 9.8
	topSpeed  = 6
	skin      = 1.0 / 128
	maxPitch  = 1.57
)

var bodyShape = geom.Capsule(bodyHeight, bodyRadius)

const (
	// Each side has a layer, since team-mates walk through each other.
	bodyLayers   = collide.Default<<Terrorists | collide.Default<<CounterTerrorists
	grenadeLayer = collide.Default << 3
)

func (s Side) layer() collide.Layers { return collide.Default << s }

// Eye returns where the body sees and fires from.
func (b Body) Eye() geom.Vec3 { return b.Pos.Add(geom.V3(0, eyeHeight, 0)) }

func (b Body) feet() geom.Vec3 { return b.Pos.Sub(geom.V3(0, bodyHeight/2, 0)) }

// Aim returns the direction of a yaw and a pitch.
func Aim(yaw, pitch geom.Angle) geom.Vec3 {
	up, level := pitch.Sincos()
	ahead := yaw.Dir().Scale(level)
	return geom.V3(ahead.X, up, ahead.Y)
}

// standStill keeps gravity and reloading going for a silent player.
func standStill(last Controls, age int) (Controls, bool) {
	if age > second/4 {
		return Controls{Yaw: last.Yaw, Pitch: last.Pitch}, true
	}
	return last, true
}

// play is what a player does in a tick, on the server and ahead of it on their client.
func (g *Game) play(t *tickwire.Tick, e tickwire.Entity, in Controls) {
	body, gear := g.Bodies.Edit(t.World, e), g.Gears.Edit(t.World, e)
	if body == nil || gear == nil || body.Dead {
		return
	}
	phase := g.Match.Get(t.World).PhaseAt(t.Number)
	body.Yaw, body.Pitch, gear.Using = in.Yaw, in.Pitch, in.Use
	// A shot leaves from where the player was drawn when they fired, so it comes before the move.
	g.handleWeapons(t, e, body, gear, in, phase == WarmUp || phase == Active)
	if phase == Freeze {
		in.Forward, in.Right = 0, 0
	}
	g.walk(t, e, body, gear, in)
}

func (g *Game) walk(t *tickwire.Tick, e tickwire.Entity, body *Body, gear *Gear, in Controls) {
	level := geom.V2(in.Forward, in.Right).Normalize().Rotate(in.Yaw).Scale(body.Holding.Spec().Speed)
	if in.Jump && gear.Grounded {
		gear.Rise = jumpSpeed
	}
	// Half of the pull before the move and half after gives the true arc.
	const halfPull = gravity / second / 2
	before, velocity := body.Pos, geom.V3(level.X, gear.Rise-halfPull, level.Y)
	body.Pos, velocity, gear.Grounded = g.Space.Move(t, e, body.Pos, velocity, collide.Mover{
		Layers: collide.Default | body.Side.enemy().layer(), Up: geom.V3(0, 1, 0), Skin: skin,
	})
	if gear.Rise = min(velocity.Y, jumpSpeed) - halfPull; gear.Grounded {
		// Only an enemy's head is higher than a crate, and a jump from there would reach the roofs.
		gear.Rise, gear.Grounded = 0, body.feet().Y < crateHeight+bodyRadius
	}
	if gear.Grounded && body.Pos.Dist(before) > skin {
		g.makeNoise(t.World, e, footstepNoise)
	}
}
