package geom

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

const tick = 1.0 / 64

func block(low, high Vec3) Solid { return Solid{Shape: Box(high.Sub(low)), At: low.Lerp(high, 0.5)} }

// tiles returns a floor at Y = 0, in tiles whose edges float32 cannot hold exactly.
func tiles() (floor []Solid) {
	for i := range 36 {
		floor = append(floor, Solid{Shape: Box(V3(1.7, 0.6, 1.7)), At: V3(float32(i%12-2)*1.7, -0.3, float32(i/12-1)*1.7)})
	}
	return floor
}

// turned returns the solids rotated about the origin.
func turned(q Quat, solids ...Solid) (all []Solid) {
	for _, s := range solids {
		all = append(all, Solid{s.Shape, q.Rotate(s.At), q})
	}
	return all
}

// actor steps as a game does: gravity, Slide, Clip, and then the engine's rounding.
type actor struct {
	Solid
	Slider
	world    []Solid
	grid     float32
	velocity Vec3
	contacts []Contact
}

func walker(grid float32, at Vec3, world []Solid) *actor {
	return &actor{Solid: Solid{Shape: Capsule(2, 0.5), At: at}, Slider: Slider{max(grid, 0.001), Vec3{Y: 1}, math.Pi / 4}, world: world, grid: grid}
}

func (a *actor) run(ticks int, input Vec3) {
	for range ticks {
		if a.Up != (Vec3{}) {
			a.velocity = Vec3{input.X, a.velocity.Y - 20*tick, input.Z}
		} else {
			a.velocity = input
		}
		a.At, a.contacts = a.Slide(a.Solid, a.velocity.Scale(tick), a.world, a.contacts[:0])
		a.At, a.velocity = rounded(a.At, a.grid), a.Clip(a.velocity, a.contacts)
	}
}

func (a *actor) grounded() bool {
	return slices.ContainsFunc(a.contacts, func(c Contact) bool { return c.Ground })
}

func (a *actor) mustRest(t *testing.T, input Vec3) {
	t.Helper()
	at := a.At
	for range 30 {
		if a.run(1, input); a.At != at {
			t.Fatalf("moved from %v to %v", at, a.At)
		}
	}
}

func eachGrid(t *testing.T, test func(t *testing.T, grid float32)) {
	for _, grid := range []float32{0, 0.001, 0.0037, 0.0071, 0.011, 1000.0 / 65535} {
		t.Run(fmt.Sprint(grid), func(t *testing.T) { test(t, grid) })
	}
}

func TestStandingStill(t *testing.T) {
	eachGrid(t, func(t *testing.T, grid float32) {
		for seed := range 60 {
			g := newScenery(3*seed + 1)
			tilt := AxisAngle(V3(g.NormFloat64(), 0, g.NormFloat64()), Angle(seed%4)*0.25)
			a := walker(grid, V3(g.Float32(), 3, g.Float32()), turned(tilt, tiles()...))
			if seed%5 == 0 {
				a.Skin = 0.001
			}
			start := a.At
			a.run(64, Vec3{})
			a.mustRest(t, Vec3{})
			if slip := a.At.Sub(start); max(slip.X, -slip.X, slip.Z, -slip.Z) > 2*grid+1e-3 {
				t.Fatalf("seed %d: slipped by %v", seed, slip)
			}
			if a.Skin >= grid && (!a.grounded() || a.velocity != Vec3{}) {
				t.Fatalf("seed %d: contacts %v, velocity %v", seed, a.contacts, a.velocity)
			}
		}
	})
}

