// Package torquedesc reads Torque streams by a description that a user writes, since a stream does
// not describe itself. docs/torque.md has the format.
package torquedesc

import (
	_ "embed"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/tickwire/tickwire/compat/torque"
)

const (
	maxText  = 256 << 10 // bytes in a description
	maxDepth = 16        // blocks within blocks
	maxSteps = 1 << 16   // statements and rounds for one packet; some read no bits, so its size is no bound
)

//go:embed squiggle.txt
var squiggle []byte

// A Description says which values a stream holds. It may be used by many goroutines.
type Description struct {
	name    string
	dialect torque.Dialect
	body    []*statement
	fields  int
}

// looksInline matches a field, and not a Windows path.
var looksInline = regexp.MustCompile(`:\s*[A-Za-z]|[;{\n]`)

// Load takes the name of the built-in description, "squiggle", or a file's path, or a description
// itself. A dialect's name, if given, overrides the description's own.
func Load(source, dialect string) (*Description, error) {
	if source == "squiggle" {
		return parse(source, squiggle, dialect)
	}
	if _, err := os.Stat(source); err != nil {
		if looksInline.MatchString(source) {
			return parse("description", []byte(source), dialect)
		}
		return nil, fmt.Errorf("%w; a description is a file, the built-in squiggle, or text such as 'health: int(7)'", err)
	}
	file, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxText+1))
	if err != nil {
		return nil, err
	}
	return parse(source, text, dialect)
}

// Dialect is the one in which packets are read.
func (d *Description) Dialect() torque.Dialect { return d.dialect }

func dialectNamed(name string) (torque.Dialect, error) {
	for _, d := range []torque.Dialect{torque.Classic, torque.Torque3D, torque.OpenTNL} {
		if strings.EqualFold(name, d.String()) {
			return d, nil
		}
	}
	return 0, fmt.Errorf("the dialect must be classic, torque3d or opentnl, not %.40q", name)
}
