package ryzomschema

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// maxLeaves bounds the leaves of a database, and the children of one node, once counts are expanded.
const maxLeaves = 1 << 20

// BankNames are the banks by their numbers.
var BankNames = [...]string{"PLR", "GUILD", "OUTPOST"}

// A Database is a database.xml. Counts are never expanded, so its size follows the file's.
// Leaves are numbered depth first, bank after bank, and found by arithmetic.
type Database struct {
	File
	banks [len(BankNames)]node
}

// A node is one element of the file, and stands for count siblings.
type node struct {
	name             string
	count            int
	numbered         bool // it has a count attribute
	atom, clientOnly bool
	value            *valueType // nil for a branch

	firstIndex, firstLeaf int // of the first sibling, within the parent
	children              []*node
	indexes, leaves       int // children and leaves of one sibling
}

// LoadDatabase reads a database.xml from disk.
func LoadDatabase(path string) (*Database, error) { return load(path, ParseDatabase) }

// ParseDatabase reads a database.xml that errors will call name.
func ParseDatabase(name string, data []byte) (*Database, error) {
	d := &Database{File: newFile(name, data)}
	root, err := d.parse(data)
	if err != nil {
		return nil, err
	}
	if root.kind == "client_messages_description" {
		return nil, d.errorf(root.line, "this describes messages, not a database")
	}
	if len(root.children) == 0 {
		return nil, d.errorf(root.line, "<%s> has no <branch> or <leaf>", root.kind)
	}
	var tags [len(BankNames)][]*tag
	for _, t := range root.children {
		bank := slices.Index(BankNames[:], t.word("bank"))
		if bank < 0 {
			return nil, d.errorf(t.line, "the top-level %s %q needs a bank of PLR, GUILD or OUTPOST, not %q", t.kind, t.word("name"), t.word("bank"))
		}
		tags[bank] = append(tags[bank], t)
	}
	total := 0
	for i := range d.banks {
		bank := &d.banks[i]
		bank.firstLeaf = total
		if err := d.build(bank, tags[i], 0, maxLeaves-total); err != nil {
			return nil, err
		}
		total += bank.leaves
	}
	return d, nil
}

// build gives parent its children, which may have room leaves in all.
func (d *Database) build(parent *node, tags []*tag, pathBytes, room int) error {
	for _, kind := range []string{"branch", "leaf"} {
		for _, t := range tags {
			if t.kind != kind {
				continue
			}
			n, err := d.newNode(t, pathBytes)
			if err != nil {
				return err
			}
			if n.count > maxLeaves-parent.indexes || n.leaves > 0 && n.count > (room-parent.leaves)/n.leaves {
				return d.errorf(t.line, "with this %s the database expands to more than %d entries", kind, maxLeaves)
			}
			if n.count > 0 {
				n.firstIndex, n.firstLeaf = parent.indexes, parent.leaves
				parent.indexes += n.count
				parent.leaves += n.count * n.leaves
				parent.children = append(parent.children, n)
			}
		}
	}
	return nil
}

func (d *Database) newNode(t *tag, pathBytes int) (n *node, err error) {
	name, named := t.attr("name")
	n = &node{name: name, count: 1}
	if _, n.numbered = t.attr("count"); n.numbered {
		if n.count, err = strconv.Atoi(t.word("count")); err != nil || n.count < 0 {
			return nil, d.errorf(t.line, "the count %q is not a number from 0 to %d", t.word("count"), maxLeaves)
		}
	} else if !named {
		return nil, d.errorf(t.line, "this %s has no name", t.kind)
	}
	if err := d.checkName(t, name, pathBytes); err != nil {
		return nil, err
	}
	if t.kind == "branch" {
		n.atom, n.clientOnly = t.word("atom") == "1", t.word("clientonly") == "1"
		return n, d.build(n, t.children, pathBytes+len(name)+1, maxLeaves)
	}
	n.leaves = 1
	if n.value = parseValueType(t.word("type"), t.word("nullable") == "1"); n.value == nil {
		return nil, d.errorf(t.line, "the leaf %q needs a type of In, Un or Sn (n from 1 to 64), TEXT or PACKED, not %q", name, t.word("type"))
	}
	return n, nil
}

