package bvh

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/geom"
)

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

// check verifies links and balance under a node, and returns how many leaves it has.
func check(t *testing.T, tree *Tree, at, parent int32) int {
	if at == 0 {
		return 0
	}
	n := tree.nodes[at]
	if n.parent != parent {
		t.Fatalf("node %d has parent %d, want %d", at, n.parent, parent)
	}
	if n.child[0] == 0 {
		return 1
	}
	l, r := tree.nodes[n.child[0]], tree.nodes[n.child[1]]
	if n.height != 1+max(l.height, r.height) || max(l.height-r.height, r.height-l.height) > 1 {
		t.Fatalf("node %d of height %d has children of %d and %d", at, n.height, l.height, r.height)
	}
	if want := l.bounds.Union(r.bounds); want.Contains(want) && n.bounds != want {
		t.Fatalf("node %d has bounds %v, want %v", at, n.bounds, want)
	}
	return check(t, tree, n.child[0], at) + check(t, tree, n.child[1], at)
}

// distance searches for the point of the segment that is nearest to b.
func distance(b Bounds, from, to geom.Vec3) float64 {
	at := func(share float64) float64 {
		off := func(from, to, low, high float32) float64 {
			x := float64(from) + share*(float64(to)-float64(from))
			d := max(float64(low)-x, x-float64(high), 0)
			return d * d
		}
		return off(from.X, to.X, b.Min.X, b.Max.X) + off(from.Y, to.Y, b.Min.Y, b.Max.Y) + off(from.Z, to.Z, b.Min.Z, b.Max.Z)
	}
	low, high := 0.0, 1.0
	for range 40 {
		if third := (high - low) / 3; at(low+third) < at(high-third) {
			high -= third
		} else {
			low += third
		}
	}
	return math.Sqrt(min(at(0), at(low), at(1)))
}

func TestTreeMatchesAList(t *testing.T) {
	type entry struct {
		bounds     Bounds
		item, leaf int32
	}
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 1))
		flat, hostile := seed&1 != 0, seed&2 != 0
		point := func(size int) geom.Vec3 { // whole numbers, so that borders often meet exactly
			p := geom.V3(random.IntN(size), random.IntN(size), random.IntN(size))
			if flat {
				p.Z = 0
			}
			return p
		}
		var tree Tree
		var list []entry
		for step := range int32(900) {
			if growing := step < 500; len(list) > 0 && (random.IntN(4) == 0) == growing {
				i := random.IntN(len(list))
				tree.Remove(list[i].leaf)
				list = slices.Delete(list, i, i+1)
			} else {
				b := Bounds{Min: point(30)}
				b.Max = b.Min.Add(point(5))
				if hostile && random.IntN(5) == 0 {
					*[]*float32{&b.Min.X, &b.Min.Y, &b.Max.X, &b.Max.Z}[random.IntN(4)] = []float32{nan, inf, -inf}[random.IntN(3)]
				}
				list = append(list, entry{b, step, tree.Insert(b, step)})
			}
			if got := check(t, &tree, tree.root, 0); got != len(list) {
				t.Fatalf("seed %d: %d leaves, want %d", seed, got, len(list))
			}
			if step%4 != 0 {
				continue
			}
			from, radius := point(30), float32(random.IntN(3))
			to := []geom.Vec3{from, from.Add(point(3)), point(30)}[random.IntN(3)]
			found := tree.Along(nil, from, to, radius)
			for _, e := range list {
				before := len(found)
				found = slices.DeleteFunc(found, func(item int32) bool { return item == e.item })
				if !e.bounds.Contains(Bounds{e.bounds.Max, e.bounds.Min}) {
					continue // NaN, or inside out
				}
				times, d := before-len(found), distance(e.bounds, from, to)
				if times > 1 || times == 0 && d <= float64(radius) || times == 1 && d > 1.74*float64(radius)+1e-3 {
					t.Fatalf("seed %d: %v is %g from %v-%v, and radius %g found it %d times", seed, e, d, from, to, radius, times)
				}
				if e.leaf == 0 || tree.Bounds(e.leaf) != e.bounds {
					t.Fatalf("seed %d: %v has bounds %v", seed, e, tree.Bounds(e.leaf))
				}
			}
			if len(found) > 0 {
				t.Fatalf("seed %d: found the removed items %v", seed, found)
			}
		}
	}
}

func TestRoundingHidesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec3 { return geom.V3(random.NormFloat64(), random.NormFloat64(), 0).Scale(1e4) }
	for range 2000 {
		var tree Tree
		from, to := point(), point()
		on := from.Lerp(to, random.Float32())
		tree.Insert(Around(on, 0), 7)
		if len(tree.Along(nil, from, to, 0)) != 1 {
			t.Fatalf("%v-%v missed %v", from, to, on)
		}
	}
}

// grid inserts side × side tiles, row by row.
func grid(tree *Tree, side int) (leaves []int32) {
	for i := range side * side {
		leaves = append(leaves, tree.Insert(Around(geom.V3(i%side*4, i/side*4, 0), 1), int32(i)))
	}
	return leaves
}

func TestSortedInsertionGivesATightTree(t *testing.T) {
	const side = 64
	for name, first := range map[string]Bounds{
		"plain":    {},
		"floor":    Around(geom.V3(128, 128, 0), 200),
		"infinite": Around(geom.Vec3{}, inf),
		"NaN":      Around(geom.V3(nan, nan, nan), 1),
	} {
		var tree Tree
		tree.Insert(first, -1)
		grid(&tree, side)
		check(t, &tree, tree.root, 0)
		opened := 0
		for i := range side {
			for _, n := range tree.nodes {
				if n.height > 1 && n.bounds.Contains(Around(geom.V3(i*4, i*37%side*4, 0), 0)) {
					opened++
				}
			}
		}
		if opened /= side; opened > 48 { // a perfect tree opens 12
			t.Errorf("%s: a point opens %d nodes", name, opened)
		}
	}
}

func TestQueriesThatAreNotFiniteFindEverything(t *testing.T) {
	var tree Tree
	grid(&tree, 5)
	for _, bad := range []float32{nan, inf} {
		p := geom.V3(0, -bad, 0)
		for _, found := range [][]int32{
			tree.Along(nil, p, geom.Vec3{}, 0), tree.Along(nil, geom.Vec3{}, p, 0),
			tree.Along(nil, p, p, 0), tree.Along(nil, geom.Vec3{}, geom.Vec3{}, bad),
		} {
			if len(found) != 25 {
				t.Errorf("a query with %g found %d of 25", bad, len(found))
			}
		}
	}
}

func TestRemovingTwicePanics(t *testing.T) {
	var tree Tree
	leaf := grid(&tree, 2)[1]
	tree.Remove(leaf)
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	tree.Remove(leaf)
}

func TestConcurrentQueries(t *testing.T) {
	var tree Tree
	grid(&tree, 16)
	var group sync.WaitGroup
	for row := range 16 {
		group.Go(func() {
			if found := tree.Along(nil, geom.V3(0, row*4, 0), geom.V3(64, row*4, 0), 0); len(found) != 16 {
				t.Errorf("row %d has %v", row, found)
			}
		})
	}
	group.Wait()
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	var tree Tree
	leaves, found := grid(&tree, 16), make([]int32, 0, 256)
	if n := testing.AllocsPerRun(1, func() {
		for i, leaf := range leaves {
			b := tree.Bounds(leaf)
			tree.Remove(leaf)
			leaves[i] = tree.Insert(b, int32(i))
			found = tree.Along(found[:0], b.Min, geom.Vec3{}, 1)
		}
	}); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkTree(b *testing.B) {
	var tree Tree
	leaves, random := grid(&tree, 100), rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec3 { return geom.V3(random.Float32(), random.Float32(), 0).Scale(400) }
	var found []int32
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			from := point()
			found = tree.Along(found[:0], from, from.Add(geom.V3(0.1, 0.1, 0)), 0.5)
		}
	})
	b.Run("ray", func(b *testing.B) {
		for b.Loop() {
			found = tree.Along(found[:0], point(), point(), 0)
		}
	})
	b.Run("move", func(b *testing.B) {
		for b.Loop() {
			i := random.IntN(len(leaves))
			tree.Remove(leaves[i])
			leaves[i] = tree.Insert(Around(point(), 1), int32(i))
		}
	})
}
