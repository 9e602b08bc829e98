package ship

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// MaxHeld is the largest file that a server holds in memory. It streams larger ones, which must then seek.
const MaxHeld = 32 << 20

// The compiler sees these two in a main package, though they are not there.
const addedSource, addedArchive = "tickwire_build.go", "tickwire_build.zip"

const embedding = `package main

import (
	_ "embed"

	tickwireBuildReceiver %q
)

//go:embed ` + addedArchive + `
var tickwireBuildPage string

func init() { tickwireBuildReceiver.Embed(tickwireBuildPage) }
`

// Overlay returns a file in scratch for the -overlay flag of go build. With it, the main package in
// mainDir hands an archive of the files in dir to the function Embed of the package receiver.
// The compiler also sees each file in others at the path that is its key.
func Overlay(dir, scratch, mainDir, receiver string, others map[string]string) (string, error) {
	p, err := readPage(dir, true)
	if err != nil {
		return "", err
	}
	return p.overlay(scratch, mainDir, receiver, others)
}

func (p page) overlay(scratch, mainDir, receiver string, others map[string]string) (string, error) {
	source, archive, overlay := filepath.Join(scratch, addedSource), filepath.Join(scratch, addedArchive), filepath.Join(scratch, "overlay.json")
	seen := map[string]string{filepath.Join(mainDir, addedSource): source, filepath.Join(mainDir, addedArchive): archive}
	maps.Copy(seen, others)
	text, _ := json.Marshal(map[string]any{"Replace": seen}) // strings cannot fail
	return overlay, errors.Join(p.archive(archive),
		os.WriteFile(source, fmt.Appendf(nil, embedding, receiver), 0o666), os.WriteFile(overlay, text, 0o666))
}

// archive is a zip, since go:embed refuses many names that assets have. Only wasm is compressed,
// which would take a server seconds; the rest is stored, so that a large file can be served in ranges.
func (p page) archive(to string) error {
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestCompression) })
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
	header := &zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Unix(int64(sum.Sum32()), 0).UTC()}
	if info, err := os.Stat(p.path(name)); err == nil && path.Ext(name) == ".wasm" && info.Size() <= MaxHeld {
		header.Method = zip.Deflate
	}
	entry, err := archive.CreateHeader(header)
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

// Gzipped returns a file as gzip if files are from [Open] and hold it compressed, and otherwise nil.
// Both formats wrap the same deflated stream, so nothing is compressed again.
func Gzipped(files fs.FS, name string) []byte {
	a, _ := files.(archived)
	entry := a.entries[name]
	if entry == nil || entry.Method != zip.Deflate {
		return nil
	}
	deflated, err := entry.OpenRaw()
	if err != nil {
		return nil
	}
	const header = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff" // RFC 1952: deflate, with no name, time or system
	zipped := bytes.NewBufferString(header)
	zipped.Grow(int(entry.CompressedSize64) + bytes.MinRead)
	if _, err := zipped.ReadFrom(deflated); err != nil {
		return nil
	}
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(zipped.Bytes(), entry.CRC32), uint32(entry.UncompressedSize64))
}