func TestWalkingOverSeams(t *testing.T) {
	eachGrid(t, func(t *testing.T, grid float32) {
		for _, shape := range []Shape{Capsule(2, 0.5), Box(V3(1, 2, 1))} {
			for _, slope := range []Angle{0, 0.5, -0.5} {
				a := walker(grid, V3(0, 2, 0.8), turned(AxisAngle(Vec3{Z: 1}, slope), tiles()...))
				a.Shape = shape
				a.run(64, Vec3{})
				for input := V3(5, 0, 0.1); a.At.X < 11; {
					before := a.At
					a.run(1, input)
					if gone := a.At.X - before.X; math.Abs(float64(gone-5*tick)) > float64(grid)+1e-3 ||
						!a.grounded() || a.velocity.Dist(input) > 1e-4 || slope == 0 && a.At.Y != before.Y {
						t.Fatalf("%v on %g: from %v to %v at %v with %v", shape, slope, before, a.At, a.velocity, a.contacts)
					}
				}
			}
		}
	})
}

func TestRunningAlongAWallOfBlocks(t *testing.T) {
	var wall []Solid
	for i := range 20 {
		wall = append(wall, Solid{Shape: Box(V3(0.7, 1, 0)), At: V3(float32(i-2)*0.7, -0.5, 0)})
	}
	eachGrid(t, func(t *testing.T, grid float32) {
		for _, shape := range []Shape{Sphere(0.5), Box(V3(1, 1, 0))} {
			for _, angle := range []Angle{0, 0.3, math.Pi / 2, 4} {
				for _, skin := range []float32{0, 0.001, 0.02} {
					q := AxisAngle(Vec3{Z: 1}, angle)
					a := actor{Solid: Solid{shape, q.Rotate(V3(0, 0.49, 0)), q}, Slider: Slider{Skin: skin}, world: turned(q, wall...), grid: grid}
					along, input := q.Rotate(V3(1, 0, 0)), q.Rotate(V3(4, -4, 0))
					for range 150 {
						before := a.At
						a.run(1, input)
						if gone := a.At.Sub(before).Dot(along); math.Abs(float64(gone-4*tick)) > float64(0.71*grid)+1e-4 ||
							a.velocity.Dist(along.Scale(4)) > 0.02 || a.At.Z != 0 {
							t.Fatalf("%v at %g, skin %g: from %v to %v at %v with %v", shape, angle, skin, before, a.At, a.velocity, a.contacts)
						}
					}
				}
			}
		}
	})
}

func TestCornersAreStill(t *testing.T) {
	eachGrid(t, func(t *testing.T, grid float32) {
		for _, opening := range []Angle{0.3, 1, math.Pi / 2, 2.5} {
			for _, heading := range []Angle{0, 0.7, 2} {
				side := func(sign float32) Solid {
					q := AxisAngle(Vec3{Y: 1}, heading+Angle(sign)*opening/2)
					return turned(q, block(V3(-20, 0, min(sign, 0)*-1-1), V3(20, 3, min(sign, 0)*-1)))[0]
				}
				out := AxisAngle(Vec3{Y: 1}, heading).Rotate(V3(1, 0, 0))
				a := walker(grid, out.Scale(5).Add(V3(0, 1.1, 0)), []Solid{side(1), side(-1), block(V3(-30, -1, -30), V3(30, 0, 30))})
				input := out.Scale(-5).Add(V3(0.1, 0, 0.2))
				a.run(128, input)
				a.mustRest(t, input)
				if len(a.contacts) != 3 || a.velocity.Len() > 1e-4 {
					t.Fatalf("opening %g, heading %g: at %v with %v and %v", opening, heading, a.At, a.velocity, a.contacts)
				}
			}
		}
	})
}

func TestClutterDoesNotRockACircle(t *testing.T) {
	resting := 0
	for seed := range 150 {
		g := newScenery(3 * seed)
		a := actor{Solid: Solid{Shape: Sphere(0.5), At: V3(0, 6, 0)}, Slider: Slider{Skin: 0.005}, grid: 0.001}
		for range 14 {
			a.world = append(a.world, g.solid(4))
		}
		input := g.vector(1).Add(V3(0, -4, 0))
		a.run(200, input)
		at := a.At
		if a.run(2, input); a.At == at {
			a.mustRest(t, input)
			resting++
		}
	}
	if resting < 50 {
		t.Errorf("only %d came to rest", resting)
	}
}

