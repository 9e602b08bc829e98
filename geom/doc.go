// Package geom has the vectors, angles, rotations and shapes that a game keeps in its state, and the
// collisions between shapes.
//
// A [Shape] is a sphere, a capsule, a box or anything between, and a [Solid] is one that has been
// placed. Solids answer rays, sweeps and overlaps, and a [Slider] moves one among others. A 2D game
// uses the same types with Z at 0 throughout. Nothing here allocates or keeps state.
//
// Every function gives the same bits on every platform, so a step predicted in a browser agrees
// with the server's. The one exception is which NaN comes back when the result is NaN.
//
// Your own arithmetic needs two habits to match. Wrap a product in float32() before you add to it,
// or the compiler may fuse the two operations on some processors. And use [Angle.Sincos] and
// [Vec2.Angle] rather than math.Sin, math.Cos and math.Atan2, whose results vary. math.Sqrt is safe.
package geom
