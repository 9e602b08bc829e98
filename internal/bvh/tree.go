// Package bvh is a dynamic bounding-volume tree, which finds the items near a segment.
//
// The heights of two siblings differ by at most one, so no order of insertion makes the tree deep.
// Its shape, and so the order of results, depends on its history: sort results where order matters.
package bvh

// Tree is a set of items with bounds. The zero Tree is empty. Queries may run concurrently while
// nothing changes it.
type Tree struct {
	nodes []node // 0 stands for no node
	root  int32
	free  int32 // heads a list linked through parent
}

type node struct {
	bounds Bounds
	child  [2]int32 // a leaf has 0 and its item
	parent int32
	height int32 // 1 for a leaf, 0 for a free node
}

// Insert adds an item and returns its leaf, which is never 0 and lasts until it is removed.
// An item whose bounds have a NaN may or may not be found.
func (t *Tree) Insert(b Bounds, item int32) (leaf int32) {
	leaf = t.add(node{bounds: b, child: [2]int32{0, item}, height: 1})
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	sibling := t.root
	for n := &t.nodes[sibling]; n.height > 1; n = &t.nodes[sibling] {
		sibling = n.child[0]
		if t.cost(n.child[1], b) < t.cost(sibling, b) {
			sibling = n.child[1]
		}
	}
	fork := t.add(node{})
	t.replace(sibling, fork)
	t.join(fork, sibling, leaf)
	t.repair(t.nodes[fork].parent)
	return leaf
}

// Remove takes a leaf out. Its number may be given to a later item.
func (t *Tree) Remove(leaf int32) {
	if leaf <= 0 || int(leaf) >= len(t.nodes) || t.nodes[leaf].height != 1 {
		panic("bvh: Remove of a leaf that is not in the tree")
	}
	fork := t.nodes[leaf].parent
	t.release(leaf)
	if fork == 0 {
		t.root = 0
		return
	}
	sibling := t.nodes[fork].child[0]
	if sibling == leaf {
		sibling = t.nodes[fork].child[1]
	}
	t.replace(fork, sibling)
	t.release(fork)
	t.repair(t.nodes[sibling].parent)
}

// Bounds returns the bounds that a leaf was inserted with.
func (t *Tree) Bounds(leaf int32) Bounds { return t.nodes[leaf].bounds }

// cost is the price of putting b under a node: how much the node grows, and a share of its size so
// that one vast item does not draw all others to its side.
func (t *Tree) cost(at int32, b Bounds) float32 {
	old := t.nodes[at].bounds
	return old.Union(b).girth() - float32(0.9*old.girth())
}

// repair refits and rebalances a node and its ancestors.
func (t *Tree) repair(at int32) {
	for at != 0 {
		n := &t.nodes[at]
		short, tall := t.byHeight(n.child)
		if t.nodes[tall].height-t.nodes[short].height > 1 {
			down, up := t.byHeight(t.nodes[tall].child)
			t.join(tall, short, down)
			short = up
		}
		t.regroup(short, tall)
		t.join(at, short, tall)
		at = n.parent
	}
}

// regroup trades children between two siblings, if that makes them smaller and keeps their heights.
// It undoes the harm of balancing, which pairs nodes wherever they lie.
func (t *Tree) regroup(left, right int32) {
	l, r := &t.nodes[left], &t.nodes[right]
	if l.height == 1 || r.height == 1 {
		return
	}
	best, bestI, bestJ := l.bounds.girth()+r.bounds.girth(), -1, -1
	for i := range 2 {
		for j := range 2 {
			goes, comes := &t.nodes[l.child[i]], &t.nodes[r.child[j]]
			if goes.height != comes.height {
				continue
			}
			girth := t.nodes[l.child[1-i]].bounds.Union(comes.bounds).girth() +
				t.nodes[r.child[1-j]].bounds.Union(goes.bounds).girth()
			if girth < best {
				best, bestI, bestJ = girth, i, j
			}
		}
	}
	if bestI >= 0 {
		goes, comes := l.child[bestI], r.child[bestJ]
		t.join(left, l.child[1-bestI], comes)
		t.join(right, r.child[1-bestJ], goes)
	}
}

func (t *Tree) byHeight(pair [2]int32) (short, tall int32) {
	if t.nodes[pair[0]].height > t.nodes[pair[1]].height {
		return pair[1], pair[0]
	}
	return pair[0], pair[1]
}

// join makes fork the parent of two nodes.
func (t *Tree) join(fork, left, right int32) {
	n, l, r := &t.nodes[fork], &t.nodes[left], &t.nodes[right]
	n.bounds, n.child, n.height = l.bounds.Union(r.bounds), [2]int32{left, right}, 1+max(l.height, r.height)
	l.parent, r.parent = fork, fork
}

// replace hangs next where old hangs.
func (t *Tree) replace(old, next int32) {
	parent := t.nodes[old].parent
	t.nodes[next].parent = parent
	switch {
	case parent == 0:
		t.root = next
	case t.nodes[parent].child[0] == old:
		t.nodes[parent].child[0] = next
	default:
		t.nodes[parent].child[1] = next
	}
}

func (t *Tree) add(n node) int32 {
	if at := t.free; at != 0 {
		t.free, t.nodes[at] = t.nodes[at].parent, n
		return at
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
	}
	t.nodes = append(t.nodes, n)
	return int32(len(t.nodes) - 1)
}

func (t *Tree) release(at int32) {
	t.nodes[at], t.free = node{parent: t.free}, at
}
