package geom

// Hit says where a ray or a moving solid meets a target.
type Hit struct {
	Fraction float32 // the share of the way that is travelled first, from 0 to 1
	Point    Vec3    // on the target's surface
	Normal   Vec3    // of length 1, out of the target
	Depth    float32 // if they overlap from the start, how far along Normal it takes to part them
}

// Ray finds where the segment between two points first meets s. A ray that starts inside hits at
// once, and Point and Normal are then those of the nearest surface.
func (s Solid) Ray(from, to Vec3) (Hit, bool) {
	point := body{at: widen(from), flat: from.Z == 0}
	return point.sweep(widen(to).sub(point.at), &s) // if from is not finite, nor is the move
}

// Sweep finds where s first touches target as it travels by move, without turning. No move is so
// long that it passes through.
//
// If they overlap from the start, the result is that of [Solid.Penetration], whichever way s moves.
// If they only touch, it is a hit only when s moves inwards.
func (s Solid) Sweep(move Vec3, target Solid) (Hit, bool) {
	var mover body
	if !mover.place(&s) {
		return Hit{}, false
	}
	return mover.sweep(widen(move), &target)
}

// Overlaps reports whether s and other reach into each other. Touching is not enough.
func (s Solid) Overlaps(other Solid) bool {
	var mover body
	var p pair
	if !mover.place(&s) || !p.set(&mover, &other) {
		return false
	}
	gap, _ := p.gap(p.locate(mover.at))
	return gap < 0
}

// Penetration reports whether s overlaps target, and if so its shortest way out: Depth along Normal.
func (s Solid) Penetration(target Solid) (Hit, bool) { return s.Sweep(Vec3{}, target) }

func (b *body) sweep(move wide, target *Solid) (Hit, bool) {
	var p pair
	if !finite(move.size()) || !p.set(b, target) {
		return Hit{}, false
	}
	from, move := p.locate(b.at), p.local(move)
	share, normal, hit := p.sweep(from, move, 0, 1)
	var depth float64
	if share == 0 && normal != (wide{}) { // it starts on the surface or under it
		if gap, out := p.gap(from); gap < 0 {
			depth, normal, hit = -gap, out, true
		}
	}
	if !hit {
		return Hit{}, false
	}
	point := p.contact(from.step(move, share), normal)
	return Hit{float32(share), point.narrow(), p.world(normal).narrow(), float32(depth)}, true
}
