package scope

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/warm"
)

// Between two searches little moves far. Until the viewer and the entities have
// between them travelled the width of the margin, only what lay in the margin
// can cross a border. So one full search lists that, with how far each has to
// go, and the next dozen look only at those that may have got there.

// mark is a moment in the index's record of how far entities have moved.
type mark struct {
	// travel sums the longest move of each tick. Jumps counts ticks with a
	// move too long for that to be of use.
	travel float64
	jumps  uint64
}

// EndTick closes a round of moves.
func (ix *Index) EndTick() {
	if longest := math.Sqrt(float64(math.Float32frombits(ix.longestMove))); longest < float64(ix.cellSize) {
		ix.mark.travel += longest
	} else {
		ix.mark.jumps++
	}
	ix.longestMove = 0
}

// Border is what a viewer remembers between searches. The zero value is nothing.
type Border struct {
	// Travelled is how far the viewer has gone. Its owner adds to it.
	Travelled float32

	valid   bool
	since   mark
	watched []watched
}

type watched struct {
	entity  int32
	version uint32
	// hint is where a member was among the members, and most likely still is.
	hint int32
	// due is the drift from which it may have crossed. A member's has its sign bit set.
	due float32
}

// Forget is for when more than positions has changed.
func (b *Border) Forget() { b.valid, b.Travelled = false, 0 }

// Warm reads the start of the list.
func (b *Border) Warm() warm.Sum { return warm.Slice(b.watched[:min(len(b.watched), 256)]) }

// Update is Diff for members that were right at the last search, if nothing
// but positions has changed since.
func (s *Search) Update(ix *Index, v *Viewer, members []int32, border *Border, change *Change) {
	rounding := (v.Radius + v.At.Len()) / (1 << 16)
	drift := border.Travelled + float32(ix.mark.travel-border.since.travel)
	if border.valid && border.since.jumps == ix.mark.jumps && drift+rounding < v.Margin &&
		s.checkBorder(ix, v, members, border, drift, rounding, change) {
		return
	}
	s.Diff(ix, v, members, change)
	if border.Forget(); v.Radius > 0 && !v.JudgeAll && !v.Blind {
		s.listBorder(ix, members, border)
	}
}

// checkBorder reports false if a full search is needed after all.
func (s *Search) checkBorder(ix *Index, v *Viewer, members []int32, border *Border, drift, rounding float32, change *Change) bool {
	change.Enter, change.Leave, s.due = change.Enter[:0], change.Leave[:0], s.due[:0]
	var sum warm.Sum
	due, n, limit := slices.Grow(s.due, len(border.watched)+1)[:len(border.watched)+1], 0, math.Float32bits(drift+rounding)
	for i := range border.watched {
		due[n] = int32(i)
		n += int((math.Float32bits(abs(border.watched[i].due)) - limit - 1) >> 31)
	}
	s.due = due[:n]
	for _, i := range s.due {
		sum += warm.Value(&ix.places[border.watched[i].entity])
	}
	sum.Keep()
	for _, i := range s.due {
		w := &border.watched[i]
		p, member := &ix.places[w.entity], math.Signbit(float64(w.due))
		limit := v.Radius
		if member {
			limit += v.Margin
		}
		apart := p.item.at.Sub(v.At)
		switch inside := within(apart.Dot(apart), limit+p.item.radius) != 0; {
		case p.version != w.version: // it has been put somewhere out of reach
			w.due = never
		case inside == member:
			w.watch(drift+abs(apart.Len()-p.item.radius-limit), member)
		case p.item.entity&judgedBit != 0 || slices.Contains(v.Pinned, w.entity):
			return false
		case member:
			change.Leave, w.due = append(change.Leave, w.among(members)), never
		default:
			change.Enter, w.due = append(change.Enter, w.entity), never
		}
	}
	slices.Sort(change.Leave)
	return true
}

const never = math.MaxFloat32

func (w *watched) among(members []int32) int32 {
	if int(w.hint) < len(members) && members[w.hint] == w.entity {
		return w.hint
	}
	return int32(slices.Index(members, w.entity))
}

func (w *watched) watch(due float32, member bool) {
	if w.due = abs(due); member {
		w.due = -w.due
	}
}

// listBorder follows a Diff, whose marks say who is now a member.
func (s *Search) listBorder(ix *Index, members []int32, border *Border) {
	v := s.viewer
	s.positions = queue.Extend(s.positions, len(s.marks))
	for at, entity := range members {
		s.positions[entity] = int32(at)
	}
	border.valid, border.since, border.watched = true, ix.mark, border.watched[:0]
	z := ix.zones[v.Zone]
	for class := 0; z != nil && class < sizeClasses; class++ {
		g := &z.grids[class]
		if len(g.cells) == 0 {
			continue
		}
		for _, c := range s.cellsNear(g, v.Radius+v.Margin, v.Radius) {
			for i := range c.items {
				it := &c.items[i]
				apart := it.at.Sub(v.At)
				square := apart.Dot(apart)
				if within(square, v.Radius+v.Margin+it.radius) == within(square, v.Radius+it.radius) {
					continue
				}
				w, beyond := watched{entity: it.entity &^ judgedBit}, max(apart.Len()-it.radius-v.Radius, 0)
				if s.marks[w.entity] == s.epoch+1 {
					w.hint = s.positions[w.entity]
					w.watch(max(v.Margin-beyond, 0), true)
				} else {
					w.watch(beyond, false)
				}
				border.watched = append(border.watched, w)
			}
		}
	}
	// In a loop of their own, these loads overlap.
	for i := range border.watched {
		border.watched[i].version = ix.places[border.watched[i].entity].version
	}
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
