package inspect

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/internal/scenefile"
)

// scene holds the tick only for a copy to be made.
func (r *room) scene() ([]byte, error) {
	var format func() ([]byte, error)
	err := r.look(func(w world) error {
		shot, err := scenefile.Capture(w.World)
		if err == nil {
			format = shot.Format
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return format()
}

func (r *room) sceneName() string { return fileName(r.game.Name()) + ".yaml" }

func (r *room) downloadScene(*http.Request) (any, error) {
	data, err := r.scene()
	return download{r.sceneName(), io.NopCloser(bytes.NewReader(data))}, err
}

// saveScene keeps the file that it replaces, as GAME.yaml.bak.
func (i *Inspector) saveScene(r *room, _ *http.Request) (any, error) {
	if i.options.Scenes == "" {
		return nil, errors.New("the server has no folder for scenes; set inspect.Options.Scenes, or download it")
	}
	i.saving.Lock()
	defer i.saving.Unlock()
	data, err := r.scene()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(i.options.Scenes, 0o750); err != nil {
		return nil, err
	}
	path := filepath.Join(i.options.Scenes, r.sceneName())
	out := object{"file": path}
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	case err == nil && bytes.Equal(old, data): // saving twice would otherwise lose the backup
		return out, nil
	case err == nil:
		out["backup"], err = path+".bak", replaceFile(path+".bak", old)
	}
	if err != nil {
		return nil, err
	}
	return out, replaceFile(path, data)
}

// replaceFile leaves the old file or the new one, whenever the process ends.
func replaceFile(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".saving-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// fileName makes any text a name within a folder.
func fileName(text string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, text), ".")
}
