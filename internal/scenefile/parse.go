// Package scenefile reads and writes the format that docs/scenes.md describes.
//
// Reading has three steps. Parse needs only the file; Compile checks it against a
// game, once; and a Plan fills any number of worlds. Writing has two: Capture
// copies a world between ticks, and Format takes its time elsewhere.
package scenefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	version = 1

	maxBytes    = 64 << 20
	maxEntities = 250_000
	// maxValues bounds a file's keys and values, with its aliases expanded. Each takes some 170 bytes while it is read.
	maxValues = 10_000_000
	// A file may grow by its aliases to aliasGrowth times its values, or to aliasFloor.
	aliasGrowth, aliasFloor = 100, 100_000
	maxNesting              = 100
	// maxLineage bounds a chain of parents and holders.
	maxLineage = 256
)

// File is a file whose syntax is sound.
type File struct {
	name string
	root *yaml.Node
}

// Parse reads YAML or JSON. The name is for errors.
func Parse(name string, data []byte) (*File, error) {
	mistakes := &report{file: name}
	if len(data) <= maxBytes {
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	}
	if err := checkSize(data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if line := strayLine(data); line > 0 {
		mistakes.addAt(line, "this is not UTF-8 text; save the file as UTF-8")
		return nil, mistakes.err()
	}
	root := decode(joinSurrogates(data), mistakes)
	if root != nil {
		expansion := expansion{report: mistakes, anchors: map[*yaml.Node]extent{}}
		expansion.check(root)
	}
	if err := mistakes.err(); err != nil {
		return nil, err
	}
	return &File{name, root}, nil
}

// checkSize counts values by the marks that they need, since the parser has no limit of its own.
func checkSize(data []byte) error {
	if len(data) > maxBytes {
		return fmt.Errorf("a scene may take at most %d MiB", maxBytes>>20)
	}
	values := 0
	for i, b := range data {
		switch b {
		case ':', '?':
			values += 2
		case ',', '[', '{':
			values++
		case '-':
			if i+1 == len(data) || data[i+1] <= ' ' || data[i+1] >= utf8.RuneSelf {
				values++
			}
		}
	}
	if values > maxValues {
		return fmt.Errorf("a scene may have at most %d keys and values", maxValues)
	}
	return nil
}

// strayLine returns the first line that is not UTF-8 text, or zero.
func strayLine(data []byte) (number int) {
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return number
		}
	}
	return 0
}

var escapes = regexp.MustCompile(`\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..`)

// joinSurrogates mends the one thing in JSON that YAML refuses: a character escaped as two halves.
func joinSurrogates(data []byte) []byte {
	if !bytes.Contains(data, []byte(`\u`)) || !json.Valid(data) {
		return data
	}
	return escapes.ReplaceAllFunc(data, func(escape []byte) []byte {
		var character string
		if len(escape) == 2 || json.Unmarshal([]byte(`"`+string(escape)+`"`), &character) != nil {
			return escape
		}
		return []byte(character)
	})
}

// decode returns the one document that is not empty.
func decode(data []byte, mistakes *report) (root *yaml.Node) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			if root == nil {
				mistakes.addAt(1, "the file is empty; a scene starts with version: %d", version)
			}
			return root
		case err != nil:
			mistakes.addSyntax(err, data)
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			mistakes.add(document.Content[0], "a second document starts here; a file holds one scene")
			return nil
		default:
			root = document.Content[0]
		}
	}
}