func TestWhatAWalkerCanClimb(t *testing.T) {
	ramp := func(a Angle) Solid { return turned(AxisAngle(Vec3{Z: 1}, a), block(V3(-1, -1, -3), V3(20, 0, 3)))[0] }
	eachGrid(t, func(t *testing.T, grid float32) {
		for name, c := range map[string]struct {
			obstacles []Solid
			jump      float32
			height    float32 // of the feet, in the end
		}{
			"a ramp to a wall": {[]Solid{ramp(math.Pi / 4), block(V3(3, 0, -3), V3(4, 9, 3))}, 0, 2.71},
			"a steep slope":    {[]Solid{ramp(1)}, 0, 0},
			"a kerb":           {[]Solid{block(V3(0, 0, -3), V3(20, 0.1, 3))}, 0, 0.1},
			"a crate":          {[]Solid{block(V3(0, 0, -3), V3(20, 1, 3))}, 0, 0},
			"a crate, jumping": {[]Solid{block(V3(0, 0, -3), V3(20, 1, 3))}, 7, 1},
		} {
			a := walker(grid, V3(-2, 1, 0), append(tiles(), c.obstacles...))
			a.run(40, V3(3, 0, 0))
			a.velocity.Y = c.jump
			a.run(150, V3(3, 0, 0))
			if math.Abs(float64(a.At.Y-1-c.height)) > 0.03 || !a.grounded() {
				t.Errorf("%s: at %v with %v", name, a.At, a.contacts)
			}
			if c.height == 0 || c.height > 1 {
				a.mustRest(t, V3(3, 0, 0))
			}
		}
	})
}

func TestACeilingEndsAJump(t *testing.T) {
	a := walker(0.001, V3(0, 1, 0), append(tiles(), block(V3(-9, 2.05, -9), V3(9, 3, 9))))
	a.velocity.Y = 7
	if a.run(1, V3(4, 0, 0)); a.velocity != V3(4, 0, 0) || a.grounded() || a.At.Dist(V3(4*tick, 1.049, 0)) > 1e-3 {
		t.Errorf("at %v with %v and %v", a.At, a.velocity, a.contacts)
	}
}

func TestPushingOut(t *testing.T) {
	var blocks, corridor []Solid
	for i := range 21 {
		blocks = append(blocks, Solid{Shape: Box(V3(1, 1, 0)), At: V3(i%7-3, i/7-1, 0)})
		corridor = append(corridor, Solid{Shape: Box(V3(1, 1, 0)), At: V3(float32(i/2-2), float32(i%2*2-1)*0.99, 0)})
	}
	for name, c := range map[string]struct {
		world          []Solid
		at, move, want Vec3
	}{
		"sunk at a seam":     {blocks, V3(0.49, 1.6, 0), Vec3{}, V3(0.49, 2.01, 0)},
		"buried at a seam":   {blocks, V3(0.49, 1.2, 0), Vec3{}, V3(0.49, 2.01, 0)},
		"buried on a seam":   {blocks, V3(0.5, 1.2, 0), Vec3{}, V3(0.5, 2.01, 0)},
		"buried deep":        {blocks, V3(0.4, -0.1, 0), Vec3{}, V3(0.4, -2.01, 0)},
		"a tight corridor":   {corridor, V3(0.3, 0.005, 0), V3(4, 1, 0), V3(4.3, 0, 0)},
		"pressed to a sheet": {[]Solid{{Shape: Sphere(3), At: V3(-2.1, 0, 0)}, block(V3(1.2, -9, 0), V3(1.2, 9, 0))}, V3(0.92, 0, 0), Vec3{}, V3(0.95, 0, 0)},
	} {
		if at, _ := (Slider{Skin: 0.01}).Slide(Solid{Shape: Sphere(0.5), At: c.at}, c.move, c.world, nil); at.Dist(c.want) > 1e-3 {
			t.Errorf("%s: at %v, want %v", name, at, c.want)
		}
	}
}