func (n *node) indexBits() int { return max(1, indexBits(n.indexes)) }

// byIndex returns the element that holds a child, and which of its siblings that is.
func (n *node) byIndex(index int) (child *node, sibling int) {
	child = n.children[sort.Search(len(n.children), func(i int) bool { return n.children[i].firstIndex > index })-1]
	return child, index - child.firstIndex
}

// byLeaf steps toward a leaf of n. It also returns that leaf's number within the sibling.
func (n *node) byLeaf(leaf int) (child *node, sibling, rest int) {
	child = n.children[sort.Search(len(n.children), func(i int) bool { return n.children[i].firstLeaf > leaf })-1]
	leaf -= child.firstLeaf
	return child, leaf / child.leaves, leaf % child.leaves
}

func (n *node) byName(step string) (child *node, sibling int) {
	for _, child := range n.children {
		number, ok := strings.CutPrefix(step, child.name)
		if !ok || child.numbered == (number == "") {
			continue
		}
		if !child.numbered {
			return child, 0
		}
		if plain := number == "0" || number[0] >= '1' && number[0] <= '9'; plain {
			if i, err := strconv.Atoi(number); err == nil && i < child.count {
				return child, i
			}
		}
	}
	return nil, 0
}

func (n *node) appendName(path []byte, sibling int) []byte {
	path = append(path, n.name...)
	if n.numbered {
		path = strconv.AppendInt(path, int64(sibling), 10)
	}
	return path
}

// A Leaf is where a path leads.
type Leaf struct {
	ID, Bank   int
	Unit       int // the first leaf of its outermost atom, or ID: the leaves of one change share it
	ClientOnly bool

	value *valueType
}

// Find returns the leaf at path.
func (d *Database) Find(path string) (Leaf, error) {
	top, _, _ := strings.Cut(path, ":")
	leaf := Leaf{Unit: -1}
	for i := range d.banks {
		if child, _ := d.banks[i].byName(top); child != nil {
			leaf.Bank = i
			break
		}
	}
	n := &d.banks[leaf.Bank]
	leaf.ID = n.firstLeaf
	for step := range strings.SplitSeq(path, ":") {
		var sibling int
		if n, sibling = n.byName(step); n == nil {
			return Leaf{}, fmt.Errorf("%s has no leaf %q: the step %q leads nowhere", d.Name, path, step)
		}
		leaf.ID += n.firstLeaf + sibling*n.leaves
		leaf.ClientOnly = leaf.ClientOnly || n.clientOnly
		if leaf.Unit < 0 && (n.atom || n.value != nil) {
			leaf.Unit = leaf.ID
		}
	}
	if leaf.value = n.value; n.value == nil {
		return Leaf{}, fmt.Errorf("%q is a branch in %s, not a leaf", path, d.Name)
	}
	return leaf, nil
}

// Leaf returns the leaf that has a number.
func (d *Database) Leaf(id int) Leaf {
	leaf := Leaf{ID: id, Bank: d.bankOf(id), Unit: -1}
	n := &d.banks[leaf.Bank]
	for rest := id - n.firstLeaf; n.value == nil; {
		n, _, rest = n.byLeaf(rest)
		leaf.ClientOnly = leaf.ClientOnly || n.clientOnly
		if leaf.Unit < 0 && (n.atom || n.value != nil) {
			leaf.Unit = id - rest
		}
	}
	leaf.value = n.value
	return leaf
}

// Path returns the path of the leaf that has a number.
func (d *Database) Path(id int) string {
	path := make([]byte, 0, 64)
	n := &d.banks[d.bankOf(id)]
	for rest := id - n.firstLeaf; n.value == nil; {
		var sibling int
		n, sibling, rest = n.byLeaf(rest)
		path = append(n.appendName(path, sibling), ':')
	}
	return string(path[:len(path)-1])
}

// Leaves is the number of leaves in all banks.
func (d *Database) Leaves() int {
	last := &d.banks[len(d.banks)-1]
	return last.firstLeaf + last.leaves
}

func (d *Database) bankOf(id int) int {
	bank := len(d.banks) - 1
	for id < d.banks[bank].firstLeaf {
		bank--
	}
	return bank
}
