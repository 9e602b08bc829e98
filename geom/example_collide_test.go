package geom_test

import (
	"fmt"
	"math"

	"github.com/tickwire/tickwire/geom"
)

func ExampleSolid_Ray() {
	player := geom.Solid{Shape: geom.Capsule(2, 0.5), At: geom.V3(400, 1, 0)}
	if hit, ok := player.Ray(geom.V3(0, 1.2, 0), geom.V3(1000, 1.2, 0)); ok {
		fmt.Println(hit.Point, hit.Normal)
	}
	// Output: {399.5 1.2 0} {-1 0 0}
}

func ExampleSolid_Sweep() {
	arrow := geom.Solid{Shape: geom.Sphere(0.25)}
	door := geom.Solid{Shape: geom.Box(geom.V3(0.5, 2, 0)), At: geom.V3(3, 0, 0)}
	hit, ok := arrow.Sweep(geom.V3(10, 0, 0), door)
	fmt.Println(ok, hit.Fraction, hit.Point)
	// Output: true 0.25 {2.75 0 0}
}

// In 2D, turn about Z.
func ExampleSolid_Overlaps() {
	hero := geom.Solid{Shape: geom.Sphere(0.5), At: geom.V3(0, 2, 0)}
	blade := geom.Solid{Shape: geom.Box(geom.V3(6, 0.2, 0))}
	fmt.Println(hero.Overlaps(blade))
	blade.Turn = geom.AxisAngle(geom.V3(0, 0, 1), math.Pi/2)
	fmt.Println(hero.Overlaps(blade))
	// Output:
	// false
	// true
}

// A player drops to the floor and runs at a wall.
func ExampleSlider_Slide() {
	const dt = 1.0 / 64
	level := []geom.Solid{
		{Shape: geom.Box(geom.V3(20, 1, 20)), At: geom.V3(0, -0.5, 0)},
		{Shape: geom.Box(geom.V3(1, 4, 20)), At: geom.V3(3, 2, 0)},
	}
	walk := geom.Slider{Skin: 0.01, Up: geom.V3(0, 1, 0), Slope: math.Pi / 4}
	player := geom.Solid{Shape: geom.Capsule(2, 0.5), At: geom.V3(0, 3, 0)}
	var velocity geom.Vec3
	var contacts []geom.Contact
	for range 64 {
		velocity = geom.V3(4, velocity.Y-20*dt, 3)
		player.At, contacts = walk.Slide(player, velocity.Scale(dt), level, contacts[:0])
		velocity = walk.Clip(velocity, contacts)
	}
	fmt.Printf("at %.2f, going %v\n%+v\n", player.At, velocity, contacts)
	// Output:
	// at {1.99 1.01 3.00}, going {0 0 3}
	// [{Index:0 Normal:{X:0 Y:1 Z:0} Ground:true} {Index:1 Normal:{X:-1 Y:0 Z:0} Ground:false}]
}

// To bounce, give back some of what Clip takes.
func ExampleSlider_Clip() {
	floor := []geom.Solid{{Shape: geom.Box(geom.V3(20, 1, 20)), At: geom.V3(0, -0.5, 0)}}
	grenade := geom.Solid{Shape: geom.Sphere(0.1), At: geom.V3(0, 0.2, 0)}
	velocity := geom.V3(3, -10, 0)

	slider := geom.Slider{Skin: 0.01}
	_, contacts := slider.Slide(grenade, velocity.Scale(1.0/64), floor, nil)
	fmt.Println(velocity.Lerp(slider.Clip(velocity, contacts), 1.5))
	// Output: {3 5 0}
}
