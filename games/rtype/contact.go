package rtype

import "github.com/tickwire/tickwire/geom"

// samples is at how many points of a step's travel two boxes are compared.
const samples = 10

func overlap(a, aBox, b, bBox geom.Vec2) bool {
	return a.X <= b.X+bBox.X && a.X+aBox.X >= b.X && a.Y <= b.Y+bBox.Y && a.Y+aBox.Y >= b.Y
}

// meets reports whether two boxes will touch in the coming step.
func (th *thing) meets(other *thing) bool {
	// Nearly all pairs are too far apart to need sampling.
	closing := th.Vel.Sub(other.Vel)
	reach := geom.V2(abs(closing.X)*float32(dt)+1, abs(closing.Y)*float32(dt)+1)
	if !overlap(th.Pos.Sub(reach), th.Box.Add(reach).Add(reach), other.Pos, other.Box) {
		return false
	}
	a, b := th.Pos, other.Pos
	for range samples {
		a, b = advance(a, th.Vel, samples), advance(b, other.Vel, samples)
		if overlap(a, th.Box, b, other.Box) {
			return true
		}
	}
	return false
}

func (f *field) findContacts() {
	for i, a := range f.things {
		for _, b := range f.things[i+1:] {
			if !a.gone && !b.gone && (a.Kind != wall || b.Kind != wall) && a.meets(b) {
				a.contacts, b.contacts = append(a.contacts, b), append(b.contacts, a)
			}
		}
	}
}

// findSolidContacts renews only the contacts that pushOut reads.
func (f *field) findSolidContacts() {
	for solid := range f.living {
		if !solid.Kind.solid() {
			continue
		}
		solid.contacts = solid.contacts[:0]
		for th := range f.living {
			if th != solid && th.Kind != wall && solid.meets(th) {
				solid.contacts = append(solid.contacts, th)
			}
		}
	}
}

// hurt lets what is removed still deal its damage, so two can kill each other.
func (f *field) hurt() {
	for th := range f.living {
		if th.Shield > 0 {
			th.Shield -= dt
		}
		if th.Kind.solid() || th.Shield > 0 || th.Kind == Fighter && f.decided() {
			continue
		}
		for _, other := range th.contacts {
			if other.Team == th.Team {
				continue
			}
			if th.Health <= other.Damage {
				f.remove(th)
				break
			}
			th.Health -= other.Damage
		}
	}
}

// The ways out of a solid.
const (
	leftward = iota
	rightward
	upward
	downward
)

// wayOut returns the shallowest way out of another box and its depth in whole pixels, or -1 for a tie.
func (th *thing) wayOut(of *thing) (way, depth int) {
	depths := [...]int{
		leftward:  int(th.Pos.X + th.Box.X - of.Pos.X),
		rightward: int(of.Pos.X + of.Box.X - th.Pos.X),
		upward:    int(th.Pos.Y + th.Box.Y - of.Pos.Y),
		downward:  int(of.Pos.Y + of.Box.Y - th.Pos.Y),
	}
	depth = depths[leftward]
	for i := rightward; i <= downward; i++ {
		if depths[i] < depth {
			way, depth = i, depths[i]
		} else if depths[i] == depth {
			way = -1
		}
	}
	return way, depth
}

func (f *field) pushOut() {
	for solid := range f.living {
		if !solid.Kind.solid() {
			continue
		}
		for _, th := range solid.contacts {
			if th.gone || th.Kind == wall || th.Team == solid.Team && th.Team != Neutral {
				continue
			}
			switch way, depth := th.wayOut(solid); {
			case depth <= 0:
			case way == leftward:
				th.Pos.X, th.Vel.X = solid.Pos.X-th.Box.X-1, 0
			case way == rightward:
				th.Pos.X, th.Vel.X = solid.Pos.X+solid.Box.X+1, 0
			case way == upward:
				th.Pos.Y, th.Vel.Y = solid.Pos.Y-th.Box.Y-1, 0
			case way == downward:
				th.Pos.Y, th.Vel.Y = solid.Pos.Y+solid.Box.Y+1, 0
			}
		}
	}
}
