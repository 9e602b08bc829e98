package geom

import (
	"math"
	"testing"
)

const tolerance = 2e-5

func TestSweepsAgreeWithTheOracle(t *testing.T) {
	var hits, misses int
	for seed := range 4000 {
		g := newScenery(seed)
		mover, target := g.solid(5), g.solid(1)
		move := target.At.Sub(mover.At).Add(g.vector(4))
		hit, ok := mover.Sweep(move, target)
		if seed%4 == 0 {
			mover.Shape = Shape{}
			end := mover.At.Add(move)
			hit, ok = target.Ray(mover.At, end)
		}
		a, b := modelOf(mover), modelOf(target)
		if !ok {
			if misses++; misses > 300 { // a miss is slow to prove
				continue
			}
			if least := lowest(func(s float64) float64 { return apart(a.moved(move, s), b) }); least < -tolerance {
				t.Fatalf("seed %d: a miss, but they overlap by %g", seed, -least)
			}
			continue
		}
		if hit.Depth > 0 {
			if want, _ := mover.Penetration(target); hit != want {
				t.Fatalf("seed %d: %+v from inside, want %+v", seed, hit, want)
			}
			continue
		}
		// A point on both proves that they touch, and a plane between them that they did not before.
		hits++
		a = a.moved(move, float64(hit.Fraction))
		for name, off := range map[string]float64{
			"the point is off the mover":  a.from(widen(hit.Point)),
			"the point is off the target": b.from(widen(hit.Point)),
			"the normal parts nothing":    shadowGap(a, b, widen(hit.Normal)),
			"the normal is not a unit":    widen(hit.Normal).length() - 1,
			"the mover is leaving":        float64(max(hit.Normal.Dot(move), 0)),
			"the fraction is out":         float64(max(-hit.Fraction, hit.Fraction-1, 0)),
		} {
			if !(math.Abs(off) < tolerance) {
				t.Fatalf("seed %d: %s by %g: %+v", seed, name, off, hit)
			}
		}
		if g.flat && (hit.Normal.Z != 0 || hit.Point.Z != 0) {
			t.Fatalf("seed %d: %+v leaves the plane", seed, hit)
		}
	}
	if hits < 1000 || misses < 1000 {
		t.Errorf("only %d hits and %d misses", hits, misses)
	}
}

func TestOverlapsAgreeWithTheOracle(t *testing.T) {
	overlaps := 0
	for seed := range 2000 {
		g := newScenery(seed)
		mover, target := g.solid(2), g.solid(1)
		a, b := modelOf(mover), modelOf(target)
		hit, ok := mover.Penetration(target)
		if ok = ok && hit.Depth > 0; ok != mover.Overlaps(target) {
			t.Fatalf("seed %d: Overlaps disagrees with %+v", seed, hit)
		}
		distance := apart(a, b)
		if ok && distance > tolerance || !ok && distance < -tolerance {
			t.Fatalf("seed %d: overlap is %v at a distance of %g", seed, ok, distance)
		}
		if !ok {
			continue
		}
		overlaps++
		depth, out := float64(hit.Depth), a.moved(hit.Normal, float64(hit.Depth))
		if off := max(math.Abs(shadowGap(out, b, widen(hit.Normal))), out.from(widen(hit.Point)), b.from(widen(hit.Point))); !(off < tolerance) {
			t.Fatalf("seed %d: %+v does not leave them touching at the point, by %g", seed, hit, off)
		}
		if g.flat && hit.Normal.Z != 0 {
			t.Fatalf("seed %d: %+v leaves the plane", seed, hit)
		}
		if g.flat = mover.At.Z == 0 && target.At.Z == 0 && mover.Half.Z+target.Half.Z == 0; g.flat && hit.Normal.Z != 0 {
			continue
		}
		for i := range 200 {
			direction, length := widen(hit.Normal.Scale(float32(i % 2 * 20)).Add(g.vector(1))).unit()
			if shorter := -shadowGap(a, b, direction); length > 0 && shorter < depth-tolerance {
				t.Fatalf("seed %d: %+v, but %g along %v is enough", seed, hit, shorter, direction)
			}
		}
	}
	if overlaps < 500 {
		t.Errorf("only %d overlaps", overlaps)
	}
}

func TestBoundsAreTight(t *testing.T) {
	for seed := range 300 {
		s := newScenery(seed).solid(0)
		m := modelOf(s)
		got := widen(s.Extent()).array()
		for i, axis := range unitAxes {
			if spare := got[i] + shadowGap(model{}, m, axis); spare < -1e-12 || spare > 1e-6 {
				t.Fatalf("seed %d: extent %v is off by %g", seed, got, spare)
			}
		}
		if spare := float64(s.Reach()) - m.corner(0).length() - m.radius; spare < -1e-12 || spare > 1e-6 {
			t.Fatalf("seed %d: reach %g is off by %g", seed, s.Reach(), spare)
		}
	}
}

