package schema

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
)

// Values is one copy of a database. Every leaf starts at 0, and takes memory only once it is used.
// It is for one goroutine at a time.
//
// A server calls [Values.Set], and sends what [Values.Init] and [Values.Update] return.
// A client hands each message to [Values.Apply].
type Values struct {
	tree  *ryzomschema.Database
	banks [Outpost + 1]bankValues
}

type bankValues struct {
	leaves    map[int]leafValue
	unsent    []int  // leaves, in the order of their first change
	resetTick uint32 // stands in for the tick of each leaf that a reset forgot
}

type leafValue struct {
	value  int64
	tick   uint32
	unsent bool
}

// NewValues returns a copy of the database in which every leaf is 0.
func (d *Database) NewValues() *Values {
	v := &Values{tree: d.tree}
	for i := range v.banks {
		v.banks[i].leaves = map[int]leafValue{}
	}
	return v
}

// Get returns the value of a leaf.
func (v *Values) Get(path string) (int64, error) {
	leaf, err := v.tree.Find(path)
	if err != nil {
		return 0, err
	}
	return v.banks[leaf.Bank].leaves[leaf.ID].value, nil
}

// Set gives a leaf a value, which the next update carries if it is new and the leaf is not in a
// clientonly branch. It refuses a value that the leaf's type cannot hold.
func (v *Values) Set(path string, value int64) error {
	leaf, err := v.tree.Find(path)
	if err != nil {
		return err
	}
	if err := leaf.Check(value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	b := &v.banks[leaf.Bank]
	stored := b.leaves[leaf.ID]
	if stored.value == value {
		return nil
	}
	if !stored.unsent && !leaf.ClientOnly {
		stored.unsent, b.unsent = true, append(b.unsent, leaf.ID)
	}
	stored.value = value
	b.leaves[leaf.ID] = stored
	return nil
}
