package ship

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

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

// archive is a zip, since go:embed refuses many names that assets have. It is
// not compressed, so that a large file can be served in ranges.
func (p page) archive(to string) error {
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	for _, name := range p.names {
		if err := p.addTo(archive, name); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	return errors.Join(archive.Close(), file.Close())
}

func (p page) addTo(archive *zip.Writer, name string) error {
	sum := crc32.NewIEEE()
	if err := copyFrom(p.path(name), sum); err != nil {
		return err
	}
	// A large file's ETag is made of its time. One that follows from the content keeps builds reproducible.
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Unix(int64(sum.Sum32()), 0).UTC()})
	if err != nil {
		return err
	}
	return copyFrom(p.path(name), entry)
}

func copyFrom(name string, to io.Writer) error {
	from, err := os.Open(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, from.Close())
}

// Open returns the files of an archive.
func Open(archive string) (fs.FS, error) {
	data := strings.NewReader(archive)
	reader, err := zip.NewReader(data, data.Size())
	if err != nil {
		return nil, fmt.Errorf("the embedded page: %w", err)
	}
	files := archived{reader, map[string]*zip.File{}, data}
	for _, entry := range reader.File {
		files.entries[entry.Name] = entry
	}
	return files, nil
}

// archived lets the files that are not compressed seek.
type archived struct {
	index   *zip.Reader
	entries map[string]*zip.File
	data    io.ReaderAt
}

func (a archived) Open(name string) (fs.File, error) {
	file, err := a.index.Open(name)
	if err != nil {
		return nil, err
	}
	if entry := a.entries[name]; entry != nil && entry.Method == zip.Store {
		start, err := entry.DataOffset()
		return seekable{file, io.NewSectionReader(a.data, start, int64(entry.CompressedSize64))}, err
	}
	return file, nil
}

type seekable struct {
	fs.File
	section *io.SectionReader
}

func (s seekable) Read(p []byte) (int, error) { return s.section.Read(p) }

func (s seekable) Seek(offset int64, whence int) (int64, error) {
	return s.section.Seek(offset, whence)
}
