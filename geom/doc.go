// Package geom has the vectors, angles and rotations that a game keeps in its state.
//
// Every function gives the same bits on every platform, so a step predicted in a browser agrees
// with the server's. The one exception is which NaN comes back when the result is NaN.
//
// Your own arithmetic needs two habits to match. Wrap a product in float32() before you add to it,
// or the compiler may fuse the two operations on some processors. And use [Angle.Sincos] and
// [Vec2.Angle] rather than math.Sin, math.Cos and math.Atan2, whose results vary. math.Sqrt is safe.
package geom
