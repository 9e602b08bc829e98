package rtype

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	shotSpeed, bulletSpeed = 500, 100
	maxStrength            = 5
	podReload              = 1
	// The boss's guns, as indices of Timers.
	beamGun, bulletGun = 0, 1
)

var bossGuns = [...]struct {
	first, reload float32
	muzzle        geom.Vec2 // in shares of its box
}{
	beamGun:   {1.5, 4, geom.V2(0.5, 0.5)},
	bulletGun: {0, 0.5, geom.V2(0.1, 0.3)},
}

func (th *thing) useGun(gun int) {
	share := bossGuns[gun].muzzle
	th.Muzzle = geom.V2(float32(share.X*th.Box.X), float32(share.Y*th.Box.Y))
}

// takeAim gives a target to each mob that lacks one. In the original a dead one still counts.
func (f *field) takeAim() {
	for th := range f.living {
		if th.Kind >= Bink && th.Kind <= Boss && (!th.Aiming || !f.Original && f.find(th.Target) == nil) {
			target := f.victim(th)
			if th.Aiming = target != nil; th.Aiming {
				th.Target = target.ID
			}
		}
		f.aim(th)
	}
}

// victim is the nearest ship. The original takes the lowest id that can be hurt, so hunts its first player alone.
func (f *field) victim(of *thing) (victim *thing) {
	if f.Original {
		return f.first(func(th *thing) bool { return !th.Kind.solid() && th.Team != of.Team })
	}
	for th := range f.living {
		if th.Kind == Fighter && (victim == nil || length(th.Pos.Sub(of.Pos)) < length(victim.Pos.Sub(of.Pos))) {
			victim = th
		}
	}
	return victim
}

func (f *field) aim(th *thing) {
	if !th.Aiming {
		return
	}
	if target := f.find(th.Target); target != nil {
		th.Aim = target.Pos.Sub(th.Pos.Add(th.Muzzle))
		th.Distance = length(th.Aim)
	}
}

// fireMobs runs the weapons' timers, the pod's first.
func (f *field) fireMobs() {
	for th := range f.living {
		if th.Kind == Pod && th.Team != Neutral {
			if th.Timers[0] = less(th.Timers[0], 1); th.Timers[0] <= 0 {
				th.Timers[0] = podReload
				f.shoot(th, 0)
			}
		}
	}
	for th := range f.living {
		reload := traits[th.Kind].reload
		switch {
		case !th.Armed:
		case th.Kind == Boss:
			f.fireBoss(th)
		case reload > 0:
			if th.Timer = max(0, th.Timer-dt); th.Timer > 0 || !th.Aiming {
				continue
			}
			if th.Kind == Scant {
				f.shoot(th, maxStrength)
			} else {
				f.shootBullet(th)
			}
			th.Timer, th.Aiming = reload/float64(f.haste()), false
		}
	}
}

func (f *field) fireBoss(boss *thing) {
	for gun, g := range bossGuns {
		if boss.Timers[gun] = less(boss.Timers[gun], 1); boss.Timers[gun] > 0 {
			continue
		}
		boss.Timers[gun] = g.reload / f.haste()
		if boss.useGun(gun); gun == beamGun {
			f.shoot(boss, maxStrength)
		} else {
			f.aim(boss)
			f.shootBullet(boss)
		}
	}
}

// shoot fires a beam, or with no strength a missile.
func (f *field) shoot(by *thing, strength uint8) {
	shot := Body{
		Kind: Missile, Team: by.Team, Slot: by.Slot, Strength: strength,
		Pos: by.Pos.Add(by.Muzzle), Vel: geom.V2(shotSpeed, 0),
	}
	if strength > 0 {
		shot.Kind = Beam
	}
	if by.Team == Enemy {
		shot.Vel.X = -shotSpeed
	}
	var ship tickwire.Entity
	if by.Kind == Fighter {
		ship = by.entity
	}
	f.create(shot, noSide, ship)
}

func (f *field) shootBullet(by *thing) {
	speed := bulletSpeed * f.haste()
	vel := geom.V2(-speed, 0)
	if by.Distance > 0 {
		vel = geom.V2(by.Aim.X/by.Distance*speed, by.Aim.Y/by.Distance*speed)
	}
	f.create(Body{Kind: Bullet, Team: Enemy, Pos: by.Pos.Add(by.Muzzle), Vel: vel}, noSide, tickwire.Entity{})
}
