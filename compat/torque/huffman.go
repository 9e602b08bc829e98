package torque

import "sync"

const leaves = 256

// A huffmanTree numbers its nodes: a byte's leaf has the byte's value, and the branches follow,
// with the root last.
type huffmanTree struct {
	branches [leaves - 1][2]uint16
	codes    [leaves]huffmanCode
}

const root = 2*leaves - 2

// A huffmanCode has the first bit of the stream lowest.
type huffmanCode struct{ bits, length uint16 }

// huffman returns the fixed code. It is not canonical, so it depends on which of equal weights is
// picked and on how the list is kept.
var huffman = sync.OnceValue(func() *huffmanTree {
	type item struct{ node, weight uint16 }
	list := make([]item, leaves)
	for b, count := range byteCounts {
		list[b] = item{uint16(b), count + 1}
	}
	lightest := func(except int) int {
		best := -1
		for i := range list {
			if i != except && (best < 0 || list[i].weight < list[best].weight) {
				best = i
			}
		}
		return best
	}
	tree := new(huffmanTree)
	for i := range tree.branches {
		a := lightest(-1)
		b := lightest(a)
		tree.branches[i] = [2]uint16{list[a].node, list[b].node}
		list[min(a, b)] = item{uint16(leaves + i), list[a].weight + list[b].weight}
		list[max(a, b)] = list[len(list)-1]
		list = list[:len(list)-1]
	}
	tree.assign(root, huffmanCode{})
	return tree
})

func (t *huffmanTree) assign(node uint16, path huffmanCode) {
	if node < leaves {
		t.codes[node] = path
		return
	}
	for bit, child := range t.branches[node-leaves] {
		t.assign(child, huffmanCode{path.bits | uint16(bit)<<path.length, path.length + 1})
	}
}

// decode returns the byte whose code is in the low bits of next, and that code's length.
func (t *huffmanTree) decode(next uint64) (b byte, length int) {
	node := uint16(root)
	for ; node >= leaves; next >>= 1 {
		node = t.branches[node-leaves][next&1]
	}
	return byte(node), int(t.codes[node].length)
}
