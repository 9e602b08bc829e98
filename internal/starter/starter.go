// Package starter writes the game that `tickwire new` starts people with. Its
// source is the coins directory, which is built and tested like any other.
package starter

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/starter/coins/rules"
	"github.com/tickwire/tickwire/internal/tstypes"
)

//go:embed coins
var source embed.FS

const (
	sourceDir    = "coins"
	sourceImport = Module + "/internal/starter/" + sourceDir
)

// Game returns the game's declarations.
func Game() *tickwire.Game { return rules.Game }

// Write makes the game in a directory that is new or empty. After a failure,
// all is as it was.
func Write(dir string, engine Engine) error {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	files, err := render(modulePath(filepath.Base(abs)), engine)
	if err != nil {
		return err
	}
	switch entries, err := os.ReadDir(dir); {
	case len(entries) > 0:
		return fmt.Errorf("%q is not empty; name a new or empty directory", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return create(dir, files)
}

var (
	notPortable = regexp.MustCompile(`[^a-z0-9]+`)
	// These mean something to Go or to Windows, or would name the program as a subdirectory is.
	reserved = regexp.MustCompile(`^(|v\d+|vendor|internal|testdata|page|rules|con|prn|aux|nul|com\d|lpt\d)$`)
)

// modulePath has a domain, so that no name can clash with the standard library.
func modulePath(dirName string) string {
	name := strings.Trim(notPortable.ReplaceAllString(strings.ToLower(dirName), "-"), "-")
	if reserved.MatchString(name) {
		name = "game"
	}
	return "example.com/" + name
}

// lintDirective is for this repository's linter alone.
var lintDirective = regexp.MustCompile(`//\r?\n//nolint:.*\n`)

// ignored is what building and serving write beside the source. Saves hold the secret behind players' passes.
const ignored = "/dist/\n/saves/\n/replays/\n"

// render returns the game's files by their paths.
func render(module string, engine Engine) (map[string][]byte, error) {
	files := map[string][]byte{"go.mod": engine.goMod(module), ".gitignore": []byte(ignored)}
	if len(engine.sums) > 0 {
		files["go.sum"] = engine.sums
	}
	err := fs.WalkDir(source, sourceDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := source.ReadFile(name)
		if err == nil && path.Ext(name) == ".go" {
			text = lintDirective.ReplaceAll(text, nil)
			// Formatting puts the imports back in order.
			text, err = format.Source(bytes.ReplaceAll(text, []byte(sourceImport), []byte(module)))
		}
		files[strings.TrimPrefix(name, sourceDir+"/")] = text
		return err
	})
	if err != nil {
		return nil, err
	}
	schema, err := driver.Schema(Game())
	if err != nil {
		return nil, err
	}
	for name, text := range tstypes.EditorFiles(schema) {
		files["page/"+name] = text
	}
	return files, nil
}

// create writes all the files or none, and replaces nothing.
func create(dir string, files map[string][]byte) error {
	var made creations
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := made.file(filepath.Join(dir, filepath.FromSlash(name)), files[name]); err != nil {
			for _, name := range slices.Backward(made) {
				err = errors.Join(err, os.Remove(name))
			}
			return err
		}
	}
	return nil
}

// creations lists the files and directories that were not there before.
type creations []string

func (c *creations) file(name string, text []byte) error {
	if err := c.dir(filepath.Dir(name)); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*c = append(*c, name)
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

func (c *creations) dir(name string) error {
	parent := filepath.Dir(name)
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) || parent == name {
		return err
	}
	if err := c.dir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(name, 0o777); err != nil {
		return err
	}
	*c = append(*c, name)
	return nil
}
