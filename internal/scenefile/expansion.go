package scenefile

import "go.yaml.in/yaml/v3"

// extent is a node's size with its aliases expanded.
type extent struct{ values, depth int }

// expansion measures a tree without following any alias twice. What passes can be walked freely.
type expansion struct {
	*report
	anchors map[*yaml.Node]extent
	written int
}

func (x *expansion) check(root *yaml.Node) {
	size := x.measure(root, 0)
	if most := min(max(aliasFloor, aliasGrowth*x.written), maxValues); size.values > most && !x.failed() {
		x.add(root, "with its aliases expanded, the scene has more than %d keys and values", most)
	}
}

func (x *expansion) measure(n *yaml.Node, depth int) extent {
	const bytesPerValue = 64
	size := extent{1 + len(n.Value)/bytesPerValue, 1}
	if x.written += size.values; n.Kind == yaml.AliasNode {
		var known bool
		if size, known = x.anchors[n.Alias]; !known {
			x.add(n, "the alias *%.48s is inside its own anchor, or that is in another document", n.Value)
		}
	}
	if depth+size.depth > maxNesting && !x.failed() {
		x.add(n, "this nests more than %d deep", maxNesting)
	}
	for i := 0; i < len(n.Content) && !x.failed(); i++ {
		inner := x.measure(n.Content[i], depth+1)
		size = extent{min(size.values+inner.values, maxValues+1), max(size.depth, inner.depth+1)}
	}
	if n.Anchor != "" {
		x.anchors[n] = size
	}
	return size
}
