// Package collide has collision for tickwire games: rays, sweeps, overlaps,
// move-and-slide and triggers, which hold under rollback and lag compensation.
//
// A [Space] has the solids of a map that never changes, and a [Collider] for
// each entity with a shape. Its queries read a [tickwire.View], so the same call
// serves the present, the drawn frame and what a player saw as they fired.
// [Space.Move] and the handlers of triggers belong in the step, on both sides.
//
// A 2D game keeps Z at 0 throughout, and calls [Space.Move2D].
//
// docs/collision.md has the rules and the limits.
package collide
