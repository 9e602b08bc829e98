package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/ship"
)

// Write saves the site in a directory, with its scripts minified. Any web server
// can serve that, and so can a Site with no Wasm, which then needs no toolchain.
//
// It waits for the builds, and writes nothing if one fails. It replaces files
// of the same names, and removes none.
func (s *Site) Write(dir string) error {
	if s.mistake != nil {
		return s.mistake
	}
	if err := s.files.checkApart(dir); err != nil {
		return err
	}
	statics, entries, err := s.files.list()
	if err != nil {
		return err
	}
	built, err := s.files.bundleAll(entries, statics)
	if err != nil {
		return err
	}
	for _, p := range s.programs {
		wasm, err := p.wait(context.Background())
		if err != nil {
			return err
		}
		if now := p.status(); now.State != ready {
			return fmt.Errorf("the source of %s has changed since this program started; run it again", p.name)
		}
		built[p.name] = wasm.plain
		p.locked(func() { built[p.runtimeName()] = p.wasmExec })
	}
	for _, name := range statics {
		if err := s.files.copy(name, dir); err != nil {
			return err
		}
	}
	for name, data := range built {
		if err := writeFile(dir, name, bytes.NewReader(data)); err != nil {
			return err
		}
	}
	return nil
}

// checkApart refuses a directory among the files, which the result would overwrite or become part of.
func (f files) checkApart(dir string) error {
	if dir == "" {
		return errors.New("name a directory to write the site to")
	}
	if ship.Within(dir, f.dir) {
		return fmt.Errorf("%s is within Options.Files; write the site somewhere else", dir)
	}
	return nil
}

// list returns the files that are served as they are, and those that can be bundled.
func (f files) list() (statics, entries []string, err error) {
	var visit func(dir string, above []fs.FileInfo) error
	visit = func(dir string, above []fs.FileInfo) error {
		children, err := fs.ReadDir(f.FS, dir)
		for _, child := range children {
			name := path.Join(dir, child.Name())
			switch info, ok := f.stat(name); {
			case !ok, strings.HasSuffix(name, ".d.ts"), strings.HasSuffix(name, ".test.ts"):
			case info.IsDir():
				// A link may lead in a circle.
				if !slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
					err = errors.Join(err, visit(name, append(above, info)))
				}
			case isTypeScript(name):
				entries = append(entries, name)
			default:
				statics = append(statics, name)
			}
		}
		return err
	}
	err = visit(".", nil)
	return statics, entries, err
}

// bundleAll leaves out a file that another imports, unless a page names it too.
func (f files) bundleAll(entries, statics []string) (map[string][]byte, error) {
	bundles, imported := map[string]bundle{}, map[string]bool{}
	for _, entry := range entries {
		b := buildBundle(f, entry, true)
		if bundles[entry] = b; b.err != nil {
			return nil, b.err
		}
	}
	for entry, b := range bundles {
		for _, input := range b.inputs {
			// Of files that import each other, any could be the one that is loaded.
			imported[input] = imported[input] || !slices.Contains(bundles[input].inputs, entry)
		}
	}
	var pages []byte
	for _, name := range statics {
		if path.Ext(name) == ".html" {
			page, err := fs.ReadFile(f.FS, name)
			if err != nil {
				return nil, err
			}
			pages = append(pages, page...)
		}
	}
	built := map[string][]byte{}
	for entry, b := range bundles {
		if imported[entry] && !bytes.Contains(pages, []byte(strings.TrimSuffix(path.Base(entry), path.Ext(entry))+".js")) {
			continue
		}
		for name, a := range b.outputs {
			if !slices.Contains(statics, name) {
				built[name] = a.plain
			}
		}
	}
	return built, nil
}

func (f files) copy(name, dir string) error {
	file, err := f.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(writeFile(dir, name, file), file.Close())
}

func writeFile(dir, name string, content io.Reader) error {
	name = filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
