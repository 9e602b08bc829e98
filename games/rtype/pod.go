package rtype

import (
	"slices"

	"github.com/tickwire/tickwire/geom"
)

const (
	podHeight = 50 // above its ship
	// A dropped pod is thrown ahead, and no one can take it until it has slowed to a stop.
	throwSpeed, throwDrag = 600, 1200
)

// handlePod lets a loose pod be collected, and a collected one be dropped.
func (f *field) handlePod() {
	for pod := range f.living {
		if pod.Kind != Pod {
			continue
		}
		if pod.Team == Neutral {
			if by := f.collector(pod); by != nil {
				pod.Team, pod.Slot, pod.Target, pod.Aiming = by.Team, by.Slot, by.ID, true
				pod.Pos = geom.V2(by.Pos.X, by.Pos.Y-podHeight)
			}
		} else if holder := f.find(pod.Target); !f.Original && (holder == nil || holder.ship.Helm.Orders.Drop) {
			pod.Team, pod.Aiming, pod.Aim, pod.Distance = Neutral, false, geom.Vec2{}, 0
			pod.Vel = geom.V2(throwSpeed, 0)
		}
	}
}

// collector returns what takes a loose pod. The original asks only its first contact, which may be a shot.
func (f *field) collector(pod *thing) *thing {
	if len(pod.contacts) == 0 {
		return nil
	}
	i := 0
	if !f.Original {
		i = slices.IndexFunc(pod.contacts, func(th *thing) bool { return th.Kind == Fighter && !th.gone })
		if i < 0 || pod.Vel.X > 0 {
			return nil
		}
	}
	if by := pod.contacts[i]; !by.gone && by.Team != Neutral && by.Team != Enemy {
		return by
	}
	return nil
}

func (th *thing) drivePod() {
	switch {
	case th.Team == Neutral:
		th.Pos.X, th.Vel.X = less(th.Pos.X, scrollSpeed), max(less(th.Vel.X, throwDrag), 0)
	case th.Distance <= 10:
		th.fly(podStation, 1)
	case th.Distance <= 100:
		th.fly(podStation, 50)
	default:
		th.fly(podStation, 400)
	}
}
