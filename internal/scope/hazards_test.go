package scope

import (
	"math"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/geom"
)

// These are the cases that a random scene seldom meets.

type lenient struct{}

func (lenient) Family(dst []int32, entity int32) []int32 { return append(dst, entity) }

func TestPinnedMemberOutlastsTheMargin(t *testing.T) {
	ix, v := NewIndex(25), Viewer{Radius: 50, Margin: 5, Pinned: []int32{0}, Judge: lenient{}}
	ix.Put(0, Placement{Reach: Near, At: geom.V3(54, 0, 0)})
	var s Search
	var border Border
	var change Change
	for x := 54; x < 60; x++ {
		ix.Move(0, geom.V3(x, 0, 0))
		ix.EndTick()
		if s.Update(ix, &v, []int32{0}, &border, &change); len(change.Leave) > 0 {
			t.Fatalf("it left at %d", x)
		}
	}
}

func TestBorderCoversWhatIsOverhead(t *testing.T) {
	ix, v := NewIndex(25), Viewer{Radius: 50, Margin: 5}
	ix.Put(0, Placement{Reach: Near, At: geom.V3(1, 1, 51)})
	for i := range int32(200) { // enough cells that the search looks them up
		ix.Put(i+1, Placement{Reach: Near, At: geom.V3(100+25*i, 0, 0)})
	}
	var s Search
	var border Border
	var change Change
	s.Update(ix, &v, nil, &border, &change)
	ix.Move(0, geom.V3(1, 1, 49))
	ix.EndTick()
	if s.Update(ix, &v, nil, &border, &change); !slices.Equal(change.Enter, []int32{0}) {
		t.Errorf("entered: %v", change.Enter)
	}
}

func TestOldMarksDoNotSurviveTheEpochsWrap(t *testing.T) {
	for pause := 1<<15 - 3; pause <= 1<<15; pause++ {
		ix, near, away := NewIndex(25), Viewer{Radius: 50}, Viewer{Radius: 50, Zone: 1}
		ix.Put(0, Placement{Reach: Near})
		var s Search
		var change Change
		s.Diff(ix, &near, nil, &change)
		for range pause {
			s.Diff(ix, &away, nil, &change)
		}
		if s.Diff(ix, &near, nil, &change); len(change.Enter) != 1 {
			t.Errorf("after %d searches, entered: %v", pause, change.Enter)
		}
	}
}

func TestEmptiedIndexKeepsNoZoneOrCell(t *testing.T) {
	ix := NewIndex(10)
	for n := range 1000 {
		ix.Put(0, Placement{Reach: Near, Zone: uint32(n)})
		ix.Move(0, geom.V3(100*n, 0, 0))
	}
	if at, ok := ix.Position(0); !ok || at.X != 99_900 {
		t.Errorf("the position is %v, %v", at, ok)
	}
	ix.Remove(0)
	if _, ok := ix.Position(0); ok || len(ix.zones) > 0 || len(ix.spare) > 1 {
		t.Errorf("placed: %v, with %d zones and %d cells", ok, len(ix.zones), len(ix.spare))
	}
}

// A mover keeps its cell by one rounding, and a search finds cells by another.
func TestMoverOnACellsEdgeIsFound(t *testing.T) {
	for _, size := range []float32{25, 7, 0.3} {
		for n := -300; n < 300; n++ {
			ix := NewIndex(size)
			edge := float32(1000*n) * size
			for i := range int32(100) { // enough cells that the search looks them up
				ix.Put(i, Placement{Reach: Near, At: geom.V3(edge+float32(i-50)*size, 20*size, 0)})
			}
			for _, side := range []float32{-1, 1} {
				for _, x := range []float32{math.Nextafter32(edge, -1e30), edge, math.Nextafter32(edge, 1e30)} {
					ix.Put(100, Placement{Reach: Near, At: geom.V3(edge-side*size/2, 0, 0)})
					ix.Move(100, geom.V3(x, 0, 0))
					v := Viewer{At: geom.V3(x+side*size, 0, 0)}
					v.Radius = abs(v.At.X - x)
					var change Change
					if new(Search).Diff(ix, &v, nil, &change); !slices.Contains(change.Enter, 100) {
						t.Fatalf("cells of %v: an entity at %v is not seen by %+v", size, x, v)
					}
				}
			}
		}
	}
}
