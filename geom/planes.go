package geom

// maxPlanes bounds the surfaces that hold a mover at one time. Flush ones count once.
const maxPlanes = 8

// plane is a surface near a mover. The solid is convex, so it lies wholly behind the plane.
type plane struct {
	normal wide
	gap    float64
	solid  int
}

type planes struct {
	all   [maxPlanes]plane
	count int
}

func (ps *planes) list() []plane { return ps.all[:ps.count] }

// add reports whether there was room.
func (ps *planes) add(p plane) bool {
	if ps.count == maxPlanes {
		return false
	}
	ps.all[ps.count] = p
	ps.count++
	return true
}

// block adds a plane that the mover is right against.
func (ps *planes) block(normal wide) { ps.add(plane{normal: normal}) }

// allow returns the move nearest to wish that leaves no gap below zero, give or take slack.
// That move rests on at most three planes, so it tries them singly, in twos and in threes.
func (ps *planes) allow(wish wide, slack float64) (move wide, ok bool) {
	list := ps.list()
	short := func(p *plane, move wide) float64 { return -p.gap - p.normal.dot(move) }
	var least float64
	try := func(change wide) {
		cost, candidate := change.dot(change), wish.add(change)
		if ok && cost >= least {
			return
		}
		for i := range list {
			if short(&list[i], candidate) > slack {
				return
			}
		}
		move, least, ok = candidate, cost, true
	}
	if try(wide{}); ok {
		return move, true
	}
	for i := range list {
		a := &list[i]
		onFace := a.normal.scale(short(a, wish))
		try(onFace)
		for j := range i {
			b := &list[j]
			sideways, sine := b.normal.across(a.normal).unit()
			if sine < parallel {
				continue
			}
			onCrease := onFace.step(sideways, short(b, wish.add(onFace))/sine)
			try(onCrease)
			crease := a.normal.cross(sideways)
			for k := range j {
				c := &list[k]
				if rate := c.normal.dot(crease); rate > parallel || rate < -parallel {
					try(onCrease.step(crease, short(c, wish.add(onCrease))/rate))
				}
			}
		}
	}
	return move, ok
}

// slide returns what is left of wish when it may go into no plane. Walls that are parallel but for
// rounding must not jam a move between them, so it may go in a little, and at most by leeway.
func (ps *planes) slide(wish wide, leeway float64) wide {
	size := wish.size()
	move, _ := ps.allow(wish, min(float64(1e-6*size), leeway))
	if move.size() <= float64(precision*size) {
		return wide{}
	}
	return move
}
