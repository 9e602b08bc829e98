package schema

import (
	"fmt"
	"iter"

	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
)

// A Bank is a part of the database that travels by itself.
type Bank uint8

// The banks, which database.xml calls PLR, GUILD and OUTPOST.
const (
	Player Bank = iota
	Guild
	Outpost
)

// String returns the bank's name in database.xml.
func (b Bank) String() string {
	if b > Outpost {
		return fmt.Sprintf("Bank(%d)", uint8(b))
	}
	return ryzomschema.BankNames[b]
}

func (b Bank) check() error {
	if b > Outpost {
		return fmt.Errorf("there is no bank %d", uint8(b))
	}
	return nil
}

// A Database is a database.xml: the shape of the tree, without values. It never changes, so
// goroutines may share it. A leaf is named by its path, such as "BAG:3:QUANTITY".
type Database struct{ tree *ryzomschema.Database }

// LoadDatabase reads a database.xml from disk. An error in it comes with its path and line.
func LoadDatabase(path string) (*Database, error) {
	return newDatabase(ryzomschema.LoadDatabase(path))
}

// ParseDatabase reads the bytes of a database.xml, which errors will call name.
func ParseDatabase(name string, data []byte) (*Database, error) {
	return newDatabase(ryzomschema.ParseDatabase(name, data))
}

func newDatabase(tree *ryzomschema.Database, err error) (*Database, error) {
	if err != nil {
		return nil, err
	}
	return &Database{tree}, nil
}

// Digest is the MD5 of the file's bytes, which a server announces.
func (d *Database) Digest() [16]byte { return d.tree.Digest }

// Paths yields every leaf's path and bank, in the tree's order.
func (d *Database) Paths() iter.Seq2[string, Bank] {
	return func(yield func(string, Bank) bool) {
		for id := range d.tree.Leaves() {
			if !yield(d.tree.Path(id), Bank(d.tree.Leaf(id).Bank)) {
				return
			}
		}
	}
}
