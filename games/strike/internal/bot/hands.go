package bot

import (
	"math"

	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

const (
	// arrival is how near a goal is near enough.
	arrival = 0.3
	// A burst ends when recoil has tilted the shots by this much of the distance to the target.
	burstRise = 1.1
	// unsettled is how much worse it aims when it is not holding an angle.
	unsettled = 2
)

// hands is the state of a bot's mouse and keys.
type hands struct {
	// stray is how far the aim is off, in yaw and pitch.
	stray geom.Vec2
	// clickAt is the soonest that it fires again.
	clickAt float64
	// It sidesteps to the left or right, or stands, until swerveAt.
	sidestep float32
	swerveAt float64
	// cover is where it last stood with no enemy in sight.
	cover geom.Vec2
	// settled is set while it holds an angle.
	settled bool
	// At checkAt it has to have moved from checked, or it is stuck.
	checked         geom.Vec2
	checkAt, freeAt float64
}

// act carries out an order, unless there is someone to fight.
func (b *bot) act(o order) {
	b.in.Use = o.use
	if enemy, there := b.g.Bodies.At(b.c.View(), b.target); there && b.fighting() {
		b.fight(enemy.Pos.Add(b.offset), o)
		return
	}
	if b.now >= b.forget {
		b.cover = b.here()
	}
	next := b.way.step(b.here(), o.goal, b.now)
	atPost := b.here().Dist(b.way.end) < 3
	b.settled = o.hold && atPost
	if o.throw != nil && b.here().Dist(b.way.end) < 2*arrival && b.throw(o.throw) {
		b.walkTo(next)
		return
	}
	look := o.watch
	switch {
	case b.heed <= b.now && b.now < b.forget && b.way.open(b.here(), b.clue, 0):
		look = b.clue
	case b.heed <= b.now && b.now < b.forget && atPost:
		look = b.ear.step(b.here(), b.clue, b.now) // the corner that they will come round
	case b.here().Dist(b.way.end) > 4 && b.here().Dist(o.watch) > 7:
		look = b.here().Add(next.Sub(b.here()).Normalize().Scale(8))
	}
	b.turnTo(look.Sub(b.here()).Angle(), -0.04, b.talent.shake/2, b.talent.grip/2)
	b.walkTo(next)
	b.draw(b.bestSlot(false))
	if slot := b.gear.Slots[b.gear.Drawn]; slot.Loaded == 0 || b.now >= b.forget && slot.Loaded <= slot.Item.Spec().Magazine/2 {
		b.reload()
	}
}

func (b *bot) fight(at geom.Vec3, o order) {
	towards, slot := at.Sub(b.body.Eye()), b.gear.Slots[b.gear.Drawn]
	spec, far := slot.Item.Spec(), max(level(towards).Len(), 0.1)
	pitch := geom.V2(far, towards.Y).Angle() - b.gear.Tilt()*geom.Angle(b.talent.control)
	shake := b.talent.shake * (0.5 + 5/max(far, 3)) // a near enemy crosses the screen faster
	if !b.settled {
		shake *= unsettled
	}
	miss := b.turnTo(level(towards).Angle(), pitch, shake, b.talent.grip)

	switch {
	case o.use && b.body.Working && b.body.Side == rules.CounterTerrorists:
	case o.press:
		b.walkTo(b.way.step(b.here(), o.goal, b.now))
	case slot.Item == rules.Knife:
		b.walk(level(towards))
	case b.gear.Reloaded != 0 || slot.Ready > b.tick+20:
		b.walkTo(b.way.step(b.here(), b.cover, b.now))
	default:
		b.strafe(level(towards).Normalize())
	}

	if b.draw(b.bestSlot(true)) {
		return
	}
	if slot.Loaded == 0 && slot.Item != rules.Knife {
		b.reload()
		return
	}
	if b.now < b.clickAt || miss > 0.03+0.6/far || far > spec.Range+0.4 || b.mateInLine(level(at)) {
		return
	}
	switch tilt := float32(b.gear.Tilt()); {
	case !spec.Automatic:
		b.in.Trigger, b.clickAt = !b.last.Trigger, b.after(b.talent.click)
	case tilt*far > burstRise:
		b.clickAt = b.after(0.4)
	default:
		b.in.Fire = true
	}
}

func (b *bot) mateInLine(to geom.Vec2) bool {
	for _, mate := range b.mates[:b.mateCount] {
		if at := level(mate.Pos); at.Sub(b.here()).Dot(to.Sub(b.here())) > 0 && offLine(at, b.here(), to) < 0.45 {
			return true
		}
	}
	return false
}

// turnTo moves the aim as a hand would, and returns how far it still is from where the bot believes it should be.
func (b *bot) turnTo(yaw, pitch geom.Angle, shake, grip float32) float32 {
	// The hand wanders about its mark, by the same amount at any frame rate.
	keep := float32(math.Exp(float64(-3 * b.dt)))
	b.stray = b.stray.Scale(keep).Add(b.scatter(shake * float32(math.Sqrt(float64(1-keep*keep)))))
	gap := geom.V2(float32((yaw-b.in.Yaw).Wrap())+b.stray.X, float32(pitch-b.in.Pitch)+b.stray.Y/2)
	move := gap.Scale(1 - float32(math.Exp(float64(-grip*b.dt))))
	if most := b.talent.turn * b.dt; move.Len() > most {
		move = move.Normalize().Scale(most)
	}
	b.in.Yaw, b.in.Pitch = (b.in.Yaw + geom.Angle(move.X)).Wrap(), min(max(b.in.Pitch+geom.Angle(move.Y), -1.5), 1.5)
	return gap.Sub(move).Len()
}

func (b *bot) strafe(towards geom.Vec2) {
	if b.now >= b.swerveAt {
		b.sidestep, b.swerveAt = float32(b.random.IntN(3)-1), b.after(0.4)
	}
	aside := geom.V2(-towards.Y, towards.X).Scale(b.sidestep)
	if !b.way.open(b.here(), b.here().Add(aside.Scale(0.5)), squeezeRoom) {
		b.sidestep = -b.sidestep
	}
	b.walk(aside)
}

// walkTo also gets round what the map does not show, such as an enemy in smoke.
func (b *bot) walkTo(at geom.Vec2) {
	towards := at.Sub(b.here())
	if towards.Len() < max(arrival, 6*b.dt) || b.match.PhaseAt(b.tick) == rules.Freeze {
		b.checkAt = 0
		return
	}
	if b.now >= b.checkAt {
		if b.now < b.checkAt+0.5 && b.here().Dist(b.checked) < arrival {
			b.sidestep, b.freeAt, b.in.Jump = float32(2*b.random.IntN(2)-1), b.after(0.4), true
		}
		b.checked, b.checkAt = b.here(), b.now+0.7
	}
	if b.now < b.freeAt {
		towards = towards.Rotate(geom.Angle(b.sidestep * math.Pi / 2))
	}
	b.walk(towards)
}

// walk presses the keys that come nearest to a direction. It keeps to those it holds while they will do.
func (b *bot) walk(towards geom.Vec2) {
	keys := towards.Normalize().Rotate(-b.in.Yaw)
	if keys.Dot(geom.V2(b.last.Forward, b.last.Right).Normalize()) > 0.88 {
		b.in.Forward, b.in.Right = b.last.Forward, b.last.Right
		return
	}
	const diagonal = 1.3 // rounds up from the sine of 22.5 degrees
	b.in.Forward, b.in.Right = int8(math.Round(float64(keys.X*diagonal))), int8(math.Round(float64(keys.Y*diagonal)))
}

// bestSlot is that of the best weapon with ammunition. In a fight, the pistol is quicker than a reload.
func (b *bot) bestSlot(hurried bool) uint8 {
	guns := [...]uint8{rules.AK47.Spec().Slot, rules.Glock.Spec().Slot}
	for _, at := range guns {
		if hurried && b.gear.Slots[at].Loaded > 0 {
			return at
		}
	}
	for _, at := range guns {
		if slot := b.gear.Slots[at]; slot.Loaded > 0 || slot.Reserve > 0 {
			return at
		}
	}
	return rules.Knife.Spec().Slot
}

// draw reports whether the slot has yet to come to hand.
func (b *bot) draw(slot uint8) bool {
	b.in.Draw[slot] = b.gear.Drawn != slot && !b.last.Draw[slot]
	return b.gear.Drawn != slot
}

func (b *bot) reload() {
	b.in.Reload = b.gear.Reloaded == 0 && b.gear.Slots[b.gear.Drawn].Reserve > 0 && !b.last.Reload
}
