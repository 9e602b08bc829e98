package scope

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/geom"
)

// scene is a world in which things happen at random.
type scene struct {
	model
	origin   geom.Vec3
	depth    float32 // zero for a plane
	headings [roots]geom.Vec3
}

const (
	viewRadius = 50
	sceneWidth = 300
)

func (s *scene) vector(size float32) geom.Vec3 {
	r := s.random
	return geom.V3(r.Float32()-0.5, r.Float32()-0.5, (r.Float32()-0.5)*s.depth).Scale(size)
}

func (s *scene) somewhere() geom.Vec3 {
	at := s.origin.Add(s.vector(sceneWidth))
	if s.random.IntN(30) == 0 {
		nan, inf := float32(math.NaN()), float32(math.Inf(1))
		odd := []float32{nan, -nan, inf, -inf, 1e9, -1e9, 3e38}
		at.X = odd[s.random.IntN(len(odd))]
	}
	return at
}

func (s *scene) spawn(root int32) {
	r := s.random
	p := Placement{Reach: Near, Zone: uint32(r.IntN(5) / 4), At: s.somewhere(), Judged: r.IntN(8) == 0}
	switch r.IntN(12) {
	case 0:
		p.Reach = Reach(r.IntN(4))
	case 1, 2: // of any size class, with its surface in the scene
		p.Radius = float32(math.Pow(4, 10*r.Float64()))
		p.At = p.At.Add(s.vector(1).Normalize().Scale(p.Radius))
	case 3, 4, 5:
		p.Radius = 6 * r.Float32()
	}
	s.headings[root] = s.vector(float32(r.IntN(2)))
	s.put(root, p)
}

func (s *scene) aim(w *watcher) {
	r := s.random
	w.Viewer = Viewer{
		At: s.somewhere(), Zone: uint32(r.IntN(9) / 4 * r.IntN(2)), Judge: s,
		Radius: []float32{viewRadius, viewRadius, viewRadius, 8, 120, 0}[r.IntN(6)], Margin: []float32{5, 5, 20, 0}[r.IntN(4)],
		Blind: r.IntN(12) == 0, JudgeAll: r.IntN(8) == 0,
	}
	for range r.IntN(4) {
		w.Pinned = append(w.Pinned, r.Int32N(roots))
	}
	w.heading, w.due = s.vector(float32(r.IntN(3))), true
}

func (s *scene) step() {
	r := s.random
	teleported := int32(r.IntN(40 * roots))
	for root := range int32(roots) {
		switch p := s.placed[root]; {
		case root == teleported:
			s.move(root, s.somewhere())
		case p.Reach != Nowhere && s.headings[root] != (geom.Vec3{}) && p.At.Len() < 1e12:
			s.move(root, p.At.Add(s.headings[root]))
		}
	}
	switch root := r.Int32N(roots); r.IntN(8) {
	case 0:
		s.despawn(root)
	case 1:
		s.despawn(root)
		s.spawn(root)
	case 2:
		s.spawn(root)
	}
	for _, w := range s.watchers {
		to := w.At.Add(w.heading)
		switch r.IntN(100) {
		case 0:
			s.aim(w)
			continue
		case 1:
			to = s.somewhere()
		case 2, 3:
			w.heading = w.heading.Scale(-1)
		}
		w.border.Travelled += to.Dist(w.At)
		w.At = to
	}
}

func play(t *testing.T, incremental bool) {
	const rim = maxCoordinate * viewRadius / 2
	for _, origin := range []float32{0, -40_000, 9e6, rim, -rim, 1e9} {
		for _, depth := range []float32{0, 0.5} {
			t.Run(fmt.Sprintf("origin %g, depth %g", origin, depth), func(t *testing.T) {
				crossings := 0
				for seed := range uint64(10) {
					s := &scene{origin: geom.V3(origin, origin/3, 0), depth: depth}
					s.model = model{T: t, random: rand.New(rand.NewPCG(seed, 1)), index: NewIndex(viewRadius / 2)}
					s.search.epoch = math.MaxUint16 - 401 // so that it wraps
					for root := range int32(roots) {
						s.spawn(root)
					}
					for range 8 {
						s.watchers = append(s.watchers, new(watcher))
						s.aim(s.watchers[len(s.watchers)-1])
					}
					for tick := range 200 {
						s.step()
						s.endTick(tick, incremental)
					}
					crossings += s.crossings
				}
				if incremental && origin == 0 && crossings < 100 {
					t.Errorf("only %d changes were found without a full search", crossings)
				}
			})
		}
	}
}

func TestDiffMatchesBruteForce(t *testing.T) { play(t, false) }

func TestUpdateMatchesBruteForce(t *testing.T) { play(t, true) }