func TestNothingLeavesARoom(t *testing.T) {
	for seed := range 150 {
		g := newScenery(seed)
		var room []Solid // of sheets with no thickness
		for _, axis := range []Vec3{{X: 6}, {X: -6}, {Y: 6}, {Y: -6}, {Z: 6}, {Z: -6}} {
			room = append(room, Solid{Shape: Shape{Half: V3(6, 6, 6).Sub(widen(axis).abs().narrow())}, At: axis})
		}
		mover, slider := g.solid(0), Slider{Skin: 0.01, Slope: 0.8}
		if seed%2 == 0 {
			slider.Up.Y = 1
		}
		for len(room) < 14 {
			if s := g.solid(6); apart(modelOf(mover), modelOf(s)) > 0.02 {
				room = append(room, s)
			}
		}
		for step := range 30 {
			move := g.vector([]float32{0.1, 3, 30, 1e4, 1e30}[g.IntN(5)])
			at, contacts := slider.Slide(mover, move, room, nil)
			if d := widen(at).abs(); !(max(d.x, d.y, d.z) < 6) || slider.Up.Y == 0 && at.Dist(mover.At) > move.Len()+0.1 {
				t.Fatalf("seed %d, step %d: %v took it from %v to %v", seed, step, move, mover.At, at)
			}
			mover.At = at
			for i, s := range room {
				if s.At.Dist(at) > s.Reach()+mover.Reach()+0.1 {
					continue
				}
				if d := apart(modelOf(mover), modelOf(s)); d < 0.005 || d < 0.019 && len(contacts) == 0 {
					t.Fatalf("seed %d, step %d: %g from solid %d, with %v", seed, step, d, i, contacts)
				}
			}
			mover.At = rounded(at, 0.005)
		}
	}
}

func TestCollisionsDoNotAllocate(t *testing.T) {
	world := turned(AxisAngle(Vec3{Z: 1}, 0.3), tiles()...)
	a := walker(0, V3(0, 0.9, 0), world)
	if n := testing.AllocsPerRun(10, func() {
		var room [8]Contact
		_, contacts := a.Slide(a.Solid, V3(3, -1, 0), world, room[:0])
		a.Clip(V3(3, -1, 0), contacts)
		a.Sweep(V3(3, -1, 0), world[14])
		a.Overlaps(world[14])
		a.Ray(Vec3{}, V3(1, 1, 1))
	}); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkSlide(b *testing.B) {
	floor := []Solid{block(V3(-4, -1, -4), V3(0, 0, 4)), block(V3(0, -1, -4), V3(4, 0, 4)), block(V3(-4, 0, 0.505), V3(4, 3, 1))}
	walls := []Solid{block(V3(-4, -1, 0), V3(0, 0, 0)), block(V3(0, -1, 0), V3(4, 0, 0))}
	circle := actor{Solid: Solid{Shape: Sphere(0.5), At: V3(0.3, 0.505, 0)}, Slider: Slider{Skin: 0.01}, world: walls}
	for _, c := range []struct {
		name string
		*actor
		move Vec3
	}{
		{"circle-wall", &circle, V3(0.1, -0.1, 0)},
		{"capsule-floor-wall", walker(0.01, V3(0.3, 1.005, 0), floor), V3(0.1, -0.01, 0.1)},
		{"capsule-ramp", walker(0.01, V3(0.3, 1.12, -1), turned(AxisAngle(Vec3{Z: 1}, 0.3), floor...)), V3(0.1, -0.01, 0.1)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, c.contacts = c.Slide(c.Solid, c.move, c.world, c.contacts[:0])
			}
		})
	}
}
