package ship

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	staticDir       = "static"
	manifestName    = ".tickwire-build.json"
	manifestVersion = 1
)

// output is a directory, and its record of what builds have written there. Only
// a file that is still as it was written is ever replaced or removed.
type output struct {
	dir     string
	Version int `json:"version"`
	// Files has SHA-256 hashes by path: one each, or two while it is being replaced.
	Files map[string][]string `json:"files"`
}

func openOutput(dir string) (*output, error) {
	o := &output{dir: dir, Version: manifestVersion}
	text, err := os.ReadFile(o.path(manifestName))
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case json.Unmarshal(text, o) != nil || o.Version != manifestVersion:
		return nil, fmt.Errorf("%s is damaged, or of a later version; choose another --out", o.path(manifestName))
	}
	if o.Files == nil {
		o.Files = map[string][]string{}
	}
	return o, nil
}

func (o *output) path(name string) string { return filepath.Join(o.dir, filepath.FromSlash(name)) }

func hashFile(name string) (string, error) {
	hash := sha256.New()
	err := copyFrom(name, hash)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// ours returns the hash of a file that is as a build left it, and otherwise "".
func (o *output) ours(name string) string {
	if info, err := os.Lstat(o.path(name)); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(name) {
		return ""
	}
	if hash, err := hashFile(o.path(name)); err == nil && slices.Contains(o.Files[name], hash) {
		return hash
	}
	return ""
}

func (o *output) mayWrite(name string) error {
	switch _, err := os.Lstat(o.path(name)); {
	case errors.Is(err, fs.ErrNotExist) || o.ours(name) != "":
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("%s is in the way, and is not as a build left it; remove it, or choose another --out", o.path(name))
}

// update copies files in, and removes the static ones of earlier builds. Another system's binary stays.
func (o *output) update(files map[string]string) error {
	names, hashes := slices.Sorted(maps.Keys(files)), map[string]string{}
	for _, name := range names {
		hash, err := hashFile(files[name])
		if err = errors.Join(err, o.mayWrite(name)); err != nil {
			return err
		}
		hashes[name], o.Files[name] = hash, append(o.Files[name], hash)
	}
	// With both hashes on record, a build that is cut short does not stand in the next one's way.
	if err := o.save(); err != nil {
		return err
	}
	for _, name := range names {
		info, err := os.Stat(files[name])
		if err == nil {
			err = replace(o.path(name), info.Mode(), func(to *os.File) error { return copyFrom(files[name], to) })
		}
		if err != nil {
			return err
		}
		o.Files[name] = []string{hashes[name]}
	}
	for name := range o.Files {
		if files[name] == "" && strings.HasPrefix(name, staticDir+"/") && fs.ValidPath(name) {
			if err := o.remove(name); err != nil {
				return err
			}
		}
	}
	return o.save()
}

func (o *output) remove(name string) error {
	if o.ours(name) != "" {
		if err := os.Remove(o.path(name)); err != nil {
			return err
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if info, _ := os.Lstat(o.path(dir)); info != nil && info.IsDir() {
				_ = os.Remove(o.path(dir)) // which fails unless it is empty
			}
		}
	}
	delete(o.Files, name)
	return nil
}

func (o *output) save() error {
	return replace(o.path(manifestName), 0o644, func(to *os.File) error { return json.NewEncoder(to).Encode(o) })
}

// replace goes by way of a new file, so that a server that is running keeps its old one.
func replace(name string, mode fs.FileMode, write func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".tickwire-")
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Chmod(mode), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
