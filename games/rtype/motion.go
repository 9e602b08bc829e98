package rtype

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/geom"
)

const (
	scrollSpeed = 100
	waveSpeed   = 96
	mobSpeed    = 100
	gravity     = 9 // for each step
	// binkRange is from how near a Bink stands and shoots.
	binkRange = 500
	// entranceTime is for how long the boss slides in, and cannot be hurt.
	entranceTime = 3
)

// station is where a flyer wants its target, as two bounds for each axis.
type station struct{ x1, x2, y1, y2 float32 }

var (
	scantStation  = station{-300, -750, -10, 10}
	cancerStation = station{-10, 10, -10, 10}
	podStation    = station{-5, 5, 45, 55.1}
)

// move applies waves, gravity and then velocity, and removes what has left the field.
func (f *field) move() {
	for th := range f.living {
		switch th.Kind {
		case wall:
			continue
		case PataPata:
			th.undulate(54, 0.01)
		case Bug:
			th.undulate(108, 0.02)
		case Bink, Blaster:
			th.Vel.Y += gravity
		}
		th.Pos = advance(th.Pos, th.Vel, 1)
		if p := th.Pos; p.X < -margin || p.X > fieldWidth+margin || p.Y < -margin || p.Y > fieldHeight+margin {
			f.remove(th)
		}
	}
}

func (th *thing) undulate(amplitude float64, frequency float32) {
	th.Wave = less(th.Wave, waveSpeed)
	th.Vel = geom.V2(-waveSpeed, float32(amplitude*math.Cos(float64(float32(frequency*(th.Wave+entry))))))
}

// drive applies scrolling, flying and the boss's entrance.
func (f *field) drive() {
	for th := range f.living {
		switch th.Kind {
		case Bink, Blaster:
			th.Pos.X = less(th.Pos.X, scrollSpeed)
		case Scant:
			th.fly(scantStation, mobSpeed)
		case Cancer:
			th.fly(cancerStation, mobSpeed)
		case Pod:
			th.drivePod()
		case Boss:
			th.enter()
		}
	}
}

func (th *thing) enter() {
	if th.Armed {
		return
	}
	th.Pos.X = float32(entry - float64((1-th.Entrance/entranceTime)*float64(th.Box.X)))
	if th.Entrance -= dt; th.Entrance <= 0 {
		th.Pos.X, th.Armed = entry-th.Box.X, true
	}
}

// fly heads for a station by the last step's aim, and arms the flyer there.
func (th *thing) fly(to station, speed float32) {
	between := func(v, a, b float32) bool { return v >= min(a, b) && v <= max(a, b) }
	if th.Armed = between(th.Aim.X, to.x1, to.x2) && between(th.Aim.Y, to.y1, to.y2); th.Armed {
		th.Vel = geom.Vec2{}
		return
	}
	along := func(delta, first, second float32) float32 {
		switch {
		case float64(abs(delta)) <= float64(speed)*dt:
			return 0
		case delta < first:
			return -speed
		case delta > second:
			return speed
		}
		return 0
	}
	th.Vel = geom.V2(along(th.Aim.X, to.x1, to.x2), along(th.Aim.Y, to.y1, to.y2))
	if th.Vel.X != 0 && th.Vel.Y != 0 {
		scale := speed / length(th.Vel)
		th.Vel = geom.V2(th.Vel.X*scale, th.Vel.Y*scale)
	}
}

func length(v geom.Vec2) float32 {
	x, y := float64(v.X), float64(v.Y)
	return float32(math.Sqrt(float64(x*x) + float64(y*y)))
}

// walk has a Bink that stands on something close in on its target.
func (f *field) walk() {
	for th := range f.living {
		if th.Kind != Bink || len(th.contacts) == 0 {
			continue
		}
		if !th.Aiming {
			th.Vel.X = 0
			continue
		}
		if !slices.ContainsFunc(th.contacts, th.standsOn) {
			continue
		}
		switch th.Armed = th.Distance > 0 && th.Distance < binkRange; {
		case th.Armed:
			th.Vel.X = 0
		case (th.Distance > binkRange) == (th.Aim.X > 0):
			th.Vel.X = mobSpeed
		default:
			th.Vel.X = -mobSpeed
		}
	}
}

func (th *thing) standsOn(other *thing) bool {
	way, depth := th.wayOut(other)
	return !other.gone && way == upward && depth >= 0
}
