package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const checksumsName = "SHA256SUMS"

// archive is one folder, with the command and other files. Its bytes follow from these fields alone.
type archive struct {
	target   target
	version  string
	modified time.Time
	program  []byte
	files    map[string][]byte
}

type entry struct {
	name string
	mode fs.FileMode
	data []byte
}

func (a *archive) folder() string {
	return "tickwire-" + a.version + "-" + strings.ReplaceAll(string(a.target), "/", "-")
}

func (a *archive) fileName() string {
	if a.target.isWindows() {
		return a.folder() + ".zip"
	}
	return a.folder() + ".tar.gz"
}

func (a *archive) entries() []entry {
	entries := []entry{{a.folder() + "/tickwire", 0o755, a.program}}
	if a.target.isWindows() {
		entries[0].name += ".exe"
	}
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		entries = append(entries, entry{a.folder() + "/" + name, 0o644, a.files[name]})
	}
	return entries
}

func (a *archive) save(dir string) error {
	write := a.writeTar
	if a.target.isWindows() {
		write = a.writeZip
	}
	var packed bytes.Buffer
	if err := write(&packed); err != nil {
		return err
	}
	return writeWhole(filepath.Join(dir, a.fileName()), packed.Bytes())
}

func (a *archive) writeTar(to io.Writer) error {
	zipper := gzip.NewWriter(to)
	w := tar.NewWriter(zipper)
	for _, e := range a.entries() {
		if err := w.WriteHeader(&tar.Header{Name: e.name, Mode: int64(e.mode), Size: int64(len(e.data)), ModTime: a.modified}); err != nil {
			return err
		}
		if _, err := w.Write(e.data); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), zipper.Close())
}

func (a *archive) writeZip(to io.Writer) error {
	w := zip.NewWriter(to)
	for _, e := range a.entries() {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: a.modified}
		header.SetMode(e.mode)
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(e.data)
		}
		if err != nil {
			return err
		}
	}
	return w.Close()
}

// writeWhole leaves no part of a file under its name, where it would get a checksum.
func writeWhole(name string, data []byte) error {
	part := name + ".part"
	if err := os.WriteFile(part, data, 0o666); err != nil {
		return errors.Join(err, os.Remove(part))
	}
	return os.Rename(part, name)
}

// makeOutput has git ignore a new directory, or the first archive would make the checkout dirty for the second.
func makeOutput(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the directory %q: %w", dir, err)
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666)
}

var archiveName = regexp.MustCompile(`^tickwire-.*\.(zip|tar\.gz)$`)

// writeChecksums covers every archive in a directory, so targets may be built in several runs.
func writeChecksums(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var lines []byte
	for _, e := range entries {
		if !archiveName.MatchString(e.Name()) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, e.Name()))
		if err != nil {
			return err
		}
		lines = fmt.Appendf(lines, "%x  %s\n", sha256.Sum256(data), e.Name())
	}
	return writeWhole(filepath.Join(dir, checksumsName), lines)
}
