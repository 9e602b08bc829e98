package geom_test

import (
	"fmt"
	"math"

	"github.com/tickwire/tickwire/geom"
)

// Move at the same speed in whichever direction the stick points.
func Example() {
	var stickX, stickY int8 = 3, -4
	pos := geom.V2(10, 10)
	pos = pos.Add(geom.V2(stickX, stickY).Normalize().Scale(5))
	fmt.Println(pos)
	// Output: {13 6}
}

// The wrapped difference of two headings is the shorter way to turn.
func ExampleAngle_Wrap() {
	var heading, target geom.Angle = 3, -3
	fmt.Printf("%.3f\n", (target - heading).Wrap())
	// Output: 0.283
}

func ExampleVec2_Angle() {
	aim := geom.V2(4, 5).Sub(geom.V2(1, 1)).Angle()
	fmt.Printf("%.3f radians, along %.1f\n", aim, aim.Dir())
	// Output: 0.927 radians, along {0.6 0.8}
}

func ExampleAxisAngle() {
	quarterTurn := geom.AxisAngle(geom.V3(0, 0, 1), math.Pi/2)
	fmt.Printf("%.1f\n", quarterTurn.Rotate(geom.V3(1, 2, 3)))
	// Output: {-2.0 1.0 3.0}
}
