package ship

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tickwire/tickwire/internal/meta"
)

// page is a built one, in a scratch directory.
type page struct {
	dir   string
	names []string
}

var (
	sourceMap     = regexp.MustCompile(`\.(js|css)\.map$`)
	sourceMapLink = regexp.MustCompile(`(?m)^/[/*]# sourceMappingURL=.*\n?\z`)
)

func readPage(dir string, sourceMaps bool) (page, error) {
	p := page{dir: dir}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case sourceMaps || !sourceMap.MatchString(name):
			p.names = append(p.names, name)
		default:
			err = p.edit(strings.TrimSuffix(name, ".map"), func(text []byte) []byte { return sourceMapLink.ReplaceAll(text, nil) })
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
		}
		return err
	})
	return p, err
}

func (p page) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p page) edit(name string, change func([]byte) []byte) error {
	text, err := os.ReadFile(p.path(name))
	if err != nil {
		return err
	}
	return os.WriteFile(p.path(name), change(text), 0o666)
}

// static points the pages at a server, and returns the files by their names in the output.
func (p page) static(server string) (files map[string]string, err error) {
	files = map[string]string{}
	for _, name := range p.names {
		if files[path.Join(staticDir, name)] = p.path(name); server != "" && meta.IsPage(name) {
			err = errors.Join(err, p.edit(name, func(text []byte) []byte { return meta.Add(name, text, "server", server) }))
		}
	}
	return files, err
}
