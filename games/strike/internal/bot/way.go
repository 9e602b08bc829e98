package bot

import (
	"math"
	"sync"

	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

// How far from blocks things keep.
const (
	cornerRoom = 0.8
	standRoom  = 0.6
	walkRoom   = 0.48
	// squeezeRoom is less than a round body has when it touches a corner.
	squeezeRoom = 0.3
)

const unreachable = 1e9

// atlas is the arena's corners, and the shortest walks between them. Every shortest walk bends only at those.
type atlas struct {
	rules.Manual
	corners []geom.Vec2
	apart   [][]float32
	// low and high bound the arena.
	low, high geom.Vec2
}

var sharedAtlas = sync.OnceValue(func() *atlas {
	a := &atlas{Manual: rules.ReadManual()}
	for _, b := range a.Blocks {
		a.low = geom.V2(min(a.low.X, b.Min.X), min(a.low.Y, b.Min.Z))
		a.high = geom.V2(max(a.high.X, b.Max.X), max(a.high.Y, b.Max.Z))
	}
	for _, b := range a.Blocks {
		for _, x := range [...]float32{b.Min.X - cornerRoom, b.Max.X + cornerRoom} {
			for _, z := range [...]float32{b.Min.Z - cornerRoom, b.Max.Z + cornerRoom} {
				if at := geom.V2(x, z); a.roomy(at) {
					a.corners = append(a.corners, at)
				}
			}
		}
	}
	for _, from := range a.corners {
		row := make([]float32, len(a.corners))
		for i, to := range a.corners {
			row[i] = a.straight(from, to, walkRoom)
		}
		a.apart = append(a.apart, row)
	}
	for via, onward := range a.apart {
		for _, row := range a.apart {
			for to := range row {
				row[to] = min(row[to], row[via]+onward[to])
			}
		}
	}
	return a
})

func (a *atlas) roomy(at geom.Vec2) bool {
	return a.low.X < at.X && at.X < a.high.X && a.low.Y < at.Y && at.Y < a.high.Y && a.open(at, at, standRoom)
}

// open reports whether a line keeps so far from every block.
func (a *atlas) open(from, to geom.Vec2, room float32) bool {
	middle, half := from.Lerp(to, 0.5), to.Sub(from).Scale(0.5)
	span := geom.V2(abs(half.X), abs(half.Y))
	for i := range a.Blocks {
		b := &a.Blocks[i]
		x, z := (b.Min.X+b.Max.X)/2-middle.X, (b.Min.Z+b.Max.Z)/2-middle.Y
		wide, deep := (b.Max.X-b.Min.X)/2+room, (b.Max.Z-b.Min.Z)/2+room
		if abs(x) <= wide+span.X && abs(z) <= deep+span.Y && abs(x*half.Y-z*half.X) <= wide*span.Y+deep*span.X {
			return false
		}
	}
	return true
}

func (a *atlas) straight(from, to geom.Vec2, room float32) float32 {
	if !a.open(from, to, room) {
		return unreachable
	}
	return from.Dist(to)
}

// beside returns about the nearest place to stand, since a bomb may lie on a crate or against a wall.
func (a *atlas) beside(at geom.Vec2) geom.Vec2 {
	for ring := range 16 {
		for turn := range 8 {
			if near := at.Add(geom.Angle(float32(turn) * math.Pi / 4).Dir().Scale(float32(ring) / 4)); a.roomy(near) {
				return near
			}
		}
	}
	return at
}

// way is one bot's walk to a goal.
type way struct {
	*atlas
	goal, end, next geom.Vec2
	// left is the walk from each corner to the end.
	left   []float32
	review float64
}

// step returns the point to walk straight at. It is chosen afresh from wherever the bot is, so nothing leads it astray.
func (w *way) step(from, goal geom.Vec2, now float64) geom.Vec2 {
	if w.left == nil || goal != w.goal {
		w.aimFor(goal)
	}
	if now >= w.review || w.next != w.end && from.Dist(w.next) < cornerRoom/2 {
		w.next, w.review = w.choose(from), now+0.2
	}
	if w.next != w.end {
		return w.next.Add(w.next.Sub(from).Normalize().Scale(2)) // beyond it, so as not to stop short
	}
	return w.end
}

func (w *way) aimFor(goal geom.Vec2) {
	if w.left == nil {
		w.left = make([]float32, len(w.corners))
	}
	w.goal, w.end, w.review = goal, w.beside(goal), 0
	for i := range w.left {
		w.left[i] = unreachable
	}
	for last, corner := range w.corners {
		if leg := w.straight(corner, w.end, walkRoom); leg < unreachable {
			for i, walk := range w.apart[last] {
				w.left[i] = min(w.left[i], walk+leg)
			}
		}
	}
}

// choose looks on from a corner that it has reached, and is lenient with the leg that it is on, so that it never dithers.
func (w *way) choose(from geom.Vec2) geom.Vec2 {
	for _, corner := range w.corners {
		if corner == w.next && from.Dist(corner) < cornerRoom/2 {
			from = corner
		}
	}
	for _, room := range [...]float32{walkRoom, squeezeRoom} {
		leads := func(to geom.Vec2) bool {
			return to == w.next && w.open(from, to, squeezeRoom) || w.open(from, to, room)
		}
		if leads(w.end) {
			break
		}
		best, next := float32(unreachable), from
		for i, corner := range w.corners {
			if walk := from.Dist(corner) + w.left[i]; corner != from && walk < best && leads(corner) {
				best, next = walk, corner
			}
		}
		if best < unreachable {
			return next
		}
	}
	return w.end // which also gets it off a crate
}
