package bvh

import (
	"math"

	"github.com/tickwire/tickwire/geom"
)

const (
	// A balanced tree of 2^31 nodes is at most 45 high.
	maxHeight = 48

	// slack widens a query by a few float32 steps of its largest number, which covers the rounding of
	// the bounds and of whatever exact test follows.
	slack = 0x1p-21
)

// Along appends the items whose bounds may lie within radius of the segment, each once. It misses
// none, and may add some that are within radius on each axis alone. From may equal to. A negative
// radius counts as zero, and a query that is not finite finds everything.
func (t *Tree) Along(dst []int32, from, to geom.Vec3, radius float32) []int32 {
	if t.root == 0 {
		return dst
	}
	reach := float64(max(radius, 0))
	reach += float64(slack * (reach + max(largest(from), largest(to))))
	if from == to && reach < math.MaxFloat32/4 {
		return t.within(dst, Around(from, float32(reach)))
	}
	x, y, z := newTrack(from.X, to.X, reach), newTrack(from.Y, to.Y, reach), newTrack(from.Z, to.Z, reach)

	var stack [maxHeight]int32
	stack[0] = t.root
	for depth := 1; depth > 0; {
		depth--
		for n := &t.nodes[stack[depth]]; ; n = &t.nodes[n.child[0]] {
			b := &n.bounds
			enter, leave := x.clip(b.Min.X, b.Max.X, 0, 1)
			enter, leave = y.clip(b.Min.Y, b.Max.Y, enter, leave)
			enter, leave = z.clip(b.Min.Z, b.Max.Z, enter, leave)
			if enter > leave {
				break
			}
			if n.child[0] == 0 {
				dst = append(dst, n.child[1])
				break
			}
			stack[depth] = n.child[1]
			depth++
		}
	}
	return dst
}

// within is Along for a point, which needs only comparisons. A NaN rules nothing out.
func (t *Tree) within(dst []int32, box Bounds) []int32 {
	var stack [maxHeight]int32
	stack[0] = t.root
	for depth := 1; depth > 0; {
		depth--
		for n := &t.nodes[stack[depth]]; ; n = &t.nodes[n.child[0]] {
			if b := &n.bounds; b.Min.X > box.Max.X || b.Max.X < box.Min.X || b.Min.Y > box.Max.Y || b.Max.Y < box.Min.Y ||
				b.Min.Z > box.Max.Z || b.Max.Z < box.Min.Z {
				break
			}
			if n.child[0] == 0 {
				dst = append(dst, n.child[1])
				break
			}
			stack[depth] = n.child[1]
			depth++
		}
	}
	return dst
}

// track is a query along one axis.
type track struct {
	front, back float64 // the start, plus and minus the radius
	perUnit     float64 // infinite if the query does not move on this axis
}

func newTrack(from, to float32, reach float64) track {
	if math.IsInf(reach, 0) {
		reach = math.NaN()
	}
	return track{float64(from) + reach, float64(from) - reach, 1 / (float64(to) - float64(from))}
}

// clip narrows a stretch of the segment to where it is between low and high. A NaN narrows nothing.
func (k *track) clip(low, high float32, enter, leave float64) (float64, float64) {
	first, last := (float64(low)-k.front)*k.perUnit, (float64(high)-k.back)*k.perUnit
	if k.perUnit < 0 {
		first, last = last, first
	}
	if first > enter {
		enter = first
	}
	if last < leave {
		leave = last
	}
	return enter, leave
}

func largest(v geom.Vec3) float64 {
	return max(math.Abs(float64(v.X)), math.Abs(float64(v.Y)), math.Abs(float64(v.Z)))
}
