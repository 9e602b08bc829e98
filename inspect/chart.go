package inspect

import (
	"math"
	"net/http"
	"slices"

	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/internal/edit"
)

const (
	// maxDots is how many entities a map shows one by one. More are counted in at most maxCells by maxCells squares.
	maxDots, maxCells = 3000, 160
	maxZones          = 256
	farthest          = 1e12
)

// chart is the part of a world that is in view.
type chart struct {
	Dots []dot `json:"dots"`
	// Bins has five numbers for each square that is not empty: its column and row from the origin,
	// its entities, the place among the kinds of most of them, and how many are in the client's scope.
	Bins []int64 `json:"bins"`
	Cell float64 `json:"cell"`
	// Low and High bound the matches in the zone, whether in view or not.
	Low     [3]float32      `json:"low"`
	High    [3]float32      `json:"high"`
	Matches int             `json:"matches"`
	InView  int             `json:"inView"`
	Zones   map[uint32]bool `json:"zones"`
}

type dot struct {
	listedEntity
	At [3]float32 `json:"at"`
}

// window is a rectangle in the plane of X and another axis.
type window struct {
	axis                     int
	left, right, bottom, top float64
}

func (v window) project(at geom.Vec3) (x, y float64, inside bool) {
	x, y = float64(at.X), float64(axesOf(at)[v.axis])
	return x, y, x >= v.left && x <= v.right && y >= v.bottom && y <= v.top
}

func axesOf(at geom.Vec3) [3]float32 { return [3]float32{at.X, at.Y, at.Z} }

// isDrawn leaves out what has no position, or one that is not a number.
func isDrawn(row *edit.Row) bool {
	return row.Placed && math.Abs(float64(row.At.X))+math.Abs(float64(row.At.Y))+math.Abs(float64(row.At.Z)) < farthest
}

func (r *room) chart(request *http.Request) (any, error) {
	p := paramsOf(request)
	edge := func(name string, fallback float64) float64 { return p.number(name, fallback, -farthest, farthest) }
	view := window{int(p.number("axis", 1, 1, 2)), edge("left", -farthest), edge("right", farthest), edge("bottom", -farthest), edge("top", farthest)}
	zone := p.number("zone", -1, -1, math.MaxUint32)
	s, err := r.search(p)
	if err != nil {
		return nil, err
	}
	out := &chart{Dots: []dot{}, Bins: []int64{}, Zones: map[uint32]bool{}}
	return out, r.survey(request.Context(), s.types, func(c *census) {
		shown, last := make([]int32, 0, len(c.rows)), int64(-1)
		for at := range c.all {
			row := &c.rows[at]
			if !isDrawn(row) {
				continue
			}
			if last != int64(row.Zone) && len(out.Zones) < maxZones {
				last, out.Zones[row.Zone] = int64(row.Zone), true
			}
			if zone >= 0 && row.Zone != uint32(zone) || !s.matches(c, at) {
				continue
			}
			out.bound(axesOf(row.At))
			if _, _, inside := view.project(row.At); inside {
				shown = append(shown, int32(at))
			}
		}
		if out.InView = len(shown); len(shown) > maxDots {
			out.bin(c, shown, view, s, r.declared.Kinds)
			return
		}
		for _, at := range shown {
			out.Dots = append(out.Dots, dot{s.listed(&c.rows[at]), axesOf(c.rows[at].At)})
		}
	})
}

func (out *chart) bound(at [3]float32) {
	if out.Matches++; out.Matches == 1 {
		out.Low, out.High = at, at
	}
	for axis, v := range at {
		out.Low[axis], out.High[axis] = min(out.Low[axis], v), max(out.High[axis], v)
	}
}

// bin uses squares whose size is a power of two, so that they stay put while the map is moved.
func (out *chart) bin(c *census, shown []int32, view window, s *search, kinds []string) {
	out.Cell = math.Exp2(math.Ceil(math.Log2(max(view.right-view.left, view.top-view.bottom, 1e-3) / maxCells)))
	const side = maxCells + 2
	left, bottom := math.Floor(view.left/out.Cell), math.Floor(view.bottom/out.Cell)
	squares := make([]struct {
		kind               string
		count, lead, scope int32
	}, side*side)
	for _, at := range shown {
		row := &c.rows[at]
		x, y, _ := view.project(row.At)
		square := &squares[int(math.Floor(y/out.Cell)-bottom)*side+int(math.Floor(x/out.Cell)-left)]
		// Boyer and Moore's vote finds the kind that has a majority.
		if square.count++; square.lead == 0 || square.kind == row.Kind {
			square.kind, square.lead = row.Kind, square.lead+1
		} else {
			square.lead--
		}
		if s.scope[row.Entity] != outOfScope {
			square.scope++
		}
	}
	for at, square := range squares {
		if square.count > 0 {
			out.Bins = append(out.Bins, int64(left)+int64(at%side), int64(bottom)+int64(at/side),
				int64(square.count), int64(slices.Index(kinds, square.kind)), int64(square.scope))
		}
	}
}
