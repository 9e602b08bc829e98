package scope

import (
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/warm"
)

// cellsNear lists, and warms, the cells that may hold an entity whose surface
// is no further from the viewer than outer, and no nearer than inner.
func (s *Search) cellsNear(g *grid, outer, inner float32) []*cell {
	// Rounding can leave an entity just outside its cell, the more so far out.
	slack := (s.viewer.At.Len() + outer + g.padding) / (1 << 19)
	reach := outer + g.padding + slack
	low := g.coordinates(s.viewer.At.Sub(geom.V3(reach, reach, reach)))
	high := g.coordinates(s.viewer.At.Add(geom.V3(reach, reach, reach)))
	volume := 1.0
	for axis := range low {
		low[axis], high[axis] = max(low[axis], g.low[axis]), min(high[axis], g.high[axis])
		volume *= float64(max(high[axis]-low[axis]+1, 0))
	}
	cells := g.cells
	if volume < float64(len(cells)) {
		cells = s.cellsIn(g, low, high, reach, inner-slack)
	}
	var sum warm.Sum
	for _, c := range cells {
		sum += warm.Slice(c.items[:min(len(c.items), 128)])
	}
	sum.Keep()
	return cells
}

// cellsIn lists the cells of a box that touch a shell around the viewer.
func (s *Search) cellsIn(g *grid, low, high [3]int32, outer, inner float32) []*cell {
	at := s.viewer.At.Scale(g.perCell)
	outer, inner = outer*g.perCell, max(inner*g.perCell, 0)
	s.cells = s.cells[:0]
	for z := low[2]; z <= high[2]; z++ {
		nearZ, farZ := squares(z, at.Z)
		if !s.deep {
			farZ = at.Z * at.Z
		}
		for y := low[1]; y <= high[1]; y++ {
			nearY, farY := squares(y, at.Y)
			for x := low[0]; x <= high[0]; x++ {
				if near, far := squares(x, at.X); near+nearY+nearZ > outer*outer || far+farY+farZ < inner*inner {
					continue
				}
				if c := g.byKey[key([3]int32{x, y, z})]; c != nil {
					s.cells = append(s.cells, c)
				}
			}
		}
	}
	return s.cells
}

// squares returns the least and greatest squared distance to a cell, on one axis.
func squares(cell int32, from float32) (near, far float32) {
	if cell == maxCoordinate || cell == -maxCoordinate {
		return 0, 1e30 // the rim holds all that lies beyond it
	}
	before, after := float32(cell)-from, from-float32(cell+1)
	near, far = max(before, after, 0), min(before, after)
	return near * near, far * far
}