func TestNamedHits(t *testing.T) {
	type result struct {
		Hit
		ok bool
	}
	of := func(hit Hit, ok bool) result { return result{hit, ok} }
	crate, wall := Solid{Shape: Box(V3(2, 2, 2))}, Solid{Shape: Box(V3(2, 8, 0))}
	ball := func(x, y, z float32) Solid { return Solid{Shape: Sphere(0.5), At: V3(x, y, z)} }
	far := Solid{Shape: Capsule(2, 0.5), At: V3(750.5, 0, 0)}
	x, y := V3(1, 0, 0), V3(0, 1, 0)
	for name, c := range map[string]struct{ got, want result }{
		"a long shot":            {of(far.Ray(Vec3{}, V3(1000, 0, 0))), result{Hit{0.75, V3(750, 0, 0), V3(-1, 0, 0), 0}, true}},
		"a hair over the head":   {of(far.Ray(V3(0, 1.0001, 0), V3(1000, 1.0001, 0))), result{}},
		"a ray that falls short": {of(crate.Ray(V3(3, 0, 0), V3(1.01, 0, 0))), result{}},
		"a ray down a seam":      {of(crate.Ray(V3(1, 3, 0), V3(1, -1, 0))), result{Hit{0.5, V3(1, 1, 0), y, 0}, true}},
		"a ray from inside":      {of(crate.Ray(V3(0, 0.75, 0), V3(9, 0, 0))), result{Hit{0, y, y, 0.25}, true}},
		"a ray through a sheet":  {of(wall.Ray(V3(0, 0, 1), V3(0, 0, -1))), result{Hit{0.5, Vec3{}, V3(0, 0, 1), 0}, true}},
		"a circle in a wall":     {of(ball(0.25, 1, 0).Penetration(wall)), result{Hit{0, V3(1, 1, 0), x, 1.25}, true}},
		"circles on one spot":    {of(ball(0, 0, 0).Penetration(ball(0, 0, 0))), result{Hit{0, V3(0.5, 0, 0), x, 1}, true}},
		"touching, moving in":    {of(ball(0, 1.5, 0).Sweep(V3(1, -1, 0), crate)), result{Hit{0, y, y, 0}, true}},
		"touching, moving along": {of(ball(0, 1.5, 0).Sweep(x, crate)), result{}},
		"touching, moving off":   {of(ball(0, 1.5, 0).Sweep(y, crate)), result{}},
		"touching, still":        {of(ball(0, 1.5, 0).Penetration(crate)), result{}},
		"negative sizes":         {of(Solid{Shape: Shape{V3(-1, 1, 1), -1}}.Ray(x, V3(-1, 0, 0))), result{Hit{0.5, Vec3{}, x, 0}, true}},
	} {
		if c.got != c.want {
			t.Errorf("%s: %+v, want %+v", name, c.got, c.want)
		}
	}
}

func TestDegenerateInput(t *testing.T) {
	odd := []float32{float32(math.NaN()), float32(math.Inf(1)), 0, -1, 1e-44, 1e30, -math.MaxFloat32}
	for seed := range 10000 {
		g := newScenery(seed)
		mover, solids, move := g.solid(2), []Solid{g.solid(2), g.solid(2), g.solid(2)}, g.vector(3)
		slider, target := Slider{0.01, g.vector(1), 1}, &solids[0]
		fields := []*float32{
			&mover.At.X, &mover.Half.Y, &mover.Radius, &mover.Turn.W, &move.Y,
			&target.At.Y, &target.Half.X, &target.Radius, &target.Turn.Z,
			&slider.Skin, &slider.Up.X, (*float32)(&slider.Slope),
		}
		for range 1 + g.IntN(3) {
			*fields[g.IntN(len(fields))] = odd[g.IntN(len(odd))]
		}
		hit, ok := mover.Sweep(move, *target)
		if ok && !(math.Abs(hit.Normal.length()-1) < tolerance && hit.Fraction >= 0 && hit.Fraction <= 1) {
			t.Fatalf("seed %d: %+v", seed, hit)
		}
		if (ok || mover.Overlaps(*target)) && !finite(widen(mover.At).size()+widen(target.Half).size()) {
			t.Fatalf("seed %d: %v touches %v", seed, mover, *target)
		}
		at, contacts := slider.Slide(mover, move, solids, nil)
		if finite(float64(mover.At.X)) && math.IsNaN(at.length()) || math.IsNaN(slider.Clip(move, contacts).length()) {
			t.Fatalf("seed %d: Slide gave %v, %v", seed, at, contacts)
		}
	}
}

func BenchmarkSweep(b *testing.B) {
	tilt, lean := AxisAngle(V3(1, 2, 3), 1), AxisAngle(V3(3, 1, 1), 2)
	crate, player := Box(V3(2, 2, 2)), Capsule(2, 0.5)
	for _, c := range []struct {
		name          string
		mover, target Solid
	}{
		{"ray-box", Solid{}, Solid{Shape: crate}},
		{"ray-capsule", Solid{}, Solid{Shape: player}},
		{"ray-miss", Solid{}, Solid{Shape: player, At: V3(0, 9, 0)}},
		{"sphere-box", Solid{Shape: Sphere(0.5)}, Solid{Shape: crate}},
		{"capsule-box", Solid{Shape: player}, Solid{Shape: crate}},
		{"capsule-turned", Solid{Shape: player}, Solid{Shape: crate, Turn: tilt}},
		{"turned-turned", Solid{Shape: crate, Turn: lean}, Solid{Shape: crate, Turn: tilt}},
	} {
		c.mover.At = V3(-5, 0.2, 0.3)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.mover.Sweep(Vec3{X: 10}, c.target)
			}
		})
	}
}
