package web

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/tstypes"
)

// Types returns a TypeScript module with a type for each of the game's structs,
// and Game, for connect<Game>. It fails if the game's declarations have mistakes.
func Types(game *tickwire.Game) (string, error) {
	s, err := schemaOf(game)
	if err != nil {
		return "", err
	}
	return tstypes.Print(s), nil
}

func schemaOf(game *tickwire.Game) (*schema.Schema, error) {
	if game == nil {
		return nil, errors.New("types need a game, and this one is nil")
	}
	return driver.Schema(game)
}

// keepTypes writes only what has changed, so as not to wake editors and watchers.
func keepTypes(dir string, game *tickwire.Game) error {
	s, err := schemaOf(game)
	if err != nil {
		return err
	}
	for name, text := range tstypes.EditorFiles(s) {
		old, _ := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
		switch {
		case bytes.Equal(old, text):
		case name == tstypes.FileName && len(old) > 0 && !bytes.Contains(old, []byte(tstypes.Header)):
			err = errors.Join(err, fmt.Errorf("%s was not generated, so it is left alone; remove or rename it", filepath.Join(dir, name)))
		default:
			err = errors.Join(err, writeFile(dir, name, bytes.NewReader(text)))
		}
	}
	return err
}
